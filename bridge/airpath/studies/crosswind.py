"""Take off, hover and land in a steady wind from each of eight directions."""

from typing import Any

import numpy as np

from airpath.aircraft import Model
from airpath.flight.fly import Flight
from airpath.logs import quaternions
from airpath.logs.table import ANGLES
from airpath.mission import Command
from airpath.report.study import Chart, Trace
from airpath.studies.bench import Bench, Columns, Flown, Study, check_range, mishaps, table_of

_HEIGHT_M = 10.0
_HOVER_S = 15.0
_SETTLED_S = 5.0
_CLEAR_OF_GROUND_M = 1.0
_MULTICOPTER_STATE = 3
_HOVER_ITEM = 3


def crosswind(bench: Bench, speed_m_s: float = 5.0, directions: int = 8) -> Study:
    """`speed_m_s` is at 20 ft. The aircraft starts nose north, so 90 is from its right."""
    check_range("the wind speed", speed_m_s, 0, 50)
    check_range("the number of directions", directions, 1, 72)
    bench.need_rotors()
    bench.calm_the_air()
    mission = bench.write_mission(
        _HEIGHT_M,
        [
            (Command.DO_VTOL_TRANSITION, _MULTICOPTER_STATE, 0, 0),
            (Command.NAV_LOITER_TIME, _HOVER_S, 0, _HEIGHT_M),
            (Command.NAV_VTOL_LAND, 0, 0, 0),
        ],
    )

    def script(flight: Flight) -> None:
        flight.start_mission()
        # One that is blown away would otherwise fly until its battery is empty.
        flight.wait_mission_end(timeout_s=180)

    flights, rows = [], []
    for from_deg in np.linspace(0, 360, directions, endpoint=False).tolist():
        wind = {"speed_m_s": speed_m_s, "from_deg": from_deg}
        flights.append(bench.fly(f"from {from_deg:g}", script, mission=mission, wind=wind))
        rows.append({"from_deg": from_deg} | _measure(flights[-1], bench.model))
    table = table_of(
        rows,
        "Wind",
        ("Min pitch", "min_pitch_deg", "z.1f"),
        ("Max pitch", "max_pitch_deg", "z.1f"),
        ("Max roll", "max_roll_deg", ".1f"),
        ("Hover pitch", "hover_pitch_deg", "z.1f"),
        ("Hover roll", "hover_roll_deg", "z.1f"),
        ("Off wind", "hover_off_wind_deg", "z.0f"),
        ("Drift, m", "max_drift_m", ".1f"),
        ("Saturated, s", "saturation_time_s", ".1f"),
        ("Landing error, m", "landing_error_m", ".2f"),
    )
    text = [
        f"The wind is {speed_m_s:g} m/s at 20 ft, and the nose starts at 0. Angles are in degrees. "
        f"Hover figures are means over the last {_SETTLED_S:g} s of {_HOVER_S:g} s at "
        f"{_HEIGHT_M:g} m; off wind is the heading minus the wind's direction.",
        *["Pitch and roll are measured from the nose-up hover."] * bench.model.tailsitter,
        *mishaps(flights),
    ]
    passed = all(flown.result.outcome == "landed" for flown in flights)
    figures = {"wind_m_s": speed_m_s, "flights": rows}
    return bench.conclude(figures, text, [table], _charts(flights, bench.model), passed)


def _upright(truth: Columns, model: Model) -> Columns:
    """A tailsitter's angles from those of its hover, since its own roll and yaw swing there."""
    if not model.tailsitter:
        return truth
    attitude = quaternions.from_euler(*(truth[name] for name in ANGLES))
    upright = quaternions.product(attitude, quaternions.from_euler(0, -90, 0))
    return {**truth, **dict(zip(ANGLES, quaternions.to_euler(upright), strict=True))}


def _measure(flown: Flown, model: Model) -> dict[str, Any]:
    truth, metrics = _upright(flown.truth, model), flown.result.metrics
    aloft = truth["height_m"] > _CLEAR_OF_GROUND_M
    hovering = truth["mission_item"] == _HOVER_ITEM
    hovering &= truth["time_s"] > truth["time_s"][hovering].max(initial=0) - _SETTLED_S
    upwind = -(truth["wind_north_m_s"] + 1j * truth["wind_east_m_s"])
    off_wind = np.exp(1j * np.radians(truth["yaw_deg"])) * upwind.conj()

    def over(when: Any, summary: Any, values: Any) -> float | None:
        return float(summary(values[when])) if when.any() else None

    return flown.summary() | {
        "min_pitch_deg": over(aloft, np.min, truth["pitch_deg"]),
        "max_pitch_deg": over(aloft, np.max, truth["pitch_deg"]),
        "max_roll_deg": over(aloft, np.max, abs(truth["roll_deg"])),
        "hover_pitch_deg": over(hovering, np.mean, truth["pitch_deg"]),
        "hover_roll_deg": over(hovering, np.mean, truth["roll_deg"]),
        "hover_off_wind_deg": over(hovering, lambda z: np.angle(z.mean(), deg=True), off_wind),
        "max_drift_m": over(aloft, np.max, np.hypot(truth["north_m"], truth["east_m"])),
        "saturation_time_s": metrics["saturation_time_s"],
        "landing_error_m": metrics["landing_error_m"],
    }


def _charts(flights: list[Flown], model: Model) -> list[Chart]:
    panels = {"pitch_deg": "Pitch (deg)", "roll_deg": "Roll (deg)", "yaw_deg": "Turned (deg)"}
    traces: dict[str, list[Trace]] = {key: [] for key in (*panels, "track")}
    for flown in flights:
        name, aloft_s = (
            flown.label,
            flown.truth["time_s"][flown.truth["phase"] != "ground"],
        )
        if len(aloft_s):
            truth = dict(_upright(flown.between(aloft_s[0], aloft_s[-1]), model))
            turned_deg = np.unwrap(truth["yaw_deg"], period=360)
            truth["yaw_deg"] = turned_deg - turned_deg[0]
            for key in panels:
                traces[key].append(Trace(name, truth["time_s"] - aloft_s[0], truth[key]))
            east_m, north_m = truth["east_m"], truth["north_m"]
            traces["track"] += [
                Trace(name, east_m, north_m),
                Trace(name, east_m[-1:], north_m[-1:], "points"),
            ]
    return [
        *(Chart("Time since lift-off (s)", panels[key], traces[key]) for key in panels),
        Chart("East (m); a dot is a touchdown", "North (m)", traces["track"], to_scale=True),
    ]
