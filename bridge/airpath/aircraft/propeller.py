"""A propeller's thrust and power coefficients in axial flow, and their estimate from its size.

The constants are fitted to two thirds of the UIUC Propeller Database (Brandt, Deters, Ananda,
Dantsker and Selig) by `benchmarks/evidence/fit_propellers.py`; docs/validation.md tests them on
the rest. Left out: the change with rpm.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial
from numpy.polynomial.polynomial import polyder, polyval
from numpy.typing import ArrayLike, NDArray

from airpath.core.units import INCH_M

Array = NDArray[np.float64]

# The logarithms of static Ct, static Cp and the J of zero thrust, each linear in `size_terms`.
_STATICS = (
    (-2.197, 0.3356, -0.1355, -0.418),
    (-2.9441, 1.415, -0.321, 0.4718),
    (-0.2048, 0.8845, 0.1521, 0.3668),
)
# With x as J over that J, Ct goes as (1 - x)(1 + a x + b x^2) and Cp as 1 + a x + b x^2 + c x^3.
# Each row gives one letter from the first three of `size_terms`.
_CT_SHAPE = ((1.0458, 0.8116, 0.2986), (-0.4263, -0.325, -0.1049))
_CP_SHAPE = ((0.1169, -0.5976, 0.2461), (-0.1576, 2.0776, 0.5179), (-0.7166, -1.6829, -0.8416))
# Ct and Cp go as these powers of the number of blades.
_BLADE_POWERS = (0.68, 0.79)
# Factors on Ct and Cp. The tunnel has slow flyers; a multirotor's blade is assumed to be narrower.
_WIDE = {"SF": (1.27, 1.34), "MR": (1.2, 1.25)}
# Factors on Ct, Cp and J, and the change of Cp's over the table: from 13 thin electric propellers.
_APC_CORRECTION = (0.904, 0.945, 0.929, -0.137)
# The tunnel has too few propellers outside these sizes to carry the trend on.
_TREND_IN = (4.0, 16.0)


class Propeller(NamedTuple):
    diameter_m: float
    ct: tuple[float, ...]
    """A polynomial in advance ratio, constant term first; `cp` likewise."""
    cp: tuple[float, ...]
    max_advance_ratio: float

    def scaled(self, ct: float = 1.0, cp: float = 1.0, advance: float = 1.0) -> "Propeller":
        """With Ct, Cp and the advance ratio of every point multiplied."""

        def terms(old: tuple[float, ...], scale: float) -> tuple[float, ...]:
            return tuple(float(scale * term / advance**power) for power, term in enumerate(old))

        limit = float(self.max_advance_ratio * advance)
        return Propeller(self.diameter_m, terms(self.ct, ct), terms(self.cp, cp), limit)


def coefficient(terms: tuple[float, ...], advance: ArrayLike, limit: float) -> Array:
    """The polynomial within its range, and its tangent beyond, where the propeller windmills."""
    slope = min(float(polyval(limit, polyder(terms))), 0.0)
    beyond = np.maximum(np.subtract(advance, limit), 0)
    return np.asarray(polyval(np.minimum(advance, limit), terms) + slope * beyond)


def size_terms(diameter_in: float, pitch_in: float) -> Array:
    pitch = log(pitch_in / diameter_in / 0.7)
    size = log(min(max(diameter_in, _TREND_IN[0]), _TREND_IN[1]) / 10)
    return np.array([1, pitch, size, pitch**2])


def estimate(diameter_in: float, pitch_in: float, blades: int = 2, letters: str = "") -> Propeller:
    """`letters` follow the size in its name: SF and MR mark wide blades."""
    size = size_terms(diameter_in, pitch_in)
    static_ct, static_cp, zero_thrust_j = np.exp(np.dot(_STATICS, size))
    ct_shape = Polynomial([1, -1]) * Polynomial([1, *np.dot(_CT_SHAPE, size[:3])])
    cp_shape = (1, *np.dot(_CP_SHAPE, size[:3]))
    more_ct, more_cp = np.power(blades / 2, _BLADE_POWERS) * _WIDE.get(letters.upper(), (1, 1))
    unit = Propeller(diameter_in * INCH_M, tuple(ct_shape.coef), cp_shape, 1.0)
    return unit.scaled(static_ct * more_ct, static_cp * more_cp, zero_thrust_j)


def corrected_apc(computed: Propeller, correction: Sequence[float] = _APC_CORRECTION) -> Propeller:
    """APC's computed table as a tunnel would find it: its thrust runs out at a lower speed."""
    ct, cp, advance, cp_trend = correction
    found = computed.scaled(ct, cp, advance)
    trend = Polynomial([1, cp_trend / found.max_advance_ratio])
    return found._replace(cp=tuple(map(float, (Polynomial(found.cp) * trend).coef)))
