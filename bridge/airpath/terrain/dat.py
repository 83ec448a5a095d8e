"""ArduPilot's terrain database: a .DAT file for each square degree, as on the aircraft's SD card.

A file is a list of blocks of 28 by 32 heights, which overlap their neighbours by four. Height
(i, j) of the file is i spacings north and j east of the degree's corner, on ArduPilot's flat earth.
"""

from binascii import crc_hqx
from collections.abc import Iterator
from math import cos, inf, radians
from pathlib import Path
from typing import Any

import numpy as np

from airpath.core.errors import InputError
from airpath.core.geo import METRES_PER_DEGREE, degrees_to_metres, metres_to_degrees
from airpath.terrain.grid import (
    MAX_POINTS,
    Array,
    Box,
    HeightGrid,
    interpolate,
    regridded,
    tile_name,
    with_holes,
)

_ROWS, _COLUMNS, _ROW_STRIDE, _COLUMN_STRIDE, _PATCH = 28, 32, 24, 28, 4
_PATCHES = _ROWS * _COLUMNS // _PATCH**2
_BLOCK = np.dtype(
    [
        *(("bitmap", "<u8"), ("lat", "<i4"), ("lon", "<i4")),
        *(("crc", "<u2"), ("version", "<u2"), ("spacing", "<u2")),
        ("heights", "<i2", (_ROWS, _COLUMNS)),
        *(("row", "<u2"), ("column", "<u2"), ("tile_lon", "<i2"), ("tile_lat", "i1")),
        # From 4.7 on, a block without it stops arming as expired. It is outside the checksum.
        ("minor_version", "u1"),
        ("padding", "V226"),
    ]
)
_CRC_AT, _CRC_END = 16, 1821
_MAX_BLOCKS = 40_000


def _crc(block: Any) -> int:
    data = block.tobytes()
    return crc_hqx(data[:_CRC_AT] + b"\0\0" + data[_CRC_AT + 2 : _CRC_END], 0)


