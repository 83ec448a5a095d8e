"""The ground around one home. The core computes it, so a prediction meets what a flight meets."""

from base64 import b64encode
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, isnan, log2
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.core.library import Call, CoreObject
from airpath.terrain.grid import Array, HeightGrid

_HOLE = 0xFFFF


@dataclass(frozen=True, eq=False)
class Ground:
    """Places are metres from home, and heights are above it. With no `grid` it is level."""

    home: Home
    grid: HeightGrid | None = None

    @classmethod
    def under(cls, home: Home, grid: HeightGrid) -> "Ground":
        """With home put on the terrain, whatever its altitude was."""
        alt_m = float(grid.elevation_m(np.array(home.lat_deg), np.array(home.lon_deg), 0.0))
        if isnan(alt_m):
            raise InputError(f"the terrain has no data at home, {_where(home, 0.0, 0.0)}")
        return cls(replace(home, alt_m=round(alt_m, 2)), grid)

    def core_keys(self) -> dict[str, Any]:
        """As `plugin/airpath/terrain.h` reads them."""
        if not (grid := self.grid):
            return {}
        lowest_m = float(np.nanmin(grid.heights_m))
        relief_m = max(float(np.nanmax(grid.heights_m)) - lowest_m, 1.0)
        # A power of two keeps whole metres exact.
        level_m = 2.0 ** ceil(log2(relief_m / (_HOLE - 1)))
        levels = np.empty(grid.heights_m.shape, ">u2")
        for row, heights_m in zip(levels, grid.heights_m, strict=True):
            row[:] = np.fmin(((heights_m - lowest_m) / level_m).round(), _HOLE)
        home_row, home_column = grid.place(self.home.lat_deg, self.home.lon_deg)
        return {
            "terrain": {
                **dict(zip(("rows", "columns"), levels.shape, strict=True)),
                "home_row": home_row,
                "home_column": home_column,
                "row_deg": grid.row_deg,
                "column_deg": grid.column_deg,
                "home_lat_deg": self.home.lat_deg,
                "level_m": level_m,
                "levels": b64encode(levels.data).decode(),
            }
        }

    @cached_property
    def _core(self) -> CoreObject:
        return CoreObject("ground", {"parked_height_m": 0.0, **self.core_keys()})

    @cached_property
    def _under(self) -> Call:
        return self._core.call("under")

    def height_m(self, spot_m: complex) -> float:
        """At one spot, north real and east imaginary. Past the data it holds the edge's height."""
        return self._under.one(spot_m.real, spot_m.imag)[0] if self.grid else 0.0

    def heights_m(self, north_m: ArrayLike, east_m: ArrayLike) -> Array:
        """NaN where there is no data."""
        found = self._under(north_m=north_m, east_m=east_m)
        return np.where(found["known"] > 0, found["height_m"], np.nan)

    def distances_m(self, from_ned_m: ArrayLike, unit_ned: ArrayLike, most_m: float) -> Array:
        """How far each ray goes before it meets the ground, or `most_m`."""
        ray = self._core.call("ray")
        return ray(from_ned_m=from_ned_m, unit_ned=unit_ned, most_m=most_m)["distance_m"]

    def why_unknown(self, north_m: float, east_m: float) -> str:
        """For a place that has no data."""
        assert self.grid
        rows, columns = self.grid.heights_m.shape
        row, column = self.grid.place(*self.home.to_lat_lon(north_m, east_m))
        inside = 0 <= row <= rows - 1 and 0 <= column <= columns - 1
        fault = "there is no terrain data" if inside else "the terrain data ends"
        return f"{fault} at {_where(self.home, north_m, east_m)}"


def _where(home: Home, north_m: float, east_m: float) -> str:
    lat_deg, lon_deg = home.to_lat_lon(north_m, east_m)
    return f"{lat_deg:.5f}, {lon_deg:.5f}"
