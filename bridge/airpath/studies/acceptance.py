"""A fixed set of flights to judge a change by: take-off, hover, transition, survey and dock."""

from collections.abc import Sequence
from math import radians, tan
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from airpath.core.tabular import Tabular
from airpath.core.units import GRAVITY_M_S2
from airpath.flight.dock import Dock
from airpath.flight.scenario import load_scenario
from airpath.flight.setup import Setup
from airpath.mission import Command
from airpath.report.study import Chart, Trace
from airpath.studies.bench import Bench, Flown, Step, Study, check_range, mishaps
from airpath.studies.pairs import paired, paired_cell
from airpath.survey import CameraSpec

Row = dict[str, Any]

_HOVER_M, _HOVER_S, _SETTLED_S, _HOVER_ITEM = 40.0, 10.0, 6.0, 3
_SURVEY_M, _LINE_M, _APART_M, _TRIGGER_M = 60.0, 300.0, 50.0, 20.0
_ON_ROTORS, _ON_THE_WING = 3, 4
_APS_C = {"sensor_width_mm": 23.5, "sensor_height_mm": 15.6, "focal_length_mm": 16.0}


class Line(NamedTuple):
    label: str
    key: str
    spec: str
    resolution: float
    """The least difference that is taken to matter. It is assumed: about what a log can show."""
    relative: bool = False


LINES = (
    Line("Take-off: time to 30 m, s", "takeoff_time_s", ".2f", 0.5),
    Line("Take-off: drift, m", "takeoff_drift_m", ".2f", 0.5),
    Line("Hover: throttle", "hover_throttle", ".3f", 0.01),
    Line("Hover: current, A", "hover_current_a", ".2f", 0.03, relative=True),
    Line("Hover: wander, m rms", "hover_wander_m", ".2f", 0.2),
    Line("Transition: time, s", "transition_time_s", ".2f", 0.5),
    Line("Transition: height lost, m", "transition_sink_m", ".2f", 1.0),
    Line("Survey: coverage", "coverage", ".3f", 0.02),
    Line("Survey: least forward overlap", "min_forward_overlap", ".3f", 0.05),
    Line("Survey: off the line, m rms", "survey_off_line_m", ".2f", 1.0),
    Line("Survey: roll, deg rms", "survey_roll_deg", ".2f", 1.0),
    Line("Survey: current, A", "survey_current_a", ".2f", 0.03, relative=True),
    Line("Dock: from the centre, m", "dock_error_m", ".3f", 0.05),
    Line("Dock: heading error, deg", "dock_turned_deg", ".1f", 3.0),
    Line("Dock: sink rate, m/s", "touchdown_sink_m_s", ".2f", 0.05),
    Line("Energy, Wh", "energy_wh", ".2f", 0.03, relative=True),
)


def acceptance(
    bench: Bench,
    against: str | Path | None = None,
    seeds: int = 5,
    mean: str = "3@0",
    turbulence: str = "light",
) -> Study:
    """`against` is a second aircraft, flown on the same seeds. The dock faces north."""
    check_range("the number of seeds", seeds, 1, 200)
    bench.need_rotors()
    bench.refuse_stock("has no dock")
    bench.need_ardupilot("it triggers the camera")
    bench.calm_the_air()
    air: Row = {"wind": mean, "turbulence": turbulence}
    fleet = {"A": bench.scenario.aircraft} | ({"B": str(against)} if against else {})
    models = [
        Setup.of(load_scenario(bench.scenario, aircraft=a, **air)).model for a in fleet.values()
    ]
    for model in models:
        bench.need_rotors(model)
        bench.need_level_flight(model)
    route = _Route(max(model.cruise_eas_m_s for model in models))
    mission = bench.write_mission(_HOVER_M, route.steps())
    _equip(bench, route)

    flights: dict[str, list[Flown]] = {}
    for name, aircraft in fleet.items():
        given: Row = {"aircraft": aircraft, "mission": mission}
        flights[name] = [bench.fly(f"{name} calm", **given)]
        for seed in bench.seeds(seeds):
            flights[name].append(bench.fly(f"{name} seed {seed}", seed=seed, **given, **air))
    rows = {name: [route.measure(flown) for flown in own] for name, own in flights.items()}
    windy = {name: own[1:] for name, own in rows.items()}
    lines = {line.key: summarise(line, *windy.values()) for line in LINES}
    names = {name: model.name for name, model in zip(fleet, models, strict=True)}
    every = [flown for own in flights.values() for flown in own]
    text = [
        " ".join(f"{name} is {aircraft}." for name, aircraft in names.items()),
        f"Wind {mean}, turbulence {turbulence}, seeds {seeds}. Means with their 95 % intervals.",
        *(_conclusion(lines) if against else ()),
        *(f"In calm air, {name} at the dock: {_docking(own[0])}." for name, own in rows.items()),
        *mishaps(every),
    ]
    figures = {"aircraft": names, "wind": mean, "turbulence": turbulence, "figures": lines}
    figures |= {"calm": {name: own[0] for name, own in rows.items()}, "flights": windy}
    passed = all(flown.result.outcome == "landed" for flown in every)
    return bench.conclude(figures, text, [_table(lines, windy)], _charts(flights, windy), passed)


