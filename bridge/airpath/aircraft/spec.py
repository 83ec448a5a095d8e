"""The aircraft file. Stations are metres aft of the nose; y is to the right and z is down."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from airpath.core.errors import InputError
from airpath.core.spec import Fraction, NonNegative, Positive, Spec

FORMAT = 1
MAX_LENGTH_M = 30


def _in_metres(length_m: float) -> float:
    if abs(length_m) > MAX_LENGTH_M:
        raise ValueError(
            f"{length_m:g} m is over the limit of {MAX_LENGTH_M} m; lengths are in metres, so "
            f"{length_m:g} mm is {length_m / 1000:g}"
        )
    return length_m


Length = Annotated[float, AfterValidator(_in_metres)]
Size = Annotated[float, Field(ge=0.001), AfterValidator(_in_metres)]
Coefficient = Annotated[float, Field(ge=-100, le=100)]
Scale = Annotated[float, Field(gt=0, le=10)]
Lag = Annotated[float, Field(ge=0, le=5)]
_ANY_CASE = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)


def _rising(points: tuple[tuple[float, float], ...]) -> tuple[tuple[float, float], ...]:
    if any(a[0] >= b[0] for a, b in pairwise(points)):
        raise ValueError("the first number of each pair must rise from pair to pair")
    return points


Points = Annotated[
    tuple[tuple[float, float], ...], Field(min_length=1, max_length=2000), AfterValidator(_rising)
]
AlphaPoints = Annotated[
    tuple[tuple[Annotated[float, Field(ge=-90, le=90)], Coefficient], ...],
    Field(min_length=2, max_length=2000),
    AfterValidator(_rising),
]


class MassSpec(Spec):
    mass_kg: Annotated[float, Field(gt=0, le=1000)]
    cg_station_m: Length
    ixx_kg_m2: Positive
    iyy_kg_m2: Positive
    izz_kg_m2: Positive
    ixz_kg_m2: float = 0.0
    """The integral of x z dm in body axes."""
    ballast_kg: NonNegative | None = None
    """How much of the mass is ballast. Only shown."""

    @model_validator(mode="after")
    def _is_a_body(self) -> Self:
        if abs(self.ixz_kg_m2) >= (self.ixx_kg_m2 * self.izz_kg_m2) ** 0.5:
            raise ValueError("ixz_kg_m2 is too large for ixx_kg_m2 and izz_kg_m2")
        return self


class WingSpec(Spec):
    """The whole airframe's longitudinal coefficients, about `reference_station_m`."""

    area_m2: Annotated[float, Field(gt=0, le=100)]
    chord_m: Size
    span_m: Size
    reference_station_m: Length
    cl0: Coefficient
    cl_alpha: Annotated[float, Field(gt=0, le=10)]
    cl_q: Coefficient = 0.0
    cm0: Coefficient
    cm_alpha: Coefficient
    cm_q: Coefficient
    cd0: Annotated[float, Field(ge=0, le=2)]
    oswald: Annotated[float, Field(gt=0, le=2)]
    stall_alpha_deg: Annotated[float, Field(ge=4, le=30)]
    stall_sharpness: Annotated[float, Field(ge=5, le=100)] = 50.0
    cl_departure: AlphaPoints | None = None
    """A table of lift, less the line above, by angle of attack in degrees; likewise drag and
    pitch. Kept so, a change to `cd0` or `cm0` moves a table as it moves a line."""
    cd_departure: AlphaPoints | None = None
    cm_departure: AlphaPoints | None = None
    wing_drop: bool = False
    """Whether each half meets the air at its own angle in a roll, and so can stall alone."""
    stall_asymmetry_deg: Annotated[float, Field(ge=-5, le=5)] = 0.0
    """How much sooner the left half stalls than the right."""


class LateralSpec(Spec):
    """Side force, roll and yaw per radian of sideslip and per unit p b/2V and r b/2V."""

    cy_beta: Coefficient
    cy_p: Coefficient = 0.0
    cy_r: Coefficient = 0.0
    cl_beta: Coefficient
    cl_p: Annotated[float, Field(ge=-10, lt=0)]
    cl_r: Coefficient = 0.0
    cn_beta: Coefficient
    cn_p: Coefficient = 0.0
    cn_r: Coefficient


class BodySpec(Spec):
    pod_cda_m2: NonNegative = 0.0
    """Pods and stopped rotors, on each body axis."""
    keel_cda_m2: NonNegative = 0.0
    """The keel or fin, broadside on."""
    keel_station_m: Length = 0.0
    keel_z_m: Length = 0.0


