"""Everything that can be said about an aircraft without flying it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple, TypeVar

from airpath.aircraft.model import Model
from airpath.aircraft.spec import AircraftSpec
from airpath.core.actuators import SITL_PITOT_RATIO
from airpath.core.errors import InputError
from airpath.params import wire
from airpath.params.kinds import BINARY_TILT
from airpath.predict import performance, trim
from airpath.predict.corridor import CorridorRow, corridor, tilt_to_reach_deg
from airpath.predict.endurance import cruise_cutoff_v, lasts_s, usual_cutoff_v
from airpath.predict.gains import MIN_OVER_STALL
from airpath.predict.modes import Mode, linear_modes
from airpath.predict.performance import RESERVE, LevelPoint
from airpath.predict.ranges import Flying, Range, steady_ranges
from airpath.predict.review import review, static_margin

T = TypeVar("T")

# ArduPilot's defaults.
_AIRSPEED_MIN_M_S, _AIRSPEED_RATIO, _TILT_MAX_DEG = 9.0, 2.0, 45.0


class HoverPoint(NamedTuple):
    """Throttle and current are for a full pack."""

    throttle: float | None
    current_a: float | None
    endurance_s: float
    margin_full: float
    margin_reserve: float


@dataclass(frozen=True)
class Assessment:
    """At sea level. What the aircraft cannot do is None."""

    name: str
    description: str
    mass_kg: float
    ballast_kg: float | None
    inertia_kg_m2: tuple[float, float, float]
    cg_station_m: float
    neutral_point_station_m: float | None
    forward_motor_station_m: float | None
    static_margin: float | None
    stall_eas_m_s: float | None
    cl_max: float | None
    hover: HoverPoint | None
    cruise: LevelPoint | None
    best_endurance: LevelPoint | None
    best_range: LevelPoint | None
    fastest: LevelPoint | None
    modes: list[Mode]
    sweep: list[LevelPoint]
    warnings: list[str]
    cutoff_v: float
    """The voltage under load at which endurance and range end."""
    cruise_cutoff_v: float
    """The same, of the forward battery if there is one."""
    corridor: list[CorridorRow] = field(default_factory=list)
    kind: str | None = None
    """Unless it is a powered plane or a quadplane."""
    ranges: dict[str, Range] = field(default_factory=dict)


def assess(spec: AircraftSpec, model: Model, params: Mapping[str, float]) -> Assessment:
    """`params` are the autopilot's, whose speeds are held against the stall."""
    cutoff_v = usual_cutoff_v(spec)
    margin = static_margin(spec) if spec.wing else None
    sweep, cg_m = performance.level_sweep(model, cutoff_v), spec.mass.cg_station_m
    stall = _if_it_trims(lambda: trim.stall(model))
    passage = _if_it_trims(lambda: corridor(model)) or []
    return Assessment(
        name=spec.name,
        description=spec.description,
        mass_kg=model.mass_kg,
        ballast_kg=spec.mass.ballast_kg,
        inertia_kg_m2=model.inertia_kg_m2,
        cg_station_m=cg_m,
        neutral_point_station_m=None if margin is None else cg_m + margin * model.wing.chord_m,
        forward_motor_station_m=spec.pusher.station_m if spec.pusher else None,
        static_margin=margin,
        stall_eas_m_s=stall.eas_m_s if stall else None,
        cl_max=stall.cl_max if stall else None,
        hover=_if_it_trims(lambda: _hover(model, params, cutoff_v)),
        cruise=_if_it_trims(lambda: performance.level_point(model, model.cruise_eas_m_s, cutoff_v)),
        best_endurance=max(sweep, key=lambda point: point.endurance_s, default=None),
        best_range=max(sweep, key=lambda point: point.range_m, default=None),
        fastest=sweep[-1] if sweep else None,
        modes=_if_it_trims(lambda: linear_modes(model, model.cruise_eas_m_s)) or [],
        sweep=sweep,
        warnings=[
            *review(spec, model),
            *_speed_warnings(model, params, sweep),
            *_corridor_warnings(model, params, passage),
            *_yaw_warnings(model),
        ],
        corridor=passage,
        ranges=steady_ranges(spec, Flying()),
        kind=model.uncommon_kind,
        cutoff_v=cutoff_v,
        cruise_cutoff_v=cruise_cutoff_v(model, cutoff_v),
    )


