"""Flaps and flaperons: lift and pitch in proportion to their angle, and drag to its square.

The lift adds to the wing's at every angle of attack, so they raise CLmax and leave the stall angle.
"""

from dataclasses import replace
from math import radians

from airpath.aircraft.model import Surface
from airpath.aircraft.spec import AircraftSpec
from airpath.core.frames import ZERO


def with_flaps(spec: AircraftSpec, surfaces: tuple[Surface, ...]) -> tuple[Surface, ...]:
    if not (flaps := spec.flaps):
        return surfaces
    wing = spec.winged().wing
    aft = (spec.mass.cg_station_m - wing.reference_station_m) / wing.chord_m
    lift, pitch = flaps.cl_flap, flaps.cm_flap + aft * flaps.cl_flap
    if not flaps.flaperons:
        servo = replace(surfaces[0].servo, travel_rad=radians(flaps.travel_deg), reversed=None)
        return (*surfaces, Surface("flap", lift, pitch, 0.0, 0.0, 0.0, ZERO, servo, flaps.cd_flap))
    aileron = next(surface for surface in surfaces if surface.name == "aileron")
    # A positive output rolls right: it lowers the left one and raises the right.
    pair = (
        replace(
            aileron,
            name=f"flaperon_{side}",
            lift=down * lift / 2,
            pitch=down * pitch / 2,
            roll=aileron.roll / 2,
            yaw=aileron.yaw / 2,
            drag=flaps.cd_flap / 2,
        )
        for side, down in (("left", 1), ("right", -1))
    )
    return (*pair, *(surface for surface in surfaces if surface is not aileron))
