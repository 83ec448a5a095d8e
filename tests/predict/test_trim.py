import pytest

from airpath.aircraft import load_aircraft, resolve
from airpath.aircraft.aero import aero_loads
from airpath.aircraft.rotors import RotorLoads
from airpath.predict import trim


@pytest.mark.parametrize("climb_m_s", [-8, -0.5, 0, 2.5])
def test_vertical_flights_throttle_carries_the_weight_in_the_frame_loops_own_sum(climb_m_s):
    model, density_ratio = resolve(load_aircraft("quadplane", {"rotors.cant_deg": 0})), 0.9
    state = trim.hover(model, density_ratio, climb_m_s=climb_m_s)
    duty = model.lift.thrust_scale.duty(state.throttle, density_ratio, 25.2)
    velocity = (0.0, 0.0, -climb_m_s)
    rotors = RotorLoads(model.lift)([duty] * 4, state.voltage_v, density_ratio, velocity, (0, 0, 0))
    drag_n = aero_loads(model, 1.225 * density_ratio, velocity)[0][2]
    # The file's rounding leaves the rotors a millimetre off the CG.
    expected = (-model.weight_n - drag_n, state.current_a)
    assert (rotors[2], rotors[6]) == pytest.approx(expected, rel=1e-4)


def test_an_indicated_speed_is_found_when_the_elevator_runs_out_before_the_stall():
    model = resolve(load_aircraft("quadplane", {"servos.travel_deg": 2}))
    with pytest.raises(trim.NoTrim, match="more than its travel"):
        trim.balance(model, 1.01 * trim.stall(model).eas_m_s)
    assert trim.eas_for_indicated(model, 22, airspeed_gain=1.1) == pytest.approx(20, abs=0.01)
