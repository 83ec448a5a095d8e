"""The acceptance study's verdicts and refusals."""

import pytest

from airpath import InputError, run_study
from airpath.studies.acceptance import Line, summarise

# Student's t for two degrees of freedom, at 95 %.
T = 4.303


def rows(*values):
    return [{"x": value} for value in values]


@pytest.mark.parametrize(
    ("second", "verdict"),
    [
        ((10.1, 20.2, 30.3), "same"),
        ((10.9, 21.0, 31.1), "differs"),
        ((10.4, 20.5, 30.6), "unclear"),
        ((10.0, 20.0, None), "unclear"),
    ],
)
def test_a_difference_is_paired_and_held_against_the_resolution(second, verdict):
    line = Line("", "x", ".2f", resolution=0.025, relative=True)
    found = summarise(line, rows(10, 20, 30), rows(*second))
    assert (found["verdict"], found["resolution"]) == (verdict, 0.5)
    assert found["A"] == pytest.approx({"mean": 20, "half_width": T * 10 / 3**0.5}, rel=1e-3)
    if None not in second:
        assert found["difference"]["half_width"] == pytest.approx(T * 0.1 / 3**0.5, rel=1e-3)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"aircraft": "plane"}, "needs lift rotors"),
        ({}, "needs ArduPilot"),
        ({"seeds": 0}, "seeds"),
    ],
)
def test_a_refusal_leaves_nothing_behind(tmp_path, options, said):
    with pytest.raises(InputError, match=said):
        run_study("acceptance", autopilot="builtin", out=tmp_path / "study", **options)
    assert not (tmp_path / "study").exists()
