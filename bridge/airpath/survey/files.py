"""A survey's two files in a run folder: the photos as a table, and the coverage as a map."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from airpath.core.files import write_text
from airpath.core.geo import Home
from airpath.survey.camera import Photo
from airpath.survey.coverage import Coverage

PHOTOS, COVERAGE = "photos.csv", "coverage.npz"
_ARRAYS = ("footprints_m", "north_m", "east_m", "counts")
_CORNERS = ("front_left", "front_right", "back_right", "back_left")


def write_survey(folder: Path, photos: Sequence[Photo], coverage: Coverage, home: Home) -> None:
    places = ("", *(f"{corner}_" for corner in _CORNERS))
    degrees = (f"{place}{axis}_deg" for place in places for axis in ("lat", "lon"))
    lines = [",".join((*Photo._fields, *degrees))]
    for photo, corners_m in zip(photos, coverage.footprints_m.tolist(), strict=True):
        spots = (home.to_lat_lon(*spot_m) for spot_m in (photo[1:3], *corners_m))
        cells = (*(f"{v:.2f}" for v in photo), *(f"{v:.7f}" for spot in spots for v in spot))
        lines.append(",".join(cells))
    write_text(folder / PHOTOS, "\n".join(lines) + "\n")
    np.savez_compressed(folder / COVERAGE, **{name: getattr(coverage, name) for name in _ARRAYS})


def read_coverage(folder: Path) -> Coverage | None:
    """Without its figures, which are among the run's metrics."""
    if not (folder / COVERAGE).is_file():
        return None
    with np.load(folder / COVERAGE) as arrays:
        return Coverage({}, *(arrays[name] for name in _ARRAYS))
