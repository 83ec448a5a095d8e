"""A telemetry log's messages as signals."""

from collections.abc import Iterator
from math import degrees, nan

import numpy as np

from airpath.core.units import GRAVITY_M_S2
from airpath.logs.autopilot import Assembly, Options
from airpath.logs.batteries import prefix
from airpath.logs.parameters import Params, has_bit, is_tailsitter, pitot_enabled
from airpath.logs.records import Columns, Records, rows_where, trace_of
from airpath.logs.route import Listed
from airpath.logs.series import Array, Mask, Trace, slope
from airpath.logs.table import FlightLog, Monitor
from airpath.logs.tlog_params import logged_params

_SERVOS = [f"servo{number}_raw" for number in range(1, 17)]
_ESCS = {first: f"ESC_TELEMETRY_{first}_TO_{first + 3}" for first in (1, 5, 9)}
_ITEM = ("seq", "command", "frame", "param1", "param2", "param3", "param4", "x", "y", "z")
_ADDRESS = ("target_system", "mission_type")
_VIBRATION = ("vibration_x", "vibration_y", "vibration_z")
WANTED = {
    "ATTITUDE": ("roll", "pitch", "yaw", "rollspeed", "pitchspeed", "yawspeed"),
    "BATTERY2": ("voltage", "current_battery"),
    "BATTERY_STATUS": ("id", "voltages", "voltages_ext", "current_battery"),
    "FILE_TRANSFER_PROTOCOL": ("payload",),
    "GLOBAL_POSITION_INT": ("lat", "lon", "alt", "relative_alt", "vx", "vy", "vz"),
    "HEARTBEAT": ("base_mode", "type"),
    "HOME_POSITION": ("latitude", "longitude", "altitude"),
    "MISSION_COUNT": ("count", *_ADDRESS),
    "MISSION_ITEM": (*_ITEM, *_ADDRESS),
    "MISSION_ITEM_INT": (*_ITEM, *_ADDRESS),
    "PARAM_VALUE": ("param_id", "param_value"),
    "RAW_IMU": ("xacc", "yacc", "zacc"),
    "SCALED_PRESSURE": ("press_abs",),
    "SERVO_OUTPUT_RAW": ("port", *_SERVOS),
    "SIMSTATE": ("roll",),
    "STATUSTEXT": ("text", "chunk_seq"),
    "SYS_STATUS": ("onboard_control_sensors_present", "voltage_battery", "current_battery"),
    "VFR_HUD": ("airspeed", "throttle"),
    "VIBRATION": _VIBRATION,
    "WIND": ("direction", "speed"),
    **dict.fromkeys(_ESCS.values(), ("rpm",)),
}
_ARMED_FLAG = 128
_PITOT_SENSOR_FLAG = 16
_NO_CELL_MV = 65535
_TRUE_PITCH_BIT, _RESTING_VOLTAGE_BIT = 8, 6
# Values of MAV_TYPE.
_COPTERS, _PLANES = (2, 3, 4, 13, 14, 15, 29, 35), (1, *range(19, 26))
_DEGREES_AND_METRES = np.array([1e-7, 1e-7, 1e-3])


def telemetry_log(records: Records, options: Options) -> FlightLog:
    signal, select = records.signal, records.select
    history, heartbeat = logged_params(records), select("HEARTBEAT")
    messages = records.messages(select("STATUSTEXT"), "text", "chunk_seq")
    kind = heartbeat.get("type", [0])[-1]
    log = Assembly(
        records,
        history,
        np.floor(records.state(heartbeat, "base_mode") / _ARMED_FLAG),
        [message.text for message in messages],
        _outputs(records),
        "copter" if kind in _COPTERS else "plane" if kind in _PLANES else None,
    )
    position, hud = select("GLOBAL_POSITION_INT"), select("VFR_HUD")
    height_m = signal(position, "relative_alt", scale=1e-3)
    climb_m_s = signal(position, "vz", scale=-0.01)
    log.add(
        height_m=height_m,
        v_north_m_s=signal(position, "vx", scale=0.01),
        v_east_m_s=signal(position, "vy", scale=0.01),
        # Plane 3.6 sent vz positive upwards.
        climb_m_s=-climb_m_s if np.nansum(climb_m_s * slope(height_m)) < 0 else climb_m_s,
        **_wind(records),
    )
    sensors = select("SYS_STATUS").get("onboard_control_sensors_present")
    has_pitot = None if sensors is None else bool((sensors.astype(int) & _PITOT_SENSOR_FLAG).any())
    has_pitot = pitot_enabled(log.params) or has_pitot
    # With no sensor, Copter shows its speed over the ground as airspeed.
    if has_pitot or log.vehicle != "copter":
        ratio = "ARSPD2_RATIO" if log.params.get("ARSPD_PRIMARY") == 1 else "ARSPD_RATIO"
        log.add(airspeed_ratio=history.along(ratio, log.time_s, nan))
        log.add(ias_m_s=signal(hud, "airspeed"))
    _add_attitude_and_throttles(log, records, signal(hud, "throttle", scale=0.01))
    log.add_full_rate(_rpm(records), {}, trace_of(select("VIBRATION"), *_VIBRATION))
    if position:
        position["alt"] = position["alt"] - position["relative_alt"]
    home = select("HOME_POSITION")
    return log.finish(
        "tlog",
        options,
        pressure_pa=signal(select("SCALED_PRESSURE"), "press_abs", scale=100),
        monitors=_monitors(records, log.params),
        homes=trace_of(home, "latitude", "longitude", "altitude", scale=_DEGREES_AND_METRES),
        places=trace_of(position, "lat", "lon", "alt", scale=_DEGREES_AND_METRES),
        lists=[entry for _, entry in sorted(_lists(records), key=lambda pair: pair[0])],
        messages=messages,
        simulator_record="SIMSTATE" if "SIMSTATE" in records.tables else None,
        has_pitot=has_pitot,
    )


