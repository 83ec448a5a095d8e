"""Climbs, descents and moves on the lift rotors."""

from cmath import phase
from math import radians, sqrt

from airpath.mission.route.point import STEP_S, Point, Segment, Segments, clamp, ramp, unit
from airpath.mission.route.wing import assisted_climb_m_s, rotor_effort

# ArduPilot's own.
_NEAR_M, _NEAR_M_S = 10.0, 3.0
_SLOWING_OVER_M = 6.0
_OFF_THE_NOSE_RAD = radians(45)
# Read from simulated flights of ArduPlane 4.6.
_SPOOL_S = 0.5
"""What starting, and stopping, the rotors adds to the time at hover power."""
_SETTLING_S_PER_M_S = 0.8
_HARDEST_BRAKING_M_S2 = 3.0

_LONGEST_DROP_M = 2.0
_STRONG_WIND = 0.6
"""Of `AIRSPEED_MIN`."""


class Rotorborne:
    def __init__(self, point: Point) -> None:
        self._point, self._rules = point, point.rules

    def hold(self, seconds: float, climb_m_s: float = 0.0) -> Segments:
        point = self._point
        point.stage, point.velocity_m_s, point.bank_rad = "rotors", 0j, 0.0
        point.eas_m_s = abs(point.wind_m_s) / point.tas_ratio
        if point.eas_m_s > _STRONG_WIND * point.eas_near_cruise(self._rules["AIRSPEED_MIN"]):
            point.caution(
                "wind",
                f"hovers in {abs(point.wind_m_s):.0f} m/s of wind or more, which pushes hard on "
                "the wing: it may be blown off its spot and use more energy than predicted",
            )
        if seconds > 0:
            yield point.move(climb_m_s, 1.0, seconds=seconds)

    def climb(self, height_m: float) -> Segments:
        point, speed_m_s = self._point, self._rules.in_metres("Q_WP_SPEED_UP")
        if point.stage == "ground" and height_m > point.height_m:
            yield from self.hold(_SPOOL_S)
        elif point.stage not in ("ground", "rotors") and height_m > point.height_m:
            stopping_m = abs(point.velocity_m_s) ** 2 / (2 * _HARDEST_BRAKING_M_S2)
            yield from self.stop_at(point.spot_m + unit(point.velocity_m_s) * stopping_m)
        while (rise_m := height_m - point.height_m) > 1e-6:
            yield from self.hold(min(rise_m, 2 * _LONGEST_DROP_M) / speed_m_s, speed_m_s)

    def descend(self, height_m: float, taken_as_ground_m: float) -> Segments:
        """It slows for the last of the way to where ArduPilot takes the ground to be."""
        point, rules = self._point, self._rules
        slow_m_s, fast_m_s = rules["Q_LAND_FINAL_SPD"], rules.in_metres("Q_WP_SPEED_DN")
        final_m = taken_as_ground_m + rules["Q_LAND_FINAL_ALT"]
        point.kind = "landing"
        while (drop_m := point.height_m - height_m) > 1e-6:
            slowing = final_m < point.height_m < final_m + _SLOWING_OVER_M + _LONGEST_DROP_M
            drop_m = min(drop_m, _LONGEST_DROP_M / 4 if slowing else _LONGEST_DROP_M)
            high = ramp(point.height_m - drop_m / 2, final_m, final_m + _SLOWING_OVER_M)
            sink_m_s = slow_m_s + (fast_m_s - slow_m_s) * high
            yield from self.hold(drop_m / sink_m_s, -sink_m_s)
        if point.clearance_m < 1e-3:
            yield from self.hold(_SPOOL_S)
            point.stage = "ground"

    def waypoint(self, spot_m: complex, height_m: float) -> Segments:
        """At `Q_WP_SPEED`, slowing for the end."""
        point, rules = self._point, self._rules
        while (away_m := abs(spot_m - point.spot_m)) > 2.0:
            fastest_m_s = min(
                rules.in_metres("Q_WP_SPEED"), sqrt(2 * rules.in_metres("Q_WP_ACCEL") * away_m)
            )
            slow = abs(point.velocity_m_s) <= rules.in_metres("Q_WP_SPEED")
            most_m_s2 = rules.in_metres("Q_WP_ACCEL") if slow else _HARDEST_BRAKING_M_S2
            climb_m_s = assisted_climb_m_s(point, height_m)
            yield self._step(spot_m, min(fastest_m_s, away_m / STEP_S), most_m_s2, climb_m_s)
            point.heading = unit(spot_m - point.spot_m, point.heading)

    def stop_at(self, spot_m: complex, height_m: float | None = None) -> Segments:
        """Brake along `Q_TRANS_DECEL` to a hover over a spot, keeping the height unless given one.

        Once it is slow, past the spot or not facing it, it goes on at `Q_WP_SPEED` at most.
        """
        point, rules = self._point, self._rules
        usual_m_s, slowing_m_s2 = max(rules.in_metres("Q_WP_SPEED"), 1.0), rules["Q_TRANS_DECEL"]
        limit_m_s = max(abs(point.velocity_m_s), 2 * usual_m_s)
        while (away_m := abs(spot_m - point.spot_m)) > _NEAR_M or (
            abs(point.velocity_m_s) > 3 * _NEAR_M_S
        ):
            off_rad = abs(phase(unit(spot_m - point.spot_m) / point.heading))
            if abs(point.velocity_m_s) < usual_m_s or off_rad > _OFF_THE_NOSE_RAD:
                limit_m_s = usual_m_s
            speed_m_s = _NEAR_M_S + sqrt(2 * slowing_m_s2 * max(away_m - _NEAR_M, 0.0))
            most_m_s2 = max(_HARDEST_BRAKING_M_S2, slowing_m_s2)
            yield self._step(spot_m, min(speed_m_s, limit_m_s), most_m_s2, self._rate(height_m))
        seconds = _SETTLING_S_PER_M_S * abs(point.velocity_m_s)
        point.spot_m = spot_m
        yield from self.hold(seconds, self._rate(height_m, seconds))

    def change_height(self, height_m: float) -> Segments:
        while abs(height_m - self._point.height_m) > 1e-6:
            yield from self.hold(STEP_S, self._rate(height_m))

    def _rate(self, height_m: float | None, seconds: float = STEP_S) -> float:
        if height_m is None or not seconds:
            return 0.0
        up_m_s = self._rules["Q_PILOT_SPD_UP"]
        down_m_s = abs(self._rules["Q_PILOT_SPD_DN"]) or up_m_s
        return clamp((height_m - self._point.height_m) / seconds, -down_m_s, up_m_s)

    def _step(
        self, spot_m: complex, speed_m_s: float, most_m_s2: float, climb_m_s: float
    ) -> Segment:
        point = self._point
        change_m_s = unit(spot_m - point.spot_m) * speed_m_s - point.velocity_m_s
        point.velocity_m_s += unit(change_m_s) * min(abs(change_m_s), most_m_s2 * STEP_S)
        point.stage, point.bank_rad = "rotors", 0.0
        point.eas_m_s = abs(point.velocity_m_s - point.wind_m_s) / point.tas_ratio
        # Only a nose-up aircraft, as when it brakes, has the wing's help.
        braking = (change_m_s / unit(point.velocity_m_s)).real < -0.1
        return point.move(climb_m_s, rotor_effort(point) if braking else 1.0)
