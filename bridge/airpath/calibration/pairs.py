"""A logged quantity beside the model's, window by window."""

from collections.abc import Callable
from math import nan
from typing import NamedTuple

import numpy as np

from airpath.logs.series import Array, Mask


class Pair(NamedTuple):
    logged: Array
    modelled: Array

    @property
    def error(self) -> Array:
        return self.logged - self.modelled

    def spread_over(self, chosen: Mask) -> "Pair":
        """These values at the chosen windows, and NaN at the others."""
        logged, modelled = np.full((2, len(chosen)), nan)
        logged[chosen], modelled[chosen] = self
        return Pair(logged, modelled)


def shift_to_match(force: Callable[[Array], Array], wanted: Array) -> Array:
    """Each shift, from -1 to 1, at which the rising `force` comes nearest what is wanted."""
    low, high = np.full(len(wanted), -1.0), np.full(len(wanted), 1.0)
    for _ in range(12):
        middle = (low + high) / 2
        short = force(middle) < wanted
        low, high = np.where(short, middle, low), np.where(short, high, middle)
    return np.where(np.isfinite(wanted + force(low)), (low + high) / 2, nan)
