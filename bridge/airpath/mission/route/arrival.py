"""From the wing to a hover over the landing spot: the approach, the airbrake and the circle."""

from cmath import phase
from collections.abc import Callable
from math import degrees, radians, sin, sqrt

from airpath.core.units import GRAVITY_M_S2
from airpath.mission.route import guidance
from airpath.mission.route.point import Point, Segments, ramp, unit
from airpath.mission.route.rotorborne import Rotorborne
from airpath.mission.route.wingborne import Line, Wingborne

_NO_APPROACH = 16
_BRAKES_EARLY_S, _LEAST_AIRBRAKE_S = 2.0, 1.0
_SLOWS_FROM_S, _SLOW_BY_S = 60.0, 20.0
_OFF_COURSE_RAD, _LINED_UP_RAD, _BREAK_OUT_RAD = radians(60), radians(30), radians(10)
_GENTLE_TURN_RAD = radians(45)
_LONG_CRAWL_S = 30.0
# Read from simulated flights of ArduPlane 4.6. The zoom is in heights of the speed's own energy.
_ZOOM, _PULL_UP_S, _PULL_UP_SPEED, _PULL_UP_EFFORT = 1.5, 3.0, 0.6, 0.9


class Arrival:
    def __init__(self, point: Point, wingborne: Wingborne, rotors: Rotorborne) -> None:
        self._point, self._rules = point, point.rules
        self._wingborne, self._rotors = wingborne, rotors

    def come_to_hover(
        self,
        line: Line,
        hover_height_m: float | None = None,
        height_m: Callable[[float], float] | None = None,
    ) -> Segments:
        """`height_m` is the approach's, by the distance to go; left out, the height is kept."""
        point, rules, spot_m = self._point, self._rules, line.end_m
        away_m, kept_m = abs(spot_m - point.spot_m), point.height_m
        if not (rules.bit("Q_OPTIONS", _NO_APPROACH) or away_m < rules["Q_APPROACH_DIST"]):
            if away_m >= 1.5 * self._rules.stopping_m(rules.cruise_ias_m_s):
                yield from self._approach(line, height_m or (lambda _: kept_m))
            if point.stage == "wing" and not rules["Q_TAILSIT_ENABLE"]:
                yield from self._airbrake(line)
        if point.stage == "wing" and rules["Q_TAILSIT_ENABLE"]:
            yield from self._pull_up()
        was_flying, began_s = point.stage not in ("ground", "rotors"), point.time_s
        yield from self._rotors.stop_at(spot_m, hover_height_m)
        if was_flying and (spent_s := point.time_s - began_s) > _LONG_CRAWL_S:
            point.caution(
                "crawl", f"is reached on the rotors, which takes {spent_s:.0f} s at hover power"
            )

    def judge(self, line: Line) -> None:
        """Warn if the last leg leaves no room to turn onto it and then to stop."""
        point, wing = self._point, self._wingborne.wing
        if point.stage != "wing":
            return
        length_m, direction = abs(line.end_m - line.start_m), unit(line.end_m - line.start_m)
        eas_m_s = point.eas_near_cruise(self._rules.cruise_ias_m_s)
        # A headwind may drop, so it is not counted on.
        speed_m_s = max(wing.ground_speed_m_s(direction, eas_m_s), eas_m_s * point.tas_ratio)
        needed_m = self._rules.stopping_m(speed_m_s) + _BRAKES_EARLY_S * speed_m_s
        turn_rad = abs(phase(direction / unit(point.velocity_m_s))) if length_m else 0.0
        fault = "too short an approach"
        if turn_rad > _GENTLE_TURN_RAD:
            fault = f"too sharp an approach, after a turn of {degrees(turn_rad):.0f} deg"
            # It slows for the approach, and a slow aircraft may bank less.
            speeds_m_s = (eas_m_s, point.eas_near_cruise(self._rules.landing_ias_m_s))
            turning_m = 2 * max(map(wing.turn_radius_m, speeds_m_s)) + guidance.look_ahead_m(point)
            needed_m += turning_m * sin(turn_rad / 2) ** 2
        if length_m < needed_m:
            point.caution(
                "approach",
                f"has {fault}: its leg is {length_m:.0f} m and needs about {needed_m:.0f} m. It "
                'may overshoot ("VTOL Overshoot") and use more energy than predicted',
            )

    def circle_down(self, line: Line, lower_to_m: float | None = None) -> Segments:
        """Circle the spot down to the line's height, then turn in towards it against the wind."""
        point, rules, wingborne, spot_m = self._point, self._rules, self._wingborne, line.end_m
        radius_m = rules["Q_FW_LND_APR_RAD"] or rules["WP_LOITER_RAD"]
        line.tracked = False
        yield from wingborne.join_circle(line, radius_m)
        line.end_height_m = line.end_height_m if lower_to_m is None else lower_to_m
        yield from wingborne.circle_to_height(line, radius_m)
        upwind = unit(-point.wind_m_s, -1)
        across = upwind * (-1j if radius_m > 0 else 1j)
        yield from wingborne.circle(
            line, radius_m, lambda _: abs(phase(point.heading / across)) < _BREAK_OUT_RAD
        )
        eas_m_s = point.eas_near_cruise(rules["TECS_LAND_ARSPD"])
        eas_m_s = eas_m_s if eas_m_s > 0 else point.eas_near_cruise(rules.cruise_ias_m_s)
        while True:
            to_go_m = ((spot_m - point.spot_m) / upwind).real
            off_rad = abs(phase(unit(spot_m - point.spot_m) / unit(point.velocity_m_s)))
            close = off_rad < _LINED_UP_RAD or to_go_m < abs(radius_m) / 2
            if close and to_go_m <= self._rules.stopping_m(abs(point.velocity_m_s)):
                break
            sideways_m_s2 = guidance.along_line(point, spot_m - 1000 * upwind, spot_m)
            yield wingborne.wing.step(sideways_m_s2, line.end_height_m, eas_m_s)
        line.start_m = point.spot_m

    def _approach(self, line: Line, height_m: Callable[[float], float]) -> Segments:
        point, rules, wing = self._point, self._rules, self._wingborne.wing
        cruise_m_s, slow_m_s = rules.cruise_ias_m_s, rules.landing_ias_m_s
        while True:
            away_m, speed_m_s = abs(line.end_m - point.spot_m), abs(point.velocity_m_s)
            if away_m < self._rules.stopping_m(speed_m_s) + _BRAKES_EARLY_S * speed_m_s:
                return
            to_go_s = (away_m - self._rules.stopping_m(slow_m_s)) / max(slow_m_s, 5.0)
            ias_m_s = slow_m_s + (cruise_m_s - slow_m_s) * ramp(to_go_s, _SLOW_BY_S, _SLOWS_FROM_S)
            eas_m_s = point.eas_near_cruise(ias_m_s)
            wing.check_headway(unit(line.end_m - point.spot_m), eas_m_s)
            yield wing.step(line.steer(point), height_m(away_m), eas_m_s)

    def _pull_up(self) -> Segments:
        """A tailsitter loses its speed by climbing, at hover throttle."""
        point = self._point
        rise_m = _ZOOM * (point.eas_m_s * point.tas_ratio) ** 2 / (2 * GRAVITY_M_S2)
        point.velocity_m_s *= _PULL_UP_SPEED
        point.stage, point.bank_rad = "rotors", 0.0
        yield point.move(rise_m / _PULL_UP_S, _PULL_UP_EFFORT, seconds=_PULL_UP_S)

    def _airbrake(self, line: Line) -> Segments:
        """At `AIRSPEED_MIN` with the rotors running, while the speed suits the distance."""
        point, rules, began_s = self._point, self._rules, self._point.time_s
        eas_m_s, height_m = point.eas_near_cruise(rules["AIRSPEED_MIN"]), point.height_m
        while True:
            to_go_m, speed_m_s = line.end_m - point.spot_m, abs(point.velocity_m_s)
            wanted_m_s = sqrt(2 * rules["Q_TRANS_DECEL"] * abs(to_go_m))
            wanted_m_s = min(wanted_m_s, rules.landing_ias_m_s * point.tas_ratio)
            suits = wanted_m_s / 2 <= speed_m_s <= max(1.2 * wanted_m_s, wanted_m_s + 2)
            on_course = abs(phase(unit(to_go_m) / unit(point.velocity_m_s))) <= _OFF_COURSE_RAD
            if point.time_s - began_s >= _LEAST_AIRBRAKE_S and not (suits and on_course):
                return
            yield self._wingborne.wing.step(line.steer(point), height_m, eas_m_s, braking=True)
