"""One attempt at a mission: when it is over, or can no longer finish, and how it came out."""

from math import inf

from airpath.flight.endings import Ending, explained
from airpath.flight.events import EventLog
from airpath.flight.itinerary import Itinerary
from airpath.flight.tick import ALOFT_M, Tick
from airpath.flight.vehicles import Vehicle
from airpath.mission import Command
from airpath.mission.commands import TAKEOFFS

_RETURNING = ("RTL", "QRTL")
_AT_REST_M_S = 0.5
# Headway is so much nearer the goal, or so far outside the heights flown at so far.
_NEARER_M, _NEW_HEIGHT_M = 10.0, 2.0
# How long it may go without any.
_BEFORE_TAKEOFF_S, _CLIMBING_S, _AT_REST_S, _FLYING_S = 120.0, 30.0, 30.0, 90.0


class _Headway:
    def __init__(self, time_s: float) -> None:
        self.last_s = time_s
        self._nearest_m, self._lowest_m, self._highest_m = inf, inf, -inf

    def add(self, time_s: float, distance_m: float, height_m: float) -> None:
        if distance_m < self._nearest_m - _NEARER_M:
            self._nearest_m, self.last_s = distance_m, time_s
        if height_m < self._lowest_m - _NEW_HEIGHT_M:
            self._lowest_m, self.last_s = height_m, time_s
        if height_m > self._highest_m + _NEW_HEIGHT_M:
            self._highest_m, self.last_s = height_m, time_s


