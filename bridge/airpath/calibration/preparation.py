"""What a log needs from the aircraft's file before the model can be set beside it."""

from dataclasses import replace
from math import nan, sqrt
from pathlib import Path

import numpy as np

from airpath.aircraft import AircraftSpec, Model, resolve
from airpath.aircraft.day import on_day
from airpath.calibration.on_wing import OnWing
from airpath.calibration.windows import Windows
from airpath.core.actuators import SITL_PITOT_RATIO
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3, Day
from airpath.core.errors import InputError
from airpath.logs import FlightLog, quaternions
from airpath.logs.batteries import counted, on_one_bus
from airpath.logs.kinematics import named, specific_force_ned
from airpath.logs.series import first_known, lagged, mean
from airpath.logs.table import ACCELERATIONS, ATTITUDE, VELOCITY
from airpath.params import read_params
from airpath.params.outputs import names_outputs

TRUE_PITOT_RATIO = 2 / SEA_LEVEL_DENSITY_KG_M3
"""The `ARSPD_RATIO` with which a perfect sensor reads equivalent airspeed."""

_LEAST_WINDOWS = 5
_PLAIN_PITCH_DEG = 0.8
# More than this is a jump of the estimated velocity.
_MOST_BIAS_M_S2 = 1.0


def on_the_day(spec: AircraftSpec, log: FlightLog) -> Model:
    return on_day(resolve(spec), spec, Day(log.home.alt_m if log.home else 0.0, log.temperature_c))


def prepared(windows: Windows, spec: AircraftSpec, model: Model) -> tuple[Windows, list[str]]:
    """The windows with what the log lacks filled in, and notes on what was assumed."""
    notes: list[str] = []
    windows = _as_followed(_as_this_aircraft(windows, model), spec, model)
    files = [read_params(Path(name)) for name in spec.autopilot.params]
    own = {name: value for layer in (*files, spec.autopilot.set) for name, value in layer.items()}
    # A log that has its parameters leaves out only those that its firmware lacks.
    has_params = names_outputs(windows.params)
    windows = windows if has_params else replace(windows, params={**own, **windows.params})
    windows = _without_bias(_with_terminal_voltage(windows, model, notes))
    signals = windows.log.signals
    if not np.isfinite(signals.density_kg_m3).any():
        notes.append("the air is taken as standard at sea level")
        windows = windows.having(
            density_kg_m3=np.full(len(signals.time_s), SEA_LEVEL_DENSITY_KG_M3)
        )
    if not shows_commands(windows):
        notes.append("without both attitude and throttles, the log shows power but not thrust")
    return _with_pitot_scale(windows, spec, model, notes), notes


def shows_commands(windows: Windows) -> bool:
    signals = windows.log.signals
    throttles = first_known(signals.throttle, signals.hover_throttle, *windows.log.rotor_duties)
    return bool(np.isfinite(signals.quat_w).any() and np.isfinite(throttles).any())


def _as_this_aircraft(windows: Windows, model: Model) -> Windows:
    log = windows.log
    if log.vehicle == "copter" and not model.lift:
        raise InputError(f"{log.path} was flown on rotors, and {model.name} has none")
    if not model.has_wing and windows.on_wing.any():
        if log.kind != "csv":
            raise InputError(f"{log.path} was flown on a wing, and {model.name} has none")
        # The wing was only guessed at, from the speed.
        windows = replace(
            windows, on_wing=windows.on_wing & False, lifted=windows.phase != "ground"
        )
    if log.rotor_duties and model.forward.rotors and not model.pusher.rotors:
        # The rotors that cruise are those that are still running.
        running = np.sort(log.rotor_duties, axis=0)[-len(model.forward.rotors) :]
        windows = windows.having(throttle=running.mean(axis=0))
    return windows


def _as_followed(windows: Windows, spec: AircraftSpec, model: Model) -> Windows:
    """An autopilot logs what it asked for. A run has what the motors and servos did."""
    if windows.log.kind == "run":
        return windows
    signals, delay_s = windows.log.signals, spec.delay.servos_s
    motor_s = model.forward.lag_s if model.forward.rotors else 0.0
    return windows.having(
        throttle=lagged(signals.throttle, motor_s + delay_s),
        elevon_us=lagged(signals.elevon_us, model.servo.lag_s + delay_s),
    )


