"""The battery against closed forms, and a few figures from public cell tests."""

from math import exp

import numpy as np
import pytest

from airpath.aircraft import load_aircraft, resolve
from airpath.aircraft.battery import build_battery
from airpath.aircraft.day import on_day
from airpath.aircraft.load import change_aircraft
from airpath.aircraft.spec import BatterySpec
from airpath.core.assets import locate
from airpath.core.atmosphere import Day
from airpath.mission import read_mission
from airpath.params import default_wiring_params, wire
from airpath.physics.airframe import Airframe
from airpath.physics.discharge import drain
from airpath.physics.keys import model_keys
from airpath.predict import trim
from airpath.predict.mission import plan_mission

FORWARD = {"cells": 6, "capacity_ah": 8, "resistance_ohm": 0.02, "payload_w": 30}


def cell(curve, **keys):
    stated = {"cells": 1, "capacity_ah": 3, "resistance_ohm": 0.01} | keys
    return build_battery(BatterySpec(curve=curve, **stated), file_format=2)


def sag_v(battery, current_a, seconds, charge=0.5):
    """At the end of each step."""
    steps = np.c_[seconds, np.zeros(len(seconds))].ravel()
    run = drain(battery, charge, steps, current_a=np.repeat(current_a, 2))
    return (run.resting_v - run.voltage_v)[1::2]


@pytest.mark.parametrize(
    ("curve", "points"),
    [
        # E. Konuk's pulse tests of a 6S pack; Team Peryton's cycle of a Molicel P42A.
        ("lipo", {0.79: 3.995, 0.59: 3.863, 0.48: 3.815}),
        ("li-ion", {0.5: 3.739, 0.2: 3.470, 0.1: 3.324}),
    ],
)
def test_resting_voltages_are_the_measured_ones(curve, points):
    found = {charge: cell(curve).resting_v.at(charge) for charge in points}
    # Ways of taking a resting curve from one cycle differ by this much.
    assert found == pytest.approx(points, abs=0.025)


def test_lipo_keeps_the_meaning_that_it_has_in_its_own_file(write):
    write("old.toml", 'extends = "terrahawk-keel"\nformat = 1\nbattery.curve = "lipo"')
    write("new.toml", 'extends = "old.toml"\nformat = 2\nbattery.curve = "lipo"')
    for base, file_format, volts in (
        ("old", 1, 3.54),
        ("old", 2, 3.54),
        ("new", 1, 3.764),
        ("new", 2, 3.764),
    ):
        path = write("top.toml", f'extends = "{base}.toml"\nformat = {file_format}')
        assert resolve(load_aircraft(path)).battery.resting_v.at(0.3) == pytest.approx(6 * volts)


def test_sag_builds_and_recovers():
    found = sag_v(cell("generic"), [10, 10, 10, 0, 0], [0, 8.2, 200, 0, 8.2])
    expected = [0.075, 0.1 - 0.025 / np.e, 0.1, 0.025, 0.025 / np.e]
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("temperature_c", "measured_ohm"), [(25, 37), (10, 52), (0, 80), (-10, 130)]
)
def test_resistance_follows_temperature(temperature_c, measured_ohm):
    """P. Kollmeyer's 10 s pulses at 1C and half charge, in milliohms."""
    stated = {"capacity_ah": 2.9, "resistance_ohm": 0.0578, "resistance_at_c": 25}
    battery = cell("18650pf", temperature_c=temperature_c, **stated)
    # The fit serves up to 6C, and a cold cell's resistance is higher at low current.
    assert 1000 * sag_v(battery, [2.9], [10])[0] / 2.9 == pytest.approx(measured_ohm, rel=0.2)


def test_a_resistance_seen_in_flight_rises_in_the_cold_and_falls_no_further_in_the_warm():
    cold, usual, warm = (
        sag_v(cell("generic", temperature_c=c), [10], [0])[0] for c in (-5, 15, 35)
    )
    assert cold > 1.4 * usual
    assert warm == usual


def test_it_warms_by_its_own_loss_and_cools_to_the_air():
    battery = cell("generic", sag_builds=False, cooling_s=100)
    run = drain(battery, 1.0, np.array([100.0, 100.0]), current_a=[20, 0])
    rise_k = 20**2 * 0.01 * 100 / (17 * 3) * (1 - exp(-1))
    assert run.temperature_c == pytest.approx([15 + rise_k, 15 + rise_k * exp(-1)])


def test_age_takes_capacity_and_adds_resistance_but_not_to_the_leads():
    worn = cell("lipo", cycles=300, leads_share=0.5)
    assert (worn.capacity_ah, worn.resistance_ohm) == pytest.approx((2.4, 0.005 + 0.008))


def test_a_flight_and_a_prediction_drain_one_battery():
    """Frames at 625 Hz against steps of half a second, in the cold and with a payload."""
    changes = {"battery.curve": "li-ion", "battery.payload_w": 400, "battery.resistance_at_c": 25}
    spec = load_aircraft(changes=changes)
    model = on_day(resolve(spec), spec, Day(0, -5))
    wiring = wire(default_wiring_params(model.actuators()), model.actuators())
    airframe = Airframe(model_keys(model, wiring), 625)
    for _ in range(20 * 625):
        airframe.drive()
    now = dict(zip(airframe.channel_names, airframe.channels(), strict=True))
    run = drain(model.battery, 1.0, np.r_[np.full(40, 0.5), 0], 400)
    assert run.temperature_c[-1] > -4.7
    assert now["voltage_v"] == pytest.approx(run.voltage_v[-1], abs=0.01)
    assert 1 - now["charge"] == pytest.approx(1 - run.charge[-1], rel=0.003)


def test_a_mission_pays_for_a_payload_once_and_each_battery_for_its_own():
    spec, mission = load_aircraft("quadplane"), read_mission(locate("missions", "check"))
    one = plan_mission(mission, spec)
    two = plan_mission(mission, change_aircraft(spec, {"forward_battery": FORWARD}))
    # Another battery sags differently, which moves the motors' efficiency a little.
    assert two.energy_wh - one.energy_wh == pytest.approx(30 * one.time_s / 3600, rel=0.2)
    lift, forward = two.charges
    assert one.charge < lift < 1
    assert two.charge == min(lift, forward)
    assert 16 * (1 - lift) + 8 * (1 - forward) == pytest.approx(two.energy_wh / 24.3, rel=0.03)


def test_each_flight_regime_draws_on_its_own_battery():
    forward = FORWARD | {"cells": 8, "monitor": 1}
    model = resolve(load_aircraft("quadplane", {"forward_battery": forward}))
    assert model.battery.capacity_ah == 8
    assert trim.hover(model).voltage_v < 25.2 < trim.cruise(model, 19).voltage_v
