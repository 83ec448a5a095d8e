"""Splitting a log into periods: each has its phase, and a name for what the aircraft was doing.

It goes by what the aircraft did, not by flight modes or messages, so that every firmware and the
built-in pilot are judged alike.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from airpath.core.phases import AIRBORNE_M, OPEN_THROTTLE, Phase, PhaseTracker, Support
from airpath.logs.series import (
    RATE_HZ,
    Array,
    Mask,
    bridge_gaps,
    lasting,
    mean,
    runs,
    smooth,
)
from airpath.logs.table import Signals

_NAMES = ("ground", "hover", "climb", "transition", "cruise", "turn", "descent", "landing")
_GROUND, _HOVER, _CLIMB, _TRANSITION, _CRUISE, _TURN, _DESCENT, _LANDING = range(len(_NAMES))

_SHORTEST_S = 1.5
_SHORTEST_ON_WING_S = 3.0
_LIFTING_THROTTLE = 0.12
_ROTOR_CLIMB_M_S = 0.35
_WING_CLIMB_M_S = 1.0
_TURN_BANK_DEG = 10.0
_WING_SPEED_M_S = 12.0
_DRIFT_M_S = 2.0
_GATHERING_SPEED_S = 4.0


@dataclass(frozen=True)
class Period:
    name: str
    """What the aircraft was doing, which is finer than its phase."""
    start_s: float
    end_s: float
    flight: int | None
    """Counted from 1 within the log. None on the ground."""
    on_rotors: bool
    energy_wh: float | None
    phase: Phase


def find_phases(signals: Signals) -> list[Period]:
    airborne = _airborne(signals)
    rotors = airborne & lasting(bridge_gaps(signals.rotors_on > 0.5, 2.0), 0.5)
    wing = lasting(airborne & ~rotors & _moving(signals), _SHORTEST_S)
    transition = _transition(signals, airborne & ~wing, wing)
    codes = np.select(
        [wing, transition, airborne],
        [_wing_codes(signals), _TRANSITION, _rotor_codes(signals)],
        _GROUND,
    )
    for rows in runs(wing):
        _absorb_blips(codes[rows], _SHORTEST_ON_WING_S)
    flights = runs(airborne)
    for rows in flights:
        _absorb_blips(codes[rows], _SHORTEST_S)
        if rows.stop < len(codes) and np.isfinite(signals.height_m[rows.stop]):
            _mark_landing(codes[rows], signals.height_m[rows])
    phases = _follow(signals, airborne, wing, transition, hovers=bool(rotors.any()))
    for rows in runs(codes == _LANDING):
        # A log shows where the last descent began; a flight has to wait until it is sure.
        phases[rows] = ["landing"] * (rows.stop - rows.start)
    starts = [rows.start for rows in flights]
    power_w = signals.voltage_v * signals.current_a
    return [
        Period(
            name=_NAMES[codes[rows.start]],
            start_s=float(signals.time_s[rows.start]),
            end_s=round(float(signals.time_s[rows.stop - 1]) + 1 / RATE_HZ, 3),
            flight=int(np.searchsorted(starts, rows.start, "right")) if codes[rows.start] else None,
            on_rotors=bool(rotors[rows].mean() > 0.5),
            energy_wh=_energy_wh(power_w[rows]),
            phase=Counter(phases[rows]).most_common(1)[0][0],
        )
        for rows in _equal_runs(codes)
    ]


def _follow(
    signals: Signals, airborne: Mask, wing: Mask, transition: Mask, hovers: bool
) -> list[Phase]:
    """Each sample's phase. Where a flight asks the autopilot, a log shows what came next."""
    to_wing = np.zeros_like(wing)
    for rows in runs(transition):
        follows_wing, reaches_wing = wing[max(rows.start - 1, 0)], wing[rows.stop :][:1].any()
        to_wing[rows] = reaches_wing or not follows_wing
    height_m = signals.height_m.copy()
    for rows in runs(airborne):
        # The ground is taken to be level with the end of the flight, if the log has that.
        if rows.stop < len(height_m):
            height_m[rows] -= np.nan_to_num(signals.height_m[rows.stop])
        # Whether it has left the ground is settled already, whatever the barometer says.
        height_m[rows] = np.maximum(height_m[rows], 0.0) + AIRBORNE_M
    columns = (signals.time_s, ~airborne, height_m, wing, to_wing, ~wing & ~to_wing)
    step = PhaseTracker(hovers).step
    samples: Iterable[tuple[Any, ...]] = zip(*(column.data for column in columns), strict=True)
    return [step(Support._make(sample)) for sample in samples]


def rows_between(signals: Signals, start_s: float, end_s: float) -> slice:
    start, stop = np.searchsorted(signals.time_s, np.array([start_s, end_s]) - 0.5 / RATE_HZ)
    return slice(int(start), int(stop))


