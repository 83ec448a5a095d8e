import json
from math import pi

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import gammainc

from airpath.core.errors import InputError
from airpath.core.random import Random
from airpath.core.units import FOOT_M
from airpath.wind import (
    DrydenGenerator,
    GustField,
    Scales,
    autocorrelation,
    sample_turbulence,
    sampled_spectrum,
    spectrum,
)
from airpath.wind.dryden import OUTPUT_1, OUTPUT_2, exact_step, gamma_p
from airpath.wind.von_karman import VonKarman
from wind.bands import correlation, worst_band

SCALES = Scales((1.5, 1.2, 0.9), (40, 40, 20))
STATIONARY = np.array([[1, 0.5], [0.5, 0.5]])
both_models = pytest.mark.parametrize("model", ["dryden", "von-karman"])


def matrices(lengths):
    step = exact_step(lengths)
    root = np.array([[step.noise_11, 0], [step.noise_21, step.noise_22]])
    return np.array([[step.decay, 0], [step.coupling, step.decay]]), root @ root.T


@both_models
def test_every_octave_band_matches_theory(model):
    gusts = sample_turbulence(SCALES, 1.0, 2**20, 1, model)
    for axis, (sigma, length) in enumerate(zip(SCALES.sigma_m_s, SCALES.length_m, strict=True)):
        covariance = sigma**2 * correlation(model, axis == 0, np.arange(4096) / length)
        assert worst_band(gusts[:, axis], covariance) < 4
        assert gusts[:, axis].var() == pytest.approx(sigma**2, rel=0.05)
        # The test has teeth: a length wrong by a tenth fails it.
        wrong = sigma**2 * correlation(model, axis == 0, np.arange(4096) / (1.1 * length))
        assert worst_band(gusts[:, axis], wrong) > 4


@both_models
@pytest.mark.parametrize("component", "uw")
def test_spectra_and_autocorrelations_are_transform_pairs(model, component):
    def density(rad_m):
        return float(spectrum(model, component, rad_m, 1.5, 2.0))

    # von Karman's 1.339 is rounded, which costs 1.1e-5 of the variance.
    tolerance = 1e-7 if model == "dryden" else 3e-5
    assert quad(density, 0, np.inf)[0] == pytest.approx(2.25, abs=tolerance)
    for lag_m in (0.5, 2.0, 7.0):
        transform = quad(density, 0, np.inf, weight="cos", wvar=lag_m)[0]
        wanted = autocorrelation(model, component, lag_m, 1.5, 2.0)
        assert transform == pytest.approx(wanted, abs=tolerance)


@both_models
@pytest.mark.parametrize("component", "uw")
def test_the_sampled_spectrum_is_the_transform_of_the_sampled_correlation(model, component):
    covariance = correlation(model, component == "u", np.arange(4096) / 20)
    rad_m = 2 * pi * np.fft.rfftfreq(4096)
    sampled = sampled_spectrum(model, component, rad_m, 1, 20, 1)
    # Aliases past the sixteenth are integrated rather than summed.
    np.testing.assert_allclose(sampled, (2 * np.fft.rfft(covariance).real - 1) / pi, rtol=1e-4)
    if model == "dryden":
        low = rad_m < pi / 10
        np.testing.assert_allclose(
            sampled[low], spectrum(model, component, rad_m[low], 1, 20), 0.01
        )


def test_any_step_keeps_the_stationary_covariance():
    for lengths in np.geomspace(1e-12, 1e3, 300).tolist():
        f, q = matrices(lengths)
        assert np.abs(f @ STATIONARY @ f.T + q - STATIONARY).max() <= 4 * np.finfo(float).eps
        for order in (2, 3):
            assert gamma_p(order, lengths) == pytest.approx(gammainc(order, lengths), 1e-13, 0)


@pytest.mark.parametrize("a", np.geomspace(1e-9, 10, 11).tolist())
def test_two_steps_equal_one(a):
    (_, first), (f, second) = matrices(a), matrices(2.5 * a)
    np.testing.assert_allclose(f @ first @ f.T + second, matrices(3.5 * a)[1], rtol=1e-12)


