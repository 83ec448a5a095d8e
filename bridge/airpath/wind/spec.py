"""The `[wind]` table of a scenario. Everything in it adds together."""

from collections.abc import Callable
from math import atan2, degrees, hypot
from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from airpath.wind.gusts import GustSpec
from airpath.wind.mean import MeanWindSpec
from airpath.wind.measured import MeasuredSpec
from airpath.wind.turbulence import TurbulenceSpec
from airpath.wind.ways_in import LoadGains, SensorGains


class WindSpec(MeanWindSpec):
    """`WindSpec()` is calm."""

    turbulence: TurbulenceSpec | None = None
    gusts: tuple[GustSpec, ...] = Field(default=(), max_length=100)
    measured: MeasuredSpec | None = None
    load: LoadGains | None = None
    sensors: SensorGains | None = None

    @model_validator(mode="after")
    def _check_gains(self) -> Self:
        ways_in = self._ways_in()
        if "load" in ways_in and self.load is None:
            raise ValueError('way_in = "load" needs its gains in [wind.load]')
        for name in ("load", "sensors"):
            if getattr(self, name) is not None and name not in ways_in:
                raise ValueError(f'[wind.{name}] does nothing until a gust has way_in = "{name}"')
        return self

    def _ways_in(self) -> set[str]:
        return {source.way_in for source in (self.turbulence, self.measured, *self.gusts) if source}

    def _mean_keys(self) -> dict[str, Any]:
        measured = self.measured and {
            "ned_m_s": self.measured.mean_ned_m_s(),
            "height_agl_m": self.measured.height_agl_m,
        }
        return super()._mean_keys() | {"measured_mean": measured}

    def core_keys(self, seed: int) -> dict[str, Any]:
        """The whole wind, as `plugin/airpath/air.h` reads it."""
        sensors = self.sensors or SensorGains()
        sensed = "sensors" in self._ways_in()
        return self._mean_keys() | {
            "turbulence": self.turbulence and self.turbulence.core_keys(seed),
            "gusts": [gust.core_keys() for gust in self.gusts] or None,
            "gust_load": self.load and self.load.model_dump(),
            "gust_sensors": (sensors.pitot, sensors.alpha, sensors.gps) if sensed else None,
            "measured_gusts": self.measured and [self.measured.core_keys()],
        }

    def files(self) -> list[Path]:
        """The files that this wind reads."""
        return [self.measured.file] if self.measured else []

    def with_files(self, move: Callable[[Path], Path]) -> Self:
        """The same wind, reading `move(path)` in place of each file."""
        if self.measured is None:
            return self
        moved = MeasuredSpec(**self.measured.model_dump() | {"file": move(self.measured.file)})
        return self.model_copy(update={"measured": moved})

    def describe(self, height_agl_m: float) -> dict[str, Any]:
        """What an aircraft meets at this height when the flight starts, as JSON values."""
        north, east, _ = mean = self.mean_ned_m_s(height_agl_m)
        speed_m_s = hypot(north, east)
        return {
            "height_agl_m": height_agl_m,
            "profile": self.profile,
            "speed_m_s": speed_m_s,
            "from_deg": round(degrees(atan2(-east, -north)), 9) % 360 if speed_m_s else None,
            "mean_ned_m_s": list(mean),
            "turbulence": self.turbulence.describe(height_agl_m) if self.turbulence else None,
            "discrete_gusts": len(self.gusts),
            "measured": self.measured.describe() if self.measured else None,
        }

    def beyond_single_point_dryden(self) -> list[str]:
        """What is in use beyond a uniform or log mean wind with single-point Dryden turbulence."""
        turbulence = self.turbulence
        correlation = turbulence.correlation if turbulence else None
        in_use = {
            "a power-law wind profile": self.profile == "power",
            "a wind table": self.table,
            "wind changes over time": self.changes,
            "von Karman turbulence": turbulence and turbulence.model == "von-karman",
            "spatial correlation": correlation in ("dryden", "exponential"),
            "discrete gusts": self.gusts,
            "measured wind": self.measured,
            "gusts as an outside load": "load" in self._ways_in(),
            "gusts into the sensors alone": "sensors" in self._ways_in(),
        }
        return [name for name, used in in_use.items() if used]
