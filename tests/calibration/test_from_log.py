"""A log as a scenario."""

import re
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from airpath import load_scenario
from airpath.calibration.from_log import fly_from_log, scenario_of
from airpath.core.assets import locate
from airpath.core.errors import InputError
from airpath.flight.setup import Setup
from airpath.logs import read_log
from airpath.logs.table import Signals
from airpath.mission import read_mission
from airpath.mission.write import format_wpl


@pytest.fixture(scope="module")
def example():
    return read_log("example")


def test_the_example_gives_back_the_scenario_that_flew_it(example, tmp_path):
    options, notes = scenario_of(example, tmp_path, {"set": {"RLL_RATE_P": 0.2}})
    setup, flown = (
        Setup.of(load_scenario(**options)),
        read_mission(locate("missions", "calibration")),
    )
    assert notes == [] and setup.scenario.charge == approx(1, abs=0.01)
    assert [(x.command, x.alt_m) for x in setup.mission.items] == [
        (x.command, x.alt_m) for x in flown.items
    ]
    assert setup.home.to_north_east(flown.home.lat_deg, flown.home.lon_deg) == approx((0, 0), abs=1)
    # It was 2 m/s from the west, under gusts of 0.5 m/s.
    wind = setup.scenario.wind
    assert (wind.speed_m_s, wind.from_deg) == (approx(2, abs=0.5), approx(270, abs=20))
    assert [setup.params[x] for x in ("RLL_RATE_P", "RLL_RATE_FF", "ARSPD_RATIO")] == approx(
        [0.2, 0.311, 2.3]
    )


def test_the_charge_is_that_of_the_flight_that_is_repeated(example, tmp_path):
    """A hop on a full battery, then the flight with every cell 0.4 V lower."""
    own = vars(example.signals)
    lower = own | {"voltage_v": own["voltage_v"] - 6 * 0.4}
    both = {name: np.r_[x[:600], x[-200:], lower[name]] for name, x in own.items()}
    both["time_s"] = own["time_s"][0] + np.arange(len(both["armed"])) / 10
    example = replace(example, rotor_duties=(), rotor_rpm=())
    alone = replace(example, signals=Signals(**lower))
    second = replace(example, signals=Signals(**both), arming_s=example.arming_s + 80)
    charges = [scenario_of(log, tmp_path, {})[0]["charge"] for log in (alone, second)]
    # The default aircraft's cells rest at 3.77 V at 60 % and at 3.87 V at 70 %.
    assert charges == approx([0.63, 0.63], abs=0.02)


def test_a_mission_is_written_as_it_is_read(write):
    survey = read_mission(locate("missions", "survey"))
    again = read_mission(write("again.waypoints", format_wpl(survey)))
    for ours, theirs in zip(again.items, survey.items, strict=True):
        assert (ours.command, ours.frame) == (theirs.command, theirs.frame)
        assert (*ours.params, ours.lat_deg, ours.lon_deg) == approx(
            (*theirs.params, theirs.lat_deg, theirs.lon_deg), abs=1e-6
        )
    assert (len(again.fence), len(again.rally)) == (len(survey.fence), len(survey.rally))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"mission": None}, "name the one flown with --mission"),
        ({"vehicle": "copter"}, "does not fly ArduCopter"),
        ({"kind": "run"}, "airpath replay"),
    ],
)
def test_a_log_that_cannot_be_flown_says_why(example, tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        scenario_of(replace(example, **changes), tmp_path, {})


def test_the_report_has_both_flights(example, tmp_path):
    result = fly_from_log(example, autopilot="builtin", time_limit_s=8, out=tmp_path / "run")
    page = (result.run_dir / "report.html").read_text()
    row = re.search(r"Highest, m(.*?)</tr>", page.partition("Beside the log")[2], re.S)[1]
    logged_m, flown_m, _ = map(float, re.findall(r">([-+\d.]+)<", row))
    assert logged_m > 58 and flown_m == approx(4, abs=1)
    assert (result.run_dir / "inputs" / "log.waypoints").exists()
