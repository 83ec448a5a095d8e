"""The aircraft file's batteries."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from airpath.aircraft.spec.values import ANY_CASE, Points
from airpath.core.spec import Fraction, Positive, Spec

Curve = Literal["lipo", "measured-lipo", "li-ion", "p42a", "18650pf", "p50b", "generic", "own"]
_Celsius = Annotated[float, Field(ge=-40, le=60)]
_Watts = Annotated[float, Field(ge=0, le=10_000)]


class BatterySpec(Spec):
    cells: Annotated[int, Field(ge=1, le=100)]
    capacity_ah: Positive
    resistance_ohm: Annotated[float, Field(ge=0, le=5)]
    """Sag over current once the sag has built up, at half charge, with the leads."""
    curve: Annotated[Curve, ANY_CASE] = "lipo"
    cell_v: Points | None = None
    """For the curve "own": pairs of charge, 0 to 1, and resting volts per cell."""
    resistance_at_c: _Celsius | None = None
    """Left out, the resistance is one seen in flight: it holds from 15 C up, and rises below."""
    leads_share: Fraction = 0.0
    """The share of the resistance that is in leads and plugs, and so never changes."""
    sag_builds: bool = True
    temperature_c: _Celsius | None = None
    """At the start. Left out, the air's."""
    cooling_s: Annotated[float, Field(ge=10, le=100_000)] = 1500.0
    cycles: Annotated[float, Field(ge=0, le=1000)] = 0.0
    """How often it has been used since it had this capacity and resistance."""
    avionics_w: _Watts = 0.0
    payload_w: _Watts = 0.0

    @model_validator(mode="after")
    def _has_its_curve(self) -> Self:
        if self.curve == "own" and not self.cell_v:
            raise ValueError('curve "own" needs cell_v')
        if any(not (0 <= charge <= 1 and 0 < volts < 6) for charge, volts in self.cell_v or ()):
            raise ValueError("cell_v holds pairs of charge, 0 to 1, and volts per cell")
        return self


class ForwardBatterySpec(BatterySpec):
    """It drives the forward motors, and leaves the lift rotors to `[battery]`."""

    monitor: Literal[1, 2] = 2
    """1 is ArduPilot's `BATT_`, and 2 its `BATT2_`. The lift battery has the other."""