def read_dat(content: bytes, _: str, box: Box) -> HeightGrid | None:
    """An aircraft fills in only the blocks near where it has flown; the rest are holes."""
    blocks = np.frombuffer(content, _BLOCK, len(content) // _BLOCK.itemsize)
    used = np.flatnonzero((blocks["bitmap"] != 0) & (blocks["version"] == 1))
    first = next((blocks[at] for at in used if blocks[at]["crc"] == _crc(blocks[at])), None)
    if first is None or not first["spacing"]:
        raise InputError("it holds no block of ArduPilot's terrain data")
    corner, spacing_m = (int(first["tile_lat"]), int(first["tile_lon"])), int(first["spacing"])
    if not (part := box.overlap(Box(*corner, corner[0] + 1, corner[1] + 1))):
        return None
    rows, columns = _blocks_under(part, corner, spacing_m)
    if len(rows) * len(columns) * _ROWS * _COLUMNS > 4 * MAX_POINTS:
        raise InputError(f"a spacing of {spacing_m} m is too fine for a mission this large")
    shape = (len(rows) * _ROW_STRIDE + _PATCH, len(columns) * _COLUMN_STRIDE + _PATCH)
    heights_m = np.full(shape, np.nan, np.float32)
    for block in (blocks[at] for at in used):
        row, column = int(block["row"]), int(block["column"])
        wanted = row in rows and column in columns and block["spacing"] == spacing_m
        if wanted and block["crc"] == _crc(block):
            bits = block["bitmap"] >> np.arange(_PATCHES, dtype=np.uint64) & np.uint64(1)
            known = bits.reshape(-1, _COLUMNS // _PATCH).repeat(_PATCH, 0).repeat(_PATCH, 1)
            i, j = rows.index(row) * _ROW_STRIDE, columns.index(column) * _COLUMN_STRIDE
            place = heights_m[i : i + _ROWS, j : j + _COLUMNS]
            np.copyto(place, with_holes(block["heights"]), where=known > 0)

    def sample(lat_deg: Array, lon_deg: Array) -> Array:
        north_m, east_m = degrees_to_metres(*corner, lat_deg, lon_deg)
        row = north_m / spacing_m - rows.start * _ROW_STRIDE
        return interpolate(heights_m, row, east_m / spacing_m - columns.start * _COLUMN_STRIDE)

    return regridded(sample, part, spacing_m, box)


def _blocks_under(part: Box, corner: tuple[int, int], spacing_m: int) -> tuple[range, range]:
    lats, lons = np.array([[part.south], [part.north]]), np.array([part.west, part.east])
    north_m, east_m = degrees_to_metres(*corner, lats, lons)

    def span(metres: Array, stride: int) -> range:
        numbers = np.maximum(metres, 0) // (stride * spacing_m)
        return range(int(numbers.min()), int(numbers.max()) + 1)

    return span(north_m, _ROW_STRIDE), span(east_m, _COLUMN_STRIDE)


def write_database(grid: HeightGrid, folder: Path, spacing_m: int) -> None:
    """The files that the firmware reads from `folder`, which must hold none of them yet.

    It will not arm until it has whole blocks all round itself, and the format cannot mark a hole,
    so there it gets the nearest known height. A flight ends if it goes there.
    """
    filled = grid.filled()
    parts = list(_parts(grid.box, spacing_m))
    folder.mkdir(parents=True, exist_ok=True)
    for corner, rows, columns in parts:
        with (folder / f"{tile_name(*corner)}.DAT").open("xb") as file:
            for row in rows:
                file.seek(
                    (row * _blocks_a_row(corner, spacing_m) + columns.start) * _BLOCK.itemsize
                )
                file.write(_blocks(filled, corner, spacing_m, row, columns).tobytes())


def check_spacing(grid: HeightGrid, spacing_m: float) -> None:
    if (
        spacing_m < 1
        or sum(len(rows) * len(columns) for _, rows, columns in _parts(grid.box, int(spacing_m)))
        > _MAX_BLOCKS
    ):
        raise InputError(
            f"TERRAIN_SPACING {spacing_m:g} is too fine for a terrain this large: raise it, or "
            "lower the scenario's terrain_margin_m"
        )


def _parts(box: Box, spacing_m: int) -> Iterator[tuple[tuple[int, int], range, range]]:
    box = box.widened(_COLUMNS * spacing_m)
    for corner in box.tiles():
        if part := box.overlap(Box(*corner, corner[0] + 1, corner[1] + 1)):
            rows, columns = _blocks_under(part, corner, spacing_m)
            yield corner, rows, columns[: _blocks_a_row(corner, spacing_m) - columns.start]


def _blocks_a_row(corner: tuple[int, int], spacing_m: int) -> int:
    width_m = METRES_PER_DEGREE * cos(radians(corner[0])) + 2 * _COLUMNS * spacing_m
    return int(width_m / (_COLUMN_STRIDE * spacing_m))


def _blocks(
    grid: HeightGrid, corner: tuple[int, int], spacing_m: int, row: int, columns: range
) -> Array:
    north = row * _ROW_STRIDE + np.arange(_ROWS)[:, None]
    east = np.array(columns)[:, None, None] * _COLUMN_STRIDE + np.arange(_COLUMNS)
    lat_deg, lon_deg = metres_to_degrees(*corner, north * spacing_m, east * spacing_m)
    blocks = np.zeros(len(columns), _BLOCK)
    blocks["heights"] = grid.elevation_m(lat_deg, lon_deg, reach=inf).round()
    blocks["lat"], blocks["lon"] = np.round(lat_deg[0, 0] * 1e7), np.round(lon_deg[:, 0, 0] * 1e7)
    blocks["bitmap"], blocks["version"], blocks["minor_version"] = 2**_PATCHES - 1, 1, 1
    blocks["spacing"], blocks["row"], blocks["column"] = spacing_m, row, columns
    blocks["tile_lat"], blocks["tile_lon"] = corner
    blocks["crc"] = [_crc(block) for block in blocks]
    return blocks
