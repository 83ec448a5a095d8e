"""Airpath's speed targets, measured side by side on one core. Name measures to run only those.

Those that need ArduPilot take it from AIRPATH_SITL, and AIRPATH_NATIVE_SITL for a patched one.
AIRPATH_BASELINE names another release's `airpath` command, to set beside this one.
"""

import json
import os
import re
import socket
import struct
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import airpath
from airpath.ardupilot.process import SitlProcess
from airpath.ardupilot.station import Station
from airpath.flight.setup import Setup
from airpath.params import format_params
from airpath.pilot import Pilot

HERE = Path(__file__).parent
AIRPATH = (sys.executable, "-m", "airpath")
RESPONDER = (sys.executable, str(HERE / "responder.py"), "625")
SITL = os.environ.get("AIRPATH_SITL")
BASELINE = os.environ.get("AIRPATH_BASELINE")
PROGRAMS = {"this": AIRPATH, **({"baseline": (BASELINE,)} if BASELINE else {})}
NO_SITL = "skipped: set AIRPATH_SITL"


@contextmanager
def serving(*command: str) -> Iterator[int]:
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            lines = (re.search(r"127\.0\.0\.1:(\d+)", line) for line in server.stderr)
            yield int(next(filter(None, lines))[1])
        finally:
            server.kill()


def servo_packets() -> list[tuple[str, list[bytes]]]:
    """The check mission's frames, a second at a time with its phase, from the built-in pilot."""
    setup = Setup.of(airpath.load_scenario(wind="3@270", turbulence="light"))
    physics, pilot = (
        setup.new_physics(),
        Pilot(setup.model, setup.wiring, setup.params, setup.mission, setup.home, 625),
    )
    seconds = []
    while not pilot.finished:
        packets = []
        for _ in range(625):
            pwm = pilot.step(physics.sensors)[:16]
            packets.append(
                struct.pack("<HHI16H", 18458, 625, 625 * len(seconds) + len(packets), *pwm)
            )
            physics.step(pwm)
        seconds.append(("rotors" if physics.truth().disc_thrust_n else "wing", packets))
    return seconds


def round_trip_us(udp: socket.socket, packets: list[bytes]) -> float:
    start = time.perf_counter()
    for packet in packets:
        udp.send(packet)
        udp.recv(2048)
    return (time.perf_counter() - start) / len(packets) * 1e6


def frame() -> str:
    """Each bridge repeats a recorded flight, taking turns with the responder each second."""
    bridge = ("bridge", "--port", "0", "--wind", "3@270", "--turbulence", "light")
    commands = [RESPONDER, *((*program, *bridge) for program in PROGRAMS.values())]
    times: dict[str, list[list[float]]] = {"on the wing": [], "on the rotors": []}
    seconds = servo_packets()
    with ExitStack() as stack:
        links = [stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)) for _ in commands]
        for udp, command in zip(links, commands, strict=True):
            udp.connect(("127.0.0.1", stack.enter_context(serving(*command))))
        for phase, packets in seconds:
            times[f"on the {phase}"].append([round_trip_us(udp, packets) for udp in links])

    def summary(rows: list[list[float]]) -> str:
        null, flown, *old = map(mean, zip(*rows, strict=True))
        beside = "".join(f", baseline {us:.1f} ({flown / us:.2f} of it)" for us in old)
        return f"{flown:.1f} us, responder {null:.1f}{beside}"

    times = {"whole flight": [row for rows in times.values() for row in rows], **times}
    figures = "; ".join(f"{name} {summary(rows)}" for name, rows in times.items())
    return f"{figures}; target 0.45 of commit 6776350 at most"


def responder_speed(folder: Path, seconds: float = 240.0) -> float:
    """Parked, with the flight's parameters and log."""
    setup = Setup.of(airpath.load_scenario())
    defaults = format_params({**setup.params, "SIM_RATE_HZ": 625})
    with serving(*RESPONDER) as port, closing(Station()) as station:
        start = time.perf_counter()
        arguments = ("--sim-port-out", str(port), "--rate", "625")
        sitl = SitlProcess(
            Path(str(SITL)), folder, "JSON:127.0.0.1", setup.home, defaults, station.port, arguments
        )
        try:
            flown_s = 0.0
            while flown_s < seconds:
                time.sleep(0.05)
                station.poll()
                flown_s = getattr(station.latest.get("ATTITUDE"), "time_boot_ms", 0) / 1000
                sitl.check(flown_s, "the responder")
            return flown_s / (time.perf_counter() - start)
        finally:
            sitl.stop()


