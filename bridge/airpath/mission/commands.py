"""The MAVLink commands and frames that plane missions use. pymavlink is too slow to import."""

from enum import IntEnum


class Command(IntEnum):
    NAV_WAYPOINT = 16
    NAV_LOITER_UNLIM = 17
    NAV_LOITER_TURNS = 18
    NAV_LOITER_TIME = 19
    NAV_RETURN_TO_LAUNCH = 20
    NAV_LAND = 21
    NAV_TAKEOFF = 22
    NAV_CONTINUE_AND_CHANGE_ALT = 30
    NAV_LOITER_TO_ALT = 31
    NAV_SPLINE_WAYPOINT = 82
    NAV_ALTITUDE_WAIT = 83
    NAV_VTOL_TAKEOFF = 84
    NAV_VTOL_LAND = 85
    NAV_GUIDED_ENABLE = 92
    NAV_DELAY = 93
    NAV_PAYLOAD_PLACE = 94
    CONDITION_DELAY = 112
    CONDITION_DISTANCE = 114
    CONDITION_YAW = 115
    DO_SET_MODE = 176
    DO_JUMP = 177
    DO_CHANGE_SPEED = 178
    DO_SET_HOME = 179
    DO_SET_RELAY = 181
    DO_REPEAT_RELAY = 182
    DO_SET_SERVO = 183
    DO_REPEAT_SERVO = 184
    DO_RETURN_PATH_START = 188
    DO_LAND_START = 189
    DO_GO_AROUND = 191
    DO_PAUSE_CONTINUE = 193
    DO_SET_REVERSE = 194
    DO_SET_ROI_LOCATION = 195
    DO_SET_ROI_WPNEXT_OFFSET = 196
    DO_SET_ROI_NONE = 197
    DO_CONTROL_VIDEO = 200
    DO_SET_ROI = 201
    DO_DIGICAM_CONFIGURE = 202
    DO_DIGICAM_CONTROL = 203
    DO_MOUNT_CONFIGURE = 204
    DO_MOUNT_CONTROL = 205
    DO_SET_CAM_TRIGG_DIST = 206
    DO_FENCE_ENABLE = 207
    DO_PARACHUTE = 208
    DO_INVERTED_FLIGHT = 210
    DO_GRIPPER = 211
    DO_AUTOTUNE_ENABLE = 212
    NAV_SET_YAW_SPEED = 213
    DO_SET_CAM_TRIGG_INTERVAL = 214
    DO_SET_RESUME_REPEAT_DIST = 215
    DO_SPRAYER = 216
    DO_SEND_SCRIPT_MESSAGE = 217
    DO_AUX_FUNCTION = 218
    DO_GUIDED_LIMITS = 222
    DO_ENGINE_CONTROL = 223
    DO_SET_MISSION_CURRENT = 224
    SET_CAMERA_MODE = 530
    SET_CAMERA_ZOOM = 531
    SET_CAMERA_FOCUS = 532
    SET_CAMERA_SOURCE = 534
    JUMP_TAG = 600
    DO_JUMP_TAG = 601
    DO_GIMBAL_MANAGER_PITCHYAW = 1000
    IMAGE_START_CAPTURE = 2000
    IMAGE_STOP_CAPTURE = 2001
    VIDEO_START_CAPTURE = 2500
    VIDEO_STOP_CAPTURE = 2501
    DO_VTOL_TRANSITION = 3000
    NAV_FENCE_RETURN_POINT = 5000
    NAV_FENCE_POLYGON_VERTEX_INCLUSION = 5001
    NAV_FENCE_POLYGON_VERTEX_EXCLUSION = 5002
    NAV_FENCE_CIRCLE_INCLUSION = 5003
    NAV_FENCE_CIRCLE_EXCLUSION = 5004
    NAV_RALLY_POINT = 5100
    DO_WINCH = 42600
    NAV_SCRIPT_TIME = 42702
    NAV_ATTITUDE_TIME = 42703


class Frame(IntEnum):
    """What an item's altitude is measured from."""

    SEA_LEVEL = 0
    NONE = 2
    HOME = 3
    TERRAIN = 10


# Each frame has a twin that differs only in how MAVLink packs the coordinates.
INTEGER_FRAMES = {5: Frame.SEA_LEVEL, 6: Frame.HOME, 11: Frame.TERRAIN}

TAKEOFFS = frozenset({Command.NAV_TAKEOFF, Command.NAV_VTOL_TAKEOFF})
TOUCHDOWNS = frozenset({Command.NAV_LAND, Command.NAV_VTOL_LAND})
LANDINGS = TOUCHDOWNS | {Command.NAV_RETURN_TO_LAUNCH}
LOITERS = frozenset(command for command in Command if command.name.startswith("NAV_LOITER"))
WAYPOINTS = frozenset({Command.NAV_WAYPOINT, Command.NAV_SPLINE_WAYPOINT})
PLACES = TAKEOFFS | WAYPOINTS | LOITERS | TOUCHDOWNS | {Command.NAV_PAYLOAD_PLACE}
"""Commands whose last three numbers are somewhere to fly."""
MOVES = PLACES | {Command.NAV_RETURN_TO_LAUNCH, Command.NAV_CONTINUE_AND_CHANGE_ALT}
"""Commands that move the aircraft."""
FENCES = frozenset(command for command in Command if command.name.startswith("NAV_FENCE"))
_PAYLOAD_WORDS = (
    "CAM",
    "IMAGE",
    "VIDEO",
    "ROI",
    "MOUNT",
    "GIMBAL",
    "RELAY",
    "SERVO",
    "GRIPPER",
    "SPRAYER",
)
PAYLOAD = frozenset(c for c in Command if any(word in c.name for word in _PAYLOAD_WORDS))
"""Commands that work a camera or other payload and leave the flight path alone."""

_NAMES = {command.value: command.name for command in Command}


def command_name(command: int) -> str:
    return _NAMES.get(command, f"command {command}")
