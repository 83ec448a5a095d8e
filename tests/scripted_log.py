"""A scripted quadplane flight with known answers, written out as each kind of log."""

import struct
from math import radians

import numpy as np
from pymavlink.dialects.v10 import ardupilotmega as mavlink1
from pymavlink.dialects.v20 import ardupilotmega as mavlink2

HOVER_THROTTLE, HOVER_A = 0.36, 30.0
TAS, IAS, THROTTLE, CRUISE_A, PITCH_DEG, SERVO_US = 21.0, 19.0, 0.6, 8.0, 4.0, 1420
# The standard atmosphere at 1000 m, from its tables.
PRESSURE_PA, DENSITY = 89_874.6, 1.1116
WIND = 3 + 2j
PHASES = [
    ("ground", 0),
    ("climb", 10),
    ("hover", 25),
    ("transition", 45),
    ("cruise", 55),
    ("turn", 85),
    ("cruise", 97),
    ("climb", 127),
    ("descent", 137),
    ("transition", 147),
    ("hover", 155),
    ("landing", 160),
    ("ground", 190),
]
PARAMS = {
    "Q_ENABLE": 1,
    "Q_ASSIST_SPEED": 15,
    "SERVO1_FUNCTION": 77,
    "SERVO1_REVERSED": 1,
    "SERVO1_TRIM": 1450,
    "SERVO2_FUNCTION": 78,
    "SERVO2_TRIM": 1530,
    "SERVO3_FUNCTION": 70,
    "SERVO3_MIN": 1000,
    "SERVO3_MAX": 2000,
    **{f"SERVO{5 + motor}_FUNCTION": 33 + motor for motor in range(4)},
}


def flight(rate_hz=5):
    t = np.arange(200 * rate_hz) / rate_hz
    height = np.interp(t, [10, 25, 127, 137, 147, 160, 190], [0, 30, 30, 55, 30, 30, 0])
    share = np.interp(t, [45, 53, 147, 155], [0, 1, 1, 0])
    yaw = np.interp(t, [85, 97], [300, 480])
    velocity = share * (TAS * np.exp(1j * np.radians(yaw)) + WIND)
    lifting = ((t >= 10) & (t < 55)) | ((t >= 147) & (t < 190))
    throttle = THROTTLE * ((t >= 45) & (t < 147))
    current = HOVER_A * lifting + CRUISE_A * (throttle > 0)
    return {
        "t": t,
        "height": height,
        "climb": np.gradient(height, t),
        "vn": velocity.real,
        "ve": velocity.imag,
        "roll": 29.0 * ((t > 85) & (t < 97)),
        "pitch": PITCH_DEG * share,
        "yaw": yaw % 360,
        "ias": IAS * share + 0.05 * np.random.default_rng(1).standard_normal(len(t)),
        "throttle": throttle,
        "lift": HOVER_THROTTLE * lifting,
        "amps": current,
        "volts": 24.5 - 0.05 * current,
        "armed": (t > 5) & (t < 195),
    }


def one_after_another(first, second):
    later = second | {"t": second["t"] + 200}
    return {name: np.r_[values, later[name]] for name, values in first.items()}


def _samples(columns):
    for values in zip(*(column.tolist() for column in columns.values()), strict=True):
        s = dict(zip(columns, values, strict=True))
        # 30 us of up elevon from trim and 20 of roll, on servos that face opposite ways.
        motors = [1550 if s["lift"] else 1000] * 4
        s["pwm"] = [SERVO_US + 20, 1560 + 20, round(1000 + 1000 * s["throttle"]), 0, *motors]
        yield s


def messages(columns, old=False, text="Throttle armed, at last", params=PARAMS):
    """(name, field codes, field names, values), under Plane 4.6's names or 3.8's."""
    version = "ArduPlane V3.8.2 (abc)" if old else "ArduPlane V4.6.3 (abc)"
    for line in (version, text):
        yield "MSG", "QZ", "TimeUS,Message", (0, line)
    for name, value in params.items():
        yield "PARM", "QNf", "TimeUS,Name,Value", (0, name, value)
    outputs = "TimeUS," + ",".join(f"C{n}" for n in range(1, 9))
    for s in _samples(columns):
        us, velocity = round(s["t"] * 1e6), (s["vn"], s["ve"], -s["climb"])
        yield "ATT", "QccC", "TimeUS,Roll,Pitch,Yaw", (us, s["roll"], s["pitch"], s["yaw"])
        yield "POS", "Qf", "TimeUS,RelHomeAlt", (us, s["height"])
        yield "RCOU", "Q" + 8 * "H", outputs, (us, *s["pwm"])
        yield "STAT", "QB", "TimeUS,Armed", (us, int(s["armed"]))
        yield "BARO", "Qf", "TimeUS,Press", (us, PRESSURE_PA)
        name = "ThrOut" if old else "ThO"
        yield "CTUN", "Qf", f"TimeUS,{name}", (us, 100 * s["throttle"])
        if s["lift"]:
            yield "QTUN", "Qf", f"TimeUS,{name}", (us, s["lift"])
        if old:
            yield "NKF1", "Qfff", "TimeUS,VN,VE,VD", (us, *velocity)
            yield "ARSP", "Qf", "TimeUS,Airspeed", (us, s["ias"])
            yield "CURR", "Qff", "TimeUS,Volt,Curr", (us, s["volts"], s["amps"])
            continue
        for core, seen in enumerate((velocity, (0, 0, 0))):
            yield "XKF1", "QBfff", "TimeUS,C,VN,VE,VD", (us, core, *seen)
        for sensor, reading in enumerate((0.0, s["ias"])):
            yield "ARSP", "QBfB", "TimeUS,I,Airspeed,Pri", (us, sensor, reading, 1)
        for pack, reading in enumerate(((s["volts"], s["amps"]), (12.0, 1.5))):
            yield "BAT", "QBff", "TimeUS,Inst,Volt,Curr", (us, pack, *reading)


