"""Flight on the wing: bank holds the course, pitch the climb rate, and thrust the airspeed."""

from cmath import phase, rect
from math import acos, atan, cos, pi, radians, remainder, sqrt, tan
from typing import NamedTuple

from airpath.aircraft import Model
from airpath.core.units import GRAVITY_M_S2
from airpath.pilot.effectors import Pushers
from airpath.pilot.state import Demand, Envelope, State, clamp, limit

MAX_BANK_RAD = radians(40)
_LEAST_BANK_LIMIT_RAD = radians(20)
_BANK_RATE_RAD_S = radians(45)
_LOOK_AHEAD_S = 3.5
_COURSE_GAIN_PER_S = 0.8
_HEIGHT_GAIN_PER_S = 0.4
_SPEED_GAIN_PER_S = 0.6
_RESCUE_GAIN_PER_S = 4.0
_STEEPEST_CLIMB = 0.17


class Track(NamedTuple):
    """The course that leads onto a path."""

    course_rad: float
    curvature_per_m: float = 0.0
    cross_track_m: float = float("nan")
    """Positive right of the path."""


def follow_line(state: State, start_m: complex, end_m: complex) -> Track:
    bearing_rad = phase(end_m - start_m)
    right_m = ((state.position_m - start_m) * rect(1, -bearing_rad)).imag
    return Track(bearing_rad - _intercept_rad(state, right_m), 0.0, right_m)


def follow_circle(state: State, centre_m: complex, radius_m: float) -> Track:
    """Clockwise for a positive radius."""
    side = 1 if radius_m > 0 else -1
    offset_m = state.position_m - centre_m
    right_m = radius_m - side * abs(offset_m)
    tangent_rad = phase(offset_m) + side * pi / 2
    along = max(0.0, cos(state.course_rad - tangent_rad))
    curvature_per_m = side * along / max(abs(offset_m), abs(radius_m))
    return Track(tangent_rad - _intercept_rad(state, right_m), curvature_per_m, right_m)


def _intercept_rad(state: State, right_m: float) -> float:
    return atan(right_m / (_LOOK_AHEAD_S * state.flying_tas_m_s))


def climb_towards(state: State, height_m: float) -> float:
    return _HEIGHT_GAIN_PER_S * (height_m - state.height_m)


class Wingborne:
    def __init__(self, model: Model, envelope: Envelope, pushers: Pushers, state: State) -> None:
        self._mass_kg, self._weight_n = model.mass_kg, model.weight_n
        self._envelope, self._pushers, self._state = envelope, pushers, state
        self.reset()

    def reset(self) -> None:
        self._roll_rad = self._state.sensors.roll_rad
        self._climb_m_s = self._state.climb_m_s
        self._pitch_trim_rad = self._thrust_trim_n = 0.0

    def fly(
        self, track: Track, climb_m_s: float, eas_m_s: float, max_bank_rad: float = MAX_BANK_RAD
    ) -> Demand:
        state, envelope = self._state, self._envelope
        roll_rad = self._bank(track, max_bank_rad)
        # A turn loads the wing as a lower speed would.
        level_eas_m_s = state.flying_eas_m_s * sqrt(max(cos(state.sensors.roll_rad), 0.5))
        alpha_rad = envelope.alpha_rad.at(level_eas_m_s)
        drag_n = envelope.drag_n.at(eas_m_s)
        most_n = self._pushers.thrust_n(1.0, state)
        self._limit_climb(climb_m_s, drag_n, most_n)
        return Demand(
            roll_rad=roll_rad,
            pitch_rad=self._pitch(alpha_rad),
            turn_rad_s=GRAVITY_M_S2 * tan(limit(state.sensors.roll_rad, 1)) / state.flying_tas_m_s,
            alpha_rad=alpha_rad,
            pusher_n=self._thrust(eas_m_s, drag_n, most_n),
            surfaces=1.0,
        )

    def _bank(self, track: Track, max_bank_rad: float) -> float:
        state = self._state
        speed_m_s = max(state.ground_speed_m_s, 0.5 * state.flying_tas_m_s)
        error_rad = remainder(track.course_rad - state.course_rad, 2 * pi)
        if abs(error_rad) > 0.8 * pi and error_rad * self._roll_rad < 0:
            error_rad = -error_rad  # With the path astern, keep turning the same way.
        turn_rad_s = _COURSE_GAIN_PER_S * error_rad + speed_m_s * track.curvature_per_m
        stalling = min(1.0, 1.1 * self._envelope.stall_eas_m_s / state.flying_eas_m_s) ** 2
        most_rad = min(max_bank_rad, max(acos(stalling), _LEAST_BANK_LIMIT_RAD))
        wanted_rad = limit(atan(speed_m_s * turn_rad_s / GRAVITY_M_S2), most_rad)
        self._roll_rad += limit(wanted_rad - self._roll_rad, _BANK_RATE_RAD_S * state.step_s)
        return self._roll_rad

    def _limit_climb(self, wanted_m_s: float, drag_n: float, most_n: float) -> None:
        """Keep to what thrust and drag allow, and give up height before stalling."""
        state = self._state
        tas_m_s = state.flying_tas_m_s
        most_m_s = tas_m_s * clamp(0.6 * (most_n - drag_n) / self._weight_n, 0.02, _STEEPEST_CLIMB)
        most_m_s -= max(0.0, 0.95 * self._envelope.slowest_eas_m_s - state.eas_m_s)
        glide_m_s = -0.9 * tas_m_s * drag_n / self._weight_n
        # Just after a launch there is no height to give.
        wanted_m_s = max(glide_m_s, min(wanted_m_s, max(most_m_s, 1.0 - 0.2 * state.height_agl_m)))
        self._climb_m_s += limit(wanted_m_s - self._climb_m_s, 2.5 * state.step_s)

    def _pitch(self, alpha_rad: float) -> float:
        state = self._state
        slope = self._climb_m_s / state.flying_tas_m_s
        flown_slope = state.climb_m_s / state.flying_tas_m_s
        error = slope - flown_slope
        self._pitch_trim_rad = limit(self._pitch_trim_rad + 0.4 * error * state.step_s, 0.12)
        pitch_rad = alpha_rad * cos(self._roll_rad) + slope + 0.8 * error + self._pitch_trim_rad
        return min(pitch_rad, flown_slope + self._envelope.stall_alpha_rad)

    def _thrust(self, eas_m_s: float, drag_n: float, most_n: float) -> float:
        state = self._state
        correction_n = self._mass_kg * _SPEED_GAIN_PER_S * (eas_m_s - state.eas_m_s)
        climb_n = self._weight_n * self._climb_m_s / state.flying_tas_m_s
        lacking_m_s = max(0.0, 0.97 * self._envelope.slowest_eas_m_s - state.eas_m_s)
        rescue_n = self._mass_kg * _RESCUE_GAIN_PER_S * lacking_m_s
        thrust_n = drag_n + climb_n + correction_n + rescue_n + self._thrust_trim_n
        if 0.0 < thrust_n < most_n or (thrust_n > 0.0) != (correction_n > 0.0):
            self._thrust_trim_n += 0.15 * limit(correction_n, 0.3 * drag_n) * state.step_s
        return thrust_n
