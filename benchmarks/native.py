"""The plugin's speed beside stock SITL's: `python benchmarks/native.py [PATCHED_ARDUPLANE]`.

SITL runs free on one core, boots, arms and hovers. The figure is simulated time over its processor
time. Both models fly the same aircraft with the same parameters, and take turns.
"""

import resource
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from airpath.ardupilot.cores import one_core
from airpath.ardupilot.firmware import find_binary, inspect_firmware
from airpath.ardupilot.process import SitlProcess
from airpath.ardupilot.station import Station, mavlink
from airpath.flight.backends.native import native_text
from airpath.flight.backends.stock import OWN_QUADPLANE
from airpath.flight.scenario import load_scenario
from airpath.flight.setup import Setup
from airpath.params import format_params

FLIGHT_S = 200
REPEATS = 3
CASES = {
    "stock quadplane, 1200 Hz (its default)": ("quadplane", 1200),
    "native, 625 Hz (its default)": ("airpath:aircraft.json", 625),
    "native, 1200 Hz": ("airpath:aircraft.json", 1200),
}


def children_cpu_s() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def hover(station: Station, process: SitlProcess) -> float:
    """Take off and hover until `FLIGHT_S`, and give the simulated time reached."""
    time_s, height_m = 0.0, 0.0
    while time_s < FLIGHT_S:
        time.sleep(0.25)
        station.poll()
        process.check(time_s, "the benchmark")
        if position := station.latest.get("GLOBAL_POSITION_INT"):
            time_s, height_m = position.time_boot_ms / 1000, position.relative_alt / 1000
        else:
            station.stream("GLOBAL_POSITION_INT", 1)
        if time_s and height_m < 1:
            station.command(mavlink.MAV_CMD_DO_SET_MODE, 1, mavlink.PLANE_MODE_GUIDED)
            station.command(mavlink.MAV_CMD_COMPONENT_ARM_DISARM, 1)
            station.command(mavlink.MAV_CMD_NAV_TAKEOFF, 0, 0, 0, 0, 0, 0, 30)
    if height_m < 20:
        sys.exit(f"it did not take off: {list(station.texts)[-3:]}")
    return time_s


def times_real_time(binary: Path, setup: Setup, model: str, rate_hz: int) -> float:
    defaults = format_params({**setup.params, "SIM_RATE_HZ": rate_hz})
    before_s = children_cpu_s()
    with TemporaryDirectory() as folder, closing(Station()) as station, one_core():
        Path(folder, "aircraft.json").write_text(native_text(setup))
        process = SitlProcess(binary, Path(folder), model, setup.home, defaults, station.port)
        try:
            time_s = hover(station, process)
        finally:
            process.stop()
    return time_s / (children_cpu_s() - before_s)


def measure(binary: Path) -> dict[str, float]:
    """The median for each of `CASES`."""
    setup = Setup.of(load_scenario(aircraft=OWN_QUADPLANE))
    rounds = [
        {name: times_real_time(binary, setup, *case) for name, case in CASES.items()}
        for _ in range(REPEATS)
    ]
    return {name: median(speeds[name] for speeds in rounds) for name in CASES}


if __name__ == "__main__":
    found = find_binary(sys.argv[1] if len(sys.argv) > 1 else None)
    if not (found and inspect_firmware(found).has_native_plugin):
        sys.exit("this needs a SITL binary built after `airpath patch`")
    for case, speed in measure(found).items():
        print(f"{case}: {speed:.0f} times real time")
