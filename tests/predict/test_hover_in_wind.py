import numpy as np
import pytest

from airpath.aircraft import load_aircraft, resolve
from airpath.physics.forces import State
from airpath.predict import trim
from airpath.predict.hover import on_rotors


@pytest.mark.parametrize("climb_m_s", [-1.5, 2.5])
def test_at_some_pitch_the_throttle_holds_the_aircraft_against_the_wind(climb_m_s):
    model = resolve(load_aircraft("quadplane", {"rotors.cant_deg": 0}))
    steady = trim.hover(model, climb_m_s=climb_m_s, airspeed_m_s=7)
    duty = model.lift.thrust_scale.duty(steady.throttle, 1.0, 25.2)
    # Forward is real and down imaginary, so turning into the body's axes is a product.
    turns = np.exp(1j * np.radians(np.arange(-25, 5, 0.02)))
    air = (7 - 1j * climb_m_s) * turns
    flow = State(np.c_[air.real, 0 * air.real, air.imag])
    force_n = on_rotors(model, [duty] * 4, flow, bus_v=steady.voltage_v).force_n
    left_n = (force_n[:, 0] + 1j * force_n[:, 2]) / turns + 1j * model.weight_n
    assert np.abs(left_n).min() < 0.005 * model.weight_n
    assert abs(steady.current_a / trim.hover(model, climb_m_s=climb_m_s).current_a - 1) > 0.05
