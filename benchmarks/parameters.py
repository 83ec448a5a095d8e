"""Other people's quadplane parameter files, each flown by real ArduPilot on a generic aircraft.

    AIRPATH_SITL=path/to/arduplane python benchmarks/parameters.py FOLDER ... [--physics native]

Each file is flown alone over ArduPilot's defaults, with its own gains. The aircraft is what
`aircraft new` makes of the file's frame, tail, speeds and battery voltage.
"""

import argparse
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from missions import waypoints

from airpath import AirpathError, fly
from airpath.core.geo import Home
from airpath.design import new_aircraft
from airpath.mission.rules import Rules
from airpath.params import read_params, vehicle_kind
from airpath.params.outputs import channel_functions
from airpath.params.upgrade import upgrade

HOME = Home(47.0, 8.0, 100.0)
SPAN_M, ASPECT_RATIO = 2.1, 2.1**2 / 0.55
SPEED_TOLERANCE = 0.05
TIME_LIMIT_S = 400.0


def figures_for(params: dict[str, float], span_m: float) -> dict[str, object]:
    """The mass is what stalls this wing safely below the file's speeds."""
    rules, functions = Rules(params), set(channel_functions(params).values())
    layout = "elevons" if 77 in functions else "vtail" if 79 in functions else "conventional"
    stall_m_s = min(0.9 * rules["AIRSPEED_MIN"], rules.cruise_ias_m_s / 1.5)
    cl_max = 0.75 if layout == "elevons" else 1.15
    cells = rules["Q_M_BAT_VOLT_MAX"] / 4.2 or rules["BATT_LOW_VOLT"] / 3.5
    area_m2 = span_m**2 / ASPECT_RATIO
    return {
        "mass": round(0.5 * 1.225 * stall_m_s**2 * area_m2 * cl_max / 9.81, 1),
        "span": span_m,
        "area": area_m2,
        "layout": layout,
        "cruise": rules.cruise_ias_m_s,
        "rotors": {1: 4, 2: 6, 3: 8}.get(int(params.get("Q_FRAME_CLASS", 1))),
        "frame": {0: "plus", 3: "h"}.get(int(params.get("Q_FRAME_TYPE", 1)), "x"),
        "motors": 2 if 73 in functions else 1,
        "cells": round(cells) or None,
    }


def try_file(
    file: Path, params: dict[str, float], folder: Path, physics: str, span_m: float
) -> tuple[str, str]:
    """What became of it, and the figures or the cause."""
    rules, figures = Rules(params), figures_for(params, span_m)
    speed_m_s, mission = rules.cruise_ias_m_s, folder / "mission.waypoints"
    up_m = max(25, rules["Q_ASSIST_ALT"] + 15)
    rows = [f"NAV_VTOL_TAKEOFF 0 0 {up_m}", f"NAV_WAYPOINT {45 * speed_m_s} 0 {up_m}"]
    land_m = 50 * speed_m_s + 1.6 * rules.stopping_m(speed_m_s)
    try:
        aircraft, _ = new_aircraft(folder / "generic.toml", figures)
        mission.write_text(waypoints([*rows, f"NAV_VTOL_LAND {land_m} 0 0"], HOME))
        flown = fly(
            aircraft=aircraft,
            changes={"autopilot": {"params": []}},
            params=file,
            mission=mission,
            autopilot="ardupilot",
            physics=physics,
            time_limit_s=TIME_LIMIT_S,
            out=folder / "run",
            report=False,
        )
    except AirpathError as error:
        return "stopped", " ".join(str(error).split())
    text = "; ".join([f"{figures['mass']} kg", *map(str, flown.events[:3])])
    if not flown.passed:
        return flown.outcome, f"{text}; {flown.detail}"
    if flown.cruise.eas_m_s is None:
        return "never cruised on the wing alone", text
    text += f"; {flown.cruise.eas_m_s:.2f} m/s for {speed_m_s:g}"
    if not rules.uses_airspeed:
        return "flew with no airspeed sensor", text
    close = abs(flown.cruise.eas_m_s / speed_m_s - 1) <= SPEED_TOLERANCE
    return "flew at its speed" if close else "flew at another speed", text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="folders to search, or files")
    parser.add_argument("--physics", default="jsbsim")
    parser.add_argument("--span", type=float, default=SPAN_M, help="of the generic aircraft, m")
    parser.add_argument("--keep", type=Path, help="a folder for the aircraft and the runs")
    arguments = parser.parse_args()
    counts: Counter[str] = Counter()
    with TemporaryDirectory() as scratch:
        for path in arguments.paths:
            for file in [path] if path.is_file() else sorted(path.rglob("*.par*m")):
                params, _ = upgrade(read_params(file))
                if (family := vehicle_kind(params).family) != "quadplane":
                    counts[f"not flown: {family}"] += 1
                    continue
                folder = Path(arguments.keep or scratch, f"{counts.total()}-{file.stem}")
                outcome, text = try_file(file, params, folder, arguments.physics, arguments.span)
                counts[outcome] += 1
                print(f"| {file.name} | {outcome} | {text} |", flush=True)
    print(*(f"{count} {what}" for what, count in sorted(counts.items())), sep="\n")


if __name__ == "__main__":
    main()
