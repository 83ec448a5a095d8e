"""The core against the first release's Python physics, whose answers on seeded states are stored.

They were written to nine digits, by separate code that this release no longer has.
"""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from airpath.aircraft import AircraftSpec, resolve
from airpath.aircraft.load import change_aircraft
from airpath.core.frames import body_to_ned
from airpath.params import default_wiring_params, wire
from airpath.physics.airframe import Airframe
from airpath.physics.forces import Inputs, State, forces
from airpath.physics.keys import model_keys
from airpath.predict import trim
from airpath.wind import Air, WindSpec

STORED = Path(__file__).parent / "recorded" / "answers.json.gz"
ANSWERS = json.loads(gzip.decompress(STORED.read_bytes()))
NINE_DIGITS = {"rtol": 1e-7, "atol": 1e-7}


@pytest.fixture(params=ANSWERS["aircraft"])
def recorded(request):
    answers = ANSWERS["aircraft"][request.param]
    return AircraftSpec(**answers["spec"]), answers


def test_forces_and_the_pitot(recorded):
    spec, old = recorded
    model = resolve(change_aircraft(spec, {"controls.deflection_drag": 0}))
    bus_v = np.c_[old["bus_v"]]
    state = State(old["air_m_s"], old["rates_rad_s"], old["density_ratio"])
    duties = np.c_[old["rotor_duties"], old["pusher_duties"]]
    found = forces(model, state, Inputs(old["surfaces_rad"], duties, bus_v=bus_v))
    wing, (u, _, w) = np.c_[found.wing_force_n, found.wing_moment_n_m], np.transpose(state.air_m_s)
    # That release had no deep stall or reverse flow.
    rolling_m_s = np.abs(state.rates_rad_s)[:, 0] * model.wing.halves[1].y_m
    ahead = np.arctan2(np.abs(w) + rolling_m_s, u) < np.radians(19)
    assert ahead.sum() > 10
    assert_allclose(wing[ahead], np.array(old["wing"])[ahead], **NINE_DIGITS)
    # Nor did its rotors feel the flow as these do, so they are held only stopped or in still air.
    stopped = ~np.any(old["rotors"], axis=1)
    same = stopped | ~np.any(np.c_[state.air_m_s, state.rates_rad_s], axis=1)
    assert stopped.sum() > 10 and ((same & ~stopped).any() or not model.rotors)
    assert_allclose(found.pitot_m_s[same], np.array(old["pitot"])[same, 3], **NINE_DIGITS)

    forward, pushers, rotors = (
        model.pusher.indices,
        np.array(old["pushers"]),
        np.array(old["rotors"]),
    )
    assert_allclose(found.thrusts_n[:, forward], pushers[..., 0], **NINE_DIGITS)
    assert_allclose(found.currents_a[:, forward], pushers[..., 1], **NINE_DIGITS)
    pushes_n = pushers[..., :1] * (1, 0, 0)
    pushed = np.c_[pushes_n.sum(1), np.cross(model.pusher.positions_m, pushes_n).sum(1)]
    total = np.c_[found.force_n, found.moment_n_m]
    assert_allclose(total[same], (wing + pushed + rotors[:, :6])[same], atol=1e-5)
    current_a = rotors[:, 6] + pushers[..., 1].sum(1)
    assert_allclose(found.battery_currents_a[same, 0], current_a[same], **NINE_DIGITS)


def test_trim_and_endurance(recorded):
    spec, old = recorded
    model = resolve(spec)
    for case in old["trim"]:
        air, cruise = (case["density_ratio"], case["charge"]), case["cruise"]
        assert vars(trim.cruise(model, cruise["eas_m_s"], *air)) == pytest.approx(cruise, rel=1e-6)
        if case["hover"]:
            assert vars(trim.hover(model, *air)) == pytest.approx(case["hover"], rel=1e-6)
        seconds = trim.endurance_s(model, cruise["current_a"] * cruise["voltage_v"], case["charge"])
        # Each integrates in a thousand steps or two.
        assert seconds == pytest.approx(case["endurance_s"], rel=1e-3)


def test_servos_lags_and_a_draining_battery_on_a_stand(recorded):
    spec, old = recorded
    model = resolve(
        change_aircraft(spec, {"battery.capacity_ah": 0.03, "battery.sag_builds": False})
    )
    wiring = wire(default_wiring_params(model.actuators()), model.actuators())
    airframe = Airframe(model_keys(model, wiring), 625)
    names = [f"{part.name}.angle_deg" for part in model.surfaces]
    names += [*(f"{part.name}.duty" for part in model.propulsors), "voltage_v", "current_a"]
    for pwm, expected in zip(old["stand"]["pulses_us"], old["stand"]["after"], strict=True):
        airframe.set_pwm(pwm)
        for _ in range(50):
            airframe.drive()
        now = dict(zip(airframe.channel_names, airframe.channels(), strict=True))
        found = [np.radians(now[name]) if "deg" in name else now[name] for name in names]
        assert_allclose([*found, now["charge"]], [*expected[:-1], max(expected[-1], 0)], atol=1e-6)


@pytest.mark.parametrize("case", ANSWERS["wind"], ids=lambda case: "+".join(case["wind"]))
def test_the_same_seed_and_path_meet_the_same_air(case):
    air, found = Air(WindSpec(**case["wind"]), 2**64 - 7), []
    for step, height_m in enumerate(np.geomspace(0.1, 1200, 3000).tolist()):
        time_s = step * 0.02
        if step == 2500:
            air.change(WindSpec(**case["then"]))
        velocity = (25 * np.sin(time_s / 5), 9 * np.sin(time_s / 2), -4 * np.sin(time_s))
        attitude, phase = body_to_ned(0.2, 0.1, time_s / 9), "cruise" if time_s > 15 else "hover"
        sample = air.step(time_s, 0.02, height_m, velocity, attitude, phase)
        found.append(np.ravel([*sample[:2], *sample[3:]]))
    assert_allclose(found[::60], case["samples"], **NINE_DIGITS)
