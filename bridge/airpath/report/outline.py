"""A run's `truth.csv` in about the same memory however long the flight, with its peaks kept."""

from pathlib import Path

import numpy as np

from airpath.logs.series import Array
from airpath.report.timeline import extremes
from airpath.run.truth import CHANNELS, truth_blocks

_MAX_ROWS = 8000
_BLOCK_ROWS = 2000


def read_outline(path: Path, rows: int) -> dict[str, Array]:
    """Each interval's highest and lowest values. `rows` is about how many the file holds."""
    width = 2 * -(-rows // _MAX_ROWS) if rows > _MAX_ROWS else 1
    parts: dict[str, list[Array]] = {name: [np.zeros(0)] for name in CHANNELS}
    for block in truth_blocks(path, CHANNELS, width * max(1, _BLOCK_ROWS // width)):
        for name, values in block.items():
            parts[name].append(values if width == 1 else values[extremes(values, width)])
    return {name: np.concatenate(values) for name, values in parts.items()}
