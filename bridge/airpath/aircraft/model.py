"""The resolved aircraft: lists of parts, as numbers and tables in SI and body axes from the CG.

Any list may be empty. The core in `plugin/` and the JSBSim model only interpolate and sum these.
"""

from dataclasses import dataclass
from math import atan2, degrees, nan
from typing import Any, Protocol

from airpath.aircraft.slots import takes_slots
from airpath.aircraft.tables import Table
from airpath.core.actuators import Actuator, ThrustScale, Wiring
from airpath.core.frames import Vec3
from airpath.core.units import GRAVITY_M_S2


@dataclass(frozen=True, slots=True)
class WingHalf:
    """Whole-wing coefficients against angle of attack, -pi to pi. Each half bears half the area."""

    y_m: float
    lift: Table
    drag: Table
    pitch: Table


@dataclass(frozen=True, slots=True)
class Lateral:
    """One coefficient's derivatives."""

    beta: float
    p: float
    r: float


@dataclass(frozen=True, slots=True)
class Wing:
    area_m2: float
    chord_m: float
    span_m: float
    halves: tuple[WingHalf, WingHalf]
    """Left, then right."""
    halves_feel_roll: bool
    """Whether roll rate changes each half's angle of attack, so that one can stall alone."""
    lift_q: float
    pitch_q: float
    side: Lateral
    roll: Lateral
    yaw: Lateral
    control_power: Table
    """The share of the surfaces' effect that is left at each angle of attack."""
    pod_cda_m2: float
    keel_cda_m2: float
    keel_position_m: Vec3


@dataclass(frozen=True, slots=True)
class Servo:
    travel_rad: float
    us_per_rad: float
    neutral_us: float
    reversed: bool | None
    rate_rad_s: float
    lag_s: float


@dataclass(frozen=True, slots=True)
class Surface:
    """A control surface. Positive deflection is ArduPilot's positive output for its function."""

    name: str
    lift: float
    pitch: float
    side: float
    roll: float
    yaw: float
    mix: Vec3
    """Its deflection per unit of aileron, elevator and rudder."""
    servo: Servo
    drag: float = 0.0
    """Per radian squared."""
    trim_range_rad: float = 0.0
    """The wing's tables already hold the drag of this much deflection."""


class Drive(Protocol):
    """An ESC, a motor and its propeller: a dataclass that `plugin/airpath/drives.h` reads."""

    @property
    def lag_s(self) -> float: ...


@dataclass(frozen=True, slots=True)
class Propulsor:
    name: str
    """Its ArduPilot function."""
    position_m: Vec3
    axis: Vec3
    """The direction of its thrust."""
    clockwise: bool
    """Seen from where the thrust points."""
    lifts: bool
    """Whether it carries the aircraft in a hover."""
    drive: Drive
    battery: int = 0


@dataclass(frozen=True)
class Propulsors:
    """The lift rotors, or the forward motors. Any other attribute is the first one's drive's."""

    rotors: tuple[Propulsor, ...]
    indices: list[int]
    """Their places in `Model.propulsors`."""
    thrust_scale: ThrustScale

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(part.name for part in self.rotors)

    @property
    def positions_m(self) -> tuple[Vec3, ...]:
        return tuple(part.position_m for part in self.rotors)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not self.rotors:
            raise AttributeError(name)
        return getattr(self.rotors[0].drive, name)


@dataclass(frozen=True, slots=True)
class Battery:
    resting_v: Table
    """The whole battery's, against charge."""
    capacity_ah: float
    resistance_ohm: float


@dataclass(frozen=True, slots=True)
class ElectricalLoad:
    power_w: float
    battery: int = 0


@dataclass(frozen=True, slots=True)
class Contact:
    position_m: Vec3
    stiffness_n_m: float
    damping_n_s_m: float
    friction: float


@dataclass(frozen=True, slots=True)
class Pitot:
    cp: tuple[Table, ...]
    """Against angle of attack, in the order of `SIM_ARSPD_CP`: ideal, side ports, tube, blend."""
    kind: int
    rotor_term: bool
    rotor_a: float
    rotor_b: float


