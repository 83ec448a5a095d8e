"""The mean wind: its profile with height, a table with veer, and changes over time.

The logarithmic profile is MIL-F-8785C's, with one roughness length for the whole flight. There
is no wake or thermal; slope lift is the terrain's.
"""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from airpath.core.errors import InputError
from airpath.core.frames import Vec3
from airpath.core.library import small_call
from airpath.core.spec import NonNegative, Spec
from airpath.core.units import FOOT_M
from airpath.wind.scales import MAX_SPEED_M_S, check_range

Speed = Annotated[float, Field(ge=0, le=MAX_SPEED_M_S)]
Velocity = Annotated[float, Field(ge=-MAX_SPEED_M_S, le=MAX_SPEED_M_S)]
Bearing = Annotated[float, Field(ge=-360, le=360)]


def parse_wind(text: str) -> tuple[float, float]:
    """`"3@270"` as a speed in m/s and the bearing that it comes from."""
    try:
        speed_m_s, from_deg = map(float, text.split("@"))
    except ValueError:
        raise InputError(
            f"a wind is SPEED@FROM_DEG, such as 3@270 for 3 m/s from the west, not {text!r:.40}"
        ) from None
    check_range("the wind's speed", speed_m_s, 0, MAX_SPEED_M_S, "m/s")
    check_range("the wind's direction", from_deg, -360, 360, "degrees")
    return speed_m_s, from_deg


class WindLayer(Spec):
    height_agl_m: NonNegative
    speed_m_s: Speed
    from_deg: Bearing


class WindChange(Spec):
    """From `at_time_s`, the wind at 20 ft moves linearly to these values; the rest stay."""

    at_time_s: NonNegative
    over_s: NonNegative = 0.0
    speed_m_s: Speed | None = None
    from_deg: Bearing | None = None
    up_m_s: Velocity | None = None


class MeanWindSpec(Spec):
    speed_m_s: Speed = 0.0
    """At 20 ft above the ground."""
    from_deg: Bearing = 0.0
    up_m_s: Velocity = 0.0
    profile: Literal["log", "uniform", "power"] = "log"
    roughness_m: float = Field(default=0.15 * FOOT_M, ge=1e-6, le=0.9)
    exponent: float = Field(default=1 / 7, ge=0, le=1)
    table: tuple[WindLayer, ...] = Field(default=(), max_length=1000)
    """Wind by height, added to the profile's."""
    changes: tuple[WindChange, ...] = Field(default=(), max_length=1000)

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if any(low.height_agl_m >= high.height_agl_m for low, high in pairwise(self.table)):
            raise ValueError("the table's heights must rise from row to row")
        if any(a.at_time_s + a.over_s > b.at_time_s for a, b in pairwise(self.changes)):
            raise ValueError("each change must end before the next one starts")
        return self

    def shear(self, height_agl_m: float) -> float:
        """The profile's speed at this height over its speed at 20 ft."""
        return self._at(height_agl_m, 0.0)[0]

    def mean_ned_m_s(self, height_agl_m: float, time_s: float = 0.0) -> Vec3:
        _, north, east, down = self._at(height_agl_m, time_s)
        return north, east, down

    def _at(self, height_agl_m: float, time_s: float) -> list[float]:
        return small_call("mean wind", self._mean_keys(), "at").one(height_agl_m, time_s)

    def _mean_keys(self) -> dict[str, Any]:
        """As `plugin/airpath/mean_wind.h` reads them."""
        return {
            "wind_at_20ft": (self.speed_m_s, self.from_deg, self.up_m_s),
            "wind_roughness_m": self.roughness_m if self.profile == "log" else None,
            "wind_exponent": self.exponent if self.profile == "power" else None,
            "wind_table": [layer.model_dump() for layer in self.table] or None,
            "wind_changes": [change.model_dump() for change in self.changes] or None,
        }
