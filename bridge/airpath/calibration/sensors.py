"""The steady errors that a well set-up aircraft's sensors still have, and no log records.

Every log is allowed them, simulated or real. They widen a fit's intervals, and what a comparison
takes for a miss. The sizes are assumed: they are what the manual's test-flight card should leave.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from airpath.aircraft import Model
from airpath.calibration.windows import Windows
from airpath.logs import quaternions
from airpath.logs.kinematics import named
from airpath.logs.table import ACCELERATIONS

# One standard deviation of each.
LEVEL_DEG = 0.3
AIRSPEED_SHARE, PITOT_OFFSET_PA = 0.005, 2.0
DENSITY_SHARE = 0.003
CURRENT_SHARE, CURRENT_OFFSET_A = 0.02, 0.2
VOLTAGE_SHARE = 0.003
SAG_SHARE = 0.5
"""Of the sag that is put back into a resting voltage, from the aircraft file's resistance."""
# ArduPilot's own estimate of that resistance starts from zero at each boot.
_LEARNING_SAG_S = 60.0


def off_level(windows: Windows) -> Windows:
    """As if the autopilot had been levelled with the nose too low."""
    signals, tilt = windows.log.signals, quaternions.from_euler(0.0, -LEVEL_DEG, 0.0)
    felt = quaternions.rotate(tilt, signals.vectors(ACCELERATIONS))
    pitch_deg = signals.pitch_deg + LEVEL_DEG * np.cos(np.radians(signals.roll_deg))
    return windows.having(pitch_deg=pitch_deg, **named(ACCELERATIONS, felt))


def off_otherwise(windows: Windows) -> Iterator[Windows]:
    """The log with each of the other errors added in turn."""
    signals = windows.log.signals
    yield replace(windows, airspeed_gain=windows.airspeed_gain / (1 + AIRSPEED_SHARE))
    yield windows.having(
        ias_m_s=np.sqrt(signals.ias_m_s**2 + windows.airspeed_ratio * PITOT_OFFSET_PA)
    )
    yield windows.having(density_kg_m3=signals.density_kg_m3 * (1 + DENSITY_SHARE))
    yield windows.having(current_a=signals.current_a * (1 + CURRENT_SHARE))
    yield windows.having(current_a=signals.current_a + CURRENT_OFFSET_A)
    yield windows.having(voltage_v=signals.voltage_v * (1 + VOLTAGE_SHARE))


def off_in_sag(windows: Windows, model: Model) -> Iterator[Windows]:
    """With the ways in which a voltage that was rebuilt from a resting one may be wrong."""
    signals = windows.log.signals
    sag_v = np.nan_to_num(signals.current_a) * model.battery.resistance_ohm * windows.sag_is_assumed
    since_s = np.maximum(signals.time_s - windows.log.arming_s, 0)
    for share in (SAG_SHARE, np.exp(-since_s / _LEARNING_SAG_S)):
        yield windows.having(voltage_v=signals.voltage_v + share * sag_v)
