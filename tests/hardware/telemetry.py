"""The telemetry log that a ground station would have recorded of a DataFlash log's flight."""

import struct

import numpy as np
from pymavlink.dialects.v20 import ardupilotmega as mavlink

RESTING_VOLTAGE = 64


def as_tlog(log, rate_hz=2, resting_voltage=False, params_from=1, gaps_s=()):
    """`params_from` is a component; MAVProxy logs them from 190. A gap is a start and an end."""
    link, station = mavlink.MAVLink(None, 1, 1), mavlink.MAVLink(None, 1, params_from)
    time_s = np.arange(log["ATT"].time_s[0], log["ATT"].time_s[-1], 1 / rate_hz)
    for start_s, end_s in gaps_s:
        time_s = time_s[(time_s <= start_s) | (time_s >= end_s)]

    def latest(name, *fields, scale=1.0, whole=True):
        table = log[name]
        table = table.where(
            next((table[x] == 0 for x in ("I", "C", "Inst") if x in table), slice(None))
        )
        rows = np.maximum(np.searchsorted(table.time_s, time_s, "right") - 1, 0)
        values = np.transpose([table[field][rows] for field in fields]) * scale
        return (np.rint(values).astype(int) if whole else values).tolist()

    def packet(at_s, message, sender=link):
        return struct.pack(">Q", round((1.7e9 + at_s) * 1e6)) + message.pack(sender)

    params = log.params | {"BATT_OPTIONS": RESTING_VOLTAGE * resting_voltage}
    packets = [
        packet(time_s[0], link.param_value_encode(name.encode(), value, 9, 0, 0), station)
        for name, value in params.items()
    ]
    volts = "VoltR" if resting_voltage else "Volt"
    rows = zip(
        time_s.tolist(),
        latest("STAT", "Armed"),
        latest("ATT", "Roll", "Pitch", "Yaw", scale=np.pi / 180, whole=False),
        latest("IMU", "GyrX", "GyrY", "GyrZ", whole=False),
        latest("IMU", "AccX", "AccY", "AccZ", scale=1000 / 9.80665),
        latest("POS", "Lat", "Lng", "Alt", "RelHomeAlt", scale=[1e7, 1e7, 1e3, 1e3]),
        latest("XKF1", "VN", "VE", "VD", scale=100),
        latest("ARSP", "Airspeed", whole=False),
        zip(
            *(latest(name, "ThO", scale=k) for name, k in (("CTUN", 1), ("QTUN", 100))), strict=True
        ),
        latest("RCOU", *(f"C{n}" for n in range(1, 9))),
        latest("BARO", "Press", scale=0.01, whole=False),
        latest("BAT", volts, "Curr", scale=[1000, 100]),
        strict=True,
    )
    for at_s, armed, angles, gyro, accel, place, speed, ias, throttles, pwm, hpa, battery in rows:
        (forward,), (lift,) = throttles
        shown = lift if max(pwm[4:]) > 1050 and forward < 30 else forward
        messages = (
            link.heartbeat_encode(1, 3, 128 * armed[0], 0, 4),
            link.attitude_encode(0, *angles, *gyro),
            link.raw_imu_encode(0, *accel, 0, 0, 0, 0, 0, 0),
            link.global_position_int_encode(0, *place, *speed, 0),
            link.vfr_hud_encode(ias[0], 0, 0, max(shown, 0), 0, 0),
            link.servo_output_raw_encode(0, 0, *pwm),
            link.scaled_pressure_encode(0, hpa[0], 0, 0),
            link.sys_status_encode(16, 0, 0, 0, *battery, 0, 0, 0, 0, 0, 0, 0),
        )
        packets += [packet(at_s, message) for message in messages]
    return b"".join(packets)
