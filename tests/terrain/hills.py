"""Made-up terrain whose height has a formula, and missions over it."""

from math import cos, radians

import numpy as np

from airpath.core.geo import Home
from airpath.terrain import Ground, HeightGrid

HOME = Home(44.5, -71.5, 500.0)
DEGREE_M = 111_318.845


def metres(lat_deg, lon_deg):
    """North and east of home, as ArduPilot reckons them."""
    shrink = np.cos(np.radians((lat_deg + HOME.lat_deg) / 2))
    return (lat_deg - HOME.lat_deg) * DEGREE_M, (lon_deg - HOME.lon_deg) * DEGREE_M * shrink


def ground(height_m, spacing_m=10.0, reach_m=1500.0):
    """`height_m` takes north and east."""
    row_deg = spacing_m / DEGREE_M
    column_deg = row_deg / cos(radians(HOME.lat_deg))
    steps = np.arange(-round(reach_m / spacing_m), round(reach_m / spacing_m) + 1)
    lats, lons = HOME.lat_deg + steps * row_deg, HOME.lon_deg + steps * column_deg
    heights_m = HOME.alt_m + height_m(*np.broadcast_arrays(*metres(lats[:, None], lons)))
    grid = HeightGrid(heights_m.astype("f4"), lats[0], lons[0], row_deg, column_deg, spacing_m)
    return Ground.under(HOME, grid)


def write_hgt(path, elevation_m, side=1201, corner=(44, -72)):
    """`elevation_m` takes latitude and longitude. The file starts at the north-west corner."""
    shares = np.linspace(0, 1, side)
    heights_m = elevation_m(corner[0] + shares[::-1, None], corner[1] + shares)
    np.broadcast_to(heights_m, (side, side)).round().astype(">i2").tofile(path)
    return path


def write_mission(path, *items):
    """Each item is a command, a frame, north, east, an altitude, and maybe a first parameter."""
    rows = [f"0\t1\t0\t16\t0\t0\t0\t0\t{HOME.lat_deg}\t{HOME.lon_deg}\t{HOME.alt_m}\t1"]
    for seq, (command, frame, north_m, east_m, alt_m, *first) in enumerate(items, 1):
        lat_deg, lon_deg = HOME.to_lat_lon(north_m, east_m)
        params = "\t".join(map(str, [*first, 0, 0, 0, 0][:4]))
        rows.append(f"{seq}\t0\t{frame}\t{command}\t{params}\t{lat_deg}\t{lon_deg}\t{alt_m}\t1")
    path.write_text("\n".join(["QGC WPL 110", *rows]) + "\n")
    return path
