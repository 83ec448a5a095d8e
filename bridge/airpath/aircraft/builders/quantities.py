"""Columns in SI, whether their unit is in brackets or ends their name, as `thrust_n`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from airpath.core.cells import MAX_LINES
from airpath.core.columns import Column, read_columns
from airpath.core.files import MAX_TEXT_BYTES

Array = NDArray[np.float64]
VOLTS = {"": 1.0, "V": 1.0, "mV": 1e-3}
_LARGEST = 1e7


def read_table(path: Path, names: Mapping[str, Sequence[str]], *required: str) -> dict[str, Column]:
    """Within tighter limits than a wind record's, since every command loads the aircraft."""
    return read_columns(path, names, required, MAX_TEXT_BYTES, MAX_LINES)


def headings(names: tuple[str, ...], units: Mapping[str, float]) -> list[str]:
    return [*names, *(f"{name}_{unit}" for name in names for unit in units if unit)]


def unit_of(column: Column, units: Mapping[str, float]) -> str:
    ending = column.name.replace(" ", "_").rpartition("_")[2]
    return column.unit or (ending if ending.casefold() in map(str.casefold, units) else "")


def values(column: Column, units: Mapping[str, float]) -> Array:
    numbers = column.numbers()
    refuse(column, np.abs(numbers) > _LARGEST, "is too large")
    return numbers * replace(column, unit=unit_of(column, units)).scale(units)


def refuse(column: Column, is_wrong: NDArray[np.bool_], cause: str) -> None:
    """Name the first row that is wrong, if any is."""
    if is_wrong.any():
        row = int(is_wrong.argmax())
        raise column.error(row, f"{column.cells[row]:.40} {cause}")


def mean_at_each(x: Array, y: Array) -> tuple[Array, Array]:
    """The distinct x, rising, and the mean y at each."""
    distinct, group = np.unique(x, return_inverse=True)
    return distinct, np.bincount(group, y) / np.bincount(group)