def check_speed(program: tuple[str, ...], folder: Path) -> float:
    """From SITL's start to the landing."""
    command = (*program, "check", "--out", str(folder), "--json")
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return float(result["sim_time_s"] / result["wall_time_s"])


def mission() -> str:
    if not SITL:
        return NO_SITL
    rounds = []
    for _ in range(3):
        with TemporaryDirectory() as folder:
            speeds = [
                check_speed(program, Path(folder, name)) for name, program in PROGRAMS.items()
            ]
            rounds.append((responder_speed(Path(folder, "null")), *speeds))
    null, flown, *old = map(median, zip(*rounds, strict=True))
    beside = "".join(
        f"; baseline {speed:.1f} ({flown / speed:.2f} times as fast, target 1.6 for commit 6776350)"
        for speed in old
    )
    return (
        f"check mission {flown:.1f} times real time; SITL with no physics {null:.1f} "
        f"({flown / null:.2f} of it, goal 0.7){beside}"
    )


def native() -> str:
    if not (binary := os.environ.get("AIRPATH_NATIVE_SITL")):
        return "skipped: set AIRPATH_NATIVE_SITL"
    command = (sys.executable, str(HERE / "native.py"), binary)
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def measured(*arguments: str) -> tuple[float, float, str]:
    """A command's seconds, peak megabytes and output."""
    start = time.perf_counter()
    with subprocess.Popen(
        (*AIRPATH, *arguments), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as command:
        assert command.stdout
        output = command.stdout.read()
        _, _, usage = os.wait4(command.pid, 0)
    return time.perf_counter() - start, usage.ru_maxrss / 1024, output


def startup() -> str:
    help_s, trim_s = (median(measured(word)[0] for _ in range(7)) for word in ("--help", "trim"))
    return f"--help {help_s:.2f} s (target 0.3); trim {trim_s:.2f} s (target 1.5)"


def length() -> str:
    figures = []
    for seconds in (300, 3000):
        with TemporaryDirectory() as folder:
            scenario = Path(folder, "loiter.toml")
            scenario.write_text(
                f'mission = "{HERE / "loiter.waypoints"}"\ntime_limit_s = {seconds}\n'
                'changes = {"battery.capacity_ah" = 30}\nwind.turbulence.severity = "light"\n'
            )
            wall_s, megabytes, output = measured(
                "fly", str(scenario), "--out", str(Path(folder, "run")), "--json"
            )
        result = json.loads(output)
        figures.append(f"{result['sim_time_s']:.0f} s flown in {wall_s:.1f} s, {megabytes:.0f} MB")
    return f"{'; '.join(figures)} ({result['autopilot']})"


def convergence() -> str:
    with TemporaryDirectory() as folder:
        base, doubled = (
            airpath.check(out=Path(folder, str(rate)), rate_hz=rate, report=False)
            for rate in (625, 1250)
        )
    figures = {
        "hover throttle": lambda result: result.hover.throttle,
        "alpha": lambda result: result.cruise.alpha_deg,
        "elevon": lambda result: result.cruise.elevon_deg,
        "cruise current": lambda result: result.cruise.current_a,
        "energy": lambda result: result.metrics["energy_wh"],
    }
    moves = (f"{name} {get(doubled) / get(base) - 1:+.2%}" for name, get in figures.items())
    return f"625 to 1250 Hz moves {', '.join(moves)} ({base.autopilot}); target under 0.5 %"


def main() -> None:
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for measure in (frame, mission, native, startup, length, convergence):
        if measure.__name__ in (sys.argv[1:] or [measure.__name__]):
            print(f"{measure.__name__}: {measure()}", flush=True)


if __name__ == "__main__":
    main()
