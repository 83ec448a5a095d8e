"""QGC WPL 110: what Mission Planner and MAVProxy save for missions, fences and rally points."""

import re
from collections.abc import Iterator
from itertools import islice

from airpath.core.cells import located, number, rows
from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.mission.commands import FENCES, Command
from airpath.mission.model import Item, Mission, check_count, checked_item, renumber_jumps

_COLUMNS = (
    *("sequence", "current", "frame", "command"),
    *("param1", "param2", "param3", "param4", "latitude", "longitude", "altitude", "autocontinue"),
)
_HEADER = re.compile(r"QGC WPL (\d+)", re.IGNORECASE)
_MAX_TITLE_ROWS = 200
_HOME_COMMANDS = (0, Command.NAV_WAYPOINT, Command.DO_SET_HOME)


def parse_wpl(text: str) -> Mission:
    home = None
    items: list[Item] = []
    labels: list[float | None] = []
    fence: list[Item] = []
    rally: list[Item] = []
    for index, (line, cells) in enumerate(_body(text)):
        with located(f"line {line}"):
            label, item = _parse_row(cells)
            if item.command in FENCES:
                fence.append(item)
            elif item.command == Command.NAV_RALLY_POINT:
                rally.append(item)
            elif index == 0 and label == 0 and item.command in _HOME_COMMANDS:
                home = Home(item.lat_deg, item.lon_deg, item.alt_m) if item.has_position else None
            else:
                items.append(item)
                labels.append(label)
            check_count(len(items) + len(fence) + len(rally))
    in_order = labels == list(range(1, len(labels) + 1))
    notices = () if in_order else ("the items are renumbered from 1 in the order of their lines",)
    return Mission(renumber_jumps(items, labels), home, tuple(fence), tuple(rally), notices)


def _body(text: str) -> Iterator[tuple[int, list[str]]]:
    """The rows after the header. Titles may stand above it."""
    table = rows(text)
    for line, cells in islice(table, _MAX_TITLE_ROWS):
        if header := _HEADER.fullmatch(" ".join(cells)):
            if header[1] != "110":
                raise InputError(f"line {line}: QGC WPL version {header[1]} is not 110")
            return table
        if cells[0].isdigit() and len(cells) == len(_COLUMNS):
            break
    raise InputError("line 1: neither a waypoint file, which starts with QGC WPL 110, nor a .plan")


def _parse_row(cells: list[str]) -> tuple[float, Item]:
    if len(cells) != len(_COLUMNS):
        raise InputError(f"expected 12 columns ({', '.join(_COLUMNS)}) but found {len(cells)}")
    label, _, frame, command, *values, autocontinue = (
        # MAVLink writes NaN for a parameter that is left unset.
        0.0 if column.startswith("param") and cell.lower() == "nan" else number(cell, column)
        for column, cell in zip(_COLUMNS, cells, strict=True)
    )
    return label, checked_item(command, frame, values, bool(autocontinue))
