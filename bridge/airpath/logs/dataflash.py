"""A DataFlash log's messages as signals, under the names of old and current Plane and Copter."""

from collections.abc import Iterator
from math import degrees, nan
from typing import Any

import numpy as np

from airpath.logs.autopilot import Assembly, Options
from airpath.logs.parameters import ParamHistory, Params, pitot_enabled
from airpath.logs.records import Columns, Records, merged, rows_where, text_of, trace_of
from airpath.logs.route import FENCE, MISSION, RALLY, Listed
from airpath.logs.series import Array, Trace, first_known, hold, resample
from airpath.logs.table import FlightLog, Monitor
from airpath.mission import Command, Frame

_CHANNELS = range(1, 33)
_OUTPUTS = [f"{prefix}{number}" for prefix in ("C", "Ch", "Chan") for number in _CHANNELS]
_GYRO, _ACCEL = ("GyrX", "GyrY", "GyrZ"), ("AccX", "AccY", "AccZ")
_VIBRATION, _QUATERNION = ("VibeX", "VibeY", "VibeZ"), ("Q1", "Q2", "Q3", "Q4")
_MIXER = {"roll": "ROut", "pitch": "POut", "yaw": "YOut", "lift": "AOut"}
_ITEM = ("CTot", "CNum", "CId", "Frame", "Prm1", "Prm2", "Prm3", "Prm4", "Lat", "Lng", "Alt")
_OLD_ESCS = range(1, 9)
WANTED = {
    "ARM": ("ArmState",),
    "ATT": ("Roll", "Pitch", "Yaw"),
    "BARO": ("I", "Alt", "Press"),
    "CMD": _ITEM,
    "CTUN": ("ThO", "ThrOut", "ThH", "As", "Aspd"),
    "ESC": ("Instance", "RPM"),
    "EV": ("Id",),
    "FNCE": ("Tot", "Seq", "Type", "Lat", "Lng", "Count", "Radius"),
    "GPS": ("I", "T", "Status", "Spd", "GCrs", "VZ", "Lat", "Lng", "Alt"),
    "IMU": ("I", *_GYRO, *_ACCEL, "AH"),
    "MSG": ("Message", "Seq"),
    "ORGN": ("Type", "Lat", "Lng", "Alt"),
    "PARM": ("Name", "Value"),
    "POS": ("Lat", "Lng", "Alt", "RelHomeAlt", "RelAlt"),
    "QTUN": ("ThO", "ThrOut", "ThH"),
    "RALY": ("Tot", "Seq", "Lat", "Lng", "Alt", "Flags"),
    "RATE": ("R", "P", "Y", *_MIXER.values()),
    "SIM": (),
    "STAT": ("Armed",),
    "VER": ("FWS",),
    "VIBE": ("IMU", *_VIBRATION),
    **dict.fromkeys(("RCOU", "RCO2", "RCO3"), _OUTPUTS),
    **dict.fromkeys((f"ESC{number}" for number in _OLD_ESCS), ("RPM",)),
    **dict.fromkeys(
        ("ARSP", "ASP2"), ("I", "Airspeed", "DiffPress", "H", "Health", "Pri", "Primary")
    ),
    **dict.fromkeys(("BAT", "BAT2", "CURR", "CUR2"), ("Inst", "Instance", "Volt", "Curr", "H")),
    **dict.fromkeys(
        ("XKF1", "XKF6", "NKF1", "NKF6", "EKF1"), ("C", "VN", "VE", "VD", "GX", "GY", "GZ")
    ),
    **dict.fromkeys(("XKF2", "XKF7", "NKF2", "NKF7", "EKF2"), ("C", "VWN", "VWE")),
    **dict.fromkeys(("XKF4", "NKF4"), ("C", "PI")),
    **dict.fromkeys(("XKQ", "XKQ1", "XKQ2", "NKQ", "NKQ1", "NKQ2"), ("C", *_QUATERNION)),
}
# Before 4.1 the second core had messages of its own.
_SECOND_CORE = {"F1": "F6", "F2": "F7", "Q1": "Q2"}
_GPS_3D_FIX = 3
_HOME_ORIGIN = 1
_ARMED_EVENT, _DISARMED_EVENT = 10, 11
_LEAST_PRESSURE_PA = 10.0
_FENCE_COMMANDS = {
    98: Command.NAV_FENCE_POLYGON_VERTEX_INCLUSION,
    97: Command.NAV_FENCE_POLYGON_VERTEX_EXCLUSION,
    95: Command.NAV_FENCE_RETURN_POINT,
    **dict.fromkeys((92, 94), Command.NAV_FENCE_CIRCLE_INCLUSION),
    **dict.fromkeys((93, 96), Command.NAV_FENCE_CIRCLE_EXCLUSION),
}
# By bits 2 to 4 of a rally point's flags.
_RALLY_FRAMES = {1: Frame.SEA_LEVEL, 7: Frame.TERRAIN}


