"""How a series of errors scatters. Gusts outlast a window, so neighbours are not independent."""

from dataclasses import dataclass
from math import inf, log, sqrt

import numpy as np
from scipy.special import stdtrit

from airpath.calibration.windows import WINDOW_S
from airpath.logs.series import Array

Z_95 = 1.96
_MAD_TO_SIGMA = 1.4826
_OUTLIER_SIGMAS = 3.0
_MAX_CORRELATION = 0.95


@dataclass(frozen=True)
class Noise:
    sigma: float
    memory_s: float
    """Correlation falls by e in this time."""

    @classmethod
    def of(cls, time_s: Array, errors: Array, floor: float = 0.0) -> "Noise":
        """Widened by Student's t where the errors amount to only a few independent ones."""
        count = len(errors)
        centred = errors - np.median(errors)
        limit = _OUTLIER_SIGMAS * max(_MAD_TO_SIGMA * float(np.median(np.abs(centred))), floor)
        centred = np.clip(centred, -limit, limit)
        centred -= centred.mean()
        variance = float(centred @ centred) / max(count - 1, 1)
        gaps_s = np.diff(time_s)
        step_s = max(WINDOW_S, float(np.median(gaps_s))) if count > 1 else WINDOW_S
        beside = gaps_s < 1.5 * step_s
        correlation = 0.0
        if beside.any() and variance > 0:
            correlation = 1 - float(np.mean(np.diff(centred)[beside] ** 2)) / (2 * variance)
            # A short series understates it by about this (Kendall, 1954).
            correlation += (1 + 3 * correlation) / count
        correlation = min(max(correlation, 0.05), _MAX_CORRELATION)
        memory_s = -step_s / log(correlation)
        independent = count**2 / float(_correlations(time_s, memory_s).sum())
        widening = float(stdtrit(max(independent - 1, 2.0), 0.975)) / Z_95
        return cls(max(sqrt(variance) * widening, floor), memory_s)

    def covariance(self, time_s: Array, errors: Array) -> Array:
        """An outlier gets its own excess as variance, so that it has next to no pull."""
        excess = np.abs(errors - np.median(errors)) - _OUTLIER_SIGMAS * self.sigma
        white = 0.05 * self.sigma**2 + 9 * np.maximum(excess, 0) ** 2
        return np.asarray(self.sigma**2 * _correlations(time_s, self.memory_s) + np.diag(white))


def standard_error(time_s: Array, errors: Array) -> float:
    """Of the mean of a series."""
    if len(errors) < 2:
        return inf
    noise = Noise.of(time_s, errors)
    return noise.sigma * sqrt(_correlations(time_s, noise.memory_s).mean())


def _correlations(time_s: Array, memory_s: float) -> Array:
    return np.asarray(np.exp(-np.abs(time_s[:, None] - time_s) / memory_s))
