"""Sweeps flown on the flight's own physics, which the fit sees only through a log."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.interpolate import CubicSpline
from scipy.signal import lti

import hardware
from airpath.aircraft import load_aircraft, resolve
from airpath.calibration.calibrate import calibrate
from airpath.calibration.fitted_file import write_aircraft
from airpath.core.errors import InputError
from airpath.logs import read_log
from airpath.predict import trim
from hardware.recorder import chirps, record

FILE = load_aircraft()
PLANTED = {
    "mass.ixx_kg_m2": 1.25 * FILE.mass.ixx_kg_m2,
    "rotors.lag_s": 2 * FILE.rotors.lag_s,
}
ON_THE_WING = {"controls.cm_elevator": 0.3, "servos.lag_s": 0.09}
HOVER = "QGC WPL 110\n0 1 0 16 0 0 0 0 -35 149 0 1\n1 0 3 84 0 0 0 0 0 0 5 1\n"
HOVER += "2 0 3 3000 3 0 0 0 0 0 0 1\n3 0 3 19 90 0 0 0 -35 149 5 1\n"
AWAY = "QGC WPL 110\n0 1 0 16 0 0 0 0 -35 149 0 1\n1 0 3 84 0 0 0 0 0 0 30 1\n"
AWAY += "2 0 3 16 0 0 0 0 -34.9 149 30 1\n"
ROLL, PITCH = {5: -20, 6: 20, 7: 20, 8: -20}, {5: 20, 6: -20, 7: 20, 8: -20}


def logged(folder, mission, **options):
    (folder / "m.waypoints").write_text(mission)
    flown = record(mission=folder / "m.waypoints", **options)
    traits = hardware.Traits.drawn(0).but(rate_hz=None, gaps=())
    (folder / "flight.bin").write_bytes(hardware.write(hardware.with_traits(flown, traits)))
    return read_log(folder / "flight.bin")


@pytest.fixture(scope="module")
def hover(tmp_path_factory):
    sweeps, air = chirps(8, 15, [ROLL, PITCH]), {"wind": "2@0", "turbulence": "light"}
    folder = tmp_path_factory.mktemp("hover")
    return logged(folder, HOVER, seconds=40, sweeps=sweeps, changes=PLANTED, **air)


def test_a_planted_roll_inertia_and_motor_lag_are_recovered(hover, tmp_path):
    result = calibrate([hover], fit=["dynamics"])
    mine = load_aircraft(write_aircraft(result, tmp_path / "mine.toml"))
    assert mine.mass.ixx_kg_m2 == approx(PLANTED["mass.ixx_kg_m2"], rel=0.1)
    assert mine.mass.iyy_kg_m2 == approx(FILE.mass.iyy_kg_m2, rel=0.1)
    assert mine.rotors.lag_s == approx(PLANTED["rotors.lag_s"], rel=0.1)
    for name in ("roll_inertia", "motor_lag"):
        found = result.values[name]
        assert found.before < found.low < PLANTED[found.key] < found.high
    roll = result.dynamics[0]
    assert roll.used and roll.explained_before < 0.8 and roll.explained > 0.9
    assert result.values["servo_lag"].value is None


def test_a_surface_that_the_aircraft_lacks_cannot_be_fitted(hover):
    with pytest.raises(InputError, match=r"has no controls\.yaw_rudder"):
        calibrate([hover], fit=["yaw_power"])


def test_gusts_and_the_autopilots_answer_to_them_are_not_taken_for_a_response(tmp_path):
    log = logged(tmp_path, HOVER, seconds=25, wind="4@0", turbulence="moderate")
    result = calibrate([log], fit=["dynamics"])
    assert result.dynamics and not result.changes
    assert any("sweeps" in warning for warning in result.warnings)


@pytest.fixture(scope="module")
def on_the_wing(tmp_path_factory):
    sweeps, folder = (
        chirps(40, 15, [{1: 40, 2: 40}, {1: 40, 2: -40}]),
        tmp_path_factory.mktemp("wing"),
    )
    return logged(folder, AWAY, seconds=72, sweeps=sweeps, changes=ON_THE_WING)


def test_on_the_wing_the_elevator_and_servo_lag_are_found_and_the_trim_is_kept(on_the_wing):
    log = on_the_wing
    result = calibrate([log], fit=["pitch_power", "servos.lag_s"])
    assert set(result.changes) == {*ON_THE_WING, "wing.cm0"}
    for name in ("pitch_power", "servo_lag"):
        found = result.values[name]
        assert found.low < ON_THE_WING[found.key] < found.high
        assert not found.low < found.before < found.high
    before, after = (resolve(load_aircraft(changes=x)) for x in ({}, result.changes))
    assert trim.cruise(after, 22).elevon_deg == approx(trim.cruise(before, 22).elevon_deg, abs=0.05)

    # The same flight, from an autopilot that is wrong about which way its servos turn.
    backwards = replace(log, params={**log.params, "SERVO1_REVERSED": 0, "SERVO2_REVERSED": 0})
    result = calibrate([backwards], fit=["dynamics"])
    assert not result.changes and any("SERVO1_REVERSED" in text for text in result.warnings)


def test_a_csvs_angles_give_the_surfaces_power(on_the_wing, tmp_path):
    """They are made here from the outputs, by the servos that were flown: three frames late."""
    rates = on_the_wing.full_rate.rates_deg_s
    time_s, servo = rates.time_s, lti([1], [ON_THE_WING["servos.lag_s"], 1])
    fine_s = np.arange(0, time_s[-1], 0.008)
    left, right = (
        np.interp(time_s, fine_s, servo.output((1500 - pwm_us(fine_s - 0.024)) / 16, fine_s)[1])
        for output in on_the_wing.full_rate.outputs
        if output.function in (77, 78)
        for pwm_us in [CubicSpline(*output.pwm_us)]
    )
    names = ("height_m", "v_north_m_s", "v_east_m_s", "hover_throttle", "density_kg_m3")
    signals = on_the_wing.signals
    columns = {x: np.interp(time_s, signals.time_s, getattr(signals, x)) for x in names}
    columns |= dict(zip(("p_deg_s", "q_deg_s", "r_deg_s"), rates.values.T, strict=True))
    columns |= {"aileron_deg": (right - left) / 2, "elevon_deg": (right + left) / 2}
    table, header = np.c_[time_s, np.transpose([*columns.values()])], ",".join(["time_s", *columns])
    np.savetxt(tmp_path / "flight.csv", table, "%.6g", ",", header=header, comments="")
    values = calibrate([read_log(tmp_path / "flight.csv")], fit=["dynamics"]).values
    assert values["pitch_power"].low < 0.3 < values["pitch_power"].high < 0.38
    assert values["servo_lag"].value is None


def test_a_slow_log_says_so():
    result = calibrate([read_log("example")], fit=["dynamics"])
    assert not result.fitted and any("10 Hz" in warning for warning in result.warnings)
