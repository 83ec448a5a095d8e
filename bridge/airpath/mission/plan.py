"""QGroundControl's .plan files.

Surveys and corridor scans carry their own waypoints, and landing patterns are three items.
A structure scan holds only a polygon, so it is refused.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from airpath.core.cells import located
from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.mission.commands import PLACES, Command, Frame
from airpath.mission.model import (
    MAX_ITEMS,
    Item,
    Mission,
    check_count,
    checked_item,
    renumber_jumps,
)

_LANDING_PATTERNS = {
    "fwlandingpattern": Command.NAV_LAND,
    "vtollandingpattern": Command.NAV_VTOL_LAND,
}
_CAMERA = {
    "SensorWidth": "sensor_width_mm",
    "SensorHeight": "sensor_height_mm",
    "FocalLength": "focal_length_mm",
    "ImageWidth": "image_width_px",
}
_KINDS = {dict: "an object", list: "a list", str: "text", float: "a number", bool: "true or false"}
_REQUIRED = object()

Labelled = tuple[float | None, Item]


def parse_plan(text: str) -> Mission:
    try:
        plan = json.loads(text, parse_int=float)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError("line 1: not a plan: the JSON is nested too deeply") from None
    with located("top level"):
        mission = _get(plan, "mission", dict)
    with located("mission"):
        entries = _get(mission, "items", list)
        position = _get(mission, "plannedHomePosition", list, None)
        # A plan whose home was never placed has nulls there.
        position = position if any((position or [])[:2]) else [0.0] * 3
        lat_deg, lon_deg, alt_m = _numbers(position, 3, "plannedHomePosition")
        home = Home(lat_deg, lon_deg, alt_m) if lat_deg or lon_deg else None
    labelled: list[Labelled] = []
    for index, entry in enumerate(entries, 1):
        with located(f"plan item {index}"):
            labelled += _expand(entry)
            check_count(len(labelled))
    with located("geoFence"):
        fence = tuple(islice(_fence(_get(plan, "geoFence", dict, {})), MAX_ITEMS + 1))
        check_count(len(labelled) + len(fence))
    with located("rallyPoints"):
        points = _get(_get(plan, "rallyPoints", dict, {}), "points", list, [])
        check_count(len(labelled) + len(fence) + len(points))
        rally = tuple(_at(Command.NAV_RALLY_POINT, Frame.HOME, point, 3) for point in points)
    items = renumber_jumps([item for _, item in labelled], [label for label, _ in labelled])
    surveys = [entry for entry in entries if "TransectStyleComplexItem" in entry]
    areas = tuple(area for entry in surveys if len(area := _survey_area(entry)) > 2)
    camera = next(filter(None, map(_camera, surveys)), ())
    return Mission(items, home, fence, rally, survey_areas=areas, camera=camera)


def _survey_area(entry: Any) -> tuple[tuple[float, float], ...]:
    """Neither this nor the camera is needed to fly, so a fault in them only loses them."""
    with suppress(InputError):
        corners = (_numbers(at, 2, "a point") for at in _get(entry, "polygon", list, []))
        return tuple((lat, lon) for lat, lon in corners if abs(lat) < 90 and abs(lon) <= 180)
    return ()


def _camera(entry: Any) -> tuple[tuple[str, float], ...]:
    with suppress(InputError):
        given = _get(entry["TransectStyleComplexItem"], "CameraCalc", dict)
        optics = ((ours, _get(given, theirs, float)) for theirs, ours in _CAMERA.items())
        return (*optics, ("portrait", not _get(given, "Landscape", bool, True)))
    return ()


def _expand(entry: Any) -> list[Labelled]:
    if _get(entry, "type", str) != "ComplexItem":
        return [_simple(entry)]
    kind = _get(entry, "complexItemType", str)
    if kind.lower() in _LANDING_PATTERNS:
        return [(None, item) for item in _landing(entry, _LANDING_PATTERNS[kind.lower()])]
    if stored := _get(_get(entry, "TransectStyleComplexItem", dict, {}), "Items", list, []):
        check_count(len(stored))
        return [_simple(item) for item in stored]
    raise InputError(
        f"a {kind} cannot be expanded, because the file does not hold its waypoints; upload the "
        "plan to a vehicle, download it again and save that"
    )


def _simple(entry: Any) -> Labelled:
    params = _get(entry, "params", list)
    if len(params) == 4:  # Early plans keep the position apart.
        params = params + _get(entry, "coordinate", list)
    command = _get(entry, "command", float)
    if command in PLACES and params[4:6].count(None) == 1:
        raise InputError("only one of latitude and longitude is given")
    # Null, which leaves a parameter unset, is 0 to ArduPilot.
    item = checked_item(
        command,
        _get(entry, "frame", float),
        _numbers([0.0 if value is None else value for value in params], 7, "params"),
        _get(entry, "autoContinue", bool, True),
    )
    return _get(entry, "doJumpId", float, None), item


def _landing(entry: Any, land: Command) -> Iterator[Item]:
    frame = Frame.HOME if _get(entry, "altitudesAreRelative", bool, True) else Frame.SEA_LEVEL
    key = "loiterCoordinate" if "loiterCoordinate" in entry else "landingApproachCoordinate"
    approach = _get(entry, key, list)
    yield checked_item(Command.DO_LAND_START, Frame.NONE, [0.0] * 7, True)
    if _get(entry, "useDoChangeSpeed", bool, False):
        speed = [0.0, _get(entry, "finalApproachSpeed", float), -1.0, 0.0, 0.0, 0.0, 0.0]
        yield checked_item(Command.DO_CHANGE_SPEED, Frame.NONE, speed, True)
    if _get(entry, "useLoiterToAlt", bool, True):
        turn = 1 if _get(entry, "loiterClockwise", bool) else -1
        radius_m = turn * _get(entry, "loiterRadius", float)
        yield _at(Command.NAV_LOITER_TO_ALT, frame, approach, 3, (1.0, radius_m, 0.0, 1.0))
    else:
        yield _at(Command.NAV_WAYPOINT, frame, approach, 3)
    yield _at(land, frame, _get(entry, "landCoordinate", list), 3)


def _fence(fence: Any) -> Iterator[Item]:
    # The first version of the format has one inclusion polygon, at the top.
    for polygon in (fence, *_get(fence, "polygons", list, [])):
        vertices = _get(polygon, "polygon", list, [])
        command = (
            Command.NAV_FENCE_POLYGON_VERTEX_INCLUSION
            if _get(polygon, "inclusion", bool, True)
            else Command.NAV_FENCE_POLYGON_VERTEX_EXCLUSION
        )
        for vertex in vertices:
            yield _at(command, Frame.SEA_LEVEL, vertex, 2, (float(len(vertices)), 0.0, 0.0, 0.0))
    for entry in _get(fence, "circles", list, []):
        circle = _get(entry, "circle", dict)
        command = (
            Command.NAV_FENCE_CIRCLE_INCLUSION
            if _get(entry, "inclusion", bool, True)
            else Command.NAV_FENCE_CIRCLE_EXCLUSION
        )
        params = (_get(circle, "radius", float), 0.0, 0.0, 0.0)
        yield _at(command, Frame.SEA_LEVEL, _get(circle, "center", list), 2, params)
    if point := _get(fence, "breachReturn", list, None):
        yield _at(Command.NAV_FENCE_RETURN_POINT, Frame.HOME, point, 3)


def _at(
    command: Command, frame: Frame, point: Any, size: int, params: tuple[float, ...] = (0.0,) * 4
) -> Item:
    position = [*_numbers(point, size, "a point"), 0.0][:3]
    return checked_item(command, frame, [*params, *position], True)


def _numbers(values: Any, count: int, meaning: str) -> list[float]:
    if isinstance(values, list) and [type(value) for value in values] == [float] * count:
        return values
    raise InputError(f"{meaning} must be a list of {count} numbers")


def _get(parent: Any, key: str, kind: type, default: Any = _REQUIRED) -> Any:
    if not isinstance(parent, dict):
        raise InputError(f'expected an object with "{key}"')
    value = parent.get(key)
    if value is None and default is not _REQUIRED:
        return default
    if not isinstance(value, kind):
        raise InputError(
            f'"{key}" ' + (f"must be {_KINDS[kind]}" if key in parent else "is missing")
        )
    return value
