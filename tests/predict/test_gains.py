from math import degrees

import pytest

from airpath.aircraft import load_aircraft, resolve
from airpath.predict.authority import hover_authority
from airpath.predict.hover_gains import hover_params


def test_authority_is_the_mixers_thrust_times_its_arm():
    """ArduPilot gives each of four rotors half of an output."""
    model = resolve(load_aircraft("sitl-quadplane"))
    full_n = model.weight_n / hover_params(model)["Q_M_THST_HOVER"]
    expected = [
        0.5 * full_n * arm_m / inertia for arm_m, inertia in ((0.2475, 0.023), (0.012, 0.046))
    ]
    assert hover_authority(model).total[[0, 2]] == pytest.approx(expected, rel=0.01)


def test_a_weak_yaw_axis_is_asked_for_no_more_than_it_has():
    model = resolve(load_aircraft("sitl-quadplane", {"mass.izz_kg_m2": 0.9}))
    params, most_deg_s2 = hover_params(model), degrees(hover_authority(model).total[2])
    assert params["Q_A_ACCEL_Y_MAX"] / 100 < most_deg_s2 / 2
    assert params["Q_A_RAT_YAW_P"] < 0.6
    assert params["Q_A_ANG_YAW_P"] == 1
    assert params["Q_A_RATE_Y_MAX"] < 20


def test_stock_sitls_own_gains_suit_its_aircraft_file():
    """Its published rate gains must put the crossover between 10 and 60 rad/s, as they do there."""
    spec = load_aircraft("sitl-quadplane")
    roll, pitch, _ = hover_authority(resolve(spec)).total
    for power, axis in ((roll, "RLL"), (pitch, "PIT")):
        assert 10 < power * spec.autopilot.set[f"Q_A_RAT_{axis}_P"] < 60
