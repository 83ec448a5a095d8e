"""A day's air against the gas law, in the predictions and in JSBSim."""

import json

import pytest

from airpath.aircraft import load_aircraft, resolve
from airpath.aircraft.day import on_day
from airpath.core.atmosphere import Day, density_ratio
from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.flight.scenario import load_scenario
from airpath.flight.setup import Setup
from airpath.physics.body import RigidBody
from airpath.predict.steady import predict_trim

# The standard pressure at 1200 m is 87 718 Pa.
HOT_KG_M3 = 87_718 / (287.053 * 311.15)


def test_density_follows_the_gas_law_and_the_weight_of_the_air():
    day = Day(1200, 38)
    assert 1.225 * day.density_ratio(1200) == pytest.approx(HOT_KG_M3, rel=1e-4)
    above_pa = 87_718 - 100 * 9.80665 * HOT_KG_M3 * 0.9955
    assert 1.225 * day.density_ratio(1300) == pytest.approx(above_pa / 287.053 / 310.5, rel=1e-4)
    assert Day(0, 15).density_ratio(500) == pytest.approx(density_ratio(500))


@pytest.mark.parametrize("day", [Day(1200, 38), Day(-100, -30)])
def test_jsbsim_has_the_same_air(day):
    spec = load_aircraft()
    body = RigidBody(on_day(resolve(spec), spec, day), Home(0, 0, day.home_alt_m), 625)
    for height_m in (0, 1500):
        body.place(height_m)
        expected = day.density_ratio(day.home_alt_m + height_m)
        assert body.readers[-1]() * body.to_si[-1] == pytest.approx(expected, rel=1e-4)


def test_heat_costs_power_and_throttle_and_cold_costs_voltage():
    cold, usual, hot = (predict_trim("quadplane", temperature_c=c) for c in (-10, 15, 40))
    assert usual == predict_trim("quadplane")
    warmer = 313.15 / 288.15
    # ArduPilot takes the air for standard, so it makes up for none of this.
    assert hot.hover.throttle / usual.hover.throttle == pytest.approx(warmer, rel=0.015)
    watts = [day.hover.current_a * day.hover.voltage_v for day in (usual, hot)]
    assert watts[1] / watts[0] == pytest.approx(warmer**0.5, rel=0.005)
    assert hot.cruise.tas_m_s / usual.cruise.tas_m_s == pytest.approx(warmer**0.5)
    assert cold.hover.voltage_v < usual.hover.voltage_v - 0.3


def test_sitl_is_sent_the_speed_that_its_standard_day_turns_into_the_right_one():
    scenario = load_scenario(aircraft="quadplane", home="0.5,0.5,1200", temperature_c=38)
    physics = Setup.of(scenario).new_physics()
    physics.serve_sitl(airspeed_is_true=True, pitot_covered_s=0)
    physics.place(50, velocity_body_m_s=(20, 0, 0))
    reply = json.loads(bytes(physics.airframe.reply[: physics.airframe.step()]))
    eas_m_s = 20 * (Day(1200, 38).density_ratio(1250)) ** 0.5
    assert reply["airspeed"] * density_ratio(1250) ** 0.5 == pytest.approx(eas_m_s, rel=1e-4)


def test_only_native_physics_has_a_second_monitor(write):
    forward = {"cells": 6, "capacity_ah": 8, "resistance_ohm": 0.02}
    params = write("two.param", "BATT2_MONITOR,4\nBATT2_LOW_VOLT,20\nBATT2_VOLT_PIN,3")
    native, bridged = (
        Setup.of(load_scenario(changes={"forward_battery": forward}, params=[params], physics=kind))
        for kind in ("native", "jsbsim")
    )
    second = {name: value for name, value in native.params.items() if name.startswith("BATT2")}
    assert second == {"BATT2_MONITOR": 29, "BATT2_LOW_VOLT": 20, "BATT2_CAPACITY": 8000}
    assert "BATT2_MONITOR" not in bridged.params
    assert any("sees only" in warning for warning in bridged.warnings)


@pytest.mark.parametrize("temperature_c", [100, float("nan")])
def test_a_temperature_that_is_not_celsius_is_refused(temperature_c):
    with pytest.raises(InputError, match="outside -60 to 60"):
        predict_trim("quadplane", temperature_c=temperature_c)
