"""The parameters that decide how ArduPilot Plane flies a mission, over its own defaults."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf

from airpath.core.errors import InputError
from airpath.mission.commands import Command
from airpath.mission.model import Item

Version = tuple[int, int]
DEFAULT_VERSION: Version = (4, 6)
NEWER: Version = (4, 7)
"""From here on a finished jump's count starts again."""

_DEFAULTS = {
    "AIRSPEED_CRUISE": 12.0,
    "AIRSPEED_MAX": 22.0,
    "AIRSPEED_MIN": 9.0,
    "ARSPD_TYPE": 1.0,
    "ARSPD_USE": 1.0,
    "GLIDE_SLOPE_MIN": 15.0,
    "LAND_FLARE_ALT": 3.0,
    "LAND_WIND_COMP": 50.0,
    "LEVEL_ROLL_LIMIT": 5.0,
    "NAVL1_DAMPING": 0.75,
    "NAVL1_PERIOD": 17.0,
    "PTCH_LIM_MAX_DEG": 20.0,
    "Q_LAND_FINAL_ALT": 6.0,
    "Q_LAND_FINAL_SPD": 0.5,
    "Q_PILOT_SPD_UP": 2.5,
    "Q_RTL_ALT": 15.0,
    "Q_RTL_ALT_MIN": 10.0,
    "Q_TRANSITION_MS": 5000.0,
    "Q_TRANS_DECEL": 2.0,
    "Q_WP_ACCEL": 100.0,
    "Q_WP_SPEED": 500.0,
    "Q_WP_SPEED_DN": 150.0,
    "Q_WP_SPEED_UP": 250.0,
    "RALLY_LIMIT_KM": 5.0,
    "ROLL_LIMIT_DEG": 45.0,
    "RTL_ALTITUDE": 100.0,
    "STALL_PREVENTION": 1.0,
    "TECS_CLMB_MAX": 5.0,
    "TECS_PITCH_MAX": 15.0,
    "TECS_SINK_MAX": 5.0,
    "TERRAIN_LOOKAHD": 2000.0,
    "TERRAIN_SPACING": 100.0,
    "THR_MAX": 100.0,
    "TRIM_THROTTLE": 45.0,
    "WP_LOITER_RAD": 60.0,
    "WP_RADIUS": 90.0,
}
"""Those that are not 0. Airpath's flights have an airspeed sensor unless told otherwise."""
_LEAST = {
    "AIRSPEED_MIN": 5.0,
    "NAVL1_DAMPING": 0.6,
    "NAVL1_PERIOD": 5.0,
    "Q_LAND_FINAL_SPD": 0.05,
    "Q_PILOT_SPD_UP": 0.1,
    "Q_TRANS_DECEL": 0.2,
    "Q_WP_ACCEL": 10.0,
    "Q_WP_SPEED": 10.0,
    "Q_WP_SPEED_DN": 10.0,
    "Q_WP_SPEED_UP": 10.0,
    "TECS_CLMB_MAX": 0.1,
    "TECS_SINK_MAX": 0.1,
}
"""Below these nothing would move, or the guidance would not settle."""

# Bits of Q_OPTIONS, MIS_OPTIONS and FLIGHT_OPTIONS.
_WING_TAKEOFF, _WING_LANDING, _TAKEOFF_FRAME, _CIRCLING_APPROACH = 1, 2, 3, 4
CONTINUE_AFTER_LANDING, _KEEP_JUMP_COUNTS = 2, 3
_AIRSPEED, _BACK_TO_CRUISE = 0, -2


def parse_version(text: str) -> Version:
    """The release in "4.7", or in a firmware's own "ArduPlane V4.6.3 (3fc7011a)"."""
    if not (found := re.search(r"(\d{1,3})\.(\d{1,3})", text)):
        raise InputError(f"firmware {text!r} is not a version such as 4.6")
    return int(found[1]), int(found[2])


