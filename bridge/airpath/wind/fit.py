"""A record's spectrum in octave bands, and the intensity and scale length that fit it.

The spectrum is Welch's, with Hann segments that overlap by half. The intensity is the record's
standard deviation; the length then makes the least squared error in the bands' logarithms,
against a model spectrum that includes the aliasing of the record's spacing.
"""

from dataclasses import dataclass
from math import log2, pi, sqrt

import numpy as np

from airpath.core.errors import InputError
from airpath.wind.normals import Array
from airpath.wind.scales import MAX_LENGTH_M, MIN_LENGTH_M, Model
from airpath.wind.spectra import Component, sampled_spectrum

MIN_SAMPLES = 256
# Real air is never exactly either model. Without this allowance the top octave, which has half
# of all the bins, would decide the fit alone.
_MODEL_ERROR = 0.1
_MOST_BINS_PER_BAND = 64


@dataclass(frozen=True, eq=False)
class Band:
    """An octave of a measured spectrum, in groups of bins."""

    rad_m: Array
    density: Array
    standard_error: float
    """Of the band's mean, as a share of it."""


@dataclass(frozen=True, eq=False)
class Spectrum:
    component: Component
    spacing_m: float
    sigma_m_s: float
    bands: list[Band]

    def theory(self, model: Model, sigma_m_s: float, length_m: float) -> list[Array]:
        """The model's density at each band's frequencies."""
        rad_m = np.concatenate([band.rad_m for band in self.bands])
        density = sampled_spectrum(
            model, self.component, rad_m, sigma_m_s, length_m, self.spacing_m
        )
        return np.split(density, np.cumsum([len(band.rad_m) for band in self.bands])[:-1])

    def ratios(self, model: Model, sigma_m_s: float, length_m: float) -> Array:
        """Each band's mean of measured over theory."""
        pairs = zip(self.bands, self.theory(model, sigma_m_s, length_m), strict=True)
        return np.array([np.mean(band.density / theory) for band, theory in pairs])


@dataclass(frozen=True)
class ComponentFit:
    sigma_m_s: float
    length_m: float
    misfit: float
    """Weighted RMS of the bands' log ratios: 0.1 is about 10 %."""


def measure_spectrum(component: Component, gusts_m_s: Array, spacing_m: float) -> Spectrum:
    if len(gusts_m_s) < MIN_SAMPLES:
        raise InputError(f"a spectrum needs at least {MIN_SAMPLES} samples, not {len(gusts_m_s)}")
    size = 2 ** int(log2(len(gusts_m_s) / 4))
    window = np.hanning(size + 1)[:-1]
    gusts_m_s = gusts_m_s - gusts_m_s.mean()
    starts = range(0, len(gusts_m_s) - size + 1, size // 2)
    power = sum(np.abs(np.fft.rfft(window * gusts_m_s[at : at + size])) ** 2 for at in starts)
    density = np.asarray(power) / len(starts) * spacing_m / (pi * np.sum(window**2))
    rad_m = 2 * pi * np.fft.rfftfreq(size, spacing_m)
    bands = []
    # Bins 0 and 1 hold the window's leakage from the mean.
    for bins in (2**octave for octave in range(1, int(log2(size)) - 1)):
        groups = min(bins, _MOST_BINS_PER_BAND)
        frequency, level = (
            values[bins : 2 * bins].reshape(groups, -1).mean(axis=1) for values in (rad_m, density)
        )
        bands.append(Band(frequency, level, _standard_error(bins, len(starts))))
    return Spectrum(component, spacing_m, float(gusts_m_s.std()), bands)


def _standard_error(bins: int, segments: int) -> float:
    """A Hann window correlates neighbouring bins by 2/3 and 1/6, and overlapping segments too."""
    within = 1 + 2 * (2 / 3) ** 2 * (bins - 1) / bins + 2 * (1 / 6) ** 2 * (bins - 2) / bins
    # Summed over a band, segments that overlap by half share 3/70 of what each has with itself.
    between = 1 + 2 * (3 / 70) * (segments - 1) / segments
    return sqrt(within * between / (bins * segments))


def fit_spectrum(measured: Spectrum, model: Model) -> ComponentFit:
    errors = np.array([band.standard_error for band in measured.bands])
    weights = 1 / (errors**2 + _MODEL_ERROR**2)

    def misfit(length_m: float) -> float:
        ratios = np.maximum(measured.ratios(model, measured.sigma_m_s, length_m), 1e-30)
        # The logarithm of a noisy mean is low by half its variance.
        return sqrt(np.average((np.log(ratios) + errors**2 / 2) ** 2, weights=weights))

    low_m, high_m = MIN_LENGTH_M, MAX_LENGTH_M
    for count in (41, 11, 11, 11):
        lengths_m = np.geomspace(low_m, high_m, count).tolist()
        best = int(np.argmin([misfit(length_m) for length_m in lengths_m]))
        low_m, high_m = lengths_m[max(best - 1, 0)], lengths_m[min(best + 1, count - 1)]
    return ComponentFit(measured.sigma_m_s, lengths_m[best], misfit(lengths_m[best]))
