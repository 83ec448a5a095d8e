"""The air that one flight meets: every model of a `WindSpec`, added up frame by frame."""

from collections.abc import Sequence
from math import exp, hypot
from typing import NamedTuple

from airpath.core.frames import ZERO, Matrix3, Vec3
from airpath.core.random import check_seed
from airpath.wind.gusts import Gust
from airpath.wind.measured import Replay
from airpath.wind.points import PointGusts
from airpath.wind.sampler import PathSampler, dryden_processes
from airpath.wind.spec import WindSpec
from airpath.wind.turbulence import TurbulenceSpec
from airpath.wind.von_karman import von_karman_processes
from airpath.wind.ways_in import SensorGains

# After a change in flight, the old turbulence gives way to the new with this time constant.
FADE_S = 1.0


class AirSample(NamedTuple):
    """The air in one frame. A vector that is not in use is the object `ZERO`."""

    mean_ned_m_s: Vec3
    gust_ned_m_s: Vec3 = ZERO
    """What the airframe feels at the CG."""
    point_gusts_body_m_s: Sequence[Vec3] = ()
    """Each point's gust minus the CG's; empty when all are zero."""
    force_body_n: Vec3 = ZERO
    moment_body_n_m: Vec3 = ZERO
    pitot_gust_ned_m_s: Vec3 = ZERO
    alpha_gust_ned_m_s: Vec3 = ZERO
    gps_error_ned_m_s: Vec3 = ZERO


def _add(a: Vec3, b: Vec3) -> Vec3:
    if a is ZERO or b is ZERO:
        return b if a is ZERO else a
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


class _Turbulence:
    """A flight's turbulence, at the CG and over the airframe."""

    def __init__(self, spec: TurbulenceSpec, seed: int, points_body_m: Sequence[Vec3]) -> None:
        self.spec = self.wanted = spec
        self._seed, self._points_body_m = seed, points_body_m
        self._sampler, self._points = self._new_sampler(), self._new_points()
        self._fading = ZERO

    def _new_sampler(self) -> PathSampler:
        processes = dryden_processes if self.spec.model == "dryden" else von_karman_processes
        return PathSampler(processes(self._seed))

    def _new_points(self) -> PointGusts | None:
        spec = self.spec
        if not self._points_body_m or spec.correlation == "single-point" or spec.way_in != "air":
            return None
        return PointGusts(self._seed, self._points_body_m, spec.correlation_length_m)

    def step(
        self,
        dt_s: float,
        height_agl_m: float,
        air_ned_m_s: Vec3,
        distance_m: float,
        body_to_ned: Matrix3,
    ) -> tuple[Vec3, Sequence[Vec3]]:
        distance_m = max(distance_m, self.spec.min_speed_m_s * dt_s)
        sigma, length = self.spec.at_height(height_agl_m)
        gust = self._sampler.step(dt_s, air_ned_m_s, distance_m, sigma, length)
        if self._fading is not ZERO:
            keep, (north, east, down) = exp(-dt_s / FADE_S), self._fading
            faded = hypot(north, east, down) < 1e-6
            self._fading = ZERO if faded else (keep * north, keep * east, keep * down)
        if self.wanted is not self.spec:
            self._adopt_wanted()
            sigma, length = self.spec.at_height(height_agl_m)
            old, gust = gust, self._sampler.step(0.0, air_ned_m_s, 0.0, sigma, length)
            self._fading = _add(
                self._fading, (old[0] - gust[0], old[1] - gust[1], old[2] - gust[2])
            )
        if not self.spec.scale:
            return self._fading, ()
        if self._points is None:
            return _add(gust, self._fading), ()
        heading_rad = self._sampler.heading_rad
        points = self._points.step(distance_m, gust, body_to_ned, heading_rad, sigma, length)
        return _add(gust, self._fading), points

    def _adopt_wanted(self) -> None:
        old, new = self.spec, self.wanted
        self.spec = new
        if new.model != old.model:
            self._sampler = self._new_sampler()
        spread = ("correlation", "correlation_length_m", "way_in")
        if any(getattr(old, name) != getattr(new, name) for name in spread):
            self._points = self._new_points()


