"""Real logs from other projects."""

import numpy as np
import pytest
from pytest import approx

from airpath.logs import measure, read_log
from airpath.logs.phases import rows_of


def test_the_2018_plane_cruises_near_15_m_s(public_data):
    log = read_log(public_data / "logs/plane_2018_cuav.tlog")
    measured = measure(log)
    assert not log.simulated and measured.hover.throttle is None
    # The medians of its two long legs bound each figure.
    assert 14.6 <= measured.cruise.ias_m_s <= 15.0
    assert 9.0 <= measured.cruise.current_a <= 9.5
    assert 0.60 <= measured.cruise.throttle <= 0.625


def test_the_quadplane_at_full_throttle_has_no_trim(public_data):
    log = read_log(public_data / "logs/quadplane_3.6.0_cuav.tlog")
    measured = measure(log)
    assert log.firmware.startswith("ArduPlane V3.6.0") and not log.simulated
    assert (measured.hover.throttle, measured.cruise.throttle) == (None, None)
    assert [phase.name for phase in measured.phases[:3]] == ["ground", "climb", "transition"]
    assert any("saturated" in warning for warning in measured.warnings)


@pytest.mark.parametrize("name", ["ground_plane_3.8.2_64k.bin", "ground_plane_4.2.3.bin"])
def test_ground_logs_show_no_flight(public_data, name):
    measured = measure(read_log(public_data / "logs" / name))
    assert [phase.name for phase in measured.phases] == ["ground"]
    assert "the log shows no flight" in measured.warnings


@pytest.mark.parametrize(
    ("number", "span_s", "volts", "amps"),
    [(77, (17, 77), 53.2, 76.0), (87, (59, 83), 55.1, 71.8), (88, (50, 60), 54.1, 72.5)],
)
def test_the_quiver_hovers(public_data, number, span_s, volts, amps):
    log = read_log(public_data / f"logs/copter_4.5.7_quiver_{number}.bin")
    measured = measure(log)
    hovering = rows_of(
        log.signals, (period for period in measured.phases if period.name == "hover")
    )
    since_s = log.signals.time_s - log.signals.time_s[0]
    # Number 77 is still rising its last half metre for two of those seconds.
    assert hovering[(since_s > span_s[0]) & (since_s < span_s[1])].mean() > 0.95
    assert (measured.hover.voltage_v, measured.hover.current_a) == approx((volts, amps), rel=0.005)
    assert log.vehicle == "copter" and {period.flight for period in measured.phases} == {None, 1}
    assert len(measured.rotors) == 4 and all(3700 < rotor.rpm < 4600 for rotor in measured.rotors)


def test_the_old_planes_approach_and_roll_out_are_a_landing(public_data):
    measured = measure(read_log(public_data / "logs/plane_3.9.7.log.xz"))
    *_, landing, ground = measured.phases
    # It leaves its last turn at 12 m and 301 s, and stops at 320 s.
    assert (landing.name, landing.phase, ground.name) == ("landing", "landing", "ground")
    assert (landing.start_s, landing.end_s) == approx((301, 320), abs=3)
    assert {period.flight for period in measured.phases} == {None, 1}


def test_the_old_tlogs_give_their_mission_wind_and_sensor(public_data):
    log = read_log(public_data / "logs/plane_2018_cuav.tlog")
    assert len(log.mission.items) == 11 and log.mission.items[-1].name == "NAV_LAND"
    # Its own estimator, which the fit does not read, says 6 to 7 m/s from the north-west.
    wind = measure(log).wind
    assert (wind.speed_m_s, wind.from_deg) == (approx(6.5, abs=0.7), approx(315, abs=15))
    assert read_log(public_data / "logs/quadplane_3.6.0_cuav.tlog").has_pitot


def test_the_8_kg_quadplanes_rotors_are_found_without_their_column(public_data):
    path = public_data / "flights/quadplane_8kg.csv"
    log, table = read_log(path), np.genfromtxt(path, delimiter=",", names=True)
    periods = [period for period in measure(log).phases if period.flight]
    flying, on_rotors = (
        rows_of(log.signals, periods),
        rows_of(log.signals, (p for p in periods if p.on_rotors)),
    )
    lifting = np.interp(log.signals.time_s, table["time_s"], table["lift_duty"]) > 0.2
    # The columns' clocks may be some seconds apart.
    assert (on_rotors != lifting)[flying].sum() / 10 < 6


def test_each_multirotor_makes_one_flight_on_its_rotors(public_data):
    paths = sorted(public_data.glob("flights/multirotor_*.csv"))
    assert len(paths) == 20
    for path in paths:
        log, table = read_log(path), np.genfromtxt(path, delimiter=",", names=True)
        flying = [period for period in measure(log).phases if period.flight]
        assert {(period.flight, period.on_rotors) for period in flying} == {(1, True)}, path.name
        every_wh = np.trapezoid(table["voltage_v"] * table["current_a"], table["time_s"]) / 3600
        # Idling on the ground takes the rest.
        assert sum(period.energy_wh for period in flying) == approx(every_wh, rel=0.015), path.name
