"""The spectra and autocorrelations of Dryden and von Karman turbulence.

Source: MIL-F-8785C section 3.7, with its lengths. Spectra are one-sided, in spatial frequency
(rad/m), and integrate to the variance.
"""

from math import gamma, pi
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from airpath.core.errors import InputError
from airpath.wind.normals import Array
from airpath.wind.scales import Model, check_model

Component = Literal["u", "v", "w"]
COMPONENTS: tuple[Component, ...] = ("u", "v", "w")

_VON_KARMAN_STRETCH = 1.339
_FALL_OFF = {"dryden": 2.0, "von-karman": 5 / 3}
_ALIASES = 16
# Samples this many lengths apart correlate by less than 1e-6.
_WHITE_LENGTHS = 24


def spectrum(
    model: Model, component: Component, rad_m: ArrayLike, sigma_m_s: float, length_m: float
) -> Array:
    """Power spectral density in (m/s)^2 per rad/m."""
    _check(model, component, sigma_m_s, length_m)
    stretch = 1.0 if model == "dryden" else _VON_KARMAN_STRETCH
    square = (stretch * length_m * np.asarray(rad_m, dtype=float)) ** 2
    power = _FALL_OFF[model]
    shape = 2.0 if component == "u" else (1 + (1 + power) * square) / (1 + square)
    return np.asarray(sigma_m_s**2 * length_m / pi * shape / (1 + square) ** (power / 2))


def sampled_spectrum(
    model: Model,
    component: Component,
    rad_m: ArrayLike,
    sigma_m_s: float,
    length_m: float,
    spacing_m: float,
) -> Array:
    """The spectrum of samples `spacing_m` apart, up to Nyquist: all above it folds back in."""
    rad_m = np.asarray(rad_m, dtype=float)
    if spacing_m > _WHITE_LENGTHS * length_m:
        return np.full_like(rad_m, sigma_m_s**2 * spacing_m / pi)
    period = 2 * pi / spacing_m
    total = np.zeros_like(rad_m)
    for alias in range(-_ALIASES, _ALIASES + 1):
        total += spectrum(model, component, rad_m + alias * period, sigma_m_s, length_m)
    for edge in ((_ALIASES + 0.5) * period + rad_m, (_ALIASES + 0.5) * period - rad_m):
        # The aliases further out lie on a power law, whose sum is close to its integral.
        density = spectrum(model, component, edge, sigma_m_s, length_m)
        total += density * edge / period / (_FALL_OFF[model] - 1)
    return total


def autocorrelation(
    model: Model, component: Component, lag_m: ArrayLike, sigma_m_s: float, length_m: float
) -> Array:
    """The covariance, in (m/s)^2, of two points `lag_m` apart along the path."""
    _check(model, component, sigma_m_s, length_m)
    x = np.abs(np.asarray(lag_m, dtype=float)) / length_m
    if model == "dryden":
        return np.asarray(sigma_m_s**2 * np.exp(-x) * (1 if component == "u" else 1 - x / 2))
    from scipy.special import kv

    x = np.maximum(x / _VON_KARMAN_STRETCH, 1e-100)
    bessel = kv(1 / 3, x) - (0 if component == "u" else x / 2 * kv(2 / 3, x))
    return np.asarray(sigma_m_s**2 * 2 ** (2 / 3) / gamma(1 / 3) * x ** (1 / 3) * bessel)


def _check(model: str, component: str, sigma_m_s: float, length_m: float) -> None:
    check_model(model)
    if component not in COMPONENTS:
        raise InputError(f"the component must be u, v or w, not {component!r}")
    if not (0 <= sigma_m_s < np.inf and 0 < length_m < np.inf):
        raise InputError("sigma must be finite and not negative, and length finite and positive")
