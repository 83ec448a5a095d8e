"""Telling flight on rotors from flight on a wing, in a log that has no motor outputs.

Only rotors hold an aircraft still, and that gives its hover power. A wing then shows as level
flight on far less power than a multirotor ever needs, which is about 0.8 of a hover's at best.
"""

import numpy as np

from airpath.logs.series import Mask, bridge_gaps, first_known, lasting, median, runs, smooth
from airpath.logs.table import Signals

_ALOFT_M = 1.5
_STILL_M_S, _SLOWEST_WING_M_S, _SURELY_WING_M_S = 4.0, 9.0, 12.0
# Shares of hover power: level on the wing, at the most on the wing, and at the least in the air.
_WING_LEVEL, _WING_CLIMBING, _ROTORS_LIFTING = 0.6, 0.85, 0.4
_LEANING_DEG = -8.0


def guess_rotors(signals: Signals) -> tuple[Mask, Mask]:
    """Where the rotors carry the aircraft, and where a wing does if it has rotors."""
    airspeed_m_s = smooth(first_known(signals.ias_m_s, signals.tas_m_s), 2.0)
    speed_m_s = first_known(airspeed_m_s, signals.ground_speed_m_s)
    aloft = signals.height_m > _ALOFT_M
    still = (signals.ground_speed_m_s < _STILL_M_S) & ~(airspeed_m_s > _SLOWEST_WING_M_S)
    # Being carried, or a barometer that drifts, does not get this high.
    hovering = lasting(still & (signals.height_m > 2 * _ALOFT_M), 2.0)
    if not hovering.any():
        return hovering, hovering
    power = smooth(first_known(signals.voltage_v * signals.current_a, signals.current_a), 2.0)
    if not (hover_power := median(power[hovering])):
        leaning = smooth(signals.pitch_deg, 6.0) < _LEANING_DEG
        wing = lasting(bridge_gaps((speed_m_s > _SURELY_WING_M_S) & ~leaning, 3.0), 8.0)
        return aloft & ~wing, wing
    fast = speed_m_s > _SLOWEST_WING_M_S
    level = lasting(fast & (power < _WING_LEVEL * hover_power) & ~(signals.climb_m_s < -1), 5.0)
    wing = np.zeros_like(level)
    for rows in runs(bridge_gaps(fast & (power < _WING_CLIMBING * hover_power), 2.0)):
        wing[rows] = level[rows].any()
    return bridge_gaps(power > _ROTORS_LIFTING * hover_power, 3.0) & ~wing, wing
