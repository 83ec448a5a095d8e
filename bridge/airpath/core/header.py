"""The top of a table with named columns: its header, separator, units and notes.

The caller says which names it is looking for. The row that has most of them is the header, and
whatever splits that row is the separator.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from airpath.core.cells import SEPARATORS, is_comment, split
from airpath.core.errors import InputError
from airpath.core.unit_names import fold, is_unit

SEARCH_LINES = 200
# Campbell's TOA5 has two rows between the names and the data: units, then processing.
_MAX_UNIT_ROWS = 2
_UNIT = re.compile(r"[(\[]([^()\[\]]*)[)\]]$")

Names = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Header:
    path: Path
    line: int
    separator: str
    cells: list[str]
    places: dict[str, int]
    """Of the columns that were asked for and found, by the caller's keys."""
    units: Sequence[str] = ()
    """From a row of them, if the table has one."""
    notes: Sequence[str] = ()
    """The lines before the data, with the header itself left empty."""

    def name_and_unit(self, place: int) -> tuple[str, str]:
        name, unit = _name_and_unit(self.cells[place])
        return name, unit or (self.units[place] if place < len(self.units) else "")

    def rows(self, lines: Iterable[str], first: int) -> Iterator[tuple[int, list[str]]]:
        """The rows among these lines, each as wide as the header, and their line numbers."""
        spaced, width = self.separator.startswith(" "), len(self.cells)
        for number, line in enumerate(lines, first):
            if is_comment(line):
                continue
            row = split(line.partition("#")[0], self.separator)
            # A `#` starts a comment only after the last cell.
            if "#" in line and len(row) < width:
                row = split(line, self.separator)
            if not row or row == self.cells:
                continue
            if spaced and len(row) != width:
                row = [cell.strip('"') for cell in line.split()]
            # Between spaces an empty cell cannot be seen, so a short row might be shifted.
            if len(row) > width or (spaced and len(row) < width):
                raise InputError(
                    f"{self.path}, line {number}: {len(row)} values under {width} column names"
                )
            yield number, row + [""] * (width - len(row))


def read_header(path: Path, lines: Sequence[str], names: Names, required: Sequence[str]) -> Header:
    """From a file's first lines. Its data starts after the header's `notes`."""
    start, separator, cells = _find(path, lines, names)
    places = _match(cells, names)
    for key in required:
        if key not in places:
            raise InputError(
                f"{path}, line {start}: no column called {' or '.join(names[key][:3])}; "
                f"found {', '.join(cells):.300}"
            )
    for first, *others in places.values():
        if others:
            raise InputError(f"{path}, line {start}: two columns are called {cells[first]:.40}")
    header = Header(path, start, separator, cells, {key: at for key, (at,) in places.items()})

    end, unit_rows = start, list[list[str]]()
    for end, row in header.rows(lines[start:], start + 1):
        if len(unit_rows) == _MAX_UNIT_ROWS or not _holds_no_data(row):
            end -= 1
            break
        unit_rows.append([cell.strip("()[]-") for cell in row])
    # Above the header or in a comment, a row might be any text, and so must look like units.
    nearby = (
        _bare_cells(line, separator) for line in [*lines[start:end], *lines[: start - 1][::-1]]
    )
    unit_rows += [row for row in nearby if _are_units(row, len(cells), separator)]
    notes = [*lines[: start - 1], "", *lines[start:end]]
    return replace(header, units=unit_rows[0] if unit_rows else (), notes=notes)


def _name_and_unit(heading: str) -> tuple[str, str]:
    unit = _UNIT.search(heading)
    return (heading[: unit.start()].strip(), unit[1].strip()) if unit else (heading, "")


def _match(header: Sequence[str], names: Names) -> dict[str, list[int]]:
    """For each key, the places of the best heading that the header has for it."""
    spelled = [_name_and_unit(heading)[0] for heading in header]
    places: dict[str, list[int]] = {}
    for place, name in enumerate(spelled):
        places.setdefault(fold(name), []).append(place)
    for place, heading in enumerate(header):
        if heading != spelled[place]:
            places.setdefault(fold(heading), []).append(place)
    found = {}
    for key, options in names.items():
        if name := next((option for option in options if fold(option) in places), ""):
            alike = places[fold(name)]
            # Case alone tells a polar's lift, CL, from its rolling moment, Cl.
            found[key] = [place for place in alike if spelled[place] == name] or alike
    return found


def _find(path: Path, lines: Sequence[str], names: Names) -> tuple[int, str, list[str]]:
    """The header's line number, separator and cells. It may be written as a comment."""
    best, best_score = None, (0, True, True)
    words = {fold(option) for options in names.values() for option in options}
    for number, line in enumerate(lines[:SEARCH_LINES], 1):
        folded = fold(line)
        if not any(word in folded for word in words):
            continue
        for separator in SEPARATORS:
            cells = split(line.lstrip("#%/ "), separator)
            score = (len(_match(cells, names)), not is_comment(line), separator in line.strip(" "))
            # A title that happens to use the columns' words loses to a row of separated cells.
            if score > best_score or (best and score == best_score and best[1] == " "):
                best, best_score = (number, separator, cells), score
        if best_score == (len(names), True, True) and best and best[1] != " ":
            break
    if best is None:
        wanted = ", ".join(options[0] for options in names.values())
        raise InputError(f"{path}: no header row that names any of these columns: {wanted:.300}")
    return best


def _holds_no_data(row: Sequence[str]) -> bool:
    return not any(re.match(r"[-+.]*\d(?!/\D)|nan$|.*\d:\d\d", cell, re.I) for cell in row)


def _bare_cells(line: str, separator: str) -> list[str]:
    text = re.sub(r"^\s*(#+|//|%(?![\t;,]))?\s?(units?:)? *", "", line, flags=re.I)
    cells = text.split() if separator.startswith(" ") else split(text, separator)
    return [cell.strip("()[]-") for cell in cells]


def _are_units(row: Sequence[str], width: int, separator: str) -> bool:
    """Spaces part the words of a title too, so between them more must be known as units."""
    known, given = sum(map(is_unit, row)), sum(map(bool, row))
    if separator.startswith(" "):
        return len(row) == width and (known > 1 or 2 * known > given)
    return 1 < len(row) <= width and (known > 1 or 2 * known >= given > 0) and _holds_no_data(row)
