"""A flight's track, events, mission and fence, for Google Earth."""

import re
from collections.abc import Iterable
from html import escape
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from airpath.core.errors import InputError
from airpath.core.files import write_text
from airpath.core.geo import Home
from airpath.report.colours import PHASE_COLOURS
from airpath.report.view.recording import Recording, read_recording

Place = tuple[float, float, float]
"""North, east and up from home."""

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_INTERVAL_S = 0.2
_STYLES = PHASE_COLOURS | {"event": "#ff3b30", "plain": "#ffffff", "fence": "#ffd23f"}


def write_kml(out: Path, source: Path) -> Path:
    """From a run folder or a log."""
    flight = read_recording(source)
    if not (home := flight.home):
        raise InputError(f"{source}: it holds no latitude and longitude, which a KML needs")
    root = Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = _add(root, "Document", name=flight.name)
    for name, colour in _STYLES.items():
        _style(document, name, colour)
    _track(_add(document, "Folder", name="Track"), flight, home)
    _marks(document, flight, home)
    _mission(document, flight, home)
    indent(root)
    write_text(out, ['<?xml version="1.0" encoding="UTF-8"?>\n', tostring(root, "unicode"), "\n"])
    return out


def _add(parent: Element, tag: str, **children: object) -> Element:
    element = SubElement(parent, tag)
    for name, text in children.items():
        SubElement(element, name).text = _NOT_XML.sub("?", str(text))
    return element


def _style(document: Element, name: str, colour: str) -> None:
    style = SubElement(document, "Style", id=name)
    bgr = colour[5:7] + colour[3:5] + colour[1:3]
    _add(style, "IconStyle", color=f"ff{bgr}", scale=0.7)
    _add(style, "LineStyle", color=f"ff{bgr}", width=3 if name in PHASE_COLOURS else 1.5)
    # A balloon is HTML, and by default would show the name in it as markup.
    _add(style, "BalloonStyle", text="$[description]")


def _placemark(folder: Element, name: str, style: str, about: str, **more: object) -> Element:
    text = {"description": escape(about or name), "styleUrl": f"#{style}"}
    return _add(folder, "Placemark", name=name, **more, **text)


def _locate(
    mark: Element, kind: str, home: Home, places: Iterable[Place], mode: str = "absolute"
) -> None:
    points = []
    for north_m, east_m, up_m in places:
        lat_deg, lon_deg = home.to_lat_lon(north_m, east_m)
        points.append(f"{lon_deg:.7f},{lat_deg:.7f},{home.alt_m + up_m:.2f}")
    draped = {"tessellate": 1} if mode == "clampToGround" else {}
    _add(mark, kind, **draped, altitudeMode=mode, coordinates=" ".join(points))


def _track(folder: Element, flight: Recording, home: Home) -> None:
    track = flight.track
    time_s, codes, names = track["time_s"], track["phase"], list(PHASE_COLOURS)
    places = np.c_[track["north_m"], track["east_m"], track["height_m"]]
    due = np.r_[True, np.diff((time_s + 1e-6) // _INTERVAL_S) > 0]
    ends = np.unique(np.r_[0, np.flatnonzero(np.diff(codes)) + 1, len(codes) - 1])
    for first, last in pairwise(ends.tolist()):
        rows = np.unique(np.r_[first, first + np.flatnonzero(due[first:last]), last])
        phase = names[int(codes[first])]
        mark = _placemark(folder, phase, phase, f"{time_s[first]:.1f} to {time_s[last]:.1f} s")
        _locate(mark, "LineString", home, places[rows].tolist())


def _marks(document: Element, flight: Recording, home: Home) -> None:
    events = _add(document, "Folder", name="Events")
    messages = _add(document, "Folder", name="Messages", visibility=0)
    track = flight.track
    for time_s, text, trouble in flight.marks:
        north_m, east_m, up_m = (
            float(np.interp(time_s, track["time_s"], track[name]))
            for name in ("north_m", "east_m", "height_m")
        )
        folder, style = (events, "event") if trouble else (messages, "plain")
        mark = _placemark(folder, text, style, f"{time_s:.1f} s: {text}", visibility=int(trouble))
        _locate(mark, "Point", home, [(north_m, east_m, up_m)])


def _mission(document: Element, flight: Recording, home: Home) -> None:
    world, folder = flight.world, _add(document, "Folder", name="Mission")
    route = [(point.north_m, point.east_m, point.height_m or 0.0) for point in world.waypoints]
    if len(route) > 1:
        _locate(_placemark(folder, "Route", "plain", ""), "LineString", home, route)
    for point, place in zip(world.waypoints, route, strict=True):
        _locate(_placemark(folder, str(point.number), "plain", ""), "Point", home, [place])
    for fence in world.fences:
        ring = [(north_m, east_m, 0.0) for north_m, east_m in fence.corners_m]
        name, style = ("Fence", "fence") if fence.inside else ("Exclusion zone", "event")
        mark = _placemark(folder, name, style, "")
        _locate(mark, "LineString", home, [*ring, ring[0]], "clampToGround")
