"""Attitude and rates in the aircraft's axes, against scipy's rotations."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pymavlink.dialects.v20 import ardupilotmega as mavlink
from pytest import approx
from scipy.spatial.transform import Rotation

import scripted_log as script
from airpath.logs import quaternions
from airpath.logs.table import ACCELERATIONS, ATTITUDE

TIME_S = np.arange(0, 40, 0.05)
TRIM_RAD = (0.03, -0.05)
TRIM = Rotation.from_euler("ZYX", [0, *TRIM_RAD[::-1]])
TAILSITTER = {"Q_ENABLE": 1, "Q_TAILSIT_ENABLE": 1, "Q_TRIM_PITCH": 4, "PTCH_TRIM_DEG": 2}


def euler(roll, pitch, yaw):
    return Rotation.from_euler(
        "ZYX", np.column_stack(np.broadcast_arrays(yaw, pitch, roll)), degrees=True
    )


def apart_deg(found, true):
    return np.degrees((Rotation.from_quat(found, scalar_first=True).inv() * true).magnitude())


def tailsitter_at(time_s):
    """It sways through the vertical while it turns, and then flies off on its wing."""
    pitch = np.interp(time_s, [20, 24], [90, 5]) + 8 * np.sin(time_s)
    return euler(0 * time_s, pitch, 300 + 5 * time_s)


def as_shown(body, in_view, less_deg=0.0):
    """Roll, pitch and yaw as ArduPilot 4.6 logs them."""
    view = (body * euler(0, 94, 0).inv()).as_euler("ZYX", degrees=True)[:, ::-1]
    plain = (body * TRIM).as_euler("ZYX", degrees=True)[:, ::-1] - [*np.degrees(TRIM_RAD), 0]
    return np.where(in_view[:, None], view, plain - [0, less_deg, 0])


def felt(body):
    return (body * TRIM).inv().apply([0, 0, -9.80665])


def dataflash(body, in_view, params, with_quaternion):
    for name, value in (
        params | dict(zip(("AHRS_TRIM_X", "AHRS_TRIM_Y"), TRIM_RAD, strict=True))
    ).items():
        yield "PARM", "QNf", "TimeUS,Name,Value", (0, name, value)
    board = (body * TRIM).as_quat(scalar_first=True)
    rows = zip(TIME_S, as_shown(body, in_view), board, felt(body), strict=True)
    for index, (time_s, shown, quaternion, accel) in enumerate(rows):
        us = round(time_s * 1e6)
        yield "ATT", "Qfff", "TimeUS,Roll,Pitch,Yaw", (us, *shown)
        yield "IMU", "Qfff", "TimeUS,AccX,AccY,AccZ", (us, *accel)
        yield "XKF1", "Qfff", "TimeUS,VN,VE,VD", (us, 0, 0, 0)
        if with_quaternion:
            # Either sign is the same attitude.
            yield (
                "XKQ",
                "QBffff",
                "TimeUS,C,Q1,Q2,Q3,Q4",
                (us, 0, *quaternion * (-1) ** (index // 3)),
            )


@given(st.tuples(st.floats(-180, 180), st.floats(-90, 90), st.floats(0, 360)))
@example((40.0, 90.0, 100.0))
@example((40.0, -90.0, 100.0))
def test_angles_and_quaternions_agree_with_scipy_at_any_pitch(angles):
    true, found = euler(*angles), quaternions.from_euler(*np.transpose([angles]))
    assert apart_deg(found, true) == approx(0, abs=1e-6)
    assert (euler(*quaternions.to_euler(found)).inv() * true).magnitude() == approx(0, abs=1e-7)
    assert quaternions.rotate(found, (1, 2, 3)) == approx(true.apply([1, 2, 3]))
    assert (
        apart_deg(
            quaternions.product(found, quaternions.from_euler(5, 10, 0)), true * euler(5, 10, 0)
        )
        < 1e-6
    )


def test_a_tailsitters_heading_holds_on_its_tail():
    assert quaternions.heading_deg(quaternions.from_euler(0, [0, 90, 100], 70)) == approx(70)


@pytest.mark.parametrize("source", ["XKQ", "ATT", "tlog"])
def test_a_tailsitter_is_followed_through_the_vertical_and_the_change_of_view(read, source):
    body, in_view = tailsitter_at(TIME_S), TIME_S < 22
    if source == "tlog":
        link = mavlink.MAVLink(None, 1, 1)
        params = TAILSITTER | dict(zip(("AHRS_TRIM_X", "AHRS_TRIM_Y"), TRIM_RAD, strict=True))
        sent = [(0, link.param_value_encode(k.encode(), v, 9, 0, 0)) for k, v in params.items()]
        milli_g = np.rint(felt(body) * 1000 / 9.80665).astype(int).tolist()
        shown = np.radians(as_shown(body, in_view, less_deg=2))
        for time_s, angles, accel in list(zip(TIME_S, shown, milli_g, strict=True))[::2]:
            sent.append((time_s, link.attitude_encode(0, *angles, 0, 0, 0)))
            sent.append((time_s, link.raw_imu_encode(0, *accel, *[0] * 6)))
            sent.append((time_s, link.global_position_int_encode(*[0] * 9)))
        log = read(b"".join(script.packet(*pair, link) for pair in sent), "flight.tlog")
    else:
        log = read(dataflash(body, in_view, TAILSITTER, source == "XKQ"))
    signals = log.signals
    # Averaging to 10 Hz shifts time by up to 0.025 s, and it pitches at up to 30 deg/s.
    assert apart_deg(signals.vectors(ATTITUDE), tailsitter_at(signals.time_s)).max() < 1.6
    if source != "tlog":
        assert signals.q_deg_s[120:130].mean() == approx(8 * np.cos(12.45), abs=0.5)


def test_a_trimmed_board_is_undone_in_a_steep_turn(read):
    body = euler(60 + 0 * TIME_S, 8, 45)
    signals = read(dataflash(body, TIME_S < 0, {}, False)).signals
    # Read as it stands, ATT is 2.9 degrees out here, and the IMU 0.5 m/s2.
    assert apart_deg(signals.vectors(ATTITUDE)[5], body[0]) < 0.001
    assert signals.vectors(ACCELERATIONS)[5] == approx(
        body[0].inv().apply([0, 0, -9.80665]), abs=1e-4
    )


def test_q_trim_pitch_is_put_back_in_a_quadplanes_hover(read):
    records = script.messages(script.flight(2), params=script.PARAMS | {"Q_TRIM_PITCH": 3})
    assert read(records).signals.pitch_deg[[300, 700]] == approx([3, script.PITCH_DEG])


def test_rates_come_at_the_logs_own_rate_from_a_used_imu_less_its_bias(read):
    def records():
        for name, value in {"INS_USE": 0, "AHRS_TRIM_Y": 0.1}.items():
            yield "PARM", "QNf", "TimeUS,Name,Value", (0, name, value)
        yield "XKF1", "QBfffccc", "TimeUS,C,VN,VE,VD,GX,GY,GZ", (0, 0, 0, 0, 0, 0.5, 0, 0)
        for tick in range(600):
            board = euler(0, np.degrees(0.1), 0).inv().apply([np.sin(0.3 * tick), 0, 0])[0]
            board[0] += np.radians(0.5)
            for imu, gyro in enumerate(([9, 9, 9], board)):
                yield "IMU", "QBfff", "TimeUS,I,GyrX,GyrY,GyrZ", (tick * 5000, imu, *gyro)

    rates = read(records()).full_rate.rates_deg_s
    assert rates.rate_hz == approx(200)
    expected = np.outer(np.degrees(np.sin(0.3 * np.arange(600))), [1, 0, 0])
    assert rates.values == approx(expected, abs=1e-4)


@pytest.mark.parametrize("old", [False, True])
def test_velocity_and_wind_come_from_the_core_that_was_primary(read, old):
    def records():
        for tick in range(100):
            us, primary = tick * 100_000, int(tick >= 50)
            yield "NKF4", "Qb", "TimeUS,PI", (us, primary)
            for core in (0, 1):
                right = 7.0 if core == primary else 99.0
                for name, fields in ((1, "VN,VE,VD"), (2, "VWN,VWE,MN")):
                    if old:
                        yield f"NKF{name + 5 * core}", "Qfff", f"TimeUS,{fields}", (us, right, 1, 0)
                    else:
                        yield f"NKF{name}", "QBfff", f"TimeUS,C,{fields}", (us, core, right, 1, 0)

    signals = read(records()).signals
    assert signals.v_north_m_s == approx(7) and signals.wind_north_m_s == approx(7)
