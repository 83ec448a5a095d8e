"""Every kind of failure in every phase, with real ArduPilot: no flight off its mission may pass.

    AIRPATH_SITL=path/to/arduplane python benchmarks/verdicts.py [FAILURE ...] [--physics native]

Whether it left is decided apart from Airpath's verdict: from ArduPilot's own log, read by
pymavlink, and from the true track.
"""

import argparse
import sys
from collections import Counter
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import numpy as np
from pymavlink.DFReader import DFReader_binary

from airpath import Flight
from airpath.core.geo import Home
from airpath.core.phases import Phase
from airpath.flight.failures import Failure
from airpath.run.truth import read_truth

HOME = Home(47.0, 8.0, 400.0)
WAYPOINTS_M = {2: 450 + 0j, 3: 450 + 300j}
SPOT_M = 50 + 300j
AUTO = 10
# Every failsafe is on, and the radio's goes straight to the landing: the hardest case to catch.
SETTINGS = {
    "FS_GCS_ENABL": 1,
    "FS_LONG_ACTN": 1,
    "FS_LONG_TIMEOUT": 3,
    "RTL_AUTOLAND": 2,
    "BATT_LOW_VOLT": 19.5,
    "BATT_LOW_TIMER": 2,
    "BATT_FS_LOW_ACT": 2,
    "FENCE_TYPE": 3,
    "FENCE_RADIUS": 200,
}
FAILURES = {
    "dead rotor": {"kind": "rotor", "target": "motor_1"},
    "weak rotor": {"kind": "rotor", "target": "motor_3", "strength": 0.7},
    "chipped propeller": {"kind": "chipped_propeller", "target": "motor_2"},
    "pusher": {"kind": "pusher"},
    "stuck aileron": {"kind": "servo_stuck", "target": "aileron", "angle_deg": 6},
    "floating elevator": {"kind": "servo_floating", "target": "elevator"},
    "pitot": {"kind": "pitot_blocked"},
    "battery": {"kind": "pack", "charge": 0.1, "resistance_scale": 3},
    "payload": {"kind": "payload", "mass_kg": 2},
    "cg": {"kind": "cg", "cg_aft_m": 0.08},
    "radio": {"kind": "param", "name": "SIM_RC_FAIL", "value": 1},
    "gps": {"kind": "param", "name": "SIM_GPS_DISABLE", "value": 1},
    "fence": {"kind": "param", "name": "FENCE_ENABLE", "value": 1},
    "ground station": {"kind": "gcs_link"},
}
NEWER_GPS = {"kind": "param", "name": "SIM_GPS1_ENABLE", "value": 0}


def write_mission(path):
    def row(seq, command, spot_m, height_m):
        lat_deg, lon_deg = HOME.to_lat_lon(spot_m.real, spot_m.imag)
        return f"{seq} 0 {3 if seq else 0} {command} 0 0 0 0 {lat_deg} {lon_deg} {height_m} 1\n"

    rows = [row(0, 16, 0j, HOME.alt_m), row(1, 84, 0j, 25)]
    rows += [row(seq, 16, spot_m, 25) for seq, spot_m in WAYPOINTS_M.items()]
    path.write_text(
        "".join(["QGC WPL 110\n", *rows, row(4, 189, SPOT_M, 0), row(5, 85, SPOT_M, 0)])
    )
    return path


def why_it_left(run):
    """None if it stayed in AUTO, reached each waypoint, and landed upright on the spot."""
    log, armed, texts = DFReader_binary(str(run / "flight.BIN")), False, []
    while record := log.recv_match(type=["MODE", "MSG"]):
        if record.get_type() == "MSG":
            texts.append(record.Message)
            armed = (armed or texts[-1] == "Throttle armed") and texts[-1] != "Throttle disarmed"
        elif armed and record.ModeNum != AUTO:
            return f"mode {record.ModeNum}"
    truth = read_truth(run / "truth.csv")
    track_m = truth["north_m"] + 1j * truth["east_m"]
    for seq, spot_m in WAYPOINTS_M.items():
        if not any(f"waypoint #{seq} " in text for text in texts):
            return f"never reached {seq}"
        if np.abs(track_m - spot_m).min() > 100:
            return f"far from {seq}"
    if "Land complete" not in texts or abs(track_m[-1] - SPOT_M) > 10:
        return "not landed on the spot"
    return None


def fly(name, phase, folder, physics):
    options = {"aircraft": "quadplane", "autopilot": "ardupilot", "set": SETTINGS, "report": False}
    options["physics"] = physics
    with Flight(mission=write_mission(folder / "m.waypoints"), out=folder / "run", **options) as f:
        failure = FAILURES[name]
        if name == "gps" and failure["name"] not in f.station.params:
            failure = NEWER_GPS
        f.start_mission()
        f.fail(**failure, phase=phase)
        f.wait_mission_end()
    return f.result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the failures to fly; all by default")
    parser.add_argument("--physics", default="jsbsim")
    arguments = parser.parse_args()
    kinds = {failure["kind"] for failure in FAILURES.values()}
    assert kinds == set(get_args(Failure.model_fields["kind"].annotation)), "a kind is missing"
    counts = Counter()
    for name, phase in product(arguments.names or FAILURES, get_args(Phase)):
        with TemporaryDirectory() as folder:
            result = fly(name, phase, Path(folder), arguments.physics)
            left = why_it_left(result.run_dir)
        untriggered = any("never triggered" in warning for warning in result.warnings)
        counts["never triggered"] += untriggered
        counts[f"{'left' if left else 'stayed'}, {'passed' if result.passed else 'failed'}"] += 1
        counts[result.outcome] += 1
        print(
            f"{name}, {phase}: {left or 'stayed'}; {result.sim_time_s:.0f} s; {result.outcome}: "
            f"{result.detail}; events: {'; '.join(map(str, result.events))}",
            flush=True,
        )
    print(*(f"{count} {what}" for what, count in sorted(counts.items())), sep="\n")
    sys.exit(bool(counts["left, passed"]))


if __name__ == "__main__":
    main()
