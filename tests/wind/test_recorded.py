"""The turbulence that `run.json` records is the one that the plugin's file flies."""

from math import exp

import numpy as np
import pytest

from airpath import load_scenario
from airpath.core.units import FOOT_M
from airpath.flight.backends.native import native_text
from airpath.flight.setup import Setup
from airpath.physics.airframe import Airframe
from airpath.run.folder import INPUTS

RATE_HZ, SPEED_M_S, FRAMES = 10, 22.0, 4000
# Where `Airframe.loads` has the vertical gust at each wing half, minus the CG's.
LEFT_W, RIGHT_W = 10, 12


@pytest.mark.parametrize(
    ("turbulence", "correlation"),
    [
        ({}, "dryden"),
        ({"scale": 2, "model": "von-karman"}, "dryden"),
        ({"correlation": "exponential", "correlation_length_m": 2}, "exponential"),
        ({"correlation": "single-point"}, "single-point"),
        ({"way_in": "sensors"}, "single-point"),
    ],
)
def test_the_wing_halves_meet_the_recorded_correlation(tmp_path, turbulence, correlation):
    wind = {"turbulence": {"severity": "light"} | turbulence}
    setup = Setup.of(load_scenario(physics="native", wind=wind))
    (tmp_path / INPUTS).mkdir()
    recorded = setup.save(tmp_path)["wind"]
    assert recorded["turbulence"]["correlation"] == correlation

    airframe = Airframe(native_text(setup), RATE_HZ)
    down_m = setup.model.parked_height_m - recorded["height_agl_m"]
    airframe.set_body(*[0.0] * 8, down_m, 0, 0, 0, SPEED_M_S, 0, 0, 1)
    differences_m_s = []
    for _ in range(FRAMES):
        airframe.sense()
        airframe.drive()
        differences_m_s.append((airframe.loads[LEFT_W] - airframe.loads[RIGHT_W]) * FOOT_M)

    sigma_m_s, length_m = (recorded["turbulence"][key][2] for key in ("sigma_m_s", "length_m"))
    (_, left_m, _), (_, right_m, _), *_ = setup.model.gust_points_m()
    apart_m = right_m - left_m
    wanted = {
        "dryden": exp(-apart_m / length_m) * (1 - apart_m / (2 * length_m)),
        "exponential": exp(-apart_m / 2),
        "single-point": 1,
    }[correlation]
    # Four standard errors of a variance, and the 1 % to which the core rounds the length.
    tolerance = 4 * np.sqrt(2 / FRAMES) + 0.01
    assert np.var(differences_m_s) == pytest.approx(2 * sigma_m_s**2 * (1 - wanted), tolerance)
