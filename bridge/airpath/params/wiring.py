"""Which channel drives each actuator, by the parameters and ArduPilot Plane's defaults."""

from collections.abc import Mapping, Sequence
from math import sqrt

from airpath.core.actuators import SITL_PITOT_RATIO, Actuator, Channel, ThrustScale, Wiring
from airpath.core.errors import InputError
from airpath.params import frames
from airpath.params.outputs import (
    CHANNELS,
    FUNCTIONS,
    MOTOR_CHANNEL_OFFSET,
    MOTOR_FUNCTION_OFFSET,
    PLANE_DEFAULTS,
    TAILSITTER_CLASS,
    THROTTLES,
    TRI_DEFAULTS,
    channel_functions,
)
from airpath.params.vtol import refuse_another_kind, vtol_params, vtol_problems

_ALL_ON_ROTORS = 2
"""The `Q_ENABLE` with which AUTO never transitions."""


def wire(params: Mapping[str, float], actuators: Sequence[Actuator]) -> Wiring:
    """Connect the actuators, or raise one `InputError` that lists every mismatch."""
    refuse_another_kind(params, actuators)
    problems: list[str] = []
    motors = _number_motors(params, _rotors(actuators), problems)
    problems += vtol_problems(params, actuators, motors) if motors else ()
    motor_functions = _motor_functions(frames.frame_of(params), motors)
    functions = channel_functions(params, [*motors.values()] if len(motors) > 2 else ())
    channels = {}
    for actuator in actuators:
        if actuator.name in motors:
            wanted = [motor_functions[actuator.name]]
        elif actuator.bearing_deg is not None:
            continue  # The frame does not fit, which is already listed.
        else:
            wanted = [*_functions(actuator.name)]
        found = [n for function in wanted for n in CHANNELS if functions[n] == function]
        if found:
            channels[actuator.name] = _channel(params, actuator, wanted[0], found, problems)
        else:
            problems.append(
                f"no channel drives {actuator.name}: set SERVOn_FUNCTION to {wanted[0]} "
                "for its channel n, from 1 to 16"
            )
    scale = _thrust_scale(params, problems)
    ratio = params.get("ARSPD_RATIO", 2.0)
    if ratio <= 0:
        problems.append(f"ARSPD_RATIO is {ratio:g}: it must be positive, and is usually near 2")
    if problems:
        listed = "".join(f"\n  - {problem}" for problem in dict.fromkeys(problems))
        raise InputError(f"the parameters do not match the aircraft:{listed}")
    return Wiring(channels, scale, sqrt(ratio / SITL_PITOT_RATIO), motors)


def default_wiring_params(actuators: Sequence[Actuator]) -> dict[str, float]:
    """Parameters that wire these actuators, on ArduPilot's usual channels where they are free."""
    rotors = _rotors(actuators)
    only_rotors = all(a.bearing_deg is not None or a.ends_deg for a in actuators)
    wingless = only_rotors and not any(rotor.cruises for rotor in rotors)
    params = {"Q_ENABLE": float(_ALL_ON_ROTORS if wingless else bool(rotors))}
    taken = set()
    if any(rotor.motor for rotor in rotors):
        raise InputError("the frame cannot be told: set Q_ENABLE, Q_FRAME_CLASS and Q_FRAME_TYPE")
    if rotors:
        best = frames.best_frame(rotors)
        if best is None:
            raise InputError(_no_frame(rotors))
        params["Q_FRAME_CLASS"], params["Q_FRAME_TYPE"] = map(float, best[0])
        motors = best[1].motors
        params |= vtol_params(actuators, motors)
        for name, function in sorted(_motor_functions(best[0], motors).items(), key=lambda m: m[1]):
            number = MOTOR_CHANNEL_OFFSET + motors[name]
            params[f"SERVO{number}_FUNCTION"] = float(function)
            if function in THROTTLES:  # On the wing these follow their own channel's range.
                params[f"SERVO{number}_MIN"], params[f"SERVO{number}_MAX"] = 1000.0, 2000.0
            taken.add(number)
    usual = {name: number for number, name in PLANE_DEFAULTS.items()}
    usual["tilt_yaw"] = max(TRI_DEFAULTS)
    others = [actuator for actuator in actuators if actuator not in rotors]
    for actuator in sorted(others, key=lambda actuator: actuator.name not in usual):
        number = usual.get(actuator.name) or min(set(CHANNELS) - taken)
        taken.add(number)
        params[f"SERVO{number}_FUNCTION"] = float(_functions(actuator.name)[0])
        params[f"SERVO{number}_REVERSED"] = float(bool(actuator.reversed))
        params[f"SERVO{number}_MIN"], params[f"SERVO{number}_MAX"] = 1000.0, 2000.0
    return params | {f"SERVO{n}_FUNCTION": 0.0 for n in PLANE_DEFAULTS if n not in taken}


