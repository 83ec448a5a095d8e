"""ArduPilot's lift frames: where each numbered motor sits, and which way it spins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from airpath.core.actuators import Actuator
from airpath.core.frames import wrap_deg
from airpath.params.outputs import TAILSITTER_CLASS, TRI_CLASS

Frame = tuple[int, int]
"""`Q_FRAME_CLASS` and `Q_FRAME_TYPE`."""
CLASS_NAMES = {1: "quad", 2: "hexa", 3: "octa", 4: "octaquad", 5: "Y6", 7: "tri", 10: "tailsitter"}
_TYPE_NAMES = {
    0: "plus",
    1: "X",
    2: "V",
    3: "H",
    6: "reversed plus",
    10: "B",
    11: "FireFly",
    12: "Betaflight X",
    13: "DJI X",
    14: "clockwise X",
    16: "plus with no yaw torque",
    17: "X with no yaw torque",
    18: "reversed Betaflight X",
}

# By class and type, from motor 1 on: bearings from the nose, and spins seen from above
# (R clockwise, L anticlockwise, - either). Of two that fit alike, the earlier is the default.
_LAYOUTS: dict[Frame, tuple[tuple[float, ...], str]] = {
    (1, 1): ((45, -135, -45, 135), "LLRR"),
    (1, 3): ((45, -135, -45, 135), "RRLL"),
    (1, 0): ((90, -90, 0, 180), "LLRR"),
    (1, 6): ((90, -90, 0, 180), "RRLL"),
    (1, 2): ((45, -135, -45, 135), "LLRR"),
    (1, 12): ((135, 45, -135, -45), "RLLR"),
    (1, 13): ((45, -45, -135, 135), "LRLR"),
    (1, 14): ((45, 135, -135, -45), "LRLR"),
    (1, 18): ((135, 45, -135, -45), "LRRL"),
    (2, 1): ((90, -90, -30, 150, 30, -150), "RLRLLR"),
    (2, 0): ((0, 180, -120, 60, -60, 120), "RLRLLR"),
    (2, 3): ((90, -90, -45, 135, 45, -135), "RLRLLR"),
    (2, 13): ((30, -30, -90, -150, 150, 90), "LRLRLR"),
    (2, 14): ((30, 90, 150, -150, -90, -30), "LRLRLR"),
    (3, 1): ((22.5, -157.5, 67.5, 157.5, -22.5, -112.5, -67.5, 112.5), "RRLLLLRR"),
    (3, 0): ((0, 180, 45, 135, -45, -135, -90, 90), "RRLLLLRR"),
    (3, 3): ((45, -135, 71.6, 135, -45, -108.4, -71.6, 108.4), "RRLLLLRR"),
    (3, 13): ((22.5, -22.5, -67.5, -112.5, -157.5, 157.5, 112.5, 67.5), "LRLRLRLR"),
    (3, 14): ((22.5, 67.5, 112.5, 157.5, -157.5, -112.5, -67.5, -22.5), "LRLRLRLR"),
    (4, 1): ((45, -45, -135, 135, -45, 45, 135, -135), "LRLRLRLR"),
    (4, 0): ((0, -90, 180, 90, -90, 0, 90, 180), "LRLRLRLR"),
    (4, 2): ((45, -45, -135, 135, -45, 45, 135, -135), "LRLRLRLR"),
    (4, 3): ((45, -45, -135, 135, -45, 45, 135, -135), "RLRLRLRL"),
    (4, 12): ((135, 45, -135, -45, 135, 45, -135, -45), "RLLRLRRL"),
    (4, 14): ((45, 45, 135, 135, -135, -135, -45, -45), "LRRLLRRL"),
    (4, 18): ((135, 45, -135, -45, 135, 45, -135, -45), "LRRLRLLR"),
    (5, 10): ((60, 60, 180, 180, -60, -60), "RLRLRL"),
    (5, 11): ((180, 60, -60, 180, 60, -60), "LLLRRR"),
    (5, 1): ((60, -60, -60, 180, 60, 180), "LRLRRL"),
    (7, 1): ((60, -60, 180), "---"),
    (7, 6): ((120, -120, 0), "---"),
    (10, 1): ((90, -90), "--"),
    (1, 17): ((45, -135, -45, 135), "----"),
    (1, 16): ((90, -90, 0, 180), "----"),
}
_ONE_FOR_ALL_TYPES = (5, TRI_CLASS, TAILSITTER_CLASS)
_NO_YAW_TORQUE = ((1, 16), (1, 17))


class Motor(NamedTuple):
    number: int
    bearing_deg: float
    clockwise: bool | None
    """None where the frame does not yaw by torque."""


@dataclass(frozen=True)
class Fit:
    """A frame that can fly a set of rotors."""

    motors: dict[str, int]
    """ArduPilot's motor number for each rotor's name."""
    error_deg: float
    """The largest angle between a rotor and its motor."""


def frame_of(params: Mapping[str, float], prefix: str = "Q_") -> Frame:
    return int(params.get(f"{prefix}FRAME_CLASS", 1)), int(params.get(f"{prefix}FRAME_TYPE", 1))


def motors_of(frame: Frame) -> list[Motor]:
    """None at all for a frame that Airpath does not know."""
    if frame not in _LAYOUTS and frame[0] in _ONE_FOR_ALL_TYPES:
        frame = (frame[0], 1)
    bearings, spins = _LAYOUTS.get(frame, ((), ""))
    numbers = (1, 2, 4) if frame[0] == TRI_CLASS else range(1, len(spins) + 1)
    clockwise = (None if spin == "-" else spin == "R" for spin in spins)
    return [Motor(*motor) for motor in zip(numbers, bearings, clockwise, strict=True)]


def named(count: int, shape: str) -> Frame:
    """Four, six or eight rotors in an x, h or plus."""
    frame_type = next(number for number, name in _TYPE_NAMES.items() if name.lower() == shape)
    return {4: 1, 6: 2, 8: 3}[count], frame_type


def describe(frame: Frame) -> str:
    words = [CLASS_NAMES[frame[0]]] if motors_of(frame) else []
    if frame in _LAYOUTS and not (frame[0] in _ONE_FOR_ALL_TYPES and frame[1] == 1):
        words.append(_TYPE_NAMES[frame[1]])
    name = f" ({' '.join(words)})" if words else ""
    return f"Q_FRAME_CLASS {frame[0]} and Q_FRAME_TYPE {frame[1]}{name}"


def fit(frame: Frame, rotors: Sequence[Actuator]) -> Fit | None:
    """Pair each rotor with a motor of its spin, less than half the arms' spacing away."""
    motors = motors_of(frame)
    if frame[0] == TAILSITTER_CLASS and len(rotors) == 1:
        return Fit({rotors[0].name: 1}, 0.0)
    if len(motors) != len(rotors):
        return None
    pairs: list[tuple[float, str, int]] = []
    for spin in {motor.clockwise for motor in motors}:
        ours = sorted(
            (wrap_deg(rotor.bearing_deg or 0.0), rotor.name)
            for rotor in rotors
            if spin in (None, bool(rotor.clockwise))
        )
        theirs = sorted((wrap_deg(m.bearing_deg), m.number) for m in motors if m.clockwise == spin)
        if len(ours) != len(theirs):
            return None
        # Both go round the circle in order, so only the starting point is in doubt.
        turns = (theirs[start:] + theirs[:start] for start in range(len(theirs)))
        pairings = (
            [(abs(wrap_deg(a - b)), name, n) for (a, name), (b, n) in zip(ours, turn, strict=True)]
            for turn in turns
        )
        pairs += min(pairings, key=max)
    error_deg = round(max(pairs)[0], 1)
    if error_deg >= 180 / len({motor.bearing_deg for motor in motors}):
        return None
    return Fit({name: motor for _, name, motor in pairs}, error_deg)


def best_frame(rotors: Sequence[Actuator]) -> tuple[Frame, Fit] | None:
    """Only a tailsitter has surfaces to yaw with when its rotors' torque does not."""
    frames = [f for f in _LAYOUTS if rotors[0].on_tailsitter or f not in _NO_YAW_TORQUE]
    fits = [(frame, found) for frame in frames if (found := fit(frame, rotors))]
    return min(fits, key=lambda pair: (pair[0] in _NO_YAW_TORQUE, pair[1].error_deg), default=None)
