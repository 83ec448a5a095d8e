"""Take-offs, transitions, legs, orbits and landings.

Each is a generator that yields one `Demand` for every step of the outer loops until it is done.
"""

from cmath import phase, rect
from collections.abc import Callable, Iterator
from math import nan, pi, radians, remainder, tan

from airpath.aircraft import Model
from airpath.core.units import GRAVITY_M_S2
from airpath.mission.following import followed_ground_m
from airpath.mission.rules import Rules
from airpath.pilot.effectors import Pushers
from airpath.pilot.rotorborne import BRAKING_M_S2, SINK_M_S, Rotorborne
from airpath.pilot.state import Demand, Envelope, State, clamp
from airpath.pilot.wingborne import (
    MAX_BANK_RAD,
    Track,
    Wingborne,
    climb_towards,
    follow_circle,
    follow_line,
)

Steps = Iterator[Demand]

_SETTLE_S = 8.0
"""A pause above the landing spot, long enough to measure a steady hover."""
_TOUCHDOWN_M_S = 0.5
_HEIGHT_REACHED_M = 1.0
_SPOT_REACHED_M = 2.0
_STILL_M_S = 1.0
_LOW_M = 5.0
_LOW_BANK_RAD = radians(10)
_FLARE_M = 1.5
_APPROACH_MARGIN = 1.15
"""Over the slowest speed, because a gust at that speed stalls a light wing."""


