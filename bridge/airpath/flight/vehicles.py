"""What differs by kind of vehicle when a flight is followed and judged.

A new kind is a subclass here, and a line in `vehicle_of`.
"""

from airpath.aircraft import Model
from airpath.core.phases import OPEN_THROTTLE, Support
from airpath.run.truth import Truth

_CLOSED_THROTTLE = 0.05
_SLOW_M_S = 5.0
# A flare floats on or drops short by tens of metres; on the rotors only the GPS is in doubt.
_ON_THE_WING_M, _ON_ROTORS_M = 100.0, 10.0


def height_agl_m(truth: Truth) -> float:
    """The ground is flat."""
    return truth.height_m


class Plane:
    """The wing always carries it."""

    hovers = False

    def support(self, truth: Truth, wants_wing: bool | None) -> Support:
        """`wants_wing` is what the autopilot is trying to fly on, where that is known."""
        return Support(truth.time_s, bool(truth.on_ground), height_agl_m(truth), on_wing=True)

    def lands_within_m(self, on_wing: bool) -> float:
        """How near the spot a touchdown must be to count as landing there."""
        return _ON_THE_WING_M if on_wing else _ON_ROTORS_M


class Quadplane(Plane):
    """Lift rotors carry it at low speed, and forward motors take it onto the wing."""

    hovers = True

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


Vehicle = Plane


def vehicle_of(model: Model) -> Vehicle:
    return Quadplane() if model.lift else Plane()
