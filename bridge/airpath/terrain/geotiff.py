"""GeoTIFF elevation models in degrees or in UTM. Pillow decodes the pixels."""

import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from math import ceil, floor, isfinite
from typing import IO, Any

import numpy as np
import utm
from PIL import Image, TiffImagePlugin

from airpath.core.errors import InputError
from airpath.core.frames import wrap_deg
from airpath.core.units import FOOT_M
from airpath.terrain.grid import Array, Box, HeightGrid, cut, interpolate, regridded, with_holes

MAX_PIXELS = 120_000_000
_CONVERT = "convert it with `gdalwarp -t_srs EPSG:4326 -ot Float32 IN.tif OUT.tif`"
# TIFF's tags, then GeoTIFF's keys.
_SCALE, _TIE_POINT, _MATRIX, _KEYS, _METADATA, _NO_DATA = 33550, 33922, 34264, 34735, 42112, 42113
_STRIP_BYTES, _TILE_BYTES = 279, 325
_MODEL, _RASTER, _GEOGRAPHIC, _PROJECTED = 1024, 1025, 2048, 3072
_VERTICAL, _HEIGHT_UNIT = 4096, 4099
_IN_DEGREES, _USER_DEFINED, _PIXEL_IS_POINT, _FEET = 2, 32767, 2, (9002, 9003)
# EPSG's heights in feet. GeoTIFF 1.1 gives one of these and no unit.
_VERTICAL_IN_FEET = (5702, 5754, 6130, 6131, 6132, 6360, 8050, 8052, 8228, 10919)
# By EPSG code. Each of these datums is within 2 m of WGS 84.
_LIKE_WGS84 = (4326, 4979, 4258, 4269, 6318, 4617, 4283, 7844, 4167, 4674, 6668)
_UTM = (  # Zone 0's code, the zones, and whether they are north of the equator.
    (32600, range(1, 61), True),
    (32700, range(1, 61), False),
    (25800, range(28, 39), True),
    (26900, range(1, 24), True),
    (6329, range(1, 20), True),
    (28300, range(48, 59), False),
    (7800, range(46, 60), False),
)
# Pillow can unpack 64-bit floats, which QGIS and numpy often write, but does not list them.
TiffImagePlugin.OPEN_INFO.setdefault((b"II", 1, (3,), 1, (64,), ()), ("F", "F;64F"))


@dataclass(frozen=True)
class _Layout:
    """The first pixel's centre, and the steps east and south, in the file's coordinates."""

    x: float
    y: float
    x_step: float
    y_step: float
    width: int
    height: int

    def window(self, xs: Any, ys: Any) -> tuple[int, int, int, int]:
        """The pixels around some points: left, top, right and bottom."""
        columns, rows = (np.array(xs) - self.x) / self.x_step, (self.y - np.array(ys)) / self.y_step
        left, top = max(floor(columns.min()) - 2, 0), max(floor(rows.min()) - 2, 0)
        right, bottom = ceil(columns.max()) + 3, ceil(rows.max()) + 3
        return left, top, min(right, self.width), min(bottom, self.height)

    @property
    def last(self) -> tuple[float, float]:
        return self.x + (self.width - 1) * self.x_step, self.y - (self.height - 1) * self.y_step


_Pixels = Callable[[tuple[int, int, int, int]], Array]


def read_geotiff(file: IO[bytes], box: Box) -> HeightGrid | None:
    try:
        # Pillow warns of large pictures and odd tags; the limits are ours to state.
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=["TIFF"]) as image:
            return _read(image, box)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise _too_large() from None
    except (OSError, ValueError, TypeError, LookupError, ArithmeticError):
        raise InputError(f"a damaged TIFF, or a kind that is not read; {_CONVERT}") from None


def _too_large() -> InputError:
    return InputError(
        f"over the limit of {MAX_PIXELS / 1e6:g} million pixels; cut the mission's area out of it, "
        "with `gdalwarp -te` for instance"
    )


def _read(image: Any, box: Box) -> HeightGrid | None:
    tags = image.tag_v2
    if image.mode[0] not in "IF":
        raise InputError("a picture, not an elevation model: it needs one band of heights")
    if image.width * image.height > MAX_PIXELS:
        raise _too_large()
    if tags.prefix == b"MM" and image.info["compression"] != "raw":
        raise InputError(f"compressed big-endian TIFF is not read; {_CONVERT}")
    # Pillow would take a block that was left out from the file's header.
    if 0 in tags.get(_TILE_BYTES, tags.get(_STRIP_BYTES, ())):
        raise InputError(f"sparse TIFF is not read; {_CONVERT}")
    listed = tags.get(_KEYS, ())
    keys = dict(zip(listed[4::4], listed[7::4], strict=True))
    layout = _layout(tags, keys, image.size)

    def pixels(window: tuple[int, int, int, int]) -> Array:
        return _heights_m(np.array(image.crop(window), np.float32), tags, keys)

    # ESRI's way of writing the keys calls every model its own, so the numbers must tell.
    small = max(map(abs, (layout.x, layout.y, *layout.last))) <= 361 and layout.y_step < 0.1
    in_degrees = keys.get(_MODEL) == _IN_DEGREES or (
        keys.get(_MODEL) == _USER_DEFINED and _GEOGRAPHIC in keys and small
    )
    if in_degrees and keys.get(_GEOGRAPHIC, 4326) in _LIKE_WGS84:
        return _in_degrees(layout, pixels, box)
    code = keys.get(_PROJECTED) or keys.get(_GEOGRAPHIC if in_degrees else _MODEL) or 0
    for base, zones, northern in _UTM:
        if code - base in zones:
            return _in_utm(layout, pixels, box, code - base, northern)
    raise InputError(f"its coordinates (EPSG:{code}) are not WGS 84 degrees or UTM; {_CONVERT}")


