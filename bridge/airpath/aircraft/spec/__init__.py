"""The aircraft file. Stations are metres aft of the nose; y is to the right and z is down."""

from typing import Annotated, Self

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
from airpath.aircraft.spec.battery import BatterySpec
from airpath.aircraft.spec.controls import ControlsSpec, ServoSpec
from airpath.aircraft.spec.propulsion import (
    MomentumSpec,
    MotorPropellerSpec,
    PusherSpec,
    RotorPlace,
    RotorsSpec,
    ThrustExponent,
)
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
from airpath.core.errors import InputError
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
    "ThrustExponent",
    "WingSpec",
    "refuse_other_kinds",
]

FORMAT = 2
"""Format 2 only adds keys, and gives better numbers for those that stand for an estimate."""


class AutopilotSpec(Spec):
    params: tuple[str, ...] = ()
    """Parameter files, bundled or beside the aircraft file, layered in order."""
    set: dict[str, float] = Field(default_factory=dict)


class AircraftSpec(Spec):
    format: int = 1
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
