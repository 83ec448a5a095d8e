"""The model along a log, against the trim solver, which reaches steady flight another way."""

from dataclasses import replace
from math import cos, radians, sin, sqrt
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from airpath.aircraft import load_aircraft, resolve
from airpath.calibration.calibrate import calibrate
from airpath.calibration.compare import compare
from airpath.calibration.fitted_file import write_aircraft
from airpath.calibration.noise import standard_error
from airpath.core.actuators import ThrustScale
from airpath.core.atmosphere import density_ratio
from airpath.core.units import GRAVITY_M_S2
from airpath.logs.series import grid
from airpath.logs.table import FlightLog, Signals
from airpath.predict import trim

AIR = density_ratio(1500)
PARAMS = {"ARSPD_RATIO": 1.99, "Q_M_SPIN_MAX": 0.82}


def trimmed_log(changes, speeds=(21, 24, 27), ias_gain=1.0, rising_m_s=0.0):
    """A hover, then a leg each way at each speed, exactly as the trim solver has them."""
    model = resolve(load_aircraft(changes=changes))
    hover = trim.hover(model, AIR, 0.9, ThrustScale(spin_max=0.82))
    still = dict.fromkeys(("roll_deg", "yaw_deg", "pitch_deg", "v_north_m_s", "ias_m_s"), 0.0)
    pieces = [
        still
        | {"hover_throttle": hover.throttle, "rotors_on": 1, "throttle": 0, "elevon_deg": 0}
        | {"voltage_v": hover.voltage_v, "current_a": hover.current_a}
    ]
    for eas_m_s, heading in ((v, heading) for v in speeds for heading in (0, 180)):
        cruise = trim.cruise(model, eas_m_s, AIR, 0.9)
        pieces.append(
            {key: getattr(cruise, key) for key in ("throttle", "voltage_v", "current_a")}
            | {"elevon_deg": cruise.elevon_deg, "pitch_deg": cruise.pitch_deg, "roll_deg": 0}
            | {"ias_m_s": ias_gain * cruise.ias_m_s, "hover_throttle": 0, "rotors_on": 0}
            | {"yaw_deg": heading, "v_north_m_s": cruise.tas_m_s * cos(radians(heading)) + 3}
            | {"climb_m_s": rising_m_s}
        )
    for piece in pieces:
        pitch_rad = radians(piece["pitch_deg"])
        piece["accel_x_m_s2"] = GRAVITY_M_S2 * sin(pitch_rad)
        piece["accel_z_m_s2"] = -GRAVITY_M_S2 * cos(pitch_rad)
        piece |= dict.fromkeys(("accel_y_m_s2", "v_east_m_s", "on_ground"), 0)
        piece |= {"height_m": 30, "density_kg_m3": 1.225 * AIR}
        piece.setdefault("climb_m_s", 0)
    columns = {key: np.repeat([float(p[key]) for p in pieces], 200) for key in pieces[0]}
    # A reading that never flickers would be taken for a stuck sensor.
    columns["ias_m_s"][::2] += 0.001
    signals = Signals.of(grid(0, 20 * len(pieces) - 0.1), columns)
    return FlightLog(Path("trim"), "run", signals, True, "", params=PARAMS, has_pitot=True)


def test_a_model_agrees_with_its_own_trim():
    figures = compare(trimmed_log({})).figures
    # Tables are interpolated at steps of a third of a degree, and throttle is found to 0.0003.
    limits = {"hover_throttle": 0.002, "hover_current": 0.2, "elevon": 0.02, "pitch": 0.02}
    limits |= {"airspeed": 0.03, "throttle": 0.001, "power": 1.0}
    for name, limit in limits.items():
        differences = [item.difference for item in figures if item.name == name]
        assert differences == approx([0] * (1 if "hover" in name else 3), abs=limit), name


