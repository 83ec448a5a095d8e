from itertools import combinations
from math import cos, dist, exp, sin

import numpy as np
import pytest

from airpath.core.frames import ZERO, body_to_ned, unrotate
from airpath.wind import Air, WindSpec
from wind.bands import interpolated_correlation, worst_band

LEVEL = body_to_ned(0, 0, 0)
SIGMA, LENGTH = (1.5, 1.2, 0.9), (40, 30, 20)
OWN = {"sigma_m_s": SIGMA, "length_m": LENGTH}
LIGHT = WindSpec(turbulence={"severity": "light"})
POINTS = [(0, -0.7, 0), (0, 0.7, 0), (0.5, 0, 0), (-0.4, 0.3, 0.2)]


def fly(air, steps, dt_s, velocity=lambda t: (22.0, 0, 0), height=lambda t: 50.0, attitude=LEVEL):
    times = (step * dt_s for step in range(steps))
    return [air.step(t, dt_s, height(t), velocity(t), attitude, "cruise") for t in times]


def gusts(samples):
    return np.array([sample.gust_ned_m_s for sample in samples])


@pytest.mark.parametrize(
    ("model", "wind_m_s", "speed_m_s", "heading", "dive_rad"),
    [
        pytest.param("dryden", 0, 22, lambda t: 1.0, 0, id="level"),
        pytest.param("dryden", 0, 22, lambda t: 0.3 * t, 0, id="turning"),
        pytest.param("dryden", 0, 22, lambda t: 0.0, -0.5, id="climbing"),
        pytest.param("dryden", 0, 3, lambda t: 0.0, -np.pi / 2, id="straight up"),
        pytest.param("dryden", 6, 0, lambda t: np.pi / 2, 0, id="hovering in wind"),
        pytest.param("von-karman", 0, 22, lambda t: 0.3 * t, 0, id="von Karman, turning"),
    ],
)
def test_octave_bands_along_a_path(model, wind_m_s, speed_m_s, heading, dive_rad):
    spacing_m, turbulence = 1.037, {"model": model, **OWN}
    spec = WindSpec(speed_m_s=wind_m_s, from_deg=90, profile="uniform", turbulence=turbulence)
    dt_s, level, down = spacing_m / (wind_m_s + speed_m_s), cos(dive_rad), sin(dive_rad)

    def velocity(t):
        return [
            speed_m_s * part for part in (level * cos(heading(t)), level * sin(heading(t)), down)
        ]

    ned = gusts(fly(Air(spec, 1), 2**16, dt_s, velocity))
    bearing = heading(np.arange(2**16) * dt_s)
    u = ned[:, 0] * np.cos(bearing) + ned[:, 1] * np.sin(bearing)
    v = ned[:, 1] * np.cos(bearing) - ned[:, 0] * np.sin(bearing)
    lags_m = np.arange(1024) * spacing_m
    along = interpolated_correlation(model, True, lags_m / (40 * level**2 + 20 * down**2))
    normal = interpolated_correlation(model, False, lags_m / (20 * level**2 + 40 * down**2))
    wanted = [
        level**2 * along + down**2 * normal,
        interpolated_correlation(model, False, lags_m / 30),
        down**2 * along + level**2 * normal,
    ]
    for series, sigma, correlation in zip((u, v, ned[:, 2]), SIGMA, wanted, strict=True):
        assert worst_band(series, sigma**2 * correlation) < 4
        # Four standard errors for a record 1700 lengths long.
        assert series.std() == pytest.approx(sigma, rel=0.07)


@pytest.mark.parametrize("model", ["dryden", "von-karman"])
def test_two_frame_rates_meet_the_same_gusts(model):
    spec = WindSpec(speed_m_s=4, turbulence={"severity": "light", "model": model})
    path = (lambda t: (20 * cos(t / 5), 20 * sin(t / 5), -1.0), lambda t: 20 + t)
    slow, fast = (fly(Air(spec, 3, POINTS), 30 * hz, 1 / hz, *path) for hz in (100, 400))
    # What is left is the error of integrating distance over a changing scale length.
    assert np.abs(gusts(slow) - gusts(fast[::4])).max() < 0.01
    points = [[sample.point_gusts_body_m_s for sample in run] for run in (slow, fast[::4])]
    assert np.abs(np.subtract(*points)).max() < 0.01


