"""An oscillation is an event; manoeuvres and gusts are not."""

import numpy as np
import pytest
from scipy.signal import chirp

from airpath.flight.oscillation import OscillationWatch
from flight.made_up import MadeUp, item, mission

TIME_S = np.arange(0, 60, 0.04)


def first_said(rate_deg_s, axis=0):
    watch, rates = OscillationWatch(), np.outer(rate_deg_s, np.eye(3)[axis])
    said = ((t, text) for t, row in zip(TIME_S, rates, strict=True) for text in watch.add(t, row))
    return next(said, None)


@pytest.mark.parametrize("hz", [0.8, 2.3, 7.1])
@pytest.mark.parametrize(("axis", "name"), list(enumerate(["roll", "pitch", "yaw"])))
def test_a_steady_oscillation_is_named_in_its_tenth_cycle(hz, axis, name):
    time_s, text = first_said(60 * np.sin(2 * np.pi * hz * TIME_S), axis)
    assert 9 < time_s * hz < 10 and text == f"Oscillating in {name}, at up to 60 deg/s"


@pytest.mark.parametrize(
    "rate_deg_s",
    [
        pytest.param(15 * np.sin(20 * TIME_S), id="small"),
        pytest.param(60 * np.sin(2 * TIME_S), id="slow turns"),
        pytest.param(200 * np.exp(-1.5 * TIME_S) * np.sin(15 * TIME_S), id="damped at 0.1"),
        pytest.param(90 * np.sin(2 * np.pi * TIME_S) * (TIME_S % 3 < 1), id="doublets"),
        pytest.param(200 + 100 * chirp(TIME_S, 1, 60, 5), id="spin"),
        pytest.param(TIME_S * np.nan, id="unknown"),
    ],
)
def test_other_motion_is_not(rate_deg_s):
    assert first_said(rate_deg_s) is None


def test_the_flight_lists_it_once_and_may_still_pass():
    flight = MadeUp(mission(item("NAV_VTOL_TAKEOFF", None, 30), item("NAV_VTOL_LAND", 0j)))
    flight.take_off().begin(2)
    for sign in [1, -1] * 30:
        flight.tick(rates_deg_s=(0, 80 * sign, 0))
    assert flight.land().verdict == ("landed", [])
    assert [(event.kind, event.text) for event in flight.judge.events] == [
        ("oscillation", "Oscillating in pitch, at up to 80 deg/s")
    ]
