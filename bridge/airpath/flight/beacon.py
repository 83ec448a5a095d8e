"""A camera that looks down from the aircraft, finds a beacon on the dock and tells ArduPilot."""

from collections import deque
from math import cos, hypot, radians
from typing import TYPE_CHECKING

from airpath.ardupilot.scripts import Scripts
from airpath.core.assets import asset
from airpath.core.frames import Vec3
from airpath.core.random import stream
from airpath.flight.dock import BeaconSpec, Dock
from airpath.flight.vehicles import in_body_axes
from airpath.run.truth import TICK_HZ, Truth

if TYPE_CHECKING:
    from airpath.ardupilot.station import Station
    from airpath.flight.loop import Loop

_STEERING = "dock_landing.lua"
_BODY_FRD, _LIGHT_BEACON = 12, 0


class Beacon:
    def __init__(self, spec: BeaconSpec, at_ned_m: Vec3, seed: int) -> None:
        self._spec, self._at_ned_m, self._random = spec, at_ned_m, stream(seed, "dock.beacon")
        self._recent: deque[Truth] = deque(maxlen=round(spec.delay_s * TICK_HZ) + 1)
        self._due = 0.0

    def reading(self, truth: Truth) -> Vec3 | None:
        """Call it each tick. Gives where the beacon was in body axes, when a reading is due."""
        spec, then = self._spec, self._recent
        then.append(truth)
        self._due += spec.rate_hz / TICK_HZ
        if self._due < 1 - 1e-9:
            return None
        self._due -= 1
        # Drawn whether it is seen or not, so that two flights get the same noise at each moment.
        ahead, right, further = (self._random.normal() for _ in range(3))
        x, y, z = _in_body_axes(self._at_ned_m, then[0])
        distance_m = hypot(x, y, z)
        if distance_m > spec.range_m or z <= distance_m * cos(radians(spec.field_of_view_deg / 2)):
            return None
        aside_m = distance_m * radians(spec.noise_deg)
        x, y = x + ahead * aside_m, y + right * aside_m
        scale = max(1 + further * spec.range_noise, 0.1) * distance_m / hypot(x, y, z)
        return (x * scale, y * scale, z * scale)

    def send(self, truth: Truth, station: "Station") -> None:
        if seen := self.reading(truth):
            station.mav.landing_target_send(
                *(round(truth.time_s * 1e6), 0, _BODY_FRD, 0, 0, hypot(*seen), 0, 0),
                *(*seen, (1, 0, 0, 0), _LIGHT_BEACON, 1),
            )


def with_steering(dock: Dock | None, scripts: Scripts | None) -> Scripts | None:
    """Plane tracks a landing target, but only a script makes it fly there."""
    if not (dock and dock.beacon and dock.beacon.steer):
        return scripts
    return {_STEERING: asset("sim", "lua", _STEERING).read_bytes(), **(scripts or {})}


def light_beacon(loop: "Loop", station: "Station") -> None:
    """If the scenario's dock has one."""
    setup, dock = loop.setup, loop.setup.scenario.dock
    if dock and dock.beacon:
        at_ned_m = dock.centre_ned_m(setup.site, setup.model.parked_height_m)
        beacon = Beacon(dock.beacon, at_ned_m, setup.scenario.seed)
        loop.each_tick.append(lambda: beacon.send(loop.truth, station))


def _in_body_axes(at_ned_m: Vec3, truth: Truth) -> Vec3:
    north_m, east_m, down_m = at_ned_m
    towards_m = (north_m - truth.north_m, east_m - truth.east_m, down_m + truth.height_m)
    return in_body_axes(truth, towards_m)
