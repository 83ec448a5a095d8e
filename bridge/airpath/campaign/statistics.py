"""Intervals and tests for a campaign. Every interval is 95 %."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from scipy.optimize import brentq

from airpath.core.intervals import CONFIDENCE, mean_half_width

_Z = float(stats.norm.interval(CONFIDENCE)[1])
_SHUFFLES = 9999


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def rate(hits: int, count: int) -> Interval:
    """Wilson's score interval, which stays honest at none and at all."""
    low, high = stats.binomtest(hits, count).proportion_ci(CONFIDENCE, method="wilson")
    return Interval(hits / count, float(low), float(high))


def paired_rate_difference(gained: int, lost: int, pairs: int) -> Interval:
    """Tango's score interval, from the pairs in which only one of the two passed."""

    def beyond(change: float, side: int) -> float:
        # The likeliest share of lost pairs, were this the true difference.
        b = (2 * pairs - gained + lost) * change - gained - lost
        share = (sqrt(max(0.0, b * b + 8 * pairs * lost * change * (1 - change))) - b) / (4 * pairs)
        spread = sqrt(max(0.0, pairs * (2 * share + change * (1 - change))))
        return side * (pairs * change - gained + lost) - _Z * spread

    value = (gained - lost) / pairs
    low, high = (
        value if value == side else brentq(beyond, value + side * 1e-9, side, args=(side,))
        for side in (-1, 1)
    )
    return Interval(value, low, high)


def mean(values: NDArray[np.float64]) -> Interval:
    """Student's interval, from two values or more."""
    centre, half_width = float(values.mean()), mean_half_width(values)
    return Interval(centre, centre - half_width, centre + half_width)


def association(counts: NDArray[np.int64], failures: NDArray[np.int64]) -> tuple[float, float]:
    """How much of the variance in failing lies between groups, and how often chance does as much.

    It is a permutation test, which holds however few the failures are.
    """
    total, failed = int(counts.sum()), int(failures.sum())
    if failed in (0, total) or len(counts) < 2:
        return 0.0, 1.0
    dealt = np.random.default_rng(0).multivariate_hypergeometric(counts, failed, _SHUFFLES)
    seen, by_chance = (failures**2 / counts).sum(), (dealt**2 / counts).sum(axis=1)
    share = (seen - failed**2 / total) / (failed - failed**2 / total)
    return max(0.0, float(share)), (1 + int((by_chance >= seen - 1e-9).sum())) / (1 + _SHUFFLES)
