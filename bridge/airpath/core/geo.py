"""Home, and the flat-earth mapping around it that ArduPilot uses."""

from dataclasses import dataclass
from math import cos, pi
from typing import Any

import numpy as np

from airpath.core.errors import InputError
from airpath.core.frames import wrap_deg

METRES_PER_DEGREE = 111_318.845
Pair = tuple[Any, Any]


@dataclass(frozen=True)
class Home:
    lat_deg: float
    lon_deg: float
    alt_m: float
    """The ground's elevation above mean sea level."""
    heading_deg: float = 0.0

    def __post_init__(self) -> None:
        for name, value, low, high in (
            ("latitude", self.lat_deg, -89, 89),
            ("longitude", self.lon_deg, -180, 180),
            ("altitude", self.alt_m, -450, 7000),
            ("heading", self.heading_deg, -360, 360),
        ):
            if not low <= value <= high:
                raise InputError(f"home {name} {value:g} is outside {low} to {high}")

    @classmethod
    def parse(cls, text: str) -> "Home":
        try:
            numbers = [float(part) for part in text.split(",")]
        except ValueError:
            numbers = []
        if len(numbers) not in (3, 4):
            raise InputError(f"home {text!r} is not LAT,LON,ALT or LAT,LON,ALT,HDG")
        return cls(*numbers)

    def to_north_east(self, lat_deg: float, lon_deg: float) -> tuple[float, float]:
        return degrees_to_metres(self.lat_deg, self.lon_deg, lat_deg, lon_deg)

    def to_lat_lon(self, north_m: float, east_m: float) -> tuple[float, float]:
        return metres_to_degrees(self.lat_deg, self.lon_deg, north_m, east_m)


def degrees_to_metres(lat0_deg: float, lon0_deg: float, lat_deg: Any, lon_deg: Any) -> Pair:
    """North and east of the first place. The second may be arrays."""
    east_m = wrap_deg(lon_deg - lon0_deg) * METRES_PER_DEGREE * _shrink(lat0_deg, lat_deg)
    return (lat_deg - lat0_deg) * METRES_PER_DEGREE, east_m


def metres_to_degrees(lat0_deg: float, lon0_deg: float, north_m: Any, east_m: Any) -> Pair:
    lat_deg = lat0_deg + north_m / METRES_PER_DEGREE
    return lat_deg, wrap_deg(lon0_deg + east_m / (METRES_PER_DEGREE * _shrink(lat0_deg, lat_deg)))


def _shrink(lat0_deg: float, lat_deg: Any) -> Any:
    middle_rad = (lat_deg + lat0_deg) / 2 * (pi / 180)
    return np.cos(middle_rad) if isinstance(middle_rad, np.ndarray) else cos(middle_rad)
