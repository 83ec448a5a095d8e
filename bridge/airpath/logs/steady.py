"""Finding the stretches of hover and cruise that are steady enough to call trim."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from typing import Literal

import numpy as np

from airpath.logs.phases import Period, is_wingless, rows_between, rows_of
from airpath.logs.series import RATE_HZ, Mask, first_known, runs, slope, smooth
from airpath.logs.table import Signals

Kind = Literal["hover", "cruise"]

SHORTEST_S = {"hover": 3.0, "cruise": 5.0}
_SETTLING_S = {"hover": 1.0, "cruise": 2.0}
FULL_THROTTLE = 0.97
_SLOW_SINK_M_S = 0.65
_STEADY_SINK_M_S2 = 0.15
_CLEAR_OF_GROUND_M = 1.0
SLOW_DESCENT = f"no steady hover, so a steady descent on the rotors at under {_SLOW_SINK_M_S} m/s"


@dataclass(frozen=True)
class Limits:
    """How far moving means may stray. Gusts average out of them; a manoeuvre does not."""

    air: str
    hover_climb_m_s: float
    hover_drift_m_s: float
    climb_m_s: float
    bank_deg: float
    acceleration_m_s2: float

    def describe(self, kind: Kind) -> str:
        if kind == "hover":
            return (
                f"on the rotors, climb within {self.hover_climb_m_s:g} m/s, drift within "
                f"{self.hover_drift_m_s:g} m/s (2 s means)"
            )
        return (
            f"climb within {self.climb_m_s:g} m/s, bank within {self.bank_deg:g} deg, "
            f"speed change within {self.acceleration_m_s2:g} m/s2 (6 s means)"
        )


CALM = Limits("calm", 0.08, 0.4, 0.12, 2.0, 0.04)
ROUGH = Limits("rough", 0.3, 1.5, 0.8, 8.0, 0.3)


def steady_rows(
    signals: Signals, phases: Sequence[Period], kind: Kind, limits: Limits
) -> tuple[list[slice], str]:
    """The steady stretches and, for when there are none, what ruled them out."""
    steady = np.zeros(len(signals.time_s), bool)
    wingless = is_wingless(signals, phases)
    for phase in phases:
        if phase.name == kind:
            settled_s = phase.start_s + _SETTLING_S[kind]
            steady[rows_between(signals, settled_s, phase.end_s - 0.5)] = True
    if not runs(steady, SHORTEST_S[kind]):
        return [], f"no {kind} lasts {SHORTEST_S[kind] + _SETTLING_S[kind] + 0.5:g} s"
    if kind == "hover":
        faults = _hover_faults(signals, limits)
    else:
        faults = _cruise_faults(signals, limits, wingless)
    for fault, where in [("the log has gaps", signals.in_gap > 0), *faults]:
        before_s = steady.sum() / RATE_HZ
        steady &= ~where
        if not runs(steady, SHORTEST_S[kind]):
            return [], f"{fault} in the {before_s:.0f} s that might have served"
    return runs(steady, SHORTEST_S[kind]), ""


def slow_descent_rows(signals: Signals, phases: Sequence[Period]) -> list[slice]:
    """The nearest thing to a hover in an AUTO mission, which never stands still."""
    sinking = (p for p in phases if p.on_rotors and p.name in ("landing", "descent"))
    climb_m_s = smooth(signals.climb_m_s, 1.0)
    steady = (
        rows_of(signals, sinking)
        & (np.abs(climb_m_s) < _SLOW_SINK_M_S)
        & (np.abs(smooth(slope(climb_m_s), 1.0)) < _STEADY_SINK_M_S2)
        & (signals.height_m > _CLEAR_OF_GROUND_M)
        & (smooth(signals.ground_speed_m_s, 2.0) < ROUGH.hover_drift_m_s)
        & ~(smooth(signals.hover_throttle, 1.0) > FULL_THROTTLE)
    )
    return runs(steady, SHORTEST_S["hover"])


def _hover_faults(signals: Signals, limits: Limits) -> list[tuple[str, Mask]]:
    return [
        ("the lift throttle is saturated", smooth(signals.hover_throttle, 1.0) > FULL_THROTTLE),
        ("the forward motor is pushing", smooth(signals.throttle, 2.0) > 0.3),
        ("the height changes", ~(np.abs(smooth(signals.climb_m_s, 2.0)) < limits.hover_climb_m_s)),
        ("the aircraft drifts", smooth(signals.ground_speed_m_s, 2.0) > limits.hover_drift_m_s),
    ]


def _cruise_faults(signals: Signals, limits: Limits, wingless: bool) -> list[tuple[str, Mask]]:
    # Speed over the ground shows the aircraft's own acceleration, without the gusts.
    speed_m_s = first_known(signals.ground_speed_m_s, signals.ias_m_s)
    acceleration = smooth(slope(smooth(speed_m_s, 1.0)), 6.0)
    throttle = smooth(signals.throttle, 4.0)
    # A multirotor banks to hold its line against the wind, and need not point along it.
    bank_deg = first_known(signals.roll_deg * (nan if wingless else 1), signals.path_bank_deg)
    return [
        ("the throttle is saturated", throttle > FULL_THROTTLE),
        ("the throttle is closed", throttle < 0.02),
        ("the lift rotors are running", (signals.rotors_on > 0.5) & (not wingless)),
        ("the height changes", ~(np.abs(smooth(signals.climb_m_s, 6.0)) < limits.climb_m_s)),
        ("the wings are not level", np.abs(smooth(bank_deg, 6.0)) > limits.bank_deg),
        ("the speed changes", np.abs(acceleration) > limits.acceleration_m_s2),
    ]
