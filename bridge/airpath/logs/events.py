"""Moments in a flight that are worth setting beside a model: transitions, and Q_assist."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from airpath.logs.phases import Period, rows_between, wing_borne
from airpath.logs.table import FlightLog

# The deepest sag comes after the rotors stop.
_AFTER_TRANSITION_S = 8.0
_NEAR_ASSIST_SPEED_M_S = 1.0


def transition_sinks_m(log: FlightLog, phases: Sequence[Period]) -> list[float]:
    """The height lost in each transition from the rotors to the wing."""
    sinks = []
    for before, phase, after in zip(phases, phases[1:], phases[2:], strict=False):
        if phase.name == "transition" and not wing_borne(before) and wing_borne(after):
            rows = rows_between(log.signals, phase.start_s, phase.end_s + _AFTER_TRANSITION_S)
            height_m = log.signals.height_m[rows]
            if np.isfinite(height_m).all():
                sinks.append(float(height_m[0] - height_m.min()))
    return sinks


def assist_onsets(log: FlightLog, phases: Sequence[Period]) -> list[int]:
    """The samples at which the rotors came on in wing-borne flight, for want of speed."""
    threshold_m_s = log.flown_params.get("Q_ASSIST_SPEED", 0.0)
    onsets = []
    for before, phase in pairwise(phases):
        if phase.name == "transition" and wing_borne(before) and threshold_m_s > 0:
            row = rows_between(log.signals, phase.start_s, phase.end_s).start
            if log.signals.ias_m_s[row] < threshold_m_s + _NEAR_ASSIST_SPEED_M_S:
                onsets.append(row)
    return onsets
