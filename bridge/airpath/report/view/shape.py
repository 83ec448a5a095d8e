"""An aircraft as plates, rods and propellers, for `static/aircraft.js`.

The file holds sizes and places but no outline, so the taper, sweep, body and tail are typical ones.
A part moves by a sum of channels, each a pair of a name and a gain.
"""

from collections.abc import Collection, Iterator
from itertools import pairwise
from math import pi, sqrt
from typing import Any, NamedTuple

import numpy as np

from airpath.core.frames import Vec3
from airpath.report.view.layout import Layout, Propeller

Part = dict[str, Any]
Terms = list[tuple[str, float]]

_UP, _RIGHT = (0.0, 0.0, -1.0), (0.0, 1.0, 0.0)
_SIDES = {"left": -1, "right": 1}
_TIP_SPEED_M_S = 150.0


class Panel(NamedTuple):
    """A lifting surface between two leading-edge points."""

    root_m: Vec3
    root_chord_m: float
    tip_m: Vec3
    tip_chord_m: float

    def edges(self, share: float) -> list[list[float]]:
        """The leading and trailing edge, that share of the way to the tip."""
        x, y, z = (np.add(self.root_m, share * np.subtract(self.tip_m, self.root_m))).tolist()
        chord_m = self.root_chord_m + share * (self.tip_chord_m - self.root_chord_m)
        return [[x, y, z], [x - chord_m, y, z]]

    def plates(
        self, paint: str, flaps: list[tuple[float, float, Terms]], towards: Vec3, hinge: float
    ) -> Iterator[Part]:
        """Each flap spans two shares, and a positive angle moves its trailing edge `towards`."""
        angles = {inner: angle for inner, _, angle in flaps}
        for inner, outer in pairwise(sorted({0, 1, *(at for flap in flaps for at in flap[:2])})):
            plate = {"root": self.edges(inner), "tip": self.edges(outer), "towards": towards}
            moves = inner in angles
            yield plate | {"chord": (0, hinge if moves else 1), "paint": paint, "angle": []}
            if moves:
                yield plate | {"chord": (hinge, 1), "paint": "trim", "angle": angles[inner]}


def shape_of(layout: Layout, channels: Collection[str]) -> dict[str, Any]:
    """`channels` are those that the flight has."""
    return {
        "plates": [*_wing(layout, channels), *_tail(layout, channels)] if layout.chord_m else [],
        "rods": [*_body(layout), *_booms(layout), *_legs(layout)],
        "propellers": [_propeller(part, layout, channels) for part in layout.propellers],
        "span_m": max(
            [layout.span_m, *(2 * (abs(p.position_m[1]) + p.radius_m) for p in layout.propellers)]
        ),
        "parked_m": layout.parked_m,
        "tailsitter": layout.tailsitter,
        "mass_kg": layout.mass_kg,
        "stall_deg": layout.stall_deg,
        "hovers": any(part.lifts for part in layout.propellers),
        "cruises": bool(layout.chord_m and layout.propellers),
    }


def _has_tail(layout: Layout) -> bool:
    return "elevator" in layout.surfaces or "vtail_left" in layout.surfaces


def _tail_m(layout: Layout) -> float:
    """Where the body ends."""
    if _has_tail(layout):
        return min(layout.fin_m[0], -3 * layout.chord_m) - 0.35 * layout.chord_m
    behind = [p.position_m[0] for p in layout.propellers if not (p.lifts or p.position_m[1])]
    return min([-0.7 * layout.chord_m, *behind])


def _half_wing(layout: Layout, side: int) -> Panel:
    chord_m, half_m = layout.chord_m, layout.span_m / 2
    swept = not _has_tail(layout)
    taper, sweep = (0.25, 0.16 if layout.tailsitter else 0.36) if swept else (0.14, 0.05)
    # The CG is near the quarter of the mean chord.
    root_m = (0.27 * chord_m + 0.45 * sweep * half_m, 0.0, 0.0)
    tip_m = (root_m[0] - sweep * half_m, side * half_m, 0.0 if swept else -0.04 * half_m)
    return Panel(root_m, (1 + taper) * chord_m, tip_m, (1 - taper) * chord_m)


def _angle(
    name: str, channels: Collection[str], sign: int = 1, pitch: int = 0, roll: int = 0
) -> Terms:
    """The surface's own channel, or else its share of the mean pitch and roll deflections."""
    if f"{name}.angle_deg" in channels:
        return [(f"{name}.angle_deg", sign)]
    return [("elevon_deg", pitch), ("aileron_deg", roll)]


def _wing(layout: Layout, channels: Collection[str]) -> Iterator[Part]:
    for word, side in _SIDES.items():
        choices = {
            f"elevon_{word}": (0.2 if layout.tailsitter else 0.4, 0.94, 1, 1, side),
            f"flaperon_{word}": (0.2, 0.94, side, 0, side),
            "aileron": (0.52, 0.94, side, 0, side),
            "flap": (0.1, 0.5, -1, 0, 0),
        }
        flaps = [
            (inner, outer, _angle(name, channels, *gains))
            for name, (inner, outer, *gains) in choices.items()
            if name in layout.surfaces
        ]
        plates = list(_half_wing(layout, side).plates("wing", flaps, _UP, 0.72))
        if flaps:  # Coloured as navigation lights are, to tell left from right at any attitude.
            plates[-1]["paint"] = "port" if side < 0 else "starboard"
        yield from plates


