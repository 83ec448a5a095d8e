"""The air that one flight meets: every model of a `WindSpec`, added up by the core."""

from collections.abc import Sequence
from typing import NamedTuple

from airpath.core.frames import ZERO, Matrix3, Vec3
from airpath.core.library import CoreObject
from airpath.core.random import check_seed
from airpath.wind.spec import WindSpec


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


class Air:
    """The same spec, seed and path give the same bits. The points never change the CG's gust."""

    def __init__(self, spec: WindSpec, seed: int, points_body_m: Sequence[Vec3] = ()) -> None:
        self.spec, self._seed, self._phase = spec, check_seed(seed), "ground"
        points_m = [list(map(float, point)) for point in points_body_m]
        self._core = CoreObject("air", {"wind": spec.core_keys(seed), "points_m": points_m})
        self._step = self._core.call("step")

    def change(self, spec: WindSpec) -> None:
        """Take up another wind. The mean changes at once; turbulence carries on without a jump."""
        self.spec = spec
        self._core.obey({"wind": spec.core_keys(self._seed)})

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
        if phase != self._phase:
            self._phase = phase
            self._core.obey({"phase": phase})
        north, east, down = body_to_ned
        row = iter(
            self._step.one(time_s, dt_s, height_agl_m, *velocity_ned_m_s, *north, *east, *down)
        )
        mean, gust, *points, force, moment, pitot, alpha, gps = (
            ZERO if vector == ZERO else vector for vector in zip(row, row, row, strict=True)
        )
        spread = points if any(point is not ZERO for point in points) else ()
        return AirSample(mean, gust, spread, force, moment, pitot, alpha, gps)
