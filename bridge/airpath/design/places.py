"""Where a new aircraft's rotors go: in the order of ArduPilot's motors, clear of each other."""

from collections.abc import Iterator
from math import copysign, cos, pi, radians, sin, tan
from typing import NamedTuple

from airpath.design.airframe import Airframe
from airpath.params.layout import Layout

_H_FRAME = 3
_COAXIAL_GAP = 0.1


class Place(NamedTuple):
    """From the CG."""

    ahead_m: float
    y_m: float
    z_m: float = 0.0


def spins(layout: Layout) -> list[bool]:
    """Whether each turns clockwise. Where ArduPilot does not care, their torques cancel."""
    count = len(layout.motors)
    return [
        (place >= count / 2 if count != 3 else place == 1) if spin is None else spin
        for place, (_, _, spin) in enumerate(layout.motors)
    ]


def ring_radius_m(layout: Layout, diameter_m: float) -> float:
    return 0.6 * diameter_m / sin(pi / len({motor.bearing_deg for motor in layout.motors}))


def in_a_ring(layout: Layout, diameter_m: float, radius_m: float) -> list[Place]:
    ring = (Place(radius_m * cos(b), radius_m * sin(b)) for b in _bearings_rad(layout))
    return _stacked(list(ring), diameter_m)


def on_a_wing(layout: Layout, craft: Airframe, diameter_m: float) -> list[Place]:
    if layout.tailsitter:
        return list(_ahead_of_the_wing(layout, craft, diameter_m))
    bearings, chord_m, span_m = _bearings_rad(layout), craft.chord_m, craft.span_m
    arms, clear_m = len(set(bearings)), (chord_m + 1.5 * diameter_m) / 2
    reach_m = max(0.6 * diameter_m * (arms // 2 - 1), clear_m)
    boom_m = max(0.2 * span_m, 0.7 * diameter_m, reach_m if arms > 4 else 0.0)
    if arms == 2:  # On the tips, and above the CG so that tilting them pitches it.
        return [Place(0.0, span_m / 2 * sin(b), -0.6 * chord_m) for b in bearings]
    if arms == 3:  # The odd one is twice as far from the CG, so all three carry the same.
        arm_m = 2 * (0.3 * chord_m + 0.55 * diameter_m)
        places = [Place(arm_m * cos(b), boom_m * sin(b) / sin(pi / 3)) for b in bearings]
    elif layout.frame[1] == _H_FRAME or (arms == 4 and 0 not in bearings):
        places = [Place(reach_m / tan(abs(b)), copysign(boom_m, b)) for b in bearings]
    else:
        radius_m = max(ring_radius_m(layout, diameter_m), clear_m, 0.2 * span_m)
        return in_a_ring(layout, diameter_m, radius_m)
    return _stacked(places, diameter_m)


def _ahead_of_the_wing(layout: Layout, craft: Airframe, diameter_m: float) -> Iterator[Place]:
    """A tailsitter's. What is ahead in its hover is below its wing."""
    bearings = _bearings_rad(layout)
    if len(bearings) == 1:
        yield Place(craft.cg_station_m, 0.0)
        return
    widest, deepest = (max(abs(part(b)) for b in bearings) for part in (sin, cos))
    has_middle = any(abs(sin(bearing)) < 0.9 * widest for bearing in bearings)
    out_m = max((1.1 if has_middle else 0.6) * diameter_m, 0.22 * craft.span_m)
    below_m = 0.6 * diameter_m / max(deepest, 0.1)
    for bearing in bearings:
        yield Place(0.55 * craft.chord_m, out_m * sin(bearing) / widest, below_m * cos(bearing))


def _bearings_rad(layout: Layout) -> list[float]:
    return [radians(motor.bearing_deg) for motor in layout.motors]


def _stacked(places: list[Place], diameter_m: float) -> list[Place]:
    """Of two rotors on one arm, the first is on top."""
    return [
        place._replace(z_m=_COAXIAL_GAP * diameter_m * (1 if place in places[:index] else -1))
        if places.count(place) > 1
        else place
        for index, place in enumerate(places)
    ]
