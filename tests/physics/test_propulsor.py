"""The propulsor in any flow, against closed forms and a few published measurements."""

from dataclasses import replace
from math import pi, sqrt

import numpy as np
import pytest
from numpy.polynomial.polynomial import polyval

from airpath.aircraft import load_aircraft, resolve
from airpath.aircraft.builders.propeller import sized_propeller
from airpath.aircraft.inflow import induced_velocity
from airpath.aircraft.motor import build_motor
from airpath.aircraft.pusher import balance_motor
from airpath.core.atmosphere import density_ratio
from airpath.design.propeller import matched_winding
from airpath.physics.forces import Inputs, State, forces
from airpath.physics.stand import Stand
from physics.bench import held, run

VOLTS = 23.4
ROTOR = matched_winding(sized_propeller("15x5", lifts=True), 400, VOLTS)
PUSHER = matched_winding(sized_propeller("12x8"), 600, VOLTS)


def drive(motor, brake=False, **changes):
    return replace(build_motor(motor, brake=brake, esc_lag_s=0, edgewise_drag=0.2), **changes)


@pytest.fixture(scope="module", params=["motor", "thrust curve"])
def rotor(request):
    """A stand, the rotor's radius, and its hover's induced velocity at 60 % duty."""
    one = drive(ROTOR, brake=True)
    if request.param == "thrust curve":
        one = resolve(load_aircraft("quadplane")).rotors[0].drive
    stand = Stand(one)
    induced_m_s = sqrt(stand.run(0.6, VOLTS).thrust_n / (2 * 1.225 * one.disc_area_m2))
    return stand, sqrt(one.disc_area_m2 / pi), induced_m_s


def power_at_hover_thrust(stand, axial_m_s=0.0, edgewise_m_s=0.0):
    hover = stand.run(0.6, VOLTS)
    sweep = stand.run(np.linspace(0.3, 1, 141), VOLTS, axial_m_s, edgewise_m_s)
    return np.interp(hover.thrust_n, sweep.thrust_n, sweep.current_a) / hover.current_a


def test_in_axial_flow_it_is_a_dc_motor_on_the_propellers_own_curves():
    speeds = np.linspace(0, 30, 13)
    found = Stand(drive(PUSHER)).run(0.8, VOLTS, speeds)
    rev_s, motor_a = balance_motor(PUSHER, np.array(0.8 * VOLTS), speeds)
    ct = polyval(speeds / (rev_s * PUSHER.diameter_m), PUSHER.ct)
    thrust_n = ct * 1.225 * rev_s**2 * PUSHER.diameter_m**4
    # The map is linear between its knots.
    assert found.rev_s == pytest.approx(rev_s, rel=1e-3)
    assert found.thrust_n == pytest.approx(thrust_n, abs=0.003 * thrust_n[0])
    assert found.current_a == pytest.approx(0.8 * motor_a, rel=0.01)


def test_induced_velocity_is_momentum_theorys_in_a_climb_and_glauerts_edgewise():
    speeds = np.array([0, 0.5, 1, 2, 4])
    assert induced_velocity(speeds) == pytest.approx(np.sqrt(speeds**2 / 4 + 1) - speeds / 2)
    glauert = np.sqrt(np.sqrt(speeds**4 / 4 + 1) - speeds**2 / 2)
    assert induced_velocity(0, speeds) == pytest.approx(glauert)


def test_induced_velocity_in_a_descent_is_near_castles_and_grays():
    # The medians of NACA TN 2474, Table I.
    assert induced_velocity([-0.5, -1, -1.5, -2]) == pytest.approx(
        [1.54, 1.94, 2.47, 1.42], rel=0.15
    )


def test_power_falls_with_forward_speed_and_rises_in_a_climb(rotor):
    stand, _, induced_m_s = rotor
    # Momentum theory's, for an ideal rotor. A real one's other losses follow its speed, much alike.
    found = [power_at_hover_thrust(stand, *flow) for flow in induced_m_s * np.diag([0.5, 1])]
    assert found == pytest.approx([1.28, 0.79], abs=0.07)


def test_sinking_at_the_induced_velocity_loses_thrust_until_forward_speed_clears_the_ring(rotor):
    stand, _, induced_m_s = rotor
    sinks = -induced_m_s * np.array([0, 0.4, 1, 1.3])
    hover, slow, ring, deep = stand.run(0.6, VOLTS, sinks).thrust_n
    assert slow > hover > ring > deep
    assert power_at_hover_thrust(stand, -induced_m_s) > 1
    assert (np.diff(stand.run(0.6, VOLTS, sinks, 1.2 * induced_m_s).thrust_n) > 0).all()


def test_ground_effect_is_as_measured_and_blows_away(rotor):
    stand, radius_m, induced_m_s = rotor

    def gains(wind_m_s):
        heights_m = radius_m * np.array([0.6, 1, 2, 3])
        near = stand.run(0.6, VOLTS, 0, wind_m_s, height_m=heights_m)
        return near.thrust_n / stand.run(0.6, VOLTS, 0, wind_m_s).thrust_n - 1

    # Garofano-Soldado and others.
    assert gains(0) == pytest.approx([0.19, 0.087, 0.034, 0.008], abs=0.03)
    assert (gains(2 * induced_m_s) < gains(0) / 4).all()


