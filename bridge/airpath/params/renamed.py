"""The speeds and limits that Plane 4.5 renamed, and mostly took out of hundredths."""

from collections.abc import Mapping

# The new name, and how many of the old unit make one of the new.
_RENAMED = {
    "TRIM_ARSPD_CM": ("AIRSPEED_CRUISE", 100),
    "ARSPD_FBW_MIN": ("AIRSPEED_MIN", 1),
    "ARSPD_FBW_MAX": ("AIRSPEED_MAX", 1),
    "MIN_GNDSPD_CM": ("MIN_GROUNDSPEED", 100),
    "LIM_ROLL_CD": ("ROLL_LIMIT_DEG", 100),
    "LIM_PITCH_MAX": ("PTCH_LIM_MAX_DEG", 100),
    "LIM_PITCH_MIN": ("PTCH_LIM_MIN_DEG", 100),
    "TRIM_PITCH_CD": ("PTCH_TRIM_DEG", 100),
    "LAND_PITCH_CD": ("LAND_PITCH_DEG", 100),
    "ALT_HOLD_RTL": ("RTL_ALTITUDE", 100),
    "ALT_HOLD_FBWCM": ("CRUISE_ALT_FLOOR", 100),
}


def old_names(params: Mapping[str, float]) -> list[str]:
    """A warning with the present form of each old setting that is not also set so, or nothing."""
    wanted = {new: params[old] / per for old, (new, per) in _RENAMED.items() if old in params}
    settings = [f"{name}={value:g}" for name, value in wanted.items() if params.get(name) != value]
    if not settings:
        return []
    return [
        "some speeds and limits have their names from before Plane 4.5, which later firmware and "
        f"the built-in pilot ignore; today they are {' '.join(settings)}"
    ]
