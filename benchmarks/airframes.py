"""Tilt-rotors, tailsitters and their kin, flown by real ArduPilot on one short mission.

AIRPATH_SITL=path/to/arduplane python benchmarks/airframes.py WHAT ... [--physics native]

kinds [KIND ...]   each kind of `aircraft new --vtol`, on derived gains, with `check`'s limits
real FOLDER [NAME ...]   four published aircraft on their own parameter files, from that folder
files PATH ...     an aircraft from each tilt-rotor or tailsitter file; --fly flies them too
"""

import argparse
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from missions import waypoints

from airpath import AirpathError, Result, check, fly
from airpath.aircraft import load_aircraft
from airpath.core.geo import Home
from airpath.design import new_aircraft
from airpath.flight.setup import Setup
from airpath.params import parse_setting, read_params, vehicle_kind
from airpath.params.upgrade import upgrade
from airpath.predict import trim
from airpath.predict.mission import predict_mission

HOME = Home(47.0, 8.0, 100.0)
WIND = {"speed_m_s": 4.0, "from_deg": 290.0, "turbulence": {"severity": "light"}}
KINDS: dict[str, dict[str, Any]] = {
    "quadplane": {"mass": 5, "span": 1.8},
    "tilt-tri": {"mass": 2.5, "span": 1.4},
    "tilt-quad": {"mass": 6, "span": 2.0},
    "tailsitter": {"mass": 1.5, "span": 1.1},
    "vectored-tailsitter": {"mass": 2.5, "span": 1.3},
    "quad-tailsitter": {"mass": 3, "span": 1.4},
}
VARIANTS: dict[str, dict[str, Any]] = {
    "continuous-tri": KINDS["tilt-tri"] | {"vtol": "tilt-tri", "tilt": "continuous"},
    "continuous-quad": KINDS["tilt-quad"] | {"vtol": "tilt-quad", "tilt": "continuous"},
    "binary-tri": KINDS["tilt-tri"] | {"vtol": "tilt-tri", "tilt": "binary"},
    "tricopter": KINDS["quadplane"] | {"rotors": 3},
    "multirotor": {"mass": 2, "vtol": "multirotor"},
    "flaps": {"mass": 2.5, "span": 1.6, "rotors": 0, "flaps": "flaps"},
    "flaperons": {"mass": 2.5, "span": 1.6, "rotors": 0, "flaps": "flaperons"},
    "glider": {"mass": 1.5, "span": 2.4, "rotors": 0, "motors": 0},
}
# Each one's parameter file and published figures. The rest is `aircraft new`'s estimate,
# but for the MiniHawk's pitch and the area of the Convergence's delta wing, which are assumed.
PUBLISHED = ("mass", "span", "area", "cells", "capacity", "rotor_kv", "rotor_prop")
REAL = {
    "minihawk": ("tilt_minihawk.param", 1.1, 0.8, 0.156, 4, 1.3, 2550, "5x4.5"),
    "convergence": ("tilt_convergence.param", 0.96, 0.76, 0.19, 3, 2.2, 1500, "7x6"),
    "swan": ("tailsitter_swan_k1.parm", 1.75, 1.2, None, 4, 5.5, 970, "9x6"),
    "skycat": ("tailsitter_skycat.param", 2.6, 1.4, None, 8, 4, 370, "10x5.5"),
}


def flown(aircraft: Path, out: Path, options: argparse.Namespace, **more: Any) -> Result:
    """Up to 25 m, half a minute of cruise, and down."""
    spec, mission = load_aircraft(aircraft), aircraft.with_suffix(".waypoints")
    speed_m_s, is_long = spec.cruise_eas_m_s, options.check_mission or not spec.rotors
    rows = ["NAV_VTOL_TAKEOFF 0 0 25", f"NAV_WAYPOINT {40 * speed_m_s} 0 25"]
    mission.write_text(waypoints([*rows, f"NAV_VTOL_LAND {52 * speed_m_s} 0 0"], HOME))
    return (fly if options.wind or more else check)(
        aircraft=str(aircraft),
        mission=None if is_long else mission,
        autopilot="ardupilot",
        physics=options.physics,
        time_limit_s=600 if is_long else 260,
        out=out,
        report=False,
        **({"wind": WIND, "seed": options.seed} if options.wind else {}),
        **more,
    )


def predicted_wh(result: Result) -> float | None:
    run = Setup.of_run(result.run_dir)
    return predict_mission(
        run.mission, run.model, run.params, run.home, run.scenario.wind
    ).energy_wh


