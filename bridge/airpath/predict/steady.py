"""An aircraft's predicted hover, cruise, stall and endurance."""

from dataclasses import dataclass, field
from math import isfinite

from airpath.aircraft import load_aircraft, resolve
from airpath.aircraft.day import on_day
from airpath.core.atmosphere import Day
from airpath.core.errors import InputError
from airpath.core.steady import Cruise, Hover
from airpath.params import wire
from airpath.predict import trim
from airpath.predict.endurance import cruise_cutoff_v, lasts_s, usual_cutoff_v
from airpath.predict.parameters import flight_params
from airpath.predict.performance import flies_s
from airpath.predict.ranges import Flying, Range, steady_ranges


@dataclass(frozen=True)
class Endurance:
    cutoff_v: float
    hover_min: float | None
    cruise_min: float
    range_km: float
    cruise_cutoff_v: float
    """Unlike `cutoff_v`, the forward battery's if there is one."""


@dataclass(frozen=True)
class Predicted:
    aircraft_name: str
    hover: Hover
    cruise: Cruise
    stall_eas_m_s: float | None
    endurance: Endurance
    warnings: list[str]
    glide_sink_m_s: float | None = None
    """A glider's, whose cruise is its glide and whose endurance is from the top of its tow."""
    ranges: dict[str, Range] = field(default_factory=dict)


def predict_trim(
    aircraft: str,
    eas_m_s: float | None = None,
    altitude_m: float = 0.0,
    charge: float = 1.0,
    temperature_c: float | None = None,
) -> Predicted:
    for name, value, low, high in (
        ("airspeed", 1.0 if eas_m_s is None else eas_m_s, 1, 200),
        ("altitude", altitude_m, -450, 11_000),
        ("charge", charge, 0, 1),
    ):
        if not (isfinite(value) and low <= value <= high):
            raise InputError(f"{name} {value:g} is outside {low} to {high}")
    spec = load_aircraft(aircraft)
    day = Day(altitude_m, temperature_c)
    model, density = on_day(resolve(spec), spec, day), day.density_ratio(altitude_m)
    wiring = wire(flight_params(spec, model).values, model.actuators()).on_day(day)
    cruise = trim.cruise(model, eas_m_s or model.cruise_eas_m_s, density, charge, wiring)
    hover, warnings = Hover(), []
    if model.lift:
        try:
            hover = trim.hover(model, density, charge, wiring.thrust_scale)
        except trim.NoTrim as error:
            warnings.append(str(error))
    cutoff_v = usual_cutoff_v(spec)
    hover_min = lasts_s(model, hover, charge, cutoff_v) / 60 if hover.current_a else None
    cruise_min = flies_s(model, cruise, charge, cutoff_v) / 60
    range_km = cruise_min * 0.06 * (cruise.tas_m_s or 0.0)
    endurance = Endurance(
        cutoff_v, hover_min, cruise_min, range_km, cruise_cutoff_v(model, cutoff_v)
    )
    sink_m_s = None
    if not model.propulsors and cruise.eas_m_s:
        sink_m_s = trim.glide_sink_m_s(model, cruise.eas_m_s, density_ratio=density)
    stall_m_s = trim.stall(model).eas_m_s if model.has_wing else None
    ranges = steady_ranges(spec, Flying(eas_m_s, day, charge))
    return Predicted(model.name, hover, cruise, stall_m_s, endurance, warnings, sink_m_s, ranges)
