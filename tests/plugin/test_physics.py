"""The C++ against the Python, on seeded random states."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from airpath.aircraft.aero import aero_loads
from airpath.aircraft.pitot import read_pitot
from airpath.aircraft.pusher import thrust_and_current
from airpath.aircraft.rotors import RotorLoads
from airpath.core.frames import ZERO, body_to_ned
from airpath.core.geo import Home
from airpath.core.random import Random, stream
from airpath.physics import Physics
from airpath.physics.propulsion import Propulsion
from airpath.physics.servos import Servos
from airpath.wind import Air, WindSpec

# Both are doubles; only the order of the sums differs.
ROUNDING = {"rtol": 1e-9, "atol": 1e-9}
TWIN = {"pusher.y_m": (-0.3, 0.3), "pusher.z_m": 0.04, "wing.wing_drop": True}
AIRCRAFT = [
    ("terrahawk-c24b-w78", {}),
    ("terrahawk-vspaero", {"pusher.model": "momentum"}),
    ("quadplane", {**TWIN, "wing.stall_asymmetry_deg": 1.0}),
    ("plane", {}),
]


def flows(count, seed):
    """Air velocities and rates: around the stall, from every side, and at rest."""
    random = np.random.default_rng(seed)
    alpha, speed = np.radians(random.uniform(-25, 25, count)), random.uniform(0, 45, count)
    air = speed[:, None] * np.c_[np.cos(alpha), random.normal(0, 0.1, count), np.sin(alpha)]
    air[::3] = random.normal(0, 12, air[::3].shape)
    air[:7] = [ZERO, *np.eye(3) * 9, *np.eye(3) * -9]
    return random, air.tolist(), random.normal(0, 2, (count, 3)).tolist()


@pytest.mark.parametrize(("name", "changes"), AIRCRAFT)
def test_wing(plugin, name, changes):
    native = plugin(name, changes)
    random, air, rates = flows(2000, 1)
    angles = random.uniform(-0.45, 0.45, (len(air), len(native.model.surfaces))).tolist()
    states = list(zip(random.uniform(0.6, 1.3, len(air)), air, rates, angles, strict=True))
    expected = [np.ravel(aero_loads(native.model, *state)) for state in states]
    assert_allclose(native.run("wing", map(np.hstack, states)), expected, **ROUNDING)


@pytest.mark.parametrize(("name", "changes"), AIRCRAFT[:3])
def test_rotors(plugin, name, changes):
    native = plugin(name, changes)
    random, air, rates = flows(2000, 2)
    states = [
        (random.uniform(0, 26), random.uniform(0.5, 1.05), *flow, random.uniform(0, 1, 4))
        for flow in zip(air, rates, strict=True)
    ]
    loads = RotorLoads(native.model.lift)
    expected = [loads(state[-1], *state[:-1]) for state in states]
    assert_allclose(native.run("rotors", map(np.hstack, states)), expected, **ROUNDING)


@pytest.mark.parametrize(("name", "changes"), AIRCRAFT)
def test_pusher_through_the_fold(plugin, name, changes):
    native = plugin(name, changes)
    states = np.random.default_rng(3).uniform((0, -10, 0.5), (30, 80, 1.05), (2000, 3))
    states[:2] = [(0, 0, 1), (20, 0, 1)]
    expected = np.array([thrust_and_current(native.model.pusher, *state) for state in states])
    assert min((expected[:, 0] < 0).sum(), (expected[:, 0] > 0).sum()) > 200
    assert_allclose(native.run("pusher", states), expected, **ROUNDING)


def test_pitot(plugin):
    native = plugin()
    random, air, _ = flows(2000, 4)
    states = [
        (index % 4, index // 4 % 2, flow, random.uniform(0.5, 1), max(random.normal(5, 5), 0))
        for index, flow in enumerate(air)
    ]
    expected = []
    for kind, term, *state in states:
        pitot = replace(native.model.pitot, kind=kind, rotor_term=term)
        expected.append(read_pitot(replace(native.model, pitot=pitot), *state))
    assert_allclose(native.run("pitot", map(np.hstack, states)), expected, **ROUNDING)


@pytest.mark.parametrize(("name", "changes"), AIRCRAFT[:3])
def test_frames_with_servos_lags_and_a_draining_pack(plugin, name, changes):
    native, dt_s = plugin(name, {**changes, "battery.capacity_ah": 0.03}), 1 / 625
    model, (random, air, rates) = native.model, flows(3000, 5)
    pulses = random.integers(900, 2100, (30, 32)) * (random.random((30, 32)) > 0.2)
    servos = Servos(model, native.wiring, dt_s, [lambda _: None] * len(model.surfaces))
    power, rows, expected = Propulsion(model, native.wiring, dt_s, 1.0), [], []
    for pwm, *flow in zip(np.repeat(pulses, 100, axis=0).tolist(), air, rates, strict=True):
        servos.step(pwm)
        loads = np.ravel(aero_loads(model, 1.1, *flow, servos.angles_rad))
        loads += power.step(pwm, 1.1 / 1.225, *flow, ())
        power.drain()
        rows.append(np.hstack((dt_s, 1.1, *flow, pwm)))
        expected.append((*loads, power.bus_v, power.current_a, power.charge))
    assert power.charge < 0.1
    assert_allclose(native.run("frame", rows), expected, rtol=1e-7, atol=1e-7)  # 3000 roundings


def test_rotation_matches_jsbsim_with_a_product_of_inertia(plugin):
    native, rates, rate_hz = plugin(changes={"mass.ixz_kg_m2": 0.02}), (2.0, -1.0, 1.5), 12500
    physics = Physics(native.model, native.wiring, Home(0, 0, 0), rate_hz=rate_hz)
    physics.place(100, velocity_body_m_s=(20, 3, 2), rates_rad_s=rates)
    _, moment = physics.body.aero_loads()
    flown = (np.array(physics.step([0] * 32)[1:4]) - rates) * rate_hz
    # JSBSim converts inertia to five digits.
    assert_allclose(native.run("spin", [(*moment, *rates)])[0], flown, rtol=1e-3)


def test_the_throw_accelerates_along_the_launch_path_and_lets_go(plugin):
    native = plugin("plane")
    model, pwm = native.model, [0] * 32
    pwm[native.wiring.channels["throttle"].number - 1] = 2000
    speeds = [0.0] * 100 + [model.launch.speed_m_s + 1] + [0.0]
    loads = native.run("frame", [(0.01, 1.2, u, 0, 0, *ZERO, *pwm) for u in speeds])
    hand_g = (loads[99, :3] - loads[101, :3]) / model.weight_n
    climb = model.launch.pitch_rad
    # The propeller's own thrust differs a little between the two frames.
    assert_allclose(hand_g, (2.5 * np.cos(climb), 0, -2.5 * np.sin(climb) - 1), atol=0.01)


def test_random_integers_match_bit_for_bit(plugin):
    seeds = [0, 1, 2**63, 2**64 - 1]
    found = plugin().run("bits", [[seed] for seed in seeds], kind=np.uint64).tolist()
    assert found[0][:2] == [5987356902031041503, 7051070477665621255]
    for seed, words in zip(seeds, found, strict=True):
        sources = (Random(seed), stream(seed, "turbulence.u"))
        assert words == [source.bits() for source in sources for _ in range(100)]


@pytest.mark.parametrize(
    "turbulence",
    [
        {"severity": "moderate"},
        {"wind_20ft_m_s": 6, "sigma_aloft_m_s": 2, "scale": 0.5, "min_speed_m_s": 3},
        {"sigma_m_s": (1.5, 1.2, 0.9), "length_m": (40, 20, 10), "convention": "mil-hdbk-1797"},
        {"preset": "rule-of-thumb", "airspeed_m_s": 22},
    ],
)
def test_the_same_seed_and_path_meet_the_same_air(plugin, turbulence):
    wind = WindSpec(speed_m_s=4, from_deg=250, up_m_s=0.5, turbulence=turbulence)
    seed, dt_s = 2**64 - 7, 0.02
    air, rows, expected = Air(wind, seed), [], []
    for step, height_m in enumerate(np.geomspace(0.1, 1200, 3000).tolist()):
        time_s = step * dt_s
        velocity = (25 * np.sin(time_s / 5), 9 * np.sin(time_s / 2), -4 * np.sin(time_s))
        sample = air.step(time_s, dt_s, height_m, velocity, body_to_ned(0, 0, 0), "cruise")
        rows.append((dt_s, height_m, *velocity, *wind.mean_ned_m_s(20 * 0.3048)))
        expected.append((*sample.mean_ned_m_s, *sample.gust_ned_m_s))
    assert np.std(expected, axis=0)[3:].min() > 0.1
    assert_allclose(plugin(wind=wind, seed=seed).run("air", rows), expected, **ROUNDING)
