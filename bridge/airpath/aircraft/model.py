"""The resolved aircraft: numbers and tables in SI, in body axes from the CG.

The trim solver, the JSBSim model and the C++ plugin only interpolate and sum these.
"""

from dataclasses import dataclass
from math import atan2, degrees

from airpath.aircraft.tables import Grid, Table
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


@dataclass(frozen=True, slots=True)
class Servo:
    travel_rad: float
    us_per_rad: float
    neutral_us: float
    reversed: bool | None
    rate_rad_s: float
    lag_s: float


@dataclass(frozen=True, slots=True)
class Rotor:
    name: str
    position_m: Vec3
    axis: Vec3
    """The direction of its thrust."""
    clockwise: bool


@dataclass(frozen=True, slots=True)
class Lift:
    """The lift rotors, all of one kind. Tables are static, at sea level, by effective voltage."""

    rotors: tuple[Rotor, ...]
    thrust_n: Table
    motor_current_a: Table
    disc_area_m2: float
    torque_arm_m: float
    zero_thrust_inflow: float
    edgewise_drag: float
    lag_s: float
    thrust_scale: ThrustScale
    """The ArduPilot settings that make throttle proportional to thrust."""


@dataclass(frozen=True, slots=True)
class Pusher:
    """The forward motors. Grids are at sea level, by effective voltage and true airspeed."""

    names: tuple[str, ...]
    positions_m: tuple[Vec3, ...]
    thrust_n: Grid
    """Negative where the propeller would windmill."""
    motor_current_a: Grid
    idle_voltage_v: float
    idle_current_a: float
    current_density_exponent: float
    """These three carry the grids to other densities: see `pusher.thrust_and_current`."""
    folding: bool
    folded_cda_m2: float
    lag_s: float


@dataclass(frozen=True, slots=True)
class Battery:
    resting_v: Table
    """The whole pack's, against charge."""
    capacity_ah: float
    resistance_ohm: float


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


@dataclass(frozen=True, slots=True)
class Launch:
    speed_m_s: float
    pitch_rad: float


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    cruise_eas_m_s: float
    mass_kg: float
    inertia_kg_m2: Vec3
    ixz_kg_m2: float
    wing: Wing
    surfaces: tuple[Surface, ...]
    servo: Servo
    lift: Lift | None
    pusher: Pusher
    battery: Battery
    pitot: Pitot
    gear: Gear
    launch: Launch | None

    @property
    def weight_n(self) -> float:
        return self.mass_kg * GRAVITY_M_S2

    @property
    def rotors(self) -> tuple[Rotor, ...]:
        return self.lift.rotors if self.lift else ()

    def elevator_us(self, elevator_rad: float, wiring: Wiring | None = None) -> float:
        """The PWM that holds the first pitch surface at a deflection."""
        name = next(surface.name for surface in self.surfaces if surface.mix[1])
        is_reversed = wiring.channels[name].reversed if wiring else self.servo.reversed
        offset_us = self.servo.us_per_rad * elevator_rad
        return self.servo.neutral_us + (-offset_us if is_reversed else offset_us)

    def gust_points_m(self) -> list[Vec3]:
        """Where the air is sampled: the wing halves, then the rotors."""
        halves = [(0.0, half.y_m, 0.0) for half in self.wing.halves]
        return halves + [rotor.position_m for rotor in self.rotors]

    def actuators(self) -> list[Actuator]:
        found = [Actuator(surface.name, self.servo.reversed) for surface in self.surfaces]
        found += [Actuator(name) for name in self.pusher.names]
        for rotor in self.rotors:
            centre_x_m = sum(other.position_m[0] for other in self.rotors) / len(self.rotors)
            x_m, y_m, _ = rotor.position_m
            bearing_deg = degrees(atan2(y_m, x_m - centre_x_m))
            found.append(Actuator(rotor.name, None, bearing_deg, rotor.clockwise))
        return found