def _add_attitude_and_throttles(log: Assembly, records: Records, shown: Array) -> None:
    """The HUD shows the lift throttle in VTOL modes, and a pitch less its trim in the others."""
    params, table, forward = log.params, records.select("ATTITUDE"), log.columns["throttle"]
    lifting = _lifting(log, shown)
    in_vtol = lifting & ~((forward > 0.05) & (np.abs(shown - forward) < 0.05))
    in_vtol = lifting if is_tailsitter(params) else in_vtol
    log.add_imu(
        trace_of(table, "rollspeed", "pitchspeed", "yawspeed", scale=degrees(1)),
        trace_of(records.select("RAW_IMU"), "xacc", "yacc", "zacc", scale=GRAVITY_M_S2 / 1000),
    )
    if (angles := trace_of(table, "roll", "pitch", "yaw", scale=degrees(1))) is not None:
        trim_deg = params.get("PTCH_TRIM_DEG", params.get("TRIM_PITCH_CD", 0.0) / 100)
        trim_deg *= not has_bit(params, "FLIGHT_OPTIONS", _TRUE_PITCH_BIT)
        viewed = log.add_attitude(angles, None, in_vtol & (log.vehicle != "copter"), trim_deg)
        lifting, in_vtol = (viewed, viewed) if is_tailsitter(params) else (lifting, in_vtol)
    log.add(hover_throttle=np.where(in_vtol, shown, nan), throttle=np.where(lifting, nan, shown))


def _lifting(log: Assembly, shown: Array) -> Mask:
    if log.vehicle == "copter":
        return np.ones(len(shown), bool)
    if (turning := log.rotors_turning()) is not None:
        return turning
    # Only rotors hold an aircraft up this slowly.
    columns = log.columns
    speed_m_s = np.hypot(columns["v_north_m_s"], columns["v_east_m_s"])
    slow = (speed_m_s < 6) & ~(columns["ias_m_s"] > 8) & (columns["height_m"] > 1)
    return np.asarray(slow & (shown > 0) & bool(log.params.get("Q_ENABLE", 1)))


def _wind(records: Records) -> dict[str, Array]:
    table = records.select("WIND")
    if not table or not (table := rows_where(table, table["speed"] > 0)):
        return {}
    from_rad = np.radians(table["direction"])
    table |= {
        "north": -table["speed"] * np.cos(from_rad),
        "east": -table["speed"] * np.sin(from_rad),
    }
    return {f"wind_{axis}_m_s": records.signal(table, axis) for axis in ("north", "east")}


def _outputs(records: Records) -> dict[int, Trace]:
    return {
        number: trace
        for port in (0, 1)
        for table in [records.select("SERVO_OUTPUT_RAW", port=port)]
        for number, name in enumerate(_SERVOS, 1 + port * len(_SERVOS))
        if (trace := trace_of(table, name)) is not None
    }


def _rpm(records: Records) -> dict[int, Trace]:
    return {
        first + index: Trace(table["time_s"], rpm)
        for first, name in _ESCS.items()
        if (table := records.select(name))
        for index, rpm in enumerate(table["rpm"].T)
    }


def _monitors(records: Records, params: Params) -> list[Monitor]:
    def monitor(number: int, table: Columns, cells_mv: Array, resting: bool) -> Monitor:
        millivolts = np.where(cells_mv == _NO_CELL_MV, 0, cells_mv).sum(axis=1)
        amps = np.where(table["current_battery"] == -1, nan, table["current_battery"] / 100)
        table = table | {"volts": np.where(millivolts > 0, millivolts / 1000, nan), "amps": amps}
        resting &= has_bit(params, f"{prefix(number)}_OPTIONS", _RESTING_VOLTAGE_BIT)
        return Monitor(
            number, records.signal(table, "volts"), records.signal(table, "amps"), resting
        )

    found = {}
    for number in range(1, 17):
        if table := records.select("BATTERY_STATUS", id=number - 1):
            cells_mv = np.c_[table["voltages"], table["voltages_ext"]]
            found[number] = monitor(number, table, cells_mv, True)
    # These are sent more often, but wrap round above 65 V. The second is never the resting voltage.
    for number, name, column in ((1, "SYS_STATUS", "voltage_battery"), (2, "BATTERY2", "voltage")):
        wraps = number in found and (found[number].voltage_v > _NO_CELL_MV / 1000).any()
        if (table := records.select(name)) and not wraps:
            found[number] = monitor(number, table, table[column][:, None], number == 1)
    return [found[number] for number in sorted(found)]


def _lists(records: Records) -> Iterator[tuple[float, Listed]]:
    """Uploads and downloads alike, each with its place in the file."""
    counts = trace_of(records.select("MISSION_COUNT"), "offset", "mission_type", "count")
    for time_s, (offset, kind, total) in counts.rows() if counts else ():
        yield offset, Listed(time_s, int(kind), total, nan)
    for name, per_degree in (("MISSION_ITEM", 1.0), ("MISSION_ITEM_INT", 1e7)):
        items = trace_of(records.select(name), "offset", "mission_type", *_ITEM)
        for time_s, (offset, kind, seq, command, frame, *params, x, y, z) in (
            items.rows() if items else ()
        ):
            values = [*params, x / per_degree, y / per_degree, z]
            yield offset, Listed(time_s, int(kind), nan, seq, command, frame, values)