def _rotors(actuators: Sequence[Actuator]) -> list[Actuator]:
    return [actuator for actuator in actuators if actuator.bearing_deg is not None]


def _functions(name: str) -> tuple[int, ...]:
    if name not in FUNCTIONS:
        raise InputError(f"actuator {name!r} is not one of {', '.join(FUNCTIONS)}")
    return FUNCTIONS[name]


def _motor_functions(frame: frames.Frame, motors: Mapping[str, int]) -> dict[str, int]:
    if frame[0] != TAILSITTER_CLASS:
        return {name: MOTOR_FUNCTION_OFFSET + number for name, number in motors.items()}
    outputs = ("throttle",) if len(motors) == 1 else ("throttle_right", "throttle_left")
    return {name: FUNCTIONS[outputs[number - 1]][0] for name, number in motors.items()}


def _no_frame(rotors: Sequence[Actuator]) -> str:
    return (
        f"no ArduPilot frame ({', '.join(frames.CLASS_NAMES.values())}) has the aircraft's "
        f"{len(rotors)} lift rotors: check their positions, and that neighbours spin opposite ways"
    )


def _number_motors(
    params: Mapping[str, float], rotors: Sequence[Actuator], problems: list[str]
) -> dict[str, int]:
    if not rotors:
        if params.get("Q_ENABLE"):
            problems.append("the aircraft has no lift rotors: set Q_ENABLE to 0")
        return {}
    if not params.get("Q_ENABLE"):
        problems.append("the aircraft has lift rotors: set Q_ENABLE to 1")
    if numbered := {rotor.name: rotor.motor for rotor in rotors if rotor.motor}:
        return numbered
    frame = frames.frame_of(params)
    if found := frames.fit(frame, rotors):
        return found.motors
    if best := frames.best_frame(rotors):
        fault = "do not match the lift rotors' places and spins"
        fault = fault if frames.motors_of(frame) else "are not a frame that Airpath knows"
        problems.append(f"{frames.describe(frame)} {fault}: set {frames.describe(best[0])}")
    else:
        problems.append(_no_frame(rotors))
    return {}


def _channel(
    params: Mapping[str, float],
    actuator: Actuator,
    function: int,
    numbers: list[int],
    problems: list[str],
) -> Channel:
    # Of a pair of ailerons on two channels, one is often reversed: follow the one that agrees.
    agreeing = (n for n in numbers if bool(params.get(f"SERVO{n}_REVERSED")) == actuator.reversed)
    number = next(agreeing, numbers[0])
    servo = f"SERVO{number}"
    if actuator.bearing_deg is not None and function != FUNCTIONS["throttle"][0]:
        limits = "Q_M_PWM"
        low, high = params.get("Q_M_PWM_MIN") or 1000.0, params.get("Q_M_PWM_MAX") or 2000.0
        channel = Channel(number, low, high)
    else:
        limits = servo
        low, high = params.get(f"{servo}_MIN", 1100.0), params.get(f"{servo}_MAX", 1900.0)
        trim = params.get(f"{servo}_TRIM", 1500.0)
        channel = Channel(number, low, high, trim, bool(params.get(f"{servo}_REVERSED")))
        is_motor = function in THROTTLES
        expected = False if is_motor else actuator.reversed
        if expected not in (None, channel.reversed):
            problems.append(
                f"{actuator.name} would run backwards: set {servo}_REVERSED to {expected:d}"
            )
        uses_trim = not (is_motor or actuator.ends_deg or actuator.name == "flap")
        if uses_trim and low < high and not low <= trim <= high:
            problems.append(f"{servo}_TRIM {trim:g} is outside {servo}_MIN to {servo}_MAX")
        if is_motor and params.get("THR_MIN", 0) < 0:
            problems.append("reverse thrust is not modelled: set THR_MIN to 0")
    if not 0 < low < high:
        problems.append(f"{limits}_MIN {low:g} must be above 0 and below {limits}_MAX {high:g}")
    return channel


def _thrust_scale(params: Mapping[str, float], problems: list[str]) -> ThrustScale:
    usual = ThrustScale()
    if params.get("BATT_MONITOR") == 0:  # It cannot make up for a voltage that it does not see.
        params = {name: value for name, value in params.items() if "_BAT_VOLT_" not in name}
    scale = ThrustScale(
        expo=min(max(params.get("Q_M_THST_EXPO", usual.expo), -1.0), 1.0),
        spin_min=params.get("Q_M_SPIN_MIN", usual.spin_min),
        spin_max=params.get("Q_M_SPIN_MAX", usual.spin_max),
        volt_min_v=params.get("Q_M_BAT_VOLT_MIN", usual.volt_min_v),
        volt_max_v=params.get("Q_M_BAT_VOLT_MAX", usual.volt_max_v),
    )
    if not 0 <= scale.spin_min < scale.spin_max <= 1:
        problems.append("Q_M_SPIN_MIN must be below Q_M_SPIN_MAX, and both from 0 to 1")
    return scale
