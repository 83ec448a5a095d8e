"""JSBSim's wing against the core's, and both against first principles."""

from dataclasses import replace
from math import cos, radians, sin

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airpath.aircraft import load_aircraft, resolve
from airpath.core.assets import bundled
from airpath.core.frames import ZERO
from airpath.core.geo import Home
from airpath.physics import write_jsbsim_model
from airpath.physics.body import RigidBody
from probes import aero_loads

MODEL = resolve(load_aircraft())
SPEEDS = st.tuples(*[st.floats(-40, 40)] * 3)


@pytest.mark.parametrize("name", ["terrahawk-c24b-w78", "quadplane", "plane"])
@pytest.mark.parametrize("halves_feel_roll", [False, True])
def test_jsbsim_and_the_core_sum_the_same_loads(name, halves_feel_roll):
    model = resolve(load_aircraft(name))
    model = replace(model, wing=replace(model.wing, halves_feel_roll=halves_feel_roll))
    body, random = RigidBody(model, Home(0, 0, 584), 625), np.random.default_rng(1)
    for case in range(200):
        # Half the cases near cruise, half at any angle, and one at rest.
        velocity = (
            random.normal((20, 0, 2), 2) if case % 2 else random.normal(0, 10, 3) * bool(case)
        )
        rates, gusts = random.normal(0, 1, 3), random.normal(0, 1, (2, 3)) * bool(case)
        deflections = random.uniform(-0.4, 0.4, len(model.surfaces))
        inputs = [*np.zeros(9), *np.ravel(gusts[:, ::2]) / 0.3048, *deflections]
        for write, value in zip(body.writers, inputs, strict=True):
            write(value)
        body.place(100, ZERO, velocity, rates)
        expected = aero_loads(
            model, 1.225 * body.readers[-1]() * body.to_si[-1], velocity, rates, deflections, gusts
        )
        assert np.array(body.aero_loads()) == pytest.approx(np.array(expected), rel=1e-6, abs=1e-6)


@given(SPEEDS, st.tuples(*[st.floats(-1, 1)] * 3))
def test_loads_are_finite_and_continuous_at_every_angle(velocity, direction):
    nudged = tuple(v + 1e-5 * d for v, d in zip(velocity, direction, strict=True))
    here, there = (
        np.array(aero_loads(MODEL, 1.225, v, (0.3, -0.2, 0.1), (0.2, -0.1)))
        for v in (velocity, nudged)
    )
    assert np.isfinite(here).all()
    # The steepest slope, at the stall at 70 m/s, is under 200 N per m/s.
    assert np.abs(here - there).max() < 5e-3


@given(SPEEDS)
def test_still_air_never_pushes_the_airframe_along(velocity):
    force, _ = aero_loads(MODEL, 1.225, velocity)
    assert np.dot(force, velocity) <= 0


@pytest.mark.parametrize("from_deg", [90, 135, 180, 225, 270])
def test_a_hover_in_a_crosswind_or_tailwind_makes_no_false_moment(from_deg):
    velocity = (6 * cos(radians(from_deg)), 6 * sin(radians(from_deg)), 0)
    _, (roll, pitch, yaw) = aero_loads(MODEL, 1.225, velocity, deflections_rad=(0.1, 0.1))
    keel_n = -0.5 * 1.225 * 0.024 * velocity[1] * abs(velocity[1])
    assert (roll, pitch, yaw) == pytest.approx((-0.05 * keel_n, 0, -0.252 * keel_n), abs=1e-9)


@pytest.mark.parametrize("name", bundled("aircraft"))
def test_the_exported_model_loads_in_plain_jsbsim(name, tmp_path):
    import jsbsim

    model = resolve(load_aircraft(name))
    fdm = jsbsim.FGFDMExec(str(tmp_path))
    assert fdm.load_model(write_jsbsim_model(model, tmp_path).stem)
    fdm.run_ic()
    assert fdm["inertia/weight-lbs"] * 0.45359237 == pytest.approx(model.mass_kg)


def test_a_users_name_stays_out_of_paths_and_markup(tmp_path):
    path = write_jsbsim_model(replace(MODEL, name='../<b a="&">'), tmp_path)
    assert path == tmp_path / "aircraft" / "b-a" / "b-a.xml"
