"""Named columns from a table of numbers, as loggers, spreadsheets and people save it.

`read_columns` reads a table whole, and `column_blocks` a long one in parts, by the same rules.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from math import isinf
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from airpath.core.cells import Marks, is_comment, number, split
from airpath.core.errors import InputError
from airpath.core.files import read_text
from airpath.core.header import SEARCH_LINES, Header, Names, read_header
from airpath.core.unit_names import Units, fold

MAX_TABLE_BYTES = 64 * 2**20
MAX_TABLE_LINES = 2_000_000
MAX_LINE_CHARACTERS = 100_000
_TOP_LINES = 2 * SEARCH_LINES
_NINES = re.compile(r"-?99+(\.9+)?(\.0)?")

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Column:
    path: Path
    name: str
    """As the file spells it, without the unit."""
    unit: str
    """From brackets after the name or from a row of units; empty if the file gives none."""
    cells: Sequence[str]
    lines: Sequence[int]
    marks: Marks
    notes: Sequence[str]
    """The file's lines before its data."""

    def error(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[row]}: {self.name}: {cause}")

    def numbers(self, allow_missing: bool = False) -> Array:
        """Every cell as a finite number; empty and NaN cells are NaN if they are allowed."""
        return np.array([self._number(row, allow_missing) for row in range(len(self.cells))])

    def readings(self) -> Array:
        """A logger's numbers, with NaN also for its marks of a lost sample, such as -99 or 999.9.

        Such a number is a reading only where the rest of the column comes near it.
        """
        values = self.numbers(allow_missing=True)
        large = np.unique(values[np.abs(values) >= 99]).tolist()
        suspect = np.isin(values, [value for value in large if _NINES.fullmatch(repr(value))])
        rest = values[~suspect & (np.abs(values) < 1e9)]
        if len(rest):
            margin = rest.std() / 2
            suspect &= (values < rest.min() - margin) | (values > rest.max() + margin)
        return np.where(suspect, np.nan, values)

    def unit_among(self, units: Units) -> str:
        """The unit that the file gives, or else one of these in the name, as in `thrust_n`."""
        known = {fold(unit) for unit in units}
        words = re.findall(r"[^\s_()\[\],]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", self.name))
        endings = ("_".join(words[at:]) for at in range(1, len(words)))
        return self.unit or next((w for w in chain(endings, words[1:]) if fold(w) in known), "")

    def scale(self, units: Units) -> float:
        """The factor for this column's unit. List `""` in `units` if the file may give none."""
        factors = {fold(unit): factor for unit, factor in units.items()}
        unit = self.unit_among(units)
        if fold(unit) not in factors:
            found = f"the unit {unit!r:.40} is not known" if unit else "no unit is given"
            known = ", ".join(filter(None, units))
            raise InputError(f"{self.path}: {self.name}: {found}; put one of {known} in brackets")
        return factors[fold(unit)]

    def _number(self, row: int, allow_missing: bool) -> float:
        try:
            value = number(self.marks.plain(self.cells[row]), allow_missing=allow_missing)
        except InputError as error:
            raise self.error(row, str(error)) from None
        if isinf(value):
            raise self.error(row, f"{self.cells[row]!r:.40} is too large")
        return value


def read_columns(
    path: Path,
    names: Names,
    required: Sequence[str] = (),
    limit_bytes: int = MAX_TABLE_BYTES,
    limit_lines: int = MAX_TABLE_LINES,
) -> dict[str, Column]:
    """The columns that the file has, by the keys of `names`, such as `{"rpm": ["rpm", "speed"]}`.

    Each key lists the headings that it may go by, best first. Case, spaces, underscores and a
    unit in brackets are ignored in matching.
    """
    lines = read_text(path, limit_bytes).split("\n", limit_lines)
    if len(lines) > limit_lines and lines[-1]:
        raise InputError(f"{path}: over the limit of {limit_lines} lines")
    _check_lengths(path, lines, 1)
    header = read_header(path, lines[:_TOP_LINES], names, required)
    skipped = len(header.notes)
    columns, _ = _columns(header, lines[skipped:], skipped + 1, Marks())
    if not any(column.cells for column in columns.values()):
        raise InputError(f"{path}: no rows of numbers under the header on line {header.line}")
    return columns


def column_blocks(
    path: Path,
    names: Names,
    required: Sequence[str] = (),
    rows: int = 2000,
    text: Sequence[str] = (),
) -> Iterator[dict[str, NDArray[Any]]]:
    """A table of any length, some rows at a time, in the units that it is written in.

    Columns are numbers, with NaN where a cell has no value, but for the keys in `text`. A last
    row that its writer did not finish is dropped.
    """
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            lines = iter(partial(file.readline, MAX_LINE_CHARACTERS + 2), "")
            top = list(islice(lines, _TOP_LINES))
            _check_lengths(path, top, 1)
            header = read_header(path, [line.rstrip("\n") for line in top], names, required)
            first, marks = len(header.notes) + 1, Marks()
            lines = chain(top[first - 1 :], lines)
            while block := list(islice(lines, rows)):
                _check_lengths(path, block, first)
                if not (block[-1].endswith("\n") or header.separator.startswith(" ")):
                    is_cut = len(split(block[-1], header.separator)) < len(header.cells)
                    block = block[:-1] if is_cut else block
                found = None if marks.has_commas else _plain_block(header, block, text)
                if found is None:
                    columns, marks = _columns(header, block, first, marks)
                    found = {
                        key: np.array(column.cells) if key in text else column.numbers(True)
                        for key, column in columns.items()
                    }
                if any(map(len, found.values())):
                    yield found
                first += len(block)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _check_lengths(path: Path, lines: Sequence[str], first: int) -> None:
    for line_number, line in enumerate(lines, first):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"{path}, line {line_number}: over {MAX_LINE_CHARACTERS} characters long"
            )


def _columns(
    header: Header, lines: Sequence[str], first: int, marks: Marks
) -> tuple[dict[str, Column], Marks]:
    line_numbers: list[int] = []
    cells: dict[int, list[str]] = {place: [] for place in header.places.values()}
    for line_number, row in header.rows(lines, first):
        line_numbers.append(line_number)
        for place, column in cells.items():
            column.append(row[place])
    marks = marks.having_seen(chain(*cells.values()), header.separator)
    columns = {
        key: Column(
            header.path, *header.name_and_unit(at), cells[at], line_numbers, marks, header.notes
        )
        for key, at in header.places.items()
    }
    return columns, marks


def _plain_block(
    header: Header, lines: Sequence[str], text: Sequence[str]
) -> dict[str, NDArray[Any]] | None:
    """What `_columns` would give, many times faster, if the lines hold nothing but full rows."""
    separator, gaps = header.separator, len(header.cells) - 1
    is_odd = (line.count(separator) != gaps or '"' in line or is_comment(line) for line in lines)
    if not (lines and gaps) or separator.startswith(" ") or any(is_odd):
        return None
    kinds = [(key, "U40" if key in text else "f8") for key in header.places]
    places = list(header.places.values())
    with suppress(ValueError):
        table = np.loadtxt(lines, kinds, None, separator, usecols=places, ndmin=1)
        if not any(np.isinf(table[key]).any() for key in header.places if key not in text):
            return {
                key: np.char.strip(table[key]) if key in text else table[key] for key, _ in kinds
            }
    return None
