from dataclasses import replace
from math import cos

import pytest

from airpath.aircraft import load_aircraft, resolve
from airpath.physics.forces import State
from airpath.predict import trim
from airpath.predict.hover import on_rotors


@pytest.mark.parametrize("climb_m_s", [-8, -0.5, 0, 2.5])
def test_vertical_flights_throttle_carries_the_weight(climb_m_s):
    model, density_ratio = resolve(load_aircraft("quadplane", {"rotors.cant_deg": 0})), 0.9
    state = trim.hover(model, density_ratio, climb_m_s=climb_m_s)
    duty = model.lift.thrust_scale.duty(state.throttle, density_ratio, 25.2)
    flow = State((0, 0, -climb_m_s), density_ratio=density_ratio)
    found = on_rotors(model, [duty] * 4, flow, bus_v=state.voltage_v)
    # The file's rounding leaves the rotors a millimetre off the CG.
    expected = (-model.weight_n, state.current_a)
    assert (found.force_n[2], found.currents_a.sum()) == pytest.approx(expected, rel=1e-4)


def test_a_climb_needs_the_weights_share_and_a_turn_the_lift_of_a_heavier_aircraft():
    model, bank_rad = resolve(load_aircraft("quadplane", {"wing.cl_q": 0, "wing.cm_q": 0})), 0.6
    level, climbing = trim.balance(model, 20), trim.balance(model, 20, climb_m_s=1)
    assert climbing.thrust_n - level.thrust_n == pytest.approx(model.weight_n / 20, rel=0.01)
    heavier = replace(model, mass_kg=model.mass_kg / cos(bank_rad))
    assert trim.balance(model, 20, bank_rad=bank_rad) == pytest.approx(trim.balance(heavier, 20))
    assert trim.cruise(model, 20, climb_m_s=-6).throttle == 0


def test_an_indicated_speed_is_found_when_the_elevator_runs_out_before_the_stall():
    model = resolve(load_aircraft("quadplane", {"servos.travel_deg": 2}))
    with pytest.raises(trim.NoTrim, match="more than its travel"):
        trim.balance(model, 1.01 * trim.stall(model).eas_m_s)
    assert trim.eas_for_indicated(model, 22, airspeed_gain=1.1) == pytest.approx(20, abs=0.01)
