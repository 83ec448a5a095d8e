"""Discrete gusts: the one-minus-cosine pulse, MIL-F-8785C's half-cosine ramp, the sharp edge.

A gust happens once, and reaches the whole airframe at the same moment.
"""

from typing import Any, Literal, Self

from pydantic import model_validator

from airpath.core.library import small_call
from airpath.core.phases import Phase
from airpath.core.spec import NonNegative, Positive
from airpath.wind.mean import Velocity
from airpath.wind.ways_in import GustSource


class GustSpec(GustSource):
    shape: Literal["pulse", "ramp", "edge"] = "pulse"
    velocity_m_s: tuple[Velocity, Velocity, Velocity]
    """Of the air at the peak: north, east, down, or tailwind, to the right, downdraught."""
    axes: Literal["earth", "body"] = "earth"
    duration_s: Positive | None = None
    length_m: Positive | None = None
    """Flown through the mean air mass. An edge with neither this nor a duration never ends."""
    at_time_s: NonNegative | None = None
    at_distance_m: NonNegative | None = None
    """Flown over the ground."""
    at_height_agl_m: NonNegative | None = None
    """Crossed in either direction."""
    at_phase: Phase | None = None
    delay_s: NonNegative = 0.0
    """After every `at_` condition that is given holds."""
    rate_limit_m_s2: Positive | None = None

    @model_validator(mode="after")
    def _check_choices(self) -> Self:
        if self.duration_s and self.length_m:
            raise ValueError("give duration_s or length_m, not both")
        if self.shape != "edge" and not (self.duration_s or self.length_m):
            raise ValueError(f"a {self.shape} needs duration_s or length_m")
        if (self.at_time_s, self.at_distance_m, self.at_height_agl_m, self.at_phase) == (None,) * 4:
            raise ValueError(
                "say when it starts: at_time_s, at_distance_m, at_height_agl_m or at_phase"
            )
        return self

    def strength(self, elapsed_s: float, flown_m: float) -> float:
        """The share of the peak, so long and so far after the gust starts."""
        shape = self.model_dump(include={"shape", "duration_s", "length_m"})
        return small_call("gust shape", shape, "at").one(elapsed_s, flown_m)[0]

    def core_keys(self) -> dict[str, Any]:
        return self.model_dump() | {"_id": self._identity()}
