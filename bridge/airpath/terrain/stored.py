"""The part of a terrain that a run folder keeps, and that a campaign sends to its workers."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from airpath.core.errors import InputError
from airpath.terrain.grid import MAX_POINTS, HeightGrid, with_holes

SUFFIX = ".npz"
STORED_NAME = f"terrain{SUFFIX}"
_PLACE = ("south_deg", "west_deg", "row_deg", "column_deg", "source_spacing_m")
_MAX_BYTES = 8 * MAX_POINTS


def stored_bytes(grid: HeightGrid) -> bytes:
    """The same grid gives the same bytes."""
    file = BytesIO()
    place = np.array([getattr(grid, name) for name in _PLACE])
    np.savez_compressed(file, heights_m=grid.heights_m, place=place)
    return file.getvalue()


def read_stored(path: Path) -> HeightGrid:
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
                raise ValueError
        with np.load(path) as arrays:
            grid = HeightGrid(with_holes(arrays["heights_m"]), *map(float, arrays["place"]))
        rows, columns = grid.heights_m.shape
        if min(rows, columns) > 1 and grid.row_deg > 0 < grid.column_deg:
            return grid
    except (ValueError, TypeError, KeyError, MemoryError):
        pass
    raise InputError("not a terrain that Airpath saved")
