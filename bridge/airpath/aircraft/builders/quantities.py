"""The columns of an aircraft's data files, in SI."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from airpath.core.cells import MAX_LINES
from airpath.core.columns import Column, read_columns
from airpath.core.files import MAX_TEXT_BYTES
from airpath.core.unit_names import Units

Array = NDArray[np.float64]
_LARGEST = 1e7


def read_table(path: Path, names: Mapping[str, Sequence[str]], *required: str) -> dict[str, Column]:
    """Within tighter limits than a wind record's, since every command loads the aircraft."""
    return read_columns(path, names, required, MAX_TEXT_BYTES, MAX_LINES)


def values(column: Column, units: Units) -> Array:
    numbers = column.numbers()
    refuse(column, np.abs(numbers) > _LARGEST, "is too large")
    return numbers * column.scale(units)


def refuse(column: Column, is_wrong: NDArray[np.bool_], cause: str) -> None:
    """Name the first row that is wrong, if any is."""
    if is_wrong.any():
        row = int(is_wrong.argmax())
        raise column.error(row, f"{column.cells[row]:.40} {cause}")


def mean_at_each(x: Array, y: Array) -> tuple[Array, Array]:
    """The distinct x, rising, and the mean y at each."""
    distinct, group = np.unique(x, return_inverse=True)
    return distinct, np.bincount(group, y) / np.bincount(group)
