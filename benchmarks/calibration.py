"""How well `calibrate` recovers aircraft that are wrong by known amounts.

Usage: python benchmarks/calibration.py known FOLDER    real ArduPilot, from its .BIN alone
       python benchmarks/calibration.py random FOLDER   40 aircraft, with the built-in pilot

`known` flies its second mission with the built-in pilot, unless `ardupilot` follows FOLDER.
Flights are kept in FOLDER, and those that are there already are not flown again.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np

from airpath.aircraft import load_aircraft
from airpath.calibration.calibrate import calibrate
from airpath.calibration.compare import compare
from airpath.calibration.unknowns import unknowns_of
from airpath.flight import scenario
from airpath.flight.fly import fly
from airpath.logs import measure, read_log

AIRCRAFT = 40
SEEDS = (2,)
BUILTIN_RATE_HZ = 250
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
        if options["autopilot"] == "builtin":
            options["rate_hz"] = BUILTIN_RATE_HZ
        fly(out=folder, report=False, **options)
    if (outcome := outcome_of(folder)) != "landed":
        print(f"{folder.name}: {outcome}")
    return folder


def in_units(name: str, difference: float, truth: float) -> float:
    """Millimetres for the CG, and per cent for the rest."""
    return 1000 * difference if name == "cg" else 100 * difference / truth


def energy_wh(run: Path) -> float:
    return sum(phase.energy_wh for phase in measure(read_log(run)).phases if phase.flight)


def known(folder: Path, pilot: str = "builtin") -> None:
    truth = wrong_by(-0.004, 1.15, 0.92, 1.4)
    other = {"autopilot": pilot, "turbulence": "light", "wind": "3@90", "seed": 99}
    real_wh = energy_wh(flown(folder / f"{pilot}-true", changes=truth, **other))
    before_wh = energy_wh(flown(folder / f"{pilot}-file", **other))
    print(f"another mission takes {real_wh:.2f} Wh; before: {before_wh / real_wh - 1:+.1%}")
    for seed in SEEDS:
        air = {"turbulence": "light", "wind": f"{2 * (seed - 1)}@270", "seed": seed}
        options = {"mission": "calibration", "autopilot": "ardupilot", "changes": truth, **air}
        log = read_log(next(flown(folder / f"known-{seed}", **options).rglob("*.BIN")))
        misses = {item.name for item in compare(log).figures if item.verdict == "miss"}
        print(f"seed {seed}, wind {air['wind']}: compare misses {', '.join(sorted(misses))}")
        result = calibrate([log])
        for name in JUDGED:
            found, true = result.values[name], truth[UNKNOWNS[name].key]
            error = in_units(name, found.value - true, true)
            reach = in_units(name, (found.high - found.low) / 2, true)
            print(f"  {name:13} error {error:+.2f}, half-width {reach:.2f}")
        again = flown(folder / f"{pilot}-{seed}", changes=dict(result.changes), **other)
        print(f"  energy of another mission: {energy_wh(again) / real_wh - 1:+.1%}")


def random(folder: Path) -> None:
    scores: dict[str, list[tuple[bool, float, float]]] = {name: [] for name in JUDGED}
    for seed in range(AIRCRAFT):
        draw = np.random.default_rng(seed).uniform
        truth = wrong_by(draw(-0.006, 0.006), draw(0.8, 1.25), draw(0.88, 1.1), draw(0.7, 1.6))
        air = {"turbulence": "light", "wind": f"{draw(0, 5):.1f}@{draw(0, 360):.0f}", "seed": seed}
        options = {"mission": "calibration", "autopilot": "builtin", "changes": truth, **air}
        run = flown(folder / f"random-{seed}", **options)
        result = calibrate([read_log(run)])
        for name in JUDGED:
            found, true = result.values[name], truth[UNKNOWNS[name].key]
            if found.value is None:
                scores[name].append((False, np.inf, np.inf))
                continue
            error = in_units(name, found.value - true, true)
            reach = in_units(name, (found.high - found.low) / 2, true)
            scores[name].append((found.low <= true <= found.high, error, reach))
        errors = (f"{name} {rows[-1][1]:+.2f} ({rows[-1][2]:.2f})" for name, rows in scores.items())
        print(f"aircraft {seed}:", *errors, *result.warnings, sep="  ", flush=True)
    print("value          covered  median |error|  largest |error|  median half-width")
    for name, rows in scores.items():
        covered, errors, reaches = np.abs(rows).T
        print(
            f"{name:13} {covered.mean():8.0%} {np.median(errors):15.2f} {errors.max():16.2f} "
            f"{np.median(reaches):18.2f}"
        )
    print(f"pooled {np.mean([row[0] for rows in scores.values() for row in rows]):.1%}")


if __name__ == "__main__":
    # Only SITL needs 625 frames a second, and the flights are most of the cost.
    scenario.RATES_HZ += (BUILTIN_RATE_HZ,)
    {"known": known, "random": random}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
