"""The aircraft file's control surfaces and servos."""

from typing import Annotated, Literal

from pydantic import Field

from airpath.aircraft.spec.values import ANY_CASE, Coefficient, Lag
from airpath.core.spec import Positive, Spec


class ControlsSpec(Spec):
    """Per radian: pitch surfaces trailing edge up; roll and yaw surfaces turning right."""

    layout: Annotated[Literal["elevons", "conventional", "vtail"], ANY_CASE]
    cl_elevator: Coefficient
    cm_elevator: Annotated[float, Field(ge=0.001, le=100)]
    roll_aileron: Annotated[float, Field(gt=0, le=100)]
    yaw_aileron: Coefficient = 0.0
    side_rudder: Coefficient = 0.0
    roll_rudder: Coefficient = 0.0
    yaw_rudder: Coefficient = 0.0
    deflection_drag: Annotated[float, Field(ge=0, le=2)] = 0.15
    """A surface's drag over its own lift, per radian of deflection."""


class ServoSpec(Spec):
    travel_deg: Annotated[float, Field(gt=0, le=60)] = 25.0
    us_per_deg: Positive = 16.0
    neutral_us: Annotated[float, Field(ge=800, le=2200)] = 1500.0
    reversed: bool | None = None
    """True when a positive deflection is low PWM. Left out, the parameters are believed."""
    rate_deg_s: Positive = 400.0
    lag_s: Lag = 0.05


class FlapsSpec(Spec):
    """Per radian, trailing edge down, with both sides moving."""

    flaperons: bool = False
    """The ailerons droop, on a channel each, in place of separate flaps."""
    cl_flap: Annotated[float, Field(gt=0, le=10)]
    cm_flap: Coefficient = 0.0
    cd_flap: Annotated[float, Field(ge=0, le=10)] = 0.1
    """Per radian squared."""
    travel_deg: Annotated[float, Field(gt=0, le=90)] = 35.0
    """Of separate flaps, at ArduPilot's 100 %."""
