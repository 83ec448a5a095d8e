"""Decoding telemetry logs: MAVLink 1 and 2 packets, each after an 8-byte time stamp."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pymavlink.dialects.v20 import ardupilotmega as mavlink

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
)

_STAMP_BYTES = 8
_V1, _V2 = 0xFE, 0xFD
_V1_HEADER, _V2_HEADER, _CRC_BYTES, _SIGNATURE_BYTES = 6, 10, 2, 13
_SHORTEST = _STAMP_BYTES + _V1_HEADER + _CRC_BYTES + 1
# Microseconds since 1970 start with these two bytes until the year 2112.
_LATEST_STAMP = (0, 15)
_GROUND_STATION = mavlink.MAV_COMP_ID_MISSIONPLANNER
# Ground stations send these too, by the thousand.
_SHARED = ("PARAM_", "MISSION_", "FILE_")


def decode_tlog(path: Path, wanted: Wanted) -> Records:
    """The wanted messages of the vehicle that sent most of them, timed from the first packet."""
    tables, warnings = _split(path, mapped(path), wanted)
    tables = _of_main_vehicle(tables, warnings)
    return Records(path, tables, warnings)


def _split(path: Path, data: Bytes, wanted: Wanted) -> tuple[dict[str, Columns], list[str]]:
    starts = np.concatenate([np.zeros(0, np.int64), *_candidates(data)])
    is_v2 = data[starts + _STAMP_BYTES] == _V2
    signed = is_v2 & (data[starts + _STAMP_BYTES + 2] & 1 == 1)
    header = np.where(is_v2, _V2_HEADER, _V1_HEADER).astype(np.uint8)
    ends = starts + _STAMP_BYTES + header + data[starts + _STAMP_BYTES + 1] + _CRC_BYTES
    ends[signed] += _SIGNATURE_BYTES
    whole = chained(starts, ends, len(data)) if len(starts) else np.zeros(0, bool)
    if not whole.any():
        raise InputError(
            f"{path}: not a DataFlash log, a telemetry log, an Airpath run or a CSV with time_s"
        )
    lost = int(starts[whole][0] + np.maximum(starts[whole][1:] - ends[whole][:-1], 0).sum())
    warnings = damage(lost, int(ends[whole][-1]), len(data))

    # The checksum decides from here on, so a packet beside a damaged one is kept.
    starts, header = starts[ends <= len(data)], header[ends <= len(data)]
    low_id = data[starts + _STAMP_BYTES + np.where(header == _V2_HEADER, 7, 5)]
    kinds = {kind.msgname: kind for kind in mavlink.mavlink_map.values()}
    tables = {}
    for name, fields in wanted.items():
        rows = low_id == kinds[name].id % 256
        tables[name] = _decode(data, starts[rows], header[rows], kinds[name], fields)
    return tables, warnings


def _candidates(data: Bytes) -> list[Offsets]:
    found = []
    for start, piece in chunks(data, _SHORTEST - 1):
        marker = piece[_STAMP_BYTES : _STAMP_BYTES + 1 - _SHORTEST]
        at = np.flatnonzero((marker == _V1) | (marker == _V2))
        stamped = (piece[at] == _LATEST_STAMP[0]) & (piece[at + 1] <= _LATEST_STAMP[1])
        found.append(start + at[stamped])
    return found


def _decode(
    data: Bytes, starts: Offsets, header: Bytes, kind: Any, keep: Collection[str]
) -> Columns:
    layout = _layout(kind)
    payloads = np.zeros((len(starts), layout.itemsize), np.uint8)
    senders, sound = np.zeros(len(starts)), np.zeros(len(starts), bool)
    shapes = 256 * header.astype(int) + data[starts + _STAMP_BYTES + 1]
    # MAVLink 2 drops a payload's trailing zeros, so one type comes in several lengths.
    for shape in np.unique(shapes).tolist():
        rows, (head, length) = shapes == shape, divmod(shape, 256)
        packets = gather(data, starts[rows] + _STAMP_BYTES, head + length + _CRC_BYTES)
        sent_crc = packets[:, -2] + 256 * packets[:, -1].astype(int)
        sound[rows] = _crc(packets[:, 1:-_CRC_BYTES], kind.crc_extra) == sent_crc
        kept = min(length, layout.itemsize)
        payloads[rows, :kept] = packets[:, head : head + kept]
        system_at = 5 if head == _V2_HEADER else 3
        senders[rows] = 256.0 * packets[:, system_at] + packets[:, system_at + 1]
    fields = columns_of(payloads[sound].view(layout).ravel()[list(keep)], {})
    stamps_us = gather(data, starts[sound], _STAMP_BYTES).view(">u8").ravel()
    return fields | {"offset": starts[sound], "time_s": stamps_us / 1e6, "sender": senders[sound]}


def _layout(kind: Any) -> np.dtype[np.void]:
    parts = re.findall(r"(\d*)(\w)", kind.unpacker.format)
    formats = [
        f"S{n or 1}" if code in "sc" else f"({n},)<{code}" if n else f"<{code}" for n, code in parts
    ]
    return np.dtype(list(zip(kind.ordered_fieldnames, formats, strict=True)))


def _crc(rows: Bytes, extra: int) -> NDArray[np.uint16]:
    """MAVLink's X.25 checksum of each row."""
    crc: NDArray[Any] = np.full(len(rows), 0xFFFF, np.uint16)
    for byte in (*rows.T, extra):
        mixed = (crc ^ byte) & 0xFF
        mixed = (mixed ^ (mixed << 4)) & 0xFF
        crc = (crc >> 8) ^ (mixed << 8) ^ (mixed << 3) ^ (mixed >> 4)
    return crc


def _of_main_vehicle(tables: dict[str, Columns], warnings: list[str]) -> dict[str, Columns]:
    """Ground stations, radios, gimbals and other aircraft share the link."""
    streams = [t["sender"] for name, t in tables.items() if not name.startswith(_SHARED)]
    every = np.concatenate(streams).astype(int)
    if not len(every):
        return {}
    main = np.bincount(every).argmax()
    others = {int(sender) // 256 for sender in np.unique(tables["VFR_HUD"]["sender"])}
    if others := others - {main // 256}:
        warnings.append(f"read system {main // 256}; the log also holds system {min(others)}")
    first = min((t["offset"][0], t["time_s"][0]) for t in tables.values() if len(t["offset"]))
    kept = {}
    for name, table in tables.items():
        table["time_s"] -= first[1]
        rows = table["sender"] == main
        if "target_system" in table:
            rows |= table["target_system"] == main // 256
        elif name == "PARAM_VALUE":
            # Having fetched them as a file, MAVProxy logs them under a ground station's component.
            system, component = np.divmod(table["sender"], 256)
            rows |= (component == _GROUND_STATION) & ~np.isin(system, list(others))
        kept[name] = {column: values[rows] for column, values in table.items()}
    return kept
