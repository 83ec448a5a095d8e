"""The kind of vehicle that parameters describe, by the rules that the firmware applies at boot."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from airpath.params.outputs import TAILSITTER_CLASS, TRI_CLASS, channel_functions

Family = Literal["plane", "quadplane", "tilt-rotor", "tailsitter", "copter"]

CONTINUOUS_TILT, BINARY_TILT, VECTORED_TILT, BICOPTER_TILT = range(4)
"""`Q_TILT_TYPE`."""
MOTORS_ONLY = 2
"""The `Q_TAILSIT_ENABLE` of a tailsitter with no surfaces."""
VECTORED_GAIN = 0.5
"""`Q_TAILSIT_VHGAIN`'s default."""
_TILT_SERVOS = (75, 76)
# Plane has these only after `Q_`, and Rover has none of them.
_COPTER_NAMES = ("ATC_RAT_RLL_P", "ATC_RAT_PIT_P", "MOT_THST_HOVER", "MOT_SPIN_MIN")


class VehicleKind(NamedTuple):
    family: Family
    sort: str
    """A tilt-rotor is `tilt-tri`, `tilt-quad` (four rotors or more) or `bicopter`; a tailsitter is
    `tailsitter`, `vectored-tailsitter` or `quad-tailsitter`; any other is its family."""
    because: str
    """The setting that shows it, such as `Q_TILT_MASK 3`."""


def vehicle_kind(params: Mapping[str, float]) -> VehicleKind:
    def kind(family: Family, sort: str, name: str) -> VehicleKind:
        because = f"{name} {params[name]:g}" if name in params else f"no {name}"
        return VehicleKind(family, sort, because)

    if name := next(filter(params.__contains__, _COPTER_NAMES), None):
        return kind("copter", "copter", name)
    if params.get("FRAME_CLASS") and "ATC_STR_RAT_P" not in params:
        return kind("copter", "copter", "FRAME_CLASS")
    if not params.get("Q_ENABLE"):
        return kind("plane", "plane", "Q_ENABLE")
    frame = params.get("Q_FRAME_CLASS")
    is_bicopter = params.get("Q_TILT_TYPE") == BICOPTER_TILT
    signs = {
        "Q_FRAME_CLASS": frame == TAILSITTER_CLASS and not is_bicopter,
        "Q_TAILSIT_MOTMX": bool(params.get("Q_TAILSIT_MOTMX")) and not is_bicopter,
    }
    if name := _turned_on_by(params, "Q_TAILSIT_ENABLE", signs):
        if frame != TAILSITTER_CLASS:
            return kind("tailsitter", "quad-tailsitter", name)
        has_servos = any(
            function in _TILT_SERVOS for function in channel_functions(params).values()
        )
        is_vectored = has_servos and params.get("Q_TAILSIT_VHGAIN", VECTORED_GAIN)
        return kind("tailsitter", "vectored-tailsitter" if is_vectored else "tailsitter", name)
    signs = {"Q_TILT_MASK": bool(params.get("Q_TILT_MASK")), "Q_TILT_TYPE": is_bicopter}
    if name := _turned_on_by(params, "Q_TILT_ENABLE", signs):
        sort = "tilt-tri" if frame == TRI_CLASS else "tilt-quad"
        return kind("tilt-rotor", "bicopter" if is_bicopter else sort, name)
    return kind("quadplane", "quadplane", "Q_ENABLE")


def _turned_on_by(
    params: Mapping[str, float], switch: str, signs: Mapping[str, bool]
) -> str | None:
    """Files from before 4.2 have no switch, and the firmware then goes by other signs."""
    if switch in params:
        return switch if params[switch] > 0 else None
    return next((name for name, shows in signs.items() if shows), None)
