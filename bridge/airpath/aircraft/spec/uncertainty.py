"""How far an aircraft file's estimates may be off."""

from typing import Annotated, Literal

from pydantic import Field

Estimated = Literal[
    "drag",
    "oswald",
    "pusher_power",
    "rotor_power",
    "rotor_thrust",
    "capacity",
    "resistance",
    "avionics",
]
Uncertainty = dict[Estimated, Annotated[float, Field(ge=0, le=0.7)]]
"""One standard deviation of each estimate's logarithm: 0.1 is about 10 %."""
Factors = dict[Estimated, Annotated[float, Field(ge=0.1, le=10)]]
