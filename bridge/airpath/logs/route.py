"""Where a logged flight started, where it went, and the mission that it held."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import nan
from typing import NamedTuple

import numpy as np

from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.logs.series import Array, Trace, resample
from airpath.mission import Item, Mission
from airpath.mission.model import MAX_ITEMS, checked_item

MISSION, FENCE, RALLY = range(3)
"""MAVLink's numbers for the three lists."""


class Listed(NamedTuple):
    """One entry of a mission, fence or rally list, as it was when it was logged."""

    time_s: float
    kind: int
    total: float
    """The list's length, or NaN if this record does not say."""
    seq: float
    """NaN in a record that gives only the length."""
    command: float = 0.0
    frame: float = 0.0
    values: Sequence[float] = ()
    """The four parameters, latitude, longitude and altitude."""


def find_home(places: Sequence[Trace], takeoff_s: float, heading_deg: float) -> Home | None:
    """From the first of `places` that has one: the last set by then, or else the first after."""
    for time_s, values in places:
        rows = np.flatnonzero(np.isfinite(values).all(axis=1) & values[:, :2].any(axis=1))
        if len(rows):
            earlier = rows[time_s[rows] <= takeoff_s]
            lat_deg, lon_deg, alt_m = values[earlier[-1] if len(earlier) else rows[0]].tolist()
            heading_deg = round(float(np.nan_to_num(heading_deg)), 1)
            with suppress(InputError):
                return Home(round(lat_deg, 7), round(lon_deg, 7), round(alt_m, 2), heading_deg)
    return None


def track(time_s: Array, places: Trace, home: Home) -> dict[str, Array]:
    """North and east of home, from latitudes and longitudes. Both are zero before a fix."""
    lat_deg, lon_deg = places.values[:, :2].T
    fixed = (np.abs(lat_deg) <= 90) & (np.abs(lon_deg) <= 180) & (lat_deg != 0)
    pairs = zip(lat_deg[fixed].tolist(), lon_deg[fixed].tolist(), strict=True)
    offsets_m = np.fromiter((home.to_north_east(*pair) for pair in pairs), np.dtype((float, 2)))
    north_m, east_m = (resample(time_s, places.time_s[fixed], part) for part in offsets_m.T)
    return {"north_m": north_m, "east_m": east_m}


def find_mission(
    records: Iterable[Listed], until_s: float, home: Home | None
) -> tuple[Mission | None, list[str]]:
    """The lists as they stood at `until_s`, or else as they were downloaded later; and warnings."""
    records, lists, warnings = list(records), [], []
    for kind, name in ((MISSION, "mission"), (FENCE, "fence"), (RALLY, "rally list")):
        alike = [record for record in records if record.kind == kind]
        entries = _whole([record for record in alike if not record.time_s > until_s])
        entries = _whole(alike) if entries is None else entries
        items: tuple[Item, ...] = ()
        try:
            # A mission's first entry is home.
            items = tuple(map(_item, (entries or [])[kind == MISSION :]))
        except InputError as error:
            warnings.append(f"the log's {name} cannot be used: {error}")
        if entries is None and any(record.seq > 0 for record in alike):
            warnings.append(f"the log holds only part of its {name}")
        lists.append(items)
    items, fence, rally = lists
    return Mission(items, home, fence, rally) if items else None, warnings


def _whole(records: Sequence[Listed]) -> list[Listed] | None:
    total, entries = nan, dict[float, Listed]()
    for record in records:
        if 0 <= record.total <= MAX_ITEMS and record.total != total:
            total, entries = record.total, {}
        entries[record.seq] = record
    if np.isnan(total) or not all(seq in entries for seq in range(int(total))):
        return None
    return [entries[seq] for seq in range(int(total))]


def _item(entry: Listed) -> Item:
    # MAVLink writes NaN for a parameter that is left unset.
    p1, p2, p3, p4, lat_deg, lon_deg, alt_m = np.nan_to_num(entry.values).tolist()
    *params, alt_m = (float(f"{value:.7g}") for value in (p1, p2, p3, p4, alt_m))
    values = [*params, round(lat_deg, 7), round(lon_deg, 7), alt_m]
    return checked_item(entry.command, entry.frame, values, True)
