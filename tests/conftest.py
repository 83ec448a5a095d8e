import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

from airpath.aircraft import load_aircraft
from command_line import run_airpath

# The same examples on every run, and no deadline: a busy machine must not fail a test.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps the tests away from the user's installed firmware."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AIRPATH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def sitl():
    """The real ArduPilot binary."""
    if not os.environ.get("AIRPATH_SITL"):
        pytest.skip("needs ArduPilot: set AIRPATH_SITL to an arduplane SITL binary")
    return Path(os.environ["AIRPATH_SITL"]).absolute()


@pytest.fixture(scope="session")
def public_data():
    """Other projects' logs, missions and parameter files, which Airpath does not ship."""
    folder = os.environ.get("AIRPATH_TEST_DATA")
    if not folder:
        pytest.skip("needs public sample files: set AIRPATH_TEST_DATA to their folder")
    return Path(folder).absolute()


@pytest.fixture
def airpath(tmp_path):
    """Runs the command line in an empty folder; `.json` is its parsed output after `--json`."""

    def run(*arguments, status=0):
        words = [str(argument) for argument in arguments]
        done = run_airpath(words, tmp_path)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        done.json = json.loads(done.stdout) if "--json" in words and done.stdout else None
        return done

    return run


@pytest.fixture
def write(tmp_path):
    def to_file(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return tmp_path / name

    return to_file


@pytest.fixture
def variant(write):
    """Loads some TOML that extends the default TerraHawk, or another file."""

    def load(text, name="mine.toml", extends="terrahawk-c24b-w78"):
        return load_aircraft(write(name, f'extends = "{extends}"\n{text}'))

    return load