class _Route:
    """Off the dock to the north, down one survey line, and back up the other onto the dock."""

    def __init__(self, cruise_m_s: float) -> None:
        self.turn_m = max(60.0, 1.25 * cruise_m_s**2 / (GRAVITY_M_S2 * tan(radians(30))))
        self.north_m = -2.5 * self.turn_m
        self.south_m = self.north_m - _LINE_M

    def steps(self) -> list[Step]:
        def via(north_m: float, east_m: float, height_m: float = _SURVEY_M) -> Step:
            return (Command.NAV_WAYPOINT, 0, complex(north_m, east_m), height_m)

        def line(from_m: float, to_m: float, east_m: float) -> list[Step]:
            on, off = ((Command.DO_SET_CAM_TRIGG_DIST, m, 0, 0) for m in (_TRIGGER_M, 0))
            return [via(from_m, east_m), on, via(to_m, east_m), off]

        ends_m = 4 * self.turn_m, self.south_m - 3 * self.turn_m
        return [
            (Command.DO_VTOL_TRANSITION, _ON_ROTORS, 0, 0),
            (Command.NAV_LOITER_TIME, _HOVER_S, 0, _HOVER_M),
            (Command.DO_VTOL_TRANSITION, _ON_THE_WING, 0, 0),
            # Level, or a climb would hide the height that the transition loses.
            *(via(ends_m[0], east_m, _HOVER_M) for east_m in (0, _APART_M)),
            *line(self.north_m, self.south_m, _APART_M),
            *(via(ends_m[1], east_m) for east_m in (_APART_M, 0)),
            *line(self.south_m, self.north_m, 0),
            (Command.NAV_VTOL_LAND, 0, 0, 0),
        ]

    def corners_m(self) -> list[tuple[float, float]]:
        """ArduPilot starts and ends each line early, by up to about a turn's radius."""
        north_m, south_m = self.north_m - self.turn_m / 2, self.south_m + self.turn_m / 2
        west_m, east_m = -_APART_M / 2, 1.5 * _APART_M
        return [(north_m, west_m), (north_m, east_m), (south_m, east_m), (south_m, west_m)]

    def measure(self, flown: Flown) -> Row:
        truth, metrics = flown.truth, flown.result.metrics
        time_s, north_m, east_m = truth["time_s"], truth["north_m"], truth["east_m"]
        climbing = (truth["mission_item"] < _HOVER_ITEM) & (truth["phase"] != "ground")
        climbing &= time_s <= time_s[truth["height_m"] >= 30].min(initial=np.inf)
        climbing &= truth["height_m"].max(initial=0) >= 30
        hovering = truth["mission_item"] == _HOVER_ITEM
        # The item in hand is reported up to a second late.
        before_end_s = time_s[hovering].max(initial=0) - time_s
        hovering &= (before_end_s > 1) & (before_end_s < 1 + _SETTLED_S)
        surveying = (north_m > self.south_m) & (north_m < self.north_m)
        spot_m, turned_deg = north_m + 1j * east_m, metrics["dock_heading_error_deg"]

        current_a = truth["current_a"] + truth.get("battery_2.current_a", 0.0)

        def over(when: Any, summary: Any, values: Any) -> float | None:
            return float(summary(values[when])) if when.any() else None

        def rms(values: Any) -> Any:
            return np.sqrt(np.mean(values**2))

        return flown.summary() | {
            **{
                key: metrics[key]
                for key in (*(line.key for line in LINES), "dock_captured")
                if key in metrics
            },
            "dock": next(
                verdict.value for verdict in flown.result.requirements if verdict.name == "dock"
            ),
            "dock_along_m": metrics["dock_along_m"],
            "dock_across_m": metrics["dock_across_m"],
            "dock_turned_deg": None if turned_deg is None else abs(turned_deg),
            "takeoff_time_s": over(climbing, np.ptp, time_s),
            "takeoff_drift_m": over(climbing, np.max, abs(spot_m)),
            "hover_throttle": over(hovering, np.mean, truth["hover_throttle"]),
            "hover_current_a": over(hovering, np.mean, current_a),
            "hover_wander_m": over(hovering, np.std, spot_m),
            "survey_off_line_m": over(
                surveying, rms, east_m - np.where(truth["v_north_m_s"] < 0, _APART_M, 0)
            ),
            "survey_roll_deg": over(surveying, rms, truth["roll_deg"]),
            "survey_current_a": over(surveying, np.mean, current_a),
        }


