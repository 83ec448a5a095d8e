"""Real ArduPilot over a ridge: `python benchmarks/terrain.py N44W072.hgt [--physics native]`.

The ridge is in the White Mountains, west of Mount Washington. Its crest is 223 m above home, with
slopes of up to 45 %, and the landing is on a slope 68 m below home. Speed is simulated time over
the processor time of Airpath and SITL together, set-up included.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pymavlink.DFReader import DFReader_binary

from airpath import Flight, Result, fly, replay
from airpath.run.truth import read_truth
from airpath.terrain import Box, read_terrain

HOME = (44.288333, -71.373333, 841)
BEYOND_DEG, LANDING_DEG, HEIGHT_M = 44.309, 44.314167, 100
ABOVE_HOME, ABOVE_TERRAIN = 3, 10


def write_mission(folder: Path, frame: int) -> Path:
    lat_deg, lon_deg, alt_m = HOME
    items = [
        (0, 16, lat_deg, alt_m),
        (ABOVE_HOME, 84, lat_deg, HEIGHT_M),
        (frame, 16, BEYOND_DEG, HEIGHT_M),
        (frame, 85, LANDING_DEG, 0),
    ]
    rows = (
        f"{seq}\t0\t{datum}\t{command}\t0\t0\t0\t0\t{lat}\t{lon_deg}\t{alt}\t1\n"
        for seq, (datum, command, lat, alt) in enumerate(items)
    )
    (path := folder / f"frame-{frame}.waypoints").write_text("QGC WPL 110\n" + "".join(rows))
    return path


def timed(**options: object) -> tuple[Result, float]:
    before_s = sum(os.times()[:4])
    result = fly(**options)
    return result, result.sim_time_s / (sum(os.times()[:4]) - before_s)


def firmware_errors_m(run_dir: Path) -> np.ndarray:
    """Its logged height above terrain minus the truth, while in the air."""
    truth, rows = read_truth(run_dir / "truth.csv"), []
    log = DFReader_binary(str(run_dir / "flight.BIN"))
    while message := log.recv_match(type="TERR"):
        rows.append((message.TimeUS / 1e6, message.CHeight))
    time_s, logged_m = np.array(rows).T
    true_m = np.interp(time_s, truth["time_s"], truth["height_agl_m"])
    return (logged_m - true_m)[true_m > 1]


def peak_mb(**options: object) -> float:
    """Airpath's and SITL's peak resident memory, added up. Linux only."""
    with Flight(**options) as flight:
        pids = ("self", flight.loop.backend.process.pid)
        statuses = [Path(f"/proc/{pid}/status").read_text() for pid in pids]
    return sum(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses) / 1024


def write_fine_tile(tile: Path, folder: Path) -> Path:
    """The same ground, at 3601 points a side."""
    grid, shares = read_terrain([tile], Box(44, -72, 45, -71)), np.linspace(0, 1, 3601)
    with (path := folder / "N44W072.hgt").open("wb") as file:
        for rows in np.array_split(shares[::-1], 100):
            grid.elevation_m(44 + rows[:, None], shares - 72).round().astype(">i2").tofile(file)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tile", type=Path)
    parser.add_argument("--physics", default="jsbsim")
    parser.add_argument("--sitl")
    parser.add_argument("--out", type=Path, help="keep the runs here")
    parser.add_argument("--peak", choices=["level", "tile"], help=argparse.SUPPRESS)
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        out, place = given.out or folder, {"sitl": given.sitl, "report": False}
        following = write_mission(folder, ABOVE_TERRAIN)
        level = {**place, "mission": following, "physics": given.physics, "autopilot": "ardupilot"}
        hilly = {**level, "terrain": given.tile, "set": {"TERRAIN_SPACING": 30}}
        if given.peak:
            print(peak_mb(**(hilly if given.peak == "tile" else level) | {"out": folder / "peak"}))
            return

        crash = fly(**hilly | {"mission": write_mission(folder, ABOVE_HOME)}, out=out / "crash")
        print(f"Above home: {crash.outcome}: {crash.detail}", *crash.warnings, sep="\n  ")
        result, speed = timed(**hilly, out=out / "following")
        print(f"Above terrain: {result.outcome}: {result.detail}", *result.warnings, sep="\n  ")
        print(f"  least clearance {result.metrics['min_clearance_m']:.0f} m")
        errors_m = firmware_errors_m(result.run_dir)
        rms_m, worst_m = np.sqrt(np.mean(errors_m**2)), abs(errors_m).max()
        print(f"  firmware's height above terrain: {rms_m:.2f} m rms, {worst_m:.2f} m at worst")
        again = replay(result.run_dir, **place, out=out / "replay")
        print(f"  repeats exactly: {again.matches}")
        _, level_speed = timed(**level, out=out / "level")
        print(f"Speed: {speed:.1f} against {level_speed:.1f} level, {speed / level_speed:.2f}")

        command = [sys.executable, *sys.argv, "--peak"]
        command[command.index(sys.argv[1])] = str(write_fine_tile(given.tile, folder))
        level_mb, tile_mb = (
            float(subprocess.check_output([*command, which])) for which in ("level", "tile")
        )
        print(f"A 3601-square tile adds {tile_mb - level_mb:.0f} MB to {level_mb:.0f} MB")


if __name__ == "__main__":
    main()
