"""The `[wind.turbulence]` table: which model, how strong, and how it varies over the airframe."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from airpath.core.frames import Vec3
from airpath.core.random import check_seed
from airpath.wind.mean import Speed
from airpath.wind.scales import (
    LENGTH_ALOFT_M,
    MAX_LENGTH_M,
    MIN_LENGTH_M,
    RULE_OF_THUMB_LENGTH_M,
    WIND_20FT_M_S,
    Convention,
    Model,
    Severity,
    scales_at,
    to_8785c,
)
from airpath.wind.von_karman import flight_kernels
from airpath.wind.ways_in import GustSource

Length = Annotated[float, Field(ge=MIN_LENGTH_M, le=MAX_LENGTH_M)]
_STRENGTHS = ("severity", "wind_20ft_m_s", "sigma_m_s", "airspeed_m_s")


class TurbulenceSpec(GustSource):
    model: Model = "dryden"
    severity: Severity | None = None
    wind_20ft_m_s: Speed | None = None
    """Sets the intensities as a severity does; it adds no mean wind."""
    sigma_m_s: tuple[Speed, Speed, Speed] | None = None
    sigma_aloft_m_s: Speed | None = None
    """From 3000 ft up. By default the intensity at 2000 ft carries on."""
    length_m: tuple[Length, Length, Length] | None = None
    convention: Convention = "mil-f-8785c"
    preset: Literal["rule-of-thumb"] | None = None
    airspeed_m_s: Speed | None = None
    """The preset's intensity is a tenth of this."""
    scale: float = Field(default=1.0, ge=0, le=100)
    correlation: Literal["dryden", "exponential", "single-point"] | None = None
    """Over the airframe. By default Dryden's. A load or a sensor takes only the CG's gust."""
    correlation_length_m: Length | None = None
    min_speed_m_s: Speed = 1.0
    """The field moves past at least this fast, so that a hover in calm air still has gusts."""

    @model_validator(mode="after")
    def _check_choices(self) -> Self:
        given = [name for name in _STRENGTHS if getattr(self, name) is not None]
        if self.airspeed_m_s is not None and not self.preset:
            raise ValueError('airspeed_m_s belongs to preset = "rule-of-thumb"')
        if len(given) != 1:
            choices = ", ".join(_STRENGTHS if self.preset else _STRENGTHS[:-1])
            raise ValueError(
                f"set the strength by one of {choices}; found {' and '.join(given) or 'none'}"
            )
        if self.preset and self.length_m:
            raise ValueError("the preset sets the lengths; remove it or length_m")
        if self.sigma_aloft_m_s is not None and given[0] not in _STRENGTHS[:2]:
            raise ValueError("sigma_aloft_m_s goes with severity or wind_20ft_m_s")
        if (self.correlation == "exponential") != (self.correlation_length_m is not None):
            raise ValueError('correlation = "exponential" and correlation_length_m go together')
        return self

    def at_height(self, height_agl_m: float) -> tuple[Vec3, Vec3]:
        """Intensities in m/s and MIL-F-8785C lengths in m, of u, v and w."""
        return scales_at(height_agl_m, **self._scale_keys())

    def _scale_keys(self) -> dict[str, Any]:
        wind_m_s = WIND_20FT_M_S[self.severity] if self.severity else self.wind_20ft_m_s or 0.0
        sigma_m_s = self.sigma_m_s if self.airspeed_m_s is None else (self.airspeed_m_s / 10,) * 3
        length_m = self.length_m and to_8785c(self.length_m, self.convention)
        aloft_m_s = 0.1 * wind_m_s if self.sigma_aloft_m_s is None else self.sigma_aloft_m_s
        return {
            "scale": self.scale,
            "wind_20ft_m_s": wind_m_s,
            "sigma_aloft_m_s": aloft_m_s,
            "length_aloft_m": LENGTH_ALOFT_M[self.model],
            "sigma_m_s": sigma_m_s,
            "length_m": RULE_OF_THUMB_LENGTH_M if self.preset else length_m,
        }

    def core_keys(self, seed: int) -> dict[str, Any]:
        """As `plugin/airpath/turbulence.h` reads them."""
        return self._scale_keys() | {
            "seed": str(check_seed(seed)),
            "min_speed_m_s": self.min_speed_m_s,
            "way_in": self.way_in,
            "over_airframe": self.correlation != "single-point",
            "correlation_length_m": self.correlation_length_m,
            "kernels": flight_kernels() if self.model == "von-karman" else None,
        }

    def describe(self, height_agl_m: float) -> dict[str, Any]:
        sigma_m_s, length_m = self.at_height(height_agl_m)
        in_air = self.way_in == "air"
        return {
            "model": self.model,
            "severity": self.severity,
            "sigma_m_s": list(sigma_m_s),
            "length_m": list(length_m),
            "convention": "mil-f-8785c",
            "axes": "u horizontal along the air path, v horizontal across it, w down",
            "correlation": (self.correlation or "dryden") if in_air else "single-point",
            "way_in": self.way_in,
        }
