"""What the aircraft and the autopilot's parameters must agree on: who drives what, and how."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import sqrt

from airpath.core.atmosphere import Day

SITL_PITOT_RATIO = 1.99
"""SITL turns airspeed into pressure with this ratio, whatever `ARSPD_RATIO` says."""


@dataclass(frozen=True)
class Actuator:
    """One thing on the aircraft that a PWM channel drives."""

    name: str
    """Its ArduPilot function: `elevon_left`, `elevon_right`, `aileron`, `elevator`, `rudder`,
    `vtail_left`, `vtail_right`, `throttle`, `throttle_left`, `throttle_right`, `motor_N`, `flap`,
    `flaperon_left`, `flaperon_right`, or a tilt servo such as `tilt_left`."""
    reversed: bool | None = None
    """A surface whose positive deflection is low PWM. None follows the parameters."""
    bearing_deg: float | None = None
    """A lift rotor's direction from the rotors' centre, clockwise from the nose."""
    clockwise: bool | None = None
    """A lift rotor's spin, seen from above."""
    motor: int | None = None
    """ArduPilot's number for a lift rotor whose place and spin are not known."""
    tilts: tuple[str, ...] = ()
    """The servos that turn a lift rotor."""
    on_tailsitter: bool = False
    cruises: bool = False
    """A lift rotor that also drives the aircraft on the wing."""
    ends_deg: tuple[float, float] | None = None
    """A tilt servo's angles at its lowest and highest output, as ArduPilot counts them."""
    binary: bool = False
    """A tilt servo that only runs from end to end."""


@dataclass(frozen=True)
class Channel:
    """One PWM output. A motor is stopped at `min_us` and flat out at `max_us`."""

    number: int
    """Counted from 1, as in `SERVO1_FUNCTION`."""
    min_us: float
    max_us: float
    trim_us: float = 1500.0
    reversed: bool = False

    @property
    def ends_us(self) -> tuple[float, float]:
        """The pulses of ArduPilot's lowest and highest output."""
        return (self.max_us, self.min_us) if self.reversed else (self.min_us, self.max_us)


@dataclass(frozen=True)
class ThrustScale:
    """ArduPilot's mapping between lift throttle (as in `Q_M_THST_HOVER`) and ESC duty.

    It makes up for thin air, and for a sagging pack when `Q_M_BAT_VOLT_MAX` is set.
    """

    expo: float = 0.65
    spin_min: float = 0.15
    spin_max: float = 0.95
    volt_min_v: float = 0.0
    volt_max_v: float = 0.0
    air_share: float = 1.0
    """The true density over ArduPilot's, which knows nothing of the temperature."""

    def throttle(self, duty: float, density_ratio: float, resting_v: float) -> float:
        x = max(0.0, (duty - self.spin_min) / (self.spin_max - self.spin_min))
        x *= self._voltage_ratio(resting_v)
        return ((1 - self.expo) * x + self.expo * x * x) * density_ratio / self.air_share

    def duty(self, throttle: float, density_ratio: float, resting_v: float) -> float:
        thrust = max(0.0, throttle) * self.air_share / density_ratio
        linear = 1 - self.expo
        root = linear + sqrt(max(0.0, linear * linear + 4 * self.expo * thrust))
        x = min(1.0, 2 * thrust / root / self._voltage_ratio(resting_v)) if thrust else 0.0
        return self.spin_min + (self.spin_max - self.spin_min) * x

    def _voltage_ratio(self, resting_v: float) -> float:
        if not 0 <= self.volt_min_v < self.volt_max_v:
            return 1.0
        return min(max(resting_v, self.volt_min_v, 1.0), self.volt_max_v) / self.volt_max_v


@dataclass(frozen=True)
class Wiring:
    """The channel behind each of an aircraft's actuators."""

    channels: Mapping[str, Channel]
    thrust_scale: ThrustScale = field(default_factory=ThrustScale)
    airspeed_gain: float = 1.0
    """Indicated over raw pitot speed in SITL: sqrt(`ARSPD_RATIO` / `SITL_PITOT_RATIO`)."""
    motors: Mapping[str, int] = field(default_factory=dict)
    """ArduPilot's motor number for each lift rotor."""

    def on_day(self, day: Day) -> "Wiring":
        share = day.share_of_standard(day.home_alt_m)
        return replace(self, thrust_scale=replace(self.thrust_scale, air_share=share))
