"""Energy from a path alone, against the trim solver and against a flight that ArduPilot flew."""

from dataclasses import replace
from math import radians, tan
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from airpath.aircraft import load_aircraft, resolve
from airpath.calibration.calibrate import calibrate
from airpath.calibration.compare import compare
from airpath.calibration.energy import flight_energy, on_one_clock
from airpath.calibration.fitted_file import new_file_for, write_aircraft
from airpath.calibration.preparation import prepared
from airpath.calibration.windows import cut_windows
from airpath.core.assets import asset
from airpath.core.errors import InputError
from airpath.design.new import new_aircraft
from airpath.logs import measure, read_log
from airpath.logs.series import grid
from airpath.logs.table import FlightLog, Signals
from airpath.params import read_params
from airpath.physics.stand import Stand
from airpath.predict import trim

FLOWN_FILE = asset("sim", "logs", "_example-aircraft.toml")


def predicted(spec, log):
    model = resolve(spec)
    return flight_energy(model, prepared(cut_windows(log), spec, model)[0])


def steady_path(speed_m_s=0.0, climb_m_s=0.0, bank_deg=0.0):
    time_s = grid(0, 12)
    turned = time_s * 9.80665 * tan(radians(bank_deg)) / max(speed_m_s, 1)
    level_m_s = np.sqrt(max(speed_m_s**2 - climb_m_s**2, 0))
    columns = {"v_north_m_s": level_m_s * np.cos(turned), "v_east_m_s": level_m_s * np.sin(turned)}
    columns |= {"height_m": 100 + climb_m_s * time_s, "climb_m_s": climb_m_s + 0 * time_s}
    signals = Signals.of(time_s, columns | {"on_ground": 0 * time_s})
    return FlightLog(Path("path"), "csv", signals, True, "", has_pitot=False)


@pytest.mark.parametrize("name", ["terrahawk-c24b-w78", "tilt-tri", "tailsitter"])
def test_a_steady_path_takes_the_power_that_trim_finds(name):
    spec = load_aircraft(name)
    model, speed_m_s = resolve(spec), 1.1 * spec.cruise_eas_m_s
    for path, steady in (
        (steady_path(), trim.hover(model)),
        (steady_path(climb_m_s=2), trim.hover(model, climb_m_s=2)),
        (steady_path(speed_m_s), trim.cruise(model, speed_m_s)),
        (steady_path(speed_m_s, 1.5), trim.cruise(model, speed_m_s, climb_m_s=1.5)),
        (steady_path(speed_m_s, 0, 30), trim.cruise(model, speed_m_s, bank_rad=radians(30))),
    ):
        # A path leaves out the pitch rate in a turn, and evens the thrust out among the motors.
        watts = steady.voltage_v * steady.current_a
        assert predicted(spec, path).model_w[60] == approx(watts, rel=0.015)


@pytest.fixture(scope="module")
def example():
    return read_log("example")


def as_csv(path, **columns):
    np.savetxt(path, np.transpose([*columns.values()]), "%.6g", ",", header=",".join(columns))
    path.write_text(path.read_text().removeprefix("# "))
    return read_log(path)


def track_of(log, path, **battery):
    names = ("time_s", "north_m", "east_m", "height_m", "density_kg_m3")
    columns = {name: getattr(log.signals, name) for name in names} | battery
    return as_csv(path, **{name: values[::2] for name, values in columns.items()})


def test_the_example_is_predicted_throughout_and_owes_nothing_to_the_battery(example, tmp_path):
    spec, signals = load_aircraft(FLOWN_FILE), example.signals
    whole = predicted(spec, example)
    assert np.isfinite(whole.model_w[whole.flying]).all()
    # A path does not show the gusts, nor the work of riding them.
    assert whole.model_wh == approx(whole.log_wh, rel=0.04)
    batteries = (
        {},
        {"voltage_v": signals.voltage_v, "current_a": signals.current_a},
        {"voltage_v": 12 + 0 * signals.time_s, "current_a": 5 + 0 * signals.time_s},
    )
    found = [predicted(spec, track_of(example, tmp_path / "f.csv", **x)) for x in batteries]
    assert [energy.model_wh for energy in found] == approx([found[0].model_wh] * 3, rel=0.005)
    assert found[0].model_wh == approx(whole.log_wh, rel=0.05)


def test_a_path_with_no_battery_is_predicted_but_does_not_pass():
    result, hover = compare(steady_path()), trim.hover(resolve(load_aircraft()))
    hours = result.energy.summary()["seconds"] / 3600
    assert result.energy.model_wh == approx(hover.voltage_v * hover.current_a * hours, rel=0.01)
    assert result.energy.log_wh is None and not result.passed


@pytest.mark.parametrize("late_s", [0, 3])
def test_a_battery_that_is_logged_late_is_moved_back(example, tmp_path, late_s):
    signals = example.signals
    battery = {x: np.roll(getattr(signals, x), 10 * late_s) for x in ("voltage_v", "current_a")}
    windows = cut_windows(track_of(example, tmp_path / "late.csv", **battery))
    moved, notes = on_one_clock(resolve(load_aircraft(FLOWN_FILE)), windows)
    errors_a = moved.log.signals.current_a - np.interp(
        moved.log.signals.time_s, signals.time_s, signals.current_a
    )
    assert np.nanmean(np.abs(errors_a)) < 1 and len(notes) == bool(late_s)


@pytest.fixture(scope="module")
def multirotor(tmp_path_factory):
    figures = {"vtol": "multirotor", "mass": 2, "cells": 4}
    return new_aircraft(tmp_path_factory.mktemp("multirotor") / "mine", figures)[0]


