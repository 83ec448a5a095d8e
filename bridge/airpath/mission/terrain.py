"""Putting a mission on its terrain."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, floor
from pathlib import Path

import numpy as np

from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.mission.carry import carried_to
from airpath.mission.commands import MOVES, PLACES, TAKEOFFS
from airpath.mission.model import Item, Mission
from airpath.mission.order import Step
from airpath.mission.site import Site
from airpath.terrain import Box, Ground, HeightGrid, read_terrain
from airpath.terrain.grid import Array, tile_name

DEFAULT_MARGIN_M = 10_000.0
_SNAPS_A_DEGREE = 100
_SAME_ALTITUDE_M = 5.0
_MAX_SAMPLES = 20_000


def mission_box(mission: Mission, home: Home, margin_m: float = DEFAULT_MARGIN_M) -> Box:
    """Rounded outwards, so that missions which differ by little share one piece of terrain."""
    mission, box = carried_to(mission, home), Box(*(home.lat_deg, home.lon_deg) * 2)
    flown = (item for item in mission.items if item.command in PLACES - TAKEOFFS)
    places: list[Home | Item] = [home]
    places += (item for item in (*flown, *mission.rally) if item.has_position)
    lats, lons = [p.lat_deg for p in places], [box.nearest_lon(p.lon_deg) for p in places]
    box = Box(min(lats), min(lons), max(lats), max(lons)).widened(margin_m)
    rounded = (
        way(deg * _SNAPS_A_DEGREE) for way, deg in zip((floor, floor, ceil, ceil), box, strict=True)
    )
    return Box(*(snaps / _SNAPS_A_DEGREE for snaps in rounded))


def grid_under(
    mission: Mission, home: Home, terrain: Sequence[str | Path], margin_m: float
) -> HeightGrid:
    grid = read_terrain([Path(name) for name in terrain], mission_box(mission, home, margin_m))
    if not grid:
        raise InputError(
            f"the terrain has no data near home, {home.lat_deg:.5f}, {home.lon_deg:.5f}, which is "
            f"in the tile {tile_name(floor(home.lat_deg), floor(home.lon_deg))}"
        )
    return grid


def site_for(
    mission: Mission,
    home: Home,
    terrain: Sequence[str | Path] = (),
    margin_m: float = DEFAULT_MARGIN_M,
) -> tuple[Site, list[str]]:
    """With notices. Over a terrain, home's altitude becomes the terrain's."""
    if not terrain:
        return Site(home), []
    grid = grid_under(mission, home, terrain, margin_m)
    ground, notices = Ground.under(home, grid), []
    if abs(ground.home.alt_m - home.alt_m) > _SAME_ALTITUDE_M:
        notices.append(
            f"home is put on the terrain, at {ground.home.alt_m:.0f} m above sea level and not "
            f"{home.alt_m:.0f} m; altitudes above sea level stay as they are"
        )
    if grid.spacing_m > 1.5 * grid.source_spacing_m:
        notices.append(
            f"the area is so large that the terrain's {grid.source_spacing_m:.3g} m grid is "
            f"thinned to {grid.spacing_m:.3g} m, which can lose sharp peaks; a scenario's "
            "terrain_margin_m sets how much is kept around the mission"
        )
    return Site(ground.home, ground), notices


def profile(ground: Ground, start_m: complex, end_m: complex) -> tuple[Array, Array]:
    """Spots along a straight line, finer than the terrain's grid, and the ground under each."""
    assert ground.grid
    count = min(ceil(4 * abs(end_m - start_m) / ground.grid.spacing_m), _MAX_SAMPLES) + 1
    spots_m = np.linspace(start_m, end_m, max(count, 2))
    return spots_m, ground.heights_m(spots_m.real, spots_m.imag)


def require_terrain(steps: Sequence[Step], site: Site) -> None:
    """Refuse a mission whose legs cross a hole in the terrain, or leave it."""
    if not site.terrain:
        return
    moves = [step for step in steps if step.item.command in MOVES]
    legs = zip(pairwise([0j, *(step.spot_m for step in moves)]), moves, strict=True)
    seen = set()
    for leg, step in legs:
        if leg in seen:
            continue
        seen.add(leg)
        spots_m, ground_m = profile(site.terrain, *leg)
        for spot_m in spots_m[np.isnan(ground_m)]:
            why = site.terrain.why_unknown(spot_m.real, spot_m.imag)
            raise InputError(
                f"on the way to {step.label}, {why}; add a file that covers it with --terrain"
            )
