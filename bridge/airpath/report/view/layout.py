"""Where an aircraft's parts are: from its model, or typical ones for a log's kind of vehicle."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import degrees, isfinite, pi, sqrt

from airpath.aircraft.imported import ImportedModel
from airpath.aircraft.load import AnySpec
from airpath.aircraft.spec.imported import ImportedSpec
from airpath.aircraft.stall import stall
from airpath.core.errors import NoTrim
from airpath.core.frames import Vec3
from airpath.params.kinds import vehicle_kind
from airpath.physics.imported.resolve import resolve_any

_AHEAD, _UP = (1.0, 0.0, 0.0), (0.0, 0.0, -1.0)
_PLATE_DRAG = 1.2


@dataclass(frozen=True)
class Propeller:
    name: str
    position_m: Vec3
    axis: Vec3
    radius_m: float
    lifts: bool
    clockwise: bool = False
    tilts: Sequence[tuple[str, Vec3]] = ()
    """Each servo's name and hinge, the innermost first."""


@dataclass(frozen=True)
class Layout:
    """In body axes from the CG. With no wing the chord is zero, and the span is the rotors'."""

    span_m: float
    chord_m: float
    nose_m: float
    surfaces: Collection[str]
    propellers: Sequence[Propeller]
    feet_m: Sequence[Vec3] = ()
    fin_m: Vec3 = (0.0, 0.0, 0.0)
    fin_area_m2: float = 0.0
    parked_m: float = 0.1
    tailsitter: bool = False
    mass_kg: float | None = None
    """None where the aircraft is only a typical one, whose forces cannot be drawn."""
    stall_deg: float | None = None


def layout_of(spec: AnySpec) -> Layout:
    model = resolve_any(spec)
    if isinstance(spec, ImportedSpec):
        assert isinstance(model, ImportedModel)
        return _stand_in(model)
    wing, cg_m, stall_deg = model.wing, spec.mass.cg_station_m, None
    with suppress(NoTrim):
        stall_deg = degrees(stall(model).alpha_rad) if model.has_wing and model.surfaces else None
    # The model puts a forward motor level with the CG, where only its line of thrust matters.
    station_m = spec.pusher.station_m if spec.pusher else None
    has_tail = any(part.name.startswith(("elevator", "vtail")) for part in model.surfaces)
    unplaced_m = cg_m if has_tail else -1.05 * wing.chord_m
    propellers = []
    for index, part in enumerate(model.propulsors):
        x_m, y_m, z_m = part.position_m
        if not (part.lifts or x_m):
            on_wing_m = 0.7 * wing.chord_m if y_m else unplaced_m
            x_m = on_wing_m if station_m is None else cg_m - station_m
        radius_m = sqrt(getattr(part.drive, "disc_area_m2", 0.0) / pi) or 0.09 * wing.span_m
        tilts = [(tilt.name, tilt.hinge) for tilt in model.tilts if index in tilt.rotors]
        place_m = (x_m, y_m, z_m)
        propellers.append(
            Propeller(part.name, place_m, part.axis, radius_m, part.lifts, part.clockwise, tilts)
        )
    return Layout(
        span_m=wing.span_m,
        chord_m=wing.chord_m if model.has_wing else 0.0,
        nose_m=min(max(cg_m, 0.6 * wing.chord_m), 3 * wing.chord_m),
        surfaces=[part.name for part in model.surfaces],
        propellers=propellers,
        feet_m=[foot.position_m for foot in model.contacts],
        fin_m=wing.keel_position_m,
        fin_area_m2=wing.keel_cda_m2 / _PLATE_DRAG,
        parked_m=model.parked_height_m,
        tailsitter=model.tailsitter,
        mass_kg=model.mass_kg,
        stall_deg=stall_deg,
    )


def _stand_in(model: ImportedModel) -> Layout:
    """A typical aircraft, with a JSBSim model's span, controls and wheels."""
    surfaces = [part.name for part in model.surfaces]
    kind = "Q_ENABLE" if surfaces else "FRAME_CLASS"
    typical = typical_layout({kind: bool(model.lift)}, [f"{name}.angle_deg" for name in surfaces])
    span_m = model.wing.span_m
    scale = span_m / typical.span_m

    def scaled(part: Propeller) -> Propeller:
        x_m, y_m, z_m = (scale * value for value in part.position_m)
        return replace(part, position_m=(x_m, y_m, z_m), radius_m=scale * part.radius_m)

    places_m = [foot.position_m for foot in model.contacts]
    return Layout(
        span_m=span_m,
        chord_m=scale * typical.chord_m,
        nose_m=scale * typical.nose_m,
        surfaces={*typical.surfaces, *surfaces},
        propellers=[scaled(part) for part in typical.propellers if model.propulsors],
        feet_m=[(x, y, z) for x, y, z in places_m if z > model.parked_height_m / 2],
        parked_m=model.parked_height_m,
        stall_deg=degrees(model.stall_alpha_rad) if isfinite(model.stall_alpha_rad) else None,
    )


def typical_layout(params: Mapping[str, float], channels: Collection[str]) -> Layout:
    """Of the kind that the parameters tell, with the surfaces that the flight recorded."""
    family = vehicle_kind(params).family
    corners = [(x, y) for x in (1, -1) for y in (1, -1)]
    if family == "copter":
        rotors = [Propeller("", (x / 4, y / 4, 0.0), _UP, 0.17, True, x != y) for x, y in corners]
        feet_m = [(0.14 * x, 0.14 * y, 0.16) for x, y in corners]
        return Layout(0.7, 0.0, 0.12, (), rotors, feet_m, parked_m=0.16)
    elevons = ("elevon_left", "elevon_right")
    if family == "tailsitter":
        rotors = [Propeller("", (0.2, 0.3 * y, 0.0), _AHEAD, 0.14, True, y > 0) for y in (1, -1)]
        feet_m = [(-0.33, 0.55 * y, 0.13 * z) for y, z in corners]
        return Layout(1.2, 0.28, 0.22, elevons, rotors, feet_m, parked_m=0.33, tailsitter=True)
    tractor = Propeller("", (0.45, 0.0, 0.0), _AHEAD, 0.17, False)
    layout = Layout(2.0, 0.26, 0.45, ("aileron", "elevator", "rudder"), [tractor])
    if "vtail_left.angle_deg" in channels:
        layout = replace(layout, surfaces=("aileron", "vtail_left", "vtail_right"))
    elif "elevon_left.angle_deg" in channels:
        pusher = replace(tractor, position_m=(-0.33, 0.0, 0.0))
        layout = replace(layout, chord_m=0.32, nose_m=0.35, surfaces=elevons, propellers=[pusher])
    if family == "plane":
        return layout
    rotors = [Propeller("", (0.42 * x, 0.4 * y, 0.0), _UP, 0.19, True, x != y) for x, y in corners]
    feet_m = [(0.25 * x, 0.4 * y, 0.16) for x, y in corners]
    return replace(layout, propellers=[*rotors, *layout.propellers], feet_m=feet_m, parked_m=0.16)
