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
from airpath.logs.airborne import across_gaps, at_flying_speed, in_the_air
from airpath.logs.series import (
    RATE_HZ,
    Array,
    Mask,
    bridge_gaps,
    first_known,
    lasting,
    mean,
    runs,
    slope,
    smooth,
)
from airpath.logs.table import Signals

_NAMES = ("ground", "hover", "climb", "transition", "cruise", "turn", "descent", "landing")
_GROUND, _HOVER, _CLIMB, _TRANSITION, _CRUISE, _TURN, _DESCENT, _LANDING = range(len(_NAMES))

_SHORTEST_S = 1.5
_SHORTEST_ON_WING_S = 3.0
_ROTOR_CLIMB_M_S = 0.35
_WING_CLIMB_M_S = 1.0
_TURN_BANK_DEG = 10.0
_WING_SPEED_M_S = 12.0
_DRIFT_M_S = 2.0
_ROTOR_CRUISE_M_S = 1.7
_FLARE_M = 3.0
_APPROACH_SINK_M_S = 0.25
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
    power_w = signals.voltage_v * signals.current_a
    signals = across_gaps(signals)
    airborne = in_the_air(signals)
    rotors = airborne & lasting(bridge_gaps(signals.rotors_on > 0.5, 2.0), 0.5)
    wing = lasting(airborne & ~rotors & at_flying_speed(signals), _SHORTEST_S)
    wingless = not (wing.any() or np.isfinite(signals.throttle).any())
    transition = _transition(signals, airborne & ~wing & (not wingless), wing)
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
            _mark_landing(codes[rows], signals.height_m[rows], wing[rows])
    phases = _follow(signals, airborne, wing, transition, hovers=bool(rotors.any()))
    if wingless:
        # Climbs and descents are its ordinary work, and only the last one is a landing.
        phases = ["hover" if flying else "ground" for flying in airborne.tolist()]
    for rows in runs(codes == _LANDING):
        # A log shows where the last descent began; a flight has to wait until it is sure.
        phases[rows] = ["landing"] * (rows.stop - rows.start)
    starts = [rows.start for rows in flights]
    return [
        Period(
            name=_NAMES[codes[rows.start]],
            start_s=float(signals.time_s[rows.start]),
            end_s=round(float(signals.time_s[rows.stop - 1]) + 1 / RATE_HZ, 3),
            flight=int(np.searchsorted(starts, rows.start, "right")) if codes[rows.start] else None,
            on_rotors=bool(rotors[rows].mean() > 0.5),
            energy_wh=energy_wh(power_w[rows]),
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


def is_wingless(signals: Signals, phases: Iterable[Period]) -> bool:
    """Whether the log shows neither flight on a wing nor a forward motor."""
    return not (any(map(wing_borne, phases)) or np.isfinite(signals.throttle).any())


def wing_borne(phase: Period) -> bool:
    return not phase.on_rotors and phase.name not in ("ground", "hover", "transition", "landing")


def energy_wh(power_w: Array) -> float | None:
    if not len(power_w) or np.isfinite(power_w).mean() < 0.9:
        return None
    return mean(power_w) * len(power_w) / RATE_HZ / 3600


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
    # The brief stop at each corner of a route is no hover.
    travelling = bridge_gaps(smooth(signals.ground_speed_m_s, 1.5) > _ROTOR_CRUISE_M_S, 3.0)
    travelling &= signals.rotors_on > 0.5
    moving = [climb > _ROTOR_CLIMB_M_S, climb < -_ROTOR_CLIMB_M_S, travelling]
    return np.select(moving, [_CLIMB, _DESCENT, _CRUISE], _HOVER)


def _wing_codes(signals: Signals) -> Array:
    climb = smooth(signals.climb_m_s, 6.0)
    banked = (
        np.abs(smooth(first_known(signals.roll_deg, signals.path_bank_deg), 3.0)) > _TURN_BANK_DEG
    )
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


def _mark_landing(codes: Array, height_m: Array, wing: Mask) -> None:
    """The last descent before touchdown, with the flare or the settling that follows it."""
    for rows in reversed(_equal_runs(codes)):
        if codes[rows.start] == _DESCENT:
            codes[rows.start :] = _LANDING
            return
        if height_m[rows.start] > height_m[-1] + _FLARE_M:
            break
    # A plane's approach may be too shallow to count as a descent.
    above = np.flatnonzero(height_m > height_m[-1] + _FLARE_M)
    if len(above) and wing[above[-1]]:
        sinking = (slope(smooth(height_m, 6.0)) < -_APPROACH_SINK_M_S) & (codes != _TURN) & wing
        codes[np.flatnonzero(~sinking[: above[-1]]).max(initial=-1) + 1 :] = _LANDING
