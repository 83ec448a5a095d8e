"""Finding a steady state from a good guess."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import root

from airpath.core.errors import NoTrim
from airpath.core.library import Array

# Newtons or newton-metres, on aircraft that weigh from one to ten thousand.
_BALANCED = 1e-5


def solve(residuals: Callable[[Array], Array], guess: Sequence[float], failure: str) -> list[float]:
    """Where every residual is zero, or `NoTrim(failure)`."""
    # The solver's steps are relative, so an unknown that starts near zero would never move.
    origin = np.subtract(guess, 1.0)

    def shifted(unknowns: Array) -> Array:
        return residuals(origin + unknowns)

    found = root(shifted, np.ones(len(origin)), tol=1e-11)
    if not np.abs(found.fun).max() < _BALANCED:
        raise NoTrim(failure)
    return [float(value) for value in origin + found.x]