def _with_terminal_voltage(windows: Windows, model: Model, notes: list[str]) -> Windows:
    monitors, signals = counted(windows.log.monitors), windows.log.signals
    if not on_one_bus(monitors) or len(model.batteries) > 1:
        notes.append("the motors have separate batteries, which are not compared or fitted")
        windows = replace(windows, shows_battery=False)
    if not any(monitor.resting for monitor in monitors):
        return windows
    notes.append("the sag is put back from battery.resistance_ohm, which this log cannot check")
    sag_v = np.nan_to_num(signals.current_a) * model.battery.resistance_ohm
    windows = replace(windows, shows_battery=False, sag_is_assumed=True)
    return windows.having(voltage_v=signals.voltage_v - sag_v)


def _without_bias(windows: Windows) -> Windows:
    """Over a minute, an accelerometer must agree with the attitude and the change of velocity.

    Vibration shifts its bias, so that is found apart for the rotors and for the wing.
    """
    signals = windows.log.signals
    path = specific_force_ned(*signals.vectors(VELOCITY).T)
    felt = signals.vectors(ACCELERATIONS)
    excess = felt - quaternions.rotate(quaternions.inverse(signals.vectors(ATTITUDE)), path)
    # In a turn, a compass error would pass for a bias.
    level = windows.on_wing & (np.abs(windows.mean(signals.roll_deg)) < 10)
    for chosen, shown_by in ((windows.on_rotors, windows.on_rotors), (windows.on_wing, level)):
        each = excess[windows.rows[shown_by]].mean(axis=1)
        each = each[np.linalg.norm(each, axis=1) < _MOST_BIAS_M_S2]
        if len(each) >= _LEAST_WINDOWS:
            felt[windows.rows[chosen]] -= each.mean(axis=0)
    return windows.having(**named(ACCELERATIONS, felt))


def _with_pitot_scale(
    windows: Windows, spec: AircraftSpec, model: Model, notes: list[str]
) -> Windows:
    """`ARSPD_RATIO` is a gain only against the ratio at which the sensor itself reads true.

    SITL's logs and runs state that ratio. Any other sensor on an ideal pitot is taken as
    calibrated, as a flight takes it. A described pitot's tables may have been made for a perfect
    sensor or fitted to SITL's, which is 10 % away, and the flight shows which.
    """
    log, ratio = windows.log, windows.airspeed_ratio
    stated = windows.params.get("SIM_ARSPD_RATIO", SITL_PITOT_RATIO if log.simulated else nan)
    if stated > 0:
        return replace(windows, airspeed_gain=sqrt(ratio / stated))
    if spec.pitot.kind == "ideal" or not windows.pitot_usable:
        return windows
    perfect, like_sitl = (
        replace(windows, airspeed_gain=sqrt(ratio / true))
        for true in (TRUE_PITOT_RATIO, SITL_PITOT_RATIO)
    )
    cruising = windows.on_wing & windows.steady
    found = [OnWing(model, trial, cruising).responses() for trial in (perfect, like_sitl)]
    # Rising air and the autopilot's level move the pitch too, so it decides only when it is plain.
    for quantity, margin in (("airspeed", 0.0), ("pitch", _PLAIN_PITCH_DEG)):
        misses = [abs(mean(pairs[quantity].error)) for pairs in found]
        if misses[1] + margin < misses[0]:
            notes.append(
                f"at ARSPD_RATIO {ratio:.3g} the airspeed sensor reads as SITL's does, "
                "which is 9 % under a perfect one"
            )
            return like_sitl
        if misses[0] <= misses[1] + margin:
            notes.append(
                f"ARSPD_RATIO {ratio:.3g} is for a real sensor; in SITL, "
                f"{ratio * SITL_PITOT_RATIO / TRUE_PITOT_RATIO:.3g} flies the same speeds"
            )
            break
    return perfect
