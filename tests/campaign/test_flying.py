"""Real flights in real worker processes, killed on the way."""

import json
import subprocess
import sys
import time
from contextlib import closing

import pytest

import airpath
from airpath.campaign.cases import Cases
from airpath.campaign.local import WorkerProcess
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
    view = f"worst/{result.worst[0].case:05d}.html"
    assert f'<a href="{view}">' in result.report.read_text()
    assert "data-view=" in (out / view).read_text()
    again = airpath.replay(result.worst[0].run_dir, out=tmp_path / "again", report=False)
    assert again.matches and again.result.fingerprint == result.worst[0].fingerprint


@pytest.fixture
def cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path / "dask",
    ) as cluster:
        yield cluster


def test_a_dask_cluster_gives_the_same_flights(campaign, cluster, tmp_path):
    (path, alone), out = campaign, tmp_path / "out"
    airpath.run_campaign(path, out=out, scheduler=cluster.scheduler_address, limit=1)
    assert fingerprints(out) == alone[:1]


def test_a_dask_worker_is_sent_each_variants_binary(cluster, binaries, write):
    from airpath.campaign.cluster import ClusterPool

    plan, said = Plan(write("two.toml", ""), binaries), {}
    with closing(ClusterPool(cluster.scheduler_address, None, plan.firmware.values())) as pool:
        for number, path in enumerate(binaries.values()):
            path.unlink()
            pool.start(number, plan.job(number))
        while len(said) < 2:
            said |= {number: flown.detail.split()[-1] for number, flown in pool.finished()}
    assert said == {0: "V1.0", 1: "V2.0"}


def test_a_dask_worker_flies_while_its_driver_is_there_and_no_longer(
    cluster, write, tmp_path, monkeypatch
):
    from airpath.campaign.cluster import ClusterPool

    monkeypatch.setattr("airpath.campaign.cluster._ASK_EVERY_S", 0.05)
    plan = Plan(write("long.toml", "scenario = { autopilot = 'builtin', mission = 'survey' }"))
    closed = []
    close = WorkerProcess.close

    def note_and_close(worker):
        finished = worker.link.poll()
        close(worker)
        closed.append(finished)

    monkeypatch.setattr(WorkerProcess, "close", note_and_close)
    with closing(ClusterPool(cluster.scheduler_address, None, ())) as pool:
        pool.start(0, plan.job(0))
        while not (closed or list(tmp_path.glob("dask/**/truth.csv"))):
            time.sleep(0.05)
        assert not closed
    while not closed:
        time.sleep(0.05)
    assert closed == [False]


def test_a_binary_does_not_differ_from_itself(sitl, write, tmp_path):
    path = write("two.toml", CAMPAIGN.format("ardupilot", 40))
    result = airpath.run_campaign(
        path, sitl={"a": sitl, "b": sitl}, out=tmp_path / "out", workers=1, limit=2
    )
    assert (result.comparisons[0].pairs, result.comparisons[0].identical) == (1, 1)


def test_a_worker_that_is_killed_answers_with_an_error(campaign, tmp_path):
    worker = WorkerProcess(tmp_path)
    worker._process.kill()
    worker.start(Plan(campaign[0]).job(0))
    flown = worker.answer()
    worker.close()
    assert (flown.outcome, flown.detail) == ("error", "the worker process ended with signal 9")
    assert not list(tmp_path.iterdir())
