"""When a logged aircraft was in the air."""

from dataclasses import replace

import numpy as np

from airpath.logs.series import Array, Mask, bridge_gaps, duration_s, lasting, runs, smooth
from airpath.logs.table import VELOCITY, Signals

_LIFTING_THROTTLE = 0.12
_ALOFT_M = 5.0
_LEAST_CLIMB_M = 1.5
# A plane is lifted, carried and thrown within this much height.
_HANDLING_M = 3.0
_LONGEST_GAP_S = 300.0
_STATE = ("height_m", *VELOCITY, "roll_deg", "ias_m_s", "throttle", "hover_throttle", "rotors_on")


def across_gaps(signals: Signals) -> Signals:
    """An aircraft that is aloft on both sides of a drop-out went on doing what it was doing."""
    height_m, filled = signals.height_m, dict[str, Array]()
    for gap in runs(np.isnan(height_m)):
        inside = gap.start > 0 and gap.stop < len(height_m) and duration_s(gap) < _LONGEST_GAP_S
        if inside and min(height_m[gap.start - 1], height_m[gap.stop]) > _LEAST_CLIMB_M:
            # Other messages may have stopped up to a second earlier, and resumed that much later.
            near = slice(max(gap.start - 15, 0), gap.stop + 15)
            filled = filled or {name: getattr(signals, name).copy() for name in _STATE}
            for name in _STATE:
                values = filled[name]
                known, time_s = np.isfinite(values[near]), signals.time_s[near]
                if known[0] and known[-1]:
                    values[near] = np.interp(time_s, time_s[known], values[near][known])
    return replace(signals, **filled)


def at_flying_speed(signals: Signals) -> Mask:
    return (signals.ground_speed_m_s > 5) | (signals.ias_m_s > 8) | (signals.tas_m_s > 8)


def in_the_air(signals: Signals) -> Mask:
    if np.isfinite(signals.on_ground).any():
        return lasting(bridge_gaps(signals.on_ground < 0.5, 1.0), 0.5)
    turning, lifting = signals.rotors_on > 0.5, signals.hover_throttle > _LIFTING_THROTTLE
    lifting = lifting if np.isfinite(signals.hover_throttle).any() else turning
    aloft = (signals.height_m > _ALOFT_M) & ((signals.ias_m_s > 8) | turning)
    flying = (
        lifting
        | (signals.ground_speed_m_s > 5)
        | (aloft & ~(signals.hover_throttle <= _LIFTING_THROTTLE))
    )
    active = ~(signals.armed < 0.5) & (flying | (np.abs(smooth(signals.climb_m_s, 1.0)) > 0.7))
    airborne = np.zeros_like(active)
    for rows in runs(bridge_gaps(active, 4.0), 3.0):
        rows = _without_handling(rows, flying | turning, signals)
        # A run-up on the bench or a drive to the field is as active, but goes no higher.
        height_m = signals.height_m[rows][np.isfinite(signals.height_m[rows])]
        rises = len(height_m) > 0 and (
            np.ptp(height_m) > _LEAST_CLIMB_M or height_m.min() > _ALOFT_M
        )
        airborne[rows] = rises
    return airborne


def _without_handling(rows: slice, flying: Mask, signals: Signals) -> slice:
    """Going up and down with neither speed nor rotors, near the ground, is being carried."""
    height_m = signals.height_m[rows]
    ends_m = np.fmin(height_m[0], height_m[-1])
    sure = np.flatnonzero(flying[rows] | (height_m > ends_m + _HANDLING_M))
    if not len(sure):
        return slice(0, 0)
    return slice(rows.start + int(sure[0]), rows.start + int(sure[-1]) + 1)
