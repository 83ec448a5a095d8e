"""Which channel drives each actuator, by the parameters and ArduPilot Plane's defaults."""

from collections.abc import Mapping, Sequence
from math import sqrt

from airpath.core.actuators import SITL_PITOT_RATIO, Actuator, Channel, ThrustScale, Wiring
from airpath.core.errors import InputError
from airpath.params import frames

_FUNCTIONS = {
    "aileron": 4,
    "elevator": 19,
    "rudder": 21,
    "throttle": 70,
    "throttle_left": 73,
    "throttle_right": 74,
    "elevon_left": 77,
    "elevon_right": 78,
    "vtail_left": 79,
    "vtail_right": 80,
}
_THROTTLES = ("throttle", "throttle_left", "throttle_right")
_PLANE_DEFAULTS = {1: "aileron", 2: "elevator", 3: "throttle", 4: "rudder"}
_MOTOR_FUNCTION_OFFSET = 32
_MOTOR_CHANNEL_OFFSET = 4
_CHANNELS = range(1, 17)
_TAILSITTER_CLASS = 10


def wire(params: Mapping[str, float], actuators: Sequence[Actuator]) -> Wiring:
    """Connect the actuators, or raise one `InputError` that lists every mismatch."""
    _refuse_other_kinds(params)
    problems: list[str] = []
    motors = _number_motors(params, _rotors(actuators), problems)
    functions = _functions(params, len(motors))
    channels = {}
    for actuator in actuators:
        if actuator.name in motors:
            wanted = [_MOTOR_FUNCTION_OFFSET + motors[actuator.name]]
        elif actuator.bearing_deg is not None:
            continue  # The frame does not fit, which is already listed.
        else:
            wanted = [_function(actuator.name)]
            # Twin motors may share the plain throttle output.
            wanted += [_FUNCTIONS["throttle"]] if actuator.name in _THROTTLES else []
        found = [n for function in wanted for n in _CHANNELS if functions[n] == function]
        if found:
            channels[actuator.name] = _channel(params, actuator, found, problems)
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
    return Wiring(channels, scale, sqrt(ratio / SITL_PITOT_RATIO))


def default_wiring_params(actuators: Sequence[Actuator]) -> dict[str, float]:
    """Parameters that wire these actuators, on ArduPilot's usual channels where they are free."""
    rotors = _rotors(actuators)
    params = {"Q_ENABLE": float(bool(rotors))}
    taken = set()
    if rotors:
        best = frames.best_frame(rotors)
        if best is None:
            raise InputError(_no_frame(rotors))
        params["Q_FRAME_CLASS"], params["Q_FRAME_TYPE"] = map(float, best[0])
        for motor in sorted(best[1].motors.values()):
            number = _MOTOR_CHANNEL_OFFSET + motor
            params[f"SERVO{number}_FUNCTION"] = float(_MOTOR_FUNCTION_OFFSET + motor)
            taken.add(number)
    usual = {name: number for number, name in _PLANE_DEFAULTS.items()}
    others = [actuator for actuator in actuators if actuator not in rotors]
    for actuator in sorted(others, key=lambda actuator: actuator.name not in usual):
        number = usual.get(actuator.name) or min(set(_CHANNELS) - taken)
        taken.add(number)
        params[f"SERVO{number}_FUNCTION"] = float(_function(actuator.name))
        params[f"SERVO{number}_REVERSED"] = float(bool(actuator.reversed))
        params[f"SERVO{number}_MIN"], params[f"SERVO{number}_MAX"] = 1000.0, 2000.0
    return params | {f"SERVO{n}_FUNCTION": 0.0 for n in _PLANE_DEFAULTS if n not in taken}


def _rotors(actuators: Sequence[Actuator]) -> list[Actuator]:
    return [actuator for actuator in actuators if actuator.bearing_deg is not None]


def _function(name: str) -> int:
    if name not in _FUNCTIONS:
        raise InputError(f"actuator {name!r} is not one of {', '.join(_FUNCTIONS)}")
    return _FUNCTIONS[name]


