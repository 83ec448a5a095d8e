"""SRTM's .hgt: one square degree of big-endian heights, which only its name places."""

import re
from math import isqrt

import numpy as np

from airpath.core.errors import InputError
from airpath.terrain.grid import Box, HeightGrid, cut

_CORNER = re.compile(r"([NS])(\d\d)_?([EW])(\d{3})", re.IGNORECASE)


def named_tile(name: str) -> Box | None:
    """The square that a name such as N44W072 stands for."""
    if not (found := _CORNER.search(name)):
        return None
    south = int(found[2]) * (-1 if found[1] in "Ss" else 1)
    west = int(found[4]) * (-1 if found[3] in "Ww" else 1)
    return Box(south, west, south + 1, west + 1)


def read_hgt(content: bytes, name: str, box: Box) -> HeightGrid | None:
    if not (tile := named_tile(name)):
        raise InputError("an .hgt file's name must give its south-west corner, as N44W072.hgt does")
    side = isqrt(len(content) // 2)
    if side < 2 or 2 * side * side != len(content):
        raise InputError(
            f"{len(content)} bytes is not a square of heights, such as 1201 or 3601 a side; "
            "the file may be cut short"
        )
    heights_m, step_deg = np.frombuffer(content, ">i2").reshape(side, side)[::-1], 1 / (side - 1)
    return cut(HeightGrid(heights_m, tile.south, tile.west, step_deg, step_deg, 0.0), box)
