"""A mission's legs, time, energy and warnings, predicted without flying it.

`mission.route` says what ArduPilot will do, `pricing` what each part of that takes, and `ledger`
drains the battery along the way.
"""

from cmath import phase
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import degrees
from pathlib import Path

from airpath.aircraft import AircraftSpec, Model, resolve
from airpath.aircraft.day import on_day
from airpath.core.atmosphere import Day
from airpath.core.geo import Home
from airpath.mission import Mission
from airpath.mission.clearance import Clearances
from airpath.mission.order import home_at_first_place, one_pass, settings_needed
from airpath.mission.preflight import preflight, why_unflyable
from airpath.mission.route import Route, Stretch, stretches
from airpath.mission.rules import DEFAULT_VERSION, Rules, Version
from airpath.mission.site import Site
from airpath.mission.terrain import require_terrain, site_for
from airpath.params import wire
from airpath.predict.ledger import Cost, Ledger
from airpath.predict.parameters import PITOT_KIND, PITOT_ROTOR_TERM, flight_params, with_pitot
from airpath.predict.pricing import Pricing
from airpath.predict.ranges import Flying, Range, mission_ranges
from airpath.terrain import Ground, locate_terrain
from airpath.wind import WindSpec

_LOW_CHARGE = 0.2


@dataclass(frozen=True)
class Leg:
    seq: int
    """The item that it leads to; 0 for the return that follows the last item."""
    kind: str
    distance_m: float
    """As drawn, from place to place; in a loiter, as flown."""
    bearing_deg: float | None
    height_m: float
    """Above home, at its end."""
    ias_m_s: float | None
    time_s: float | None
    """This and what follows are None from where the aircraft cannot go on."""
    energy_wh: float | None
    charge: float | None
    track_m: float | None = None
    """Over the ground as flown, with its turns."""


@dataclass(frozen=True)
class MissionPlan:
    aircraft: str
    legs: tuple[Leg, ...]
    distance_m: float
    time_s: float | None
    energy_wh: float | None
    charge: float | None
    """What is left at the end in the emptiest battery, 0 to 1."""
    warnings: tuple[str, ...]
    track_m: float | None = None
    charges: tuple[float, ...] = ()
    """What is left in each, in the order of the autopilot's monitors."""
    min_clearance_m: float | None = None
    """Above the terrain, apart from take-offs and landings; negative where a leg meets it."""
    home_alt_m: float | None = None
    """The terrain's there. Both are None over level ground."""
    hover_wh: float | None = None
    """The part of the energy that is spent on the lift rotors."""
    ranges: dict[str, Range] = field(default_factory=dict)


def plan_mission(
    mission: Mission,
    aircraft: AircraftSpec,
    wind: WindSpec | None = None,
    home: Home | None = None,
    param_files: Sequence[str | Path] = (),
    firmware: Version = DEFAULT_VERSION,
    temperature_c: float | None = None,
    terrain: Sequence[str | Path] = (),
) -> MissionPlan:
    """Predict a flight on a full pack, with the aircraft's own parameters and then the files'."""
    model, home = resolve(aircraft), home or mission.home or home_at_first_place(mission)
    equipment = ["terrain"] if terrain else []
    equipment += ["second battery"] if aircraft.forward_battery else []
    chosen = flight_params(aircraft, model, param_files, wind=wind, equipment=equipment)
    site, notices = site_for(mission, home, [locate_terrain(name) for name in terrain])
    home, mission = site.home, site.adapt(mission)
    params = settings_needed(mission) | chosen.values
    model = with_pitot(model, params.get(PITOT_KIND), params.get(PITOT_ROTOR_TERM))
    model = on_day(model, aircraft, Day(home.alt_m, temperature_c))
    plan = predict_mission(
        mission, model, params, home, chosen.wind, firmware, terrain=site.terrain
    )
    if plan.energy_wh and plan.charge is not None:
        spent = (plan.energy_wh, plan.hover_wh or 0.0, plan.charge)
        plan = replace(plan, ranges=mission_ranges(aircraft, Flying(day=model.day), *spent))
    return replace(plan, warnings=(*plan.warnings, *mission.notices, *notices, *chosen.notices))


