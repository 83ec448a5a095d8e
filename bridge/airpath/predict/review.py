"""What is implausible or unsafe about an aircraft that is valid as a file."""

from collections.abc import Iterator
from math import degrees, hypot, sqrt

from airpath.aircraft.model import Model
from airpath.aircraft.spec import AircraftSpec
from airpath.aircraft.wing import about_cg
from airpath.predict import trim
from airpath.predict.gains import MIN_OVER_STALL
from airpath.predict.modes import linear_modes
from airpath.predict.performance import RESERVE, full_thrust_n, hover_margin, level_point

_UNITS = "lengths are in metres, areas in square metres and masses in kilograms"
# A pilot or an autopilot holds a spiral or a phugoid that grows more slowly than this.
_SHORTEST_DOUBLING_S = 4.0


def static_margin(spec: AircraftSpec) -> float:
    """How far the neutral point is behind the CG, in chords."""
    wing, _ = about_cg(spec)
    return -wing.cm_alpha / wing.cl_alpha


def review(spec: AircraftSpec, model: Model) -> list[str]:
    found: list[str] = []
    on_the_wing = (_sizes(spec, model), _stability(spec), _stall(model), _cruise(model))
    for warnings in (*(on_the_wing if spec.wing else ()), _body(model), _hover(spec, model)):
        try:
            for warning in warnings:
                found.append(warning)
        except trim.NoTrim as error:
            found.append(str(error))
    return list(dict.fromkeys(found))


def _sizes(spec: AircraftSpec, model: Model) -> Iterator[str]:
    wing, mass = spec.winged().wing, spec.mass
    mean_chord_m = wing.area_m2 / wing.span_m
    if not 1 <= (aspect_ratio := wing.span_m / mean_chord_m) <= 40:
        yield f"span_m and area_m2 make an aspect ratio of {aspect_ratio:.3g}: {_UNITS}"
    elif not 0.5 <= wing.chord_m / mean_chord_m <= 2:
        yield f"chord_m is {wing.chord_m:g}, but area over span is {mean_chord_m:.3g}: {_UNITS}"
    if not 0.5 <= (loading := mass.mass_kg / wing.area_m2) <= 100:
        yield f"the wing loading is {loading:.3g} kg/m2: {_UNITS}"
    places = {f"rotors.at.{n}": rotor.position_m for n, rotor in enumerate(model.rotors, 1)}
    places |= {f"gear.feet.{n}": foot for n, foot in enumerate(model.gear.feet_m, 1)}
    if places:
        key = max(places, key=lambda key: hypot(*places[key]))
        if (reach_m := hypot(*places[key])) > 1.5 * wing.span_m:
            yield f"{key} is {reach_m:.3g} m from the CG, on a span of {wing.span_m:g} m: {_UNITS}"
    for axis, inertia in zip("xyz", model.inertia_kg_m2, strict=True):
        if not 0.03 <= (radius := sqrt(inertia / mass.mass_kg) / wing.span_m) <= 0.6:
            yield f"i{axis}{axis}_kg_m2 puts the mass {radius:.2g} spans from the axis: {_UNITS}"


def _body(model: Model) -> Iterator[str]:
    if 2 * max(model.inertia_kg_m2) > 1.02 * sum(model.inertia_kg_m2):
        yield "one moment of inertia exceeds the other two together, which no body's does"
    feet_x_m = [model.in_hover_axes(foot_m)[0] for foot_m in model.gear.feet_m]
    if not min(feet_x_m) < 0 < max(feet_x_m):
        yield "the CG is not between the feet, so the aircraft tips over when parked"


def _stability(spec: AircraftSpec) -> Iterator[str]:
    margin, (wing, lateral, _) = static_margin(spec), spec.winged()
    if margin <= 0:
        behind_mm = -1000 * margin * wing.chord_m
        yield f"unstable in pitch: the CG is {behind_mm:.0f} mm behind the neutral point"
    elif margin < 0.03:
        yield f"barely stable in pitch: the static margin is {margin:.1%}"
    if lateral.cn_beta <= 0:
        yield "unstable in yaw: cn_beta must be positive for the nose to follow the wind"


def _stall(model: Model) -> Iterator[str]:
    stall, travel_rad = trim.stall(model), model.servo.travel_rad
    if abs(stall.elevator_rad) > travel_rad:
        surface = "elevons run" if "elevon" in model.surfaces[0].name else "elevator runs"
        yield (
            f"the {surface} out before the stall, which needs "
            f"{degrees(stall.elevator_rad):.0f} deg of the {degrees(travel_rad):.0f} there are"
        )
    if stall.eas_m_s < model.cruise_eas_m_s < MIN_OVER_STALL * stall.eas_m_s:
        yield f"cruise at {model.cruise_eas_m_s:g} m/s is near the {stall.eas_m_s:.1f} m/s stall"
    if model.launch:
        if model.launch.speed_m_s < stall.eas_m_s:
            yield f"the launch is slower than the {stall.eas_m_s:.1f} m/s stall"
        if model.gear.crash_slide_m_s < MIN_OVER_STALL * stall.eas_m_s:
            yield "gear.crash_slide_m_s is below the landing speed, so every landing is a crash"
        share = full_thrust_n(model, stall.eas_m_s, 1.0) / model.weight_n
        if model.propulsors and share < 0.25:
            yield f"thrust at the launch is only {share:.0%} of the weight"


def _cruise(model: Model) -> Iterator[str]:
    for mode in linear_modes(model, model.cruise_eas_m_s):
        if mode.doubling_s and mode.doubling_s < _SHORTEST_DOUBLING_S:
            yield f"the {mode.name} mode is unstable at cruise, doubling in {mode.doubling_s:.2g} s"
    climb_m_s = level_point(model, model.cruise_eas_m_s).climb_m_s
    if model.propulsors and climb_m_s < 1:
        yield f"it climbs at only {climb_m_s:.1f} m/s at cruise on a half-empty battery"


def _hover(spec: AircraftSpec, model: Model) -> Iterator[str]:
    if spec.rotors is None:
        return
    full, low = hover_margin(model, 1.0), hover_margin(model, RESERVE)
    if full <= 1:
        yield f"cannot hover: the rotors lift {full:.0%} of the weight on a full battery"
    elif low < 1.25:
        yield f"the rotors lift only {low:.0%} of the weight with {RESERVE:.0%} of the charge left"
    needed_n, tested_n = max(trim.hover_thrusts_n(model)), spec.rotors.tested_thrust_n
    top_n = spec.rotors.max_thrust_n
    if tested_n and top_n and tested_n < max(needed_n, 0.6 * top_n):
        yield (
            f"the thrust stand reached {tested_n:.1f} N a rotor and hover needs {needed_n:.1f} N; "
            f"the curve is extrapolated from there to {top_n:.1f} N"
        )