class Air:
    """The same spec, seed and path give the same bits. The points never change the CG's gust."""

    def __init__(self, spec: WindSpec, seed: int, points_body_m: Sequence[Vec3] = ()) -> None:
        self._seed, self._points_body_m = check_seed(seed), tuple(points_body_m)
        self._turbulence: _Turbulence | None = None
        self._replay: Replay | None = None
        self._gusts: list[Gust] = []
        self._last_speed_m_s: float | None = None
        self._started = False
        self.change(spec)

    def change(self, spec: WindSpec) -> None:
        """Take up another wind. The mean changes at once; turbulence carries on without a jump."""
        if not self._replay or self._replay.spec != spec.measured:
            self._replay = Replay(spec.measured) if spec.measured else None
        self.spec = spec
        self._sensors = spec.sensors or SensorGains()
        self._change_turbulence(spec.turbulence)
        under_way, self._gusts = self._gusts, []
        for wanted in spec.gusts:
            gust = next((gust for gust in under_way if gust.spec == wanted), None)
            self._gusts.append(under_way.pop(under_way.index(gust)) if gust else Gust(wanted))
        self._steady = not (self._turbulence or self._gusts or self._replay)
        varies = spec.changes or spec.table or (spec.speed_m_s and spec.profile != "uniform")
        self._constant = AirSample(spec.mean_ned_m_s(0.0)) if self._steady and not varies else None

    def _change_turbulence(self, wanted: TurbulenceSpec | None) -> None:
        if not self._started:
            self._turbulence = (
                _Turbulence(wanted, self._seed, self._points_body_m) if wanted else None
            )
        elif self._turbulence:
            self._turbulence.wanted = wanted or _silenced(self._turbulence.spec)
        elif wanted:
            self._turbulence = _Turbulence(_silenced(wanted), self._seed, self._points_body_m)
            self._turbulence.wanted = wanted

    def step(
        self,
        time_s: float,
        dt_s: float,
        height_agl_m: float,
        velocity_ned_m_s: Vec3,
        body_to_ned: Matrix3,
        phase: str,
    ) -> AirSample:
        """The air at `time_s`, `dt_s` after the last call. The velocity is over the ground."""
        self._started = True
        if self._constant:
            return self._constant
        mean = self.spec.mean_ned_m_s(height_agl_m, time_s)
        if self._steady:
            return AirSample(mean)
        north, east, down = velocity_ned_m_s
        air = (north - mean[0], east - mean[1], down - mean[2])
        speed_m_s, last_m_s = hypot(*air), self._last_speed_m_s
        self._last_speed_m_s = speed_m_s
        # The first call is the field's origin and the rest are trapezoids, at any frame rate.
        moved_s = 0.0 if last_m_s is None else dt_s
        distance_m = (speed_m_s + (last_m_s or 0.0)) / 2 * moved_s

        gusts = {"air": ZERO, "load": ZERO, "sensors": ZERO}
        points: Sequence[Vec3] = ()
        if turbulence := self._turbulence:
            gust, points = turbulence.step(moved_s, height_agl_m, air, distance_m, body_to_ned)
            gusts[turbulence.spec.way_in] = gust
        if replay := self._replay:
            gust = replay.step(moved_s, distance_m)
            gusts[replay.spec.way_in] = _add(gusts[replay.spec.way_in], gust)
        for discrete in self._gusts:
            gust = discrete.step(
                time_s, dt_s, height_agl_m, velocity_ned_m_s, distance_m, body_to_ned, phase
            )
            gusts[discrete.spec.way_in] = _add(gusts[discrete.spec.way_in], gust)

        felt, loading, sensed = gusts.values()
        if loading is ZERO and sensed is ZERO:
            return AirSample(mean, felt, points)
        load = self.spec.load if loading is not ZERO else None
        loads = load.force_and_moment(loading, body_to_ned) if load else (ZERO, ZERO)
        errors = (ZERO, ZERO, ZERO) if sensed is ZERO else self._sensors.errors(sensed)
        return AirSample(mean, felt, points, *loads, *errors)


def _silenced(spec: TurbulenceSpec) -> TurbulenceSpec:
    return spec.model_copy(update={"scale": 0.0})
