"""What differs by kind of vehicle when a flight is followed and judged.

A new kind is a subclass here, and a line in `vehicle_of`.
"""

from math import acos, atan2, cos, degrees, hypot, isnan, nan, pi, radians

from airpath.aircraft import Model
from airpath.aircraft.stall import stall
from airpath.core.frames import Vec3, body_to_ned, rotate, unrotate
from airpath.core.phases import OPEN_THROTTLE, Support
from airpath.run.truth import PilotStatus, Truth

_CLOSED_THROTTLE = 0.05
_SLOW_M_S = 5.0
# A flare floats on or drops short by tens of metres; on the rotors only the GPS is in doubt.
_ON_THE_WING_M, _ON_ROTORS_M = 100.0, 10.0


def in_body_axes(truth: Truth, ned: Vec3) -> Vec3:
    attitude = body_to_ned(*map(radians, (truth.roll_deg, truth.pitch_deg, truth.yaw_deg)))
    return unrotate(attitude, ned)


def height_agl_m(truth: Truth) -> float:
    """A truth that does not give it is over level ground."""
    return truth.height_m if isnan(truth.height_agl_m) else truth.height_agl_m


class Plane:
    """The wing always carries it."""

    hovers = False

    def support(self, truth: Truth, wants_wing: bool | None) -> Support:
        """`wants_wing` is what the autopilot is trying to fly on, where that is known."""
        return Support(truth.time_s, bool(truth.on_ground), height_agl_m(truth), on_wing=True)

    def lands_within_m(self, on_wing: bool) -> float:
        """How near the spot a touchdown must be to count as landing there."""
        return _ON_THE_WING_M if on_wing else _ON_ROTORS_M

    def lean_deg(self, truth: Truth) -> float:
        """From the attitude of a hover."""
        return _lean_deg(truth.roll_deg, truth.pitch_deg)

    def attitude_error_deg(self, truth: Truth, status: PilotStatus) -> float:
        return _error_deg(truth.roll_deg, truth.pitch_deg, status)


def _lean_deg(roll_deg: float, pitch_deg: float) -> float:
    return degrees(acos(cos(radians(roll_deg)) * cos(radians(pitch_deg))))


def _error_deg(roll_deg: float, pitch_deg: float, status: PilotStatus) -> float:
    return hypot(roll_deg - status.roll_demand_deg, pitch_deg - status.pitch_demand_deg)


class Quadplane(Plane):
    """Lift rotors carry it at low speed, and forward or tilted motors take it onto the wing."""

    hovers = True

    def __init__(self, hover_pitch_rad: float = 0.0) -> None:
        self._hover_pitch_rad = hover_pitch_rad

    def _hover_attitude_deg(self, truth: Truth) -> tuple[float, float]:
        """Roll and pitch from those of a still hover, which is how ArduPilot counts them there."""
        down = body_to_ned(radians(truth.roll_deg), radians(truth.pitch_deg), 0.0)[2]
        x, y, z = rotate(body_to_ned(0.0, self._hover_pitch_rad, 0.0), down)
        return degrees(atan2(y, z)), degrees(atan2(-x, hypot(y, z)))

    def lean_deg(self, truth: Truth) -> float:
        if not self._hover_pitch_rad:
            return super().lean_deg(truth)
        # Until its rotors carry it, a tailsitter is still pulling up.
        return _lean_deg(*self._hover_attitude_deg(truth)) if truth.hover_throttle > 0 else nan

    def attitude_error_deg(self, truth: Truth, status: PilotStatus) -> float:
        """ArduPilot does not say which axes its demands are in, so the nearer ones count."""
        on_wing = super().attitude_error_deg(truth, status)
        if not self._hover_pitch_rad:
            return on_wing
        return min(on_wing, _error_deg(*self._hover_attitude_deg(truth), status))

    def support(self, truth: Truth, wants_wing: bool | None) -> Support:
        # A forward motor also holds a hover against the wind, so the autopilot's word comes first.
        coasting = truth.throttle < _CLOSED_THROTTLE
        return Support(
            truth.time_s,
            bool(truth.on_ground),
            height_agl_m(truth),
            on_wing=not truth.hover_throttle > 0 and truth.tas_m_s > _SLOW_M_S,
            making_for_wing=wants_wing is not False and truth.throttle > OPEN_THROTTLE,
            leaving_wing=coasting if wants_wing is None else not wants_wing,
        )


class Multirotor(Quadplane):
    def support(self, truth: Truth, wants_wing: bool | None) -> Support:
        return Support(truth.time_s, bool(truth.on_ground), height_agl_m(truth), on_wing=False)


class Tailsitter(Quadplane):
    """Its wing is stalled through both transitions, so it carries it only from one to the other."""

    def __init__(self, stall_alpha_deg: float) -> None:
        super().__init__(pi / 2)
        self._stall_alpha_deg = stall_alpha_deg
        self._flying = False

    def support(self, truth: Truth, wants_wing: bool | None) -> Support:
        usual = super().support(truth, wants_wing)
        unstalled = usual.on_wing and abs(truth.alpha_deg) < self._stall_alpha_deg
        self._flying = (self._flying or unstalled) and wants_wing is not False
        return usual._replace(on_wing=self._flying, making_for_wing=bool(wants_wing))


Vehicle = Plane


def vehicle_of(model: Model) -> Vehicle:
    if model.tailsitter:
        return Tailsitter(degrees(stall(model).alpha_rad))
    if model.lift:
        return (Multirotor if model.uncommon_kind == "multirotor" else Quadplane)(model.lean_rad)
    return Plane()
