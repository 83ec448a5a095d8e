"""The aircraft that a parameter file implies: its kind, motors, tilt servos and surfaces."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from airpath.core.errors import InputError
from airpath.params import frames
from airpath.params.kinds import (
    BICOPTER_TILT,
    BINARY_TILT,
    MOTORS_ONLY,
    VECTORED_GAIN,
    VECTORED_TILT,
    vehicle_kind,
)
from airpath.params.outputs import (
    CHANNELS,
    FUNCTIONS,
    TAILSITTER_CLASS,
    TRI_CLASS,
    channel_functions,
)

Params = Mapping[str, float]
Surfaces = Literal["conventional", "vtail", "elevons"]

_YAW_SERVO_DEG, _TILT_DEG_S = 30.0, 40.0
"""ArduPilot's defaults."""
_VECTORING_DEG = 45.0
_STRUCTURE = re.compile(
    r"Q_(ENABLE|FRAME_(CLASS|TYPE)|M_PWM_M(IN|AX)|M_YAW_SV_ANGLE"
    r"|TILT_(ENABLE|MASK|TYPE|YAW_ANGLE|FIX_ANGLE)|TAILSIT_(ENABLE|MOTMX))"
    r"|SERVO\d+_(FUNCTION|MIN|MAX|REVERSED)"
)


class TiltServo(NamedTuple):
    rotors: tuple[int, ...]
    """Places in `Layout.motors`, from 1."""
    low_deg: float
    high_deg: float
    rate_deg_s: float | None = None
    """Only a binary one has it."""


@dataclass(frozen=True)
class Layout:
    sort: str
    """One of `VehicleKind.sort`, or `multirotor` or `glider`."""
    surfaces: Surfaces | None
    motors: tuple[frames.Motor, ...] = ()
    frame: frames.Frame = (0, 0)
    forward_motors: int = 0
    tilts: Mapping[str, TiltServo] = field(default_factory=dict)
    cruise_rotors: tuple[int, ...] | None = None
    """A tailsitter's, where not all of them run on the wing."""
    has_rudder: bool = True
    flaps: Literal["flaps", "flaperons"] | None = None
    throw_us: float = 500.0
    """From the centre to the end of the pitch surface's channel."""
    lean_deg: float = 0.0
    """How far nose up it hovers. Tilt angles are ArduPilot's, with 90 on the wing even so."""
    wiring: Params = field(default_factory=dict)
    """The parameters that all of this came from."""

    @property
    def tailsitter(self) -> bool:
        return self.sort.endswith("tailsitter")

    @property
    def rotors_cruise(self) -> bool:
        return self.tailsitter or bool(self.tilts.keys() - {"yaw"})


def read_layout(params: Params) -> Layout:
    """`params` are in Plane 4.6's names, or Copter's."""
    if any(re.match("Q_(FRAME|TILT|TAILSIT)_", name) for name in params):
        params = {"Q_ENABLE": 1.0, **params}  # Such a file is meant to lie over a quadplane's.
    kind = vehicle_kind(params)
    if kind.family == "copter":
        frame = frames.frame_of(params, prefix="")
        motors = _motors(frame, ())
        return Layout("multirotor", None, motors, frame, tilts=_yaw_servo({}, frame, motors))
    outputs = set(channel_functions(params).values())
    wiring = {name: value for name, value in params.items() if _STRUCTURE.fullmatch(name)}
    surfaces = _surfaces(outputs)
    if not surfaces and params.get("Q_TAILSIT_ENABLE") != MOTORS_ONLY:
        raise InputError(
            "no channels drive elevons (77 and 78), an aileron and an elevator (4 and 19), or an "
            "aileron and a V-tail (4, 79 and 80), so nothing would steer it on the wing"
        )
    frame = frames.frame_of(params)
    motors = () if kind.family == "plane" else _motors(frame, outputs)
    tilts: dict[str, TiltServo] = {}
    cruise_rotors, forward_motors = None, _forward_motors(outputs)
    if kind.family == "tailsitter":
        forward_motors, cruise_rotors = 0, _cruise_rotors(params, motors)
        wiring |= {"Q_TAILSIT_ENABLE": params.get("Q_TAILSIT_ENABLE", 1), "Q_TILT_ENABLE": 0}
        if kind.sort == "vectored-tailsitter":
            tilts = _left_and_right(motors, outputs, -_VECTORING_DEG, _VECTORING_DEG)
        wiring["Q_TAILSIT_VHGAIN"] = VECTORED_GAIN if tilts else 0.0
    elif kind.family == "tilt-rotor":
        tilts = _tilts(params, motors, outputs)
        # Channel 3 is a throttle by default, which is no sign of a motor.
        named = {value for name, value in params.items() if name.endswith("_FUNCTION")}
        forward_motors = 0 if len(motors) == 2 else _forward_motors(named)
    if not (kind.family == "tailsitter" or "left" in tilts):
        tilts |= _yaw_servo(params, frame, motors)
    if len(motors) == 2 and not (tilts or kind.family == "tailsitter"):
        raise InputError(f"{frames.describe(frame)} need Q_TAILSIT_ENABLE, or Q_TILT_TYPE 3")
    return Layout(
        sort="glider" if not (motors or forward_motors) else kind.sort,
        surfaces=surfaces,
        motors=motors,
        frame=frame,
        forward_motors=forward_motors,
        tilts=tilts,
        cruise_rotors=cruise_rotors,
        has_rudder=surfaces == "vtail" or _has(outputs, "rudder"),
        flaps=_flaps(outputs, surfaces),
        throw_us=_throw_us(params),
        lean_deg=params.get("Q_TRIM_PITCH", 0.0) if motors and kind.family != "tailsitter" else 0.0,
        wiring=wiring,
    )


