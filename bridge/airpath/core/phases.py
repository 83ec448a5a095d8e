"""The phases of a flight, by what carries the weight and how high above the ground it is.

One rule serves a flight as it happens and a log afterwards. It reads no attitude and names no
motor, so a new kind of vehicle only has to say how it is supported.
"""

from math import inf
from typing import Literal, NamedTuple

Phase = Literal["ground", "hover", "transition", "cruise", "landing"]

OPEN_THROTTLE = 0.3
"""A forward throttle that is more than a nudge."""
AIRBORNE_M = 0.25

_BOUNCE_S = 3.0
# A descent on the rotors is a landing once it has lost this much, or this share of a low hover.
_DESCENT_M, _DESCENT_SHARE = 2.0, 0.3
# On the wing it must have lost this much, and be this low.
_GLIDE_M, _APPROACH_M = 3.0, 10.0
# Braking and gusts lift an aircraft, so after a back-transition only a real climb undoes a landing.
_CLIMB_AWAY_M = 10.0
# A tailsitter trades its speed for more height than that, within this time of leaving the wing.
_ZOOM_S = 6.0


class Support(NamedTuple):
    """How an aircraft is held up at one moment."""

    time_s: float
    on_ground: bool
    height_agl_m: float
    on_wing: bool
    """The wing alone carries the weight."""
    making_for_wing: bool = False
    """It is gathering speed to fly on the wing."""
    leaving_wing: bool = False
    """Its rotors are there to stop it or hold it, not to assist the wing."""


class PhaseTracker:
    def __init__(self, hovers: bool) -> None:
        self.phase: Phase = "ground"
        self.on_wing = False
        """In the air with the wing alone carrying it, and not merely between two bursts of lift."""
        self._hovers = hovers
        self._highest_m = self._lowest_m = 0.0
        self._climb_away_m = 0.0
        self._landing_until_s = self._zoom_ends_s = 0.0

    def step(self, now: Support) -> Phase:
        self._highest_m = max(self._highest_m, now.height_agl_m)
        self._lowest_m = min(
            inf if now.time_s < self._zoom_ends_s else self._lowest_m, now.height_agl_m
        )
        if self.phase == "landing":
            self._landing_until_s = now.time_s + _BOUNCE_S
        if (phase := self._next(now)) != self.phase:
            self.phase, self._highest_m, self._lowest_m = phase, now.height_agl_m, now.height_agl_m
        self.on_wing = now.on_wing and (phase == "cruise" if self._hovers else phase != "ground")
        return phase

    def _next(self, now: Support) -> Phase:
        phase, height_m = self.phase, now.height_agl_m
        if now.on_ground or (phase == "ground" and height_m < AIRBORNE_M):
            return "ground"
        if phase == "ground" and now.time_s < self._landing_until_s:
            return self._land(_DESCENT_M)
        lost_m = self._highest_m - height_m
        climbing_away = height_m > self._lowest_m + self._climb_away_m
        if not self._hovers:
            if phase == "landing":
                return "cruise" if climbing_away else phase
            is_approach = phase == "cruise" and lost_m > _GLIDE_M and height_m < _APPROACH_M
            return self._land(_GLIDE_M) if is_approach else "cruise"
        if phase in ("transition", "cruise"):
            if now.on_wing:
                return "cruise"
            if not now.leaving_wing:
                return phase
            self._zoom_ends_s = now.time_s + _ZOOM_S
            return self._land(_CLIMB_AWAY_M)
        # In a wind the rotors can idle for a moment with the air still moving past.
        if now.on_wing and not now.leaving_wing:
            return "cruise"
        if now.making_for_wing:
            return "transition"
        if phase == "landing":
            return "hover" if climbing_away else phase
        descent_m = max(min(_DESCENT_M, _DESCENT_SHARE * self._highest_m), AIRBORNE_M)
        return self._land(descent_m / 2) if phase == "hover" and lost_m > descent_m else "hover"

    def _land(self, climb_away_m: float) -> Phase:
        self._climb_away_m = climb_away_m
        return "landing"
