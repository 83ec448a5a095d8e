"""Processor time and peak memory of the wind models: `python benchmarks/wind_speed.py`."""

import os
import sys
import tempfile
from time import process_time

from airpath.core.frames import body_to_ned
from airpath.wind import Air, WindSpec

POINTS_M = [(0, -0.35, 0), (0, 0.35, 0), *((x, y, 0) for x in (-0.3, 0.3) for y in (-0.3, 0.3))]
STEPS = 50_000


def sample_command(model: str, samples: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        options = f"--model {model} --samples {samples} --sigma 1.5 1.2 0.9 --length 40 40 20"
        words = [sys.executable, "-m", "airpath", "wind", "sample", *options.split()]
        quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        words += ["--out", f"{folder}/wind.csv"]
        _, status, used = os.wait4(
            os.posix_spawn(words[0], words, os.environ, file_actions=quiet), 0
        )
    if status:
        sys.exit("airpath wind sample failed")
    return f"{used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss / 1024:.0f} MB"


def step_us(spec: WindSpec, points_m: list) -> float:
    air, attitude = Air(spec, 1, points_m), body_to_ned(0.1, 0.05, 0.0)
    start = process_time()
    for step in range(STEPS):
        air.step(step / 125, 1 / 125, 50.0, (22.0, 0.0, 0.0), attitude, "cruise")
    return (process_time() - start) / STEPS * 1e6


if __name__ == "__main__":
    rough = WindSpec(speed_m_s=3, turbulence={"severity": "light"})
    print(f"Air.step, calm: {step_us(WindSpec(), POINTS_M):.1f} us")
    print(f"Air.step, turbulence at one point: {step_us(rough, []):.1f} us")
    print(f"Air.step, turbulence at six more: {step_us(rough, POINTS_M):.1f} us")
    for model, samples in (("dryden", 2**20), ("von-karman", 2**20), ("dryden", 10**7)):
        print(f"wind sample, {model}, {samples}: {sample_command(model, samples)}", flush=True)
