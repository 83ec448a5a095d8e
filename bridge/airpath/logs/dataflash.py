"""A DataFlash log's messages as signals, under the names of old and current firmware."""

import numpy as np

from airpath.logs.autopilot import Options, assemble, choose_battery, unwrapped
from airpath.logs.records import Columns, Records, text_of
from airpath.logs.series import Array, first_known
from airpath.logs.table import FlightLog

_BATTERY = ("Inst", "Instance", "Volt", "Curr")
_CHANNELS = range(1, 19)
_OUTPUTS = [f"{prefix}{number}" for prefix in ("C", "Ch", "Chan") for number in _CHANNELS]
_FILTERS = ("XKF1", "NKF1", "EKF1")
WANTED = {
    "ARM": ("ArmState",),
    "ARSP": ("I", "Airspeed", "Pri"),
    "ATT": ("Roll", "Pitch", "Yaw"),
    "BARO": ("I", "Alt", "Press"),
    "CTUN": ("ThO", "ThrOut", "As", "Aspd"),
    "GPS": ("I", "T", "Status", "Spd", "GCrs", "VZ"),
    "IMU": ("I", "AccX", "AccY", "AccZ"),
    "MSG": ("Message",),
    "PARM": ("Name", "Value"),
    "POS": ("RelHomeAlt", "RelAlt"),
    "QTUN": ("ThO", "ThrOut", "ThH"),
    "RCOU": _OUTPUTS,
    "RCO2": _OUTPUTS,
    "SIM": (),
    "STAT": ("Armed",),
    "VER": ("FWS",),
    **dict.fromkeys(("BAT", "BAT2", "CURR", "CUR2"), _BATTERY),
    **dict.fromkeys(_FILTERS, ("C", "VN", "VE", "VD")),
}
_GPS_3D_FIX = 3


def dataflash_log(records: Records, options: Options) -> FlightLog:
    signal, select = records.signal, records.select
    attitude, imu, baro = select("ATT"), select("IMU", I=0), select("BARO", I=0)
    tuning, lift = select("CTUN"), select("QTUN")
    pitot = _pitot(records)
    battery = choose_battery(records, _batteries(records), options.battery)
    armed = first_known(
        records.state(select("ARM"), "ArmState"), signal(select("STAT"), "Armed").round()
    )
    height_m = signal(select("POS"), "RelHomeAlt", "RelAlt")
    columns = {
        "height_m": height_m if np.isfinite(height_m).any() else signal(baro, "Alt"),
        **_velocity(records),
        "roll_deg": signal(attitude, "Roll"),
        "pitch_deg": signal(attitude, "Pitch"),
        "yaw_deg": signal(unwrapped(attitude, "Yaw", 360), "Yaw"),
        "accel_x_m_s2": signal(imu, "AccX"),
        "accel_y_m_s2": signal(imu, "AccY"),
        "accel_z_m_s2": signal(imu, "AccZ"),
        "ias_m_s": signal(pitot, "Airspeed") if pitot else signal(tuning, "As", "Aspd"),
        "throttle": signal(tuning, "ThO", "ThrOut", scale=0.01),
        "hover_throttle": signal(lift, "ThO", "ThrOut"),
        "learned_hover_throttle": signal(lift, "ThH"),
        "armed": armed,
        "voltage_v": signal(battery, "volts"),
        "current_a": signal(battery, "amps"),
    }
    versions = [text_of(raw) for raw in select("VER").get("FWS", ())]
    return assemble(
        records,
        "dataflash",
        columns,
        pwm_us=_outputs(records),
        pressure_pa=signal(baro, "Press"),
        params=records.params(select("PARM"), "Name", "Value"),
        messages=records.messages(select("MSG"), "Message"),
        versions=versions,
        simulator_record="SIM" if "SIM" in records.tables else None,
        has_pitot=bool(pitot),
        options=options,
    )


def _pitot(records: Records) -> Columns:
    table = records.select("ARSP")
    if not table:
        return {}
    primary = table.get("I", 0) == table.get("Pri", 0) if "I" in table else slice(None)
    return {name: values[primary] for name, values in table.items()}


def _velocity(records: Records) -> dict[str, Array]:
    estimate = next(filter(None, (records.select(name, C=0) for name in _FILTERS)), None)
    gps = records.select("GPS", I=0)
    if {"Spd", "GCrs", "Status"} <= set(gps):
        speed_m_s = np.where(gps["Status"] >= _GPS_3D_FIX, gps["Spd"], np.nan)
        course_rad = np.radians(gps["GCrs"])
        gps |= {"VN": speed_m_s * np.cos(course_rad), "VE": speed_m_s * np.sin(course_rad)}
    source = estimate or gps
    return {
        "v_north_m_s": records.signal(source, "VN"),
        "v_east_m_s": records.signal(source, "VE"),
        "climb_m_s": records.signal(source, "VD", "VZ", scale=-1),
    }


def _batteries(records: Records) -> dict[int, Columns]:
    every = records.select("BAT") or records.select("CURR")
    column = "Inst" if "Inst" in every else "Instance"
    tables = {
        int(i) + 1: records.select("BAT", **{column: i}) for i in range(16) if column in every
    }
    tables = tables or {1: every, 2: records.select("BAT2") or records.select("CUR2")}
    batteries = {}
    for number, table in tables.items():
        if {"time_s", "Volt", "Curr"} <= set(table):
            # The oldest CURR records hold centivolts and centiamps.
            scale = 0.01 if np.median(table["Volt"]) > 300 else 1.0
            batteries[number] = table | {
                "volts": scale * table["Volt"],
                "amps": scale * table["Curr"],
            }
    return batteries


def _outputs(records: Records) -> dict[int, Array]:
    table, more = records.select("RCOU"), records.select("RCO2")
    return {
        n: records.signal(more if f"C{n}" in more else table, f"C{n}", f"Ch{n}", f"Chan{n}")
        for n in _CHANNELS
    }
