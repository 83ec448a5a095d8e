"""How a gust reaches the aircraft: through the air, as an outside load, or by the sensors alone."""

from typing import Annotated, Literal

from pydantic import Field

from airpath.core.frames import ZERO, Matrix3, Vec3, rotate, unrotate
from airpath.core.spec import Spec

Gain = Annotated[float, Field(ge=-1e4, le=1e4)]
Gains = tuple[Gain, Gain, Gain]


class GustSource(Spec):
    """What turbulence, discrete gusts and measured wind have in common."""

    way_in: Literal["air", "load", "sensors"] = "air"


class LoadGains(Spec):
    force_n_per_m_s: Gains = ZERO
    """Along each body axis, per m/s of gust along that axis."""
    moment_n_m_per_m_s: tuple[Gains, Gains, Gains] = (ZERO, ZERO, ZERO)
    """Rows are roll, pitch and yaw; columns are the gust's body x, y and z."""

    def force_and_moment(self, gust_ned_m_s: Vec3, body_to_ned: Matrix3) -> tuple[Vec3, Vec3]:
        x, y, z = gust = unrotate(body_to_ned, gust_ned_m_s)
        gain_x, gain_y, gain_z = self.force_n_per_m_s
        return (gain_x * x, gain_y * y, gain_z * z), rotate(self.moment_n_m_per_m_s, gust)


class SensorGains(Spec):
    """The share of the gust that each reading takes in."""

    pitot: Gain = 1.0
    alpha: Gain = 1.0
    gps: Gain = 0.0

    def errors(self, gust_ned_m_s: Vec3) -> tuple[Vec3, Vec3, Vec3]:
        north, east, down = gust_ned_m_s
        pitot, alpha, gps = (
            (gain * north, gain * east, gain * down) if gain else ZERO
            for gain in (self.pitot, self.alpha, self.gps)
        )
        return pitot, alpha, gps
