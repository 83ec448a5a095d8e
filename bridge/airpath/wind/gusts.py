"""Discrete gusts: the one-minus-cosine pulse, MIL-F-8785C's half-cosine ramp, the sharp edge.

A gust happens once, and reaches the whole airframe at the same moment.
"""

from math import cos, dist, hypot, pi
from typing import Literal, Self

from pydantic import model_validator

from airpath.core.frames import ZERO, Matrix3, Vec3, rotate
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
        if self.length_m:
            done = flown_m / self.length_m
        else:
            done = elapsed_s / self.duration_s if self.duration_s else 0.0
        if done >= 1:
            return float(self.shape == "ramp")
        if self.shape == "edge":
            return 1.0
        return 0.5 * (1 - cos((2 * pi if self.shape == "pulse" else pi) * done))


class Gust:
    """One discrete gust in a flight."""

    def __init__(self, spec: GustSpec) -> None:
        self.spec = spec
        self._peak_m_s = dist(spec.velocity_m_s, ZERO)
        self._start_s: float | None = None
        self._last_height_m: float | None = None
        self._ground_m = self._air_m = self._strength = 0.0

    def step(
        self,
        time_s: float,
        dt_s: float,
        height_agl_m: float,
        velocity_ned_m_s: Vec3,
        air_distance_m: float,
        body_to_ned: Matrix3,
        phase: str,
    ) -> Vec3:
        spec = self.spec
        if self._start_s is None:
            if self._is_due(time_s, height_agl_m, phase):
                # A start by the clock is exact, whatever frame it falls in.
                due_s = spec.at_time_s
                on_time = due_s is not None and time_s - due_s < dt_s
                self._start_s = (due_s if on_time and due_s else time_s) + spec.delay_s
            self._ground_m += hypot(velocity_ned_m_s[0], velocity_ned_m_s[1]) * dt_s
        if self._start_s is None or time_s < self._start_s:
            return ZERO
        elapsed_s = time_s - self._start_s
        self._air_m += air_distance_m * (elapsed_s / dt_s if elapsed_s < dt_s else 1.0)
        strength = spec.strength(elapsed_s, self._air_m)
        if spec.rate_limit_m_s2 and self._peak_m_s:
            most = spec.rate_limit_m_s2 * min(dt_s, elapsed_s) / self._peak_m_s
            strength = min(max(strength, self._strength - most), self._strength + most)
        self._strength = strength
        if not strength:
            return ZERO
        x, y, z = spec.velocity_m_s
        gust = (strength * x, strength * y, strength * z)
        return rotate(body_to_ned, gust) if spec.axes == "body" else gust

    def _is_due(self, time_s: float, height_agl_m: float, phase: str) -> bool:
        spec = self.spec
        last_m = height_agl_m if self._last_height_m is None else self._last_height_m
        self._last_height_m = height_agl_m
        level_m = spec.at_height_agl_m
        return (
            time_s >= (spec.at_time_s or 0.0)
            and self._ground_m >= (spec.at_distance_m or 0.0)
            and spec.at_phase in (None, phase)
            and (level_m is None or (last_m - level_m) * (height_agl_m - level_m) <= 0)
        )
