"""Which battery monitors count, for each way that people wire them."""

import numpy as np
import pytest
from pymavlink.dialects.v20 import ardupilotmega as mavlink
from pytest import approx

import scripted_log as script

TIME_S = np.arange(60.0)
LIFT_A, FORWARD_A = 40.0 * (TIME_S < 30), 10.0 * (TIME_S >= 25)
ALL_A = LIFT_A + FORWARD_A
BUS_V = 25 - 0.04 * ALL_A
STEADY = np.ones(60)


def records(monitors, params):
    for name, value in params.items():
        yield "PARM", "QNf", "TimeUS,Name,Value", (0, name, value)
    for row, time_s in enumerate(TIME_S):
        for index, (volts, amps) in enumerate(monitors):
            values = (round(time_s * 1e6), index, volts[row], amps[row])
            yield "BAT", "QBff", "TimeUS,Inst,Volt,Curr", values


WIRINGS = {
    "lift and forward": ([(BUS_V, LIFT_A), (BUS_V, FORWARD_A)], {}, [1, 2]),
    "equal batteries in parallel": ([(BUS_V, ALL_A / 2)] * 2, {}, [1, 2]),
    "ArduPilot's sum of the rest": (
        [(BUS_V, ALL_A), (BUS_V, LIFT_A), (BUS_V, FORWARD_A)],
        {"BATT_MONITOR": 10},
        [2, 3],
    ),
    "a sum with a member that is not logged": (
        [(BUS_V, LIFT_A), (BUS_V, ALL_A)],
        {"BATT2_MONITOR": 10, "BATT2_SUM_MASK": 5},
        [2],
    ),
    "a sum with no parameters": ([(BUS_V, LIFT_A), (BUS_V, FORWARD_A), (BUS_V, ALL_A)], {}, [1, 2]),
    "ESCs behind a power module": (
        [(BUS_V, ALL_A), (BUS_V, 1.2 * LIFT_A)],
        {"BATT2_MONITOR": 9},
        [1],
    ),
    "ESCs for lift alone": ([(BUS_V, FORWARD_A), (BUS_V, LIFT_A)], {"BATT2_MONITOR": 9}, [1, 2]),
    "avionics first": ([(8 * STEADY, 1.5 * STEADY), (BUS_V, ALL_A)], {}, [2]),
    "voltage only first": ([(BUS_V, np.nan * STEADY), (BUS_V, ALL_A)], {}, [2]),
    "a fuel gauge": ([(BUS_V, ALL_A), (BUS_V, ALL_A)], {"BATT2_MONITOR": 11}, [1]),
}


@pytest.mark.parametrize("wiring", WIRINGS)
def test_the_motors_current_is_counted_once(read, wiring):
    monitors, params, used = WIRINGS[wiring]
    log = read(records(monitors, params))
    assert [monitor.number for monitor in log.monitors if not monitor.left_out] == used
    assert log.signals.current_a[::10] == approx(ALL_A)
    assert log.signals.voltage_v[::10] == approx(BUS_V)
    assert "--battery" in log.warnings[0]


@pytest.mark.parametrize("lift_v", [50, 25])
def test_separate_batteries_give_their_power_and_the_working_ones_voltage(read, lift_v):
    lift, forward = (lift_v - 0.05 * LIFT_A, LIFT_A), (25 - 0.05 * FORWARD_A, FORWARD_A)
    signals = read(records([lift, forward], {})).signals
    power_w = (signals.voltage_v * signals.current_a)[::10]
    assert power_w == approx(np.prod(lift, axis=0) + np.prod(forward, axis=0), rel=2e-3)
    assert signals.voltage_v[[100, 500]] == approx([lift_v - 2, 24.5], abs=0.03)


def test_monitors_can_be_chosen_and_added(read, airpath, tmp_path):
    content = script.as_binary(records([(BUS_V, LIFT_A), (BUS_V, ALL_A), (BUS_V, FORWARD_A)], {}))
    (tmp_path / "three.bin").write_bytes(content)
    shown = airpath("log", "three.bin", "--battery", 1, "--battery", 3, "--json").json["batteries"]
    assert [battery["used"] for battery in shown] == [True, False, True]
    assert read(content, battery=[1, 3]).signals.current_a[::10] == approx(ALL_A)


def test_a_current_that_is_made_up_from_the_throttle_is_not_used(read):
    signals = read(records([(BUS_V, ALL_A)], {"BATT_MONITOR": 25})).signals
    assert np.isnan(signals.current_a).all() and signals.voltage_v[0] == approx(BUS_V[0])


def test_telemetry_above_65_volts_does_not_wrap_round(read):
    link, sent = mavlink.MAVLink(None, 1, 1), []
    for time_s in TIME_S:
        sent.append((time_s, link.sys_status_encode(0, 0, 0, 0, 75_000 % 2**16, 900, *[0] * 7)))
        cells = [65534, 75_000 - 65534, *[65535] * 8]
        sent.append((time_s, link.battery_status_encode(0, 0, 0, 0, cells, 900, 0, 0, 0)))
    log = read(b"".join(script.packet(*pair, link) for pair in sent), "flight.tlog")
    assert log.signals.voltage_v == approx(75)


def test_the_resting_voltage_option_touches_telemetry_alone(read):
    flight, params = script.flight(1), script.PARAMS | {"BATT_OPTIONS": 65}
    telemetry = read(script.as_tlog(flight, params=params), "flight.tlog")
    assert telemetry.monitors[0].resting and "BATT_OPTIONS" in telemetry.warnings[0]
    assert not read(script.messages(flight, params=params)).monitors[0].resting