def _has(outputs: Collection[float], *names: str) -> bool:
    return all(any(function in outputs for function in FUNCTIONS[name]) for name in names)


def _surfaces(outputs: Collection[float]) -> Surfaces | None:
    if _has(outputs, "elevon_left", "elevon_right"):
        return "elevons"
    if _has(outputs, "aileron", "vtail_left", "vtail_right"):
        return "vtail"
    return "conventional" if _has(outputs, "aileron", "elevator") else None


def _flaps(
    outputs: Collection[float], surfaces: Surfaces | None
) -> Literal["flaps", "flaperons"] | None:
    if surfaces in ("conventional", "vtail") and _has(outputs, "flaperon_left", "flaperon_right"):
        return "flaperons"
    return "flaps" if surfaces and _has(outputs, "flap") else None


def _forward_motors(outputs: Collection[float]) -> int:
    is_twin = all(FUNCTIONS[f"throttle_{side}"][0] in outputs for side in ("left", "right"))
    return 2 if is_twin else int(_has(outputs, "throttle"))


def _throw_us(params: Params) -> float:
    functions = channel_functions(params)
    wanted = (f for name in ("elevon_left", "vtail_left", "elevator") for f in FUNCTIONS[name])
    servo = next((f"SERVO{n}" for f in wanted for n in CHANNELS if functions[n] == f), "")
    return max((params.get(f"{servo}_MAX", 1900) - params.get(f"{servo}_MIN", 1100)) / 2, 50.0)


def _motors(frame: frames.Frame, outputs: Collection[float]) -> tuple[frames.Motor, ...]:
    if not (motors := frames.motors_of(frame)):
        known = ", ".join(frames.CLASS_NAMES.values())
        raise InputError(f"{frames.describe(frame)} are not a frame that Airpath knows ({known})")
    if frame[0] == TAILSITTER_CLASS and _forward_motors(outputs) < 2:
        return (frames.Motor(1, 0.0, None),)
    return tuple(motors)


def _masked(params: Params, name: str, motors: tuple[frames.Motor, ...]) -> tuple[int, ...]:
    mask = int(params.get(name, 0))
    places = tuple(n for n, motor in enumerate(motors, 1) if mask >> motor.number - 1 & 1)
    if not places:
        numbers = ", ".join(str(motor.number) for motor in motors)
        raise InputError(f"{name} {mask} names none of the frame's motors ({numbers})")
    return places


def _cruise_rotors(params: Params, motors: tuple[frames.Motor, ...]) -> tuple[int, ...] | None:
    if len(motors) < 3 or params.get("Q_TAILSIT_ENABLE") == MOTORS_ONLY:
        return None
    places = _masked(params, "Q_TAILSIT_MOTMX", motors)
    return places if len(places) < len(motors) else None


def _left_and_right(
    motors: tuple[frames.Motor, ...], outputs: Collection[float], low_deg: float, high_deg: float
) -> dict[str, TiltServo]:
    if len(motors) != 2 or not _has(outputs, "tilt_left", "tilt_right"):
        raise InputError("vectoring needs two motors (73 and 74) and two tilt servos (75 and 76)")
    return {side: TiltServo((n,), low_deg, high_deg) for n, side in ((2, "left"), (1, "right"))}


def _yaw_servo(
    params: Params, frame: frames.Frame, motors: tuple[frames.Motor, ...]
) -> dict[str, TiltServo]:
    angle_deg = params.get("Q_M_YAW_SV_ANGLE", _YAW_SERVO_DEG)
    is_tri = motors and frame[0] == TRI_CLASS
    return {"yaw": TiltServo((3,), -angle_deg, angle_deg)} if is_tri else {}


def _tilts(
    params: Params, motors: tuple[frames.Motor, ...], outputs: Collection[float]
) -> dict[str, TiltServo]:
    kind, back_deg = params.get("Q_TILT_TYPE"), params.get("Q_TILT_YAW_ANGLE", 0.0)
    if params.get("Q_TILT_WING_FLAP"):
        raise InputError("Q_TILT_WING_FLAP is for a tilt-wing, and Airpath tilts only rotors")
    if kind == BICOPTER_TILT:
        return _left_and_right(motors, outputs, 90.0, -back_deg)
    vectored = (-back_deg, 90 + params.get("Q_TILT_FIX_ANGLE", 0.0))
    # A retract servo's own speed is what the firmware is told to wait for.
    rate_deg_s = params.get("Q_TILT_RATE_UP", _TILT_DEG_S) if kind == BINARY_TILT else None
    tilts: dict[str, TiltServo] = {}
    for place in _masked(params, "Q_TILT_MASK", motors):
        motor = motors[place - 1]
        names = [*(_vectored_servos(motor) if kind == VECTORED_TILT else ()), "front"]
        if not (name := next((name for name in names if _has(outputs, f"tilt_{name}")), None)):
            function = FUNCTIONS[f"tilt_{names[0]}"][0]
            raise InputError(f"motor {motor.number} tilts, but no channel has function {function}")
        rotors = (*tilts[name].rotors, place) if name in tilts else (place,)
        low_deg, high_deg = (0.0, 90.0) if name == "front" else vectored
        tilts[name] = TiltServo(rotors, low_deg, high_deg, rate_deg_s)
    return tilts


def _vectored_servos(motor: frames.Motor) -> tuple[str, ...]:
    """The outputs that could tilt it, best first."""
    if not motor.bearing_deg % 180:
        return ("rear",)
    side = "right" if motor.bearing_deg > 0 else "left"
    return (
        (side, f"rear_{side}") if abs(motor.bearing_deg) <= 90 else (f"rear_{side}", "rear", side)
    )
