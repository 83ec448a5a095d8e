"""Tilt servos and propeller wash, against closed forms."""

from math import cos, pi, radians, sin, sqrt

import numpy as np
import pytest

from airpath import load_scenario
from airpath.aircraft import load_aircraft, resolve
from airpath.core.actuators import Channel, Wiring
from airpath.core.geo import Home
from airpath.flight.setup import Setup
from airpath.physics import Physics
from airpath.physics.forces import Inputs, State, forces

RHO = 1.225
# Two rotors ahead of the wing, and two more above and below it that the wash leaves out.
PLACES = [(0.1, 0.3, 0.0), (0.1, -0.3, 0.0), (0.1, 0.0, 0.4), (0.1, 0.0, -0.4)]
TRAVEL = {"low_deg": -15, "high_deg": 90, "rate_deg_s": 100, "lag_s": 0}


def variant(changes):
    return load_aircraft("quadplane", {"rotors.cant_deg": 0, **changes})


@pytest.fixture(scope="module")
def tilted():
    """Rotor 1 is front right, and rotor 2 rear left."""
    yaw = {"rotors": [2], "low_deg": -30, "high_deg": 30}
    return resolve(variant({"tilts": {"right": {"rotors": [1], **TRAVEL}, "yaw": yaw}}))


@pytest.fixture(scope="module")
def tailsitter():
    at = [{"station_m": s, "y_m": y, "z_m": z, "spin": "cw"} for s, y, z in PLACES]
    cg_m = load_aircraft("quadplane").mass.cg_station_m
    changes = {
        "rotors.at": at,
        "controls.layout": "elevons",
        "controls.cl_elevator": -2.0,
        "controls.cm_elevator": 0.6,
        "gear.feet": [[cg_m + 0.3, y, z] for y in (-0.4, 0.4) for z in (-0.2, 0.2)],
        "tailsitter": {},
        "tilts": {"right": {"rotors": [1], "low_deg": -45, "high_deg": 45}},
        "wash": {"turning": 0.6, "share": 0.9, "straightening": 0.5},
    }
    return resolve(variant(changes))


def only(model, index, state=None, **inputs):
    """The forces with one rotor running, less those with none."""
    duties = [0.7 * np.eye(len(model.propulsors))[index], np.zeros(len(model.propulsors))]
    found = forces(model, state or State(), Inputs(duties=duties, bus_v=24.0, **inputs))
    return found.thrusts_n[0, index], *(part[0] - part[1] for part in found[:2])


def wiring_of(model, **channels):
    usual = {one.name: Channel(n, 1000, 2000) for n, one in enumerate(model.actuators(), 1)}
    return Wiring(usual | channels)


@pytest.mark.parametrize("tilt_deg", [-15, 0, 30, 60, 90])
def test_thrust_and_moment_at_each_tilt(tilted, tilt_deg):
    (x, y, z), tilt = tilted.rotors[0].position_m, radians(tilt_deg)
    thrust_n, _, upright_n_m = only(tilted, 0)
    torque_n_m = upright_n_m[2]
    _, force_n, moment_n_m = only(tilted, 0, tilts_rad=[0, tilt])
    forward_n, up_n = thrust_n * sin(tilt), thrust_n * cos(tilt)
    assert torque_n_m > 0  # An anticlockwise rotor turns the nose right.
    assert force_n == pytest.approx([forward_n, 0, -up_n], abs=1e-9)
    roll, yaw = -y * up_n - torque_n_m * sin(tilt), -y * forward_n + torque_n_m * cos(tilt)
    assert moment_n_m == pytest.approx([roll, x * up_n + z * forward_n, yaw], abs=1e-9)


def test_a_rotor_tilted_into_the_flow_is_one_that_climbs(tilted):
    climbing_n, *_ = only(tilted, 0, State((0, 0, -9)))
    cruising_n, *_ = only(tilted, 0, State((9, 0, 0)), tilts_rad=[0, pi / 2])
    assert cruising_n == pytest.approx(climbing_n)
    assert cruising_n < 0.9 * only(tilted, 0)[0]


