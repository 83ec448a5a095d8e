"""The ground that a run was flown over."""

from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np

from airpath.core.cells import located
from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.run.folder import INPUTS, TRUTH
from airpath.run.record import read_record
from airpath.run.truth import truth_blocks
from airpath.terrain import Ground
from airpath.terrain.grid import Array
from airpath.terrain.stored import STORED_NAME, read_stored


class GroundPatch(NamedTuple):
    north_m: Array
    east_m: Array
    """From home, evenly spaced and rising."""
    height_m: Array
    """By north and then east, on the datum of the truth's `height_m`. NaN is no data."""


def run_ground(folder: Path) -> Ground | None:
    """None for a run over level ground."""
    record, path = read_record(folder), folder / INPUTS / STORED_NAME
    if not record.scenario.get("terrain"):
        return None
    if not path.is_file():
        raise InputError(f"{path}: the run's terrain is missing")
    with located(path):
        return Ground(Home(*record.home), read_stored(path))


def ground_around_track(
    folder: Path, margin_m: float = 1000.0, most_a_side: int = 200
) -> GroundPatch | None:
    """A grid to draw, at most twice as fine as the terrain's. None over level ground."""
    if not (ground := run_ground(folder)) or not ground.grid:
        return None
    low_m, high_m = np.zeros(2), np.zeros(2)
    for block in truth_blocks(folder / TRUTH, ("north_m", "east_m")):
        spots_m = np.c_[block["north_m"], block["east_m"]]
        low_m, high_m = np.fmin.reduce([low_m, *spots_m]), np.fmax.reduce([high_m, *spots_m])
    low_m, high_m = low_m - margin_m, high_m + margin_m
    step_m = max(ground.grid.spacing_m / 2, (high_m - low_m).max() / (most_a_side - 1))
    north_m, east_m = (
        np.linspace(low, high, min(ceil((high - low) / step_m) + 1, most_a_side))
        for low, high in zip(low_m, high_m, strict=True)
    )
    return GroundPatch(north_m, east_m, ground.heights_m(north_m[:, None], east_m))
