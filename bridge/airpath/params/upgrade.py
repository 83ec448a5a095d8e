"""A file from any Plane release in 4.6's terms, as upgrading the board would leave it."""

from collections.abc import Mapping

from airpath.params.renamed import EARLIER, LATER, is_before_4_5, renamed

Params = dict[str, float]

_OLD_GAINS = {"P": 1.0, "I": 0.3, "D": 0.08, "FF": 0.0, "IMAX": 3000.0}
_TIME_CONSTANT_S, _FULL_TRAVEL_CD = 0.5, 4500
_NOTCH_TERMS = ("ENABLE", "ATT", "FREQ", "BW")
# Guided, guided with the pilot's throttle, and return. Any other old action only reports.
_FENCE_ACTIONS = {1.0: 6.0, 3.0: 7.0, 4.0: 1.0}
_FENCE_CEILING, _FENCE_POLYGON, _FENCE_FLOOR = 1, 4, 8
_REPLACED = {
    *EARLIER,
    *LATER,
    *(f"{axis}2SRV_{term}" for axis in ("RLL", "PTCH") for term in _OLD_GAINS),
    *(f"INS_NOTCH_{term}" for term in _NOTCH_TERMS),
}
_SHOWN = 12


def upgrade(params: Mapping[str, float]) -> tuple[Params, Params]:
    """The parameters, and those among them that were worked out from older ones.

    As in the firmware, a newer name wins over an older one.
    """
    given = {name: value for name, value in params.items() if name not in _REPLACED}
    given |= renamed(params, LATER)
    found = renamed(params, EARLIER) | _wing_gains(params) | _notch(params)
    # These two were 0, for unset, while the old pair was in use.
    unset = {name for name in ("Q_M_PWM_MIN", "Q_M_PWM_MAX") if given.get(name) == 0}
    found = {name: value for name, value in found.items() if name not in given or name in unset}
    found |= _fence(params)
    if is_before_4_5(params) and params.get("Q_ASSIST_SPEED") == 0:
        found["Q_ASSIST_SPEED"] = -1.0  # 0 meant off, and from 4.5 on it stops arming.
    return given | found, found


def old_names(params: Mapping[str, float]) -> list[str]:
    """A notice with the present form of each old setting, or nothing."""
    return conversion_notice(upgrade(params)[1])


def conversion_notice(converted: Mapping[str, float]) -> list[str]:
    settings = [f"{name}={value:g}" for name, value in converted.items()]
    if not settings:
        return []
    more = f" and {len(settings) - _SHOWN} more (see `airpath params FILE`)"
    return [
        "parameters from older firmware are converted, as an upgrade would convert them; today "
        f"they are {' '.join(settings[:_SHOWN])}{more if settings[_SHOWN:] else ''}"
    ]


def _wing_gains(params: Mapping[str, float]) -> Params:
    """Before 4.1, roll and pitch had one controller each for angle and rate together."""
    gains: Params = {}
    for axis in ("RLL", "PTCH"):
        usual = {f"{axis}2SRV_{term}": value for term, value in _OLD_GAINS.items()}
        if f"{axis}_RATE_FF" in params or params.keys().isdisjoint(usual):
            continue
        p, i, d, ff, imax = (params.get(name, value) for name, value in usual.items())
        lag_s = params.get(f"{axis}2SRV_TCONST", _TIME_CONSTANT_S)
        terms = {
            "FF": ff + max((p - i * lag_s) * lag_s - d, 0.0),
            "P": d,
            "I": i * lag_s,
            "D": 0.0,
            "IMAX": imax / _FULL_TRAVEL_CD,
        }
        gains |= {f"{axis}_RATE_{term}": round(value, 7) for term, value in terms.items()}
    return gains


def _notch(params: Mapping[str, float]) -> Params:
    """The fixed notch became the second harmonic one, held still."""
    if not params.get("INS_NOTCH_ENABLE"):
        return {}
    names = {f"INS_NOTCH_{term}": (f"INS_HNTC2_{term}", 1.0) for term in _NOTCH_TERMS}
    return renamed(params, names) | {"INS_HNTC2_MODE": 0.0, "INS_HNTC2_HMNCS": 1.0}


def _fence(params: Mapping[str, float]) -> Params:
    """Before 4.1 Plane had a fence of its own, with other numbers for its actions."""
    is_old = any(f"FENCE_{name}" in params for name in ("MINALT", "MAXALT", "RETALT", "CHANNEL"))
    if not is_old or "FENCE_TYPE" in params:
        return {}
    floor, ceiling = bool(params.get("FENCE_MINALT")), bool(params.get("FENCE_MAXALT"))
    fence = {"FENCE_TYPE": float(_FENCE_POLYGON + floor * _FENCE_FLOOR + ceiling * _FENCE_CEILING)}
    if (action := params.get("FENCE_ACTION")) is not None:
        fence["FENCE_ACTION"] = _FENCE_ACTIONS.get(action, 0.0)
        is_used = bool(action and params.get("FENCE_TOTAL"))
        fence["FENCE_ENABLE"] = params.get("FENCE_ENABLE", float(is_used))
    return fence
