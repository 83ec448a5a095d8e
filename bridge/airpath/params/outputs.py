"""ArduPilot's numbers for what an output channel does."""

from collections.abc import Mapping, Sequence

CHANNELS = range(1, 17)
# For each actuator, the functions that can drive it, best first.
FUNCTIONS = {
    "aileron": (4, 24, 25),
    "elevator": (19,),
    "rudder": (21,),
    "throttle": (70,),
    "throttle_left": (73, 70),
    "throttle_right": (74, 70),
    "elevon_left": (77, 16),
    "elevon_right": (78, 17),
    "vtail_left": (79,),
    "vtail_right": (80,),
    "flap": (3, 2),
    "flaperon_left": (24,),
    "flaperon_right": (25,),
    "steering": (26,),
    "airbrake": (110,),
    "tilt_yaw": (39,),
    "tilt_front": (41,),
    "tilt_rear": (45,),
    "tilt_rear_left": (46,),
    "tilt_rear_right": (47,),
    "tilt_left": (75,),
    "tilt_right": (76,),
}
THROTTLES = (70, 73, 74)
MIXED_WITH_FLAPS = frozenset((16, 17, 24, 25))
"""Differential spoilers and flaperons."""
PLANE_DEFAULTS = {1: "aileron", 2: "elevator", 3: "throttle", 4: "rudder"}
MOTOR_FUNCTION_OFFSET = 32
MOTOR_CHANNEL_OFFSET = 4
TRI_CLASS, TAILSITTER_CLASS = 7, 10
TRI_DEFAULTS = {5: 33, 6: 34, 8: 36, 11: 39}


def channel_functions(params: Mapping[str, float], motors: Sequence[int] = ()) -> dict[int, float]:
    """Each channel's function, with Plane's defaults where the parameters are silent."""
    usual = {number: FUNCTIONS[name][0] for number, name in PLANE_DEFAULTS.items()}
    is_tri = params.get("Q_ENABLE") and params.get("Q_FRAME_CLASS") == TRI_CLASS
    usual |= TRI_DEFAULTS if is_tri else {}
    functions = {n: params.get(f"SERVO{n}_FUNCTION", usual.get(n, 0)) for n in CHANNELS}
    # A motor with no channel takes its usual one, or else that of its own number, if it is free.
    for offset in (0,) if is_tri else (MOTOR_CHANNEL_OFFSET, 0):
        for motor in sorted(motors):
            function = MOTOR_FUNCTION_OFFSET + motor
            if function not in functions.values() and functions[offset + motor] == 0:
                functions[offset + motor] = function
    return functions


def names_outputs(params: Mapping[str, float]) -> bool:
    """Whether they give any channel's function, as a whole set of parameters does."""
    return any(name.endswith("_FUNCTION") for name in params)
