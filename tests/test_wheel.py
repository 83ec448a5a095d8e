"""The wheel, installed on its own, away from the checkout."""

import json
import os
import subprocess
import sys
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

from airpath.core.compiler import library_name
from conftest import ROOT

ASSETS = ("sim", "plugin", "patches")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    return next(WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"]))


def test_no_committed_file_is_left_out(wheel):
    # .gitignore filters the wheel too, even for files that git tracks.
    places = {"bridge/": "", **{f"{top}/": f"airpath/_assets/{top}/" for top in ASSETS}}
    listing = subprocess.run(["git", "ls-files", *places], cwd=ROOT, capture_output=True, text=True)
    if not listing.stdout:
        pytest.skip("needs a git checkout")
    expected = {
        inside + name.removeprefix(top)
        for name in listing.stdout.splitlines()
        for top, inside in places.items()
        if name.startswith(top)
    }
    assert "-py3-none-" in wheel and not wheel.endswith("any.whl")
    expected.add(f"airpath/_core/{library_name(ROOT / 'plugin')}")
    assert expected - set(ZipFile(wheel).namelist()) == set()


def test_it_flies_from_an_empty_folder(wheel, tmp_path):
    site, empty = tmp_path / "site", tmp_path / "empty"
    empty.mkdir()
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--no-compile", "--target", site, wheel], check=True)
    done = subprocess.run(
        [site / "bin/airpath", "fly", "--autopilot", "builtin", "--json"],
        cwd=empty,
        env={**os.environ, "PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "Compiling" not in done.stderr
    result = json.loads(done.stdout)
    run = empty / result["run_dir"]
    assert result["outcome"] == "landed"
    assert (run / "report.html").is_file()
    aircraft = json.loads((run / "run.json").read_text())["scenario"]["aircraft"]
    assert aircraft.startswith(str(site / "airpath/_assets"))