def test_a_yaw_servo_pushes_the_tail_left_to_turn_right(tilted):
    thrust_n, force_n, _ = only(tilted, 1, tilts_rad=[0.3, 0])
    assert force_n == pytest.approx([0, -thrust_n * sin(0.3), -thrust_n * cos(0.3)])


def test_a_reversed_tilt_servo_runs_to_its_end_at_its_rate(tilted):
    wiring = wiring_of(tilted, tilt_right=Channel(16, 1200, 1800, reversed=True))
    physics, angles = Physics(tilted, wiring, Home(0, 0, 0)), []
    for pulse_us, frames in ((1000, 250), (1000, 500), (1500, 500)):
        for _ in range(frames):
            physics.step([0] * 15 + [pulse_us])
        angles.append(physics.truth().parts["tilt_right.angle_deg"])
    # At 100 degrees a second, once the command's 12 ms, or 8 whole frames, have passed.
    assert angles == pytest.approx([100 * (250 - 8) / 625, 90, 37.5])


@pytest.mark.parametrize("elevon_deg", [-25, 10])
def test_elevon_power_in_the_wash_at_zero_airspeed(tailsitter, elevon_deg):
    elevon, arm_m = radians(elevon_deg), 0.3 * tailsitter.wing.chord_m
    thrust_n, _, centred_n_m = only(tailsitter, 0)
    _, force_n, moment_n_m = only(tailsitter, 0, surfaces_rad=[0.4, elevon])
    aside_n, lost_n = 0.9 * thrust_n * sin(0.6 * elevon), 0.9 * thrust_n * (1 - cos(0.6 * elevon))
    assert force_n == pytest.approx([thrust_n - lost_n, 0, aside_n])
    # Only the right elevon is behind the right rotor. Up, it pitches up and rolls right.
    assert moment_n_m - centred_n_m == pytest.approx([0.3 * aside_n, arm_m * aside_n, 0.3 * lost_n])


def test_a_rotor_clear_of_the_wing_blows_nothing(tailsitter):
    assert only(tailsitter, 2, surfaces_rad=[0.4, 0.4])[1][2] == 0


def test_the_wash_weakens_in_a_descent_as_momentum_theory_says(tailsitter):
    thrust_n, force_n, _ = only(tailsitter, 0, State((-3, 0, 0)), surfaces_rad=[0, 0.2])
    area_m2 = tailsitter.washes[0].disc_area_m2
    wake_m_s = sqrt(3**2 + 2 * thrust_n / (RHO * area_m2))
    flux_n = RHO * area_m2 * (wake_m_s - 3) / 2 * wake_m_s
    assert force_n[2] == pytest.approx(0.9 * flux_n * sin(0.6 * 0.2))


def test_vectoring_up_raises_a_tailsitters_nose(tailsitter):
    thrust_n, _, moment_n_m = only(tailsitter, 0, tilts_rad=[0.3])
    assert moment_n_m[1] == pytest.approx(tailsitter.rotors[0].position_m[0] * thrust_n * sin(0.3))


def test_a_tailsitter_stands_on_its_tail(tailsitter):
    physics = Physics(tailsitter, wiring_of(tailsitter), Home(0, 0, 0, 120))
    for _ in range(300):
        sensors = physics.step([0] * 16)
    truth = physics.truth()
    assert (physics.crash, truth.on_ground) == (None, 1)
    assert sensors[4:7] == pytest.approx([9.807, 0, 0], abs=0.01)
    w, x, y, z = truth.quat_w, truth.quat_x, truth.quat_y, truth.quat_z
    belly = [2 * (x * z + w * y), 2 * (y * z - w * x)]
    assert belly == pytest.approx([cos(radians(120)), sin(radians(120))], abs=1e-3)


@pytest.mark.parametrize("cg_aft_m", [-0.02, 0.02])
def test_a_tailsitter_whose_cg_has_moved_still_stands_on_the_ground(cg_aft_m):
    physics = Setup.of(load_scenario(aircraft="tailsitter")).new_physics()
    physics.obey({"failure": {"mass": {"dropped_kg": 0.0, "cg_aft_m": cg_aft_m}}})
    for _ in range(625):
        physics.step([0] * 16)
    truth = physics.truth()
    assert truth.on_ground and truth.height_m == pytest.approx(-cg_aft_m, abs=1e-3)