def dataflash_log(records: Records, options: Options) -> FlightLog:
    signal, select = records.signal, records.select
    history = records.params(select("PARM"), "Name", "Value")
    messages = records.messages(select("MSG"), "Message", "Seq")
    texts = [*map(text_of, select("VER").get("FWS", ())), *(message.text for message in messages)]
    log = Assembly(records, history, _armed(records), texts, _outputs(records))
    is_copter, baro, position = log.vehicle == "copter", select("BARO", I=0), select("POS")

    tuning = select("CTUN")
    lift = tuning if is_copter else select("QTUN")
    # Copter's ThO is from 0 to 1, where Plane's is per cent; its old ThrOut went to 1000.
    old_scale = 0.001 if is_copter else 1.0
    log.add(
        hover_throttle=first_known(signal(lift, "ThO"), signal(lift, "ThrOut", scale=old_scale)),
        learned_hover_throttle=signal(lift, "ThH"),
        throttle=signal({} if is_copter else tuning, "ThO", "ThrOut", scale=0.01),
    )
    height_m = signal(position, "RelHomeAlt", "RelAlt")
    log.add(height_m=height_m if np.isfinite(height_m).any() else signal(baro, "Alt"))
    gps = select("GPS", I=0)
    gps = rows_where(gps, gps["Status"] >= _GPS_3D_FIX) if "Status" in gps else {}
    _add_motion(log, records, gps)
    has_pitot = _add_airspeed(log, records, history)
    mixer = {name: trace_of(select("RATE"), field) for name, field in _MIXER.items()}
    log.add_full_rate(
        _rpm(records),
        {name: trace for name, trace in mixer.items() if trace is not None},
        trace_of(select("VIBE", IMU=0), *_VIBRATION),
    )
    if {"Alt", "RelHomeAlt"} <= set(position):
        position["Alt"] = position["Alt"] - position["RelHomeAlt"]
    return log.finish(
        "dataflash",
        options,
        pressure_pa=signal(baro, "Press"),
        monitors=list(_monitors(records)),
        homes=trace_of(select("ORGN", Type=_HOME_ORIGIN), "Lat", "Lng", "Alt"),
        places=trace_of(position if "Lat" in position else gps, "Lat", "Lng", "Alt"),
        lists=list(_lists(records)),
        messages=messages,
        simulator_record="SIM" if "SIM" in records.tables else None,
        has_pitot=has_pitot,
    )


def _armed(records: Records) -> Array:
    """A log that opens at arming misses that record, so the first change shows what came before."""
    changes, events = records.select("ARM"), records.select("EV")
    if "ArmState" not in changes and "Id" in events:
        changes = rows_where(events, np.isin(events["Id"], (_ARMED_EVENT, _DISARMED_EVENT)))
        changes |= {"ArmState": 1.0 * (changes["Id"] == _ARMED_EVENT)} if changes else {}
    return first_known(
        records.state(changes, "ArmState"),
        records.signal(records.select("STAT"), "Armed").round(),
        np.full(len(records.time_s), 1 - changes.get("ArmState", [nan])[0]),
    )