_PACKED = {"Z": "64s", "N": "16s", "c": "h", "C": "H", "L": "i"}
_PER_UNIT = {"c": 100, "C": 100, "L": 1e7}


def as_binary(records):
    def define(number, length, *texts):
        return struct.pack("<2sBBB4s16s64s", b"\xa3\x95", 128, number, length, *texts)

    parts, numbers = [define(128, 89, b"FMT", b"BBnNZ", b"Type,Length,Name,Format,Columns")], {}
    for name, codes, names, values in records:
        layout = "<" + "".join(_PACKED.get(code, code) for code in codes)
        if name not in numbers:
            numbers[name] = len(numbers) + 1
            texts = (text.encode() for text in (name, codes, names))
            parts.append(define(numbers[name], 3 + struct.calcsize(layout), *texts))
        raw = [
            value.encode()
            if code in "ZN"
            else round(_PER_UNIT[code] * value)
            if code in _PER_UNIT
            else value
            for code, value in zip(codes, values, strict=True)
        ]
        parts.append(b"\xa3\x95" + bytes([numbers[name]]) + struct.pack(layout, *raw))
    return b"".join(parts)


def as_text(records):
    lines, defined = ["FMT, 128, 89, FMT, BBnNZ, Type,Length,Name,Format,Columns"], set()
    for name, codes, names, values in records:
        if name not in defined:
            defined.add(name)
            lines.append(f"FMT, {len(defined)}, 0, {name}, {codes}, {names}")
        lines.append(", ".join(map(str, (name, *values))))
    return ("\n".join(lines) + "\n").encode()


def packet(time_s, message, sender):
    return struct.pack(">Q", round((1.7e9 + time_s) * 1e6)) + message.pack(sender)


def as_tlog(
    columns, version=2, params=PARAMS, vz_sign=-1, signed=False, system=7, sensors=16, kind=1
):
    dialect = mavlink2 if version == 2 else mavlink1
    link, station = dialect.MAVLink(None, system, 1), dialect.MAVLink(None, 255, 190)
    link.signing.secret_key, link.signing.sign_outgoing = bytes(32), signed
    parts = []

    def send(time_s, message, sender=link):
        parts.append(packet(time_s, message, sender))

    if kind == 1:
        send(0, link.statustext_encode(6, b"ArduPlane V4.6.3 (abc)"))
    for name, value in params.items():
        send(0, link.param_value_encode(name.encode(), value, 9, 0, 0))
    for s in _samples(columns):
        angles = [radians((s[name] + 180) % 360 - 180) for name in ("roll", "pitch", "yaw")]
        cm_s = [round(100 * v) for v in (s["vn"], s["ve"], vz_sign * s["climb"])]
        shown = s["throttle"] or s["lift"]
        pack = (round(1000 * s["volts"]), round(100 * s["amps"]))
        for message in (
            link.heartbeat_encode(kind, 3, 128 * s["armed"], 0, 4),
            link.attitude_encode(0, *angles, 0, 0, 0),
            link.global_position_int_encode(0, 0, 0, 0, round(1000 * s["height"]), *cm_s, 0),
            link.vfr_hud_encode(s["ias"], 0, 0, round(100 * shown), 0, 0),
            link.servo_output_raw_encode(0, 0, *s["pwm"]),
            link.scaled_pressure_encode(0, PRESSURE_PA / 100, 0, 0),
            link.sys_status_encode(sensors, 0, 0, 0, *pack, 0, 0, 0, 0, 0, 0, 0),
        ):
            send(s["t"], message)
        send(s["t"], station.heartbeat_encode(6, 8, 0, 0, 0), station)
    return b"".join(parts)
