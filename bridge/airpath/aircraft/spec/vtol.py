"""The aircraft file's tilt servos, tailsitter and propeller wash."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from airpath.aircraft.spec.values import Lag
from airpath.core.spec import Fraction, Positive, Spec

TiltName = Literal["yaw", "front", "left", "right", "rear", "rear_left", "rear_right"]
"""ArduPilot's outputs: a tricopter's yaw servo, TiltMotorsFront, TiltMotorFrontLeft and so on."""
RotorNumbers = Annotated[
    tuple[Annotated[int, Field(ge=1)], ...], Field(min_length=1, max_length=12)
]
"""Places in `rotors.at`, from 1."""
_Angle = Annotated[float, Field(ge=-135, le=180)]


class TiltSpec(Spec):
    """Zero is the hover. Positive is forwards; on a tailsitter nose up; for yaw, nose right."""

    rotors: RotorNumbers
    low_deg: _Angle
    high_deg: _Angle
    """The angles at ArduPilot's lowest and highest output, whichever way the servo is reversed."""
    rate_deg_s: Positive = 400.0
    lag_s: Lag = 0.03
    binary: bool = False
    """A retract servo, which runs to one end or the other."""

    @model_validator(mode="after")
    def _passes_the_hover(self) -> Self:
        if self.low_deg * self.high_deg > 0 or self.low_deg == self.high_deg:
            raise ValueError("the travel from low_deg to high_deg must include the hover, at 0")
        return self


class TailsitterSpec(Spec):
    """The rotors point along the nose, and the aircraft stands on its tail."""

    cruise_rotors: RotorNumbers | None = None
    """Those that run on the wing, if not all do."""


class WashSpec(Spec):
    """The slipstream of the rotors that drive it on the wing."""

    turning: Fraction = 0.5
    """The slipstream's turn over the surface's."""
    share: Fraction = 1.0
    """The share of a slipstream that a surface straight behind it spans."""
    straightening: Fraction = 0.5
    """The share of its flow across the wing that the wing stops."""
