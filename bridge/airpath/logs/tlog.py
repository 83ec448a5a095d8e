"""A telemetry log's messages as signals."""

from collections.abc import Mapping
from math import degrees, nan, tau

import numpy as np

from airpath.logs.autopilot import Options, assemble, choose_battery, unwrapped
from airpath.logs.outputs import ROTORS_OFF_DUTY, forward_throttle, rotor_duties
from airpath.logs.records import Columns, Records
from airpath.logs.series import Array, first_known, slope
from airpath.logs.table import FlightLog

_CHANNELS = range(1, 17)
WANTED = {
    "ATTITUDE": ("roll", "pitch", "yaw"),
    "BATTERY2": ("voltage", "current_battery"),
    "BATTERY_STATUS": ("id", "voltages", "current_battery"),
    "GLOBAL_POSITION_INT": ("relative_alt", "vx", "vy", "vz"),
    "HEARTBEAT": ("base_mode",),
    "PARAM_VALUE": ("param_id", "param_value"),
    "SCALED_PRESSURE": ("press_abs",),
    "SERVO_OUTPUT_RAW": ("port", *(f"servo{number}_raw" for number in _CHANNELS)),
    "SIMSTATE": ("roll",),
    "STATUSTEXT": ("text",),
    "SYS_STATUS": ("onboard_control_sensors_present", "voltage_battery", "current_battery"),
    "VFR_HUD": ("airspeed", "throttle"),
}
_ARMED_FLAG = 128
_PITOT_SENSOR_BIT = 4
_NO_CELL_MV = 65535
_TRUE_PITCH_OPTION_BIT = 8


def telemetry_log(records: Records, options: Options) -> FlightLog:
    signal, select = records.signal, records.select
    attitude, position, hud = select("ATTITUDE"), select("GLOBAL_POSITION_INT"), select("VFR_HUD")
    params = records.params(select("PARAM_VALUE"), "param_id", "param_value")
    outputs = select("SERVO_OUTPUT_RAW", port=0)
    pwm_us = {number: signal(outputs, f"servo{number}_raw") for number in _CHANNELS}
    battery = choose_battery(records, _batteries(records), options.battery)
    height_m = signal(position, "relative_alt", scale=1e-3)
    climb_m_s = signal(position, "vz", scale=-0.01)
    columns = {
        "height_m": height_m,
        "v_north_m_s": signal(position, "vx", scale=0.01),
        "v_east_m_s": signal(position, "vy", scale=0.01),
        # Plane 3.6 sent vz positive upwards.
        "climb_m_s": -climb_m_s if np.nansum(climb_m_s * slope(height_m)) < 0 else climb_m_s,
        "roll_deg": signal(attitude, "roll", scale=degrees(1)),
        "pitch_deg": signal(attitude, "pitch", scale=degrees(1)),
        "yaw_deg": signal(unwrapped(attitude, "yaw", tau), "yaw", scale=degrees(1)),
        "ias_m_s": signal(hud, "airspeed"),
        "armed": np.floor(records.state(select("HEARTBEAT"), "base_mode") / _ARMED_FLAG),
        "voltage_v": signal(battery, "volts"),
        "current_a": signal(battery, "amps"),
    }
    _split_throttle(columns, signal(hud, "throttle", scale=0.01), pwm_us, params)
    sensors = select("SYS_STATUS").get("onboard_control_sensors_present")
    return assemble(
        records,
        "tlog",
        columns,
        pwm_us=pwm_us,
        pressure_pa=signal(select("SCALED_PRESSURE"), "press_abs", scale=100),
        params=params,
        messages=records.messages(select("STATUSTEXT"), "text"),
        versions=[],
        simulator_record="SIMSTATE" if "SIMSTATE" in records.tables else None,
        has_pitot=None if sensors is None else bool(int(sensors[-1]) >> _PITOT_SENSOR_BIT & 1),
        options=options,
    )


def _split_throttle(
    columns: dict[str, Array],
    shown: Array,
    pwm_us: Mapping[int, Array],
    params: Mapping[str, float],
) -> None:
    """The HUD shows the lift throttle in VTOL modes, and a pitch less its trim in the others."""
    duties = rotor_duties(pwm_us, params)
    if duties:
        lifting = np.max(duties, axis=0) > ROTORS_OFF_DUTY
    else:
        # The parameters were not downloaded, but only rotors hold an aircraft up this slowly.
        speed_m_s = np.hypot(columns["v_north_m_s"], columns["v_east_m_s"])
        slow = (speed_m_s < 6) & ~(columns["ias_m_s"] > 8) & (columns["height_m"] > 1)
        lifting = slow & (shown > 0) & bool(params.get("Q_ENABLE", 1))
    forward = first_known(forward_throttle(pwm_us, params), np.where(lifting, nan, shown))
    shows_lift = lifting & ~((forward > 0.05) & (np.abs(shown - forward) < 0.05))
    columns["throttle"] = np.where(lifting, forward, shown)
    columns["hover_throttle"] = np.where(shows_lift, shown, nan)
    if not int(params.get("FLIGHT_OPTIONS", 0)) >> _TRUE_PITCH_OPTION_BIT & 1:
        trim_deg = params.get("PTCH_TRIM_DEG", params.get("TRIM_PITCH_CD", 0.0) / 100)
        columns["pitch_deg"] = columns["pitch_deg"] + np.where(shows_lift, 0.0, trim_deg)


def _batteries(records: Records) -> dict[int, Columns]:
    found = {}
    for number in range(16):
        if table := records.select("BATTERY_STATUS", id=number):
            cells_mv = np.where(table["voltages"] == _NO_CELL_MV, 0, table["voltages"])
            found[number + 1] = _battery(table, cells_mv.sum(axis=1))
    for number, name, column in ((1, "SYS_STATUS", "voltage_battery"), (2, "BATTERY2", "voltage")):
        if table := records.select(name):
            found[number] = _battery(
                table, np.where(table[column] == _NO_CELL_MV, 0, table[column])
            )
    return dict(sorted(found.items()))


def _battery(table: Columns, millivolts: Array) -> Columns:
    amps = np.where(table["current_battery"] == -1, nan, table["current_battery"] / 100)
    return {"time_s": table["time_s"], "volts": millivolts / 1000, "amps": amps}
