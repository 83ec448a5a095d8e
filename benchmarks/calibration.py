"""How well `calibrate` recovers aircraft that are wrong by known amounts.

Usage: python benchmarks/calibration.py known FOLDER     one aircraft, and its energy on another job
       python benchmarks/calibration.py random FOLDER    40 aircraft
       python benchmarks/calibration.py dynamics FOLDER  a planted roll inertia and motor lag

ArduPilot flies `known` and `dynamics`, and the built-in pilot `random`. Each log is given
hardware's traits (tests/hardware) before it is read. Flights are kept in FOLDER, and those that are
there already are not flown again.
"""

import argparse
import json
import runpy
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from airpath import Flight, fly
from airpath.aircraft import load_aircraft
from airpath.aircraft.load import value_at
from airpath.calibration.calibrate import Calibration, calibrate
from airpath.calibration.compare import compare
from airpath.calibration.fitted_file import write_aircraft
from airpath.calibration.unknowns import DEFAULT, DYNAMIC_KEYS, unknowns_of
from airpath.core.assets import asset
from airpath.logs import FlightLog, measure, read_log

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import hardware
from hardware.recorder import record

SPEC = load_aircraft()
UNKNOWNS = unknowns_of(SPEC)
JUDGED = ("cg", "drag", "rotor_thrust", "resistance")


def wrong_by(cg_m: float, drag: float, thrust: float, resistance: float) -> dict[str, float]:
    return {
        "mass.cg_station_m": SPEC.mass.cg_station_m + cg_m,
        "wing.cd0": SPEC.wing.cd0 * drag,
        "rotors.thrust_scale": thrust,
        "battery.resistance_ohm": SPEC.battery.resistance_ohm * resistance,
    }


def outcome_of(run: Path) -> str:
    record = run / "run.json"
    return json.loads(record.read_text())["outcome"] if record.exists() else "unfinished"


def flown(folder: Path, **options: object) -> Path:
    if outcome_of(folder) in ("unfinished", "interrupted"):
        shutil.rmtree(folder, ignore_errors=True)
        fly(out=folder, report=False, autopilot="ardupilot", turbulence="light", **options)
    if (outcome := outcome_of(folder)) != "landed":
        print(f"{folder.name}: {outcome}")
    return folder


def as_hardware(run: Path, seed: int, errors: float, **changes: object) -> FlightLog:
    traits = hardware.Traits.drawn(seed, errors).but(**changes)
    content = hardware.write(
        hardware.with_traits(hardware.read((run / "flight.BIN").read_bytes()), traits)
    )
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "flight.bin").write_bytes(content)
        return read_log(path)


def score(result: Calibration, name: str, truth: dict[str, float]) -> tuple[bool, float, float]:
    """Covered, error and half-width: in millimetres for the CG, and per cent for the rest."""
    found, true = result.values[name], truth[UNKNOWNS[name].key]
    if found.value is None:
        return False, np.inf, np.inf
    scale = 1000 if name == "cg" else 100 / true
    return (
        found.low <= true <= found.high,
        scale * (found.value - true),
        scale * (found.high - found.low) / 2,
    )


def false_misses(log: FlightLog, truth: dict[str, float]) -> list[str]:
    """Against the very aircraft that flew."""
    with TemporaryDirectory() as folder:
        exact = Calibration(SPEC.name, [], True, {}, [], truth, [])
        figures = compare(log, write_aircraft(exact, Path(folder) / "flown.toml")).figures
    return [item.name for item in figures if item.verdict == "miss"]


def energy_wh(run: Path) -> float:
    return sum(phase.energy_wh for phase in measure(read_log(run)).phases if phase.flight)