class ControlsSpec(Spec):
    """Per radian: pitch surfaces trailing edge up; roll and yaw surfaces turning right."""

    layout: Annotated[Literal["elevons", "conventional", "vtail"], _ANY_CASE]
    cl_elevator: Coefficient
    cm_elevator: Annotated[float, Field(ge=0.001, le=100)]
    roll_aileron: Annotated[float, Field(gt=0, le=100)]
    yaw_aileron: Coefficient = 0.0
    side_rudder: Coefficient = 0.0
    roll_rudder: Coefficient = 0.0
    yaw_rudder: Coefficient = 0.0


class ServoSpec(Spec):
    travel_deg: Annotated[float, Field(gt=0, le=60)] = 25.0
    us_per_deg: Positive = 16.0
    neutral_us: Annotated[float, Field(ge=800, le=2200)] = 1500.0
    reversed: bool | None = None
    """True when a positive deflection is low PWM. Left out, the parameters are believed."""
    rate_deg_s: Positive = 400.0
    lag_s: Lag = 0.05


class RotorPlace(Spec):
    station_m: Length
    y_m: Length
    z_m: Length = 0.0
    spin: Annotated[Literal["cw", "ccw"], _ANY_CASE]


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

    model: Annotated[Literal["momentum", "table"], _ANY_CASE]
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


class BatterySpec(Spec):
    cells: Annotated[int, Field(ge=1, le=100)]
    capacity_ah: Positive
    resistance_ohm: Annotated[float, Field(ge=0, le=5)]
    curve: Annotated[Literal["p50b", "lipo", "own"], _ANY_CASE] = "lipo"
    cell_v: Points | None = None
    """For the curve "own": pairs of charge, 0 to 1, and resting volts per cell."""

    @model_validator(mode="after")
    def _has_its_curve(self) -> Self:
        if self.curve == "own" and not self.cell_v:
            raise ValueError('curve "own" needs cell_v')
        if any(not (0 <= charge <= 1 and 0 < volts < 6) for charge, volts in self.cell_v or ()):
            raise ValueError("cell_v holds pairs of charge, 0 to 1, and volts per cell")
        return self


class PitotSpec(Spec):
    kind: Annotated[Literal["ideal", "side_ports", "tube_static", "blend"], _ANY_CASE] = "ideal"
    side_ports_cp: Points = ((0.0, 0.0),)
    """Pairs of angle of attack in degrees and the static ports' Cp; `tube_static_cp` likewise."""
    tube_static_cp: Points = ((0.0, 0.0),)
    rotor_term: bool = False
    rotor_a: NonNegative = 0.0
    rotor_b: Positive = 1.0


class GearSpec(Spec):
    feet: Annotated[tuple[tuple[Length, Length, Size], ...], Field(min_length=3, max_length=12)]
    """Each foot's station, y and z."""
    stiffness_n_m: Annotated[float, Field(ge=1, le=1e9)]
    damping_n_s_m: NonNegative
    friction: Annotated[float, Field(ge=0, le=2)] = 0.6
    crash_sink_m_s: Positive = 3.0
    crash_slide_m_s: Positive = 6.0


class LaunchSpec(Spec):
    """A hand launch, thrown when the throttle first opens."""

    speed_m_s: Annotated[float, Field(gt=0, le=40)]
    pitch_deg: Annotated[float, Field(ge=0, le=45)] = 15.0


class AutopilotSpec(Spec):
    params: tuple[str, ...] = ()
    """Parameter files, bundled or beside the aircraft file, layered in order."""
    set: dict[str, float] = Field(default_factory=dict)


class AircraftSpec(Spec):
    format: int = FORMAT
    name: Annotated[str, Field(max_length=200)]
    description: Annotated[str, Field(max_length=2000)] = ""
    cruise_eas_m_s: Annotated[float, Field(gt=0, le=100)]
    mass: MassSpec
    wing: WingSpec
    lateral: LateralSpec
    body: BodySpec = Field(default_factory=BodySpec)
    controls: ControlsSpec
    servos: ServoSpec = Field(default_factory=ServoSpec)
    rotors: RotorsSpec | None = None
    pusher: PusherSpec
    battery: BatterySpec
    pitot: PitotSpec = Field(default_factory=PitotSpec)
    gear: GearSpec
    launch: LaunchSpec | None = None
    autopilot: AutopilotSpec = Field(default_factory=AutopilotSpec)

    @model_validator(mode="after")
    def _can_take_off(self) -> Self:
        if (self.rotors is None) == (self.launch is None):
            raise ValueError("an aircraft takes off with either [rotors] or [launch]")
        return self


def refuse_other_kinds(*words: str) -> None:
    """Refuse a layout or table that asks for an aircraft whose thrust or body tilts to hover."""
    for word in words:
        for stem, kind in (("tilt", "tilt-rotors"), ("sitter", "tailsitters")):
            if stem in word.casefold():
                raise InputError(f"{word}: Airpath cannot fly {kind} yet")
