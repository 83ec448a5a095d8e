"""What a real aircraft's parameters turn on that Airpath does not simulate.

Once a feature is simulated, delete its row here and let its names through in `hardware.py`.
"""

import re
from collections.abc import Callable, Mapping

from airpath.params.hardware import NOTCH_MODE, NOTCH_MODES_WITHOUT_SENSORS

_Test = Callable[[float], bool]
_FUNCTION = r"SERVO\d+_FUNCTION"
_FLAPS, _AIRBRAKES, _STEERING, _SPLIT_SURFACES = (2, 3), (110,), (26,), (16, 17, 86, 87)
FLAP_SETTINGS = r"FLAP_\d_PERCNT|TKOFF_FLAP_PCNT|LAND_FLAP_PERCNT"


def _among(*values: float) -> _Test:
    return lambda value: value in values


def _other_than(*values: float) -> _Test:
    return lambda value: value not in values


# The feature, the names that may turn it on, and the values that do.
_FEATURES: tuple[tuple[str, str, _Test], ...] = (
    ("Lua scripts", "SCR_ENABLE", bool),
    ("terrain following, which needs --terrain", "TERRAIN_FOLLOW", bool),
    ("flaps", FLAP_SETTINGS, bool),
    ("flaps", _FUNCTION, _among(*_FLAPS)),
    ("airbrakes", _FUNCTION, _among(*_AIRBRAKES)),
    ("differential spoilers", _FUNCTION, _among(*_SPLIT_SURFACES)),
    ("ground steering", _FUNCTION, _among(*_STEERING)),
    ("retractable gear", "LGR_ENABLE", bool),
    ("reverse thrust", "THR_MIN", lambda value: value < 0),
    ("a combustion engine", "ICE_ENABLE|EFI_TYPE", bool),
    ("a generator", "GEN_TYPE", bool),
    ("a second battery monitor", "BATT[2-9A-G]_MONITOR|Q_M_BAT_IDX|FWD_BAT_IDX", bool),
    ("a second airspeed sensor", r"ARSPD\d_TYPE", bool),
    ("a notch that follows rpm or an FFT", NOTCH_MODE, _other_than(*NOTCH_MODES_WITHOUT_SENSORS)),
    ("the rpm check at take-off", "Q_TKOFF_RPM_M..", bool),
    ("launch detection", "TKOFF_THR_MIN(ACC|SPD)", bool),
    ("an estimator other than EKF3", "AHRS_EKF_TYPE", _other_than(3)),
    ("heading from GPS or no compass", "EK3_SRC1_YAW|COMPASS_ENABLE", _other_than(1)),
    ("height from other than the barometer", "EK3_SRC1_POSZ", _other_than(1)),
    ("optical flow, beacons or vision", "FLOW_TYPE|BCN_TYPE|VISO_TYPE", bool),
    ("precision landing with no dock beacon", "PLND_ENABLED", bool),
    ("a parachute", "CHUTE_ENABLED", bool),
    ("a gripper", "GRIP_ENABLE", bool),
    ("the advanced failsafe", "AFS_ENABLE", bool),
    ("avoiding other aircraft", "AVD_ENABLE", bool),
    ("thermals", "SOAR_ENABLE", bool),
    ("skipping arming checks", "ARMING_CHECK", lambda value: not int(value) & 1),
    ("skipping arming checks", "ARMING_SKIPCHK", bool),
    ("the mixers from before Plane 3.8", "(ELEVON|VTAIL|FLAPERON)_OUTPUT|ELEVON_MIXING", bool),
)


def not_simulated(params: Mapping[str, float]) -> dict[str, str]:
    """Each such feature that is in use, with the first setting that shows it."""
    found: dict[str, str] = {}
    for feature, pattern, is_on in _FEATURES:
        for name in filter(re.compile(pattern).fullmatch, params):
            if is_on(params[name]):
                found.setdefault(feature, f"{name} {params[name]:g}")
    return found