def _estimate(records: Records, params: Params, *parts: str) -> Columns:
    """A message of the filter in use, such as `F1` for `XKF1`, from the core that was primary."""
    filters = ("NK", "XK", "EK") if params.get("AHRS_EKF_TYPE") == 2 else ("XK", "NK", "EK")
    for prefix, part in ((prefix, part) for prefix in filters for part in parts):
        if "time_s" in (table := records.select(prefix + part)):
            if set(second := records.select(prefix + _SECOND_CORE.get(part, ""))) == set(table):
                table = merged(
                    {**table, "C": 0 * table["offset"]}, {**second, "C": 1 + 0 * second["offset"]}
                )
            status = trace_of(records.select(f"{prefix}F4"), "PI")
            primary = 0 if status is None else np.maximum(hold(table["time_s"], *status, 0), 0)
            return rows_where(table, table["C"] == primary) if "C" in table else table
    return {}


def _add_motion(log: Assembly, records: Records, gps: Columns) -> None:
    signal, select = records.signal, records.select
    estimate, wind = _estimate(records, log.params, "F1"), _estimate(records, log.params, "F2")
    if {"Spd", "GCrs"} <= set(gps):
        course_rad = np.radians(gps["GCrs"])
        gps = gps | {"VN": gps["Spd"] * np.cos(course_rad), "VE": gps["Spd"] * np.sin(course_rad)}
    source = estimate or gps
    log.add(
        v_north_m_s=signal(source, "VN"),
        v_east_m_s=signal(source, "VE"),
        climb_m_s=signal(source, "VD", "VZ", scale=-1),
    )
    if {"VWN", "VWE"} <= set(wind):
        # The filter logs zeros while it is not estimating the wind.
        wind = rows_where(wind, (wind["VWN"] != 0) | (wind["VWE"] != 0))
        log.add(wind_north_m_s=signal(wind, "VWN"), wind_east_m_s=signal(wind, "VWE"))

    names = ("INS_USE", "INS_USE2", "INS_USE3")
    imu = select("IMU", I=next((i for i, name in enumerate(names) if log.params.get(name, 1)), 0))
    imu = rows_where(imu, imu["AH"] != 0) if "AH" in imu else imu
    rates, control = trace_of(imu, *_GYRO, scale=degrees(1)), trace_of(select("RATE"), *"RPY")
    if rates is not None and (bias := trace_of(estimate, "GX", "GY", "GZ")) is not None:
        rates.values[:] -= np.transpose(
            [hold(rates.time_s, bias.time_s, b, 0) for b in bias.values.T]
        )
    # Copter logs its IMU at 25 Hz, and can log the rate controller's gyro at the loop rate.
    if log.vehicle == "copter" and control is not None:
        rates = control if rates is None or control.rate_hz > 1.5 * rates.rate_hz else rates
    log.add_imu(rates, trace_of(imu, *_ACCEL))
    if (shown := trace_of(select("ATT"), "Roll", "Pitch", "Yaw")) is not None:
        board = trace_of(_estimate(records, log.params, "Q", "Q1"), *_QUATERNION)
        hovering = (log.columns["hover_throttle"] > 0) & (log.vehicle != "copter")
        log.add_attitude(shown, board, hovering)