@dataclass(frozen=True, slots=True)
class Gear:
    feet_m: tuple[Vec3, ...]
    stiffness_n_m: float
    damping_n_s_m: float
    friction: float
    crash_sink_m_s: float
    crash_slide_m_s: float

    def as_parts(self) -> dict[str, Any]:
        springs = (self.stiffness_n_m, self.damping_n_s_m, self.friction)
        return {
            "contacts": tuple(Contact(foot_m, *springs) for foot_m in self.feet_m),
            "crash_sink_m_s": self.crash_sink_m_s,
            "crash_slide_m_s": self.crash_slide_m_s,
        }


@dataclass(frozen=True, slots=True)
class Launch:
    speed_m_s: float
    pitch_rad: float


@takes_slots
@dataclass(frozen=True, slots=True, weakref_slot=True)
class Model:
    name: str
    cruise_eas_m_s: float
    mass_kg: float
    inertia_kg_m2: Vec3
    ixz_kg_m2: float
    wing: Wing
    """An aircraft without one has a wing of no area, which still holds the body's drag."""
    surfaces: tuple[Surface, ...]
    propulsors: tuple[Propulsor, ...]
    batteries: tuple[Battery, ...]
    loads: tuple[ElectricalLoad, ...]
    contacts: tuple[Contact, ...]
    pitot: Pitot
    launch: Launch | None
    crash_sink_m_s: float
    crash_slide_m_s: float
    thrust_scale: ThrustScale
    """The ArduPilot settings that make lift throttle proportional to thrust."""

    @property
    def weight_n(self) -> float:
        return self.mass_kg * GRAVITY_M_S2

    @property
    def parked_height_m(self) -> float:
        """Of the CG, with the feet sagging under the weight."""
        if not self.contacts:
            return 0.0
        sag_m = self.weight_n / sum(contact.stiffness_n_m for contact in self.contacts)
        return max(contact.position_m[2] for contact in self.contacts) - sag_m

    def _group(self, lifts: bool) -> Propulsors:
        indices = [index for index, part in enumerate(self.propulsors) if part.lifts == lifts]
        return Propulsors(tuple(self.propulsors[i] for i in indices), indices, self.thrust_scale)

    @property
    def rotors(self) -> tuple[Propulsor, ...]:
        return tuple(part for part in self.propulsors if part.lifts)

    @property
    def lift(self) -> Propulsors | None:
        return self._group(lifts=True) if self.rotors else None

    @property
    def pusher(self) -> Propulsors:
        return self._group(lifts=False)

    @property
    def battery(self) -> Battery:
        """The one on the autopilot's first monitor."""
        return self.batteries[0]

    @property
    def servo(self) -> Servo:
        """The first surface's."""
        return self.surfaces[0].servo

    @property
    def gear(self) -> Gear:
        """The contacts' places, with the first one's figures."""
        first, feet_m = self.contacts[0], tuple(contact.position_m for contact in self.contacts)
        springs = (first.stiffness_n_m, first.damping_n_s_m, first.friction)
        return Gear(feet_m, *springs, self.crash_sink_m_s, self.crash_slide_m_s)

    def elevator_us(self, elevator_rad: float, wiring: Wiring | None = None) -> float:
        """The PWM that holds the first pitch surface at a deflection."""
        if not (surface := next((surface for surface in self.surfaces if surface.mix[1]), None)):
            return nan
        servo = surface.servo
        is_reversed = wiring.channels[surface.name].reversed if wiring else servo.reversed
        offset_us = servo.us_per_rad * elevator_rad
        return servo.neutral_us + (-offset_us if is_reversed else offset_us)

    def gust_points_m(self) -> list[Vec3]:
        """Where the air is sampled: the wing halves, then the propulsors."""
        halves = [(0.0, half.y_m, 0.0) for half in self.wing.halves]
        return halves + [part.position_m for part in self.propulsors]

    def actuators(self) -> list[Actuator]:
        found = [Actuator(surface.name, surface.servo.reversed) for surface in self.surfaces]
        found += [Actuator(name) for name in self.pusher.names]
        for rotor in self.rotors:
            centre_x_m = sum(other.position_m[0] for other in self.rotors) / len(self.rotors)
            x_m, y_m, _ = rotor.position_m
            bearing_deg = degrees(atan2(y_m, x_m - centre_x_m))
            found.append(Actuator(rotor.name, None, bearing_deg, rotor.clockwise))
        return found
