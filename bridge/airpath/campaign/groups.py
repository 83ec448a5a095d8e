"""Grouping a campaign's cases by one input: by its value, or in bins with round edges."""

from itertools import pairwise
from math import ceil, floor, log10

import numpy as np
from numpy.typing import NDArray

from airpath.campaign.columns import Array, Columns

_MAX_LEVELS = 12
_BINS = 6
# An end bin with less than this share of the cases says nothing alone, and joins its neighbour.
_LEAST_SHARE = 0.05


def group_cases(columns: Columns, key: str) -> dict[str, NDArray[np.bool_]]:
    """Each group's label and its cases, alike for all variants.

    Unlike a slope, bins can show a bad crosswind.
    """
    values, names = columns.inputs[key], columns.names.get(key)
    given = ~np.isnan(values)
    # Variants share their draws, so only a value that comes up again in one of them is a level.
    draws = max(given[columns.of(variant)].sum() for variant in columns.manifest.variants)
    levels = np.unique(values[given])
    if names:
        groups = {names[int(level)]: values == level for level in levels}
    elif len(levels) < 2 or (len(levels) <= _MAX_LEVELS and 2 * len(levels) <= draws):
        groups = {_text(level): values == level for level in levels}
    else:
        edges = round_edges(values[given], key.endswith("_deg"))
        bins = _bins(values, edges)
        groups = {
            f"{_text(low)} to {_text(high)}": given & (bins == number)
            for number, (low, high) in enumerate(pairwise(edges))
        }
    return groups | {"not used": groups.get("not used", False) | ~given}


def round_edges(values: Array, is_angle: bool = False) -> list[float]:
    """Even steps; or, where those would put most cases in one bin, steps that multiply."""
    low, high = float(values.min()), float(values.max())
    step = _round_step((high - low) / _BINS, is_angle)
    first, last = floor(round(low / step, 9)), ceil(round(high / step, 9))
    edges = [float(_text(step * number)) for number in range(first, max(last, first + 1) + 1)]
    if 0 < 20 * low < high and np.bincount(_bins(values, edges)).max() > len(values) / 2:
        factors = (1, 3) if high < 1000 * low else (1,)
        powers = range(floor(log10(low)), ceil(log10(high)) + 1)
        edges = [float(f"{factor}e{power}") for power in powers for factor in factors]
        edges = [e for e in edges if e <= low][-1:] + [e for e in edges if low < e]
        edges = [e for e in edges if e < high] + [e for e in edges if e >= high][:1]
    while len(edges) > 3 and (values < edges[1]).mean() < _LEAST_SHARE:
        del edges[1]
    while len(edges) > 3 and (values >= edges[-2]).mean() < _LEAST_SHARE:
        del edges[-2]
    return edges


def _round_step(least: float, is_angle: bool) -> float:
    if is_angle and 10 < least <= 90:
        return next(step for step in (15, 30, 45, 90) if step >= least)
    power = 10.0 ** floor(log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * (1 - 1e-9))


def _bins(values: Array, edges: list[float]) -> NDArray[np.intp]:
    """A bin holds its lower edge, and the last one its upper edge too."""
    return np.searchsorted(edges[1:-1], values, side="right")


def _text(value: float) -> str:
    return f"{value:z.10g}"
