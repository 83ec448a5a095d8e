"""Named columns from a table of numbers, as loggers, spreadsheets and people save it.

The caller says which names it is looking for. The row that has most of them is the header, and
whatever splits that row is the separator; titles and comments above it are then of no concern.
"""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isinf, nan
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from airpath.core.errors import InputError
from airpath.core.files import read_text

MAX_TABLE_BYTES = 64 * 2**20
MAX_TABLE_LINES = 2_000_000
MAX_LINE_CHARACTERS = 100_000
HEADER_SEARCH_LINES = 200
# Campbell's TOA5 has two rows between the names and the data: units, then processing.
MAX_UNIT_ROWS = 2

_SEPARATORS = ("\t", ";", ",", "  ", " ")
_COMMENTS = ("#", "%", "//")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
_MISSING = {"", "nan", "na", "n/a", "#n/a", "null", "-"}
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_POINTED_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
_UNIT = re.compile(r"[(\[]([^()\[\]]*)[)\]]$")
_WORD = re.compile(r'"[^"]*"|[^\s(\[]+(?: ?[(\[][^)\]]{0,40}[)\]])?|\S+')


@dataclass(frozen=True)
class Column:
    path: Path
    name: str
    """As the file spells it, without the unit."""
    unit: str
    """From brackets after the name or from a row of units; empty if the file gives none."""
    cells: Sequence[str]
    lines: Sequence[int]
    comma_is_decimal: bool
    """Whether the file shows that `1,234` is not a thousand and more."""
    point_is_decimal: bool
    """Likewise for `1.234`, which is in doubt once the file has decimal commas."""

    def error(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[row]}: {self.name}: {cause}")

    def numbers(self, allow_missing: bool = False) -> NDArray[np.float64]:
        """Every cell as a finite number; empty and NaN cells are NaN if they are allowed."""
        values = [self._number(row, allow_missing) for row in range(len(self.cells))]
        commas = next((row for row, cell in enumerate(self.cells) if "," in cell), None)
        if commas is not None and any("." in cell for cell in self.cells):
            raise self.error(commas, f"{self.cells[commas]!r:.40} has a comma, other rows a point")
        return np.array(values)

    def scale(self, units: Mapping[str, float]) -> float:
        """The factor for this column's unit. List `""` in `units` if the file may give none."""
        factors = {_fold(unit): factor for unit, factor in units.items()}
        if _fold(self.unit) not in factors:
            found = f"the unit {self.unit!r:.40} is not known" if self.unit else "no unit is given"
            known = ", ".join(filter(None, units))
            raise InputError(f"{self.path}: {self.name}: {found}; put one of {known} in brackets")
        return factors[_fold(self.unit)]

    def _number(self, row: int, allow_missing: bool) -> float:
        cell = self.cells[row].replace("\N{MINUS SIGN}", "-")
        if not _NUMBER.fullmatch(cell):
            if allow_missing and cell.casefold() in _MISSING:
                return nan
            raise self.error(row, f"{cell!r:.40} is not a number" if cell else "no value")
        if "," in cell and not self.comma_is_decimal:
            raise self.error(row, f"the comma in {cell!r} may mark decimals or thousands; use none")
        if not self.point_is_decimal and _POINTED_THOUSANDS.fullmatch(cell):
            raise self.error(row, f"the point in {cell!r} may mark thousands, among decimal commas")
        value = float(cell.replace(",", "."))
        if isinf(value):
            raise self.error(row, f"{cell!r:.40} is too large")
        return value


