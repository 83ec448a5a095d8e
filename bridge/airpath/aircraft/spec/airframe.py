"""The aircraft file's mass, wing, body, pitot, gear and launch."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from airpath.aircraft.spec.values import ANY_CASE, AlphaPoints, Coefficient, Length, Points, Size
from airpath.core.spec import NonNegative, Positive, Spec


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


class PitotSpec(Spec):
    kind: Annotated[Literal["ideal", "side_ports", "tube_static", "blend"], ANY_CASE] = "ideal"
    side_ports_cp: Points = ((0.0, 0.0),)
    """Pairs of angle of attack in degrees and the static ports' Cp; `tube_static_cp` likewise."""
    tube_static_cp: Points = ((0.0, 0.0),)
    rotor_term: bool = False
    rotor_a: NonNegative = 0.0
    rotor_b: Positive = 1.0


class GearSpec(Spec):
    feet: Annotated[tuple[tuple[Length, Length, Length], ...], Field(min_length=3, max_length=12)]
    """Each foot's station, y and z."""
    stiffness_n_m: Annotated[float, Field(ge=1, le=1e9)]
    damping_n_s_m: NonNegative
    friction: Annotated[float, Field(ge=0, le=2)] = 0.6
    crash_sink_m_s: Positive = 3.0
    crash_slide_m_s: Positive = 6.0


class LaunchSpec(Spec):
    """A hand launch or a tow, which starts when the throttle first opens."""

    speed_m_s: Annotated[float, Field(gt=0, le=40)]
    pitch_deg: Annotated[float, Field(ge=0, le=45)] = 15.0
    height_m: Annotated[float, Field(gt=0, le=5000)] | None = None
    """A tow holds that speed and slope up to this height."""

    @model_validator(mode="after")
    def _gets_there(self) -> Self:
        if self.height_m and self.pitch_deg < 5:
            raise ValueError("a tow to height_m needs a pitch_deg of 5 or more")
        return self
