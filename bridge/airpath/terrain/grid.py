"""Heights on a grid of latitude and longitude: the one form that every terrain file is put in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import ceil, cos, floor, radians, sqrt
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from airpath.core.frames import wrap_deg
from airpath.core.geo import METRES_PER_DEGREE

Array = NDArray[Any]
Sampler = Callable[[Array, Array], Array]
"""From latitudes and longitudes, which broadcast, to elevations. NaN is no data."""

MAX_POINTS = 6_000_000
# Each format has its own number for a hole, and all of them are outside this.
_LOWEST_M, _HIGHEST_M = -500.0, 9000.0
_CHUNK_POINTS = 50_000
_ON_A_POINT = 1e-3


class Box(NamedTuple):
    """In degrees. Longitude runs on past 180, so that east is always the greater."""

    south: float
    west: float
    north: float
    east: float

    def nearest_lon(self, lon_deg: float) -> float:
        """The same meridian, numbered as this box numbers it."""
        middle = (self.west + self.east) / 2
        return lon_deg + 360 * round((middle - lon_deg) / 360)

    def widened(self, by_m: float) -> "Box":
        lat_deg = by_m / METRES_PER_DEGREE
        lon_deg = lat_deg / cos(radians(min(max(-self.south, self.north), 89)))
        return Box(
            self.south - lat_deg, self.west - lon_deg, self.north + lat_deg, self.east + lon_deg
        )

    def overlap(self, other: "Box") -> "Box | None":
        """`other`'s longitudes may be a whole turn away."""
        middle = (other.west + other.east) / 2
        turn = self.nearest_lon(middle) - middle
        south, north = max(self.south, other.south), min(self.north, other.north)
        west, east = max(self.west, other.west + turn), min(self.east, other.east + turn)
        return Box(south, west, north, east) if south < north and west < east else None

    def tiles(self) -> list[tuple[int, int]]:
        """The south-west corners of the one-degree squares that it touches."""
        return [
            (lat, round(wrap_deg(lon)))
            for lat in range(floor(self.south), ceil(self.north))
            for lon in range(floor(self.west), ceil(self.east))
        ]


def tile_name(lat_deg: int, lon_deg: int) -> str:
    return f"{'NS'[lat_deg < 0]}{abs(lat_deg):02d}{'EW'[lon_deg < 0]}{abs(lon_deg):03d}"


def with_holes(heights_m: Array) -> Array:
    """As single precision, with NaN for what cannot be a height."""
    heights_m = heights_m.astype(np.float32)
    heights_m[(heights_m < _LOWEST_M) | (heights_m > _HIGHEST_M)] = np.nan
    return heights_m


def interpolate(values: Array, row: Array, column: Array, reach: float = 0.5) -> Array:
    """Bilinear. A point's value holds for `reach` cells past the edge, and beyond that is NaN."""

    def between(at: Array, count: int) -> tuple[Array, Array, Array, Array]:
        held = np.clip(at, 0, count - 1)
        # A place that is on a point must not take a neighbour's hole.
        held = np.where(abs(held - held.round()) < _ON_A_POINT, held.round(), held)
        low, inside = held.astype(int), abs(at - held) <= reach + _ON_A_POINT
        return low, np.ceil(held).astype(int), held - low, inside

    i, next_i, up, in_rows = between(row, values.shape[0])
    j, next_j, across, in_columns = between(column, values.shape[1])
    first = values[i, j] + (values[i, next_j] - values[i, j]) * across
    second = values[next_i, j] + (values[next_i, next_j] - values[next_i, j]) * across
    return np.where(in_rows & in_columns, first + (second - first) * up, np.nan)


