"""The octave-band test, with its references written out apart from Airpath's own formulas."""

import numpy as np
from scipy.special import gamma, kv


def correlation(model, along, lengths):
    """Of the component along the path, or of one across it, at a lag of so many lengths."""
    if model == "dryden":
        return np.exp(-lengths) * (1 if along else 1 - lengths / 2)
    x = np.maximum(lengths / 1.339, 1e-30)
    bessel = kv(1 / 3, x) - (0 if along else x / 2 * kv(2 / 3, x))
    return 2 ** (2 / 3) / gamma(1 / 3) * x ** (1 / 3) * bessel


def interpolated_correlation(model, along, lengths, grid=1 / 50):
    """The same, read linearly between the nodes of a grid: a cubic B-spline of the nodes' own."""
    nodes = np.floor(lengths / grid)[:, None] + np.arange(-1, 3)
    t = np.abs(lengths[:, None] / grid - nodes)
    spline = np.where(t < 1, 2 / 3 - t**2 + t**3 / 2, (2 - t) ** 3 / 6)
    return (spline * correlation(model, along, np.abs(nodes) * grid)).sum(axis=1)


def worst_band(series, covariance):
    """In standard errors. `covariance` is at lags 0, 1, ... and as long as one Hann segment."""
    size = len(covariance)
    window = np.hanning(size + 1)[:-1]
    segments = series.reshape(-1, size)
    measured = (np.abs(np.fft.rfft(segments * window)) ** 2).mean(axis=0) / np.sum(window**2)
    ratio = measured / (2 * np.fft.rfft(covariance).real - covariance[0])
    scores = []
    for n in 2 ** np.arange(1, int(np.log2(size)) - 1):
        variance = 1 + 2 * (2 / 3) ** 2 * (n - 1) / n + 2 * (1 / 6) ** 2 * (n - 2) / n
        scores.append(abs(ratio[n : 2 * n].mean() - 1) / np.sqrt(variance / (n * len(segments))))
    return max(scores)
