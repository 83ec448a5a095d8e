"""Turbulence at one point that flies through a frozen field.

Each component is drawn on a fixed grid in distance over scale length and interpolated, so the
gusts do not depend on the frame rate and never run out. The component along the air path has the
longitudinal spectrum, in a climb too; intensities and lengths stay tied to horizontal and
vertical. A frozen field is only valid while the airspeed is well above the gusts.
"""

from collections.abc import Sequence
from math import atan2, cos, hypot, pi, remainder, sin
from typing import Protocol

from airpath.core.frames import Vec3
from airpath.core.random import stream
from airpath.wind.dryden import Longitudinal, Transverse, exact_step

NODES_PER_LENGTH = 50
STREAMS = ("turbulence.u", "turbulence.v", "turbulence.w")
# The axes follow the air path no faster than round this radius, so a hover cannot spin them.
TURN_RADIUS_M = 4.0


class Process(Protocol):
    def advance(self) -> float:
        """The unit-variance value at the next node of the grid."""


def dryden_processes(seed: int) -> list[Process]:
    step = exact_step(1 / NODES_PER_LENGTH)
    u, v, w = (stream(seed, name) for name in STREAMS)
    return [Longitudinal(u, step), Transverse(v, step), Transverse(w, step)]


class _Track:
    """One component, read between two nodes."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._behind, self._ahead = process.advance(), process.advance()
        self._part = self._nodes_per_m = 0.0

    def move(self, distance_m: float, length_m: float) -> float:
        # A trapezoid, or two frame rates would drift apart while the length changes.
        nodes_per_m = NODES_PER_LENGTH / length_m
        part = self._part + distance_m * (self._nodes_per_m + nodes_per_m) / 2
        self._nodes_per_m = nodes_per_m
        while part >= 1:
            part -= 1
            self._behind, self._ahead = self._ahead, self._process.advance()
        self._part = part
        return self._behind + part * (self._ahead - self._behind)


def _turn(angle_rad: float, target_rad: float, distance_m: float) -> float:
    """Towards the target's line: a relative wind that reverses needs no turn at all."""
    error, most = remainder(target_rad - angle_rad, pi), distance_m / TURN_RADIUS_M
    return angle_rad + (most if error > most else -most if error < -most else error)


class PathSampler:
    def __init__(self, processes: Sequence[Process]) -> None:
        self._along, self._side, self._normal = map(_Track, processes)
        self.heading_rad = 0.0
        self._dive_rad = 0.0
        self._started = False

    def step(
        self, dt_s: float, air_ned_m_s: Vec3, distance_m: float, sigma_m_s: Vec3, length_m: Vec3
    ) -> Vec3:
        """The gust, north, east and down, `distance_m` further on through the field."""
        north, east, down = air_ned_m_s
        level = hypot(north, east)
        if not self._started:
            self._started = True
            self.heading_rad, self._dive_rad = atan2(east, north), atan2(down, level)
        self.heading_rad = heading = _turn(self.heading_rad, atan2(east, north), level * dt_s)
        cos_heading, sin_heading = cos(heading), sin(heading)
        dive = atan2(down, north * cos_heading + east * sin_heading)
        self._dive_rad = dive = _turn(self._dive_rad, dive, hypot(level, down) * dt_s)
        cos_dive, sin_dive = cos(dive), sin(dive)

        length_u, length_v, length_w = length_m
        swap_m = (length_w - length_u) * sin_dive * sin_dive
        along = self._along.move(distance_m, length_u + swap_m)
        side = self._side.move(distance_m, length_v)
        normal = self._normal.move(distance_m, length_w - swap_m)

        u = sigma_m_s[0] * (along * cos_dive - normal * sin_dive)
        v = sigma_m_s[1] * side
        w = sigma_m_s[2] * (along * sin_dive + normal * cos_dive)
        return (u * cos_heading - v * sin_heading, u * sin_heading + v * cos_heading, w)
