"""The one table that every kind of log is read into."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from math import nan
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from airpath.logs.series import Array


@dataclass(frozen=True)
class Signals:
    """A flight at `series.RATE_HZ`. What the log does not hold is NaN."""

    time_s: Array
    height_m: Array
    """Above home."""
    v_north_m_s: Array
    v_east_m_s: Array
    climb_m_s: Array
    roll_deg: Array
    pitch_deg: Array
    yaw_deg: Array
    """Unwrapped, so that it can be averaged."""
    accel_x_m_s2: Array
    """Specific force in body axes."""
    accel_y_m_s2: Array
    accel_z_m_s2: Array
    ias_m_s: Array
    """What the autopilot took for its airspeed."""
    tas_m_s: Array
    """Only a simulation knows this, `alpha_deg`, `elevon_deg` and `on_ground`."""
    alpha_deg: Array
    elevon_deg: Array
    on_ground: Array
    density_kg_m3: Array
    elevon_us: Array
    """The first pitch surface's PWM, with roll mixed out."""
    throttle: Array
    hover_throttle: Array
    learned_hover_throttle: Array
    rotors_on: Array
    """1 while the lift rotors turn. `armed` is 0 or 1 too."""
    armed: Array
    voltage_v: Array
    current_a: Array
    charge: Array

    @classmethod
    def of(cls, time_s: Array, columns: Mapping[str, Array]) -> "Signals":
        missing = np.broadcast_to(nan, time_s.shape)
        return cls(**{**{f.name: missing for f in fields(cls)}, **columns, "time_s": time_s})

    @property
    def ground_speed_m_s(self) -> Array:
        return np.hypot(self.v_north_m_s, self.v_east_m_s)


class Message(NamedTuple):
    time_s: float
    text: str


@dataclass(frozen=True)
class FlightLog:
    path: Path
    kind: Literal["dataflash", "tlog", "run"]
    signals: Signals
    simulated: bool
    origin: str
    """The evidence for `simulated`, as a phrase."""
    firmware: str | None = None
    params: Mapping[str, float] = field(default_factory=dict)
    messages: Sequence[Message] = ()
    rotor_duties: Sequence[Array] = ()
    """Each lift motor's ESC command, 0 to 1."""
    elevon_reversed: bool | None = None
    """Whether a lower `elevon_us` is trailing edge up."""
    has_pitot: bool | None = None
    """Whether `ias_m_s` is a sensor's reading rather than an estimate. None is unknown."""
    warnings: Sequence[str] = ()
