"""The `start_flight` fixture, in a user's own test run."""

import re
import shlex
import subprocess
import sys

import airpath

TESTS = """
def test_passes(start_flight):
    start_flight(autopilot="builtin").wait(1)

def test_is_too_slow(start_flight):
    start_flight(autopilot="builtin").wait_height(30, timeout_s=2)

def test_never_starts(start_flight):
    start_flight(aircraft="terahawk-keel")
"""


def test_only_a_failed_flight_is_kept_and_it_replays(tmp_path):
    (tmp_path / "test_mine.py").write_text(TESTS)
    options = ("--disable-plugin-autoload", "-p", "airpath.pytest_plugin", "--tb=short")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options, "--airpath-runs=my runs", "--basetemp=scratch"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert "2 failed, 1 passed in" in done.stdout, done.stdout + done.stderr
    assert "waited 2 s for height_m 30" in done.stdout
    assert "did you mean terrahawk-keel" in done.stdout
    (kept,) = (tmp_path / "my runs").iterdir()
    assert "test_is_too_slow" in kept.name and (kept / "report.html").is_file()
    (command,) = re.findall(r"^Replay: (.*)", done.stdout, re.M)
    assert shlex.split(command) == ["airpath", "replay", str(kept)]
    assert airpath.replay(kept, out=tmp_path / "again", report=False).matches
    assert not list((tmp_path / "scratch").rglob("run.json"))
