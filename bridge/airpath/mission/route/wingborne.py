"""Launches, legs, circles and landings on the wing."""

from cmath import phase
from collections.abc import Callable
from dataclasses import dataclass
from math import copysign, degrees, inf, pi, radians, tan

from airpath.core.errors import InputError
from airpath.core.units import GRAVITY_M_S2
from airpath.mission.following import followed_ground_m
from airpath.mission.route import guidance
from airpath.mission.route.point import STEP_S, Point, Segments, clamp, unit
from airpath.mission.route.wing import HEIGHT_LAG_S, Wing

HEIGHT_REACHED_M = 5.0
_SLOPE_FROM_M = 20.0
_CLIMB_AT_ONCE = 14
_MOST_TURNS_OVER_TERRAIN = 20
_LINED_UP_RAD = radians(10)
_HEIGHT_MISSED_M, _SPOT_MISSED_M, _OFF_THE_LINE_M = 15.0, 50.0, 10.0


@dataclass
class Line:
    """A leg. Until it is `tracked`, the aircraft flies at its end from wherever it is."""

    start_m: complex
    end_m: complex
    start_height_m: float
    end_height_m: float
    tracked: bool = True
    follower: Point | None = None
    """The aircraft, if it is the height above the terrain that changes evenly along the leg."""

    def share(self, spot_m: complex) -> float:
        """How far along a spot is: 1 abeam the end."""
        length_m = self.end_m - self.start_m
        return ((spot_m - self.start_m) / length_m).real if abs(length_m) > 0.1 else 1.0

    def height_m(self, spot_m: complex) -> float:
        start_m, end_m = self.start_height_m, self.end_height_m
        if self.follower:
            ground_m = self.follower.site.ground_m
            start_m += ground_m(self.end_m) - ground_m(self.start_m)
        return start_m + (end_m - start_m) * clamp(self.share(spot_m), 0.0, 1.0) + self.rise_m()

    def rise_m(self, looking_ahead: bool = True) -> float:
        """How far above the ground at its end is the ground that is being followed."""
        if not (point := self.follower):
            return 0.0
        site, to_m = point.site, self.end_m if looking_ahead else point.spot_m
        speed_m_s = abs(point.velocity_m_s)
        followed_m = followed_ground_m(site, point.rules, point.spot_m, to_m, speed_m_s)
        return followed_m - site.ground_m(self.end_m)

    def circling_height_m(self) -> float:
        return self.end_height_m + self.rise_m(looking_ahead=False)

    def steer(self, point: Point) -> float:
        if self.tracked and self.share(point.spot_m) <= 1:
            return guidance.along_line(point, self.start_m, self.end_m)
        return guidance.towards(point, self.end_m)


