"""The resolved aircraft: lists of parts, as numbers and tables in SI and body axes from the CG.

Any list may be empty. The core in `plugin/` and the JSBSim model only interpolate and sum these.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import atan2, copysign, cos, degrees, nan, pi, sin
from typing import Any, Protocol

from airpath.aircraft.electrical import Battery as Battery
from airpath.aircraft.electrical import ElectricalLoad as ElectricalLoad
from airpath.aircraft.signals import Delay, Vibration
from airpath.aircraft.slots import takes_slots
from airpath.aircraft.tables import Table
from airpath.core.actuators import Actuator, Channel, ThrustScale, Wiring
from airpath.core.atmosphere import STANDARD_DAY, Day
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

    def linkage(self, channel: Channel) -> tuple[float, float]:
        """The pulse that centres it, and radians per microsecond from there."""
        if not any(self.mix):  # A flap runs from up to fully down over its channel's range.
            up_us, down_us = channel.ends_us
            return up_us, self.servo.travel_rad / (down_us - up_us)
        return self._centred_linkage(channel)

    def _centred_linkage(self, channel: Channel) -> tuple[float, float]:
        return self.servo.neutral_us, (-1 if channel.reversed else 1) / self.servo.us_per_rad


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
    also_cruises: bool = False
    """A lift rotor that drives the aircraft on the wing too."""


@dataclass(frozen=True, slots=True)
class Tilt:
    """A servo that turns lift rotors. Zero is the hover; a tilt-rotor's positive is forwards."""

    name: str
    rotors: tuple[int, ...]
    """Their places in `Model.propulsors`."""
    hinge: Vec3
    """A positive angle turns the thrust right-handed about it."""
    ends_rad: tuple[float, float]
    """At ArduPilot's lowest and highest output: the linkage is taken as set up rightly."""
    centred: bool
    """Whether `SERVOn_TRIM` is zero, as it is for a servo that only steers."""
    cruise_rad: float
    rate_rad_s: float
    lag_s: float
    binary: bool = False

    def pulse_to_rad(self, channel: Channel) -> Table:
        points = [*zip(channel.ends_us, self.ends_rad, strict=True)]
        if self.binary:
            middle_us = sum(channel.ends_us) / 2
            points = [(middle_us + copysign(0.5, us - middle_us), rad) for us, rad in points]
        elif self.centred and channel.min_us < channel.trim_us < channel.max_us:
            points.append((channel.trim_us, 0.0))
        return Table.of(*zip(*sorted(points), strict=True))


@dataclass(frozen=True, slots=True)
class BlownSurface:
    surface: int
    share: float
    """Of the slipstream."""
    turning: float
    """The slipstream's turn over the surface's."""
    force: Vec3
    moment_m: Vec3
    """Both per newton that is turned aside."""


@dataclass(frozen=True, slots=True)
class Wash:
    """One propeller's slipstream over the wing and the surfaces."""

    propulsor: int
    disc_area_m2: float
    straightening: float
    """The share of the slipstream's flow across the wing that the wing stops."""
    centre_m: Vec3
    leaving_m: Vec3
    """The wing's quarter and three-quarter chord, in the slipstream."""
    surfaces: tuple[BlownSurface, ...]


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
    height_m: float | None = None