def read_columns(
    path: Path,
    names: Mapping[str, Sequence[str]],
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
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(f"{path}, line {number}: over {MAX_LINE_CHARACTERS} characters long")
    start, separator, header = _find_header(path, lines, names)
    places = _match(header, names)
    for key in required:
        if key not in places:
            raise InputError(
                f"{path}, line {start}: no column called {' or '.join(names[key][:3])}; "
                f"found {', '.join(header):.300}"
            )
    for first, *others in places.values():
        if others:
            raise InputError(f"{path}, line {start}: two columns are called {header[first]:.40}")

    unit_rows: list[list[str]] = []
    numbers: list[int] = []
    cells: dict[int, list[str]] = {found[0]: [] for found in places.values()}
    for number, row in _rows(path, lines, start, separator, header):
        if not numbers and len(unit_rows) < MAX_UNIT_ROWS and _holds_no_data(row):
            unit_rows.append(row)
            continue
        numbers.append(number)
        for place, column in cells.items():
            column.append(row[place])
    if not numbers:
        raise InputError(f"{path}: no rows of numbers under the header on line {start}")

    commas = [cell for column in cells.values() for cell in column if "," in cell]
    decimal = separator == ";" or any(not _MAYBE_THOUSANDS.fullmatch(cell) for cell in commas)
    pointed = not any(map(_NUMBER.fullmatch, commas))
    columns = {}
    for key, (place,) in places.items():
        name, unit = _name_and_unit(header[place])
        unit = unit or (unit_rows[0][place].strip("()[]-") if unit_rows else "")
        columns[key] = Column(path, name, unit, cells[place], numbers, decimal, pointed)
    return columns


def _fold(text: str) -> str:
    return re.sub(r"[\s_]", "", text).casefold()


def _name_and_unit(heading: str) -> tuple[str, str]:
    unit = _UNIT.search(heading)
    return (heading[: unit.start()].strip(), unit[1].strip()) if unit else (heading, "")


def _split(line: str, separator: str) -> list[str]:
    """A row's cells, without the empty ones at its end."""
    if separator == " ":
        cells = [word.strip('"') for word in _WORD.findall(line)]
    elif separator == "  ":
        cells = re.split(r"\s{2,}", line.strip())
    else:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _match(header: Sequence[str], names: Mapping[str, Sequence[str]]) -> dict[str, list[int]]:
    """For each key, the places of the best heading that the header has for it."""
    spelled = [_name_and_unit(heading)[0] for heading in header]
    places: dict[str, list[int]] = {}
    for place, name in enumerate(spelled):
        places.setdefault(_fold(name), []).append(place)
    found = {}
    for key, options in names.items():
        if name := next((option for option in options if _fold(option) in places), ""):
            alike = places[_fold(name)]
            # Case alone tells a polar's lift, CL, from its rolling moment, Cl.
            found[key] = [place for place in alike if spelled[place] == name] or alike
    return found


def _find_header(
    path: Path, lines: Sequence[str], names: Mapping[str, Sequence[str]]
) -> tuple[int, str, list[str]]:
    """The header's line number, separator and cells. It may be written as a comment."""
    best, best_score = None, (0, True, True)
    words = {_fold(option) for options in names.values() for option in options}
    for number, line in enumerate(lines[:HEADER_SEARCH_LINES], 1):
        if not any(map(_fold(line).__contains__, words)):
            continue
        is_comment = line.lstrip().startswith(_COMMENTS)
        for separator in _SEPARATORS:
            cells = _split(line.lstrip("#%/ "), separator)
            score = (len(_match(cells, names)), not is_comment, separator in line.strip(" "))
            # A title that happens to use the columns' words loses to a row of separated cells.
            if score > best_score or (best and score == best_score and best[1] == " "):
                best, best_score = (number, separator, cells), score
    if best is None:
        wanted = ", ".join(options[0] for options in names.values())
        raise InputError(f"{path}: no header row that names any of these columns: {wanted}")
    return best


def _rows(
    path: Path, lines: Sequence[str], start: int, separator: str, header: list[str]
) -> Iterator[tuple[int, list[str]]]:
    """Line numbers and rows under the header, each as wide as it."""
    spaced = separator.startswith(" ")
    for number in range(start + 1, len(lines) + 1):
        line = lines[number - 1]
        text = line.lstrip(' "')
        if text.startswith(_COMMENTS) and not _SPREADSHEET_ERROR.match(text):
            continue
        row = _split(line, separator)
        if not row or row == header:
            continue
        if spaced and len(row) != len(header):
            row = [cell.strip('"') for cell in line.split()]
        # Between spaces an empty cell cannot be seen, so a short row might be shifted.
        if len(row) > len(header) or (spaced and len(row) < len(header)):
            raise InputError(
                f"{path}, line {number}: {len(row)} values under {len(header)} column names"
            )
        yield number, row + [""] * (len(header) - len(row))


def _holds_no_data(row: Sequence[str]) -> bool:
    return not any(re.match(r"[-+.]*\d(?!/)|nan$", cell, re.I) for cell in row)
