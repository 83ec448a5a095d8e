"""A wind record from a mast, lidar or sonic anemometer, as a frozen field.

Taylor's hypothesis turns time into distance: the mean wind carries the field past the sensor
unchanged. Left out: tilt correction, despiking, and the sensor's own response.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from math import atan2, cos, degrees, hypot, radians, sin
from pathlib import Path
from typing import Literal

import numpy as np

from airpath.core.columns import Column, read_columns
from airpath.core.errors import InputError
from airpath.core.frames import ZERO, Vec3
from airpath.core.units import FOOT_M, KNOT_M_S
from airpath.wind.normals import Array
from airpath.wind.scales import MAX_SPEED_M_S, check_range

Quantity = Literal["time", "distance", "u", "v", "w", "north", "east", "down", "speed", "direction"]

MIN_MEAN_M_S = 0.1
MOST_FILLED = 0.2

_HEADINGS = {
    "time": ["time_s", "timestamp", "datetime", "date/time", "time", "seconds", "t", "t_s"],
    "distance": ["s_m", "distance_m", "distance"],
    "u": ["u", "ux", "u_m_s"],
    "v": ["v", "uy", "v_m_s"],
    "w": ["w", "uz", "w_m_s", "up", "up_m_s", "vertical wind speed"],
    "north": ["north", "north_m_s", "vn"],
    "east": ["east", "east_m_s", "ve"],
    "down": ["down", "down_m_s", "vd"],
    "speed": ["speed", "speed_m_s", "wind speed", "wind_speed_m_s", "ws", "wspd"],
    "direction": ["direction", "from_deg", "direction_deg", "wind direction", "dir", "wd", "wdir"],
}
_SPEED_UNITS = {
    **dict.fromkeys(["", "m/s", "m s-1", "m s^-1", "mps", "meters/second"], 1.0),
    **dict.fromkeys(["kt", "kts", "kn", "knots"], KNOT_M_S),
    "cm/s": 0.01,
    "km/h": 1 / 3.6,
    "mph": 5280 * FOOT_M / 3600,
    "ft/s": FOOT_M,
}
_ANGLE_UNITS = {**dict.fromkeys(["", "deg", "degrees", "°"], radians(1)), "rad": 1.0}
_TIME_UNITS = {
    **dict.fromkeys(["", "s", "sec", "seconds"], 1.0),
    "ms": 1e-3,
    "min": 60.0,
    "d": 864e2,
}
_DISTANCE_UNITS = {"": 1.0, "m": 1.0, "ft": FOOT_M}


@dataclass(frozen=True, eq=False)
class WindRecord:
    gusts_m_s: Array
    """Evenly spaced rows of u (downwind), v (to its right) and w (down), less the mean wind."""
    spacing_m: float
    downwind_rad: float = 0.0
    """The bearing of u."""
    mean_ned_m_s: Vec3 = ZERO
    warnings: tuple[str, ...] = ()

    @property
    def speed_m_s(self) -> float:
        return hypot(*self.mean_ned_m_s[:2])

    @property
    def from_deg(self) -> float | None:
        return (degrees(self.downwind_rad) + 180) % 360 if self.speed_m_s else None


def read_record(
    path: Path,
    rate_hz: float | None = None,
    u_bearing_deg: float = 90.0,
    columns: Mapping[Quantity, str] | None = None,
) -> WindRecord:
    """Read u, v, w (right-handed, w up), or north, east, down, or speed and direction.

    `rate_hz` stands in for a time column, and `columns` gives headings of the file's own. A file
    by distance, as `airpath wind sample` writes, is already a field: v is to the right, w down.
    """
    check_range("the bearing of u", u_bearing_deg, -360, 360, "degrees")
    chosen = {str(key): [heading] for key, heading in (columns or {}).items()}
    if unknown := chosen.keys() - _HEADINGS.keys():
        raise InputError(f"{min(unknown)!r} is not one of the columns {', '.join(_HEADINGS)}")
    found = read_columns(path, _HEADINGS | chosen, required=list(chosen))
    if "distance" in found and "time" not in found and rate_hz is None:
        distance_m = found["distance"].numbers() * found["distance"].scale(_DISTANCE_UNITS)
        _check_rising(found["distance"], distance_m)
        gusts, spacing_m, warnings = _evenly(path, distance_m, _components(path, found, "uvw"))
        return WindRecord(gusts, spacing_m, radians(u_bearing_deg), warnings=warnings)

    wind = _wind_ned_m_s(path, found, radians(u_bearing_deg), chosen)
    wind, interval_s, warnings = _evenly(path, _times_s(path, found, rate_hz, len(wind)), wind)
    north, east, down = wind.mean(axis=0).tolist()
    if (speed_m_s := hypot(north, east)) < MIN_MEAN_M_S:
        raise InputError(
            f"{path}: the mean wind is {speed_m_s:.2f} m/s, too little to carry a field past "
            f"the sensor; it needs {MIN_MEAN_M_S} m/s"
        )
    downwind_rad = atan2(east, north)
    gusts = turned(wind - (north, east, down), -downwind_rad)
    return WindRecord(gusts, speed_m_s * interval_s, downwind_rad, (north, east, down), warnings)


def turned(rows: Array, bearing_rad: float) -> Array:
    """Rows of forward, right and down as north, east and down, with forward at this bearing."""
    forward, right, down = rows.T
    c, s = cos(bearing_rad), sin(bearing_rad)
    return np.column_stack([c * forward - s * right, s * forward + c * right, down])


def _measured(column: Column, units: Mapping[str, float], most: float) -> Array:
    """Loggers mark a lost sample with NaN or with a number such as -9999."""
    values = column.numbers(allow_missing=True) * column.scale(units)
    return np.where(np.abs(values) <= most, values, np.nan)


def _components(path: Path, found: Mapping[str, Column], keys: str | list[str]) -> Array:
    if missing := [key for key in keys if key not in found]:
        raise InputError(
            f"{path}: no column for {' or '.join(missing)}; a record needs u and v, north and "
            "east, or speed and direction, and other headings must be named"
        )
    return np.column_stack([_measured(found[key], _SPEED_UNITS, MAX_SPEED_M_S) for key in keys])


def _wind_ned_m_s(
    path: Path, found: Mapping[str, Column], u_bearing_rad: float, chosen: Mapping[str, object]
) -> Array:
    first, second = max(
        (("u", "v"), ("north", "east"), ("speed", "direction")),
        key=lambda pair: sum((key in found) + (key in chosen) for key in pair),
    )
    if first == "speed" and second in found:
        speed = _components(path, found, [first])[:, 0]
        bearing = _measured(found[second], _ANGLE_UNITS, radians(720))
        a, b = -speed * np.cos(bearing), -speed * np.sin(bearing)
    else:
        a, b = _components(path, found, [first, second]).T
    down = np.zeros_like(a)
    for key, sign in (("w", -1), ("down", 1)):
        if key in found:
            down = sign * _components(path, found, [key])[:, 0]
    if first == "u":
        return turned(np.column_stack([a, -b, down]), u_bearing_rad)
    return np.column_stack([a, b, down])


def _times_s(path: Path, found: Mapping[str, Column], rate_hz: float | None, rows: int) -> Array:
    if rate_hz is not None:
        check_range("the sample rate", rate_hz, 1e-4, 1e4, "Hz")
        return np.arange(rows) / rate_hz
    if "time" not in found:
        raise InputError(f"{path}: no time column; name it, or give the sample rate")
    column = found["time"]
    if ":" in column.cells[0]:
        stamps = [_timestamp(column, row) for row in range(rows)]
        times_s = np.array([(stamp - stamps[0]).total_seconds() for stamp in stamps])
    else:
        times_s = column.numbers() * column.scale(_TIME_UNITS)
        # A spreadsheet writes a date as days since 1900; 0.009 of a day is 13 minutes.
        if (
            not column.unit
            and 25_000 < times_s[0] < 80_000
            and times_s[-1] < times_s[0] + 0.009 * rows
        ):
            raise column.error(0, "may be in days or seconds; put (d) or (s) after the heading")
    _check_rising(column, times_s, "; if the times are too coarse, give the sample rate")
    return times_s


def _timestamp(column: Column, row: int) -> datetime:
    cell = column.cells[row]
    try:
        stamp = datetime.fromisoformat(f"2000-01-01 {cell}" if cell[2:3] == ":" else cell)
    except ValueError:
        raise column.error(
            row, f"{cell!r:.40} is not a time like 2012-06-07 12:45:00.05; give the sample rate"
        ) from None
    return stamp if stamp.tzinfo else stamp.replace(tzinfo=UTC)


def _check_rising(column: Column, values: Array, advice: str = "") -> None:
    if len(back := np.flatnonzero(values[1:] <= values[:-1])):
        raise column.error(int(back[0]) + 1, f"does not rise from the row before{advice}")


def _evenly(path: Path, places: Array, rows: Array) -> tuple[Array, float, tuple[str, ...]]:
    """The rows at an even step, that step, and a warning if gaps had to be bridged."""
    good = np.isfinite(rows).all(axis=1)
    if good.sum() < 2:
        raise InputError(f"{path}: fewer than 2 rows hold a whole wind")
    span = float(places[-1]) - float(places[0])
    if not 1e-6 < span < 1e9:
        raise InputError(f"{path}: the record cannot be {span:g} seconds or metres long")
    steps = np.diff(places)
    # Rounded times make steps uneven, so take the mean of the ordinary ones.
    count = span / max(float(steps[steps <= 1.6 * np.median(steps)].mean()), 1e-9) + 1
    if good.sum() < (1 - MOST_FILLED) * count:
        raise InputError(
            f"{path}: {1 - good.sum() / count:.0%} of the record is missing, over the limit of "
            f"{MOST_FILLED:.0%}; cut out an unbroken part"
        )
    count = round(count)
    even = np.linspace(places[0], places[-1], count)
    # Jitter in the times is no reason to smooth a record that has every row.
    known = (even if count == len(places) else places)[good]
    filled = np.column_stack([np.interp(even, known, values) for values in rows[good].T])
    lost = count - int(good.sum())
    warning = f"{path}: {lost} of {count} samples are missing and were interpolated"
    return filled, span / (count - 1), (warning,) if lost > 0 else ()