@pytest.mark.parametrize(
    ("fit", "changes"),
    [
        (("drag", "oswald"), {"wing.cd0": 0.03, "wing.oswald": 0.6}),
        (("cm0", "rotor_power"), {"wing.cm0": -0.008, "rotors.power_scale": 1.2}),
        (("pusher_thrust", "lift"), {"pusher.thrust_scale": 0.9, "wing.cl0": 0.11}),
    ],
)
def test_intervals_cover_known_changes(fit, changes):
    values = calibrate([trimmed_log(changes)], fit=fit).values.values()
    assert {v.key: v.low < changes[v.key] < v.high for v in values} == dict.fromkeys(changes, True)
    assert all(not v.low < v.before < v.high for v in values)


def test_rising_air_is_not_taken_for_low_drag():
    # By a balance of energy this climb would be worth a third of the zero-lift drag.
    drag = calibrate([trimmed_log({}, rising_m_s=0.6)], fit=["drag"]).values["drag"]
    assert drag.value == approx(drag.before, rel=0.005)


def test_a_pitot_error_is_found_by_gps_and_not_blamed_on_drag():
    log = trimmed_log({}, ias_gain=0.93)
    misses = {item.name for item in compare(log).figures if item.verdict == "miss"}
    assert "airspeed" in misses and not misses & {"throttle", "power", "elevon"}
    # Its battery never runs down, which no capacity would fit.
    log.signals.current_a[:] = np.nan
    values = calibrate([log]).values
    assert values["pitot"].low < 0.93 < values["pitot"].high < 1
    assert values["drag"].low < values["drag"].before < values["drag"].high


def test_without_a_pitot_gps_gives_the_speed():
    log = replace(trimmed_log({"wing.cd0": 0.03}, ias_gain=1.1), has_pitot=False)
    drag = calibrate([log], fit=["drag"]).values["drag"]
    assert drag.low < 0.03 < drag.high


@pytest.mark.parametrize(
    "pair", [("mass", "rotor_thrust"), ("drag", "pusher_thrust"), ("cg", "cm0")], ids="+".join
)
def test_values_that_cannot_be_told_apart_are_named_and_left_alone(pair):
    result = calibrate([trimmed_log({"wing.cd0": 0.027}, speeds=[24])], fit=pair)
    for name, other in (pair, pair[::-1]):
        assert result.values[name].value is None
        assert f"cannot be told from {other}" in result.values[name].note
    assert not result.changes


def test_a_few_wild_windows_do_not_move_the_fit():
    log = trimmed_log({})
    log.signals.elevon_deg[[*range(280, 300), *range(880, 900)]] += 8
    cg = calibrate([log], fit=["cg"]).values["cg"]
    assert cg.value == approx(cg.before, abs=0.0002)


def test_a_model_that_would_stall_is_a_miss():
    result = compare(trimmed_log({}, speeds=[21]), mass_kg=6)
    assert not result.passed and any("would stall" in warning for warning in result.warnings)


def test_the_standard_error_allows_for_memory():
    random, memory = np.random.default_rng(0), 0.7
    series = np.zeros((200, 80))
    series[:, 0] = random.standard_normal(200)
    for i in range(1, 80):
        series[:, i] = memory * series[:, i - 1] + sqrt(1 - memory**2) * random.standard_normal(200)
    doubts = [standard_error(2.0 * np.arange(80), row, np.ones(80, bool)) for row in series]
    # Three binomial standard deviations about 95 %. Taken as independent, 60 % would be covered.
    assert np.mean(np.abs(series.mean(axis=1)) < 1.96 * np.array(doubts)) == approx(0.95, abs=0.046)


def test_an_ideal_pitot_that_reads_high_is_fitted_so_that_sitl_would_too(write):
    """A flight applies ARSPD_RATIO to a pitot that has a table, but not to an ideal one."""
    log = trimmed_log({"pitot.kind": "ideal"}, ias_gain=1.07)
    log = replace(log, simulated=False, params=PARAMS | {"ARSPD_RATIO": 1.7})
    file = write("ideal.toml", 'extends = "terrahawk-c24b-w78"\npitot.kind = "ideal"\n')
    result = calibrate([log], file, fit=["pitot"])
    fitted = resolve(load_aircraft(write_aircraft(result, file.with_name("fitted.toml"))))
    assert trim.cruise(fitted, 24).ias_m_s * sqrt(1.7 / 1.99) == approx(1.07 * 24, rel=0.005)
