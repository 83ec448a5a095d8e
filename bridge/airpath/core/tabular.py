"""A table of results, as the terminal and the reports both show it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import isfinite

MISSING = "-"


class Link(str):
    """Text that a page shows as a link."""

    href: str

    @classmethod
    def to(cls, href: str, text: str) -> "Link":
        link = cls(text)
        link.href = href
        return link


@dataclass(frozen=True)
class Tabular:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""
    marked: Collection[int] = ()
    """The rows that must stand out, because something is wrong in them."""

    def is_numeric(self, column: int) -> bool:
        """Whether a column holds figures, which read best aligned right."""
        cells = [row[column] for row in self.rows if row[column] not in ("", MISSING)]
        return all(cell.lstrip("+-±")[:1].isdigit() and len(cell) < 24 for cell in cells)


def figure(value: float | None, spec: str = ".2f", unit: str = "") -> str:
    """A number for a cell; what was not measured is a dash."""
    if value is None or not isfinite(value):
        return MISSING
    return f"{value:{spec}} {unit}".rstrip()
