"""Drop-outs, hand launches and shallow approaches."""

import numpy as np
import pytest
from pytest import approx

import scripted_log as script
from airpath.logs import measure

PLANE = {"Q_ENABLE": 0, "SERVO3_FUNCTION": 70, "SERVO3_MIN": 1000, "SERVO3_MAX": 2000}


def plane(handled_s):
    """It is lifted and lowered while armed, thrown at 40 s, and glides in at 0.6 m/s from 120 s."""
    flight = script.flight()
    t = flight["t"]
    height = np.interp(t, [40, 50, 120, 160], [0, 24, 24, 0])
    height += np.interp(t - handled_s, [0, 2, 4, 6, 8, 10], [0, 2.2, 0, 2.2, 0, 0])
    speed = np.interp(t, [39.5, 41, 160, 166], [0, 15, 15, 0])
    flight |= dict.fromkeys(("lift", "ve", "roll", "yaw"), 0 * t)
    flight |= {"height": height, "climb": np.gradient(height, t), "vn": speed}
    return flight | {"ias": speed + flight["ias"] % 0.01, "throttle": 0.5 * (speed > 0)}


@pytest.mark.parametrize("handled_s", [10, 30])
def test_carrying_a_plane_to_its_launch_is_no_flight(read, handled_s):
    periods = measure(read(script.messages(plane(handled_s), params=PLANE))).phases
    assert [period.name for period in periods] == ["ground", "climb", "cruise", "landing", "ground"]
    # The launch takes a second, and the approach is found by a 6 s mean.
    assert [period.start_s for period in periods[1:]] == approx([40, 50, 120, 164], abs=2)


@pytest.mark.parametrize("gap_s", [2, 4, 12])
@pytest.mark.parametrize("kind", ["tlog", "bin"])
def test_gaps_do_not_split_a_flight_or_count_as_steady(read, kind, gap_s):
    flight = script.flight(2)
    starts_s = np.array([30, 66, 105])
    since_s = flight["t"][:, None] - starts_s
    flight = {
        name: x[~((since_s > 0) & (since_s < gap_s)).any(axis=1)] for name, x in flight.items()
    }
    measured = measure(read(script.as_tlog(flight) if kind == "tlog" else script.messages(flight)))
    assert [period.name for period in measured.phases] == [name for name, _ in script.PHASES]
    assert {period.flight for period in measured.phases} == {None, 1}
    assert f"the log has 3 gap(s) in flight, of {3 * gap_s} s in all" in measured.warnings
    for stretch in measured.stretches:
        assert not ((stretch.start_s < starts_s + 1) & (starts_s + 1 < stretch.end_s)).any()
    assert measured.cruise.tas_m_s == approx(script.TAS, abs=0.05)
