"""What the studies measure, on made-up flights whose answers are known in closed form."""

from math import exp, log, radians, tan

import numpy as np
import pytest
from scipy import stats
from scipy.spatial import KDTree

import airpath
from airpath.core.assets import asset
from airpath.design.new import new_aircraft
from airpath.flight.setup import Setup
from airpath.studies import gust, margin, pairs, stall, wind


def test_lift_in_a_level_turn_is_the_weight_over_the_cosine_of_the_bank():
    model = Setup.of(airpath.load_scenario()).model
    heading = 9.80665 * tan(radians(60)) / 30 * np.arange(50) / 25
    same = np.ones(50)
    truth = {
        "v_north_m_s": 30 * np.cos(heading),
        "v_east_m_s": 30 * np.sin(heading),
        "v_down_m_s": 0 * same,
        "eas_m_s": 30 * same,
        "alpha_deg": 30 * same,
        "pusher_thrust_n": 8 * same,
    }
    expected = (2 * 3.034 * 9.80665 - 4) / (0.5 * 1.225 * 30**2 * 0.274)
    assert stall.lift_coefficient(model, truth)[1:-1] == pytest.approx(expected, rel=1e-3)


def test_recovery_is_the_last_return_to_the_band():
    time_s = np.arange(500) / 25
    response = dict.fromkeys(("eas_m_s", "pitch_deg", "roll_deg"), 0 * time_s) | {
        "time_s": time_s,
        "height_m": -5 * np.exp(-time_s / 4),
        "alpha_deg": 2 * np.exp(-time_s) - 3 * (time_s == 6),
        "q_deg_s": -7 * np.exp(-time_s),
    }
    figures = gust.measure(response)
    assert figures["recovery_s"] == pytest.approx(4 * log(5), abs=1 / 25)
    assert (figures["height_lost_m"], figures["height_gained_m"]) == (5, 0)
    assert figures["alpha_change_deg"] == pytest.approx(2 * exp(-6) - 3)
    assert (figures["alpha_rise_deg"], figures["pitch_rate_deg_s"]) == (2, -7)
    assert gust.measure(response | {"roll_deg": 3.0 * (time_s == 12)})["recovery_s"] == 12.04
    assert gust.measure(response | {"roll_deg": time_s})["recovery_s"] is None


def test_drift_is_the_distance_from_the_path_however_late_the_aircraft_is():
    def circle(radius_m, up_m, turn):
        return np.column_stack([radius_m * np.cos(turn), radius_m * np.sin(turn), up_m + 0 * turn])

    calm, late = KDTree(circle(100, 50, np.arange(600) / 100)), np.linspace(0.5, 5, 77)
    assert wind.drift_from(calm, circle(103, 54, late)) == pytest.approx(5, abs=0.01)
    assert wind.drift_from(calm, circle(100, 50, late)) == pytest.approx(0, abs=0.01)


def test_two_tunings_are_compared_in_pairs():
    first, second = [1.0, 5.0, 9.0, 2.0], [1.5, 5.2, 9.9, 2.1]
    gap = pairs.paired(first, second)
    interval = (gap["mean"] - gap["half_width"], gap["mean"] + gap["half_width"])
    assert interval == pytest.approx(stats.ttest_rel(second, first).confidence_interval())
    assert pairs.paired([1.0, None], [1.0, 2.0])["mean"] is None


def test_a_margins_key_reaches_the_number_it_names():
    scenario = airpath.load_scenario("weak-rotor")
    assert margin.with_value(scenario, "failures.1.strength", 0.3).failures[0].strength == 0.3
    assert margin.with_value(scenario, "set.q_assist_speed", 15).set == {"Q_ASSIST_SPEED": 15}
    heavy = margin.with_value(scenario, "changes.mass.mass_kg", 3.3)
    assert Setup.of(heavy).model.mass_kg == 3.3


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("stal", {}, "did you mean stall"),
        ("stall", {}, "needs ArduPilot"),
        ("transition", {"aircraft": "plane"}, "needs lift rotors"),
        ("crosswind", {"speed_m_s": float("nan")}, "outside 0 to 50"),
        ("endurance", {"low_v": 26}, "must lie between"),
        ("margin", {"key": "charge", "between": (0.5, 2)}, "charge = 2"),
        ("margin", {"key": "failures.1.strength", "between": (0, 1)}, "no entry 1"),
        ("tune", {}, "needs ArduPilot"),
        ("tune", {"method": "quiktune"}, "did you mean quicktune"),
        ("tune", {"method": "qautotune", "aircraft": "plane"}, "needs lift rotors"),
        ("tune", {"aircraft": asset("sim", "aircraft", "_j3cub.toml")}, "needs ArduPilot"),
        ("gust", {"aircraft": asset("sim", "aircraft", "_j3cub.toml")}, "model needs ArduPilot"),
        ("crosswind", {"physics": "native"}, "native physics needs ArduPilot"),
        ("stall", {"physics": "stock"}, "does not report thrust"),
        ("gust", {"physics": "stock"}, "has no gusts"),
        ("wind", {"aircraft": "plane", "mission": "check"}, "has no lift rotors"),
        ("gust", {"directions": ["tial"]}, "did you mean tail"),
        ("wind", {"compare": ["terrahawk", "absent.parm"]}, "absent.parm"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(name, options, message, tmp_path):
    with pytest.raises(airpath.InputError, match=message):
        airpath.run_study(name, autopilot="builtin", out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("kind", "figures", "names"),
    [
        ("multirotor", {"vtol": "multirotor"}, ("gust", "endurance", "transition")),
        ("glider", {"span": 2, "rotors": 0, "motors": 0}, ("gust", "endurance", "stall")),
    ],
)
def test_a_study_of_cruise_refuses_what_cannot_cruise(kind, figures, names, tmp_path):
    path, _ = new_aircraft(tmp_path / "mine", {"mass": 2, **figures})
    for name in names:
        with pytest.raises(airpath.InputError, match=f"on the wing; mine is a {kind}"):
            airpath.run_study(name, aircraft=path, out=tmp_path / "out")
