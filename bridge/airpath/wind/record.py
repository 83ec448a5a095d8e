"""A wind record from a mast, lidar or sonic anemometer, as a frozen field.

Taylor's hypothesis turns time into distance: the mean wind carries the field past the sensor
unchanged. Left out: tilt correction, despiking, and the sensor's own response.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from math import atan2, cos, degrees, hypot, radians, sin
from pathlib import Path
from typing import Literal

import numpy as np

from airpath.core.columns import Column, read_columns
from airpath.core.errors import InputError
from airpath.core.frames import ZERO, Vec3
from airpath.core.times import elapsed_s
from airpath.core.unit_names import ANGLE, LENGTH, SPEED, TIME, headings
from airpath.wind.normals import Array
from airpath.wind.scales import MAX_SPEED_M_S, check_range

Quantity = Literal["time", "distance", "u", "v", "w", "north", "east", "down", "speed", "direction"]

MIN_MEAN_M_S = 0.1
MOST_FILLED = 0.2

_HEADINGS = {
    "time": headings(
        ("time_s", "timestamp", "datetime", "date/time", "time", "seconds", "t", "millis"), TIME
    ),
    "distance": ["s_m", *headings(("distance_m", "distance"), LENGTH)],
    "u": headings(("u", "ux"), SPEED),
    "v": headings(("v", "uy"), SPEED),
    "w": headings(("w", "uz", "up", "vertical wind speed"), SPEED),
    "north": headings(("north", "vn"), SPEED),
    "east": headings(("east", "ve"), SPEED),
    "down": headings(("down", "vd"), SPEED),
    "speed": headings(("speed", "wind speed", "ws", "wspd"), SPEED),
    "direction": headings(("direction", "from_deg", "wind direction", "dir", "wd", "wdir"), ANGLE),
}
# After a number, a unit belongs to that number, and says nothing of the columns.
_OTHER_SPEED_UNIT = re.compile(
    rf"(?<!\d )\b({'|'.join(unit for unit, size in SPEED.items() if size != 1)})\b", re.IGNORECASE
)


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
        distance_m = found["distance"].numbers() * found["distance"].scale(LENGTH)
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


def _measured(column: Column, scale: float, most: float) -> Array:
    values = column.readings() * scale
    if not (good := np.abs(values) <= most).any():
        raise InputError(f"{column.path}: {column.name}: every value is missing or out of range")
    return np.where(good, values, np.nan)


def _speed_scale(column: Column) -> float:
    """A bare heading means m/s, unless a title or a comment puts that in doubt."""
    for line, note in enumerate([] if column.unit_among(SPEED) else column.notes, 1):
        if found := _OTHER_SPEED_UNIT.search(note):
            raise InputError(
                f"{column.path}: {column.name} has no unit, and line {line} mentions {found[0]}; "
                f"put ({found[0]}) or (m/s) after the heading"
            )
    return column.scale(SPEED)


def _components(path: Path, found: Mapping[str, Column], keys: str | list[str]) -> Array:
    if missing := [key for key in keys if key not in found]:
        raise InputError(
            f"{path}: no column for {' or '.join(missing)}; a record needs u and v, north and "
            "east, or speed and direction, and other headings must be named"
        )
    return np.column_stack(
        [_measured(found[key], _speed_scale(found[key]), MAX_SPEED_M_S) for key in keys]
    )


def _wind_ned_m_s(
    path: Path, found: Mapping[str, Column], u_bearing_rad: float, chosen: Mapping[str, object]
) -> Array:
    first, second = max(
        (("u", "v"), ("north", "east"), ("speed", "direction")),
        key=lambda pair: sum((key in found) + (key in chosen) for key in pair),
    )
    if first == "speed" and second in found:
        speed = _components(path, found, [first])[:, 0]
        speed[speed < 0] = np.nan  # No cup turns backwards: this too marks a lost sample.
        bearing = _measured(found[second], found[second].scale(ANGLE), radians(720))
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
    try:
        times_s = elapsed_s(column)
    except InputError as error:
        raise InputError(f"{error}, or give the sample rate") from None
    _check_rising(column, times_s, "; if the times are too coarse, give the sample rate")
    return times_s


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