def rows_of(signals: Signals, phases: Iterable[Period]) -> Mask:
    rows = np.zeros(len(signals.time_s), bool)
    for phase in phases:
        rows[rows_between(signals, phase.start_s, phase.end_s)] = True
    return rows


def wing_borne(phase: Period) -> bool:
    return not phase.on_rotors and phase.name not in ("ground", "hover", "transition", "landing")


def _energy_wh(power_w: Array) -> float | None:
    if np.isfinite(power_w).mean() < 0.9:
        return None
    return mean(power_w) * len(power_w) / RATE_HZ / 3600


def _moving(signals: Signals) -> Mask:
    return (signals.ground_speed_m_s > 5) | (signals.ias_m_s > 8)


def _airborne(signals: Signals) -> Mask:
    if np.isfinite(signals.on_ground).any():
        return lasting(bridge_gaps(signals.on_ground < 0.5, 1.0), 0.5)
    aloft = (signals.height_m > 5) & ((signals.ias_m_s > 8) | (signals.rotors_on > 0.5))
    active = ~(signals.armed < 0.5) & (
        (signals.hover_throttle > _LIFTING_THROTTLE)
        | (signals.ground_speed_m_s > 5)
        | (np.abs(smooth(signals.climb_m_s, 1.0)) > 0.7)
        | (aloft & ~(signals.hover_throttle <= _LIFTING_THROTTLE))
    )
    airborne = np.zeros_like(active)
    for rows in runs(bridge_gaps(active, 4.0), 3.0):
        # A run-up on the bench or a drive to the field is as active, but goes no higher.
        height_m = signals.height_m[rows][np.isfinite(signals.height_m[rows])]
        airborne[rows] = len(height_m) > 0 and (np.ptp(height_m) > 1.5 or height_m.min() > 5)
    return airborne


def _transition(signals: Signals, on_rotors: Mask, wing: Mask) -> Mask:
    """Speeding up or slowing down on the rotors, next to wing-borne flight. Q_assist is too."""
    moving = signals.ground_speed_m_s > _DRIFT_M_S
    # A forward motor also holds a hover against the wind, so it counts only if speed follows.
    about_to_move = np.zeros_like(moving)
    for rows in runs(moving | np.isnan(signals.ground_speed_m_s)):
        about_to_move[max(rows.start - round(_GATHERING_SPEED_S * RATE_HZ), 0) : rows.stop] = True
    pushing = moving | (about_to_move & (signals.throttle > OPEN_THROTTLE))
    fast = (signals.ias_m_s > _WING_SPEED_M_S) & (signals.ground_speed_m_s > _WING_SPEED_M_S / 2)
    transition = np.zeros_like(wing)
    for rows in runs(on_rotors & bridge_gaps(pushing, 1.0)):
        beside_wing = wing[max(rows.start - 1, 0) : rows.stop + 1].any()
        transition[rows] = beside_wing or fast[rows].any()
    return transition


def _rotor_codes(signals: Signals) -> Array:
    climb = smooth(signals.climb_m_s, 1.5)
    moving = [climb > _ROTOR_CLIMB_M_S, climb < -_ROTOR_CLIMB_M_S]
    return np.select(moving, [_CLIMB, _DESCENT], _HOVER)


def _wing_codes(signals: Signals) -> Array:
    climb = smooth(signals.climb_m_s, 6.0)
    banked = np.abs(smooth(signals.roll_deg, 3.0)) > _TURN_BANK_DEG
    moving = [banked, climb > _WING_CLIMB_M_S, climb < -_WING_CLIMB_M_S]
    return np.select(moving, [_TURN, _CLIMB, _DESCENT], _CRUISE)


def _equal_runs(codes: Array) -> list[slice]:
    edges = [0, *(np.flatnonzero(np.diff(codes)) + 1).tolist(), len(codes)]
    return [slice(start, stop) for start, stop in pairwise(edges) if stop > start]


def _absorb_blips(codes: Array, shortest_s: float) -> None:
    """Give each phase that is too short to mean anything to the one before, or else after."""
    for rows in _equal_runs(codes):
        if rows.stop - rows.start < shortest_s * RATE_HZ:
            codes[rows] = codes[rows.start - 1 if rows.start else min(rows.stop, len(codes) - 1)]


def _mark_landing(codes: Array, height_m: Array) -> None:
    """The last descent before touchdown, with the flare or the settling that follows it."""
    for rows in reversed(_equal_runs(codes)):
        if codes[rows.start] == _DESCENT:
            codes[rows.start :] = _LANDING
        if codes[rows.start] == _LANDING or height_m[rows.start] > height_m[-1] + 3:
            return