def _refuse_other_kinds(params: Mapping[str, float]) -> None:
    if not params.get("Q_ENABLE"):
        return
    # Before Q_TILT_ENABLE existed, a mask alone made a tilt-rotor.
    tilt = "Q_TILT_ENABLE" if "Q_TILT_ENABLE" in params else "Q_TILT_MASK"
    for name, kind, is_set in (
        (tilt, "tilt-rotor", params.get(tilt)),
        ("Q_TAILSIT_ENABLE", "tailsitter", params.get("Q_TAILSIT_ENABLE")),
        ("Q_FRAME_CLASS", "tailsitter", params.get("Q_FRAME_CLASS") == _TAILSITTER_CLASS),
    ):
        if is_set:
            raise InputError(f"{name} {params[name]:g} is for a {kind}, which Airpath cannot fly")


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
    frame = (int(params.get("Q_FRAME_CLASS", 1)), int(params.get("Q_FRAME_TYPE", 1)))
    if frames.is_known(frame) and (found := frames.fit(frame, rotors)):
        return found.motors
    if best := frames.best_frame(rotors):
        fault = "do not match the lift rotors' places and spins"
        fault = fault if frames.is_known(frame) else "are not a frame that Airpath knows"
        problems.append(f"{frames.describe(frame)} {fault}: set {frames.describe(best[0])}")
    else:
        problems.append(_no_frame(rotors))
    return {}


def _functions(params: Mapping[str, float], motor_count: int) -> dict[int, float]:
    functions = {
        n: params.get(f"SERVO{n}_FUNCTION", _FUNCTIONS.get(_PLANE_DEFAULTS.get(n, ""), 0))
        for n in _CHANNELS
    }
    # A motor with no channel takes its usual one, if that is free.
    for motor in range(1, motor_count + 1):
        function, usual = _MOTOR_FUNCTION_OFFSET + motor, _MOTOR_CHANNEL_OFFSET + motor
        if function not in functions.values() and functions[usual] == 0:
            functions[usual] = function
    return functions


def _channel(
    params: Mapping[str, float], actuator: Actuator, numbers: list[int], problems: list[str]
) -> Channel:
    # Of a pair of ailerons on two channels, one is often reversed: follow the one that agrees.
    agreeing = (n for n in numbers if bool(params.get(f"SERVO{n}_REVERSED")) == actuator.reversed)
    number = next(agreeing, numbers[0])
    servo = f"SERVO{number}"
    if actuator.bearing_deg is not None:
        limits = "Q_M_PWM"
        low, high = params.get("Q_M_PWM_MIN") or 1000.0, params.get("Q_M_PWM_MAX") or 2000.0
        channel = Channel(number, low, high)
    else:
        limits = servo
        low, high = params.get(f"{servo}_MIN", 1100.0), params.get(f"{servo}_MAX", 1900.0)
        trim = params.get(f"{servo}_TRIM", 1500.0)
        channel = Channel(number, low, high, trim, bool(params.get(f"{servo}_REVERSED")))
        is_motor = actuator.name in _THROTTLES
        expected = False if is_motor else actuator.reversed
        if expected not in (None, channel.reversed):
            problems.append(
                f"{actuator.name} would run backwards: set {servo}_REVERSED to {expected:d}"
            )
        if not is_motor and low < high and not low <= trim <= high:
            problems.append(f"{servo}_TRIM {trim:g} is outside {servo}_MIN to {servo}_MAX")
        if is_motor and params.get("THR_MIN", 0) < 0:
            problems.append("reverse thrust is not modelled: set THR_MIN to 0")
    if not 0 < low < high:
        problems.append(f"{limits}_MIN {low:g} must be above 0 and below {limits}_MAX {high:g}")
    return channel


def _thrust_scale(params: Mapping[str, float], problems: list[str]) -> ThrustScale:
    usual = ThrustScale()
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
