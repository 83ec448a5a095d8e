"""ArduPilot's numbers for what an output channel does."""

from collections.abc import Mapping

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
}
THROTTLES = (70, 73, 74)
MIXED_WITH_FLAPS = frozenset((16, 17, 24, 25))
"""Differential spoilers and flaperons."""
PLANE_DEFAULTS = {1: "aileron", 2: "elevator", 3: "throttle", 4: "rudder"}
MOTOR_FUNCTION_OFFSET = 32
MOTOR_CHANNEL_OFFSET = 4


def channel_functions(params: Mapping[str, float], motor_count: int = 0) -> dict[int, float]:
    """Each channel's function, with Plane's defaults where the parameters are silent."""
    usual = {number: FUNCTIONS[name][0] for number, name in PLANE_DEFAULTS.items()}
    functions = {n: params.get(f"SERVO{n}_FUNCTION", usual.get(n, 0)) for n in CHANNELS}
    # A motor with no channel takes its usual one, if that is free.
    for motor in range(1, motor_count + 1):
        function, number = MOTOR_FUNCTION_OFFSET + motor, MOTOR_CHANNEL_OFFSET + motor
        if function not in functions.values() and functions[number] == 0:
            functions[number] = function
    return functions
