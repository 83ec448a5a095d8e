"""The mean wind: its profile with height, a table with veer, and changes over time.

The logarithmic profile is MIL-F-8785C's, with one roughness length for the whole flight. The
ground is flat: there is no slope lift, wake or thermal.
"""

from bisect import bisect_right
from itertools import pairwise
from math import cos, log, radians, sin
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from airpath.core.errors import InputError
from airpath.core.frames import Vec3, wrap_deg
from airpath.core.spec import NonNegative, Spec
from airpath.core.units import FOOT_M
from airpath.wind.scales import MAX_SPEED_M_S, check_range

REFERENCE_HEIGHT_M = 20 * FOOT_M
LOWEST_M = 3 * FOOT_M
HIGHEST_M = 1000 * FOOT_M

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


def north_east(speed_m_s: float, from_deg: float) -> tuple[float, float]:
    """The velocity of a wind named by where it comes from."""
    bearing = radians(from_deg)
    return 0.0 - speed_m_s * cos(bearing), 0.0 - speed_m_s * sin(bearing)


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
        if self.profile == "uniform":
            return 1.0
        height_m = height_agl_m if height_agl_m > LOWEST_M else LOWEST_M
        if height_m > HIGHEST_M:
            height_m = HIGHEST_M
        if self.profile == "power":
            return float((height_m / REFERENCE_HEIGHT_M) ** self.exponent)
        return log(height_m / self.roughness_m) / log(REFERENCE_HEIGHT_M / self.roughness_m)

    def _modelled_ned_m_s(self, height_agl_m: float, time_s: float) -> Vec3:
        speed_m_s, from_deg, up_m_s = self._at_20ft(time_s)
        north, east = north_east(speed_m_s * self.shear(height_agl_m), from_deg)
        if self.table:
            table_north, table_east = north_east(*self._from_table(height_agl_m))
            north, east = north + table_north, east + table_east
        return north, east, 0.0 - up_m_s

    def _at_20ft(self, time_s: float) -> Vec3:
        speed_m_s, from_deg, up_m_s = self.speed_m_s, self.from_deg, self.up_m_s
        for change in self.changes:
            elapsed_s = time_s - change.at_time_s
            if elapsed_s < 0:
                break
            done = elapsed_s / change.over_s if elapsed_s < change.over_s else 1.0
            if change.from_deg is not None:
                # A wind that rises from calm has no old direction to swing from.
                from_deg += (done if speed_m_s else 1.0) * wrap_deg(change.from_deg - from_deg)
            if change.speed_m_s is not None:
                speed_m_s += done * (change.speed_m_s - speed_m_s)
            if change.up_m_s is not None:
                up_m_s += done * (change.up_m_s - up_m_s)
        return speed_m_s, from_deg, up_m_s

    def _from_table(self, height_agl_m: float) -> tuple[float, float]:
        above = bisect_right(self.table, height_agl_m, key=lambda layer: layer.height_agl_m)
        low, high = self.table[max(above - 1, 0)], self.table[min(above, len(self.table) - 1)]
        if low is high:
            return low.speed_m_s, low.from_deg
        part = (height_agl_m - low.height_agl_m) / (high.height_agl_m - low.height_agl_m)
        return (
            low.speed_m_s + part * (high.speed_m_s - low.speed_m_s),
            low.from_deg + part * wrap_deg(high.from_deg - low.from_deg),
        )