def test_with_the_throttle_closed_it_windmills_folds_or_is_braked():
    free, folded, braked = (
        Stand(drive(PUSHER, **changes)).run(0, VOLTS, 25)
        for changes in ({}, {"folding": True, "folded_cda_m2": 1e-4}, {"brake": True})
    )
    # It turns just slower than it would at zero thrust, and drives only its own friction.
    assert 1 < 25 / (free.rev_s * PUSHER.diameter_m * PUSHER.max_advance_ratio) < 1.35
    assert free.torque_n_m == pytest.approx(-PUSHER.idle_current_a * 60 / (2 * pi * 600))
    assert free.thrust_n < -1 and free.current_a == 0
    assert (folded.thrust_n, folded.rev_s) == pytest.approx((-1.225 / 2 * 1e-4 * 25**2, 0))
    assert braked.thrust_n < 0 and braked.rev_s == braked.torque_n_m == 0


@pytest.mark.parametrize("size", ["5x1.2", "15x5MR", "10x7", "9x11x4", "40x20"])
def test_no_flow_gives_energy_for_nothing_or_a_jump(size):
    stand = Stand(drive(matched_winding(sized_propeller(size), 500, VOLTS), brake=True))
    top = stand.run(1, VOLTS)
    angles = np.linspace(-pi / 2, pi / 2, 181)
    speeds = top.rev_s * sized_propeller(size).diameter_m * np.array([0.1, 0.3, 1])[:, None, None]
    axial, edgewise = speeds * np.sin(angles), speeds * np.cos(angles)
    found = stand.run(np.array([0.02, 0.3, 1])[:, None], VOLTS, axial, edgewise)
    work_w = found.thrust_n * axial - found.drag_n * edgewise
    assert (work_w <= 2 * pi * found.rev_s * found.torque_n_m + 1e-3 * VOLTS * top.current_a).all()
    assert abs(np.diff(found.thrust_n)).max() < 0.1 * np.ptp(found.thrust_n)


MOTOR = 'propeller = "8x4"\nkv_rpm_v = 1200\nresistance_ohm = 0.1\nidle_current_a = 0.8\n'


@pytest.fixture
def motored(physics, write):
    """The TerraHawk on this model, with a battery that does not sag."""
    tables = f'[rotors.motor]\n{MOTOR}[pusher]\nmodel = "motor"\n[pusher.motor]\n{MOTOR}'
    path = write("mine.toml", f'extends = "terrahawk-c24b-w78"\n{tables}')
    return physics(aircraft=path, changes={"rotors.cant_deg": 0, "battery.resistance_ohm": 1e-6})


def test_in_flight_the_shaft_takes_time_and_the_airframe_feels_it(motored):
    one = motored.model.rotors[0].drive
    slow = held(motored, 0.4, rotors=1400).parts["motor_1.rpm"]
    settled = 60 * Stand(one).run([0.4, 0.45], 25.2, density_ratio=density_ratio(684)).rev_s
    assert slow == pytest.approx(settled[0], rel=2e-3)

    # Only the anticlockwise pair speeds up, and its first torque is mostly that of its inertia.
    faster = (1450, 1450, 1400, 1400)
    early = run(motored, 0.024, rotors=faster)
    gained_rad_s = (early.parts["motor_1.rpm"] - slow) * pi / 30
    assert 0.05 < gained_rad_s / ((settled[1] - slow) * pi / 30) < 0.5
    turned = np.radians(early.r_deg_s) * motored.model.inertia_kg_m2[2]
    # The air adds a little, and the body is a frame behind.
    assert turned == pytest.approx(2 * one.inertia_kg_m2 * gained_rad_s, rel=0.1)
    fast = held(motored, 0.4, rotors=faster).parts["motor_1.rpm"]
    assert fast == pytest.approx(settled[1], rel=2e-3)


def test_a_clockwise_propeller_rolls_it_left_and_yaws_it_right_as_the_nose_rises(motored):
    model = motored.model
    inputs = Inputs(None, [0, 0, 0, 0, 0.5], bus_v=25)
    found = forces(model, State(rates_rad_s=(0, 1, 0)), inputs)
    moment = found.moment_n_m - found.wing_moment_n_m
    pusher = model.propulsors[-1].drive
    assert moment[0] == pytest.approx(-pusher.torque_arm_m * found.thrusts_n[-1])
    assert moment[2] == pytest.approx(2 * pi * found.revs_s[-1] * pusher.inertia_kg_m2)


def test_in_flight_the_ground_is_felt_from_the_rotors_own_height(physics):
    low, high = (held(physics(), 0.4, height_m=m, rotors=1400).disc_thrust_n for m in (0.03, 50))
    # The rotors are 0.115 m up when it is parked. The air at 50 m is half a per cent thinner.
    assert low / high == pytest.approx(1.005 / (1 - (0.1016 / (4 * 0.145)) ** 2), abs=0.003)
