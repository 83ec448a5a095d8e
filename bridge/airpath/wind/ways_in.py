"""How a gust reaches the aircraft: through the air, as an outside load, or by the sensors alone."""

from hashlib import sha256
from typing import Annotated, Literal

from pydantic import Field

from airpath.core.frames import ZERO
from airpath.core.spec import Spec

Gain = Annotated[float, Field(ge=-1e4, le=1e4)]
Gains = tuple[Gain, Gain, Gain]


class GustSource(Spec):
    """What turbulence, discrete gusts and measured wind have in common."""

    way_in: Literal["air", "load", "sensors"] = "air"

    def _identity(self) -> str:
        """The same for the same source, which then carries on through a change of wind."""
        return sha256(self.model_dump_json().encode()).hexdigest()[:16]


class LoadGains(Spec):
    force_n_per_m_s: Gains = ZERO
    """Along each body axis, per m/s of gust along that axis."""
    moment_n_m_per_m_s: tuple[Gains, Gains, Gains] = (ZERO, ZERO, ZERO)
    """Rows are roll, pitch and yaw; columns are the gust's body x, y and z."""


class SensorGains(Spec):
    """The share of the gust that each reading takes in."""

    pitot: Gain = 1.0
    alpha: Gain = 1.0
    gps: Gain = 0.0
