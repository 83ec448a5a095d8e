"""The rules for every text table: what is a comment, where cells part, and what is a number.

`rows` applies them to a file with no headings, and `columns.py` to one with named columns.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import nan

from airpath.core.errors import InputError

MAX_LINES = 100_000
NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.I | re.ASCII)
# Two spaces part cells that may hold one.
SEPARATORS = ("\t", ";", ",", "  ", " ")

_COMMENT = re.compile(r'[ \t"]*(%|//|#(?!N/A|[A-Z/0]+[!?]))')
_MISSING = {"", "nan", "-nan", "inf", "-inf", "na", "n/a", "#n/a", "null", "-", "--", "---", "mm"}
_MAYBE_THOUSANDS = re.compile(r"[-+\N{MINUS SIGN}]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[-+]?\d{1,3}([.,'\s]\d{3})+([.,]\d+)?")
_WORD = re.compile(r'"[^"]*"|[^\s(\[]+(?: ?[(\[][^)\]]{0,40}[)\]])?|\S+')


@dataclass(frozen=True)
class Marks:
    """What a table shows of its decimal mark, which settles `1,234` and `1.234`.

    Any other number can be read only one way.
    """

    comma_is_decimal: bool = False
    has_commas: bool = False

    def having_seen(self, cells: Iterable[str], separator: str) -> "Marks":
        commas = [cell for cell in cells if "," in cell and NUMBER.fullmatch(cell)]
        # Spreadsheets part cells with semicolons where the comma marks decimals.
        shown = separator == ";" or not all(map(_MAYBE_THOUSANDS.fullmatch, commas))
        return Marks(self.comma_is_decimal or shown, self.has_commas or bool(commas))

    def plain(self, cell: str) -> str:
        """A number as Python spells it. Other text is unchanged."""
        if not NUMBER.fullmatch(cell):
            return cell
        if self.has_commas and _MAYBE_THOUSANDS.fullmatch(cell):
            if "." in cell:
                raise InputError(f"the point in {cell!r} may mark thousands, among decimal commas")
            if not self.comma_is_decimal:
                raise InputError(
                    f"the comma in {cell!r} may mark decimals or thousands; write "
                    f"{cell.replace(',', '')} or {cell.replace(',', '.')}"
                )
        return cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")


def number(cell: str, meaning: str = "", allow_missing: bool = False) -> float:
    """A cell that `Marks.plain` has seen. One that says it has no value is NaN, if allowed."""
    if NUMBER.fullmatch(cell) and "," not in cell and cell.isascii():
        return float(cell)
    if allow_missing and cell.casefold() in _MISSING:
        return nan
    advice = "; write it with no thousands separator" if _GROUPED.fullmatch(cell) else ""
    found = f"{cell[:40]!r} is not a number{advice}" if cell or meaning else "no value"
    raise InputError(f"{meaning} {found}".lstrip())


def is_comment(line: str) -> bool:
    """A spreadsheet's `#DIV/0!` is none: it stands where a value should."""
    return bool(_COMMENT.match(line))


def split(line: str, separator: str) -> list[str]:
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


def rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and cells, without comments and empty rows, and with plain numbers.

    No header shows the separator, and people mix them in these files, so any of them parts the
    cells, as does `=`. A comma does so unless semicolons, tabs or quotes already do.
    """
    if text.count("\n") > MAX_LINES:
        raise InputError(f"line {MAX_LINES + 1}: over the limit of {MAX_LINES} lines")
    marks, table = Marks(), []
    for line_number, line in enumerate(text.split("\n"), 1):
        if not is_comment(line):
            cells, separator = _loose_cells(line.partition("#")[0].strip())
            if any(cells):
                marks = marks.having_seen(cells, separator)
                table.append((line_number, cells))
    for line_number, cells in table:
        with located(f"line {line_number}"):
            cells = [marks.plain(cell) for cell in cells]
        yield line_number, cells


def _loose_cells(line: str) -> tuple[list[str], str]:
    if ";" in line.rstrip(";"):
        separator = ";"
    else:
        separator = "\t" if "\t" in line and not re.search(r",\s|\s,", line) else ","
    if separator == ",":
        line = re.sub(r'("[^",]*,[^",]*")|"[^"]*"|,', _comma_as_separator, line)
    return re.split(r"\s*[;=]\s*|\s+", line.replace('"', "").strip(",; \t")), separator


def _comma_as_separator(found: re.Match[str]) -> str:
    is_number = found[1] and NUMBER.fullmatch(found[1].strip('"'))
    return found[0] if is_number else found[0].replace(",", ";")


@contextmanager
def located(place: object, joint: str = ":") -> Iterator[None]:
    """Say where an `InputError` arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}{joint} {error}") from None
