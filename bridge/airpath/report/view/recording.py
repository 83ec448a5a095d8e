"""A run or a log, read as far as the view and the KML need it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import hypot
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from airpath.aircraft.load import AnySpec, stored_aircraft
from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.logs import FlightLog, read_log
from airpath.logs.phases import Period, find_phases
from airpath.logs.table import Signals
from airpath.mission import Item, read_mission
from airpath.mission.carry import carried_to
from airpath.mission.site import Site
from airpath.mission.terrain import DEFAULT_MARGIN_M
from airpath.params import read_params
from airpath.report.colours import PHASE_CODES
from airpath.report.view.layout import Layout, layout_of, typical_layout
from airpath.report.view.track import Track, log_track, read_summary, read_track, with_phases
from airpath.report.view.world import World, fences_of, waypoints_of
from airpath.run.folder import INPUTS, PARAMS, RECORD, TRACK, TRUTH
from airpath.run.ground import run_ground
from airpath.run.record import FAILURE_SAID, RunRecord, Said, Summary, read_record
from airpath.run.sayings import event_kind, is_routine
from airpath.terrain import Box, Ground, locate_terrain, read_terrain

_MAX_MARKS = 2000
_SAME_FIELD_M = 20_000


class Mark(NamedTuple):
    time_s: float
    text: str
    trouble: bool


@dataclass(frozen=True)
class Recording:
    name: str
    track: Track
    layout: Layout
    marks: Sequence[Mark] = ()
    home: Home | None = None
    world: World = field(default_factory=World)
    record: RunRecord | None = None
    """A run's."""
    signals: Signals | None = None
    phases: Sequence[Period] = ()
    """These two are for plots. A campaign's case has neither."""
    warnings: Sequence[str] = ()

    @property
    def takeoff_s(self) -> float:
        """When it first left the ground, or else when it began."""
        return float(self.track["time_s"][np.argmax(self.track["phase"] != PHASE_CODES["ground"])])

    def over(self, terrain: Sequence[Path]) -> "Recording":
        """A log, with home put on the ground that those files hold."""
        track, home = self.track, self.home
        if self.record or not home:
            cause = (
                "a run has the ground that it was flown over" if self.record else "it has no home"
            )
            raise InputError(f"{self.name}: {cause}, so leave out --terrain")
        south_west, north_east = (
            home.to_lat_lon(*(end(track[name], initial=0) for name in ("north_m", "east_m")))
            for end in (np.min, np.max)
        )
        box = Box(*south_west, north_east[0], Box(*south_west * 2).nearest_lon(north_east[1]))
        grid = read_terrain(list(map(locate_terrain, terrain)), box.widened(DEFAULT_MARGIN_M))
        if not grid:
            raise InputError(f"the terrain has no data near {home.lat_deg:.5f}, {home.lon_deg:.5f}")
        heights = Ground.under(home, grid).heights_m
        above_m = track["height_m"] - heights(track["north_m"], track["east_m"])
        world = replace(self.world, heights=heights)
        return replace(self, track=track | {"height_agl_m": above_m}, world=world)

    def laid_over(self, first: "Recording", shift_s: float) -> "Recording":
        """On the other's clock and ground. One from another field is carried home to home."""
        north_m = east_m = up_m = 0.0
        if first.home and self.home:
            apart_m = first.home.to_north_east(self.home.lat_deg, self.home.lon_deg)
            if hypot(*apart_m) < _SAME_FIELD_M:
                # Not by the homes' altitudes, which a GPS gives only to some metres.
                north_m, east_m = apart_m
                if heights := first.world.heights:
                    up_m = float(np.nan_to_num(heights(np.array([north_m]), np.array([east_m]))[0]))
        later_s = first.takeoff_s - self.takeoff_s + shift_s
        moves = {"time_s": later_s, "north_m": north_m, "east_m": east_m, "height_m": up_m}
        track = self.track | {name: self.track[name] + move for name, move in moves.items()}
        signals = self.signals and replace(self.signals, time_s=self.signals.time_s + later_s)
        phases = [
            replace(phase, start_s=phase.start_s + later_s, end_s=phase.end_s + later_s)
            for phase in self.phases
        ]
        return replace(self, track=track, signals=signals, phases=phases, world=World())


def read_recording(source: Path | FlightLog, aircraft: AnySpec | None = None) -> Recording:
    """A run folder, a campaign's case or any log. `aircraft` stands in for a typical one."""
    if isinstance(source, Path) and (source / TRACK).is_file() and not (source / TRUTH).exists():
        found = of_run(source, read_record(source), read_summary(source))
    else:
        log = source if isinstance(source, FlightLog) else read_log(source)
        phases = find_phases(log.signals)
        if log.kind == "run":
            found = of_flown_run(log.path, read_record(log.path), log.signals, phases)
        else:
            found = _of_log(log, phases)
    if not len(found.track["time_s"]):
        raise InputError(f"{getattr(source, 'path', source)}: it holds no flight to show")
    is_typical = found.layout.mass_kg is None
    return replace(found, layout=layout_of(aircraft)) if aircraft and is_typical else found


