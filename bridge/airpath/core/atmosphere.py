"""The International Standard Atmosphere, below 11 km."""

from math import sqrt

SEA_LEVEL_DENSITY_KG_M3 = 1.225
_EARTH_RADIUS_M = 6_356_766.0


def density_ratio(altitude_m: float) -> float:
    """Density over sea-level density at a geometric altitude above mean sea level."""
    geopotential_m = altitude_m * _EARTH_RADIUS_M / (_EARTH_RADIUS_M + altitude_m)
    return float((1 - 0.0065 * geopotential_m / 288.15) ** 4.255876)


def eas_to_tas(altitude_m: float) -> float:
    """True airspeed over equivalent airspeed."""
    return 1 / sqrt(density_ratio(altitude_m))