def _tail(layout: Layout, channels: Collection[str]) -> Iterator[Part]:
    chord_m, reach_m = 0.72 * layout.chord_m, min(0.16 * layout.span_m, 1.4 * layout.chord_m)

    def plates(y: float, z: float, angle: Terms, towards: Vec3) -> Iterator[Part]:
        x_m = _tail_m(layout) + chord_m
        tip_m = (x_m - 0.3 * chord_m, y * reach_m, z * reach_m)
        panel = Panel((x_m, 0.0, 0.0), chord_m, tip_m, 0.7 * chord_m)
        return panel.plates("skin", [(0.1, 1, angle)], towards, 0.62)

    for word, side in _SIDES.items():
        if f"vtail_{word}" in layout.surfaces:
            yield from plates(0.9 * side, -0.7, _angle(f"vtail_{word}", channels, pitch=1), _UP)
        elif "elevator" in layout.surfaces:
            yield from plates(side, 0, _angle("elevator", channels, pitch=1), _UP)
    if "rudder" in layout.surfaces:
        yield from plates(0, -0.85, _angle("rudder", channels), _RIGHT)
    elif not _has_tail(layout) and layout.fin_area_m2 and not layout.tailsitter:
        size_m = min(sqrt(layout.fin_area_m2), layout.chord_m)
        height_m = min(size_m, 0.9 * layout.parked_m) if layout.fin_m[2] > 0 else -size_m
        x_m = _tail_m(layout) + 1.4 * size_m
        fin = Panel((x_m, 0.0, 0.0), 1.2 * size_m, (x_m - size_m / 2, 0.0, height_m), 0.7 * size_m)
        yield from fin.plates("skin", [], _RIGHT, 1)


def _rod(one_m: Any, other_m: Any, radius_m: float, paint: str = "frame") -> Iterator[Part]:
    """A rod in the skin's paint is a streamlined pod."""
    if np.linalg.norm(np.subtract(one_m, other_m)) > 1e-3:
        yield {
            "ends": [one_m, other_m],
            "radius_m": radius_m,
            "paint": paint,
            "pod": paint == "skin",
        }


def _body(layout: Layout) -> Iterator[Part]:
    if not layout.chord_m:
        half_m = 0.2 * layout.span_m
        yield from _rod((half_m, 0, 0), (-half_m, 0, 0), 0.42 * half_m, "skin")
        return
    tail_m, radius_m = _tail_m(layout), 0.22 * layout.chord_m
    end_m = max(tail_m, -1.9 * layout.chord_m)
    yield from _rod((layout.nose_m, 0, 0), (end_m, 0, 0), radius_m, "skin")
    yield from _rod((end_m, 0, 0), (tail_m, 0, 0), 0.27 * radius_m)


def _root_of(layout: Layout, place_m: Vec3) -> Vec3:
    """The point within the wing, or the hub of a multirotor, that a motor is mounted from."""
    if not layout.chord_m:
        return (0.0, 0.0, 0.0)
    share = min(2 * abs(place_m[1]) / layout.span_m, 1.0)
    (front_m, y_m, z_m), (back_m, _, _) = _half_wing(layout, 1).edges(share)
    return (0.6 * front_m + 0.4 * back_m, y_m if place_m[1] > 0 else -y_m, z_m)


def _booms(layout: Layout) -> Iterator[Part]:
    for part in layout.propellers:
        if part.lifts or part.position_m[1]:
            root_m = _root_of(layout, part.position_m)
            yield from _rod(root_m, part.position_m, 0.06 * part.radius_m + 0.001 * layout.span_m)


def _legs(layout: Layout) -> Iterator[Part]:
    for x_m, y_m, z_m in layout.feet_m:
        top_m = _root_of(layout, (x_m, y_m, z_m))
        above = [p.position_m for p in layout.propellers if p.lifts and p.position_m[0] * x_m > 0]
        on_boom = [at for at in above if abs(at[1] - y_m) < 0.05 * layout.span_m]
        if on_boom and layout.chord_m and not layout.tailsitter:
            top_m = (min(x_m, on_boom[0][0], key=abs), *on_boom[0][1:])
        yield from _rod(top_m, (x_m, y_m, z_m), 0.003 * layout.span_m)


def _propeller(part: Propeller, layout: Layout, channels: Collection[str]) -> Part:
    if f"{part.name}.rpm" in channels:
        speed = [(f"{part.name}.rpm", 2 * pi * part.radius_m / 60 / _TIP_SPEED_M_S)]
    elif not part.lifts:
        speed = [("throttle", 1.0)]
    else:
        speed = [
            ("hover_throttle", 1.0),
            ("throttle", float(layout.tailsitter or bool(part.tilts))),
        ]
    return {
        "name": part.name,
        "position_m": part.position_m,
        "axis": part.axis,
        "radius_m": part.radius_m,
        "clockwise": part.clockwise,
        "pushes": not part.lifts and part.position_m[0] < 0,
        "tilts": [
            {"axis": hinge, "angle": [(f"{name}.angle_deg", 1)]} for name, hinge in part.tilts
        ],
        "speed": speed,
    }