def _add_airspeed(log: Assembly, records: Records, history: ParamHistory) -> bool:
    """The primary sensor's reading, or else what the autopilot flew on. Says if it is a sensor."""
    readings = []
    for instance, name in enumerate(("ARSPD_RATIO", "ARSPD2_RATIO")):
        table = records.select("ARSP", I=instance) or (records.select("ASP2") if instance else {})
        if not {"time_s", "Airspeed"} <= set(table):
            continue
        time_s, speed_m_s, pressure_pa = table["time_s"], table["Airspeed"], table.get("DiffPress")
        ratio = history.along(name, time_s, nan)
        if pressure_pa is not None:
            # ARSPD_AUTOCAL changes the ratio in flight, and logs no parameter when it does.
            firm_pa = np.where(pressure_pa > _LEAST_PRESSURE_PA, pressure_pa, nan)
            ratio = first_known(speed_m_s**2 / firm_pa, ratio)
        healthy = table.get("H", table.get("Health", np.ones(len(time_s)))) != 0
        used = healthy & (table.get("Pri", table.get("Primary", 0)) == instance)
        readings.append(np.array([time_s, speed_m_s, ratio])[:, used])
    if readings and (every := np.concatenate(readings, axis=1)).size:
        ias_m_s, ratio = (resample(log.time_s, every[0], values) for values in every[1:])
        log.add(ias_m_s=ias_m_s, airspeed_ratio=ratio)
        return True
    log.add(ias_m_s=records.signal(records.select("CTUN"), "As", "Aspd"))
    # LOG_BITMASK can leave a sensor's own messages out.
    in_use = not readings and pitot_enabled(log.params) and bool(log.params.get("ARSPD_USE"))
    if in_use:
        log.add(airspeed_ratio=history.along("ARSPD_RATIO", log.time_s, nan))
    return in_use


def _monitors(records: Records) -> Iterator[Monitor]:
    every = records.select("BAT") or records.select("CURR")
    column = "Inst" if "Inst" in every else "Instance"
    tables = [rows_where(every, every[column] == i) for i in range(16) if column in every]
    tables = tables or [every, records.select("BAT2") or records.select("CUR2")]
    for number, table in enumerate(tables, 1):
        table = rows_where(table, table["H"] != 0) if "H" in table else table
        if {"time_s", "Volt", "Curr"} <= set(table):
            # The oldest CURR records hold centivolts and centiamps.
            scale = 0.01 if np.median(table["Volt"]) > 300 else 1.0
            volts, amps = (records.signal(table, name, scale=scale) for name in ("Volt", "Curr"))
            yield Monitor(number, volts, amps)


def _outputs(records: Records) -> dict[int, Trace]:
    return {
        number: trace
        for table in map(records.select, ("RCOU", "RCO2", "RCO3"))
        for number in _CHANNELS
        for prefix in ("C", "Ch", "Chan")
        if (trace := trace_of(table, f"{prefix}{number}")) is not None
    }


def _rpm(records: Records) -> dict[int, Trace]:
    tables = {
        n: records.select("ESC", Instance=n - 1) or records.select(f"ESC{n}") for n in _CHANNELS
    }
    return {
        n: trace for n, table in tables.items() if (trace := trace_of(table, "RPM")) is not None
    }


def _lists(records: Records) -> Iterator[Listed]:
    def rows(name: str, **absent: float) -> Iterator[tuple[float, Any]]:
        table = records.select(name)
        count = len(table.get("offset", ()))
        table = {field: np.full(count, value) for field, value in absent.items()} | table
        trace = trace_of(table, *WANTED[name])
        return trace.rows() if trace else iter(())

    for time_s, (total, seq, command, frame, *values) in rows("CMD", Frame=Frame.HOME):
        yield Listed(time_s, MISSION, total, seq, command, frame, values)
    for time_s, (total, seq, kind, lat_deg, lon_deg, count, radius_m) in rows("FNCE"):
        values = [radius_m if kind in (92, 93, 94, 96) else count, 0, 0, 0, lat_deg, lon_deg, 0]
        yield Listed(time_s, FENCE, total, seq, _FENCE_COMMANDS.get(kind, nan), 0, values)
    for time_s, (total, seq, *place, flags) in rows("RALY", Flags=0):
        frame = _RALLY_FRAMES.get(flags // 4 % 8, Frame.HOME)
        yield Listed(
            time_s, RALLY, total, seq, Command.NAV_RALLY_POINT, frame, [0, 0, 0, 0, *place]
        )