class Attempt:
    def __init__(
        self, route: Itinerary, log: EventLog, vehicle: Vehicle, leeway_m: float, now: Tick
    ) -> None:
        self.route, self._log, self._vehicle, self._leeway_m = route, log, vehicle, leeway_m
        self.over: Ending | None = None
        self._now = now
        self._has_flown = self._was_aloft = self._came_down = False
        self._miss_m, self._on_the_spot = inf, False
        """The last touchdown's, from where the mission then said to land."""
        self._stray: tuple[float, str] | None = None
        """The time and the words for a touchdown that the mission did not ask for."""
        self.allow_time()
        self.add(now)

    @property
    def on_mission(self) -> bool:
        mode = self._now.mode
        return mode == "AUTO" or (self.route.returning and mode in _RETURNING)

    def allow_time(self) -> None:
        """It has a new goal, or is going round again."""
        self._headway, self._moved_s = _Headway(self._now.time_s), self._now.time_s

    def begin(self, seq: int, cut_short: bool) -> None:
        """The autopilot has begun item `seq`."""
        if self._is_down_for_good():
            # With MIS_OPTIONS 4 the aircraft stays armed after its last landing, and goes on.
            self.over = self.over or self.verdict()
        elif self.route.go_to(seq, cut_short):
            self.allow_time()

    def add(self, tick: Tick) -> None:
        last, self._now, route = self._now, tick, self.route
        if self.over:
            return
        if tick.mode != last.mode or (tick.airborne and not self._has_flown):
            self.allow_time()
        self._has_flown |= tick.airborne
        if tick.airborne or tick.ground_speed_m_s > _AT_REST_M_S:
            self._moved_s = tick.time_s
        route.move(tick.spot_m, tick.ground_speed_m_s, tick.airborne)
        self._headway.add(tick.time_s, self._distance_m(), tick.height_agl_m)
        if last.airborne and not tick.airborne:
            self._touch_down(last.on_wing)
        elif tick.height_agl_m > ALOFT_M and not self._was_aloft:
            self._fly_on()
        if self._has_ended_in_the_air() or (last.armed and not tick.armed and not tick.airborne):
            self.over = self.verdict()

    def _distance_m(self) -> float:
        if self.on_mission:
            return self.route.distance_m()
        return min(abs(self._now.spot_m - home_m) for home_m in self.route.homes_m)

    def _touch_down(self, on_wing: bool) -> None:
        route = self.route
        # On the wing it lands where it first touches, however far it then skips.
        if on_wing and self._came_down and not self._was_aloft:
            return
        self._came_down = self._was_aloft
        self._miss_m = route.distance_m() if self.on_mission and route.is_landing else inf
        self._on_the_spot = self._miss_m <= max(
            self._leeway_m, self._vehicle.lands_within_m(on_wing)
        )
        route.has_landed = self._on_the_spot
        if self._was_aloft and self.on_mission and not self._on_the_spot:
            taking_off = route.step.item.command in TAKEOFFS
            text = "Sank back to the ground during take-off" if taking_off else "Touched the ground"
            self._stray = self._stray or (self._now.time_s, text)
        self._was_aloft = False

    def _fly_on(self) -> None:
        """That does not undo a touchdown which the mission did not ask for."""
        self._was_aloft = True
        if self._stray:
            self._log.blame(self._log.note(*self._stray, "touchdown"))
        self._stray = None

    def _has_ended_in_the_air(self) -> bool:
        return self._now.airborne and self.route.is_done_in_the_air and self.on_mission

    def _is_down_for_good(self) -> bool:
        return not self._now.airborne and self._miss_m < inf and self.route.step.ending == "lands"

    def ending(self) -> Ending | None:
        """How it ended, once it has or once it no longer can."""
        if self.over:
            return self.over
        now, route = self._now, self.route
        allowed_s = route.lasts_s() if self.on_mission else 0.0
        idle_s = now.time_s - self._headway.last_s
        if not self._has_flown:
            return self.verdict() if idle_s > _BEFORE_TAKEOFF_S + allowed_s else None
        if not now.airborne and now.time_s - self._moved_s > _AT_REST_S + allowed_s:
            return self.verdict()
        climbing = self.on_mission and route.step.item.command in TAKEOFFS
        if idle_s <= (_CLIMBING_S if climbing else _FLYING_S) + allowed_s:
            return None
        if not self.on_mission or self._is_down_for_good():
            return self.verdict()
        where = "" if climbing else f", {route.distance_m():.0f} m from it"
        return self._ended(
            "stuck",
            f"made no headway on {self._item()} for {idle_s:.0f} s, "
            f"at a height of {now.height_agl_m:z.0f} m{where}",
        )

    def verdict(self, stopped: Ending | None = None) -> Ending:
        """As things stand. `stopped` is a script's or a session's own ending, if all is well."""
        now, clean = self._now, not (self._log.blamed or self.route.skipped)
        may_stop_here = now.airborne or self._on_the_spot or not self._has_flown
        if stopped and clean and may_stop_here and not self._is_down_for_good():
            return stopped
        if not self._has_flown:
            said = "; ".join(self._log.last_said) or "nothing"
            return self._ended(
                "no_takeoff", f"never left the ground; the autopilot last said: {said}"
            )
        if self._has_ended_in_the_air():
            outcome = "completed" if clean else "diverted"
            return self._ended(outcome, "the mission ended in the air", finished=True)
        if now.airborne:
            doing = f"flying {self._item()}" if self.on_mission else f"in {now.mode}"
            unfinished = not (stopped and self.on_mission)
            return self._ended("diverted", f"left the mission, and was {doing}", not unfinished)
        if not self._is_down_for_good():
            why = ""
            if self.route.step.item.command == Command.NAV_PAYLOAD_PLACE and self.on_mission:
                why = ", where ArduPilot waits for a script to release the payload"
            detail = f"landed with the mission unfinished, at {self._item()}{why}"
            return self._ended("landed_early", detail)
        if not self._on_the_spot:
            outcome = "landed_early" if self.route.skipped else "landed_elsewhere"
            detail = f"came down {self._miss_m:.0f} m from where {self._item()} says to land"
            return self._ended(outcome, detail, finished=True)
        if clean:
            return Ending("landed", "flew the mission and landed")
        outcome = "landed_early" if self.route.skipped else "diverted"
        return self._ended(outcome, "landed on the spot, but left the mission on the way", True)

    def unflown(self) -> tuple[int, ...]:
        if self.over:
            return self.over.skipped
        return tuple(sorted(self.route.skipped | self.route.remaining()))

    def _item(self) -> str:
        return f"{self.route.step.label} ({self.route.step.item.name})"

    def _ended(self, outcome: str, detail: str, finished: bool = False) -> Ending:
        skipped = tuple(sorted(self.route.skipped)) if finished else self.unflown()
        return explained(outcome, detail, self._log.blamed, skipped)
