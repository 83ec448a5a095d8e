"""What is flown in place of a setting that would mean something else in the simulator."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from airpath.params.features import FLAP_SETTINGS
from airpath.params.outputs import CHANNELS, MIXED_WITH_FLAPS, THROTTLES, channel_functions
from airpath.params.rangefinders import simulated_rangefinders

Params = dict[str, float]
_NO_MONITOR, _VOLTAGE_ONLY = 0, 3


class StandIn(NamedTuple):
    params: Params
    notice: str = ""
    """Empty where `not_simulated` already tells of it."""


def stand_ins(asked: Mapping[str, float], has_flaps: bool = False) -> list[StandIn]:
    """`asked` holds the hardware's parameters too: which sensors it has is part of the aircraft."""
    found = (
        _airspeed_sensor(asked),
        _battery_monitor(asked),
        _forward_only(asked),
        StandIn(*simulated_rangefinders(asked)),
        None if has_flaps else _no_flaps(asked),
    )
    return [one for one in found if one]


def _airspeed_sensor(asked: Mapping[str, float]) -> StandIn | None:
    """The one simulated sensor plays whichever of the aircraft's two is in use."""
    has_first, has_second = asked.get("ARSPD_TYPE") != 0, bool(asked.get("ARSPD2_TYPE"))
    uses_first = has_first and asked.get("ARSPD_USE") != 0
    uses_second = has_second and bool(asked.get("ARSPD2_USE"))
    if asked.get("ARSPD_ENABLE") != 0:
        if uses_second and (asked.get("ARSPD_PRIMARY") == 1 or not uses_first):
            second = {"ARSPD_USE": asked["ARSPD2_USE"], "ARSPD_RATIO": asked.get("ARSPD2_RATIO", 2)}
            return StandIn(second, "the simulated airspeed sensor takes the second one's settings")
        if uses_first:
            return None
    return StandIn(
        {"ARSPD_USE": 0.0} | ({} if has_first else {"ARSPD_TYPE": 0.0}),
        "no airspeed sensor is in use, so ArduPilot's speed follows from TRIM_THROTTLE; "
        "the trim and the built-in pilot still go by AIRSPEED_CRUISE",
    )


def _battery_monitor(asked: Mapping[str, float]) -> StandIn | None:
    """A failsafe must not save a simulated aircraft whose real one would not see its battery."""
    monitor = asked.get("BATT_MONITOR")
    if monitor not in (_NO_MONITOR, _VOLTAGE_ONLY) or asked.get("BATT2_MONITOR"):
        return None
    blind_to = "its battery" if monitor == _NO_MONITOR else "current"
    notice = f"with BATT_MONITOR {monitor:g} ArduPilot does not see {blind_to}, as on the aircraft"
    return StandIn({"BATT_MONITOR": float(monitor)}, notice)


def _forward_only(asked: Mapping[str, float]) -> StandIn | None:
    """With reverse thrust a motor stops at its channel's trim, and without it at the minimum."""
    if asked.get("THR_MIN", 0) >= 0:
        return None
    functions = channel_functions(asked)
    motors = (f"SERVO{n}" for n in CHANNELS if functions[n] in THROTTLES)
    stops = {f"{servo}_MIN": asked.get(f"{servo}_TRIM", 1500.0) for servo in motors}
    return StandIn({"THR_MIN": 0.0} | stops)


def _no_flaps(asked: Mapping[str, float]) -> StandIn | None:
    """One channel of a pair drives the model, which would take its share of flap for roll."""
    if MIXED_WITH_FLAPS.isdisjoint(channel_functions(asked).values()):
        return None
    flaps = filter(re.compile(FLAP_SETTINGS).fullmatch, asked)
    return StandIn(dict.fromkeys((*flaps, "DSPOILR_RUD_RATE"), 0.0))
