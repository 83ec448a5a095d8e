"""Decoding DataFlash logs, binary and text, by the FMT records that they carry."""

from array import array
from collections.abc import Collection
from pathlib import Path
from struct import calcsize
from typing import Any

import numpy as np
from pymavlink.DFReader import FORMAT_TO_STRUCT

from airpath.core.errors import InputError
from airpath.logs.records import (
    Bytes,
    Columns,
    Offsets,
    Records,
    Wanted,
    chained,
    chunks,
    columns_of,
    damage,
    gather,
    mapped,
    text_of,
)

HEADER = b"\xa3\x95"
_FMT_TYPE = 128
_FMT = np.dtype("S2, u1, u1, u1, S4, S16, S64")
_CLOCKS = {"TimeUS": 1e-6, "TimeMS": 1e-3}
_TEXT_CODES = "nNZ"


def decode_binary(path: Path, wanted: Wanted) -> Records:
    return Records(path, *_split(path, mapped(path), wanted))


def _split(path: Path, data: Bytes, wanted: Wanted) -> tuple[dict[str, Columns], list[str]]:
    starts = np.concatenate(
        [
            start + np.flatnonzero((piece[:-2] == HEADER[0]) & (piece[1:-1] == HEADER[1]))
            for start, piece in chunks(data, 2)
        ]
    )
    types = data[starts + 2]
    formats = _formats(data, starts[(types == _FMT_TYPE) & (starts + _FMT.itemsize <= len(data))])
    lengths = np.zeros(256, np.uint8)
    for number, (_, length, _, _) in formats.items():
        lengths[number] = length
    ends = starts + lengths[types]
    whole = (ends > starts) & chained(starts, ends, len(data))
    if not whole.any():
        raise InputError(f"{path}: holds no whole DataFlash record")
    starts, ends, types = starts[whole], ends[whole], types[whole]
    tables = {
        name: _decode(data, starts[types == number], length, codes, names, wanted[name])
        for number, (name, length, codes, names) in formats.items()
        if name in wanted
    }
    lost = int(starts[0] + np.maximum(starts[1:] - ends[:-1], 0).sum())
    return tables, damage(lost, int(ends[-1]), len(data))


def _formats(data: Bytes, offsets: Offsets) -> dict[int, tuple[str, int, str, list[str]]]:
    """Each type's name, length, field codes and field names, from definitions that add up."""
    formats: dict[int, tuple[str, int, str, list[str]]] = {
        _FMT_TYPE: ("FMT", _FMT.itemsize, "", [])
    }
    rows = gather(data, offsets, _FMT.itemsize).view(_FMT).ravel()
    for _, _, number, length, *texts in rows.tolist():
        name, codes, names = map(text_of, texts)
        if set(codes) <= set(FORMAT_TO_STRUCT) and 3 + sum(map(_size, codes)) == length:
            formats.setdefault(number, (name, length, codes, names.split(",")))
    return formats


def _size(code: str) -> int:
    return calcsize("<" + FORMAT_TO_STRUCT[code][0])


def _decode(
    data: Bytes, offsets: Offsets, length: int, codes: str, names: list[str], keep: Collection[str]
) -> Columns:
    layout, scales, position = {}, {}, 3
    for name, code in zip(names, codes, strict=False):
        packed, scale, _ = FORMAT_TO_STRUCT[code]
        if (name in keep or name in _CLOCKS) and _is_text(name) == (code in _TEXT_CODES + "a"):
            layout[name] = (f"S{_size(code)}" if _is_text(name) else f"<{packed}", position)
            scales[name] = scale or 1.0
        position += _size(code)
    kinds, places = ([entry[i] for entry in layout.values()] for i in (0, 1))
    shape: Any = {"names": list(layout), "formats": kinds, "offsets": places, "itemsize": length}
    rows = gather(data, offsets, length).view(np.dtype(shape)).ravel()
    return _timed(columns_of(rows, scales) | {"offset": offsets})


def _is_text(name: str) -> bool:
    return name in ("Name", "Message", "FWS")


def _timed(table: Columns) -> Columns:
    for name, seconds in _CLOCKS.items():
        if name in table:
            table["time_s"] = table.pop(name) * seconds
    # Old GPS records give the time of week as TimeMS, and the autopilot's clock as T.
    if "T" in table:
        table["time_s"] = table.pop("T") * 1e-3
    return table


class _TextTable:
    """Collects one message type from a text log."""

    def __init__(self, names: list[str], keep: Collection[str]) -> None:
        kept = {name: at for at, name in enumerate(names) if name in keep or name in _CLOCKS}
        self._count = len(names)
        # A message has commas of its own. Anywhere else, one too many would shift the columns.
        self._splits = len(names) - 1 if names and _is_text(names[-1]) else -1
        self._numeric = {name: at for name, at in kept.items() if not _is_text(name)}
        self._texts: dict[str, tuple[int, list[bytes]]] = {
            name: (at, []) for name, at in kept.items() if _is_text(name)
        }
        self._numbers = array("d")

    def add(self, line_number: int, fields: str) -> bool:
        cells = fields.split(",", self._splits)
        if len(cells) != self._count:
            return False
        try:
            self._numbers.extend([line_number, *(float(cells[i]) for i in self._numeric.values())])
        except ValueError:
            return False
        for at, texts in self._texts.values():
            texts.append(cells[at].strip()[:256].encode())
        return True

    def columns(self) -> Columns:
        numbers = np.asarray(self._numbers).reshape(-1, 1 + len(self._numeric))
        table: Columns = dict(zip(("offset", *self._numeric), numbers.T, strict=True))
        return _timed(table | {name: np.array(v, "S") for name, (_, v) in self._texts.items()})


def decode_text(path: Path, wanted: Wanted) -> Records:
    tables: dict[str, _TextTable] = {}
    bad_lines, warnings = array("L"), []
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            kind, _, fields = line.partition(",")
            if kind in tables:
                if not tables[kind].add(number, fields):
                    bad_lines.append(number)
            elif kind.endswith("FMT"):
                cells = [cell.strip() for cell in fields.split(",")]
                if len(cells) > 4 and cells[2] in wanted:
                    names = [name for name in cells[4:] if name]
                    tables.setdefault(cells[2], _TextTable(names, wanted[cells[2]]))
    if bad_lines:
        warnings.append(
            f"the log is damaged or cut short, or has decimal commas: {len(bad_lines)} line(s) "
            f"that do not fit their FMT were skipped, the first being line {bad_lines[0]}"
        )
    return Records(path, {kind: table.columns() for kind, table in tables.items()}, warnings)