@dataclass(frozen=True)
class Rules:
    params: Mapping[str, float] = field(default_factory=dict)
    """In Plane 4.6's names, whichever the version."""
    has_rotors: bool = True
    version: Version = DEFAULT_VERSION

    def __getitem__(self, name: str) -> float:
        value = self.params.get(name, _DEFAULTS.get(name, 0.0))
        return max(value, _LEAST[name]) if name in _LEAST else value

    def in_metres(self, name: str) -> float:
        """Of a parameter in centimetres."""
        return self[name] / 100

    def bit(self, name: str, number: int) -> bool:
        return bool(int(self[name]) >> number & 1)

    @property
    def continues_after_landing(self) -> bool:
        return self.bit("MIS_OPTIONS", CONTINUE_AFTER_LANDING)

    @property
    def resets_jumps(self) -> bool:
        return self.version >= NEWER and not self.bit("MIS_OPTIONS", _KEEP_JUMP_COUNTS)

    @property
    def respects_takeoff_frame(self) -> bool:
        return self.bit("Q_OPTIONS", _TAKEOFF_FRAME)

    @property
    def vtol_return_mode(self) -> int:
        return int(self["Q_RTL_MODE"]) if self.has_rotors else 0

    @property
    def uses_airspeed(self) -> bool:
        return bool(self["ARSPD_TYPE"] and self["ARSPD_USE"])

    @property
    def cruise_ias_m_s(self) -> float:
        return max(min(self["AIRSPEED_CRUISE"], self["AIRSPEED_MAX"]), self["AIRSPEED_MIN"])

    @property
    def landing_ias_m_s(self) -> float:
        given_m_s = self["TECS_LAND_ARSPD"]
        usual_m_s = (self.cruise_ias_m_s + self["AIRSPEED_MIN"]) / 2
        return max(given_m_s, self["AIRSPEED_MIN"]) if given_m_s > 0 else usual_m_s

    def stopping_m(self, speed_m_s: float) -> float:
        """The distance that ArduPilot allows for a back-transition."""
        return speed_m_s**2 / (2 * self["Q_TRANS_DECEL"])

    def on_rotors(self, item: Item) -> bool:
        """Whether a take-off or a landing is vertical."""
        bit = {Command.NAV_TAKEOFF.value: _WING_TAKEOFF, Command.NAV_LAND: _WING_LANDING}
        return self.has_rotors and not (
            item.command in bit and self.bit("Q_OPTIONS", bit[item.command])
        )

    def circles_to_land(self, item: Item) -> bool:
        """Whether a VTOL landing begins with a circle down and a turn into the wind."""
        asked = item.command == Command.NAV_VTOL_LAND and int(item.params[0]) == 1
        always = item.command != Command.NAV_LAND and self.bit("Q_OPTIONS", _CIRCLING_APPROACH)
        return asked or always

    def loiter_radius_m(self, item: Item) -> float:
        """Positive clockwise. Only the sign of a timed loiter's radius counts."""
        given_m = item.params[1 if item.command == Command.NAV_LOITER_TO_ALT else 2]
        if item.command != Command.NAV_LOITER_TIME and abs(given_m) >= 2:
            return given_m
        usual_m = self["WP_LOITER_RAD"]
        usual_m = usual_m if abs(usual_m) > 1 else _DEFAULTS["WP_LOITER_RAD"]
        return -abs(usual_m) if given_m < 0 else usual_m

    def commanded_ias_m_s(self, item: Item, cruise_m_s: float) -> float | None:
        """The airspeed that DO_CHANGE_SPEED sets, or None if it leaves the airspeed alone."""
        kind, speed_m_s = item.params[:2]
        if kind == _AIRSPEED and speed_m_s == _BACK_TO_CRUISE:
            return cruise_m_s
        low_m_s, high_m_s = self.params.get("AIRSPEED_MIN", 0), self.params.get("AIRSPEED_MAX", inf)
        allowed = speed_m_s > 0 and low_m_s <= speed_m_s <= high_m_s
        return speed_m_s if kind == _AIRSPEED and allowed else None
