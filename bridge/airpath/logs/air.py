"""The density of the air that a log was flown in."""

from math import nan

import numpy as np

from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.logs.series import Array

SEA_LEVEL_PA = 101_325.0
_SEA_LEVEL_K, _ZERO_C_K = 288.15, 273.15
_ISA_TEMPERATURE_EXPONENT = 0.190263


def density_kg_m3(pressure_pa: Array, temperature_c: float | None) -> Array:
    """A barometer's own temperature is the board's, so the air is standard unless told."""
    ratio = np.where((pressure_pa > 2e4) & (pressure_pa < 1.2e5), pressure_pa / SEA_LEVEL_PA, nan)
    if temperature_c is None:
        return SEA_LEVEL_DENSITY_KG_M3 * ratio ** (1 - _ISA_TEMPERATURE_EXPONENT)
    return SEA_LEVEL_DENSITY_KG_M3 * ratio * _SEA_LEVEL_K / (_ZERO_C_K + temperature_c)


def share_of_standard(density_kg_m3: float, temperature_c: float) -> float:
    """The density over the standard one for its pressure, which is what ArduPilot believes."""
    ratio = density_kg_m3 / SEA_LEVEL_DENSITY_KG_M3
    pressure_ratio = ratio * (_ZERO_C_K + temperature_c) / _SEA_LEVEL_K
    return float(ratio / pressure_ratio ** (1 - _ISA_TEMPERATURE_EXPONENT))
