"""The aircraft file's lift rotors and forward motors."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from airpath.aircraft.spec.values import ANY_CASE, Coefficient, Lag, Length, Scale, Size
from airpath.core.spec import Fraction, NonNegative, Positive, Spec


class RotorPlace(Spec):
    station_m: Length
    y_m: Length
    z_m: Length = 0.0
    spin: Annotated[Literal["cw", "ccw"], ANY_CASE]


class RotorsSpec(Spec):
    at: Annotated[tuple[RotorPlace, ...], Field(min_length=3, max_length=12)]
    diameter_m: Size
    max_thrust_n: Positive
    """One rotor's static thrust at sea level, at `spin_max` and `reference_voltage_v`."""
    reference_voltage_v: Annotated[float, Field(ge=1, le=500)]
    expo: Fraction = 0.65
    spin_min: Fraction = 0.15
    spin_max: Fraction = 0.95
    figure_of_merit: Annotated[float, Field(gt=0, le=1)]
    """Ideal induced power over electrical power, at `max_thrust_n`."""
    power_exponent: Annotated[float, Field(ge=1, le=2.5)] = 1.5
    """Power goes as thrust to this."""
    tested_thrust_n: Positive | None = None
    """The most that a thrust stand measured; the curve above it is extrapolated."""
    torque_arm_m: NonNegative = 0.015
    cant_deg: Annotated[float, Field(ge=0, le=30)] = 0.0
    """Each rotor leans this far in the direction that helps its own yaw torque."""
    zero_thrust_inflow: Annotated[float, Field(ge=1, le=100)] = 3.0
    """The climb speed at which thrust vanishes, over the hover's induced velocity."""
    edgewise_drag: Fraction = 0.2
    """The share of the flow through the disc that loses its edgewise momentum."""
    lag_s: Lag = 0.04
    thrust_scale: Scale = 1.0
    power_scale: Scale = 1.0

    @model_validator(mode="after")
    def _spins_up(self) -> Self:
        if self.spin_min >= self.spin_max:
            raise ValueError("spin_min must be below spin_max")
        return self


ThrustExponent = Annotated[float, Field(ge=1, le=3)]
"""Static thrust goes as the throttle to this."""


class MomentumSpec(Spec):
    """Static figures at full throttle on `voltage_v`."""

    static_thrust_n: Positive
    outflow_m_s: Positive
    current_a: Positive
    voltage_v: Positive
    exponent: ThrustExponent = 2.0


class MotorPropellerSpec(Spec):
    kv_rpm_v: Annotated[float, Field(ge=10, le=20000)]
    resistance_ohm: Positive
    idle_current_a: NonNegative
    diameter_m: Size
    ct: Annotated[tuple[Coefficient, ...], Field(min_length=1, max_length=8)]
    """A polynomial in advance ratio, constant term first; `cp` likewise."""
    cp: Annotated[tuple[Coefficient, ...], Field(min_length=1, max_length=8)]
    max_advance_ratio: Annotated[float, Field(ge=0.01, le=10)]
    ct_factor: Scale = 1.0
    cp_factor: Scale = 1.0


class PusherSpec(Spec):
    """The forward motor, pushing or pulling along the body's x axis."""

    model: Annotated[Literal["momentum", "table"], ANY_CASE]
    momentum: MomentumSpec | None = None
    table: MotorPropellerSpec | None = None
    y_m: Annotated[tuple[Length, ...], Field(min_length=1, max_length=2)] = (0.0,)
    """One entry per motor."""
    station_m: Length | None = None
    """Only drawn: with no wash modelled, a tractor flies as a pusher does."""
    z_m: Length = 0.0
    folding: bool = False
    folded_cda_m2: NonNegative = 0.0
    lag_s: Lag = 0.08
    thrust_scale: Scale = 1.0

    @model_validator(mode="after")
    def _has_its_figures(self) -> Self:
        if getattr(self, self.model) is None:
            raise ValueError(f'model "{self.model}" needs a [pusher.{self.model}] table')
        return self
