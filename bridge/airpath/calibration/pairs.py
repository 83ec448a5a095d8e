"""A logged quantity beside the model's, window by window."""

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
