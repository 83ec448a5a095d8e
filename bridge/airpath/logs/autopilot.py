"""What DataFlash and telemetry logs have in common once their messages are signals."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import nan
from typing import Literal

import numpy as np

from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.errors import InputError
from airpath.logs.kinematics import specific_force
from airpath.logs.outputs import ROTORS_OFF_DUTY, forward_throttle, pitch_servo, rotor_duties
from airpath.logs.records import Columns, Records
from airpath.logs.series import RATE_HZ, Array, first_known, slope, smooth
from airpath.logs.table import FlightLog, Message, Signals

_FIRMWARE = re.compile(r"(Ardu\w+|APM:\w+|AntennaTracker|Blimp) V\d")
_SEA_LEVEL_PA, _SEA_LEVEL_K, _ZERO_C_K = 101_325.0, 288.15, 273.15
_ISA_TEMPERATURE_EXPONENT = 0.190263
# Beyond any aircraft, in every unit used here: only a damaged record gets this far.
_WILD = 1e5


@dataclass(frozen=True)
class Options:
    battery: int | None = None
    temperature_c: float | None = None


def assemble(
    records: Records,
    kind: Literal["dataflash", "tlog"],
    columns: dict[str, Array],
    *,
    pwm_us: Mapping[int, Array],
    pressure_pa: Array,
    params: Mapping[str, float],
    messages: Sequence[Message],
    versions: Sequence[str],
    simulator_record: str | None,
    has_pitot: bool | None,
    options: Options,
) -> FlightLog:
    for name, values in columns.items():
        columns[name] = np.where(np.abs(values) < _WILD, values, nan)
    duties, servo = rotor_duties(pwm_us, params), pitch_servo(pwm_us, params)
    columns["density_kg_m3"] = _density(pressure_pa, options.temperature_c)
    columns["throttle"] = first_known(columns["throttle"], forward_throttle(pwm_us, params))
    columns["climb_m_s"] = first_known(columns["climb_m_s"], slope(smooth(columns["height_m"], 1)))
    # The lift throttle is only logged while the rotors run.
    lifting = np.max(duties, axis=0) > ROTORS_OFF_DUTY if duties else columns["hover_throttle"] > 0
    columns["rotors_on"] = lifting.astype(float)
    if servo:
        columns["elevon_us"] = servo[0]
    for name, values in specific_force(columns, 1 / RATE_HZ).items():
        columns[name] = first_known(columns.get(name, values), values)
    texts = [*versions, *(message.text for message in messages)]
    firmware = next((text for text in texts if _FIRMWARE.match(text)), None)
    if firmware and "Plane" not in firmware:
        records.warnings.append("the firmware is not Plane: throttles and phases may be misread")
    simulated, origin = _origin(simulator_record, params)
    return FlightLog(
        path=records.path,
        kind=kind,
        signals=Signals.of(records.time_s, columns),
        simulated=simulated,
        origin=origin,
        firmware=firmware,
        params=params,
        messages=messages,
        rotor_duties=duties,
        elevon_reversed=servo[1] if servo else None,
        has_pitot=has_pitot,
        warnings=records.warnings,
    )


def _origin(simulator_record: str | None, params: Mapping[str, float]) -> tuple[bool, str]:
    if simulator_record:
        return True, f"it has {simulator_record} messages, which only SITL writes"
    if any(name.startswith("SIM_") for name in params):
        return True, "it has SIM_ parameters, which only SITL has"
    return False, "it has none of SITL's messages or parameters"


def _density(pressure_pa: Array, temperature_c: float | None) -> Array:
    """A barometer's own temperature is the board's, so the air is standard unless told."""
    ratio = np.where((pressure_pa > 2e4) & (pressure_pa < 1.2e5), pressure_pa / _SEA_LEVEL_PA, nan)
    if temperature_c is None:
        return SEA_LEVEL_DENSITY_KG_M3 * ratio ** (1 - _ISA_TEMPERATURE_EXPONENT)
    return SEA_LEVEL_DENSITY_KG_M3 * ratio * _SEA_LEVEL_K / (_ZERO_C_K + temperature_c)


def choose_battery(
    records: Records, monitors: Mapping[int, Columns], wanted: int | None
) -> Columns:
    """The monitor asked for, or else the first that measures current."""
    live = {}
    for number, table in monitors.items():
        volts = np.where(table["volts"] > 1, table["volts"], nan)
        # With no current sensor ArduPilot logs a steady zero.
        amps = table["amps"] if (table["amps"] > 0).any() else np.full(len(volts), nan)
        if np.isfinite(volts).any():
            live[number] = {"time_s": table["time_s"], "volts": volts, "amps": amps}
    listed = ", ".join(map(str, live)) or "none"
    if wanted is not None and wanted not in live:
        raise InputError(f"{records.path}: no battery {wanted}; its battery monitors are: {listed}")
    with_current = (number for number, table in live.items() if np.isfinite(table["amps"]).any())
    number = wanted or next(with_current, min(live, default=0))
    if wanted is None and len(live) > 1:
        records.warnings.append(f"read battery {number} of {listed}; --battery chooses another")
    return live.get(number, {})


def unwrapped(table: Columns, name: str, period: float) -> Columns:
    if name not in table:
        return table
    return table | {name: np.unwrap(np.nan_to_num(table[name], posinf=0, neginf=0), period=period)}
