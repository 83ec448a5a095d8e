"""One-minus-cosine gusts, met one at a time in straight and level cruise."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from airpath.core.errors import InputError, did_you_mean
from airpath.flight.fly import Flight
from airpath.report.study import Chart, Trace
from airpath.run.truth import TICK_HZ
from airpath.studies.bench import (
    Bench,
    Columns,
    Flown,
    Study,
    check_range,
    mishaps,
    reach_cruise,
    table_of,
)

# Where the air moves, north, east and down, for an aircraft that flies north.
DIRECTIONS = {
    "up": (0, 0, -1),
    "down": (0, 0, 1),
    "head": (-1, 0, 0),
    "tail": (1, 0, 0),
    "side": (0, -1, 0),
}
# It has recovered once all of these stay this close to what they were.
BANDS = {"height_m": 1.0, "eas_m_s": 0.5, "pitch_deg": 2.0, "roll_deg": 2.0}
_HEIGHT_M = 50.0
_BEFORE_S = 2.0
_WATCH_S = 20.0
_STAY_S = 3.0
_COLUMNS = (
    ("Peak alpha change, deg", "alpha_change_deg", "+z.1f"),
    ("Max alpha rise, deg", "alpha_rise_deg", ".1f"),
    ("Peak pitch rate, deg/s", "pitch_rate_deg_s", "+z.1f"),
    ("Peak roll, deg", "roll_deg", "+z.1f"),
    ("Height lost, m", "height_lost_m", ".1f"),
    ("Gained, m", "height_gained_m", ".1f"),
    ("Recovery, s", "recovery_s", ".1f"),
)


def gust(
    bench: Bench, speed_m_s: float = 5.0, length_m: float = 40.0, directions: Sequence[str] = ()
) -> Study:
    """`length_m` is the whole pulse's, through the air."""
    check_range("the gust's speed", speed_m_s, 0.1, 50)
    bench.need_level_flight()
    bench.refuse_stock("has no gusts")
    # Any shorter, and 25 samples a second would miss the peaks.
    check_range("the gust's length", length_m, round(0.3 * bench.model.cruise_eas_m_s), 1000)
    for name in set(directions) - DIRECTIONS.keys():
        hint = did_you_mean(name, DIRECTIONS) or f"; choose from {', '.join(DIRECTIONS)}"
        raise InputError(f"{name} is not a gust's direction{hint}")
    bench.calm_the_air()
    mission, waiting = bench.write_mission(_HEIGHT_M), list(dict.fromkeys(directions or DIRECTIONS))
    watch_s = _WATCH_S + length_m / bench.model.cruise_eas_m_s

    def script(starts_s: dict[str, float], flight: Flight) -> None:
        reach_cruise(flight, _HEIGHT_M, settle_s=30)
        while waiting:
            before, name = flight.truth, waiting.pop(0)
            starts_s[name] = flight.time_s
            velocity_m_s = [speed_m_s * part for part in DIRECTIONS[name]]
            pulse = {"velocity_m_s": velocity_m_s, "length_m": length_m, "at_time_s": flight.time_s}
            flight.set_wind({"gusts": [pulse]})
            flight.wait(watch_s + _BEFORE_S)
            # What one gust leaves behind must not count against the next, which gets a new flight.
            if any(abs(getattr(flight.truth, k) - getattr(before, k)) > BANDS[k] for k in BANDS):
                return

    rows, flights, responses = [], [], {}
    while waiting:
        starts_s: dict[str, float] = {}
        flown = bench.fly("gusts", partial(script, starts_s), mission=mission)
        flights.append(flown)
        if not starts_s:
            break
        for name, start_s in starts_s.items():
            responses[name] = _response(flown, start_s, watch_s)
            row = flown.summary() | {"label": name, "start_s": start_s} | measure(responses[name])
            if flown.result.sim_time_s > start_s + watch_s:
                row["outcome"] = "not recovered" if row["recovery_s"] is None else "recovered"
            else:
                row["recovery_s"] = None
            rows.append(row)
    text = [
        f"Each gust peaks at {speed_m_s:g} m/s and is {length_m:g} m long. Recovery counts from "
        "its start until height stays within 1 m, airspeed within 0.5 m/s, and pitch and roll "
        f"within 2 deg, of what they were. Each is watched for {watch_s:.0f} s.",
        *mishaps(flights),
    ]
    return bench.conclude(
        {"gust_m_s": speed_m_s, "length_m": length_m, "gusts": rows},
        text,
        [table_of(rows, "Gust", *_COLUMNS)],
        _charts(responses),
        passed=all(flown.ended_well for flown in flights),
    )


def _response(flown: Flown, start_s: float, watch_s: float) -> Columns:
    """Each quantity less its mean just before the gust."""
    before, after = (
        flown.between(start_s - _BEFORE_S, start_s),
        flown.between(start_s, start_s + watch_s),
    )
    changes = {key: after[key] - before[key].mean() for key in (*BANDS, "alpha_deg")}
    return changes | {"time_s": after["time_s"] - start_s, "q_deg_s": after["q_deg_s"]}


def measure(response: Columns) -> dict[str, Any]:
    def peak(key: str) -> float:
        return float(response[key][np.argmax(abs(response[key]))])

    time_s = response["time_s"]
    outside = np.any([abs(response[key]) > band for key, band in BANDS.items()], axis=0)
    recovery_s = float(time_s[outside][-1]) + 1 / TICK_HZ if outside.any() else 0.0
    return {
        "alpha_change_deg": peak("alpha_deg"),
        "alpha_rise_deg": max(0.0, float(response["alpha_deg"].max())),
        "pitch_rate_deg_s": peak("q_deg_s"),
        "roll_deg": peak("roll_deg"),
        "height_lost_m": max(0.0, -float(response["height_m"].min())),
        "height_gained_m": max(0.0, float(response["height_m"].max())),
        "recovery_s": recovery_s if recovery_s < time_s[-1] - _STAY_S else None,
    }


def _charts(responses: dict[str, Columns]) -> list[Chart]:
    panels = {
        "alpha_deg": "Change in angle of attack (deg)",
        "q_deg_s": "Pitch rate (deg/s)",
        "height_m": "Change in height (m)",
        "eas_m_s": "Change in airspeed (m/s)",
    }
    return [
        Chart(
            "Time since the gust began (s)",
            label,
            [Trace(name, change["time_s"], change[key]) for name, change in responses.items()],
        )
        for key, label in panels.items()
    ]
