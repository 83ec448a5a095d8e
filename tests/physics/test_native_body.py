"""The core's own rigid body and ground, which native physics flies, against JSBSim's."""

from dataclasses import replace
from math import atan, degrees, hypot, radians

import jsbsim
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from airpath.aircraft import load_aircraft, resolve
from airpath.aircraft.model import ElectricalLoad
from airpath.core.frames import ZERO, body_to_ned, rotate
from airpath.core.geo import Home
from airpath.flight.backends.core import failure_keys
from airpath.flight.failures import Failure
from airpath.params import default_wiring_params, wire
from airpath.physics import Physics, write_jsbsim_model
from airpath.physics.airframe import Airframe
from airpath.physics.forces import Inputs, State, forces
from airpath.physics.keys import model_keys, signal_keys
from airpath.physics.truth import TruthReader
from airpath.wind import WindSpec

G = 9.80665
MODEL = resolve(load_aircraft())
IDLE = [0] * 16


def wired():
    return wire(default_wiring_params(MODEL.actuators()), MODEL.actuators())


class Native:
    """`Physics`, but on the core's rigid body."""

    def __init__(self, model, wiring, home, wind=None, rate_hz=625):
        keys = model_keys(model, wiring) | (wind or WindSpec()).core_keys(0)
        keys |= signal_keys(model, 0)
        self.airframe = Airframe(keys, rate_hz)
        self.reader = TruthReader(model, wiring, self.airframe.channel_names)
        self.obey = self.airframe.obey
        self.place(0)

    def place(self, height_m, attitude_rad=ZERO, velocity_body_m_s=ZERO, rates_rad_s=ZERO):
        velocity = rotate(body_to_ned(*attitude_rad), velocity_body_m_s)
        self.airframe.set_body(*rates_rad_s, *ZERO, 0, 0, -height_m, *attitude_rad, *velocity, 1)
        self.airframe.place()

    def step(self, pwm):
        self.airframe.set_pwm(pwm)
        assert self.airframe.fly()
        return self.airframe.sensors

    def truth(self):
        return self.reader(self.reader.named(self.airframe.channels()))


@pytest.fixture(params=[Native, Physics], ids=["native", "jsbsim"])
def make(request):
    return lambda model=MODEL, **more: request.param(model, wired(), Home(0, 0, 0), **more)


def fly(physics, seconds, pwm=IDLE, rate_hz=625):
    for _ in range(round(seconds * rate_hz)):
        physics.step(pwm)
    return physics.truth()


@pytest.mark.parametrize("failure", [None, {"kind": "payload", "mass_kg": 0.5, "cg_aft_m": 0.01}])
def test_a_tumbling_flight_is_jsbsims(failure):
    model, ends = replace(MODEL, ixz_kg_m2=0.02), []
    for kind in (Native, Physics):
        physics = kind(model, wired(), Home(0, 0, 0), rate_hz=12500)
        if failure:
            physics.obey({"failure": failure_keys(Failure(**failure), model)})
        physics.place(3, (0.2, 0.3, 1), (20, 3, 2), (2, -1, 1.5))
        truth = fly(physics, 0.5, [1450, 1600, 1600, 0, 1300, 1500, 1400, 1500, *IDLE[8:]], 12500)
        ends.append(np.array([*truth[1:7], *np.radians(truth[7:13])]))
    # One is a first-order integrator, and here its air is a ten-thousandth denser.
    assert ends[0] == pytest.approx(ends[1], abs=0.01)


def test_a_drop_bounces_as_on_jsbsims_own_contacts(make, tmp_path):
    model = replace(MODEL, contacts=tuple(replace(c, damping_n_s_m=10) for c in MODEL.contacts))
    fdm = jsbsim.FGFDMExec(str(tmp_path))
    fdm.load_model(write_jsbsim_model(model, tmp_path).stem)
    fdm.set_dt(1 / 2500)
    fdm["ic/h-agl-ft"] = (0.2 + model.parked_height_m) / 0.3048
    fdm.run_ic()
    physics, ours, theirs = make(model, rate_hz=2500), [], []
    physics.place(0.2)
    for _ in range(1500):
        fdm.run()
        ours.append(-physics.step(IDLE).down_m)
        theirs.append(fdm["position/h-agl-ft"] * 0.3048 - model.parked_height_m)
    assert max(ours[700:]) > 0.05
    assert ours == pytest.approx(theirs, abs=0.006)


