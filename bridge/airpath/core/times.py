"""A table's time column, in seconds from its first row: counts, clock times, or dates and times."""

import re
from contextlib import suppress
from datetime import date

import numpy as np

from airpath.core.columns import Array, Column
from airpath.core.unit_names import TIME, fold

_DAY_S = 86_400
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_STAMP = re.compile(
    r"(?:(?P<date>[a-z\d][-a-z\d/., ]{4,20}?\d)(?:,? +|[t_]))?"
    r"(?P<first>\d\d?):(?P<second>\d\d)(?::(?P<third>\d\d))?(?P<fraction>[.,]\d+)?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt|(?P<zone>[-+]\d\d):?(?P<zone_minutes>\d\d)?)?",
    re.ASCII,
)
_COMPACT = re.compile(r"((?:19|20)\d\d)([01]\d)([0-3]\d)[t_]?(\d\d)(\d\d)(\d\d(?:\.\d+)?)?z?")
_DATE_ALONE = re.compile(r"\d+([-/.])\w+\1\d+")
# Unix time, from 2001 to 2128, shows its unit by its size.
_UNIX_S = (1e9, 5e9)


def elapsed_s(column: Column) -> Array:
    """Where the file could mean two things, this refuses it and says how to settle which."""
    first = column.cells[0].lower()
    if ":" in first or _COMPACT.fullmatch(first) or _DATE_ALONE.fullmatch(first):
        return _from_stamps(column)
    counts = column.numbers()
    with np.errstate(over="ignore", invalid="ignore"):
        elapsed: Array = (counts - counts[0]) * _unit_s(column, counts)
    if not np.isfinite(elapsed).all():
        raise column.error(int(np.isfinite(elapsed).argmin()), "is too large")
    return elapsed


def _unit_s(column: Column, counts: Array) -> float:
    if column.unit_among(TIME):
        return column.scale(TIME)
    if fold(column.name) in TIME:
        return TIME[fold(column.name)]
    for unit_s in (1.0, 1e-3, 1e-6, 1e-9):
        if _UNIX_S[0] < counts[0] * unit_s < _UNIX_S[1]:
            return unit_s
    step = float(np.median(np.diff(counts))) if len(counts) > 1 else 1.0
    # A spreadsheet writes a date as days since 1900; 0.009 of a day is 13 minutes.
    if 25_000 < counts[0] < 80_000 and step < 0.009:
        raise column.error(0, "may be in days or seconds; put (d) or (s) after the heading")
    # Slow loggers step by whole or half minutes, and fast ones often count milliseconds.
    if step >= 20 and step % 30:
        raise column.error(
            0,
            f"steps by {step:g}, which may not be seconds; put (s), (ms) or (us) after the heading",
        )
    return 1.0


def _from_stamps(column: Column) -> Array:
    stamps = [_stamp(column, row) for row in range(len(column.cells))]
    dates = [stamp["date"] for stamp in stamps]
    if any(dates) and not all(dates):
        raise column.error(dates.index(None), "has no date, where other rows have one")
    clock_s = np.array([_clock_s(column, row, stamp) for row, stamp in enumerate(stamps)])
    if any(dates):
        days = _days(column, dates)
        midnights_s = [_DAY_S * (days[text] - days[dates[0]]) for text in dates]
        return np.asarray(clock_s - clock_s[0] + midnights_s)
    in_minutes = _counts_minutes(column, stamps[0])
    if not (in_minutes or stamps[0]["third"] or stamps[0]["half"] or "h" in column.unit.lower()):
        with_a_step_of_one = len(stamps) > 1 and np.median(np.diff(clock_s)) == 60
        if with_a_step_of_one:
            raise column.error(
                0, "may be hours or minutes; put (hh:mm) or (mm:ss) after the heading"
            )
    # With no date, a clock that falls back by most of its face has gone round.
    face_s = 3600 if in_minutes else _DAY_S
    turns = np.cumsum(np.diff(clock_s, prepend=clock_s[0]) < -face_s / 2)
    return np.asarray(clock_s - clock_s[0] + face_s * turns)


def _stamp(column: Column, row: int) -> re.Match[str]:
    text = column.cells[row].lower()
    if compact := _COMPACT.fullmatch(text):
        text = "{}-{}-{} {}:{}:{}".format(*compact.groups("00"))
    elif _DATE_ALONE.fullmatch(text):
        text += " 00:00"  # As spreadsheets write midnight.
    if stamp := _STAMP.fullmatch(text):
        return stamp
    raise column.error(row, f"{column.cells[row]!r:.40} is not a time like 2012-06-07 12:45:00.05")


def _counts_minutes(column: Column, stamp: re.Match[str]) -> bool:
    """Spreadsheets show a time with a fraction as `45:00.1`."""
    is_marked = stamp["fraction"] or column.unit.lower().startswith("mm:")
    return bool(is_marked and not stamp["third"] and not stamp["date"])


def _clock_s(column: Column, row: int, stamp: re.Match[str]) -> float:
    hours, minutes, seconds = (int(stamp[part] or 0) for part in ("first", "second", "third"))
    if _counts_minutes(column, stamp):
        hours, minutes, seconds = 0, hours, minutes
    if hours > (12 if stamp["half"] else 24) or minutes > 59 or seconds > 60:
        raise column.error(row, f"{column.cells[row]!r:.40} is not a time of day")
    if stamp["half"]:
        hours = hours % 12 + 12 * (stamp["half"] == "pm")
    if zone := stamp["zone"]:
        hours -= int(zone)
        minutes -= int(zone[0] + (stamp["zone_minutes"] or "0"))
    fraction = float((stamp["fraction"] or "0").replace(",", "."))
    return 3600 * hours + 60 * minutes + seconds + fraction


def _days(column: Column, dates: list[str]) -> dict[str, int]:
    """Each date's day number, in the one order of day, month and year that fits them all."""
    distinct = dict.fromkeys(dates)
    readings = [
        {text: _day(text, order) for text in distinct} for order in _orders(column, dates[0])
    ]
    whole = [days for days in readings if all(days.values())]
    if not whole:
        best = max(readings, key=lambda days: sum(map(bool, days.values())))
        wrong = next(text for text in distinct if not best[text])
        raise column.error(dates.index(wrong), f"{wrong!r} is not a date like 2012-06-07")
    if any(days != whole[0] for days in whole):
        raise column.error(
            0,
            f"the date {dates[0]!r} is ambiguous: the day or the month may come first; put "
            "(dd/mm/yyyy) or (mm/dd/yyyy) after the heading",
        )
    return whole[0]


def _orders(column: Column, text: str) -> tuple[str, ...]:
    if re.match(r"\d{4}", text):
        return ("ymd",)
    if stated := re.match(r"(d)+\W(m)+\W(y)|(m)+\W(d)+\W(y)|(y)+\W(m)+\W(d)", column.unit.lower()):
        return ("".join(stated.groups("")),)
    if re.search("[a-z]", text):
        return ("mdy",) if text[0].isalpha() else ("dmy",)
    # No country writes the month first between points.
    return ("dmy",) if "." in text else ("dmy", "mdy")


def _day(text: str, order: str) -> int:
    """0 for what is no date in this order."""
    with suppress(ValueError, OverflowError):
        parts = dict(zip(order, re.findall(r"[a-z]+|\d+", text), strict=True))
        month = _MONTHS.index(parts["m"][:3]) + 1 if parts["m"].isalpha() else int(parts["m"])
        year = int(parts["y"]) + (2000 if len(parts["y"]) == 2 else 0)
        return date(year, month, int(parts["d"])).toordinal()
    return 0
