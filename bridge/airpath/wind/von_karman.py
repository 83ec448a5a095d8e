"""von Karman turbulence with its true 5/6 and 11/6 exponents, in a stream with no end or seam.

No rational filter has those exponents, so white noise is convolved with the square root of the
spectrum itself. The spectrum includes its aliases: the samples are those of the continuous field,
with all of its variance. Each block reuses the noise that the last one ended on.
"""

from functools import cache
from math import ceil, log2, pi

import numpy as np

from airpath.core.errors import InputError
from airpath.core.random import Random
from airpath.wind.normals import Array, normals
from airpath.wind.spectra import COMPONENTS, Component, sampled_spectrum

NODES_PER_LENGTH = 50
"""The grid that the core draws turbulence on."""
MOST_SAMPLES_PER_LENGTH = 25_000
# The kernel falls as exp(-x / 1.339 L): at 20 lengths each way it is below 1e-6 of its peak.
_KERNEL_LENGTHS = 40
_SHORTEST_KERNEL = 2048


def kernel(component: Component, lengths: float) -> Array:
    """What white noise is convolved with, at steps of `lengths` scale lengths."""
    if lengths * MOST_SAMPLES_PER_LENGTH < 1:
        raise InputError(
            f"von Karman's spacing must be at least 1/{MOST_SAMPLES_PER_LENGTH} of each length"
        )
    taps = max(2 ** ceil(log2(_KERNEL_LENGTHS / lengths)), _SHORTEST_KERNEL)
    frequencies = 2 * pi * np.fft.rfftfreq(taps, lengths)
    density = sampled_spectrum("von-karman", component, frequencies, 1.0, 1.0, lengths)
    return np.fft.fftshift(np.fft.irfft(np.sqrt(density * pi / lengths)))


@cache
def flight_kernels() -> dict[str, list[float]]:
    """For the core's grid."""
    along, across = (kernel(part, 1 / NODES_PER_LENGTH).tolist() for part in COMPONENTS[:2])
    return {"along": along, "across": across}


class VonKarman:
    """One component of unit variance, at steps of `lengths` scale lengths."""

    def __init__(self, random: Random, component: Component, lengths: float) -> None:
        taps = len(weights := kernel(component, lengths))
        self._response = np.fft.rfft(weights, 2 * taps)
        self._random = random
        self._noise = normals(random, taps)
        self._ready: Array = np.empty(0)

    def take(self, count: int) -> Array:
        """The next `count` samples; how they are asked for does not change them."""
        taps = len(self._noise)
        if count > len(self._ready):
            blocks = ceil((count - len(self._ready)) / taps)
            fresh = normals(self._random, blocks * taps).reshape(blocks, taps)
            self._ready = np.concatenate([self._ready, *map(self._filter, fresh)])
        taken, self._ready = self._ready[:count], self._ready[count:]
        return taken

    def _filter(self, fresh: Array) -> Array:
        both, self._noise = np.concatenate([self._noise, fresh]), fresh
        return np.fft.irfft(np.fft.rfft(both) * self._response)[len(fresh) :]
