"""Arithmetic on evenly sampled signals that may have gaps. A gap is NaN."""

from collections.abc import Iterator
from math import nan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

RATE_HZ = 10
MAX_GAP_S = 5.0
"""The longest drop-out that is interpolated across."""
MAX_DURATION_S = 48 * 3600


class Trace(NamedTuple):
    """Samples as they were logged: a value, or a row of them, for each time."""

    time_s: Array
    values: Array

    @property
    def rate_hz(self) -> float:
        step_s = median(np.diff(self.time_s))
        return 1 / step_s if step_s else nan

    def rows(self) -> Iterator[tuple[float, Any]]:
        return zip(self.time_s.tolist(), self.values.tolist(), strict=True)

    def resampled(self, time_s: Array) -> Array:
        """Of rows of values."""
        return np.transpose([resample(time_s, self.time_s, part) for part in self.values.T])


def grid(start_s: float, end_s: float) -> Array:
    return np.arange(round(start_s * RATE_HZ), round(end_s * RATE_HZ) + 1) / RATE_HZ


def resample(time_s: Array, sample_time_s: Array, values: Array) -> Array:
    """Averages of a fast signal, a slow one interpolated, and NaN across drop-outs."""
    if not len(time_s):
        return time_s.copy()
    slot = np.rint((sample_time_s - time_s[0]) * RATE_HZ)
    good = np.isfinite(values) & (slot >= 0) & (slot < len(time_s))
    index = slot[good].astype(np.intp)
    count = np.bincount(index, minlength=len(time_s))
    filled = np.flatnonzero(count)
    if not len(filled):
        return np.full(len(time_s), nan)
    means = np.bincount(index, values[good], len(time_s))[filled] / count[filled]
    every = np.arange(len(time_s))
    result: Array = np.interp(every, filled, means)
    before = filled[np.maximum(np.searchsorted(filled, every, "right") - 1, 0)]
    after = filled[np.minimum(np.searchsorted(filled, every), len(filled) - 1)]
    result[after - before > MAX_GAP_S * RATE_HZ] = nan
    # The first and last samples reach as far as the usual step between samples.
    reach = min(
        int(np.median(np.diff(filled))) if len(filled) > 1 else 1, round(MAX_GAP_S * RATE_HZ)
    )
    result[(every < filled[0] - reach) | (every > filled[-1] + reach)] = nan
    return result


def gaps(time_s: Array, sample_time_s: Array) -> Mask:
    """Where the samples pause for over a second, and for three times as long as they usually do."""
    logged = np.zeros(len(time_s), bool)
    slot = np.rint((sample_time_s[np.isfinite(sample_time_s)] - time_s[0]) * RATE_HZ)
    logged[np.clip(slot, 0, len(time_s) - 1).astype(np.intp)] = True
    usual_s = (median(np.diff(time_s[logged])) or 0.0) * 3
    return lasting(~logged, max(1.0, usual_s))


def hold(time_s: Array, sample_time_s: Array, values: Array, before: float = nan) -> Array:
    """A state that is only logged when it changes."""
    order = np.argsort(sample_time_s, kind="stable")
    latest = np.searchsorted(sample_time_s[order], time_s, "right")
    return np.append(before, values[order])[latest]


def smooth(values: Array, window_s: float) -> Array:
    """A centred moving mean over whatever samples there are."""
    half = round(window_s * RATE_HZ / 2)
    known = np.isfinite(values)
    index = np.arange(len(values))
    low, high = np.maximum(index - half, 0), np.minimum(index + half + 1, len(values))
    total = np.r_[0.0, np.cumsum(np.where(known, values, 0.0))]
    count = np.r_[0, np.cumsum(known)]
    return np.where(
        known, (total[high] - total[low]) / np.maximum(count[high] - count[low], 1), nan
    )


def slope(values: Array) -> Array:
    """Change per second."""
    return np.gradient(values) * RATE_HZ if len(values) > 1 else np.full(len(values), nan)


def first_known(*choices: Array) -> Array:
    """At each instant, the first of `choices` that has a value."""
    result = choices[0]
    for choice in choices[1:]:
        result = np.where(np.isfinite(result), result, choice)
    return result


def runs(mask: Mask, shortest_s: float = 0.0) -> list[slice]:
    """The unbroken stretches where `mask` holds."""
    edges = np.flatnonzero(np.diff(np.r_[False, mask, False])).reshape(-1, 2).tolist()
    return [slice(start, stop) for start, stop in edges if stop - start >= shortest_s * RATE_HZ]


def longest_run(mask: Mask) -> slice:
    """Every row, if `mask` never holds."""
    return max(runs(mask), key=duration_s, default=slice(0, len(mask)))


def bridge_gaps(mask: Mask, longest_s: float) -> Mask:
    """`mask` with its short interruptions filled in."""
    result = mask.copy()
    for gap in runs(~mask):
        if gap.start > 0 and gap.stop < len(mask) and duration_s(gap) <= longest_s:
            result[gap] = True
    return result


def lasting(mask: Mask, shortest_s: float) -> Mask:
    """`mask` without its short bursts."""
    result = np.zeros_like(mask)
    for rows in runs(mask, shortest_s):
        result[rows] = True
    return result


def duration_s(rows: slice) -> float:
    return float(rows.stop - rows.start) / RATE_HZ


def median(values: Array) -> float | None:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else None


def mean(values: Array) -> float:
    known = values[np.isfinite(values)]
    return float(known.mean()) if len(known) else nan


def lagged(values: Array, lag_s: float) -> Array:
    """As a motor or a servo with this time constant would follow them."""
    kept = lag_s / (lag_s + 1 / RATE_HZ)
    weights = kept ** np.arange(1 + round(6 * lag_s * RATE_HZ + 0.5))
    padded = np.r_[np.repeat(values[:1], len(weights) - 1), values]
    return first_known(np.convolve(padded, weights / weights.sum(), "valid"), values)
