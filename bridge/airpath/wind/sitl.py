"""SITL's `SIM_WIND_*` parameters as a wind of Airpath's, so that every back end flies the same."""

from collections.abc import Collection, Mapping
from math import cos, radians, sin, sqrt
from typing import Any

from airpath.core.spec import validate
from airpath.wind.spec import WindSpec

PREFIX = "SIM_WIND_"
_SITL_FROM_DEG, _SITL_FULL_AT_M, _UNIFORM = 180.0, 60.0, 1
_MEAN_KEYS = {"speed_m_s", "up_m_s", "table", "changes", "measured"}


def with_sitl_wind(
    wind: WindSpec, params: Mapping[str, float], by_name: Collection[str] = ()
) -> tuple[WindSpec, list[str]]:
    """The wind to fly, and a notice if the parameters have any.

    A scenario's own wind wins over a parameter file's, and loses to parameters set `by_name`.
    """
    given = {n.removeprefix(PREFIX): v for n, v in params.items() if n.startswith(PREFIX)}
    has_own = {"SPD": bool(_MEAN_KEYS & wind.model_fields_set), "TURB": bool(wind.turbulence)}
    used = {
        name: value
        for name, value in given.items()
        if PREFIX + name in by_name or not has_own["TURB" if name == "TURB" else "SPD"]
    }
    notices = [
        f"the scenario's wind is flown, and not {PREFIX}{name} {given[name]:g}"
        for name in has_own
        if given.get(name) and name not in used
    ]
    changes = _mean(wind, used, has_own["SPD"])
    if sigma_m_s := used.get("TURB"):
        # SITL turns one horizontal gust to a random bearing, which shares it between u and v.
        level_m_s = sigma_m_s / sqrt(2)
        changes["turbulence"] = {"sigma_m_s": (level_m_s, level_m_s, sigma_m_s)}
    if not changes:
        return wind, notices
    flown = validate(WindSpec, wind.model_dump(exclude_unset=True) | changes, f"{PREFIX}*")
    where = "at every height" if flown.profile == "uniform" else "at 20 ft, and more above"
    gusts = f", with Dryden gusts of {sigma_m_s:g} m/s" if sigma_m_s else ""
    mean = f"{flown.speed_m_s:.1f} m/s from {flown.from_deg:.0f} {where}"
    return flown, [*notices, f"{PREFIX}* is flown as wind {mean}{gusts}"]


def _mean(wind: WindSpec, used: Mapping[str, float], has_own: bool) -> dict[str, Any]:
    if not (used.get("SPD") or (has_own and used.keys() & {"SPD", "DIR", "DIR_Z"})):
        return {}
    speed_m_s = used.get("SPD", wind.speed_m_s)
    from_deg = used.get("DIR", wind.from_deg if has_own else _SITL_FROM_DEG)
    changes: dict[str, Any] = {"from_deg": from_deg % 360}
    if slope_rad := radians(used.get("DIR_Z", 0)):
        speed_m_s, changes["up_m_s"] = speed_m_s * cos(slope_rad), speed_m_s * sin(slope_rad)
    if used.get("T") == _UNIFORM:
        changes["profile"] = "uniform"
    elif used.keys() & {"T", "T_ALT"}:
        # SITL's other profiles have this speed at that height; Airpath's is made to agree there.
        speed_m_s /= wind.shear(used.get("T_ALT", _SITL_FULL_AT_M))
    return changes | {"speed_m_s": speed_m_s}