@dataclass(frozen=True, eq=False)
class HeightGrid:
    heights_m: Array
    """Above sea level, from the south-west corner; NaN is a hole."""
    south_deg: float
    west_deg: float
    row_deg: float
    column_deg: float
    source_spacing_m: float
    """That of the finest file that it was made from."""

    @property
    def spacing_m(self) -> float:
        return self.row_deg * METRES_PER_DEGREE

    @property
    def box(self) -> Box:
        rows, columns = self.heights_m.shape
        north_deg = self.south_deg + (rows - 1) * self.row_deg
        east_deg = self.west_deg + (columns - 1) * self.column_deg
        return Box(self.south_deg, self.west_deg, north_deg, east_deg)

    def place(self, lat_deg: Any, lon_deg: Any) -> tuple[Any, Any]:
        """As a row and a column."""
        half_deg = (self.box.east - self.west_deg) / 2
        east_deg = wrap_deg(lon_deg - self.west_deg - half_deg) + half_deg
        return (lat_deg - self.south_deg) / self.row_deg, east_deg / self.column_deg

    def elevation_m(self, lat_deg: Any, lon_deg: Any, reach: float = 0.5) -> Array:
        return interpolate(self.heights_m, *self.place(lat_deg, lon_deg), reach)

    def filled(self) -> Self:
        """With the nearest known height in every hole."""
        holes = np.isnan(self.heights_m)
        if not holes.any():
            return self
        from scipy.ndimage import distance_transform_edt

        nearest = distance_transform_edt(holes, return_distances=False, return_indices=True)
        return replace(self, heights_m=self.heights_m[tuple(nearest)])


def sampled(
    sample: Sampler,
    box: Box,
    steps_deg: tuple[float, float],
    source_spacing_m: float,
    anchor_deg: tuple[float, float] = (0.0, 0.0),
) -> HeightGrid:
    """The points within `box` of a lattice through `anchor_deg`, thinned to `MAX_POINTS`."""
    points = (box.north - box.south) * (box.east - box.west) / (steps_deg[0] * steps_deg[1])
    thinning = max(ceil(sqrt(points / MAX_POINTS)), 1)
    row_deg, column_deg = (step * thinning for step in steps_deg)

    def axis(low: float, high: float, anchor: float, step: float) -> Array:
        first = ceil((low - anchor) / step - _ON_A_POINT)
        last = max(floor((high - anchor) / step + _ON_A_POINT), first + 1)
        return anchor + step * np.arange(first, last + 1)

    lats = axis(box.south, box.north, anchor_deg[0], row_deg)
    lons = axis(box.west, box.east, anchor_deg[1], column_deg)
    heights_m = np.empty((len(lats), len(lons)), np.float32)
    chunk = max(_CHUNK_POINTS // len(lons), 1)
    for start in range(0, len(lats), chunk):
        heights_m[start : start + chunk] = sample(lats[start : start + chunk, None], lons[None])
    corner = float(lats[0]), float(lons[0])
    return HeightGrid(heights_m, *corner, row_deg, column_deg, source_spacing_m)


def regridded(sample: Sampler, box: Box, spacing_m: float, wanted: Box) -> HeightGrid:
    """A grid in metres, at twice its resolution so that little is rounded off its peaks.

    The lattice depends only on `wanted`, so that neighbouring files share it.
    """
    row_deg = spacing_m / 2 / METRES_PER_DEGREE
    column_deg = row_deg / cos(radians((wanted.south + wanted.north) / 2))
    return sampled(sample, box, (row_deg, column_deg), spacing_m)


def cut(source: HeightGrid, box: Box) -> HeightGrid | None:
    """The part in `box` of a grid that is as a file holds it."""
    if not (part := box.overlap(source.box)):
        return None

    def sample(lat_deg: Array, lon_deg: Array) -> Array:
        row, column = source.place(lat_deg, lon_deg)
        rows, columns = source.heights_m.shape
        i, j = np.clip(row.round(), 0, rows - 1), np.clip(column.round(), 0, columns - 1)
        return with_holes(source.heights_m[i.astype(int), j.astype(int)])

    anchor_deg = source.south_deg, box.nearest_lon(source.west_deg)
    return sampled(sample, part, (source.row_deg, source.column_deg), source.spacing_m, anchor_deg)


def merged(grids: Sequence[HeightGrid]) -> HeightGrid:
    """On the finest one's lattice. Where they overlap the finer wins, and then the first."""
    finest, *others = grids = sorted(grids, key=lambda grid: round(grid.source_spacing_m, 2))
    if not others:
        return finest

    def sample(lat_deg: Array, lon_deg: Array) -> Array:
        found = finest.elevation_m(lat_deg, lon_deg)
        for other in others:
            found = np.where(np.isnan(found), other.elevation_m(lat_deg, lon_deg), found)
        return found

    souths, wests, norths, easts = zip(*(grid.box for grid in grids), strict=True)
    return sampled(
        sample,
        Box(min(souths), min(wests), max(norths), max(easts)),
        (finest.row_deg, finest.column_deg),
        finest.source_spacing_m,
        (finest.south_deg, finest.west_deg),
    )
