"""Many one-dimensional roots at once, so that each trial is one batch of `forces`."""

from collections.abc import Callable
from math import nan

import numpy as np
from numpy.typing import NDArray

from airpath.logs.series import Array, first_known

Rows = NDArray[np.intp]

# In radians, or shares of full throttle.
_PROBE, _CLOSE_ENOUGH = 0.02, 3e-4
_MOST_STEPS = 16


def shift_to_match(force: Callable[[Array], Array], wanted: Array) -> Array:
    """Each shift, from -1 to 1, at which the rising `force` comes nearest what is wanted."""
    shifts, known = np.zeros(len(wanted)), np.ones(len(wanted), bool)

    def spare(rows: Rows, trial: Array) -> Array:
        shifts[rows] = trial
        errors = force(shifts) - wanted
        known[:] = np.isfinite(errors)
        return errors[rows]

    settle(spare, shifts, np.flatnonzero(np.isfinite(wanted)), shifts - 1, shifts + 1)
    return np.where(known & np.isfinite(wanted), shifts, nan)


def settle(
    rising: Callable[[Rows, Array], Array], values: Array, rows: Rows, low: Array, high: Array
) -> None:
    """Moves these rows of `values` to where each rising function is zero, or to its nearer bound.

    By secants within a bracket. A row may hold several values, each with a function of its own.
    """
    if not values[rows].size:
        return
    low, high = low[rows], high[rows]
    new = values[rows].clip(low, high)
    old, old_error = nan * new, nan * new
    low_tried, high_tried = np.zeros((2, *new.shape), bool)
    for step in range(_MOST_STEPS):
        error = rising(rows, new)
        under = error < 0
        low, high = np.where(under, new, low), np.where(under, high, new)
        low_tried, high_tried = low_tried | under, high_tried | ~under
        with np.errstate(divide="ignore", invalid="ignore"):
            secant = new - error * (new - old) / (error - old_error)
        guess = secant if step else new + np.where(under, _PROBE, -_PROBE)
        untried = np.where(under, np.where(high_tried, nan, high), np.where(low_tried, nan, low))
        otherwise = first_known(untried, (low + high) / 2)
        guess = np.where((guess >= low) & (guess <= high), guess, otherwise)
        # A value that has settled waits for the rest of its row.
        values[rows] = guess = np.where(np.abs(new - old) < _CLOSE_ENOUGH, new, guess)
        moving = (np.abs(guess - new) >= _CLOSE_ENOUGH).reshape(len(rows), -1).any(axis=1)
        if not moving.any():
            return
        rows, old, old_error, new = rows[moving], new[moving], error[moving], guess[moving]
        low, high = low[moving], high[moving]
        low_tried, high_tried = low_tried[moving], high_tried[moving]
