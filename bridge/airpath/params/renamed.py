"""Parameters that ArduPilot has renamed, many into other units.

The firmware converts only what its storage holds, never a file. Airpath works in Plane 4.6's
names, and gives SITL the later ones as well: each release ignores those that it does not know.
"""

from collections.abc import Mapping

# Each other name, with 4.6's and how many of the other's units make one of 4.6's.
Renames = dict[str, tuple[str, float]]


def _terms(other: str, ours: str, terms: str, per: float = 1) -> Renames:
    return {other + term: (ours + term, per) for term in terms.split()}


_BEFORE_4_5: Renames = {
    "TRIM_ARSPD_CM": ("AIRSPEED_CRUISE", 100),
    "ARSPD_FBW_MIN": ("AIRSPEED_MIN", 1),
    "ARSPD_FBW_MAX": ("AIRSPEED_MAX", 1),
    "LIM_ROLL_CD": ("ROLL_LIMIT_DEG", 100),
    "Q_VELZ_MAX": ("Q_PILOT_SPD_UP", 100),
    "Q_VELZ_MAX_DN": ("Q_PILOT_SPD_DN", 100),
    "Q_ACCEL_Z": ("Q_PILOT_ACCEL_Z", 100),
    "Q_LAND_SPEED": ("Q_LAND_FINAL_SPD", 100),
    "ALT_HOLD_RTL": ("RTL_ALTITUDE", 100),
    "LIM_PITCH_MAX": ("PTCH_LIM_MAX_DEG", 100),
    "LIM_PITCH_MIN": ("PTCH_LIM_MIN_DEG", 100),
    "TRIM_PITCH_CD": ("PTCH_TRIM_DEG", 100),
    "LAND_PITCH_CD": ("LAND_PITCH_DEG", 100),
    "MIN_GNDSPD_CM": ("MIN_GROUNDSPEED", 100),
    "ALT_HOLD_FBWCM": ("CRUISE_ALT_FLOOR", 100),
}
_SAME_UNITS = {
    "Q_YAW_RATE_MAX": "Q_PLT_Y_RATE",
    "Q_WVANE_MINROLL": "Q_WVANE_ANG_MIN",
    "Q_TAILSIT_THSCMX": "Q_TAILSIT_GSCMAX",
    "Q_TILT_RATE": "Q_TILT_RATE_UP",
    "Q_THR_MIN_PWM": "Q_M_PWM_MIN",
    "Q_THR_MAX_PWM": "Q_M_PWM_MAX",
    "Q_A_RAT_RLL_FILT": "Q_A_RAT_RLL_FLTD",
    "Q_A_RAT_PIT_FILT": "Q_A_RAT_PIT_FLTD",
    "Q_A_RAT_YAW_FILT": "Q_A_RAT_YAW_FLTE",
    "Q_P_ACCZ_FILT": "Q_P_ACCZ_FLTD",
    "Q_P_VELXY_FILT": "Q_P_VELXY_FLTE",
    "Q_P_VELXY_D_FILT": "Q_P_VELXY_FLTD",
    "Q_PZ_P": "Q_P_POSZ_P",
    "Q_PXY_P": "Q_P_POSXY_P",
    "Q_VZ_P": "Q_P_VELZ_P",
    "Q_VXY_FILT_HZ": "Q_P_VELXY_FLTE",
    "Q_AZ_FILT": "Q_P_ACCZ_FLTD",
    "Q_WP_LOIT_SPEED": "Q_LOIT_SPEED",
    "Q_WP_LOIT_JERK": "Q_LOIT_BRK_JERK",
    "Q_WP_LOIT_MAXA": "Q_LOIT_ACC_MAX",
    "Q_WP_LOIT_MINA": "Q_LOIT_BRK_ACCEL",
    "FENCE_MINALT": "FENCE_ALT_MIN",
    "FENCE_MAXALT": "FENCE_ALT_MAX",
    "FENCE_RETALT": "FENCE_RET_ALT",
    "FS_BATT_VOLTAGE": "BATT_LOW_VOLT",
    "FS_BATT_MAH": "BATT_LOW_MAH",
    "BATT_LOW_TYPE": "BATT_FS_VOLTSRC",
    "ARMING_MIN_VOLT": "BATT_ARM_VOLT",
    "ARMING_VOLT_MIN": "BATT_ARM_VOLT",
}
EARLIER: Renames = {
    **_BEFORE_4_5,
    **{old: (new, 1) for old, new in _SAME_UNITS.items()},
    **_terms("Q_VXY_", "Q_P_VELXY_", "P I IMAX"),
    **_terms("Q_AZ_", "Q_P_ACCZ_", "P I D IMAX FF"),
    **_terms("RNGFND_", "RNGFND1_", "TYPE MIN_CM MAX_CM GNDCLEAR ORIENT POS_X POS_Y POS_Z"),
}
LATER: Renames = {
    "Q_WP_SPD": ("Q_WP_SPEED", 0.01),
    "Q_WP_SPD_UP": ("Q_WP_SPEED_UP", 0.01),
    "Q_WP_SPD_DN": ("Q_WP_SPEED_DN", 0.01),
    "Q_WP_RADIUS_M": ("Q_WP_RADIUS", 0.01),
    "Q_WP_ACC": ("Q_WP_ACCEL", 0.01),
    "Q_WP_ACC_Z": ("Q_WP_ACCEL_Z", 0.01),
    "Q_WP_ACC_CNR": ("Q_WP_ACCEL_C", 0.01),
    "Q_LOIT_SPEED_MS": ("Q_LOIT_SPEED", 0.01),
    "Q_LOIT_ACC_MAX_M": ("Q_LOIT_ACC_MAX", 0.01),
    "Q_LOIT_BRK_ACC_M": ("Q_LOIT_BRK_ACCEL", 0.01),
    "Q_LOIT_BRK_JRK_M": ("Q_LOIT_BRK_JERK", 0.01),
    "Q_A_ANGLE_MAX": ("Q_ANGLE_MAX", 0.01),
    "Q_A_RATE_WPY_MAX": ("Q_A_SLEW_YAW", 0.01),
    **_terms("Q_A_ACC_", "Q_A_ACCEL_", "R_MAX P_MAX Y_MAX", 0.01),
    **_terms("Q_P_D_ACC_", "Q_P_ACCZ_", "P I D", 0.1),
    **_terms("Q_P_D_ACC_", "Q_P_ACCZ_", "IMAX", 0.001),
    **_terms("Q_P_D_ACC_", "Q_P_ACCZ_", "FF D_FF FLTT FLTE FLTD SMAX PDMX NEF NTF"),
    **_terms("Q_P_D_VEL_", "Q_P_VELZ_", "P I D FF FLTE FLTD"),
    **_terms("Q_P_D_VEL_", "Q_P_VELZ_", "IMAX", 0.01),
    **_terms("Q_P_NE_VEL_", "Q_P_VELXY_", "P I D FF FLTE FLTD"),
    **_terms("Q_P_NE_VEL_", "Q_P_VELXY_", "IMAX", 0.01),
    "Q_P_D_POS_P": ("Q_P_POSZ_P", 1),
    "Q_P_NE_POS_P": ("Q_P_POSXY_P", 1),
    "Q_P_JERK_D": ("Q_P_JERK_Z", 1),
    "Q_P_JERK_NE": ("Q_P_JERK_XY", 1),
    "ALT_SLOPE_MIN": ("GLIDE_SLOPE_MIN", 1),
    "ALT_SLOPE_MAXHGT": ("GLIDE_SLOPE_THR", 1),
    **{
        f"RNGFND{number}_{new}": (f"RNGFND{number}_{ours}", 0.01)
        for number in "123456789A"
        for new, ours in (("MIN", "MIN_CM"), ("MAX", "MAX_CM"), ("GNDCLR", "GNDCLEAR"))
    },
    "EK2_FLOW_MAX": ("EK2_MAX_FLOW", 1),
    "EK3_FLOW_MAX": ("EK3_MAX_FLOW", 1),
}
# The pairs of names of which a firmware knows one.
TWINS = {new: ours for new, (ours, _) in LATER.items()}
TWINS |= {ours: new for new, ours in TWINS.items()}


def is_before_4_5(params: Mapping[str, float]) -> bool:
    return not _BEFORE_4_5.keys().isdisjoint(params)


def renamed(params: Mapping[str, float], names: Renames) -> dict[str, float]:
    """What `params` has under these other names, in 4.6's names and units."""
    return {
        ours: _tidy(params[name] / per) for name, (ours, per) in names.items() if name in params
    }


def with_later_names(params: Mapping[str, float]) -> dict[str, float]:
    """Parameters in 4.6's names, followed by the same as 4.7 and later spell them."""
    later = {
        name: _tidy(params[ours] * per) for name, (ours, per) in LATER.items() if ours in params
    }
    return {**params, **later}


def _tidy(value: float) -> float:
    return float(f"{value:.12g}")