def shuttle(path, aircraft, changes, wind_m_s=2.0):
    """North and south at two speeds in a wind from the south, as the trim solver has it."""
    model, rows = resolve(load_aircraft(aircraft, changes)), []
    for north_m_s in (0, 4, -4, 9, -9):
        steady = trim.cruise(model, abs(north_m_s - wind_m_s), charge=0.7)
        pitch_deg = steady.pitch_deg * np.sign(north_m_s - wind_m_s)
        rows += [(north_m_s, pitch_deg, steady.voltage_v * steady.current_a)] * 150
    # It takes two seconds over each change.
    north_m_s, pitch_deg, watts = (
        np.convolve(np.pad(x, 5, "edge"), np.ones(11) / 11, "valid") for x in np.transpose(rows)
    )
    time_s = np.arange(len(rows)) / 5
    pitch_deg -= np.degrees(np.arctan(np.gradient(north_m_s, time_s) / 9.80665))
    level = dict.fromkeys(("v_east_m_s", "roll_deg", "yaw_deg"), 0 * time_s)
    battery = {"voltage_v": 15 + 0 * time_s, "current_a": watts / 15}
    motion = {"height_m": 20 + 0 * time_s, "v_north_m_s": north_m_s, "pitch_deg": pitch_deg}
    return as_csv(path, time_s=time_s, on_ground=0 * time_s, **motion, **level, **battery)


def test_a_multirotor_is_fitted_by_its_path_with_a_mass_for_each_log(multirotor, tmp_path):
    true = {"rotors.power_scale": 1.3}
    logs = [
        shuttle(tmp_path / f"{kg}.csv", multirotor, true | {"mass.mass_kg": kg}) for kg in (2, 2.6)
    ]
    wind = measure(logs[0]).wind
    # Drag is not quite proportional to speed.
    assert (wind.speed_m_s, wind.from_deg) == (approx(2, abs=0.6), approx(180))
    result = calibrate(logs, multirotor, fit=["rotor_power"], mass_kg=[2, 2.6])
    found = result.values["rotor_power"]
    assert found.value == approx(1.3, rel=0.02) and found.low < 1.3 < found.high
    assert result.changes["mass.mass_kg"] == 2
    fitted = write_aircraft(result, tmp_path / "fitted.toml")
    energy = compare(logs[1], fitted, mass_kg=2.6).summary()["energy"]
    assert energy["model_wh"] == approx(energy["log_wh"], rel=0.02)
    for masses, cause in (([2, 2, 2], "3 masses for 2 log"), ([2, 0.2], "whole aircraft's")):
        with pytest.raises(InputError, match=cause):
            calibrate(logs, multirotor, mass_kg=masses)


def test_a_log_of_a_wing_is_not_set_beside_a_multirotor(multirotor, example):
    with pytest.raises(InputError, match="flown on a wing, and mine has none"):
        compare(example, multirotor)


def test_esc_rpm_shows_the_motors_kv(multirotor):
    spec = load_aircraft(multirotor)
    kv = 1.1 * spec.rotors.motor.kv_rpm_v
    model = resolve(load_aircraft(multirotor, {"rotors.motor.kv_rpm_v": kv}))
    stand, duties = Stand(model.rotors[0].drive), np.linspace(0.3, 0.9, 25)
    thrust_n = model.weight_n / 4 / -model.rotors[0].axis[2]
    duty = np.interp(thrust_n, [stand.run(x, 15.0).thrust_n for x in duties], duties)
    log, steady = steady_path(), stand.run(duty, 15.0)
    one = np.ones(len(log.signals.time_s))
    zeros = ("roll_deg", "pitch_deg", "quat_x", "quat_y", "quat_z", "accel_x_m_s2", "accel_y_m_s2")
    columns = {"quat_w": one, "accel_z_m_s2": -9.80665 * one, "rotors_on": one}
    columns |= {"voltage_v": 15 * one, "current_a": 4 * steady.current_a * one}
    log = replace(
        log,
        signals=replace(log.signals, **columns, **dict.fromkeys(zeros, 0 * one)),
        vehicle="copter",
        rotor_duties=[duty * one] * 4,
        rotor_rpm=[60 * steady.rev_s * one] * 4,
    )
    values = calibrate([log], multirotor).values
    assert values["rotor_kv"].value == approx(kv, rel=0.01)
    assert values["rotor_thrust"].low < 1 < values["rotor_thrust"].high


def test_a_fit_can_start_from_the_logs_parameters_and_keeps_them(example, tmp_path, write):
    settings = {"BATT_CAPACITY": 8000, "Q_M_THST_EXPO": 0.6, "RLL_RATE_P": 0.123}
    log = replace(example, params={**example.params, **settings}, param_changes=())
    result = calibrate([log], fit=["dynamics"], log_params=True)
    mine = load_aircraft(write_aircraft(result, tmp_path / "mine.toml"))
    assert (mine.battery.capacity_ah, mine.rotors.expo) == (8, 0.6)
    # The flown rotors were 8 % weak, which ArduPilot's learned hover throttle shows.
    assert mine.rotors.thrust_scale == approx(0.92, abs=0.04)
    assert read_params(Path(*mine.autopilot.params))["RLL_RATE_P"] == 0.123
    write("other.parm", "mine")
    with pytest.raises(InputError, match=r"other\.parm already exists"):
        new_file_for("quadplane", tmp_path / "other.toml", with_params=True)
    with pytest.raises(InputError, match="no parameters to start from"):
        calibrate([replace(log, params={})], log_params=True)
