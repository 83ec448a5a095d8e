"""What the binary readers share: finding whole records in bulk, and putting them on one clock.

pymavlink supplies the formats. Its own readers build an object for each message, which takes
minutes on a long log, and they stop at the first damaged record.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import repeat
from math import nan
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.ndimage import median_filter

from airpath.core.errors import InputError
from airpath.logs.parameters import ParamHistory
from airpath.logs.series import MAX_DURATION_S, Array, Mask, Trace, gaps, grid, hold, resample
from airpath.logs.table import Message

Bytes = NDArray[np.uint8]
Offsets = NDArray[np.int64]
Columns = dict[str, NDArray[Any]]
"""One message type's fields by name, with each record's `offset` in the file and its `time_s`."""
Wanted = Mapping[str, Collection[str]]
"""The fields to decode, by message type."""

_CHUNK_BYTES = 2**24
_CLOCK_SLACK_S = 10.0
_LONGEST_PAUSE_S = 600.0


def mapped(path: Path) -> Bytes:
    return np.asarray(np.memmap(path, np.uint8, "r"))


def chunks(data: Bytes, overlap: int) -> Iterator[tuple[int, Bytes]]:
    """Pieces small enough to search without copying the whole file."""
    for start in range(0, len(data) - overlap, _CHUNK_BYTES):
        yield start, data[start : start + _CHUNK_BYTES + overlap]


def gather(data: Bytes, offsets: Offsets, length: int) -> Bytes:
    """`length` bytes from each offset, one row each."""
    if not len(offsets):
        return np.zeros((0, length), np.uint8)
    return sliding_window_view(data, length)[offsets]


def chained(starts: Offsets, ends: Offsets, size: int) -> NDArray[np.bool_]:
    """Which candidates follow one record and lead to another, as a chance match does not."""
    following = np.minimum(np.searchsorted(starts, ends), len(starts) - 1)
    meets = starts[following] == ends
    preceded = starts == 0
    preceded[following[meets]] = True
    return np.asarray(preceded & (meets | (size - ends < 32)) & (ends <= size))


def damage(lost_bytes: int, last_end: int, size: int) -> list[str]:
    warnings = []
    if lost_bytes:
        warnings.append(f"the log is damaged: {lost_bytes} bytes inside it were skipped")
    if last_end < size:
        warnings.append("the log stops inside a record: it was cut short, or the power went off")
    return warnings


def text_of(raw: bytes) -> str:
    return raw.partition(b"\0")[0].decode(errors="replace")


def rows_where(table: Columns, rows: Mask) -> Columns:
    """Empty if there are none."""
    if rows.all():
        return dict(table)
    return {column: values[rows] for column, values in table.items()} if rows.any() else {}


def merged(first: Columns, second: Columns) -> Columns:
    """Two tables with the same fields, in the file's order."""
    order = np.argsort(np.r_[first["offset"], second["offset"]])
    return {name: np.concatenate([values, second[name]])[order] for name, values in first.items()}


def trace_of(table: Columns, *names: str, scale: float | Array = 1.0) -> Trace | None:
    """These fields as they were logged, less the records whose time is damaged."""
    if not {"time_s", *names} <= set(table):
        return None
    values = table[names[0]] if len(names) == 1 else np.transpose([table[x] for x in names])
    values = values if np.all(scale == 1.0) else values * scale
    timed = np.isfinite(table["time_s"])
    if timed.all():
        return Trace(table["time_s"], values)
    return Trace(table["time_s"][timed], values[timed]) if timed.any() else None


