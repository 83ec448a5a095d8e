"""How the lift rotors are mounted: fixed, on tilt servos, or along a tailsitter's nose."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot, pi, radians
from typing import get_args

from airpath.aircraft.model import Lateral, Propulsor, Tilt, Wing, WingHalf
from airpath.aircraft.rotors import build_rotors
from airpath.aircraft.spec import AircraftSpec, RotorsSpec
from airpath.aircraft.spec.vtol import TiltName
from airpath.aircraft.tables import Table
from airpath.core.errors import InputError
from airpath.core.frames import Vec3, body_to_ned, rotate


def lean_rad(spec: AircraftSpec) -> float:
    if not (spec.rotors and spec.rotors.lean_deg):
        return 0.0
    if spec.tailsitter:
        raise InputError(
            f"{spec.name}: rotors.lean_deg: a tailsitter's rotors point along its nose"
        )
    return radians(spec.rotors.lean_deg)


def build_lift(spec: AircraftSpec, lift: RotorsSpec, top_voltage_v: float) -> list[Propulsor]:
    cg_m, numbers = spec.mass.cg_station_m, range(1, len(lift.at) + 1)
    if not spec.tailsitter:
        leaning = body_to_ned(0.0, -lean_rad(spec), 0.0)
        rotors = [
            replace(rotor, axis=rotate(leaning, rotor.axis))
            for rotor in build_rotors(lift, cg_m, top_voltage_v)
        ]
        tilts = (tilt for name, tilt in (spec.tilts or {}).items() if name != "yaw")
        cruising: Sequence[int] = [number for tilt in tilts for number in tilt.rotors]
    else:
        # Built as they hover, with the belly forward, and then turned into body axes.
        places = tuple(
            place.model_copy(update={"station_m": -place.z_m, "z_m": place.station_m - cg_m})
            for place in lift.at
        )
        rotors = [
            replace(rotor, position_m=_nose_up(rotor.position_m), axis=_nose_up(rotor.axis))
            for rotor in build_rotors(lift.model_copy(update={"at": places}), 0.0, top_voltage_v)
        ]
        cruising = spec.tailsitter.cruise_rotors or numbers
    return [replace(r, also_cruises=n in cruising) for n, r in zip(numbers, rotors, strict=True)]


def _nose_up(hovering: Vec3) -> Vec3:
    forward, right, down = hovering
    return (-down, right, forward)


def build_tilts(spec: AircraftSpec, rotors: Sequence[Propulsor]) -> tuple[Tilt, ...]:
    """A yaw servo comes first, since it may ride on another."""
    tilts, asked = [], spec.tilts or {}
    for name in filter(asked.__contains__, get_args(TiltName)):
        tilt = asked[name]
        hinge: Vec3 = (0.0, 1.0 if spec.tailsitter else -1.0, 0.0)
        if name == "yaw":
            x_m, _, z_m = rotors[tilt.rotors[0] - 1].position_m
            ahead = 1.0 if (z_m if spec.tailsitter else x_m) > 0 else -1.0
            hinge = (0.0, 0.0, ahead) if spec.tailsitter else (ahead, 0.0, 0.0)
        steers = name == "yaw" or spec.tailsitter is not None
        ends_rad = radians(tilt.low_deg), radians(tilt.high_deg)
        tilts.append(
            Tilt(
                name=f"tilt_{name}",
                rotors=tuple(number - 1 for number in tilt.rotors),
                hinge=hinge,
                ends_rad=ends_rad,
                centred=steers or len(rotors) == 2,
                cruise_rad=0.0 if steers else min(max(ends_rad), pi / 2 - lean_rad(spec)),
                rate_rad_s=radians(tilt.rate_deg_s),
                lag_s=tilt.lag_s,
                binary=tilt.binary,
            )
        )
    return tuple(tilts)


def no_wing(spec: AircraftSpec) -> Wing:
    """A wing of no area, as wide as the rotors, that holds the body's drag."""
    body, cg_m, none = spec.body, spec.mass.cg_station_m, Table.of((0.0,), (0.0,))
    places = spec.rotors.at if spec.rotors else ()
    span_m = 2 * max([0.01, *(hypot(at.station_m - cg_m, at.y_m) for at in places)])
    half, neutral = WingHalf(0.0, none, none, none), Lateral(0.0, 0.0, 0.0)
    return Wing(
        area_m2=0.0,
        chord_m=span_m,
        span_m=span_m,
        halves=(half, half),
        halves_feel_roll=False,
        lift_q=0.0,
        pitch_q=0.0,
        side=neutral,
        roll=neutral,
        yaw=neutral,
        control_power=none,
        pod_cda_m2=body.pod_cda_m2,
        keel_cda_m2=body.keel_cda_m2,
        keel_position_m=(cg_m - body.keel_station_m, 0.0, body.keel_z_m),
    )
