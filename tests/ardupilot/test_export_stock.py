"""The stock export, read back the way that unpatched SITL reads it."""

from math import cos, pi, radians, sin, sqrt

import numpy as np
import pytest

from airpath.aircraft import load_aircraft
from airpath.ardupilot.export_fit import wing_coefficients
from airpath.ardupilot.export_stock import stock_model
from airpath.core.atmosphere import density_ratio
from airpath.core.errors import InputError
from airpath.flight.scenario import load_scenario
from airpath.flight.setup import Setup
from airpath.params import wire
from airpath.predict import trim
from probes import aero_loads

ALTITUDE_M = 1500
SIGMA = density_ratio(ALTITUDE_M)


def export(aircraft, **options):
    setup = Setup.of(load_scenario(aircraft=aircraft, **options))
    return setup.model, stock_model(setup.model, setup.params, setup.wiring, ALTITUDE_M)


def stock_accelerations(stock, eas_m_s, alpha, pwm):
    """Along body z, then in roll, pitch and yaw, below the stall."""
    k, (one, two, _, four) = stock.keys, (np.array(pwm) - 1500) / 500
    aileron, elevator, rudder = one, two, four
    if "-elevon" in stock.frame:
        aileron, elevator, rudder = (two - one) / 2, -(one + two) / 2, 0
    elif "-vtail" in stock.frame:
        elevator, rudder = (four - two) / 2, (four + two) / 2
    qs = 0.5 * 1.225 * SIGMA * eas_m_s**2 * k["s"]
    wing_lift = k["c_lift_0"] + k["c_lift_a"] * alpha
    drag = k["c_drag_p"] + wing_lift**2 * k["s"] / (pi * k["oswald"] * k["b"] ** 2)
    lift = wing_lift + k["c_lift_deltae"] * elevator
    mass_kg = 1.5 * k["mass"] if "quad" in stock.frame else 2.0
    return (
        -qs * (lift * cos(alpha) + drag * sin(alpha)) / mass_kg,
        qs * k["b"] * (k["c_l_deltaa"] * aileron + k["c_l_deltar"] * rudder),
        qs * k["c"] * (k["c_m_0"] + k["c_m_a"] * alpha + k["c_m_deltae"] * elevator),
        qs * k["b"] * (k["c_n_deltaa"] * aileron + k["c_n_deltar"] * rudder),
    )


VTAIL = {
    "changes": {"controls.layout": "vtail"},
    "set": {"SERVO2_FUNCTION": 79, "SERVO4_FUNCTION": 80},
}


@pytest.mark.parametrize(
    ("aircraft", "options"),
    [
        ("terrahawk-c24b-w78", {}),
        ("terrahawk-vspaero", {}),
        ("quadplane", {"set": {"SERVO2_REVERSED": 1}}),
        ("quadplane", VTAIL),
        ("plane", {}),
    ],
)
def test_the_same_deflections_give_the_same_accelerations(aircraft, options):
    model, stock = export(aircraft, **options)
    eas_m_s = model.cruise_eas_m_s
    alpha, elevator_rad, _ = trim.balance(model, eas_m_s)
    angles = [np.dot(surface.mix, (0.1, elevator_rad + 0.05, -0.07)) for surface in model.surfaces]
    pwm = [1500.0] * 4
    for surface, angle in zip(model.surfaces, angles, strict=True):
        channel = stock.wiring.channels[surface.name]
        pwm[channel.number - 1] += model.servo.us_per_rad * (-angle if channel.reversed else angle)
    air = (eas_m_s * cos(alpha), 0, eas_m_s * sin(alpha))
    force, moment = aero_loads(model, 1.225, air, deflections_rad=angles)
    true = (force[2] / model.mass_kg, *np.divide(moment, model.inertia_kg_m2))
    # The sum above leaves out the stall blend, which takes up to 0.5 % of the lift at cruise.
    assert stock_accelerations(stock, eas_m_s, alpha, pwm) == pytest.approx(true, 0.005, 1e-6)
    assert stock.keys["CGOffset"] == [0, 0, 0]


def test_the_real_hover_throttle_lifts_the_real_weight():
    model, stock = export("terrahawk-c24b-w78")
    k, scale = stock.keys, stock.wiring.thrust_scale
    hover = trim.hover(model, SIGMA, scale=scale)
    expo = k["propExpo"]
    command = (sqrt((1 - expo) ** 2 + 4 * expo * hover.throttle / SIGMA) - 1 + expo) / (2 * expo)
    full_n = k["mass"] * 9.80665 / k["hoverThrOut"] * (hover.voltage_v / k["maxVoltage"]) ** 2
    thrust_n = full_n * ((1 - expo) * command + expo * command**2)
    assert thrust_n == pytest.approx(model.weight_n, rel=1e-4)
    assert 1.5 * k["mass"] == pytest.approx(model.mass_kg, rel=1e-5)
    assert 1.5 * k["refCurrent"] == pytest.approx(hover.current_a, rel=1e-5)


def test_the_true_derivatives_are_kept_and_the_trims_are_the_predicted_ones():
    model, stock = export("terrahawk-keel")
    spec, true = load_aircraft("terrahawk-keel"), stock.keys["_physical_derivatives_per_rad"]
    assert (true["c_m_a"], true["c_l_p"]) == (spec.wing.cm_alpha, spec.lateral.cl_p)
    assert true["c_m_deltae"] == spec.controls.cm_elevator
    assert wing_coefficients(model)["alpha_stall"] == pytest.approx(radians(12), rel=1e-5)
    predicted_us = round(trim.cruise(model, 22).servo_trim_us)
    assert stock.params["SERVO1_TRIM"] == stock.params["SERVO2_TRIM"] == predicted_us


def test_outputs_move_to_the_channels_that_stock_sitl_reads():
    moved = {"SERVO1_FUNCTION": 0, "SERVO11_FUNCTION": 77, "SERVO11_REVERSED": 1}
    moved |= {"SERVO5_FUNCTION": 34, "SERVO6_FUNCTION": 33}
    model, stock = export("terrahawk-keel", set=moved)
    numbers = {name: c.number for name, c in wire(stock.params, model.actuators()).channels.items()}
    assert list(map(numbers.get, ("elevon_left", "motor_1", "motor_2"))) == [1, 5, 6]
    assert stock.params["SERVO11_FUNCTION"] == 0


def test_the_command_writes_both_kinds_and_overwrites_nothing(airpath, tmp_path):
    said = airpath("export", "sitl", "--out", "stock").stdout
    assert "--model quadplane-elevon:aircraft.json" in said
    assert "cannot represent" in said
    again = airpath("export", "sitl", "--patched", "--out", "stock", status=2)
    assert "would be overwritten" in again.stderr
    made = airpath("export", "sitl", "--patched", "--wind", "4@270", "--json").json
    assert "airpath:aircraft.json" in made["sitl_arguments"]
    assert "SIM_WIND_DIR 270\n" in (tmp_path / made["params_file"]).read_text()
    made = airpath("export", "jsbsim", "plane", "--json").json
    assert "<fdm_config" in (tmp_path / made["model_file"]).read_text()


def test_an_aircraft_that_cannot_hover_is_refused():
    with pytest.raises(InputError, match="too little thrust to hover"):
        export("terrahawk-keel", changes={"rotors.thrust_scale": 0.1})