def test_a_slide_stops_where_friction_says_and_stays_there_in_wind(make):
    physics = make(wind=WindSpec(speed_m_s=3, from_deg=200, profile="uniform"))
    physics.place(0, velocity_body_m_s=(3, 0, 0))
    stopped, later = fly(physics, 2), fly(physics, 5)
    assert stopped.north_m == pytest.approx(3**2 / (2 * 0.6 * G), rel=0.03)
    assert hypot(later.north_m - stopped.north_m, later.east_m - stopped.east_m) < 1e-4
    assert not physics.reader.crash


@pytest.mark.parametrize(("past_deg", "tips"), [(-8, False), (8, True)])
def test_it_tips_over_once_the_cg_passes_its_feet(make, past_deg, tips):
    feet = [
        replace(c, position_m=(c.position_m[0], y_m, 0.3))
        for c in MODEL.contacts[:2]
        for y_m in (-0.1, 0.1)
    ]
    physics = make(replace(MODEL, contacts=tuple(feet), crash_sink_m_s=9))
    roll_rad = atan(0.1 / 0.3) + radians(past_deg)
    physics.place(0.1 * np.sin(roll_rad) + 0.3 * (np.cos(roll_rad) - 1), (roll_rad, 0, 0))
    truth = fly(physics, 3)
    assert physics.reader.crash == ("turned over on the ground" if tips else None)
    assert tips or abs(truth.roll_deg) < 1


@pytest.mark.parametrize(("stiffness", "damping"), [(1e9, 0), (1e9, 1e6), (1500, 0)])
def test_any_gear_comes_to_rest(make, stiffness, damping):
    feet = (replace(c, stiffness_n_m=stiffness, damping_n_s_m=damping) for c in MODEL.contacts)
    physics = make(replace(MODEL, contacts=tuple(feet)))
    physics.place(0.05, (0.05, 0.05, 0))
    truth = fly(physics, 6)
    assert hypot(*truth[4:7]) < 1e-3 and abs(truth.height_m) < 0.005


@pytest.mark.parametrize("pitch_deg", [0, 89.9999, 90, -90, 135])
def test_the_quaternion_is_the_attitude_pointing_anywhere(make, pitch_deg):
    physics, angles = make(), (0.3, radians(pitch_deg), 4.0)
    physics.place(50, angles)
    truth = physics.truth()
    wanted = Rotation.from_euler("xyz", angles)
    quaternion = Rotation.from_quat((truth.quat_x, truth.quat_y, truth.quat_z, truth.quat_w))
    for found in (quaternion, Rotation.from_euler("xyz", truth[7:10], degrees=True)):
        assert degrees((found * wanted.inv()).magnitude()) < 1e-3


@pytest.mark.parametrize(
    "empty", ["surfaces", "propulsors", "contacts", "propulsors batteries surfaces contacts"]
)
def test_any_list_of_parts_may_be_empty(make, empty):
    model = replace(MODEL, **dict.fromkeys(empty.split(), ()))
    physics = make(replace(model, wing=replace(MODEL.wing, area_m2=0.0, pod_cda_m2=0.0)))
    physics.place(50)
    assert fly(physics, 1).v_down_m_s == pytest.approx(G, rel=1e-3)


def test_each_battery_feeds_its_own_parts():
    *rotors, pusher = MODEL.propulsors
    model = replace(
        MODEL,
        propulsors=(*rotors, replace(pusher, battery=1)),
        batteries=(MODEL.battery, replace(MODEL.battery, resistance_ohm=0.1)),
        loads=(ElectricalLoad(20.0, battery=1),),
    )
    found = forces(model, State(), Inputs(duties=(0.5, 0.5, 0.5, 0.5, 0.6), charge=(1.0, 0.5)))
    lift_a, forward_a = found.battery_currents_a
    assert lift_a == pytest.approx(found.currents_a[:4].sum())
    assert forward_a == pytest.approx(found.currents_a[4] + 20 / found.bus_v[1])
    assert found.bus_v == pytest.approx((25.2 - 0.045 * lift_a, 6 * 3.67 - 0.1 * forward_a))
