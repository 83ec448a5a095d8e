"""The International Standard Atmosphere below 11 km, and a day that is warmer or colder."""

from dataclasses import dataclass
from math import sqrt

from airpath.core.errors import InputError

SEA_LEVEL_DENSITY_KG_M3 = 1.225
COLDEST_C, HOTTEST_C = -60, 60
_EARTH_RADIUS_M = 6_356_766.0
_SEA_LEVEL_K, _ZERO_C_K = 288.15, 273.15
_DENSITY_EXPONENT = 4.255876


def _standard_k(altitude_m: float) -> float:
    geopotential_m = altitude_m * _EARTH_RADIUS_M / (_EARTH_RADIUS_M + altitude_m)
    return _SEA_LEVEL_K - 0.0065 * geopotential_m


def density_ratio(altitude_m: float) -> float:
    """Density over sea-level density at a geometric altitude above mean sea level."""
    return float((_standard_k(altitude_m) / _SEA_LEVEL_K) ** _DENSITY_EXPONENT)


def eas_to_tas(altitude_m: float) -> float:
    """True airspeed over equivalent airspeed."""
    return 1 / sqrt(density_ratio(altitude_m))


@dataclass(frozen=True)
class Day:
    """Dry air that has the standard pressure at home, and cools upwards at the standard rate."""

    home_alt_m: float = 0.0
    temperature_c: float | None = None
    """At home. None is the standard day."""

    def __post_init__(self) -> None:
        if self.temperature_c is not None and not COLDEST_C <= self.temperature_c <= HOTTEST_C:
            limits = f"{COLDEST_C} to {HOTTEST_C}"
            raise InputError(f"temperature {self.temperature_c:g} C is outside {limits}")

    @property
    def warmer_k(self) -> float:
        """Than standard, at every height."""
        if self.temperature_c is None:
            return 0.0
        return self.temperature_c + _ZERO_C_K - _standard_k(self.home_alt_m)

    def density_ratio(self, altitude_m: float) -> float:
        return density_ratio(altitude_m) * self.share_of_standard(altitude_m)

    def share_of_standard(self, altitude_m: float) -> float:
        """The density over the standard day's, which is what ArduPilot takes it to be."""
        home, here = (1 + self.warmer_k / _standard_k(m) for m in (self.home_alt_m, altitude_m))
        return float((here / home) ** _DENSITY_EXPONENT / home)


STANDARD_DAY = Day()