def test_only_the_seed_decides_the_gust_at_the_cg():
    alone, with_points = (fly(Air(LIGHT, 5, points), 200, 0.1) for points in ((), POINTS))
    assert gusts(alone).tolist() == gusts(with_points).tolist()
    assert not alone[0].point_gusts_body_m_s
    assert with_points == fly(Air(LIGHT, 5, POINTS), 200, 0.1)
    assert alone != fly(Air(LIGHT, 6), 200, 0.1)


@pytest.mark.parametrize("exponential", [False, True])
def test_two_point_correlations(exponential):
    turbulence = {"sigma_m_s": (1.5, 1.5, 0.9), "length_m": (6, 6, 3.048)}
    if exponential:
        turbulence |= {"correlation": "exponential", "correlation_length_m": 2}
    attitude, count = body_to_ned(0, 0, 0.7), 12_000
    samples = fly(Air(WindSpec(turbulence=turbulence), 2, POINTS), count, 0.1, attitude=attitude)
    at_cg = np.array([unrotate(attitude, sample.gust_ned_m_s) for sample in samples])
    winds = at_cg[:, None] + [[ZERO, *sample.point_gusts_body_m_s] for sample in samples]
    for (i, a), (j, b) in combinations(enumerate([ZERO, *POINTS]), 2):
        for axis, length_m in enumerate(turbulence["length_m"]):
            d = dist(a, b)
            f, share = exp(-d / length_m), ((a[axis] - b[axis]) / d) ** 2
            wanted = share * f + (1 - share) * f * (1 - d / (2 * length_m))
            wanted = exp(-d / 2) if exponential else wanted
            measured = np.corrcoef(winds[:, i, axis], winds[:, j, axis])[0, 1]
            # Four standard errors, with about one independent sample in three.
            assert abs(measured - wanted) < 4 * (1 - wanted**2) / np.sqrt(count / 3)


def test_points_may_coincide_and_the_ground_is_rougher():
    points = [ZERO, (0, 0.7, 0), (0, 0.7, 0), (0, -0.7, 0)]
    for height_m, correlation in ((3.048, 0.49), (50, 0.96)):
        samples = fly(Air(LIGHT, 1, points), 3000, 0.1, height=lambda t, h=height_m: h)
        w = np.array([sample.point_gusts_body_m_s for sample in samples])[..., 2]
        assert np.abs([w[:, 0], w[:, 1] - w[:, 2]]).max() < 1e-6
        # Four standard errors of a variance, and the rounding of the correlations.
        assert np.var(w[:, 1] - w[:, 3]) == pytest.approx(2 * 0.7717**2 * (1 - correlation), 0.13)


def test_no_jump_when_the_wind_reverses_or_the_flight_climbs_past_2000_ft():
    spec = WindSpec(turbulence={"severity": "light", "sigma_aloft_m_s": 2})
    reversing = fly(Air(spec, 1), 3000, 0.01, lambda t: (2 * cos(t), 0.01, 0.1 * sin(3 * t)))
    climbing = fly(Air(spec, 1), 8000, 0.01, lambda t: (0, 0, -10), lambda t: 250 + 10 * t)
    for samples in (reversing, climbing):
        assert np.abs(np.diff(gusts(samples), axis=0)).max() < 0.05
    assert spec.turbulence.at_height(1000) == ((2, 2, 2), pytest.approx([533.4] * 3))


def test_a_hover_in_calm_air_still_has_gusts():
    hovering, creeping = (fly(Air(LIGHT, 1), 99, 1.0, lambda t, v=v: (v, 0, 0)) for v in (0, 1))
    assert hovering == creeping
    assert gusts(hovering).std(axis=0).min() > 0.1


@pytest.mark.parametrize("model", ["dryden", "von-karman"])
def test_a_change_in_flight_fades_in_and_out(model):
    severe = WindSpec(turbulence={"severity": "severe", "model": model})
    air, samples = Air(WindSpec(), 1), []
    for spec in (WindSpec(), LIGHT, severe, WindSpec()):
        air.change(spec)
        samples += fly(air, 2000, 0.01)
    steps = np.abs(np.diff(gusts(samples), axis=0)).max(axis=1)
    assert steps[[1999, 3999]].max() < 0.1
    assert steps[5999] <= steps[4000:5999].max()
    assert gusts(samples[4000:6000]).std() > gusts(samples[2000:4000]).std() > 0.1
    assert samples[-1].gust_ned_m_s is ZERO
