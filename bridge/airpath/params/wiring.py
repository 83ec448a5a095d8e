"""Which channel drives each actuator, by the parameters and ArduPilot Plane's defaults."""

from collections.abc import Mapping, Sequence
from math import sqrt

from airpath.core.actuators import SITL_PITOT_RATIO, Actuator, Channel, ThrustScale, Wiring
from airpath.core.errors import InputError
from airpath.params import frames
from airpath.params.kinds import vehicle_kind
from airpath.params.outputs import (
    CHANNELS,
    FUNCTIONS,
    MOTOR_CHANNEL_OFFSET,
    MOTOR_FUNCTION_OFFSET,
    PLANE_DEFAULTS,
    THROTTLES,
    channel_functions,
)


def wire(params: Mapping[str, float], actuators: Sequence[Actuator]) -> Wiring:
    """Connect the actuators, or raise one `InputError` that lists every mismatch."""
    _refuse_other_kinds(params)
    problems: list[str] = []
    motors = _number_motors(params, _rotors(actuators), problems)
    functions = channel_functions(params, len(motors))
    channels = {}
    for actuator in actuators:
        if actuator.name in motors:
            wanted = [MOTOR_FUNCTION_OFFSET + motors[actuator.name]]
        elif actuator.bearing_deg is not None:
            continue  # The frame does not fit, which is already listed.
        else:
            wanted = [*_functions(actuator.name)]
        found = [n for function in wanted for n in CHANNELS if functions[n] == function]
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
    return Wiring(channels, scale, sqrt(ratio / SITL_PITOT_RATIO), motors)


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
            number = MOTOR_CHANNEL_OFFSET + motor
            params[f"SERVO{number}_FUNCTION"] = float(MOTOR_FUNCTION_OFFSET + motor)
            taken.add(number)
    usual = {name: number for number, name in PLANE_DEFAULTS.items()}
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


def _refuse_other_kinds(params: Mapping[str, float]) -> None:
    kind = vehicle_kind(params)
    if kind.family not in ("plane", "quadplane"):
        raise InputError(f"{kind.because} is for a {kind.family}, which Airpath cannot fly")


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
        is_motor = _functions(actuator.name)[0] in THROTTLES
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
