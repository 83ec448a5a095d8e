"""The `Model` of an aircraft whose airframe is a user's own JSBSim model."""

from dataclasses import dataclass, replace
from math import nan

from airpath.aircraft.model import Model, Surface
from airpath.aircraft.spec.imported import JsbsimSpec
from airpath.aircraft.tables import Table
from airpath.core.actuators import Actuator, Channel
from airpath.core.errors import NoTrim
from airpath.core.frames import Vec3

MOTORS = {f"motor_{number}": number for number in range(1, 9)}
"""The outputs that drive a model's own lift motors."""
_NOTHING = Table.of((0.0,), (0.0,))
_ONE_SIDED = ("flap", "airbrake")


@dataclass(frozen=True, kw_only=True)
class ImportedModel(Model):
    """Its wing has no area, and its contacts only feel for the ground."""

    jsbsim: JsbsimSpec
    """With its outputs filled in."""
    cg_in: Vec3
    """In the model's structural frame, as loaded."""
    resting_height_m: float
    resting_roll_rad: float
    resting_pitch_rad: float
    least_rate_hz: int
    """How often JSBSim must step for the gear to be stable."""
    stall_alpha_rad: float = nan
    strike_points: tuple[tuple[str, str], ...] = ()
    """Each contact that is neither a wheel nor stood on: its name, and its property when down."""
    notices: tuple[str, ...] = ()

    @property
    def parked_height_m(self) -> float:
        return self.resting_height_m

    def actuators(self) -> list[Actuator]:
        mapped = self.jsbsim.outputs or {}
        return [
            replace(one, motor=MOTORS.get(one.name)) if one.name in mapped else one
            for one in super().actuators()
        ]


@dataclass(frozen=True, slots=True)
class Output(Surface):
    """A servo that moves a property of the JSBSim model."""

    def linkage(self, channel: Channel) -> tuple[float, float]:
        if self.name in _ONE_SIDED:
            return Surface.linkage(self, channel)
        return self._centred_linkage(channel)


@dataclass(frozen=True, slots=True)
class OutsideDrive:
    """A throttle whose engine is JSBSim's. To the core it is a rotor that makes no thrust."""

    kind: str = "ThrustCurve"
    thrust_n: Table = _NOTHING
    motor_current_a: Table = _NOTHING
    lag_s: float = 0.0
    torque_arm_m: float = 0.0
    zero_thrust_inflow: float = 1.0
    edgewise_drag: float = 0.0


def needs_own_model(name: str, what: str) -> NoTrim:
    return NoTrim(
        f"{name} names a JSBSim model, and {what} needs Airpath's own model of the airframe; "
        "a JSBSim model can only be flown, by ArduPilot on jsbsim physics"
    )