def _layout(tags: Mapping[int, Any], keys: Mapping[int, int], size: tuple[int, int]) -> _Layout:
    if keys and _SCALE in tags and _TIE_POINT in tags:
        (x_step, y_step), (column, row, _, x, y) = tags[_SCALE][:2], tags[_TIE_POINT][:5]
        x, y, turned = x - column * x_step, y + row * y_step, False
    elif keys and _MATRIX in tags:
        x_step, x_by_row, _, x, y_by_column, y_by_row, _, y = tags[_MATRIX][:8]
        y_step, turned = -y_by_row, bool(x_by_row or y_by_column)
    else:
        raise InputError("a TIFF that does not say where on the earth it is; export it as GeoTIFF")
    if turned or not (x_step > 0 and y_step > 0 and isfinite(x + y + x_step + y_step)):
        raise InputError(f"north is not at its top; {_CONVERT}")
    inset = 0.0 if keys.get(_RASTER) == _PIXEL_IS_POINT else 0.5
    return _Layout(x + inset * x_step, y - inset * y_step, x_step, y_step, *size)


def _heights_m(values: Array, tags: Mapping[int, Any], keys: Mapping[int, int]) -> Array:
    if no_data := tags.get(_NO_DATA, "").strip("\0 "):
        values[values == np.float32(no_data)] = np.nan
    given = dict(re.findall(r'role="(scale|offset|unittype)">([^<]+)', tags.get(_METADATA, "")))
    values *= float(given.get("scale", 1))
    values += float(given.get("offset", 0))
    if (
        keys.get(_HEIGHT_UNIT) in _FEET
        or keys.get(_VERTICAL) in _VERTICAL_IN_FEET
        or re.search("ft|foot|feet", given.get("unittype", ""), re.IGNORECASE)
    ):
        values *= FOOT_M
    return values


def _in_degrees(layout: _Layout, pixels: _Pixels, box: Box) -> HeightGrid | None:
    east_deg, south_deg = layout.last
    if not (part := Box(south_deg, layout.x, layout.y, east_deg).overlap(box)):
        return None
    left, top, right, bottom = layout.window((part.west, part.east), (part.south, part.north))
    corner = layout.y - (bottom - 1) * layout.y_step, layout.x + left * layout.x_step
    heights_m = pixels((left, top, right, bottom))[::-1]
    return cut(HeightGrid(heights_m, *corner, layout.y_step, layout.x_step, 0.0), box)


def _in_utm(
    layout: _Layout, pixels: _Pixels, box: Box, zone: int, northern: bool
) -> HeightGrid | None:
    def project(lat_deg: Array, lon_deg: Array) -> tuple[Array, Array]:
        lats, lons = np.broadcast_arrays(lat_deg, wrap_deg(lon_deg))  # type: ignore[arg-type]
        x, y, _, _ = utm.from_latlon(lats, lons, zone, force_northern=northern)
        return x, y

    def outline(first: tuple[float, float], last: tuple[float, float]) -> Any:
        return np.meshgrid(*(np.linspace(*ends, 9) for ends in zip(first, last, strict=True)))

    edges = outline((layout.x, layout.y), layout.last)
    lats, lons = utm.to_latlon(*edges, zone, northern=northern, strict=False)
    lons = lons[0, 0] + wrap_deg(lons - lons[0, 0])
    if not (part := box.overlap(Box(lats.min(), lons.min(), lats.max(), lons.max()))):
        return None
    left, top, right, bottom = layout.window(*project(*outline(part[:2], part[2:])))
    if left >= right or top >= bottom:
        return None
    heights_m = with_holes(pixels((left, top, right, bottom)))
    kept = replace(layout, x=layout.x + left * layout.x_step, y=layout.y - top * layout.y_step)

    def sample(lat_deg: Array, lon_deg: Array) -> Array:
        x, y = project(lat_deg, lon_deg)
        return interpolate(heights_m, (kept.y - y) / kept.y_step, (x - kept.x) / kept.x_step)

    return regridded(sample, part, layout.y_step, box)
