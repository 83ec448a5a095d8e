"""A measured record replayed in flight, as a frozen field laid along the air path.

Gusts keep their compass directions, so a hover in the record's mean wind meets the record as the
sensor did. At its end the record runs backwards, which leaves no jump. The whole airframe gets
the same gust.
"""

from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import Field

from airpath.core.frames import ZERO, Vec3
from airpath.core.spec import NonNegative, Positive
from airpath.wind.mean import Bearing, Speed
from airpath.wind.record import Quantity, WindRecord, read_record, turned
from airpath.wind.ways_in import GustSource


class MeasuredSpec(GustSource):
    file: Path
    columns: dict[Quantity, str] = Field(default_factory=dict)
    rate_hz: Positive | None = None
    u_bearing_deg: Bearing = 90.0
    use_mean: bool = True
    """Add the record's mean wind, and not only its gusts."""
    height_agl_m: NonNegative | None = None
    """Of the sensor. If given, the record's mean follows the profile; if not, it is uniform."""
    scale: float = Field(default=1.0, ge=0, le=100)
    min_speed_m_s: Speed = 0.0

    @cached_property
    def record(self) -> WindRecord:
        return read_record(self.file, self.rate_hz, self.u_bearing_deg, self.columns)

    def mean_ned_m_s(self) -> Vec3:
        """Horizontal only: a sensor's mean vertical wind is mostly its tilt."""
        return (*self.record.mean_ned_m_s[:2], 0.0) if self.use_mean else ZERO

    def describe(self) -> dict[str, Any]:
        record = self.record
        return {
            "speed_m_s": record.speed_m_s,
            "from_deg": record.from_deg,
            "sigma_m_s": (self.scale * record.gusts_m_s.std(axis=0)).tolist(),
            "field_length_m": record.spacing_m * (len(record.gusts_m_s) - 1),
            "way_in": self.way_in,
            "warnings": list(record.warnings),
        }

    def core_keys(self) -> dict[str, Any]:
        record = self.record
        gusts_ned_m_s = self.scale * turned(record.gusts_m_s, record.downwind_rad)
        return {
            "_id": self._identity(),
            "way_in": self.way_in,
            "spacing_m": record.spacing_m,
            "min_speed_m_s": self.min_speed_m_s,
            "ned_m_s": gusts_ned_m_s.round(6).ravel().tolist(),
        }
