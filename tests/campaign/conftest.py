import pytest

import airpath
from airpath.campaign import run
from campaign.rules import PLAIN, RulePool


@pytest.fixture
def pool(monkeypatch):
    pool = RulePool()
    monkeypatch.setattr(run, "_pool", lambda *_: pool)
    return pool


@pytest.fixture
def fly(pool, tmp_path):
    (tmp_path / "own.parm").write_text("WP_RADIUS 30\n")

    def fly(text=PLAIN, **options):
        (tmp_path / "trial.toml").write_text(text)
        return airpath.run_campaign(tmp_path / "trial.toml", out=tmp_path / "it's out", **options)

    return fly


@pytest.fixture
def binaries(tmp_path, monkeypatch):
    """Two programs that say which they are, and exit."""
    monkeypatch.setattr("airpath.ardupilot.probe.probe", lambda _: (True, True))
    paths = {"old": tmp_path / "first", "new": tmp_path / "second"}
    for number, path in enumerate(paths.values(), start=1):
        path.write_text(f"#!/bin/sh\necho ArduPlane V{number}.0\n")
        path.chmod(0o755)
    return paths