class Manoeuvres:
    def __init__(self, model: Model, envelope: Envelope, pushers: Pushers, state: State) -> None:
        self._model, self._envelope, self._state = model, envelope, state
        self._wing = Wingborne(model, envelope, pushers, state)
        self._rotors = Rotorborne(model, envelope, state)
        self.eas_m_s = model.cruise_eas_m_s
        self.spot_m, self.height_m = 0j, 0.0
        """Where the last manoeuvre aimed, and so where the next leg starts."""
        self.flying = self.on_wing = self.assisting = False
        self.stay_on_rotors = False
        self.following: Rules | None = None
        """How far to look ahead, while the heights are kept above the terrain."""
        self.cross_track_m = nan
        self.messages: list[str] = []

    def wait(self, seconds: float) -> Steps:
        """Stand, hover or circle."""
        if self.flying:
            yield from self.orbit(self.spot_m, self.height_m, 0.0, self._after(seconds))
        else:
            done = self._after(seconds)
            while not done(0.0):
                yield Demand()

    def take_off(self, height_m: float) -> Steps:
        state = self._state
        if self.on_wing:
            return
        was_flying, self.flying, self.height_m = self.flying, True, height_m
        if self._model.lift:
            if not was_flying:
                self._rotors.reset()
                self.spot_m = state.position_m
            while state.height_m < height_m - _HEIGHT_REACHED_M / 2:
                yield self._hover()
        else:
            yield from self._launch()
        self.messages.append("Take-off complete")

    def go_to(self, end_m: complex, height_m: float, radius_m: float = 0.0) -> Steps:
        """Fly a leg until within `radius_m` of its end, by default the radius of a turn."""
        state = self._state
        start_m, start_height_m = self.spot_m, self.height_m
        if self.stay_on_rotors:
            yield from self._stop_at(end_m, height_m)
            return
        yield from self._transition()
        length_m = abs(end_m - start_m)
        radius_m = radius_m or self._turn_radius_m()
        ramp_m = max(length_m - radius_m, 1.0)
        if self.following:
            start_height_m += state.site.ground_m(end_m) - state.site.ground_m(start_m)
        while abs(end_m - state.position_m) > radius_m:
            along = (state.position_m - start_m) * rect(1, -phase(end_m - start_m))
            if along.real >= length_m:
                break
            slope = (height_m - start_height_m) / ramp_m
            aim_m = start_height_m + slope * clamp(along.real, 0, ramp_m)
            climb_m_s = climb_towards(state, aim_m + self._rise_m(end_m))
            if 0 < along.real < ramp_m:
                climb_m_s += slope * self._closing_m_s(end_m)
            yield from self._cruise(follow_line(state, start_m, end_m), climb_m_s)
        self.spot_m, self.height_m = end_m, height_m

    def orbit(
        self, centre_m: complex, height_m: float, radius_m: float, done: Callable[[float], bool]
    ) -> Steps:
        """Circle, or hover if on the rotors, until `done` accepts the number of turns made."""
        state = self._state
        self.spot_m, self.height_m = centre_m, height_m
        radius_m = (-1 if radius_m < 0 else 1) * max(abs(radius_m), 1.3 * self._turn_radius_m())
        turns, bearing_rad = 0.0, phase(state.position_m - centre_m)
        while not done(abs(turns)):
            if self.on_wing:
                track = follow_circle(state, centre_m, radius_m)
                yield from self._cruise(track, climb_towards(state, height_m))
            else:
                yield self._hover()
            before_rad, bearing_rad = bearing_rad, phase(state.position_m - centre_m)
            turns += remainder(bearing_rad - before_rad, 2 * pi) / (2 * pi)

    def loiter(
        self,
        centre_m: complex,
        height_m: float,
        radius_m: float,
        *,
        seconds: float = 0.0,
        turns: float = 0.0,
    ) -> Steps:
        """Go to a circle, and stay until the time, the turns and the height are all reached."""
        reach_m = max(abs(radius_m), 1.3 * self._turn_radius_m()) + self._turn_radius_m() / 2
        yield from self.go_to(centre_m, self.height_m if self.on_wing else height_m, reach_m)
        elapsed = self._after(seconds)

        def done(made: float) -> bool:
            level = abs(self._state.height_m - height_m) < 3 * _HEIGHT_REACHED_M
            return elapsed(made) and level and (made >= turns or not self.on_wing)

        yield from self.orbit(centre_m, height_m, radius_m, done)

    def land(self, spot_m: complex) -> Steps:
        if self._model.lift:
            yield from self._stop_at(spot_m, self.height_m)
            # An aircraft that overshoots passes the spot before it stops there.
            while self._state.ground_speed_m_s > _STILL_M_S or self._is_off(spot_m):
                yield self._hover()
            yield from self.wait(_SETTLE_S)
            yield from self._descend()
        else:
            yield from self._belly_land(spot_m)
        self.flying = self.on_wing = False
        self.spot_m, self.height_m = self._state.position_m, self._ground_m
        self.messages.append(f"Landed {abs(self.spot_m - spot_m):.1f} m from the spot")

    @property
    def _ground_m(self) -> float:
        return self._state.height_m - self._state.height_agl_m

    def _rise_m(self, end_m: complex) -> float:
        """How far above the ground at `end_m` is the ground that is being followed."""
        if not self.following:
            return 0.0
        state, site = self._state, self._state.site
        at_m, speed_m_s = state.position_m, state.ground_speed_m_s
        return followed_ground_m(site, self.following, at_m, end_m, speed_m_s) - site.ground_m(
            end_m
        )

    def _after(self, seconds: float) -> Callable[[float], bool]:
        end_s = self._state.sensors.time_s + seconds
        return lambda _: self._state.sensors.time_s >= end_s

    def _turn_radius_m(self) -> float:
        return self.eas_m_s**2 / self._state.density_ratio / (GRAVITY_M_S2 * tan(MAX_BANK_RAD))

    def _closing_m_s(self, spot_m: complex) -> float:
        state = self._state
        return (state.velocity_m_s * rect(1, -phase(spot_m - state.position_m))).real

    def _is_off(self, spot_m: complex) -> bool:
        return abs(spot_m - self._state.position_m) > _SPOT_REACHED_M

    def _hover(self) -> Demand:
        self.cross_track_m = nan
        return self._rotors.hover(self.spot_m, self._rotors.climb_towards(self.height_m))

    def _cruise(self, track: Track, climb_m_s: float) -> Steps:
        """One step on the wing, after the rotors have restored its speed if it was stalling."""
        if self._model.lift and self._state.eas_m_s < self._envelope.stall_eas_m_s:
            self.messages.append("Too slow for the wing: the rotors assist")
            self._rotors.reset()
            self.assisting = True
            yield from self._accelerate(self._state.height_m)
            self.assisting = False
        self.cross_track_m = track.cross_track_m
        yield self._wing.fly(track, climb_m_s, self.eas_m_s)

    def _transition(self) -> Steps:
        if not self.on_wing:
            self.messages.append("Transition started")
            yield from self._accelerate(self.height_m)
            self.on_wing = True
            self.messages.append("Transition done")

    def _accelerate(self, height_m: float) -> Steps:
        while self._state.eas_m_s < self._envelope.slowest_eas_m_s:
            yield self._rotors.accelerate(self._rotors.climb_towards(height_m))
        self._wing.reset()

    def _stop_at(self, spot_m: complex, height_m: float) -> Steps:
        """Come to a hover over a spot, on the wing for as far as that makes sense."""
        state = self._state

        def room_m(speed_m_s: float) -> float:
            return abs(spot_m - state.position_m) - speed_m_s**2 / (2 * BRAKING_M_S2)

        if not self.stay_on_rotors and room_m(1.3 * self.eas_m_s) > 0:
            yield from self._transition()
        if self.on_wing:
            while room_m(state.ground_speed_m_s) > 0:
                track = follow_line(state, state.position_m, spot_m)
                yield from self._cruise(track, climb_towards(state, height_m))
            self.messages.append("Back-transition started")
            self._rotors.reset()
            self.on_wing = False
        self.spot_m, self.height_m = spot_m, height_m
        while self._is_off(spot_m):
            yield self._hover()

    def _descend(self) -> Steps:
        state, resting_s = self._state, 0.0
        self.messages.append("Descending to land")
        while resting_s < 0.3:
            sink_m_s = clamp(0.3 * state.height_agl_m, _TOUCHDOWN_M_S, SINK_M_S)
            resting = state.height_agl_m < 0.05
            resting_s = resting_s + state.step_s if resting and self._rotors.unloaded else 0.0
            demand = self._rotors.hover(self.spot_m, -sink_m_s)
            yield Demand(lift_n=demand.lift_n) if resting else demand

    def _launch(self) -> Steps:
        state = self._state
        track = Track(state.sensors.yaw_rad)
        pitch_rad = self._envelope.alpha_rad.at(self._envelope.slowest_eas_m_s)
        while state.ground_speed_m_s < 1.0:
            yield Demand(0.0, pitch_rad, 0.0, pitch_rad, self._model.weight_n, surfaces=1.0)
        self._wing.reset()
        self.on_wing = True
        while state.height_m < self.height_m - 3 * _HEIGHT_REACHED_M:
            demand = self._wing.fly(track, self.eas_m_s, self.eas_m_s, _LOW_BANK_RAD)
            yield demand._replace(pusher_n=self._model.weight_n) if self._is_low() else demand
        self.spot_m = state.position_m

    def _is_low(self) -> bool:
        return self._state.height_agl_m < _LOW_M

    def _belly_land(self, spot_m: complex) -> Steps:
        """Down a straight slope to a flare. From too high or too close it lands long."""
        state, start_m = self._state, self.spot_m
        heading = rect(1, phase(spot_m - start_m) if spot_m != start_m else state.course_rad)
        eas_m_s = _APPROACH_MARGIN * self._envelope.slowest_eas_m_s
        # The flare floats on, so the slope aims short.
        aim_m = spot_m - heading * 2 * eas_m_s
        spot_height_m = state.site.ground_m(spot_m)
        above_m = self.height_m - spot_height_m
        slope = max(above_m, _LOW_M) / max(((aim_m - start_m) / heading).real, 1.0)
        self.messages.append("Approaching to land")
        while state.height_agl_m > 0.1:
            to_go_m = ((aim_m - state.position_m) / heading).real
            climb_m_s = climb_towards(state, spot_height_m + min(above_m, slope * to_go_m))
            if slope * to_go_m < above_m:
                climb_m_s -= slope * (state.velocity_m_s / heading).real
            climb_m_s = max(climb_m_s, -_TOUCHDOWN_M_S - 0.4 * state.height_agl_m)
            track = follow_line(state, spot_m - heading, spot_m)
            bank_rad = _LOW_BANK_RAD if self._is_low() else MAX_BANK_RAD
            demand = self._wing.fly(track, climb_m_s, eas_m_s, bank_rad)
            self.cross_track_m = track.cross_track_m
            yield demand._replace(pusher_n=0.0) if state.height_agl_m < _FLARE_M else demand
        while state.ground_speed_m_s > 0.3:
            yield Demand(surfaces=1.0)
