"""What surrounds a flight: its waypoints, its fences, the ground and a dock."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from airpath.logs.series import Array
from airpath.mission import Command, Item, Mission
from airpath.mission.commands import PLACES
from airpath.mission.site import Site
from airpath.report.view.packing import pack
from airpath.run.record import Waypoint

Heights = Callable[[Array, Array], Array]
"""The ground's, at metres north and east of home. NaN where there is no data."""

_POLYGONS = {
    Command.NAV_FENCE_POLYGON_VERTEX_INCLUSION: True,
    Command.NAV_FENCE_POLYGON_VERTEX_EXCLUSION: False,
}
_CIRCLES = {Command.NAV_FENCE_CIRCLE_INCLUSION: True, Command.NAV_FENCE_CIRCLE_EXCLUSION: False}
# Bits of FENCE_TYPE, and the firmware's defaults.
_CEILING, _CIRCLE = 1, 2
_CEILING_M, _RADIUS_M = 100.0, 300.0
_MAX_FENCES = 100
_LINES, _FINEST_M, _MARGIN_M, _HORIZON_M = 160, 8.0, 400.0, 6000.0


@dataclass(frozen=True)
class Fence:
    corners_m: Sequence[tuple[float, float]]
    inside: bool
    """Whether the aircraft must stay within it."""
    top_m: float | None


@dataclass(frozen=True)
class World:
    waypoints: Sequence[Waypoint] = ()
    fences: Sequence[Fence] = ()
    heights: Heights | None = field(default=None, compare=False)
    dock: Mapping[str, Any] | None = None
    """The scenario's table, with its place filled in."""


def waypoints_of(mission: Mission, site: Site) -> list[Waypoint]:
    spots = (
        (seq, item, site.spot_m(item))
        for seq, item in enumerate(mission.items, start=1)
        if item.command in PLACES and item.has_position
    )
    return [Waypoint(seq, at.real, at.imag, site.height_m(item, at)) for seq, item, at in spots]


def fences_of(items: Sequence[Item], params: Mapping[str, float], site: Site) -> list[Fence]:
    """A mission's polygons and circles, and the circle round home that the parameters set."""
    is_on = params.get("FENCE_ENABLE") or params.get("FENCE_AUTOENABLE")
    kinds = int(params.get("FENCE_TYPE", 0)) if is_on else 0
    top_m = params.get("FENCE_ALT_MAX", _CEILING_M) if kinds & _CEILING else None
    outlines = list(_outlines(items, site))[:_MAX_FENCES]
    if kinds & _CIRCLE:
        outlines.append((_circle(0j, params.get("FENCE_RADIUS", _RADIUS_M)), True))
    return [
        Fence([(round(at.real, 2), round(at.imag, 2)) for at in spots], inside, top_m)
        for spots, inside in outlines
    ]


def _outlines(items: Sequence[Item], site: Site) -> Iterator[tuple[list[complex], bool]]:
    corners: list[complex] = []
    for item in items:
        if item.command in _CIRCLES:
            yield _circle(site.spot_m(item), item.params[0]), _CIRCLES[Command(item.command)]
        elif item.command in _POLYGONS:
            corners.append(site.spot_m(item))
            if len(corners) >= item.params[0]:
                yield corners, _POLYGONS[Command(item.command)]
                corners = []


def _circle(centre_m: complex, radius_m: float) -> list[complex]:
    return list((centre_m + radius_m * np.exp(2j * np.pi * np.arange(72) / 72)).tolist())


def terrain_of(heights: Heights, north_m: Array, east_m: Array) -> dict[str, Any]:
    """A grid under those places, finest at the first and the last, where the aircraft meets it."""
    norths_m, easts_m = _lines(north_m), _lines(east_m)
    height_m = heights(*(axis.ravel() for axis in np.meshgrid(norths_m, easts_m, indexing="ij")))
    grid = height_m.reshape(len(norths_m), len(easts_m))
    rows, columns = (np.isfinite(grid).any(axis=axis) for axis in (1, 0))
    kept = grid[rows][:, columns].ravel()
    packed = pack({"height_m": np.nan_to_num(kept, nan=np.nanmin(kept))}, {"height_m": 0.02})
    return {
        "north_m": norths_m[rows].tolist(),
        "east_m": easts_m[columns].tolist(),
        "heights": packed,
    }


def _lines(places_m: Array) -> Array:
    low_m, high_m = places_m.min() - _MARGIN_M, places_m.max() + _MARGIN_M
    step_m = max((high_m - low_m) / _LINES, _FINEST_M)
    beyond_m = np.cumsum(np.geomspace(step_m, max(step_m, _HORIZON_M / 20), 45))
    near_m = np.r_[0, np.geomspace(2, 2 * step_m, 9)]
    around_m = [place_m + sign * near_m for place_m in places_m[[0, -1]] for sign in (1, -1)]
    middle_m = np.arange(low_m, high_m, step_m)
    return np.unique(
        np.concatenate([low_m - beyond_m, middle_m, high_m + beyond_m, *around_m]).round(1)
    )