def predict_mission(
    mission: Mission,
    model: Model,
    params: Mapping[str, float],
    home: Home,
    wind: WindSpec,
    firmware: Version = DEFAULT_VERSION,
    charge: float = 1.0,
    terrain: Ground | None = None,
) -> MissionPlan:
    """`params` are all that the flight starts with."""
    rules, site = (
        Rules(_with_speeds(model, _as_tailsitter(model, params)), bool(model.lift), firmware),
        Site(home, terrain),
    )
    steps = one_pass(mission, rules, site)
    if why := why_unflyable(steps, rules):
        return MissionPlan(model.name, (), 0.0, None, None, None, (why,))
    require_terrain(steps, site)
    pricing = Pricing(model, wire(params, model.actuators()).airspeed_gain, rules, site)
    route = Route(steps, rules, site, pricing, lambda up_m: complex(*wind.mean_ned_m_s(up_m)[:2]))
    ledger = Ledger(model, pricing, charge)
    stop = ledger.spend(route)
    clearances = Clearances(mission, steps, rules, site)
    clearances.note_flown(route.over_terrain)
    if stop:
        clearances.note_drawn(stop.visit)
    warnings = [*clearances.warnings(), *preflight(mission, steps, rules, site), *route.cautions]
    if stop:
        warnings.append(f"no prediction from {steps[stop.visit].label} on: {stop.cause}")
    elif ledger.charge < _LOW_CHARGE:
        warnings.append(f"only {ledger.charge:.0%} of the battery is left at the end")
    warnings += _sag_warnings(ledger.lowest_v, params)
    legs, cost = [], Cost(charge)
    for stretch in stretches(steps, rules, site):
        cost = ledger.costs.get((stretch.visit, stretch.kind), Cost(cost.charge))
        known = not stop or stretch.visit < stop.visit
        legs.append(_leg(steps[stretch.visit].seq, stretch, route.ias_m_s, cost if known else None))
    if not (model.propulsors or stop):
        warnings += _glide_warnings(model, legs, pricing.eas_m_s(rules.cruise_ias_m_s), pricing)
    return MissionPlan(
        aircraft=model.name,
        legs=tuple(legs),
        distance_m=sum(leg.distance_m for leg in legs),
        time_s=None if stop else sum(leg.time_s or 0.0 for leg in legs),
        energy_wh=None if stop else sum(leg.energy_wh or 0.0 for leg in legs),
        charge=None if stop else ledger.charge,
        warnings=tuple(warnings),
        track_m=None if stop else sum(leg.track_m or 0.0 for leg in legs),
        hover_wh=None if stop else ledger.hover_wh,
        charges=() if stop else tuple(ledger.charges),
        min_clearance_m=min((low.clearance_m for low in clearances.lowest.values()), default=None),
        home_alt_m=home.alt_m if terrain else None,
    )


def _sag_warnings(lowest_v: Sequence[float], params: Mapping[str, float]) -> list[str]:
    return [
        f"the battery sags to {volts:.1f} V, below {monitor}_LOW_VOLT of {limit_v:g}"
        for monitor, volts in zip(("BATT", "BATT2"), lowest_v, strict=False)
        if volts < (limit_v := params.get(f"{monitor}_LOW_VOLT", 0.0))
        # With this set, ArduPilot goes by the resting voltage.
        and not params.get(f"{monitor}_FS_VOLTSRC")
    ]


def _glide_warnings(
    model: Model, legs: Sequence[Leg], eas_m_s: float, pricing: Pricing
) -> Iterator[str]:
    """The route takes a glider to be able to hold its height, so that is checked here."""
    height_m = (model.launch.height_m if model.launch else None) or 0.0
    for leg in legs:
        if leg.kind == "take-off" and leg.height_m > height_m:
            yield f"item {leg.seq} is above the {height_m:g} m to which {model.name} is towed"
        elif leg.kind in ("cruise", "loiter"):
            height_m -= pricing.glide_sink_m_s(eas_m_s) * (leg.time_s or 0.0)
            if height_m < 0:
                yield f"{model.name} cannot glide as far as item {leg.seq}"
                return


def _as_tailsitter(model: Model, params: Mapping[str, float]) -> Mapping[str, float]:
    """With what the firmware sets by itself for one."""
    if not model.tailsitter:
        return params
    usual = {"Q_TRANS_DECEL": 6.0, "Q_TRANSITION_MS": 2000.0} if len(model.rotors) < 3 else {}
    return {"Q_TAILSIT_ENABLE": 1.0, **usual, **params}


def _with_speeds(model: Model, params: Mapping[str, float]) -> Mapping[str, float]:
    """An aircraft that sets no airspeed is taken at its own cruise, as the built-in pilot does."""
    if "AIRSPEED_CRUISE" in params:
        return params
    shares = {"AIRSPEED_MIN": 0.85, "AIRSPEED_CRUISE": 1.0, "AIRSPEED_MAX": 1.5}
    return {name: share * model.cruise_eas_m_s for name, share in shares.items()} | dict(params)


def _leg(seq: int, stretch: Stretch, ias_m_s: Mapping[int, float], cost: Cost | None) -> Leg:
    circled_m = cost.track_m if cost and stretch.kind == "loiter" else 0.0
    return Leg(
        seq=seq,
        kind=stretch.kind,
        distance_m=abs(stretch.offset_m) + circled_m,
        bearing_deg=degrees(phase(stretch.offset_m)) % 360 if stretch.offset_m else None,
        height_m=stretch.end_height_m,
        ias_m_s=None if stretch.kind in ("take-off", "landing") else ias_m_s.get(stretch.visit),
        time_s=cost.time_s if cost else None,
        energy_wh=cost.energy_wh if cost else None,
        charge=cost.charge if cost else None,
        track_m=cost.track_m if cost else None,
    )
