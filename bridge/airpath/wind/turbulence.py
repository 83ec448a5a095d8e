"""The `[wind.turbulence]` table: which model, how strong, and how it varies over the airframe."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from airpath.core.frames import Vec3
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
    at_height,
    to_8785c,
)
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
    """Over the airframe. By default Dryden's, wherever the physics can fly it."""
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
        wind_m_s = WIND_20FT_M_S[self.severity] if self.severity else self.wind_20ft_m_s or 0.0
        aloft_m_s = 0.1 * wind_m_s if self.sigma_aloft_m_s is None else self.sigma_aloft_m_s
        sigma, length = at_height(height_agl_m, wind_m_s, aloft_m_s, LENGTH_ALOFT_M[self.model])
        if self.preset:
            length = RULE_OF_THUMB_LENGTH_M
        elif self.length_m:
            length = to_8785c(self.length_m, self.convention)
        if self.airspeed_m_s is not None:
            sigma = (self.airspeed_m_s / 10,) * 3
        u, v, w = self.sigma_m_s or sigma
        scale = self.scale
        return (scale * u, scale * v, scale * w), length

    def describe(self, height_agl_m: float) -> dict[str, Any]:
        sigma_m_s, length_m = self.at_height(height_agl_m)
        return {
            "model": self.model,
            "severity": self.severity,
            "sigma_m_s": list(sigma_m_s),
            "length_m": list(length_m),
            "convention": "mil-f-8785c",
            "axes": "u horizontal along the air path, v horizontal across it, w down",
            "correlation": self.correlation or "dryden",
            "way_in": self.way_in,
        }
