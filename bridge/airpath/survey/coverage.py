"""How many photos each piece of an area is in, how they overlap, and how sharp they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, sqrt

import numpy as np

from airpath.core.frames import wrap_deg
from airpath.survey.camera import CORNERS, CameraSpec, Photo, View
from airpath.terrain import Ground
from airpath.terrain.grid import Array

OUTSIDE = -1
_CELLS = 250_000
# A Fibonacci lattice: each point has a row and a column to itself, so overlaps come in fine steps.
_SAMPLES = (np.arange(610)[:, None] * np.array([1, 377]) % 610 + 0.5) / 305 - 1
_EDGES = np.concatenate([np.linspace(a, b, 8) for a, b in pairwise([*CORNERS, CORNERS[0]])])
_NEW_LINE_DEG = 60.0
_SIDE_SAMPLES, _NEIGHBOURS = 150, 80


@dataclass(frozen=True)
class Coverage:
    figures: dict[str, float]
    """By the metrics' names. One that cannot be had is left out."""
    footprints_m: Array
    """For each photo, its four corners' north and east."""
    north_m: Array
    east_m: Array
    counts: Array
    """Photos of each cell, by north and then east; `OUTSIDE` the area. Empty with no area."""


def measure_coverage(
    camera: CameraSpec, photos: Sequence[Photo], ground: Ground, areas_m: Sequence[Array]
) -> Coverage:
    """`areas_m` are polygons of north and east. Overlaps are of the photos taken over them."""
    views = [View(camera, photo, ground) for photo in photos]
    footprints_m = np.reshape([view.on_ground_m(CORNERS)[:, :2] for view in views], (-1, 4, 2))
    north_m, east_m = np.reshape([photo[1:3] for photo in photos], (-1, 2)).T
    counted = _within(areas_m, north_m, east_m) if areas_m else np.ones(len(photos), bool)
    figures = {"photos": float(len(photos)), **_overlaps(views, _lines(photos), counted)}
    if not areas_m:
        below = [view.on_ground_m(np.zeros((1, 2))) for view in views]
        middles_m = [view.pixel_m(at_m)[0] for view, at_m in zip(views, below, strict=True)]
        nothing = np.zeros(0)
        return Coverage(figures | _sharpness(middles_m), footprints_m, nothing, nothing, nothing)
    north_m, east_m, cell_m = _cells(areas_m)
    counts, pixels_m = _count(views, ground, north_m, east_m)
    inside = _within(areas_m, north_m[:, None], east_m)
    if inside.any():
        gaps = counts[inside] < camera.min_photos
        figures |= {
            "coverage": 1 - float(gaps.mean()),
            "gap_area_m2": float(gaps.sum() * cell_m**2),
        }
    figures |= _sharpness(pixels_m[inside & (counts > 0)])
    return Coverage(figures, footprints_m, north_m, east_m, np.where(inside, counts, OUTSIDE))


def _sharpness(pixels_m: Sequence[float] | Array) -> dict[str, float]:
    if not len(pixels_m):
        return {}
    return {"gsd_cm": 100 * float(np.median(pixels_m)), "max_gsd_cm": 100 * float(np.max(pixels_m))}


def _cells(areas_m: Sequence[Array]) -> tuple[Array, Array, float]:
    """Their centres, and their size."""
    corners_m = np.concatenate(areas_m)
    low_m, size_m = corners_m.min(axis=0), np.ptp(corners_m, axis=0)
    cell_m = max(sqrt(size_m.prod() / _CELLS), size_m.max() / 5000, 0.1)
    north_m, east_m = (
        low + cell_m * (np.arange(max(ceil(size / cell_m), 1)) + 0.5)
        for low, size in zip(low_m, size_m, strict=True)
    )
    return north_m, east_m, float(cell_m)


def _within(areas_m: Sequence[Array], north_m: Array, east_m: Array) -> Array:
    """By counting the edges that lie to the east."""
    found = np.zeros(np.broadcast_shapes(north_m.shape, east_m.shape), bool)
    for corners_m in areas_m:
        inside = np.zeros_like(found)
        for (n0, e0), (n1, e1) in pairwise([*corners_m, corners_m[0]]):
            if n0 != n1:
                crossing_m = e0 + (north_m - n0) * (e1 - e0) / (n1 - n0)
                inside ^= ((n0 > north_m) != (n1 > north_m)) & (east_m < crossing_m)
        found |= inside
    return found


def _count(
    views: Sequence[View], ground: Ground, north_m: Array, east_m: Array
) -> tuple[Array, Array]:
    """Each cell's number of photos, and its smallest pixel among them."""
    norths_m, easts_m = np.meshgrid(north_m, east_m, indexing="ij")
    places_m = np.dstack([norths_m, easts_m, -ground.heights_m(norths_m, easts_m)])
    counts, pixels_m = np.zeros(norths_m.shape, np.int32), np.full(norths_m.shape, np.inf)
    for view in views:
        edges_m = view.on_ground_m(_EDGES)[:, :2]
        spare_m = 0.05 * np.ptp(edges_m, axis=0)
        low_m, high_m = edges_m.min(axis=0) - spare_m, edges_m.max(axis=0) + spare_m
        rows = slice(*np.searchsorted(north_m, (low_m[0], high_m[0])))
        window = rows, slice(*np.searchsorted(east_m, (low_m[1], high_m[1])))
        seen = view.sees(places_m[window])
        counts[window] += seen
        best_m = pixels_m[window]
        best_m[seen] = np.minimum(best_m[seen], view.pixel_m(places_m[window][seen]))
    return counts, pixels_m


def _lines(photos: Sequence[Photo]) -> Array:
    """Each photo's line, by number. A line ends where the course leaves its mean."""
    numbers, courses = [], 0j
    for photo in photos:
        off_deg = wrap_deg(photo.course_deg - np.angle(courses, deg=True))
        turned = not courses or abs(off_deg) > _NEW_LINE_DEG
        courses = np.exp(1j * np.radians(photo.course_deg)) + (0 if turned else courses)
        numbers.append(turned)
    return np.cumsum(numbers)


def _overlaps(views: Sequence[View], lines: Array, counted: Array) -> dict[str, float]:
    """The share of a picture that is also in the next, and in the line that shares most of it."""
    chosen, figures = np.flatnonzero(counted).tolist(), {}
    forward = [
        views[at + 1].sees(views[at].on_ground_m(_SAMPLES)).mean()
        for at in chosen
        if at + 1 < len(views) and lines[at] == lines[at + 1]
    ]
    if forward:
        figures["forward_overlap"] = float(np.median(forward))
        figures["min_forward_overlap"] = float(min(forward))
    if len(set(lines[chosen])) > 1:
        places_m, side = np.array([view.at_m for view in views]), []
        for at in chosen[:: ceil(len(chosen) / _SIDE_SAMPLES)]:
            points_m, by_line = views[at].on_ground_m(_SAMPLES), dict[int, Array]()
            others = np.flatnonzero(lines != lines[at])
            nearest = np.linalg.norm(places_m[others] - places_m[at], axis=1).argsort()
            for other in others[nearest[:_NEIGHBOURS]].tolist():
                seen = views[other].sees(points_m)
                by_line[lines[other]] = seen | by_line.get(lines[other], seen)
            side.append(max(seen.mean() for seen in by_line.values()))
        figures["side_overlap"] = float(np.median(side))
    return figures