def summary(result: Result) -> str:
    def shown(value: float | None, spec: str = ".2f") -> str:
        return "none" if value is None else format(value, spec)

    missed = [f"{one.name} {shown(one.value)}" for one in result.requirements if not one.passed]
    cells = (
        "passed" if result.passed else ", ".join([result.outcome, result.detail, *missed]),
        f"lands {shown(result.metrics['landing_error_m'])} m off",
        f"hover {shown(result.hover.throttle)}",
        f"cruise {shown(result.cruise.throttle)} at {shown(result.cruise.eas_m_s, '.1f')} m/s",
        f"sinks {shown(result.metrics['transition_sink_m'], '.1f')} m",
        f"{shown(result.metrics['energy_wh'], '.1f')} Wh for {shown(predicted_wh(result), '.1f')}",
        ", ".join(event.text for event in result.events) or "no events",
        str(result.fingerprint)[:8],
    )
    return " | ".join(cells)


def kinds(names: list[str], folder: Path, options: argparse.Namespace) -> None:
    for name in names or KINDS:
        figures = VARIANTS.get(name) or KINDS[name] | {"vtol": name}
        aircraft, _ = new_aircraft(folder / name / "aircraft.toml", figures)
        print(
            f"| {name} | {summary(flown(aircraft, folder / name / 'run', options))} |", flush=True
        )


def real(names: list[str], folder: Path, options: argparse.Namespace) -> None:
    for name in names[1:] or REAL:
        file = Path(names[0], REAL[name][0])
        figures = dict(zip(PUBLISHED, REAL[name][1:], strict=True))
        aircraft, _ = new_aircraft(folder / name / "aircraft.toml", figures | {"params": file})
        own, alone = upgrade(read_params(file))[0], {"autopilot": {"params": []}}
        # From 4.5 on ArduPilot will not arm on the 0 that used to turn assistance off.
        off = {} if own.get("Q_ASSIST_SPEED") else {"Q_ASSIST_SPEED": -1}
        settings = off | dict(map(parse_setting, options.set))
        result = flown(
            aircraft, folder / name / "run", options, params=file, changes=alone, set=settings
        )
        print(f"| {name} | {summary(result)} | {throttles(result, own)} |", flush=True)


def throttles(result: Result, own: dict[str, float]) -> str:
    """The model's, on the scales of the file's own figures, and then those."""
    run = Setup.of_run(result.run_dir)
    scale = run.wiring.thrust_scale
    hover = trim.hover(run.model, scale=scale)
    cruise = trim.cruise(run.model, own.get("AIRSPEED_CRUISE") or result.cruise.eas_m_s or 0.0)
    duty = cruise.throttle or 0.0
    forward = duty if run.model.surfaces else scale.throttle(duty, 1.0, cruise.voltage_v or 0.0)
    theirs = (own.get(name) for name in ("Q_M_THST_HOVER", "TRIM_THROTTLE"))
    return "trim: hover {:.2f}, cruise {:.0%}; the file: {}, {}".format(
        hover.throttle, forward, *theirs
    )


def files(paths: list[str], folder: Path, options: argparse.Namespace) -> None:
    counts: Counter[str] = Counter()
    for path in map(Path, paths):
        for file in [path] if path.is_file() else sorted(path.rglob("*.par*m")):
            try:
                kind = vehicle_kind({"Q_ENABLE": 1, **upgrade(read_params(file))[0]})
            except AirpathError:
                continue
            if kind.family not in ("tilt-rotor", "tailsitter"):
                continue
            home = folder / f"{counts.total()}-{file.stem}"
            try:
                figures = {"mass": 2.5, "span": 1.4, "params": file}
                aircraft, _ = new_aircraft(home / "aircraft.toml", figures)
                outcome = "wired"
                text = summary(flown(aircraft, home / "run", options)) if options.fly else ""
            except AirpathError as error:
                outcome, text = "refused", " ".join(str(error).split())
            counts[outcome] += 1
            print(
                f"| {file.parent.name}/{file.name} | {kind.sort} | {outcome} | {text}", flush=True
            )
    print(*(f"{count} {what}" for what, count in sorted(counts.items())), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    sweeps = {"kinds": kinds, "real": real, "files": files}
    parser.add_argument("what", choices=sweeps)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--physics", default="jsbsim")
    parser.add_argument("--wind", action="store_true", help="4 m/s, with light turbulence")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--check-mission", action="store_true", help="`check`'s own, longer one")
    parser.add_argument("--set", action="append", default=[], help="NAME=VALUE, for `real`")
    parser.add_argument("--fly", action="store_true")
    parser.add_argument("--keep", type=Path, help="a new folder for the aircraft and the runs")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        sweeps[options.what](options.names, options.keep or Path(scratch), options)


if __name__ == "__main__":
    main()
