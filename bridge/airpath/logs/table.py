"""The one table that every kind of log is read into."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from math import nan
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from airpath.core.geo import Home
from airpath.core.units import GRAVITY_M_S2
from airpath.logs import quaternions
from airpath.logs.outputs import Output
from airpath.logs.parameters import ParamChange, ParamHistory
from airpath.logs.series import Array, Trace, slope, smooth
from airpath.mission import Mission

ATTITUDE = ("quat_w", "quat_x", "quat_y", "quat_z")
ANGLES = ("roll_deg", "pitch_deg", "yaw_deg")
VELOCITY = ("v_north_m_s", "v_east_m_s", "climb_m_s")
RATES = ("p_deg_s", "q_deg_s", "r_deg_s")
ACCELERATIONS = ("accel_x_m_s2", "accel_y_m_s2", "accel_z_m_s2")

Kind = Literal["dataflash", "tlog", "run", "csv"]
Vehicle = Literal["plane", "copter"]


@dataclass(frozen=True)
class Signals:
    """A flight at `series.RATE_HZ`, in the aircraft's axes. What the log does not hold is NaN."""

    time_s: Array
    north_m: Array
    east_m: Array
    height_m: Array
    """From home."""
    v_north_m_s: Array
    v_east_m_s: Array
    climb_m_s: Array
    quat_w: Array
    """The quaternion from body axes to NED. A tailsitter's body axes are those of its wing."""
    quat_x: Array
    quat_y: Array
    quat_z: Array
    roll_deg: Array
    pitch_deg: Array
    yaw_deg: Array
    """Unwrapped. Roll and yaw jump when the nose points up; the quaternion does not."""
    p_deg_s: Array
    q_deg_s: Array
    r_deg_s: Array
    accel_x_m_s2: Array
    """Specific force."""
    accel_y_m_s2: Array
    accel_z_m_s2: Array
    ias_m_s: Array
    """What the autopilot took for its airspeed."""
    airspeed_ratio: Array
    """The `ARSPD_RATIO` behind that reading, whichever sensor it came from."""
    tas_m_s: Array
    """Only a run or a CSV has this, `alpha_deg`, `elevon_deg` and `on_ground`."""
    alpha_deg: Array
    elevon_deg: Array
    on_ground: Array
    density_kg_m3: Array
    wind_north_m_s: Array
    """The air's velocity: the autopilot's estimate, or in a run the true mean wind."""
    wind_east_m_s: Array
    elevon_us: Array
    """The first pitch surface's PWM, with roll mixed out."""
    throttle: Array
    hover_throttle: Array
    learned_hover_throttle: Array
    rotors_on: Array
    """1 while rotors carry weight or idle. `armed` and `in_gap` are 0 or 1 too."""
    armed: Array
    in_gap: Array
    """1 where nothing was recorded, so that any value is only interpolated."""
    voltage_v: Array
    current_a: Array
    """Of all the batteries that drive motors. Its product with `voltage_v` is their power."""
    charge: Array

    @classmethod
    def of(cls, time_s: Array, columns: Mapping[str, Array]) -> "Signals":
        missing = np.broadcast_to(nan, time_s.shape)
        known = {**{f.name: missing for f in fields(cls)}, **columns, "time_s": time_s}
        if ATTITUDE[0] not in columns:
            attitude = quaternions.from_euler(*(known[name] for name in ANGLES))
            known |= zip(ATTITUDE, attitude.T, strict=True)
        return cls(**known)

    def vectors(self, names: Sequence[str]) -> Array:
        """Such as `ATTITUDE` or `RATES`, with a row for each sample."""
        return np.transpose([getattr(self, name) for name in names])

    @property
    def ground_speed_m_s(self) -> Array:
        return np.hypot(self.v_north_m_s, self.v_east_m_s)

    @property
    def path_bank_deg(self) -> Array:
        """The bank that a balanced turn along the path over the ground would need."""
        north, east = smooth(self.v_north_m_s, 1.0), smooth(self.v_east_m_s, 1.0)
        turning = (north * slope(east) - east * slope(north)) / np.maximum(np.hypot(north, east), 1)
        return np.degrees(np.arctan(turning / GRAVITY_M_S2))


class Message(NamedTuple):
    time_s: float
    text: str


@dataclass(frozen=True)
class Monitor:
    """One battery monitor, on the clock of the log's signals."""

    number: int
    voltage_v: Array
    current_a: Array
    resting: bool = False
    """Whether the voltage has had its sag taken out, as `BATT_OPTIONS` bit 6 does to telemetry."""
    left_out: str = ""
    """Why it is not in the log's voltage and current."""


@dataclass(frozen=True)
class FullRate:
    """What fitting dynamics needs, sample for sample, on the clock of the log's signals."""

    rates_deg_s: Trace | None = None
    """Roll, pitch and yaw rate in the aircraft's axes, after the autopilot's gyro filters."""
    outputs: Sequence[Output] = ()
    """Every motor's and servo's output."""
    rpm: Mapping[int, Trace] = field(default_factory=dict)
    """ESC telemetry, by output channel."""
    commands: Mapping[str, Trace] = field(default_factory=dict)
    """The lift motors' mixer inputs `roll`, `pitch`, `yaw` and `lift`, or a CSV's controls."""
    vibration_m_s2: Trace | None = None
    """The accelerometer's RMS above 5 Hz, on each of the board's axes."""


@dataclass(frozen=True)
class FlightLog:
    path: Path
    kind: Kind
    signals: Signals
    simulated: bool
    origin: str
    """The evidence for `simulated`, as a phrase."""
    firmware: str | None = None
    params: Mapping[str, float] = field(default_factory=dict)
    """Each parameter's last value."""
    messages: Sequence[Message] = ()
    rotor_duties: Sequence[Array] = ()
    """Each lift motor's ESC command, 0 to 1, in the order of ArduPilot's motor numbers."""
    elevon_reversed: bool | None = None
    """Whether a lower `elevon_us` is trailing edge up."""
    has_pitot: bool | None = None
    """Whether `ias_m_s` is a sensor's reading rather than an estimate. None is unknown."""
    warnings: Sequence[str] = ()
    vehicle: Vehicle | None = None
    rotor_rpm: Sequence[Array] = ()
    """Beside `rotor_duties`; empty without ESC telemetry."""
    monitors: Sequence[Monitor] = ()
    arming_s: float = 0.0
    """When the longest armed stretch began. `home` and `mission` are that flight's."""
    param_changes: Sequence[ParamChange] = ()
    home: Home | None = None
    mission: Mission | None = None
    full_rate: FullRate = FullRate()
    temperature_c: float | None = None
    """The outside air's, if it was given."""

    @property
    def flown_params(self) -> dict[str, float]:
        """The parameters as they stood at `arming_s`."""
        return ParamHistory(self.params, self.param_changes).at(self.arming_s)
