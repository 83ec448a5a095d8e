"""Which manoeuvres each of a mission's steps becomes."""

from collections import deque
from collections.abc import Callable, Sequence
from math import inf

from airpath.core.errors import InputError
from airpath.mission.commands import LOITERS, MOVES, TAKEOFFS, WAYPOINTS, Command
from airpath.mission.following import follows_terrain
from airpath.mission.model import Item
from airpath.mission.order import Step
from airpath.mission.preflight import is_too_low
from airpath.mission.returns import ALWAYS_QRTL, CIRCLES_THEN_LANDS, Return
from airpath.mission.route.arrival import Arrival
from airpath.mission.route.legs import lowest_m
from airpath.mission.route.point import Abilities, Point, Segment, Segments, clamp, ramp
from airpath.mission.route.rotorborne import Rotorborne
from airpath.mission.route.wingborne import HEIGHT_REACHED_M, Line, Wingborne
from airpath.mission.rules import Rules
from airpath.mission.site import Site

_LONGEST_S = 86_400.0
_ON_ROTORS, _ON_WING = 3, 4
_GROUND_SPEED = 1
_CLIMB_BEFORE_TURN = 4
_VTOL_AUTO = 2


class Route:
    """`segments` flies the steps once, and gathers `cautions` and `ias_m_s` on the way."""

    def __init__(
        self,
        steps: Sequence[Step],
        rules: Rules,
        site: Site,
        abilities: Abilities,
        wind_m_s: Callable[[float], complex],
    ) -> None:
        self._steps, self._rules, self._site = steps, rules, site
        self._point = point = Point(rules, site, abilities, wind_m_s)
        self._wing, self._rotors = Wingborne(point), Rotorborne(point)
        self._arrival = Arrival(point, self._wing, self._rotors)
        self._stays_on_rotors = rules.has_rotors and rules["Q_ENABLE"] == _VTOL_AUTO
        self._waiting: deque[Item] = deque()
        self._waiting_since_s = 0.0
        self.ias_m_s: dict[int, float] = {}
        """The airspeed asked for, at each visit that ends on the wing."""
        self.over_terrain: list[Segment] = []
        """The segments so far, if there is a terrain to hold them against."""

    @property
    def cautions(self) -> list[str]:
        return self._point.cautions.texts()

    @property
    def visit(self) -> int:
        return self._point.visit

    def segments(self) -> Segments:
        """Raises `InputError` where the aircraft cannot go on."""
        point = self._point
        for point.visit, step in enumerate(self._steps):
            if step.item.command not in MOVES:
                self._waiting.append(step.item)
                continue
            point.label, self._waiting_since_s = step.label, point.time_s
            self._obey_waiting(step)
            for segment in self._fly(step):
                if segment.forward == "steady":
                    self.ias_m_s[point.visit] = self._wing.ias_m_s
                if self._site.terrain:
                    self.over_terrain.append(segment)
                yield segment
                self._obey_waiting(step)
                if point.time_s > _LONGEST_S:
                    raise InputError("it would take more than a day")
            self._waiting.clear()

    def _obey_waiting(self, step: Step) -> None:
        """DO items run during the leg that follows them, unless a condition outlasts it."""
        point, rules = self._point, self._rules
        while self._waiting:
            item = self._waiting[0]
            first, second, _, _ = item.params
            if item.command == Command.CONDITION_DELAY:
                if point.time_s - self._waiting_since_s < first:
                    return
            elif item.command == Command.CONDITION_DISTANCE:
                if abs(step.spot_m - point.spot_m) >= first:
                    return
            elif item.command == Command.DO_CHANGE_SPEED and first == _GROUND_SPEED:
                self._wing.wing.least_ground_speed_m_s = max(second, 0.0)
            elif item.command == Command.DO_CHANGE_SPEED:
                asked_m_s = rules.commanded_ias_m_s(item, rules.cruise_ias_m_s)
                self._wing.ias_m_s = asked_m_s or self._wing.ias_m_s
            elif item.command == Command.DO_VTOL_TRANSITION and first in (_ON_ROTORS, _ON_WING):
                self._stays_on_rotors = rules.has_rotors and first == _ON_ROTORS
            self._waiting.popleft()
            self._waiting_since_s = point.time_s

    def _fly(self, step: Step) -> Segments:
        point, item, wing = self._point, step.item, self._wing
        point.kind = "cruise"
        wing.follows_terrain = follows_terrain(step, self._rules, self._site)
        if item.command in TAKEOFFS:
            point.kind, wing.last = "take-off", None
            vertical = self._rules.on_rotors(item)
            yield from (self._rotors.climb if vertical else wing.launch)(step.height_m)
        elif point.stage == "ground" and not self._rules.has_rotors:
            raise InputError("it has not taken off")
        elif is_too_low(step, self._site):
            raise InputError("it flies into the ground")
        elif step.way_back:
            yield from self._return(step.way_back)
        elif item.command in LOITERS:
            yield from self._loiter(step)
        elif item.command in WAYPOINTS and self._stays_on_rotors:
            wing.last = (step.spot_m, step.height_m)
            yield from self._rotors.waypoint(step.spot_m, step.height_m)
        elif item.command in WAYPOINTS:
            within_m, beyond_m = (clamp(int(value), 0, 255) for value in item.params[1:3])
            line, following_m = wing.line_to(step.spot_m, step.height_m), self._following_m()
            onward = 0j if following_m is None else following_m - step.spot_m
            yield from wing.waypoint(line, within_m, beyond_m, onward)
        elif item.command == Command.NAV_CONTINUE_AND_CHANGE_ALT:
            yield from wing.straight_on(step.height_m, HEIGHT_REACHED_M)
        else:
            yield from self._land(step)

    def _following_m(self) -> complex | None:
        for visit in range(self._point.visit + 1, len(self._steps)):
            step = self._steps[visit]
            if step.seq and step.item.command in MOVES:
                return self._site.stored_spot_m(step.item)
        return None

    def _loiter(self, step: Step) -> Segments:
        point, item, wing, rules = self._point, step.item, self._wing, self._rules
        line, radius_m = wing.line_to(step.spot_m, step.height_m), rules.loiter_radius_m(item)
        amount = max(item.params[0], 0.0)
        seconds = int(amount) if item.command == Command.NAV_LOITER_TIME else 0
        counted = item.command == Command.NAV_LOITER_TURNS
        if not self._stays_on_rotors:
            yield from wing.join_circle(line, radius_m)
        if self._stays_on_rotors or (rules.has_rotors and rules["Q_GUIDED_MODE"] and not counted):
            yield from self._rotors.stop_at(step.spot_m, step.height_m)
            point.kind = "loiter"
            if counted:
                point.caution("turns", "counts turns while it hovers, so it may never end")
            if item.command == Command.NAV_LOITER_TO_ALT:
                yield from self._rotors.change_height(step.height_m)
            yield from self._rotors.hold(seconds)
            return
        point.kind, end_s = "loiter", point.time_s + seconds
        if item.command == Command.NAV_LOITER_TO_ALT:
            yield from wing.circle_to_height(line, radius_m)
        elif counted:
            # ArduPilot stores a fraction only of less than one turn.
            turns = amount if amount < 1 else min(int(amount), 255)
            yield from wing.circle(line, radius_m, lambda made: made > turns)
        else:
            yield from wing.circle(line, radius_m, lambda _: point.time_s >= end_s)
        if not step.ending and (following_m := self._following_m()) is not None:
            yield from wing.circle_until_facing(line, radius_m, following_m)
            if item.params[3] > 0:
                wing.last = (point.spot_m, point.height_m)

    def _land(self, step: Step) -> Segments:
        point, item, wing, rules = self._point, step.item, self._wing, self._rules
        point.kind = "approach"
        if point.stage == "ground" and abs(step.spot_m - point.spot_m) < 1:
            return
        if not rules.on_rotors(item):
            yield from wing.glide_in(step.spot_m, step.height_m)
            return
        circles = rules.circles_to_land(item)
        line = wing.line_to(step.spot_m, step.height_m if circles else point.height_m)
        if circles:
            yield from self._arrival.circle_down(line)
        else:
            self._arrival.judge(line)
        yield from self._arrival.come_to_hover(line)
        from_m, ground_m = point.height_m, self._site.ground_m(step.spot_m)
        places = item.command == Command.NAV_PAYLOAD_PLACE
        down_to_m = lowest_m(step, from_m, self._site) if places else ground_m
        yield from self._rotors.descend(down_to_m, 0.0 if circles else step.height_m)
        wing.last = None
        if places:
            point.kind = "take-off"
            yield from self._rotors.climb(from_m)

    def _return(self, way: Return) -> Segments:
        point, wing, rules = self._point, self._wing, self._rules
        # A change of mode forgets the mission's speed and its wish for the rotors.
        wing.ias_m_s, wing.last = rules.cruise_ias_m_s, None
        self._stays_on_rotors = rules.has_rotors and rules["Q_ENABLE"] == _VTOL_AUTO
        self._waiting.clear()
        if way.at_once:
            return
        radius_m = rules["RTL_RADIUS"] or rules["WP_LOITER_RAD"]
        line = Line(
            point.spot_m, way.spot_m, max(point.height_m, way.height_m), way.height_m, False
        )
        if wing.follows_terrain:
            line.start_height_m, line.follower = point.height_m, point
        if way.lands:
            yield from self._return_and_land(way, line, abs(radius_m))
            return
        yield from self._climb_first(way)
        yield from wing.join_circle(line, radius_m)

    def _climb_first(self, way: Return) -> Segments:
        rules, height_m = self._rules, self._point.height_m
        least_m = inf if rules.bit("FLIGHT_OPTIONS", _CLIMB_BEFORE_TURN) else rules["RTL_CLIMB_MIN"]
        if least_m > 0:
            yield from self._wing.level_climb(height_m + least_m, way.height_m, way.spot_m)

    def _return_and_land(self, way: Return, line: Line, radius_m: float) -> Segments:
        point, wing, rules, arrival = self._point, self._wing, self._rules, self._arrival
        point.kind, mode = "approach", rules.vtol_return_mode
        widest_m = max(abs(rules["WP_LOITER_RAD"]), abs(rules["RTL_RADIUS"]))
        low_m = way.height_m if way.is_rally else rules["Q_RTL_ALT"]

        def away_m() -> float:
            return abs(way.spot_m - point.spot_m)

        hovers_near = point.stage != "wing" and away_m() < 1.5 * widest_m
        if mode == CIRCLES_THEN_LANDS and not (hovers_near and point.height_m < low_m):
            yield from self._climb_first(way)
            yield from arrival.circle_down(line, low_m)
        elif mode != ALWAYS_QRTL and not hovers_near:
            yield from self._climb_first(way)
            while away_m() > max(radius_m, rules.stopping_m(abs(point.velocity_m_s))):
                wing.wing.check_headway((way.spot_m - point.spot_m) / away_m(), wing.eas_m_s)
                yield wing.wing.step(line.steer(point), line.height_m(point.spot_m), wing.eas_m_s)
        if point.stage == "rotors":
            least_m = clamp(rules["Q_RTL_ALT_MIN"], rules["Q_LAND_FINAL_ALT"], low_m)
            yield from self._rotors.climb(max(least_m, low_m * ramp(away_m(), 0, 1.5 * widest_m)))
        if hovers_near and point.stage != "wing":
            yield from self._rotors.stop_at(way.spot_m, min(low_m, point.height_m))
        else:
            # QRTL comes down from RTL_ALTITUDE on the wing, ending two radii out.
            above_m = max(rules["RTL_ALTITUDE"] - rules["Q_RTL_ALT"], 0.0)
            slope_m = rules.cruise_ias_m_s * above_m / max(0.6 * rules["TECS_SINK_MAX"], 1.0)
            near_m, far_m = 2 * widest_m, min(20 * widest_m, 2 * widest_m + slope_m)
            yield from arrival.come_to_hover(
                line,
                low_m,
                lambda to_go_m: low_m + above_m * ramp(to_go_m, near_m, far_m) + line.rise_m(),
            )
        yield from self._rotors.descend(self._site.ground_m(way.spot_m), 0.0)
