"""Quicktune on a model of the MakeFlyEasy Striver Mini, beside the gains that ArduPilot publishes.

    AIRPATH_SITL=path/to/arduplane python benchmarks/tuning.py MFE_StriverMini.param

The model is `aircraft new` on the maker's figures, and nothing in it is fitted to those gains.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from airpath import run_study
from airpath.design import new_aircraft
from airpath.params import read_params

STRIVER = {
    "mass": 6.8,
    "span": 2.1,
    "area": 0.59,
    "cruise": 20,
    "cells": 6,
    "capacity": 22,
    "rotor_prop": "15x5",
    "rotor_kv": 460,
    "prop": "16x12",
    "kv": 430,
}
CASES = {
    "As modelled": {},
    "No vibration": {"vibration.scale": 0},
    "Vibration times 3": {"vibration.scale": 3},
    "20 ms of delay": {"delay.rotors_s": 0.02},
}
GAINS = [f"Q_A_RAT_{axis}_{term}" for axis in ("RLL", "PIT", "YAW") for term in "PD"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("params", type=Path, help="from ArduPilot's Tools/Frame_params/QuadPlanes")
    parser.add_argument("--physics", default="jsbsim")
    parser.add_argument("--keep", type=Path, help="a folder for the aircraft and the runs")
    arguments = parser.parse_args()
    published = read_params(arguments.params)
    print("| Case |", " | ".join(GAINS), "|")
    print("| Published |", " | ".join(f"{published[name]:.3g}" for name in GAINS), "|")
    with TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        aircraft, _ = new_aircraft(folder / "striver.toml", STRIVER)
        for case, changes in CASES.items():
            study = run_study(
                "tune",
                aircraft=aircraft,
                changes=changes,
                params=arguments.params,
                physics=arguments.physics,
                seeds=0,
                out=folder / case,
            )
            gains = study.figures["gains"]
            cells = (f"{gains[name]['new']:.3g}" if name in gains else "-" for name in GAINS)
            print(f"| {case} |", " | ".join(cells), "|", "" if gains else study.text[0], flush=True)


if __name__ == "__main__":
    main()
