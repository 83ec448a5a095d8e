"""Comparing two sets of flights that were flown on the same seeds."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from airpath.core.intervals import mean_half_width
from airpath.core.tabular import figure


def paired(first: Sequence[Any], second: Sequence[Any]) -> dict[str, float | None]:
    """The mean of second minus first; with several seeds, the half-width of its 95 % interval."""
    if None in (*first, *second):
        return {"mean": None, "half_width": None}
    gaps = np.subtract(second, first)
    spread = mean_half_width(gaps) if len(gaps) > 1 else None
    return {"mean": float(gaps.mean()), "half_width": spread}


def paired_cell(gap: Mapping[str, Any], spec: str, sign: str = "+") -> str:
    spread = "" if gap["half_width"] is None else f" ± {gap['half_width']:{spec}}"
    return figure(gap["mean"], f"{sign}z{spec}") + spread


def mean_cell(values: Sequence[Any], spec: str) -> str:
    return figure(None if None in values else float(np.mean(values)), spec)