def _equip(bench: Bench, route: _Route) -> None:
    """The scenario's own dock and camera, or typical ones, put where the route needs them."""
    scenario = bench.scenario
    dock = (scenario.dock or Dock()).model_copy(
        update={"north_m": 0.0, "east_m": 0.0, "heading_deg": 0.0}
    )
    camera = scenario.camera or CameraSpec.model_validate(_APS_C | {"image_width_px": 6000})
    area = tuple(bench.setup.home.to_lat_lon(*corner_m) for corner_m in route.corners_m())
    equipment = {"dock": dock, "camera": camera.model_copy(update={"area": area})}
    bench.scenario = scenario.model_copy(update=equipment)


def summarise(line: Line, first: Sequence[Row], second: Sequence[Row] = ()) -> Row:
    """Each aircraft's mean, and whether their difference is surely under or over the resolution."""
    a, b = ([row[line.key] for row in rows] for rows in (first, second))
    found: Row = {"A": paired([0.0] * len(a), a)}
    if not second:
        return found
    gap = paired(a, b)
    resolution = line.resolution * (abs(found["A"]["mean"] or 0.0) if line.relative else 1.0)
    verdict = "unclear"
    if gap["mean"] is not None and gap["half_width"] is not None:
        if abs(gap["mean"]) - gap["half_width"] > resolution:
            verdict = "differs"
        elif abs(gap["mean"]) + gap["half_width"] <= resolution:
            verdict = "same"
    found |= {"B": paired([0.0] * len(b), b), "difference": gap}
    return found | {"resolution": resolution, "verdict": verdict}


def _conclusion(lines: dict[str, Row]) -> list[str]:
    by_verdict = {
        verdict: [line.label for line in LINES if lines[line.key]["verdict"] == verdict]
        for verdict in ("differs", "unclear")
    }
    text = [
        "A figure is the same if the whole interval of its difference lies within the resolution, "
        "and differs if the whole of it lies beyond.",
        f"Measurable differences: {'; '.join(by_verdict['differs']) or 'none'}.",
    ]
    if unclear := len(by_verdict["unclear"]):
        text.append(f"{unclear} of {len(LINES)} figures are unclear; more --seeds may settle them.")
    return text


def _docking(row: Row) -> str:
    error_m = row["dock_error_m"]
    return str(row["dock"]) + ("" if error_m is None else f", {error_m:.2f} m from its centre")


def _table(lines: dict[str, Row], windy: dict[str, list[Row]]) -> Tabular:
    compared = ("B minus A", "Resolution", "") if len(windy) > 1 else ()
    rows = []
    for line in LINES:
        found = lines[line.key]
        cells = [line.label, *(paired_cell(found[name], line.spec, "") for name in windy)]
        if compared:
            gap = paired_cell(found["difference"], line.spec)
            cells += [gap, f"{found['resolution']:{line.spec}}", found["verdict"]]
        rows.append(tuple(cells))
    captured = (
        f"{sum(r['dock_captured'] for r in own):.0f} of {len(own)}" for own in windy.values()
    )
    rows.insert(-1, ("Dock: captured", *captured, *[""] * len(compared)))
    return Tabular(("", *windy, *compared), rows)


def _charts(flights: dict[str, list[Flown]], windy: dict[str, list[Row]]) -> list[Chart]:
    tracks = [
        Trace(name, own[1].truth["east_m"], own[1].truth["north_m"])
        for name, own in flights.items()
    ]
    touchdowns = []
    for name, rows in windy.items():
        down = [row for row in rows if row["dock_error_m"] is not None]
        across_m, along_m = ([row[f"dock_{way}_m"] for row in down] for way in ("across", "along"))
        touchdowns.append(Trace(name, across_m, along_m, "points"))
    return [
        Chart("East (m), on the first seed", "North (m)", tracks, to_scale=True),
        Chart("Touchdown right of the dock's centre (m)", "Ahead (m)", touchdowns, to_scale=True),
    ]