class Wingborne:
    def __init__(self, point: Point) -> None:
        self._point, self._rules, self.wing = point, point.rules, Wing(point)
        self.ias_m_s = point.rules.cruise_ias_m_s
        self.last: tuple[complex, float] | None = None
        """Where the last leg ended, if the next is to be tracked from there."""
        self.follows_terrain = False

    @property
    def eas_m_s(self) -> float:
        return self._point.abilities.eas_m_s(self.ias_m_s)

    @property
    def _flare_m(self) -> float:
        """No lower than one step sinks."""
        return max(self._rules["LAND_FLARE_ALT"], STEP_S * self._rules["TECS_SINK_MAX"])

    def line_to(self, spot_m: complex, height_m: float) -> Line:
        """The next leg, which slopes unless its change of height is small or it climbs from low."""
        point, rules = self._point, self._rules
        start_m, from_m = self.last or (point.spot_m, point.height_m)
        line = Line(start_m, spot_m, from_m, height_m, tracked=bool(self.last))
        if line.share(point.spot_m) >= 1:
            line.start_m, line.start_height_m = point.spot_m, point.height_m
        least_m = rules["GLIDE_SLOPE_MIN"]
        hurried = point.height_m <= _SLOPE_FROM_M or rules.bit("FLIGHT_OPTIONS", _CLIMB_AT_ONCE)
        if self.follows_terrain:
            line.follower = point
        elif not 0 < least_m <= abs(height_m - from_m) or (hurried and height_m > point.height_m):
            line.start_height_m = height_m
        self.last = (spot_m, height_m)
        return line

    def launch(self, height_m: float) -> Segments:
        """Straight ahead at full throttle, which buys the speed and then the height."""
        point, eas_m_s = self._point, self.eas_m_s
        best_m_s = point.abilities.best_climb_m_s(eas_m_s, point.height_m)
        tas_m_s, rise_m = eas_m_s * point.tas_ratio, height_m - point.height_m
        speed_m = tas_m_s**2 / (2 * GRAVITY_M_S2) if point.stage == "ground" else 0.0
        if not best_m_s:
            raise InputError("it has too little thrust to climb")
        point.stage, point.eas_m_s, self.last = "wing", eas_m_s, None
        if rise_m > 0:
            point.velocity_m_s = point.heading * tas_m_s + point.wind_m_s
            seconds = (rise_m + speed_m) / best_m_s
            yield point.move(rise_m / seconds, forward="full", seconds=seconds)

    def waypoint(self, line: Line, within_m: float, beyond_m: float, onward: complex) -> Segments:
        """`onward` is the next leg's direction: the sharper the turn, the earlier it begins."""
        point, rules = self._point, self._rules
        spot_m, direction = line.end_m, unit(line.end_m - line.start_m, point.heading)
        line.end_m += direction * beyond_m
        turn = min(abs(phase(onward / direction)) / (pi / 2), 1.0) if onward else 1.0
        while True:
            early_m = min(rules["WP_RADIUS"] * point.tas_ratio**2, guidance.look_ahead_m(point))
            radius_m = within_m or (0.0 if beyond_m else turn * early_m)
            away_m, passed = abs(line.end_m - point.spot_m), line.share(point.spot_m) >= 1
            if 0 < rules["WP_MAX_RADIUS"] < abs(spot_m - point.spot_m):
                line.start_m = point.spot_m if passed and not beyond_m else line.start_m
            elif passed or away_m <= radius_m:
                break
            self.wing.check_headway(direction, self.eas_m_s)
            yield self.wing.step(line.steer(point), line.height_m(point.spot_m), self.eas_m_s)
        if away_m > max(radius_m, _SPOT_MISSED_M):
            point.caution("turn", f"is missed by {away_m:.0f} m: the turn before it is too tight")
        if abs(above_m := point.height_m - line.height_m(point.spot_m)) > _HEIGHT_MISSED_M:
            side, change = ("high", "descent") if above_m > 0 else ("low", "climb")
            point.caution(
                "height", f"is reached {abs(above_m):.0f} m too {side}: the {change} is too steep"
            )

    def straight_on(self, height_m: float, within_m: float) -> Segments:
        point, before_m = self._point, inf
        while within_m < (error_m := abs(height_m - point.height_m)):
            if point.stage == "wing" and error_m >= before_m:
                break
            before_m = error_m
            yield self.wing.step(0.0, height_m, self.eas_m_s)
        self.last = None

    def level_climb(self, above_m: float, height_m: float, spot_m: complex) -> Segments:
        """Towards a height and a spot, hardly banking until `above_m`."""
        point = self._point
        most_m_s2 = GRAVITY_M_S2 * tan(radians(self._rules["LEVEL_ROLL_LIMIT"]))
        while point.height_m < min(above_m, height_m - 1):
            turn_m_s2 = clamp(guidance.towards(point, spot_m), -most_m_s2, most_m_s2)
            yield self.wing.step(turn_m_s2, height_m, self.eas_m_s)

    def _flown_radius_m(self, radius_m: float) -> float:
        """ArduPilot widens a circle in thin air, and the bank limit may widen it further."""
        point, thinning = self._point, self._point.tas_ratio**2
        least_m = self.wing.turn_radius_m(self.eas_m_s) / thinning
        if abs(radius_m) < 0.9 * least_m:
            point.caution(
                "circle",
                f"asks for a circle of {abs(radius_m):.0f} m radius, but at this speed and bank "
                f"limit the tightest is {least_m:.0f} m",
            )
        return copysign(max(abs(radius_m), least_m) * thinning, radius_m)

    def join_circle(self, line: Line, radius_m: float) -> Segments:
        point, direction = self._point, unit(line.end_m - line.start_m, self._point.heading)
        radius_m = self._flown_radius_m(radius_m)
        while True:
            sideways_m_s2, joined = guidance.round_circle(point, line.end_m, radius_m)
            if line.tracked and abs(line.end_m - point.spot_m) > 3 * abs(radius_m):
                sideways_m_s2 = line.steer(point)
            elif joined:
                return
            self.wing.check_headway(direction, self.eas_m_s)
            yield self.wing.step(sideways_m_s2, line.height_m(point.spot_m), self.eas_m_s)

    def circle(self, line: Line, radius_m: float, done: Callable[[float], bool]) -> Segments:
        """Round the line's end, until `done` accepts the number of turns made."""
        point, centre_m, turns = self._point, line.end_m, 0.0
        radius_m = self._flown_radius_m(radius_m)
        while not done(turns):
            self.wing.check_headway(-unit(point.wind_m_s), self.eas_m_s)
            before = unit(point.spot_m - centre_m)
            sideways_m_s2, _ = guidance.round_circle(point, centre_m, radius_m)
            yield self.wing.step(sideways_m_s2, line.circling_height_m(), self.eas_m_s)
            turned_rad = phase(unit(point.spot_m - centre_m) / before)
            turns += turned_rad / (2 * pi) * (1 if radius_m > 0 else -1)

    def circle_to_height(self, line: Line, radius_m: float) -> Segments:
        point = self._point

        def reached(turns: float) -> bool:
            # Over uneven ground it may never settle, and ArduPilot gives up too.
            gives_up = bool(line.follower) and turns > _MOST_TURNS_OVER_TERRAIN
            return gives_up or abs(point.height_m - line.circling_height_m()) < HEIGHT_REACHED_M

        yield from self.circle(line, radius_m, reached)

    def circle_until_facing(self, line: Line, radius_m: float, spot_m: complex) -> Segments:
        """A spot inside the circle is faced on passing abeam of it."""
        point, centre_m, tangent = self._point, line.end_m, 1j if radius_m > 0 else -1j
        size_m = abs(self._flown_radius_m(radius_m))

        def facing(turns: float) -> bool:
            outward = unit(point.spot_m - centre_m)
            wanted = unit(spot_m - centre_m - outward * size_m)
            if abs(spot_m - centre_m) < size_m:
                wanted = unit(spot_m - centre_m) * tangent
            return abs(phase(wanted / (outward * tangent))) <= _LINED_UP_RAD * (1 + int(abs(turns)))

        if spot_m != centre_m:
            yield from self.circle(line, radius_m, facing)

    def glide_in(self, spot_m: complex, height_m: float) -> Segments:
        """Down a slope to a flare with the motor off, which also begins on passing the spot."""
        point, rules = self._point, self._rules
        start_m, from_m = self.last or (point.spot_m, point.height_m)
        line, flare_m = Line(start_m, spot_m, from_m, height_m), self._flare_m
        direction = unit(spot_m - start_m, point.heading)
        cruise_m_s, slow_m_s = rules.cruise_ias_m_s, rules.landing_ias_m_s
        while line.share(point.spot_m) < 1 and flare_m < min(
            point.height_m - height_m, point.clearance_m
        ):
            added_m_s = -(point.wind_m_s / point.heading).real * rules["LAND_WIND_COMP"] / 100
            eas_m_s = point.eas_near_cruise(clamp(slow_m_s + added_m_s, slow_m_s, cruise_m_s))
            self.wing.check_headway(direction, eas_m_s)
            aim_m = line.height_m(point.spot_m + point.velocity_m_s * HEIGHT_LAG_S)
            yield self.wing.step(line.steer(point), aim_m, eas_m_s)
        self._judge_flare(line)
        point.kind, point.bank_rad = "landing", 0.0
        # The flare itself sinks at about half the rate of a glide.
        seconds = (point.clearance_m + flare_m) / point.abilities.glide_sink_m_s(point.eas_m_s)
        yield point.move(-point.clearance_m / seconds, seconds=seconds)
        point.stage, point.velocity_m_s, self.last = "ground", 0j, None

    def _judge_flare(self, line: Line) -> None:
        point, length_m = self._point, abs(line.end_m - line.start_m)
        direction = unit(line.end_m - line.start_m, point.heading)
        above_m = point.height_m - line.end_height_m
        if above_m > self._flare_m + 2:
            slope_deg = degrees(phase(complex(length_m, line.start_height_m - line.end_height_m)))
            point.caution(
                "approach",
                f"has too short an approach: {slope_deg:.0f} deg over {length_m:.0f} m is too "
                f"steep, so it passes the spot {above_m:.0f} m up and cuts the motor there",
            )
        elif abs(((point.spot_m - line.end_m) / direction).imag) > _OFF_THE_LINE_M:
            point.caution("flare", "has too sharp a turn onto its approach: it flares off the line")
