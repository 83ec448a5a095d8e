import numpy as np
import pytest
from pytest import approx

import scripted_log as script
from airpath.logs import measure, read_log
from airpath.logs.events import assist_onsets, transition_sinks_m


@pytest.fixture
def logged(tmp_path):
    def write(columns):
        path = tmp_path / "flight.bin"
        path.write_bytes(script.as_binary(script.messages(columns, old=True)))
        return read_log(path)

    return write


def between(flight, start_s, end_s):
    return (flight["t"] >= start_s) & (flight["t"] < end_s)


def test_energy_is_power_times_time(logged):
    hover = measure(logged(script.flight())).phases[2]
    assert hover.energy_wh == approx(23 * 30 * (hover.end_s - hover.start_s) / 3600, rel=0.01)


def test_two_flights_are_numbered(logged):
    measured = measure(logged(script.one_after_another(script.flight(), script.flight())))
    assert [phase.flight for phase in measured.phases if phase.name == "landing"] == [1, 2]


def test_cruise_is_given_at_the_speed_held_longest(logged):
    flight = script.flight()
    flight["ias"][between(flight, 97, 127)] += 4
    flight["throttle"][between(flight, 97, 127)] = 0.8
    flight["roll"][between(flight, 115, 127)] = 20
    measured = measure(logged(flight))
    assert measured.cruise.throttle == approx(script.THROTTLE)
    assert [s.used for s in measured.stretches if s.kind == "cruise"] == [True, False]


def test_full_throttle_is_not_trim(logged):
    flight = script.flight()
    flight["throttle"][flight["throttle"] > 0] = 1.0
    measured = measure(logged(flight))
    assert measured.cruise.throttle is None
    assert any("no steady cruise: the throttle is saturated" in w for w in measured.warnings)


def test_a_run_up_on_the_bench_is_no_flight(logged):
    flight = script.flight()
    for name in ("height", "climb", "vn", "ve", "ias"):
        flight[name] = 0 * flight[name]
    assert measure(logged(flight)).warnings == ["the log shows no flight"]


@pytest.mark.parametrize(
    ("spoil", "warning"),
    [
        (lambda t, ias: np.where(t > 70, 19.0, ias), "stuck at 19.0 m/s from 70 s"),
        (lambda t, ias: 0.6 * ias, "implausible: it reads 57%"),
        (lambda t, ias: 0.02 * ias, "implausible"),
    ],
)
def test_a_bad_pitot_is_flagged_and_gps_still_gives_the_speed(logged, spoil, warning):
    flight = script.flight()
    flight["ias"] = spoil(flight["t"], flight["ias"])
    measured = measure(logged(flight))
    assert any(warning in text for text in measured.warnings)
    assert measured.cruise.tas_m_s == approx(script.TAS, abs=0.05)


def test_one_heading_gives_no_true_airspeed(logged):
    flight = {name: values[: 80 * 5] for name, values in script.flight().items()}
    cruise = measure(logged(flight)).cruise
    assert cruise.ias_m_s == approx(script.IAS, abs=0.02)
    assert (cruise.tas_m_s, cruise.eas_m_s) == (None, None)


def test_transition_sink_and_assist_are_found(logged):
    flight = script.flight()
    flight["height"] -= np.interp(flight["t"], [50, 57, 64], [0, 4, 0])
    flight["ias"][between(flight, 108, 114)] = 14.8
    flight["lift"][between(flight, 110, 116)] = 0.2
    log = logged(flight)
    phases = measure(log).phases
    assert transition_sinks_m(log, phases) == approx([4], abs=0.01)
    assert log.signals.time_s[assist_onsets(log, phases)] == approx([110], abs=0.2)


def test_with_no_hover_a_slow_descent_stands_in(logged):
    flight = script.flight()
    flight["height"] = np.interp(flight["t"], [10, 45, 150, 175, 190], [0, 30, 30, 7.5, 0])
    flight["climb"] = np.gradient(flight["height"], flight["t"])
    flight["lift"][between(flight, 175, 190)] = 0.35
    measured = measure(logged(flight))
    assert (measured.hover.throttle, measured.hover.climb_m_s) == approx((0.35, -0.5))
    assert "steady descent" in measured.stretches[-1].why
