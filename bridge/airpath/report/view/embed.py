"""All that a page needs to show the view: its data, its scripts and three.js."""

import json
import re
from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from typing import Any
from zipfile import ZipFile

import numpy as np

from airpath.core.errors import SetupError
from airpath.core.plain import plain
from airpath.report.colours import OTHER_COLOUR, PHASE_COLOURS
from airpath.report.view.recording import Recording
from airpath.report.view.shape import shape_of
from airpath.report.view.track import pack_track
from airpath.report.view.world import terrain_of

_STATIC = files("airpath.report.view") / "static"
# Its licence notice, and then one line.
_THREE_JS = re.compile(r"<script>(/\*\*[^/]*Three\.js Authors[^/]*\*/\n.*)")
_COLOURS = {
    "wind": "#00b4e6",
    "gust": "#e040c8",
    "thrust": "#ffc400",
    "lift and drag": "#19c37d",
    "other": OTHER_COLOUR,
}
_LEAD_S = 5.0


@dataclass(frozen=True)
class View:
    flight: Recording
    other: Recording | None = None
    """Already on the first one's clock and ground."""
    live: bool = False

    def _has(self, channel: str) -> bool:
        return bool(np.isfinite(self.flight.track.get(channel, np.nan)).any())

    @property
    def has_wind(self) -> bool:
        return self._has("wind_north_m_s")

    @property
    def has_forces(self) -> bool:
        layout = self.flight.layout
        return bool(layout.mass_kg) and all(
            self._has(name)
            for name in ("on_ground", *(f"{p.name}.thrust_n" for p in layout.propellers))
        )

    def key(self) -> list[tuple[str, str]]:
        """What each colour means, beyond the phases."""
        shown = ["wind"] * self.has_wind + ["gust"] * self._has("gust_north_m_s")
        shown += ["thrust", "lift and drag"] * self.has_forces
        key = [(name, _COLOURS[name]) for name in shown]
        return [*key, (f"laid over: {self.other.name}", _COLOURS["other"])] if self.other else key

    def json(self) -> str:
        flight, world = self.flight, self.flight.world
        terrain = None
        if world.heights:
            north_m, east_m = (
                np.r_[0, [getattr(point, name) for point in world.waypoints], flight.track[name]]
                for name in ("north_m", "east_m")
            )
            terrain = terrain_of(world.heights, north_m, east_m)
        heights_m = [
            30,
            flight.track["height_m"].max(),
            *(p.height_m or 0 for p in world.waypoints),
        ]
        data = {
            "flight": _flight(flight),
            "other": self.other and _flight(self.other),
            "waypoints": world.waypoints,
            "fences": world.fences,
            "highest_m": max(heights_m),
            "terrain": terrain,
            "dock": world.dock,
            "phases": [{"name": name, "colour": colour} for name, colour in PHASE_COLOURS.items()],
            "colours": _COLOURS,
            "forces": self.has_forces,
            "start_s": self._start_s(),
            "live": self.live,
        }
        return json.dumps(plain(data), separators=(",", ":"))

    def _start_s(self) -> float:
        """Just before the first thing that went wrong in a failed flight, or else the take-off."""
        flight, time_s = self.flight, self.flight.track["time_s"]
        failed = flight.record and not flight.record.passed
        wrong_s = [mark.time_s for mark in flight.marks if failed and mark.trouble]
        start_s = time_s[-1] if self.live else min(wrong_s, default=flight.takeoff_s) - _LEAD_S
        return float(np.clip(start_s, time_s[0], time_s[-1]))

    @staticmethod
    def style() -> str:
        return (_STATIC / "view.css").read_text(encoding="utf-8")

    @staticmethod
    def import_map() -> dict[str, Any]:
        """Each script as a `data:` address, so that one file holds them all and none is bundled."""
        imports = {}
        for script in sorted(_STATIC.iterdir(), key=str):
            if script.name.endswith(".js"):
                source = script.read_bytes() + f"//# sourceURL=view/{script.name}".encode()
                address = f"data:text/javascript;charset=utf-8;base64,{b64encode(source).decode()}"
                imports[f"view/{script.name}"] = address
        return {"imports": imports}

    @staticmethod
    @cache
    def three_js() -> str:
        """The copy that trimesh ships in its own viewer's page, with its licence notice."""
        path = distribution("trimesh").locate_file("trimesh/resources/templates/viewer.zip")
        with ZipFile(str(path)) as archive:
            found = _THREE_JS.search(archive.read("viewer.html.template").decode())
        if not found:
            raise SetupError("this trimesh holds no three.js for the 3D view; install trimesh 5.2")
        return found[1]


def _flight(recording: Recording) -> dict[str, Any]:
    known = [name for name, values in recording.track.items() if np.isfinite(values).any()]
    shape = shape_of(recording.layout, known)
    return {"track": pack_track(recording.track), "shape": shape, "marks": recording.marks}
