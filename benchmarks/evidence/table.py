"""The rows of evidence, as Markdown."""

from collections.abc import Sequence
from typing import NamedTuple

HEAD = ["| Subject | Quantity | Measured | Airpath | Error | Target | |", "|---" * 7 + "|"]
START, END = "<!-- make evidence -->", "<!-- end of make evidence -->"


class Row(NamedTuple):
    quantity: str
    measured: str
    model: str
    error: str
    target: str = ""
    met: bool | None = None
    """None for a row that has no target."""


def percent(share: float) -> str:
    return f"{100 * share:+z.1f} %"


def points_row(quantity: str, measured: float, model: float, within: float | None = None) -> Row:
    """For two changes that are each a share of something, with a target in percentage points."""
    error = 100 * (model - measured)
    target = (f"{within:g} points", bool(abs(error) <= within)) if within else ()
    return Row(quantity, percent(measured), percent(model), f"{error:+z.1f} points", *target)


def subject_lines(title: str, rows: Sequence[Row], note: str) -> list[str]:
    verdicts = {None: "", True: "Met", False: "**Missed**"}
    table = ["| " + " | ".join([title, *row[:-1], verdicts[row.met]]) + " |" for row in rows]
    return [*table, f"- **{title}.** {' '.join(note.split())}"]


def lines_of(title: str, block: str) -> list[str]:
    """A subject's lines in a block that was written earlier."""
    starts = (f"| {title} |", f"- **{title}.**")
    return [line for line in block.splitlines() if line.startswith(starts)]


def markdown(lines: Sequence[str]) -> str:
    rows, notes = ([line for line in lines if line[0] == mark] for mark in "|-")
    return "\n".join([*HEAD, *rows, "", *notes])
