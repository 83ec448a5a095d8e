"""The aircraft file. Stations are metres aft of the nose; y is to the right and z is down."""

from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from airpath.aircraft.spec.airframe import (
    BodySpec,
    GearSpec,
    LateralSpec,
    LaunchSpec,
    MassSpec,
    PitotSpec,
    WingSpec,
)
from airpath.aircraft.spec.battery import BatterySpec, ForwardBatterySpec
from airpath.aircraft.spec.controls import ControlsSpec, FlapsSpec, ServoSpec
from airpath.aircraft.spec.propulsion import (
    MomentumSpec,
    MotorPropellerSpec,
    PusherSpec,
    RotorPlace,
    RotorsSpec,
    ThrustExponent,
)
from airpath.aircraft.spec.signals import DelaySpec, VibrationSpec
from airpath.aircraft.spec.uncertainty import Uncertainty
from airpath.aircraft.spec.values import (
    MAX_LENGTH_M,
    AlphaPoints,
    Coefficient,
    Lag,
    Length,
    Points,
    Scale,
    Size,
)
from airpath.aircraft.spec.vtol import TailsitterSpec, TiltName, TiltSpec, WashSpec
from airpath.core.errors import NoTrim
from airpath.core.spec import Spec

__all__ = [
    "FORMAT",
    "MAX_LENGTH_M",
    "AircraftSpec",
    "AlphaPoints",
    "AutopilotSpec",
    "BatterySpec",
    "BodySpec",
    "Coefficient",
    "ControlsSpec",
    "FlapsSpec",
    "GearSpec",
    "Lag",
    "LateralSpec",
    "LaunchSpec",
    "Length",
    "MassSpec",
    "MomentumSpec",
    "MotorPropellerSpec",
    "PitotSpec",
    "Points",
    "PusherSpec",
    "RotorPlace",
    "RotorsSpec",
    "Scale",
    "ServoSpec",
    "Size",
    "TailsitterSpec",
    "ThrustExponent",
    "TiltSpec",
    "WashSpec",
    "WingSpec",
]

FORMAT = 2
"""Format 2 only adds keys, and gives better numbers for those that stand for an estimate."""


# Each table, and one that it cannot do without.
_NEEDS = (
    ("wing", "lateral"),
    ("flaps", "controls"),
    *((table, "wing") for table in ("lateral", "controls", "tailsitter", "wash", "launch")),
    *((table, "rotors") for table in ("tilts", "tailsitter")),
    *(("forward_battery", table) for table in ("rotors", "pusher")),
)


class AutopilotSpec(Spec):
    params: tuple[str, ...] = ()
    """Parameter files, bundled or beside the aircraft file, layered in order."""
    set: dict[str, float] = Field(default_factory=dict)


class Winged(NamedTuple):
    wing: WingSpec
    lateral: LateralSpec
    controls: ControlsSpec


_NO_CONTROLS = ControlsSpec.model_construct(
    layout="elevons", cl_elevator=0.0, cm_elevator=0.0, roll_aileron=0.0
)


class Heading(Spec):
    """The keys at the top of every kind of aircraft file."""

    format: int = 1
    name: Annotated[str, Field(max_length=200)]
    description: Annotated[str, Field(max_length=2000)] = ""
    cruise_eas_m_s: Annotated[float, Field(gt=0, le=100)]


class AircraftSpec(Heading):
    mass: MassSpec
    wing: WingSpec | None = None
    lateral: LateralSpec | None = None
    body: BodySpec = Field(default_factory=BodySpec)
    controls: ControlsSpec | None = None
    flaps: FlapsSpec | None = None
    servos: ServoSpec = Field(default_factory=ServoSpec)
    rotors: RotorsSpec | None = None
    tilts: dict[TiltName, TiltSpec] | None = None
    tailsitter: TailsitterSpec | None = None
    wash: WashSpec | None = None
    pusher: PusherSpec | None = None
    battery: BatterySpec
    forward_battery: ForwardBatterySpec | None = None
    pitot: PitotSpec = Field(default_factory=PitotSpec)
    vibration: VibrationSpec = Field(default_factory=VibrationSpec)
    delay: DelaySpec = Field(default_factory=DelaySpec)
    gear: GearSpec
    launch: LaunchSpec | None = None
    uncertainty: Uncertainty | None = None
    autopilot: AutopilotSpec = Field(default_factory=AutopilotSpec)

    def winged(self) -> Winged:
        """The wing's tables, for whoever cannot do without. No controls are ones of no power."""
        if not (self.wing and self.lateral):
            raise NoTrim(f"{self.name} has no wing")
        return Winged(self.wing, self.lateral, self.controls or _NO_CONTROLS)

    @model_validator(mode="after")
    def _has_its_tables(self) -> Self:
        if self.format < 2:
            for table in ("wing", "lateral", "controls", "pusher"):
                if getattr(self, table) is None:
                    raise ValueError(f"{table}: missing; only format = 2 may leave it out")
        for table, needed in _NEEDS:
            if getattr(self, table) and getattr(self, needed) is None:
                raise ValueError(f"[{table}] needs [{needed}]")
        if self.flaps and self.flaps.flaperons and self.winged().controls.layout == "elevons":
            raise ValueError("flaps.flaperons: an aircraft with elevons has no ailerons to droop")
        if self.wing and not (self.controls or self.tailsitter):
            raise ValueError("controls: missing; only a tailsitter can steer with its motors alone")
        return self

    @model_validator(mode="after")
    def _can_hover(self) -> Self:
        if not self.tailsitter and any(z_m <= 0 for _, _, z_m in self.gear.feet):
            raise ValueError("gear.feet: each foot's z must be positive, which is below the CG")
        if not self.rotors:
            return self
        count, tilts = len(self.rotors.at), self.tilts or {}
        named = {f"tilts.{name}.rotors": tilt.rotors for name, tilt in tilts.items()}
        if self.tailsitter:
            named["tailsitter.cruise_rotors"] = self.tailsitter.cruise_rotors or ()
            if min(foot[0] for foot in self.gear.feet) <= self.mass.cg_station_m:
                raise ValueError("gear.feet: a tailsitter stands on feet that are aft of its CG")
        for key, numbers in named.items():
            if numbers and max(numbers) > count:
                raise ValueError(f"{key}: there is no rotor {max(numbers)}; rotors.at has {count}")
        tilted = [n for name, tilt in tilts.items() if name != "yaw" for n in tilt.rotors]
        if len(set(tilted)) < len(tilted):
            raise ValueError("tilts: a rotor is listed twice")
        if count < 3 and not (self.tailsitter or len(tilted) == 2):
            raise ValueError(
                "rotors.at: it takes 3 rotors to hover, or 2 that tilt, or a tailsitter"
            )
        if self.wing and not (self.pusher or tilted or self.tailsitter):
            raise ValueError("pusher: missing; without it the rotors need [tilts] or [tailsitter]")
        return self

    @model_validator(mode="after")
    def _can_take_off(self) -> Self:
        if (self.rotors is None) == (self.launch is None):
            raise ValueError("an aircraft takes off with either [rotors] or [launch]")
        return self
