"""Rows of the loose text tables that ground stations write and spreadsheets save again."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from airpath.core.errors import InputError

MAX_LINES = 100_000
NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)


def rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and cells, without `#` comments and empty rows.

    Tabs, spaces, commas or semicolons part the cells. Only between semicolons, or between tabs,
    is a comma a decimal mark. A table with both marks is refused, since one may group thousands.
    """
    if text.count("\n") > MAX_LINES:
        raise InputError(f"line {MAX_LINES + 1}: over the limit of {MAX_LINES} lines")
    marks: set[str] = set()
    for number, line in enumerate(text.split("\n"), 1):
        line = line.partition("#")[0].replace('"', "").strip()
        if ";" in line.rstrip(";") or ("\t" in line and not re.search(r",\s|\s,", line)):
            marks.update(re.findall(r"\d([.,])\d", line))
            if len(marks) > 1:
                raise InputError(
                    f"line {number}: numbers with points and with commas are mixed; "
                    "use one decimal mark and no thousands separator"
                )
            line = line.replace(",", ".")
        cells = re.split(r"\s*[,;=]\s*|\s+", line.strip(",; \t"))
        if any(cells):
            yield number, cells


def number(cell: str, meaning: str) -> float:
    if not NUMBER.fullmatch(cell):
        raise InputError(f"{meaning} {cell[:40]!r} is not a number")
    return float(cell)


@contextmanager
def located(place: object, joint: str = ":") -> Iterator[None]:
    """Say where an `InputError` arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}{joint} {error}") from None
