"""Files as a release stored them still open whole. Never edit `format-N`: add a migration."""

import shutil
from pathlib import Path

import pytest

import airpath
from airpath.aircraft import load_aircraft, resolve
from airpath.campaign.cases import Cases
from airpath.logs import read_log
from airpath.report.flight import write_flight_report
from airpath.run.journal import read_journal

FORMAT_1 = Path(__file__).parent / "format-1"


def test_an_aircraft_and_its_scenario():
    scenario = airpath.load_scenario(FORMAT_1 / "scenario.toml")
    assert (scenario.seed, scenario.wind.from_deg, len(scenario.wind.gusts)) == (7, 270, 1)
    assert scenario.failures[0].kind == "pusher"
    assert scenario.requirements["charge_left"].min == 0.5
    model = resolve(load_aircraft(scenario.aircraft))
    assert (model.mass_kg, model.battery.capacity_ah, len(model.surfaces)) == (1.8, 4, 3)


def test_a_campaign_draws_the_cases_that_it_drew_then():
    cases = Cases(FORMAT_1 / "campaign.toml")
    assert (len(cases), cases[3].seed) == (4, 611678105)
    assert list(cases[3].inputs.values()) == [1, 4.8835, 1.82085]


def test_a_run_is_read_drawn_and_flown_again(tmp_path):
    run = shutil.copytree(FORMAT_1 / "run", tmp_path / "run")
    assert read_log(run).signals.height_m[-1] == pytest.approx(1.2, abs=0.2)
    assert "terrahawk-c24b-w78" in write_flight_report(run).read_text(encoding="utf-8")
    # Another release's physics meets other gusts, so the two climbs out of them are only alike.
    again = airpath.replay(run, out=tmp_path / "again", report=False)
    assert again.most_apart_m < 0.5 and "0.1.0" in " ".join(again.differences)
    assert list(read_journal(again.result.run_dir)) == list(read_journal(run))
