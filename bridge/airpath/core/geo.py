"""Home, and the flat-earth mapping around it that ArduPilot uses."""

from dataclasses import dataclass
from math import cos, radians

from airpath.core.errors import InputError
from airpath.core.frames import wrap_deg

_METRES_PER_DEGREE = 111_318.845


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
        shrink = cos(radians((lat_deg + self.lat_deg) / 2))
        return (
            (lat_deg - self.lat_deg) * _METRES_PER_DEGREE,
            wrap_deg(lon_deg - self.lon_deg) * _METRES_PER_DEGREE * shrink,
        )

    def to_lat_lon(self, north_m: float, east_m: float) -> tuple[float, float]:
        lat_deg = self.lat_deg + north_m / _METRES_PER_DEGREE
        shrink = cos(radians((lat_deg + self.lat_deg) / 2))
        return lat_deg, wrap_deg(self.lon_deg + east_m / (_METRES_PER_DEGREE * shrink))
