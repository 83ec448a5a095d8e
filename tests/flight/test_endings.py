"""However a flight ends, no process is left and nothing half-written looks whole."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def until(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.02)
    raise AssertionError("never happened")


def alive(pid):
    try:
        return "\nState:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def start(folder, *arguments, **options):
    command = [sys.executable, "-m", "airpath", "fly", "--out", "run", *map(str, arguments)]
    # A shell has its background jobs ignore Ctrl-C, and their children would inherit that.
    options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True, **options)


def flown(folder, seconds):
    hashes = folder / "run" / "hashes.txt"
    until(lambda: hashes.exists() and hashes.read_text().count("\n") >= seconds)


def outcome(folder):
    return json.loads((folder / "run" / "run.json").read_text())["outcome"]


def script(folder, body):
    path = folder / "arduplane"
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_a_sitl_that_dies_at_once_shows_its_own_words(airpath, tmp_path):
    done = airpath("fly", "--sitl", script(tmp_path, "echo 'bad model' >&2; exit 3"), status=2)
    assert "exited with status 3" in done.stderr and "bad model" in done.stderr


def test_a_binary_for_another_cpu_is_named(airpath, tmp_path):
    binary = script(tmp_path, "")
    binary.write_bytes(b"\x7fELF" + bytes(100))
    assert "cannot run" in airpath("fly", "--sitl", binary, status=2).stderr


def test_a_silent_sitl_is_killed_and_the_port_is_named(airpath, tmp_path):
    binary = script(tmp_path, f"trap '' TERM; echo $$ > {tmp_path}/pid; exec sleep 60")
    assert "UDP 127.0.0.1:" in airpath("fly", "--sitl", binary, status=2).stderr
    assert not alive(int((tmp_path / "pid").read_text()))


def test_sitl_does_not_outlive_a_killed_airpath(tmp_path):
    pid_file = tmp_path / "pid"
    binary = script(tmp_path, f"trap '' TERM; echo $$ > {pid_file}; exec sleep 600")
    with start(tmp_path, "--sitl", binary) as flight:
        pid = int(until(lambda: pid_file.exists() and pid_file.read_text()))
        flight.kill()
    until(lambda: not alive(pid))


@pytest.mark.parametrize(
    ("stop", "recorded"),
    [
        (signal.SIGINT, "interrupted"),
        (signal.SIGTERM, "interrupted"),
        (signal.SIGKILL, "unfinished"),
    ],
)
def test_a_stopped_flight_keeps_what_was_flown_and_replays(airpath, tmp_path, stop, recorded):
    with start(tmp_path, "--autopilot", "builtin") as flight:
        flown(tmp_path, 5)
        flight.send_signal(stop)
        assert "Traceback" not in flight.stderr.read()
    assert flight.returncode != 0 and outcome(tmp_path) == recorded
    assert airpath("replay", "run", "--json").json["matches"]


def with_room_for(size, folder, *arguments):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    options = {"preexec_fn": limit_files, "stdout": subprocess.PIPE}
    with start(folder, "--autopilot", "builtin", *arguments, **options) as flight:
        shown, said = flight.communicate()
    assert flight.returncode == 2 and "Traceback" not in said
    return shown, said.splitlines()[-1]


def test_a_disk_that_fills_in_flight_is_named_and_leaves_no_whole_result(tmp_path):
    shown, error = with_room_for(200_000, tmp_path)
    assert error == f"error: {tmp_path / 'run'}: File too large" and not shown
    assert outcome(tmp_path) in ("unfinished", "error")


def test_a_disk_with_no_room_for_the_report_still_gives_the_result(tmp_path, write):
    shown, error = with_room_for(200_000, tmp_path, write("s.toml", "time_limit_s = 1"), "--json")
    assert error == f"error: {tmp_path / 'run' / 'report.html'}: File too large"
    assert json.loads(shown)["outcome"] == outcome(tmp_path) == "timeout"


@pytest.mark.parametrize("victim", ["sitl", "airpath"])
def test_with_real_ardupilot(sitl, tmp_path, victim):
    with start(tmp_path, "--sitl", sitl) as flight:
        flown(tmp_path, 12)
        child = int(Path(f"/proc/{flight.pid}/task/{flight.pid}/children").read_text())
        if victim == "sitl":
            os.kill(child, signal.SIGKILL)
        else:
            flight.send_signal(signal.SIGINT)
        said = flight.stderr.read()
    assert not alive(child) and "Traceback" not in said
    assert (tmp_path / "run" / "flight.BIN").exists() and (
        tmp_path / "run" / "report.html"
    ).exists()
    if victim == "sitl":
        assert "killed by SIGKILL" in said and (flight.returncode, outcome(tmp_path)) == (
            1,
            "error",
        )