def of_flown_run(
    folder: Path, record: RunRecord, signals: Signals, phases: Sequence[Period]
) -> Recording:
    track = with_phases(read_track(folder, record, signals.time_s.max(initial=0)), phases)
    return replace(of_run(folder, record, track), signals=signals, phases=phases)


def of_run(folder: Path, record: RunRecord, track: Track) -> Recording:
    params = read_params(folder / PARAMS) if (folder / PARAMS).exists() else {}
    layout = typical_layout(params, track)
    if record.aircraft:
        layout = layout_of(stored_aircraft(record.aircraft, str(folder / RECORD)))
    home = Home(*record.home) if len(record.home) in (3, 4) else None
    ground = run_ground(folder)
    world = World(
        record.waypoints, (), ground.heights_m if ground else None, record.scenario.get("dock")
    )
    if home:
        world = _with_fences(world, folder, record.scenario, params, home)
    return Recording(folder.resolve().name, track, layout, run_marks(record), home, world, record)


def _with_fences(
    world: World, folder: Path, scenario: Mapping[str, Any], params: Mapping[str, float], home: Home
) -> World:
    items: Sequence[Item] = ()
    # A folder that has lost its inputs still shows its flight.
    with suppress(InputError):
        path = folder / INPUTS / Path(str(scenario.get("mission"))).name
        items = carried_to(read_mission(path), home).fence
    return replace(world, fences=fences_of(items, params, Site(home)))


def troubles(record: RunRecord) -> list[Said]:
    """The simulated failures and the events, in order."""
    failures = [
        Said(said.time_s, f"Simulated failure: {said.text.removeprefix(FAILURE_SAID)}")
        for said in record.messages
        if said.text.startswith(FAILURE_SAID)
    ]
    return sorted([*failures, *record.events], key=lambda said: said.time_s)


def ending_mark(record: Summary) -> Mark:
    text = record.outcome.replace("_", " ").capitalize() + (
        f": {record.detail}" if record.detail else ""
    )
    return Mark(record.sim_time_s, text, not record.passed)


def run_marks(record: RunRecord) -> list[Mark]:
    marks = [Mark(said.time_s, said.text, True) for said in troubles(record)]
    noted = {(mark.time_s, mark.text) for mark in marks}
    marks += [
        Mark(said.time_s, said.text, False)
        for said in record.messages[-_MAX_MARKS:]
        if (said.time_s, said.text) not in noted and not said.text.startswith(FAILURE_SAID)
    ]
    return sorted([*marks, *([ending_mark(record)] if record.sim_time_s else [])], key=_when)


def _log_marks(log: FlightLog) -> list[Mark]:
    """Events are told from other messages as they are in a run."""
    signals, marks = log.signals, []
    speeds_m_s = signals.ground_speed_m_s
    for time_s, text in log.messages:
        # The sample before, since a failsafe's message may come with its disarming.
        row = max(int(np.searchsorted(signals.time_s, time_s)) - 1, 0)
        armed = signals.armed[row] != 0
        is_event = armed and event_kind(text) and not is_routine(text, speeds_m_s[row])
        if np.isfinite(time_s):
            marks.append(Mark(time_s, text, bool(is_event) or text.startswith(FAILURE_SAID)))
    return sorted(sorted(marks, key=lambda mark: not mark.trouble)[:_MAX_MARKS], key=_when)


def _when(mark: Mark) -> float:
    return mark.time_s


def _of_log(log: FlightLog, phases: Sequence[Period]) -> Recording:
    track, world, params = with_phases(log_track(log), phases), World(), log.flown_params
    if log.home:
        site, mission = Site(log.home), log.mission
        fences = fences_of(mission.fence if mission else (), params, site)
        world = World(waypoints_of(mission, site) if mission else (), fences)
    if log.vehicle == "copter":
        params |= {"FRAME_CLASS": 1}
    elif np.nanmax(log.signals.hover_throttle, initial=0) > 0:
        params |= {"Q_ENABLE": 1}
    warnings = list(log.warnings)
    if not np.isfinite(log.signals.north_m).any():
        warnings.append(f"{log.path.name} holds no position, so its aircraft stays over home")
    layout, marks = typical_layout(params, track), _log_marks(log)
    return Recording(
        log.path.name, track, layout, marks, log.home, world, None, log.signals, phases, warnings
    )