def test_quarter_steps_give_the_standards_correlation():
    output, (f, _) = np.array([OUTPUT_1, OUTPUT_2]), matrices(0.25 / 20)
    for steps in (0, 4, 80, 400):
        covariance = output @ np.linalg.matrix_power(f, steps) @ STATIONARY @ output
        assert covariance == pytest.approx(correlation("dryden", False, steps / 80), abs=1e-13)
    gusts = sample_turbulence(SCALES, 0.25, 2**19, 2)
    for axis, length in enumerate(SCALES.length_m):
        measured = np.corrcoef(gusts[4:, axis], gusts[:-4, axis])[0, 1]
        assert measured == pytest.approx(correlation("dryden", axis == 0, 1 / length), abs=2e-3)


def test_the_first_sample_is_already_stationary():
    first = np.array([DrydenGenerator(SCALES, seed).gust_m_s for seed in range(2000)])
    np.testing.assert_allclose(first.std(axis=0), SCALES.sigma_m_s, rtol=4 / np.sqrt(4000))


def test_long_runs_single_steps_and_a_resumed_generator_give_the_same_bits():
    one, other = DrydenGenerator(SCALES, 7), DrydenGenerator(SCALES, 7)
    assert one.steps(0.5, 2000).tolist() == [list(other.step(0.5)) for _ in range(2000)]
    resumed = DrydenGenerator.resume(json.loads(json.dumps(one.checkpoint())))
    assert [resumed.step(3.0) for _ in range(9)] == [other.step(3.0) for _ in range(9)]
    assert other.gust_m_s == other.step(0.0)


def test_von_karman_has_no_seam_between_blocks():
    whole = VonKarman(Random(3), "u", 0.02).take(2048 * 200)
    pieces = VonKarman(Random(3), "u", 0.02)
    assert [pieces.take(1)[0] for _ in range(5000)] == whole[:5000].tolist()
    steps = np.diff(whole)
    assert steps[2047::2048].std() == pytest.approx(steps.std(), rel=4 / np.sqrt(400))


def test_a_field_interpolates_and_says_when_it_has_run_out():
    field, gusts = GustField(SCALES, 2.0, 11, 5), sample_turbulence(SCALES, 2.0, 11, 5)
    assert field.at(3.0) == (pytest.approx(gusts[1:3].mean(axis=0)), False)
    assert field.at(20.0) == (pytest.approx(gusts[-1]), False)
    assert field.at(20.1) == (pytest.approx(gusts[-1]), True)


def test_the_standards_parameters():
    scales = Scales.low_altitude(100 * FOOT_M, "moderate")
    assert np.divide(scales.length_m, FOOT_M) == pytest.approx([505.169, 505.169, 100], abs=5e-4)
    assert scales.sigma_m_s[0] / scales.sigma_m_s[2] == pytest.approx(1.715849, abs=5e-7)
    assert scales.sigma_m_s[2] == pytest.approx(3 * 1852 / 3600)
    assert Scales.low_altitude(0, 5.0) == Scales.low_altitude(10 * FOOT_M, 5.0)
    assert Scales.low_altitude(500, 5.0) == Scales((0.5,) * 3, (304.8,) * 3)
    assert Scales.high_altitude(2, "von-karman").length_m == pytest.approx([762] * 3)
    assert Scales.from_1797((1.5, 1.2, 0.9), (40, 20, 10)) == SCALES
    assert Scales.rule_of_thumb(20) == Scales((2, 2, 2), (200, 200, 50))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Scales((1, -1, 1), (9, 9, 9)), "sigma of v"),
        (lambda: Scales((1, 1, 1), (9, 9, np.nan)), "length of w"),
        (lambda: Scales.low_altitude(610, "light"), "low-altitude"),
        (lambda: GustField(SCALES, 2.1, 10, 0), "a tenth"),
        (lambda: GustField(SCALES, 1, 10**7 + 1, 0), "from 1 to 10000000"),
        (lambda: sample_turbulence(SCALES, 1e-4, 10, 0, "von-karman"), "spacing"),
        (lambda: DrydenGenerator(SCALES, 0).step(-1), "a step"),
        (lambda: DrydenGenerator.resume({"format": 2}), "upgrade"),
        (lambda: DrydenGenerator.resume({}), "not a checkpoint"),
    ],
)
def test_bad_settings_are_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()