def _if_it_trims(solve: Callable[[], T]) -> T | None:
    with suppress(trim.NoTrim):
        return solve()
    return None


def _hover(model: Model, params: Mapping[str, float], cutoff_v: float) -> HoverPoint:
    margins = performance.hover_margin(model, 1.0), performance.hover_margin(model, RESERVE)
    scale = None
    with suppress(InputError):
        scale = wire(params, model.actuators()).thrust_scale
    state = _if_it_trims(lambda: trim.hover(model, scale=scale))
    if not (state and state.current_a and state.voltage_v):
        return HoverPoint(None, None, 0.0, *margins)
    seconds = lasts_s(model, state, 1.0, cutoff_v)
    return HoverPoint(state.throttle, state.current_a, seconds, *margins)


def _corridor_warnings(
    model: Model, params: Mapping[str, float], rows: list[CorridorRow]
) -> Iterator[str]:
    if model.tailsitter or not rows or params.get("Q_TILT_TYPE") == BINARY_TILT:
        return
    most_deg = params.get("Q_TILT_MAX", _TILT_MAX_DEG)
    least_m_s = params.get("AIRSPEED_MIN", _AIRSPEED_MIN_M_S)
    with suppress(trim.NoTrim):
        needed_deg = tilt_to_reach_deg(model, least_m_s, params.get("PTCH_TRIM_DEG", 0.0))
        if most_deg < needed_deg:
            yield (
                f"a transition may never reach AIRSPEED_MIN {least_m_s:g}: that takes a tilt of "
                f"about {needed_deg:.0f} deg, and Q_TILT_MAX is {most_deg:g}"
            )


def _yaw_warnings(model: Model) -> Iterator[str]:
    """With no servo to yaw it, ArduPilot speeds up the anticlockwise rotors to turn right."""
    if any(len(tilt.rotors) < 2 or not tilt.cruise_rad for tilt in model.tilts):
        return
    tilted = [model.propulsors[index] for tilt in model.tilts for index in tilt.rotors]
    if sum(rotor.position_m[1] * (-1 if rotor.clockwise else 1) for rotor in tilted) > 1e-6:
        yield (
            "yaw control reverses as the rotors tilt, so it may spin in the transition: the right "
            "tilting rotor should turn clockwise, as a front one does in an H frame"
        )


def _speed_warnings(
    model: Model, params: Mapping[str, float], sweep: list[LevelPoint]
) -> Iterator[str]:
    if not sweep:
        return
    gain = sqrt(max(params.get("ARSPD_RATIO", _AIRSPEED_RATIO), 0.0) / SITL_PITOT_RATIO)
    stall_m_s = trim.stall(model).eas_m_s

    def reads_m_s(eas_m_s: float) -> float:
        flyable_m_s = min(max(eas_m_s, sweep[0].eas_m_s), sweep[-1].eas_m_s)
        return gain * trim.indicated_m_s(model, flyable_m_s) * eas_m_s / flyable_m_s

    stall_reads = f"the stall, which reads {reads_m_s(stall_m_s):.1f} m/s"
    least_m_s = params.get("AIRSPEED_MIN", _AIRSPEED_MIN_M_S)
    if least_m_s < (safe_m_s := reads_m_s(MIN_OVER_STALL * stall_m_s)):
        side = "below" if least_m_s < reads_m_s(stall_m_s) else "near"
        yield f"AIRSPEED_MIN {least_m_s:g} is {side} {stall_reads}; use at least {safe_m_s:.1f}"
    if model.lift and 0 < params.get("Q_ASSIST_SPEED", 0) < reads_m_s(stall_m_s):
        yield f"Q_ASSIST_SPEED {params['Q_ASSIST_SPEED']:g} is below {stall_reads}"
    if params.get("AIRSPEED_CRUISE", 0) > (top_m_s := reads_m_s(sweep[-1].eas_m_s)):
        yield (
            f"AIRSPEED_CRUISE {params['AIRSPEED_CRUISE']:g} is more than the {top_m_s:.1f} m/s "
            "that it holds on a half-empty battery"
        )
