"""Turbulence intensities and scale lengths, and how MIL-F-8785C section 3.7 sets them.

Lengths are always 8785C's inside Airpath; MIL-HDBK-1797's are converted at the door. The
standard gives no blend from its low-altitude model to the isotropic one, so the core goes linearly
from one to the other over 2000 to 3000 ft. Left out: the standard's chart of intensity against
altitude; aloft, the caller gives it.
"""

from dataclasses import dataclass
from typing import Any, Literal, Self

from airpath.core.errors import InputError
from airpath.core.frames import Vec3
from airpath.core.library import small_call
from airpath.core.units import FOOT_M, KNOT_M_S

Model = Literal["dryden", "von-karman"]
Severity = Literal["light", "moderate", "severe"]
Convention = Literal["mil-f-8785c", "mil-hdbk-1797"]

WIND_20FT_M_S = {"light": 15 * KNOT_M_S, "moderate": 30 * KNOT_M_S, "severe": 45 * KNOT_M_S}
LENGTH_ALOFT_M = {"dryden": 1750 * FOOT_M, "von-karman": 2500 * FOOT_M}
LOW_ALTITUDE_TOP_M = 2000 * FOOT_M
RULE_OF_THUMB_LENGTH_M: Vec3 = (200.0, 200.0, 50.0)

MAX_SPEED_M_S = 150.0
MIN_LENGTH_M = 0.1
MAX_LENGTH_M = 1e5


def check_range(name: str, value: float, least: float, most: float, unit: str) -> None:
    if not least <= value <= most:
        raise InputError(f"{name} must be from {least:g} to {most:g} {unit}, not {value:g}")


def check_model(model: str) -> None:
    if model not in LENGTH_ALOFT_M:
        raise InputError(f"the model must be dryden or von-karman, not {model!r}")


def to_8785c(length_m: Vec3, convention: Convention) -> Vec3:
    """MIL-HDBK-1797 quotes half of the transverse lengths for the same turbulence."""
    factor = 2 if convention == "mil-hdbk-1797" else 1
    return (length_m[0], factor * length_m[1], factor * length_m[2])


def scales_at(height_agl_m: float, **keys: Any) -> tuple[Vec3, Vec3]:
    """Intensities and lengths at any height, for keys of `plugin/airpath/turbulence.h`."""
    usual = {"seed": "0", "scale": 1, "min_speed_m_s": 0, "sigma_aloft_m_s": 0}
    su, sv, sw, lu, lv, lw = small_call("turbulence", usual | keys, "at").one(height_agl_m)
    return (su, sv, sw), (lu, lv, lw)


@dataclass(frozen=True)
class Scales:
    """Standard deviations and MIL-F-8785C scale lengths of u, v and w."""

    sigma_m_s: Vec3
    length_m: Vec3

    def __post_init__(self) -> None:
        if len(self.sigma_m_s) != 3 or len(self.length_m) != 3:
            raise InputError("sigma and length each take three values: u, v and w")
        for name, sigma, length in zip("uvw", self.sigma_m_s, self.length_m, strict=True):
            check_range(f"sigma of {name}", sigma, 0, MAX_SPEED_M_S, "m/s")
            check_range(f"length of {name}", length, MIN_LENGTH_M, MAX_LENGTH_M, "m")

    @classmethod
    def from_1797(cls, sigma_m_s: Vec3, length_m: Vec3) -> Self:
        return cls(sigma_m_s, to_8785c(length_m, "mil-hdbk-1797"))

    @classmethod
    def low_altitude(cls, height_agl_m: float, wind_20ft: Severity | float) -> Self:
        """Up to 2000 ft, from a severity or from the mean wind at 20 ft in m/s."""
        if isinstance(wind_20ft, str) and wind_20ft not in WIND_20FT_M_S:
            raise InputError(f"the severity must be light, moderate or severe, not {wind_20ft!r}")
        wind_m_s = WIND_20FT_M_S[wind_20ft] if isinstance(wind_20ft, str) else wind_20ft
        check_range("the wind at 20 ft", wind_m_s, 0, MAX_SPEED_M_S, "m/s")
        check_range("the low-altitude model's height", height_agl_m, 0, LOW_ALTITUDE_TOP_M, "m")
        return cls(*scales_at(height_agl_m, wind_20ft_m_s=wind_m_s))

    @classmethod
    def high_altitude(cls, sigma_m_s: float, model: Model = "dryden") -> Self:
        """The isotropic turbulence above 2000 ft."""
        check_model(model)
        length_m = LENGTH_ALOFT_M[model]
        return cls((sigma_m_s, sigma_m_s, sigma_m_s), (length_m, length_m, length_m))

    @classmethod
    def rule_of_thumb(cls, airspeed_m_s: float) -> Self:
        """A tenth of the airspeed, with about the standard's lengths for 50 m."""
        sigma_m_s = airspeed_m_s / 10
        return cls((sigma_m_s, sigma_m_s, sigma_m_s), RULE_OF_THUMB_LENGTH_M)


def choose_scales(
    model: Model,
    sigma_m_s: Vec3 | None,
    length_m: Vec3 | None,
    convention: Convention,
    severity: Severity | None,
    height_agl_m: float,
) -> Scales:
    """The user's own values, with the standard's for this height where they give none."""
    if sigma_m_s and severity:
        raise InputError("give --sigma or --severity, not both")
    check_range("the height", height_agl_m, 0, MAX_LENGTH_M, "m")
    wind_m_s = WIND_20FT_M_S[severity or "light"]
    sigma, length = scales_at(
        height_agl_m,
        wind_20ft_m_s=wind_m_s,
        sigma_aloft_m_s=0.1 * wind_m_s,
        length_aloft_m=LENGTH_ALOFT_M[model],
    )
    return Scales(sigma_m_s or sigma, to_8785c(length_m, convention) if length_m else length)
