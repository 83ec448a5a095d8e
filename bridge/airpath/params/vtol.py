"""The `Q_TILT_*` and `Q_TAILSIT_*` settings that an aircraft's tilt servos and stance call for."""

from collections.abc import Iterator, Mapping, Sequence

from airpath.core.actuators import Actuator
from airpath.core.errors import InputError
from airpath.params.kinds import (
    BICOPTER_TILT,
    BINARY_TILT,
    CONTINUOUS_TILT,
    MOTORS_ONLY,
    VECTORED_GAIN,
    VECTORED_TILT,
    vehicle_kind,
)

_YAW_SERVO, _PLAIN_TILT = "tilt_yaw", "tilt_front"
# An error in the hover's tilt that is smaller than this only leans the aircraft a little.
_MISALIGNED_DEG = 2.0


def family_of(actuators: Sequence[Actuator]) -> str:
    if any(actuator.on_tailsitter for actuator in actuators):
        return "tailsitter"
    if any(actuator.cruises for actuator in actuators):
        return "tilt-rotor"
    return "quadplane" if any(a.bearing_deg is not None for a in actuators) else "plane"


def refuse_another_kind(params: Mapping[str, float], actuators: Sequence[Actuator]) -> None:
    kind = vehicle_kind(params)
    if kind.family == "copter":
        raise InputError(f"{kind.because} is for a copter, and Airpath flies only ArduPlane")
    if kind.family not in ("plane", "quadplane", ours := family_of(actuators)):
        raise InputError(f"{kind.because} is for a {kind.family}, but the aircraft is a {ours}")


def vtol_params(actuators: Sequence[Actuator], motors: Mapping[str, int]) -> dict[str, float]:
    """`motors` holds ArduPilot's number for each rotor."""
    ends = {actuator.name: actuator.ends_deg for actuator in actuators if actuator.ends_deg}
    mask = sum(1 << motors[actuator.name] - 1 for actuator in actuators if actuator.cruises)
    params = {"Q_M_YAW_SV_ANGLE": ends.pop(_YAW_SERVO)[1]} if _YAW_SERVO in ends else {}
    ends.pop(_PLAIN_TILT, None)
    low_deg, high_deg = next(iter(ends.values()), (0.0, 0.0))
    family = family_of(actuators)
    if family == "tailsitter":
        has_surfaces = any(a.bearing_deg is None and not a.ends_deg for a in actuators)
        params["Q_TAILSIT_ENABLE"] = 1 if has_surfaces else MOTORS_ONLY
        params["Q_TAILSIT_MOTMX"] = mask if len(motors) > 2 else 0
        params["Q_TAILSIT_VHGAIN"] = VECTORED_GAIN if ends else 0
    elif family == "tilt-rotor":
        params |= {"Q_TILT_ENABLE": 1, "Q_TILT_MASK": mask, "Q_TILT_TYPE": CONTINUOUS_TILT}
        if len(motors) == 2:
            params |= {"Q_TILT_TYPE": BICOPTER_TILT, "Q_TILT_YAW_ANGLE": -high_deg}
        elif any(actuator.binary for actuator in actuators):
            params["Q_TILT_TYPE"] = BINARY_TILT
        elif ends:
            params |= {"Q_TILT_TYPE": VECTORED_TILT, "Q_TILT_YAW_ANGLE": -low_deg}
            params["Q_TILT_FIX_ANGLE"] = max(high_deg - 90, 0)
    return {name: round(float(value), 3) for name, value in params.items()}


def vtol_problems(
    params: Mapping[str, float], actuators: Sequence[Actuator], motors: Mapping[str, int]
) -> Iterator[str]:
    wanted, family = vtol_params(actuators, motors), family_of(actuators)
    every_motor = sum(1 << number - 1 for number in motors.values())

    def differs(mask: str) -> bool:
        return int(params.get(mask, 0)) & every_motor != wanted[mask]

    if params.get("Q_ENABLE") and vehicle_kind(params).family != family:
        switch = next(name for name in wanted if name.endswith("_ENABLE"))
        yield f"the aircraft is a {family}: set {switch} to {wanted[switch]:g}"
    if family == "tailsitter":
        if params.get("Q_TILT_ENABLE", params.get("Q_TILT_MASK")):
            yield "ArduPilot cannot be a tilt-rotor as well as a tailsitter: set Q_TILT_ENABLE to 0"
        if params.get("Q_TAILSIT_ENABLE") == MOTORS_ONLY:
            return
        if wanted["Q_TAILSIT_ENABLE"] == MOTORS_ONLY:
            yield f"the aircraft has no control surfaces: set Q_TAILSIT_ENABLE to {MOTORS_ONLY}"
        elif len(motors) > 2 and differs("Q_TAILSIT_MOTMX"):
            mask = wanted["Q_TAILSIT_MOTMX"]
            yield f"other rotors run on the aircraft's wing: set Q_TAILSIT_MOTMX to {mask:g}"
    elif family == "tilt-rotor":
        if differs("Q_TILT_MASK"):
            yield f"other rotors tilt on the aircraft: set Q_TILT_MASK to {wanted['Q_TILT_MASK']:g}"
        if (kind := wanted["Q_TILT_TYPE"]) not in (CONTINUOUS_TILT, params.get("Q_TILT_TYPE")):
            yield f"the aircraft's tilt servos are of another type: set Q_TILT_TYPE to {kind:g}"


def tilt_notices(params: Mapping[str, float], actuators: Sequence[Actuator]) -> Iterator[str]:
    """Where ArduPilot's idea of a vectored servo's travel is not the aircraft's."""
    if params.get("Q_TILT_TYPE") != VECTORED_TILT or family_of(actuators) != "tilt-rotor":
        return
    back_deg = params.get("Q_TILT_YAW_ANGLE", 0.0)
    share = back_deg / max(90 + back_deg + params.get("Q_TILT_FIX_ANGLE", 0.0), 1.0)
    for actuator in actuators:
        if actuator.ends_deg and actuator.name not in (_YAW_SERVO, _PLAIN_TILT):
            low_deg, high_deg = actuator.ends_deg
            if abs(hover_deg := low_deg + share * (high_deg - low_deg)) > _MISALIGNED_DEG:
                yield (
                    f"with Q_TILT_YAW_ANGLE {back_deg:g}, {actuator.name} hovers at "
                    f"{hover_deg:.0f} deg: its travel is {low_deg:g} to {high_deg:g} deg"
                )
