"""`airpath mission` beside ArduPilot's flight: `python benchmarks/missions.py [CASE ...]`.

It flies each case of `missions.toml` with the SITL that `AIRPATH_SITL` names, one at a
time, and prints the predicted and the flown energy. Those cases are for judging the prediction:
develop it on others, given with `--cases`.
"""

import argparse
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from airpath import fly
from airpath.aircraft import load_aircraft
from airpath.core.geo import Home
from airpath.design import new_aircraft
from airpath.mission import Command, read_mission
from airpath.params import format_params
from airpath.predict.mission import plan_mission
from airpath.wind import WindSpec, parse_wind

TOLERANCE = 0.10
TIME_LIMIT_S = 900.0


def waypoints(rows: list[str], home: Home) -> str:
    """A row is `COMMAND [NORTH EAST HEIGHT] [: PARAMETERS]`, in metres from home."""
    lines = ["QGC WPL 110", f"0 1 0 16 0 0 0 0 {home.lat_deg} {home.lon_deg} {home.alt_m} 1"]
    for seq, row in enumerate(rows, 1):
        (name, *place), params = (part.split() for part in f"{row}:".split(":")[:2])
        north_m, east_m, height_m = map(float, place or (0, 0, 0))
        lat_deg, lon_deg = home.to_lat_lon(north_m, east_m) if place else (0, 0)
        numbers = " ".join([*params, "0", "0", "0", "0"][:4])
        lines.append(f"{seq} 0 3 {Command[name].value} {numbers} {lat_deg} {lon_deg} {height_m} 1")
    return "\n".join(lines) + "\n"


def write_inputs(case: dict[str, Any], designs: dict[str, Any], folder: Path) -> dict[str, str]:
    """The options that `mission` and `fly` share."""
    aircraft = case["aircraft"]
    if aircraft in designs:
        file = folder / f"{aircraft}.toml"
        if not file.exists():
            new_aircraft(file, designs[aircraft])
        aircraft = str(file)
    mission, params = (folder / f"{case['name']}.{suffix}" for suffix in ("waypoints", "param"))
    home = Home(46.5, 7.5, case.get("elevation_m", 100.0))
    mission.write_text(waypoints(case["items"], home))
    params.write_text(format_params({"LOG_DISARMED": 1} | case.get("set", {})))
    wind = case.get("wind", "0@0")
    return {"aircraft": aircraft, "mission": str(mission), "params": str(params), "wind": wind}


def compare(
    case: dict[str, Any], designs: dict[str, Any], folder: Path, physics: str
) -> tuple[bool, bool]:
    """Prints a row, and gives whether the prediction was close and whether it warned."""
    options = write_inputs(case, designs, folder)
    speed_m_s, from_deg = parse_wind(options["wind"])
    plan = plan_mission(
        read_mission(Path(options["mission"])),
        load_aircraft(options["aircraft"]),
        WindSpec(speed_m_s=speed_m_s, from_deg=from_deg),
        param_files=[options["params"]],
    )
    flown = fly(
        **options,
        turbulence=case.get("turbulence"),
        autopilot="ardupilot",
        physics=physics,
        time_limit_s=TIME_LIMIT_S,
        out=folder / case["name"],
        report=False,
    )
    flown_wh, flown_s = flown.metrics["energy_wh"], flown.metrics["flight_time_s"]
    energy_wh, time_s = plan.energy_wh or float("nan"), plan.time_s or float("nan")
    error = energy_wh / flown_wh - 1
    cells = (
        *(case["name"], case["aircraft"], options["wind"], flown.outcome),
        *(f"{time_s:.0f}", f"{flown_s:.0f}", f"{energy_wh:.1f}", f"{flown_wh:.1f}"),
        *(f"{100 * error:+.1f}", "; ".join(plan.warnings)),
    )
    print("|", " | ".join(cells), "|", flush=True)
    return abs(error) <= TOLERANCE, bool(plan.warnings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the cases to fly; all by default")
    parser.add_argument("--cases", type=Path, default=Path(__file__).with_suffix(".toml"))
    parser.add_argument("--physics", default="jsbsim")
    parser.add_argument("--keep", type=Path, help="a folder for the inputs and the runs")
    arguments = parser.parse_args()
    table = tomllib.loads(arguments.cases.read_text())
    cases = [case for case in table["case"] if case["name"] in (arguments.names or [case["name"]])]
    print("| Case | Aircraft | Wind | Outcome | s | s flown | Wh | Wh flown | Error % | Warnings |")
    print("|---" * 10 + "|")
    with TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        results = [compare(case, table["designs"], folder, arguments.physics) for case in cases]
    misses = [warned for close, warned in results if not close]
    print(
        f"\n{len(results) - len(misses)} of {len(results)} are within {TOLERANCE:.0%}; "
        f"{sum(misses)} of the other {len(misses)} had a warning"
    )


if __name__ == "__main__":
    main()
