"""Telling flight on rotors from flight on a wing, in a log that has no motor outputs.

Only rotors hold an aircraft still, and that gives its hover power. A wing then shows as level
flight on far less power than a multirotor ever needs, which is about 0.8 of a hover's at best.
When it left the ground is told by the path alone, so that a prediction owes the battery nothing.
"""

import numpy as np

from airpath.logs.series import (
    RATE_HZ,
    Mask,
    bridge_gaps,
    first_known,
    lasting,
    median,
    runs,
    smooth,
)
from airpath.logs.table import Signals

_ALOFT_M = 1.5
# The most that a barometer drifts in a flight, and the slowest take-off or landing.
_DRIFT_M, _LEAST_CLIMB_M_S = 4.0, 0.15
_STILL_M_S, _SLOWEST_WING_M_S, _SURELY_WING_M_S = 4.0, 9.0, 12.0
# Shares of hover power: level on the wing, and at the most on the wing.
_WING_LEVEL, _WING_CLIMBING = 0.6, 0.85
_STUCK = 0.002
_LEANING_DEG = -8.0


def guess_rotors(signals: Signals) -> tuple[Mask, Mask]:
    """Where the rotors carry the aircraft, and where a wing does if it has rotors."""
    airspeed_m_s = smooth(first_known(signals.ias_m_s, signals.tas_m_s), 2.0)
    speed_m_s = first_known(airspeed_m_s, signals.ground_speed_m_s)
    still = (signals.ground_speed_m_s < _STILL_M_S) & ~(airspeed_m_s > _SLOWEST_WING_M_S)
    # Being carried, or a barometer that drifts, does not get this high.
    hovering = lasting(still & (signals.height_m > 2 * _ALOFT_M), 2.0)
    if not hovering.any():
        return hovering, hovering
    aloft = _off_the_ground(signals)
    power = smooth(first_known(signals.voltage_v * signals.current_a, signals.current_a), 2.0)
    hover_power = median(power[hovering])
    if not hover_power or np.nanstd(power) < _STUCK * hover_power:
        leaning = smooth(signals.pitch_deg, 6.0) < _LEANING_DEG
        wing = lasting(bridge_gaps((speed_m_s > _SURELY_WING_M_S) & ~leaning, 3.0), 8.0)
        return aloft & ~wing, wing
    fast = speed_m_s > _SLOWEST_WING_M_S
    level = lasting(fast & (power < _WING_LEVEL * hover_power) & ~(signals.climb_m_s < -1), 5.0)
    wing = np.zeros_like(level)
    for rows in runs(bridge_gaps(fast & (power < _WING_CLIMBING * hover_power), 2.0)):
        wing[rows] = level[rows].any()
    return aloft & ~wing, wing


def _off_the_ground(signals: Signals) -> Mask:
    """From the start of each climb away to the end of its landing."""
    known = np.flatnonzero(np.isfinite(signals.height_m))
    climbing = np.abs(smooth(signals.climb_m_s, 1.0)) > _LEAST_CLIMB_M_S
    ends_m = [
        height_m if abs(height_m) < _DRIFT_M else 0.0
        for rows in (known[:RATE_HZ], known[-RATE_HZ:])
        for height_m in [float(signals.height_m[rows].min())]
    ]
    ground_m = np.interp(signals.time_s, signals.time_s[known[[0, -1]]], ends_m)
    high = signals.height_m > ground_m + _ALOFT_M
    aloft = np.zeros_like(high)
    for rows in runs(high | climbing):
        aloft[rows] = high[rows].any()
    return aloft
