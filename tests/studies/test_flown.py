"""Whole studies. Those that reach cruise are dear, and are flown only with ArduPilot."""

import json
from functools import partial
from math import atan, degrees

import pytest

import airpath
from airpath.flight.setup import Setup
from airpath.params import read_params

HOP = """QGC WPL 110
0 1 0 16 0 0 0 0 -35.363261 149.165230 584 1
1 0 3 84 0 0 0 0 0 0 1.5 1
2 0 3 85 0 0 0 0 -35.363261 149.165230 0 1
"""


@pytest.fixture
def hop(tmp_path):
    (mission := tmp_path / "hop.waypoints").write_text(HOP)
    return partial(airpath.run_study, autopilot="builtin", mission=mission, out=tmp_path / "out")


@pytest.fixture
def study(sitl, tmp_path):
    return partial(airpath.run_study, sitl=sitl, out=tmp_path / "out")


def test_margin_brackets_the_charge_that_leaves_enough(hop):
    # The hop takes a few hundredths of the pack at most, so it must start with a little over 0.6.
    found = hop("margin", key="charge", between=(0.9, 0.5), steps=1, require=["charge_left>0.6"])
    assert (found.figures["passes_at"], found.figures["fails_at"]) == (0.7, 0.5)
    assert found.passed and "charge_left is 0.4" in found.text[0]
    saved = json.loads(found.report.with_name("study.json").read_text())
    assert [flight["passed"] for flight in saved["flights"]] == [False, True, True]


def test_the_stall_probe_finds_the_steady_stall(study):
    found = study("stall", aircraft="terrahawk-keel")
    # The published steady stall, with the tolerance of the published probe.
    assert found.passed and found.figures["stall_eas_m_s"] == pytest.approx(17.6, abs=0.5)


def test_centred_servos_lose_more_height_in_transition(study):
    trimmed, centred = study("transition", aircraft="terrahawk-keel").figures["flights"]
    assert centred["floor_m"] < trimmed["floor_m"] - 1
    # With an ideal sensor the rotors stop only above AIRSPEED_MIN.
    assert trimmed["end_tas_m_s"] > 20


def test_a_hover_leans_into_the_wind(study):
    found = study("crosswind", directions=2, set={"Q_WVANE_ENABLE": 0})
    nose, tail = found.figures["flights"]
    assert found.passed and nose["hover_pitch_deg"] < 0 < tail["hover_pitch_deg"]
    assert abs(nose["hover_off_wind_deg"]) < 10


def test_a_loiter_lasts_as_long_as_predicted(study):
    figures = study("endurance", changes={"battery.capacity_ah": 1}, low_v=19).figures
    # The failsafe waits 10 s, which the prediction leaves out.
    expected_min = figures["predicted"]["loiter_min"] + 10 / 60
    assert figures["loiter_min"] == pytest.approx(expected_min, rel=0.05)


def test_an_updraught_raises_the_angle_of_attack_by_less_than_its_own_angle(study):
    up, down = study("gust", speed_m_s=3, directions=["up", "down"]).figures["gusts"]
    assert 0 < up["alpha_rise_deg"] < degrees(atan(3 / 24))
    assert up["height_gained_m"] > up["height_lost_m"]
    assert down["height_lost_m"] > down["height_gained_m"]


def test_two_tunings_meet_the_same_air(hop, sitl, tmp_path):
    (same := tmp_path / "same.parm").write_text("Q_A_RAT_RLL_P 0.1\n")
    found = hop("wind", autopilot="ardupilot", sitl=sitl, seeds=1, compare=[same, same])
    prints = [flight["fingerprint"] for flight in found.figures["flights"]]
    assert prints[:4] == prints[4:] and len(set(prints[:3])) == 3
    assert found.figures["flights"][0]["drift_max_m"] == 0
    assert "no gust struck" in found.warnings[-1]


def test_autotune_finds_the_feed_forward_that_the_wing_implies(study):
    # From ArduPilot's default, far from what the aircraft's roll damping asks for.
    found = study("tune", aircraft="plane", set={"RLL_RATE_FF": 0.345, "AUTOTUNE_AXES": 1}, seeds=0)
    derived = Setup.of(airpath.load_scenario(aircraft="plane")).params["RLL_RATE_FF"]
    saved = read_params(found.figures["params_file"])
    assert found.passed and saved["RLL_RATE_FF"] == pytest.approx(derived, rel=0.15)
    assert read_params(found.figures["tuning"]["run_dir"] / "final.parm").items() >= saved.items()


def test_quicktunes_gains_are_flown_beside_the_old_in_the_same_air(study, tmp_path):
    (mission := tmp_path / "hop.waypoints").write_text(HOP.replace("1.5", "5"))
    settings = {"QWIK_AXES": 1, "QWIK_DOUBLE_TIME": 5, "Q_A_RAT_RLL_P": 0.1}
    found = study("tune", aircraft="quadplane", mission=mission, set=settings, seeds=1)
    gain = found.figures["gains"]["Q_A_RAT_RLL_P"]
    assert found.passed and gain["new"] > gain["old"] == 0.1
    for flight in found.figures["flights"]:
        held = read_params(flight["run_dir"] / "final.parm")
        assert (held["Q_A_RAT_RLL_P"], flight["seed"]) == (gain[flight["gains"]], 0)


def test_a_tune_that_does_not_finish_saves_no_gains(study):
    found = study("tune", aircraft="quadplane", method="qautotune", limit_s=2)
    assert not found.passed and 'no "AutoTune: Success" within 2 s' in found.text[0]
    assert not found.report.with_name("tuned.parm").exists()