@dataclass
class Records:
    """The messages that Airpath uses from one log."""

    path: Path
    tables: dict[str, Columns]
    warnings: list[str]
    time_s: Array = field(init=False)
    gaps: Mask = field(init=False)

    def __post_init__(self) -> None:
        self.tables = {name: table for name, table in self.tables.items() if len(table["offset"])}
        timed = [table for table in self.tables.values() if "time_s" in table]
        times_s = self._mend_clock(timed) if timed else np.zeros(0)
        if not np.isfinite(times_s).any():
            raise InputError(f"{self.path}: holds no flight data; is it empty or cut short?")
        start_s, end_s = np.nanmin(times_s), np.nanmax(times_s)
        if end_s - start_s > MAX_DURATION_S:
            raise InputError(f"{self.path}: longer than the limit of {MAX_DURATION_S // 3600} h")
        self.time_s = grid(start_s, end_s)
        self.gaps = gaps(self.time_s, times_s)

    def _mend_clock(self, timed: list[Columns]) -> Array:
        """Drop time stamps that disagree with their neighbours, and close up restarts."""
        order = np.argsort(np.concatenate([table["offset"] for table in timed]))
        stamps_s = np.concatenate([table["time_s"] for table in timed])[order]
        clock_s = median_filter(np.nan_to_num(stamps_s, posinf=0, neginf=0), 9, mode="mirror")
        stamps_s[~(np.abs(stamps_s - clock_s) < _CLOCK_SLACK_S)] = nan
        steps_s = np.diff(clock_s, prepend=clock_s[0])
        jumps = (steps_s < -_CLOCK_SLACK_S) | (steps_s > _LONGEST_PAUSE_S)
        if jumps.any():
            self.warnings.append(
                f"the log's clock jumps {jumps.sum()} time(s), as at a restart; "
                f"each jump is shown as a gap of {_CLOCK_SLACK_S:g} s"
            )
            stamps_s += np.cumsum(np.where(jumps, _CLOCK_SLACK_S - steps_s, 0))
        mended = np.empty_like(stamps_s)
        mended[order] = stamps_s
        edges = np.cumsum([len(table["offset"]) for table in timed])[:-1]
        for table, time_s in zip(timed, np.split(mended, edges), strict=True):
            table["time_s"] = time_s
        return mended

    def select(self, name: str, **equal: float) -> Columns:
        """A type's records with these field values. A field that it lacks counts as 0."""
        table = self.tables.get(name, {})
        rows = np.ones(len(table.get("offset", ())), bool)
        for column, value in equal.items():
            rows &= table.get(column, 0) == value
        return rows_where(table, rows)

    def signal(self, table: Columns, *names: str, scale: float = 1.0) -> Array:
        """The first of the named fields that this firmware logs, on the common clock."""
        for name in names:
            if name in table and "time_s" in table:
                return resample(self.time_s, table["time_s"], table[name] * scale)
        return np.broadcast_to(nan, self.time_s.shape)

    def state(self, table: Columns, name: str, before: float = nan) -> Array:
        if name not in table or "time_s" not in table:
            return np.full(len(self.time_s), nan)
        return hold(self.time_s, table["time_s"], table[name], before)

    def params(self, table: Columns, name: str, value: str) -> ParamHistory:
        names = [text_of(raw) for raw in table.get(name, ())]
        times_s = table.get("time_s", np.full(len(names), nan))
        return ParamHistory.of(zip(times_s, names, table.get(value, ()), strict=False))

    def messages(self, table: Columns, name: str, part: str) -> list[Message]:
        """A long text comes in parts, which the field `part` counts from 0."""
        messages: list[Message] = []
        columns = table.get("time_s", ()), table.get(name, ()), table.get(part, repeat(0))
        for time_s, raw, number in zip(*columns, strict=False):
            if number and messages:
                messages[-1] = messages[-1]._replace(text=messages[-1].text[:500] + text_of(raw))
            elif np.isfinite(time_s):
                messages.append(Message(round(float(time_s), 3), text_of(raw)))
        return messages


def columns_of(rows: NDArray[np.void], scales: Mapping[str, float]) -> Columns:
    """Packed records as columns: text and data as bytes, and numbers as scaled floats."""
    columns = {}
    for name in rows.dtype.names or ():
        values = rows[name]
        is_bytes = values.dtype.kind == "S" or (values.ndim > 1 and values.dtype == np.uint8)
        columns[name] = values.copy() if is_bytes else values.astype(float) * scales.get(name, 1.0)
    return columns
