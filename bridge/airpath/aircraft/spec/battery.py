"""The aircraft file's battery."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from airpath.aircraft.spec.values import ANY_CASE, Points
from airpath.core.spec import Positive, Spec


class BatterySpec(Spec):
    cells: Annotated[int, Field(ge=1, le=100)]
    capacity_ah: Positive
    resistance_ohm: Annotated[float, Field(ge=0, le=5)]
    curve: Annotated[Literal["p50b", "lipo", "own"], ANY_CASE] = "lipo"
    cell_v: Points | None = None
    """For the curve "own": pairs of charge, 0 to 1, and resting volts per cell."""

    @model_validator(mode="after")
    def _has_its_curve(self) -> Self:
        if self.curve == "own" and not self.cell_v:
            raise ValueError('curve "own" needs cell_v')
        if any(not (0 <= charge <= 1 and 0 < volts < 6) for charge, volts in self.cell_v or ()):
            raise ValueError("cell_v holds pairs of charge, 0 to 1, and volts per cell")
        return self
