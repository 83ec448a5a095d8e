"""The aircraft file's lift rotors and forward motors."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from airpath.aircraft.spec.values import ANY_CASE, Coefficient, Lag, Length, Scale, Size
from airpath.core.spec import Fraction, NonNegative, Positive, Spec

Spin = Annotated[Literal["cw", "ccw"], ANY_CASE]
EDGEWISE_DRAG = 0.2
ESC_LAG_S = 0.02
CURVE_KEYS = (
    "max_thrust_n",
    "reference_voltage_v",
    "figure_of_merit",
    "power_exponent",
    "torque_arm_m",
    "zero_thrust_inflow",
)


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


class MotorSpec(MotorPropellerSpec):
    inertia_kg_m2: Annotated[float, Field(gt=0, le=10)] | None = None
    """Of the propeller and the motor's bell. By default it follows from the diameter."""
    brake: bool | None = None
    """Whether the ESC slows the shaft as well as driving it. By default a lift rotor's does."""

    @model_validator(mode="after")
    def _pulls(self) -> Self:
        if min(self.ct[0], self.cp[0]) < 1e-3:
            raise ValueError("ct and cp must each start with a static value of at least 0.001")
        return self


class RotorPlace(Spec):
    station_m: Length
    y_m: Length
    z_m: Length = 0.0
    spin: Spin


class RotorsSpec(Spec):
    at: Annotated[tuple[RotorPlace, ...], Field(min_length=1, max_length=12)]
    diameter_m: Size
    motor: MotorSpec | None = None
    """In place of the thrust curve, whose `CURVE_KEYS` are then None."""
    max_thrust_n: Positive | None
    """One rotor's static thrust at sea level, at `spin_max` and `reference_voltage_v`."""
    reference_voltage_v: Annotated[float, Field(ge=1, le=500)] | None
    expo: Fraction = 0.65
    spin_min: Fraction = 0.15
    spin_max: Fraction = 0.95
    figure_of_merit: Annotated[float, Field(gt=0, le=1)] | None
    """Ideal induced power over electrical power, at `max_thrust_n`."""
    power_exponent: Annotated[float, Field(ge=1, le=2.5)] | None = 1.5
    """Power goes as thrust to this."""
    tested_thrust_n: Positive | None = None
    """The most that a thrust stand measured; the curve above it is extrapolated."""
    torque_arm_m: NonNegative | None = 0.015
    cant_deg: Annotated[float, Field(ge=0, le=30)] = 0.0
    """Each rotor leans this far in the direction that helps its own yaw torque."""
    lean_deg: Annotated[float, Field(ge=-20, le=20)] | None = None
    """They all lean forwards this far, so that it hovers nose up, as in `Q_TRIM_PITCH`."""
    zero_thrust_inflow: Annotated[float, Field(ge=1, le=100)] | None = 2.5
    """The climb speed at which thrust vanishes, over the hover's induced velocity."""
    edgewise_drag: Fraction = EDGEWISE_DRAG
    """The share of the flow through the disc that loses its edgewise momentum."""
    lag_s: Lag = 0.04
    """With a motor it is only the ESC's, and the shaft's inertia adds to it."""
    thrust_scale: Scale = 1.0
    power_scale: Scale = 1.0

    @model_validator(mode="before")
    @classmethod
    def _has_one_model(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        if data.get("motor") is None:
            return {key: value for key, value in data.items() if value is not None}
        for key in CURVE_KEYS:
            if data.get(key) is not None:
                raise ValueError(
                    f"{key} belongs to a thrust curve, but [rotors.motor] describes these rotors; "
                    "remove one, or adjust the motor with thrust_scale and power_scale"
                )
        return {"lag_s": ESC_LAG_S, **data, **dict.fromkeys(CURVE_KEYS)}

    @model_validator(mode="after")
    def _spins_up(self) -> Self:
        if self.motor and abs(self.motor.diameter_m / self.diameter_m - 1) > 0.005:
            raise ValueError("diameter_m is not that of the propeller in [rotors.motor]")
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


class PusherSpec(Spec):
    """The forward motor, pushing or pulling along the body's x axis."""

    model: Annotated[Literal["motor", "momentum", "table"], ANY_CASE]
    motor: MotorSpec | None = None
    momentum: MomentumSpec | None = None
    table: MotorPropellerSpec | None = None
    y_m: Annotated[tuple[Length, ...], Field(min_length=1, max_length=2)] = (0.0,)
    """One entry per motor."""
    spin: Spin = "cw"
    """Seen from behind, and felt only with a motor. Of a pair that oppose, the left's."""
    station_m: Length | None = None
    """Only drawn: with no wash modelled, a tractor flies as a pusher does."""
    z_m: Length = 0.0
    folding: bool = False
    folded_cda_m2: NonNegative = 0.0
    lag_s: Lag = 0.08
    thrust_scale: Scale = 1.0

    @model_validator(mode="before")
    @classmethod
    def _has_an_esc(cls, data: Any) -> Any:
        is_motor = isinstance(data, Mapping) and str(data.get("model")).lower() == "motor"
        return {"lag_s": ESC_LAG_S, **data} if is_motor else data

    @model_validator(mode="after")
    def _has_its_figures(self) -> Self:
        if getattr(self, self.model) is None:
            raise ValueError(f'model "{self.model}" needs a [pusher.{self.model}] table')
        return self
