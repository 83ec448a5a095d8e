"""An aircraft file that names a JSBSim model, in place of describing the airframe itself."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from airpath.aircraft.spec import AutopilotSpec, Heading
from airpath.aircraft.spec.airframe import LaunchSpec, PitotSpec
from airpath.aircraft.spec.battery import BatterySpec
from airpath.aircraft.spec.controls import ServoSpec
from airpath.aircraft.spec.propulsion import PusherSpec, RotorsSpec
from airpath.core.spec import Fraction, Positive, Spec

MAX_FILES = 200
_WORD = r"[A-Za-z_][A-Za-z0-9_.-]*(\[[0-9]{1,3}\])?"
Property = Annotated[str, Field(pattern=rf"^/?{_WORD}(/{_WORD})*$", max_length=200)]
FileName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_ .-]{0,119}\.xml$")]
_FROM_THE_MODEL = ("mass", "wing", "lateral", "body", "controls", "gear")


class Link(Spec):
    """A property that follows an output, which is -1 to 1 for a servo and 0 to 1 for a throttle."""

    property: Property
    scale: float = 1.0
    offset: float = 0.0


def _as_links(given: Any) -> Any:
    """One or several, each a table or a property's name with an optional minus sign."""
    return [
        {"property": one.removeprefix("-"), "scale": -1.0 if one.startswith("-") else 1.0}
        if isinstance(one, str)
        else one
        for one in (given if isinstance(given, list | tuple) else [given])
    ]


Links = Annotated[tuple[Link, ...], BeforeValidator(_as_links), Field(min_length=1, max_length=16)]


class JsbsimSpec(Spec):
    model: str
    outputs: Annotated[dict[str, Links], Field(max_length=16)] | None = None
    """By ArduPilot function. Left out, JSBSim's usual four controls."""
    set: Annotated[dict[Property, float], Field(max_length=200)] = Field(default_factory=dict)
    brakes: Fraction = 0.2
    """How hard the wheel brakes are on while the throttle is closed."""
    crash_sink_m_s: Positive = 3.0
    crash_strike_m_s: Positive = 6.0
    """Faster than this over the ground, a wing tip, nose or tail that touches it is a crash."""
    files: Annotated[dict[FileName, str], Field(max_length=MAX_FILES)]
    """The model's own text, gathered as the aircraft file loads, so that a stored run is whole."""
    ignored: tuple[str, ...] = ()
    """The elements that were left out of that text."""

    @model_validator(mode="after")
    def _has_its_model(self) -> Self:
        if self.model not in self.files:
            raise ValueError("another model needs an aircraft file of its own")
        return self


class ImportedSpec(Heading):
    jsbsim: JsbsimSpec
    servos: ServoSpec = Field(default_factory=dict, validate_default=True)
    rotors: RotorsSpec | None = None
    pusher: PusherSpec | None = None
    battery: BatterySpec | None = None
    pitot: PitotSpec = Field(default_factory=PitotSpec)
    launch: LaunchSpec | None = None
    autopilot: AutopilotSpec = Field(default_factory=AutopilotSpec)

    @model_validator(mode="before")
    @classmethod
    def _has_one_airframe(cls, data: Any) -> Any:
        if isinstance(data, dict) and (table := next(filter(data.get, _FROM_THE_MODEL), None)):
            raise ValueError(
                f"[{table}] comes from the JSBSim model: change it there, or with [jsbsim.set]"
            )
        return data

    @field_validator("servos", mode="before")
    @classmethod
    def _reach_full_travel_at_500_us(cls, servos: Any) -> Any:
        """As ArduPilot's own JSBSim back end does, for which users have tuned their gains."""
        return {"us_per_deg": 20.0} | servos if isinstance(servos, dict) else servos

    @model_validator(mode="after")
    def _powers_its_motors(self) -> Self:
        if (self.rotors or self.pusher) and not self.battery:
            raise ValueError("[rotors] and [pusher] need a [battery]")
        return self