_NO_SERVO = Servo(pi / 2, 1000.0, 1500.0, None, 10.0, 0.0)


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
    tilts: tuple[Tilt, ...] = ()
    washes: tuple[Wash, ...] = ()
    vibration: Vibration | None = None
    delay: Delay | None = None
    tailsitter: bool = False
    """It stands and hovers with its nose straight up. Body axes stay those of wing-borne flight."""
    lean_rad: float = 0.0
    """Any other stands and hovers this far nose up."""

    @property
    def has_wing(self) -> bool:
        return self.wing.area_m2 > 0

    @property
    def has_flaps(self) -> bool:
        return any(surface.name.startswith("flap") for surface in self.surfaces)

    @property
    def uncommon_kind(self) -> str | None:
        """What it is, unless it is a powered plane or a quadplane."""
        kinds = {
            "tailsitter": self.tailsitter,
            "tilt-rotor": any(rotor.also_cruises for rotor in self.rotors),
            "multirotor": self.rotors and not (self.has_wing or self.surfaces),
            "tricopter": self.tilts,
            "glider": self.has_wing and not self.propulsors,
        }
        return next((kind for kind, is_one in kinds.items() if is_one), None)

    @property
    def hover_pitch_rad(self) -> float:
        """Parked, too."""
        return pi / 2 if self.tailsitter else self.lean_rad

    def in_hover_axes(self, body: Vec3) -> Vec3:
        """Forward, right and down as it hovers: a tailsitter's belly faces forward."""
        x, y, z = body
        sine, cosine = (1.0, 0.0) if self.tailsitter else (sin(self.lean_rad), cos(self.lean_rad))
        return (cosine * x + sine * z, y, cosine * z - sine * x)

    day: Day = STANDARD_DAY
    """The air that it flies in. `airpath.aircraft.day` sets it."""

    @property
    def weight_n(self) -> float:
        return self.mass_kg * GRAVITY_M_S2

    @property
    def parked_height_m(self) -> float:
        """Of the CG, with the feet sagging under the weight."""
        if not self.contacts:
            return 0.0
        sag_m = self.weight_n / sum(contact.stiffness_n_m for contact in self.contacts)
        return max(self.in_hover_axes(foot.position_m)[2] for foot in self.contacts) - sag_m

    def _group(self, belongs: Callable[[Propulsor], bool]) -> Propulsors:
        indices = [index for index, part in enumerate(self.propulsors) if belongs(part)]
        return Propulsors(tuple(self.propulsors[i] for i in indices), indices, self.thrust_scale)

    @property
    def rotors(self) -> tuple[Propulsor, ...]:
        return tuple(part for part in self.propulsors if part.lifts)

    @property
    def lift(self) -> Propulsors | None:
        return self._group(lambda part: part.lifts) if self.rotors else None

    @property
    def pusher(self) -> Propulsors:
        """The motors that do nothing but drive it forward. There may be none."""
        return self._group(lambda part: not part.lifts)

    @property
    def forward(self) -> Propulsors:
        """All that drives it on the wing: the pusher, tilted rotors, or a tailsitter's."""
        return self._group(lambda part: part.also_cruises or not part.lifts)

    @property
    def battery(self) -> Battery:
        """The one on the autopilot's first monitor."""
        return self.batteries[0]

    def battery_for(self, hovering: bool) -> int:
        """The place in `batteries` of the one that drives a hover, or flight on the wing."""
        parts = (self.rotors if hovering else self.forward.rotors) or self.propulsors
        return parts[0].battery if parts else 0

    def steady_loads_w(self) -> list[float]:
        """What each battery gives to avionics and payload."""
        places = range(len(self.batteries))
        return [sum(load.power_w for load in self.loads if load.battery == i) for i in places]

    @property
    def servo(self) -> Servo:
        """The first surface's, or with no surface one that limits nothing."""
        return self.surfaces[0].servo if self.surfaces else _NO_SERVO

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
        if not self.propulsors and self.launch:
            found.append(Actuator("throttle"))  # It starts the tow.
        places_m = [self.in_hover_axes(rotor.position_m) for rotor in self.rotors]
        centre_x_m = sum(x_m for x_m, _, _ in places_m) / max(len(places_m), 1)
        for index, (rotor, (x_m, y_m, _)) in enumerate(zip(self.rotors, places_m, strict=True)):
            found.append(
                Actuator(
                    rotor.name,
                    bearing_deg=degrees(atan2(y_m, x_m - centre_x_m)),
                    clockwise=rotor.clockwise,
                    tilts=tuple(tilt.name for tilt in self.tilts if index in tilt.rotors),
                    on_tailsitter=self.tailsitter,
                    cruises=rotor.also_cruises,
                )
            )
        for tilt in self.tilts:
            # ArduPilot counts a right angle from the hover to the wing, whatever it really is.
            scale = 90 / tilt.cruise_rad if tilt.cruise_rad else degrees(1)
            ends_deg = (scale * tilt.ends_rad[0], scale * tilt.ends_rad[1])
            found.append(Actuator(tilt.name, ends_deg=ends_deg, binary=tilt.binary))
        return found
