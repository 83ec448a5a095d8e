"""ArduPilot's lift frames: where each numbered motor sits, and which way it spins."""

from collections.abc import Sequence
from dataclasses import dataclass

from airpath.core.actuators import Actuator
from airpath.core.frames import wrap_deg

CLASS_NAMES = {1: "quad", 2: "hexa", 3: "octa", 4: "octaquad"}
_TYPE_NAMES = {
    0: "plus",
    1: "X",
    2: "V",
    3: "H",
    6: "reversed plus",
    12: "Betaflight X",
    13: "DJI X",
    14: "clockwise X",
    18: "reversed Betaflight X",
}

# By class and type, from motor 1 on: bearings from the nose, and spins seen from above
# (R clockwise, L anticlockwise). Of two frames that fit alike, the earlier is the default.
_LAYOUTS: dict[tuple[int, int], tuple[tuple[float, ...], str]] = {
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
}


@dataclass(frozen=True)
class Fit:
    """A frame that can fly a set of rotors."""

    motors: dict[str, int]
    """ArduPilot's motor number for each rotor's name."""
    error_deg: float
    """The largest angle between a rotor and its motor."""


def is_known(frame: tuple[int, int]) -> bool:
    return frame in _LAYOUTS


def layout(count: int, shape: str) -> list[tuple[float, bool]]:
    """From motor 1 on, each rotor's bearing and whether it turns clockwise, in an x, h or plus."""
    frame_type = next(number for number, name in _TYPE_NAMES.items() if name.lower() == shape)
    bearings, spins = _LAYOUTS[{4: 1, 6: 2, 8: 3}[count], frame_type]
    return [(bearing, spin == "R") for bearing, spin in zip(bearings, spins, strict=True)]


def describe(frame: tuple[int, int]) -> str:
    name = f" ({CLASS_NAMES[frame[0]]} {_TYPE_NAMES[frame[1]]})" if is_known(frame) else ""
    return f"Q_FRAME_CLASS {frame[0]} and Q_FRAME_TYPE {frame[1]}{name}"


def fit(frame: tuple[int, int], rotors: Sequence[Actuator]) -> Fit | None:
    """Pair each rotor with a motor of its spin, less than half the arms' spacing away."""
    bearings, spins = _LAYOUTS[frame]
    pairs: list[tuple[float, str, int]] = []
    for spin in "RL":
        ours = sorted(
            (wrap_deg(rotor.bearing_deg or 0.0), rotor.name)
            for rotor in rotors
            if bool(rotor.clockwise) == (spin == "R")
        )
        theirs = sorted(
            (wrap_deg(bearing), index + 1)
            for index, bearing in enumerate(bearings)
            if spins[index] == spin
        )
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
    if error_deg >= 180 / len(set(bearings)):
        return None
    return Fit({name: motor for _, name, motor in pairs}, error_deg)


def best_frame(rotors: Sequence[Actuator]) -> tuple[tuple[int, int], Fit] | None:
    fits = [(frame, found) for frame in _LAYOUTS if (found := fit(frame, rotors))]
    return min(fits, key=lambda pair: pair[1].error_deg, default=None)
