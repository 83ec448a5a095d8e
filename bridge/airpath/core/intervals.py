"""Confidence intervals that studies and campaigns share."""

from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

CONFIDENCE = 0.95


def mean_half_width(values: NDArray[np.float64]) -> float:
    """Of Student's interval, from two values or more."""
    count = len(values)
    return float(stdtrit(count - 1, (1 + CONFIDENCE) / 2) * values.std(ddof=1) / sqrt(count))