def known(given: argparse.Namespace) -> None:
    folder, truth = given.folder, wrong_by(-0.004, 1.15, 0.92, 1.4)
    other = {"physics": given.physics, "wind": "3@90", "seed": 99}
    real_wh = energy_wh(flown(folder / "other-true", changes=truth, **other))
    before_wh = energy_wh(flown(folder / "other-file", **other))
    print(f"another mission takes {real_wh:.2f} Wh; before: {before_wh / real_wh - 1:+.1%}")
    card = {"mission": "calibration", "physics": given.physics, "wind": "2@270", "seed": 2}
    log = as_hardware(flown(folder / "known", changes=truth, **card), 0, given.errors)
    for item in compare(log).figures:
        if item.verdict == "miss":
            print(f"  compare misses {item.name} {item.where}: {item.difference:+.3g} {item.unit}")
    result = calibrate([log])
    for name in JUDGED:
        print(
            "  {:13} error {:+.2f}, half-width {:.2f}".format(name, *score(result, name, truth)[1:])
        )
    again = flown(folder / f"other-fitted-{given.errors:g}", changes=dict(result.changes), **other)
    print(f"after: {energy_wh(again) / real_wh - 1:+.1%}")


def random(given: argparse.Namespace) -> None:
    scores: dict[str, list[tuple[bool, float, float]]] = {name: [] for name in JUDGED}
    missed = 0
    for seed in range(given.first, given.first + (given.count or 40)):
        draw = np.random.default_rng(seed).uniform
        truth = wrong_by(draw(-0.006, 0.006), draw(0.8, 1.25), draw(0.88, 1.1), draw(0.7, 1.6))
        air = {"wind": f"{draw(0, 5):.1f}@{draw(0, 360):.0f}", "seed": seed}
        if not (path := given.folder / f"random-{seed}" / "flight.BIN").exists():
            logged = record(
                every=12, mission="calibration", changes=truth, turbulence="light", **air
            )
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(hardware.write(logged))
        log = as_hardware(path.parent, seed, given.errors)
        result, misses = calibrate([log]), false_misses(log, truth)
        missed += bool(misses)
        for name in JUDGED:
            scores[name].append(score(result, name, truth))
        errors = (f"{name} {rows[-1][1]:+.2f} ({rows[-1][2]:.2f})" for name, rows in scores.items())
        added = list(result.values)[len(DEFAULT) :]
        print(
            f"aircraft {seed}:",
            *errors,
            *added,
            *(f"MISS {x}" for x in misses),
            sep="  ",
            flush=True,
        )
    print("value          covered  median |error|  largest |error|  median half-width")
    for name, rows in scores.items():
        covered, errors, reaches = np.abs(rows).T
        print(
            f"{name:13} {covered.mean():8.1%} {np.median(errors):15.2f} {errors.max():16.2f} "
            f"{np.median(reaches):18.2f}"
        )
    print(f"pooled {np.mean([row[0] for rows in scores.values() for row in rows]):.1%}")
    print(f"compare finds a miss in {missed} of {len(rows)} against the aircraft that flew")


def dynamics(given: argparse.Namespace) -> None:
    truth = {"mass.ixx_kg_m2": 1.25 * SPEC.mass.ixx_kg_m2, "rotors.lag_s": 2 * SPEC.rotors.lag_s}
    fly_sweeps = runpy.run_path(str(asset("sim", "scripts", "sweeps.py")))["fly_sweeps"]
    flying = load_aircraft(changes=truth)
    for seed in range(given.first, given.first + (given.count or 4)):
        if not (run := given.folder / f"sweeps-{seed}").exists():
            air = {"wind": f"2@{90 * seed % 360}", "turbulence": "light", "seed": seed}
            with Flight(
                changes=truth, physics=given.physics, out=run, report=False, **air
            ) as flight:
                fly_sweeps(flight)
        for rate_hz in (25, 10):
            log = as_hardware(run, seed, given.errors, rate_hz=rate_hz if rate_hz < 25 else None)
            print(f"flight {seed} at {rate_hz} Hz:", end="")
            for found in calibrate([log]).values.values():
                if found.name in DYNAMIC_KEYS:
                    true = value_at(flying, found.key)
                    outside = "" if found.low <= true <= found.high else " OUTSIDE"
                    print(f"  {found.name} {found.value / true - 1:+.1%}{outside}", end="")
            print(flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("job", choices=("known", "random", "dynamics"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument(
        "--errors", type=float, default=1.0, help="scales the sensors' steady errors"
    )
    parser.add_argument(
        "--physics", default="jsbsim", help="native is faster, if SITL has the plugin"
    )
    arguments = parser.parse_args()
    {"known": known, "random": random, "dynamics": dynamics}[arguments.job](arguments)
