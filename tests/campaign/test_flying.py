"""Real flights in real worker processes, killed on the way."""

import json
import subprocess
import sys
import time

import pytest

import airpath
from airpath.campaign.cases import Cases
from airpath.campaign.local import Worker
from airpath.campaign.plan import Plan

CAMPAIGN = """seeds = 3
[scenario]
autopilot = "{}"
time_limit_s = {}
wind.turbulence.severity = "light"
[vary]
wind.speed_m_s = {{ uniform = [2, 6] }}
"""


def fingerprints(folder):
    rows = map(json.loads, (folder / "results.jsonl").read_text().splitlines())
    return sorted((row["case"], row["fingerprint"]) for row in rows)


@pytest.fixture(scope="module", params=["builtin", "ardupilot"])
def campaign(request, tmp_path_factory):
    """A file whose flights are cut short, and each case's fingerprint when flown by itself."""
    folder = tmp_path_factory.mktemp("campaign")
    sitl = request.getfixturevalue("sitl") if request.param == "ardupilot" else None
    (path := folder / "short.toml").write_text(CAMPAIGN.format(request.param, 40 if sitl else 3))
    cases = Cases(path)
    alone = [
        (n, airpath.fly(cases.scenario(cases[n]), out=folder / str(n), report=False).fingerprint)
        for n in range(3)
    ]
    assert len({fingerprint for _, fingerprint in alone}) == 3
    return path, alone


def test_a_killed_campaign_resumes_and_its_worst_case_replays(campaign, tmp_path):
    (path, alone), out = campaign, tmp_path / "out"
    command = [sys.executable, "-m", "airpath", "campaign", path, "--out", out, "--workers", "1"]
    results = out / "results.jsonl"
    with subprocess.Popen(command) as driver:
        while driver.poll() is None and not (results.exists() and results.stat().st_size):
            time.sleep(0.01)
        driver.kill()
    saved = results.read_bytes()
    assert saved
    result = airpath.run_campaign(path, out=out, workers=1)
    assert results.read_bytes().startswith(saved)
    assert fingerprints(out) == alone
    again = airpath.replay(result.worst[0].run_dir, out=tmp_path / "again", report=False)
    assert again.matches and again.result.fingerprint == result.worst[0].fingerprint


def test_a_dask_cluster_gives_the_same_flights(campaign, tmp_path):
    distributed = pytest.importorskip("distributed")
    path, alone = campaign
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path,
    ) as cluster:
        out = tmp_path / "out"
        airpath.run_campaign(path, out=out, scheduler=cluster.scheduler_address, limit=1)
    assert fingerprints(out) == alone[:1]


def test_a_worker_that_is_killed_answers_with_an_error(campaign, tmp_path):
    worker = Worker(tmp_path)
    worker._process.kill()
    worker.start(Plan(campaign[0]).order(0))
    flown = worker.answer()
    worker.close()
    assert (flown.outcome, flown.detail) == ("error", "the worker process ended with signal 9")
    assert not list(tmp_path.iterdir())
