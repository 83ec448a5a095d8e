"""What the two back ends that fly JSBSim in this process have in common."""

import hashlib
from collections.abc import Sequence
from math import radians
from struct import Struct

from airpath.core.sensors import SensorFrame
from airpath.flight.backends.base import Backend
from airpath.flight.failures import Failure
from airpath.flight.setup import Setup, with_pitot
from airpath.physics import Physics
from airpath.run.truth import TICK_HZ
from airpath.wind import WindSpec

_STATE = Struct(f"<{len(SensorFrame._fields)}d")
_SERVOS = {count: Struct(f"<{count}H") for count in (16, 32)}


class Bridged(Backend):
    physics: Physics

    def start_physics(self, setup: Setup) -> None:
        self.physics = setup.new_physics()
        self.frames_per_tick = range(setup.scenario.rate_hz // TICK_HZ)
        self._hash = hashlib.sha256()
        self.set_pitot(None, None)

    def step_physics(self, pwm: Sequence[int]) -> SensorFrame:
        frame = self.physics.step(pwm)
        self._hash.update(_SERVOS[len(pwm)].pack(*pwm) + _STATE.pack(*frame))
        return frame

    def fingerprint(self) -> str:
        return self._hash.hexdigest()

    def change_wind(self, wind: WindSpec) -> None:
        self.physics.air.change(wind)

    def fail(self, failure: Failure) -> None:
        _strike(failure, self.physics)

    def set_pitot(self, kind: float | None, rotor_term: float | None) -> None:
        model = self.physics.model = with_pitot(self.physics.model, kind, rotor_term)
        self.pitot_switches = (float(model.pitot.kind), float(model.pitot.rotor_term))


def _strike(failure: Failure, physics: Physics) -> None:
    """Any kind but `param`, which is the autopilot's affair."""
    propulsion, servos, targets = (
        physics.propulsion,
        physics.servos,
        failure.targets(physics.model),
    )
    match failure.kind:
        case "rotor":
            assert propulsion.rotors
            propulsion.rotors.health[targets[0]] = failure.strength or 0.0
        case "pusher":
            for index in targets:
                propulsion.pusher_alive[index] = False
        case "servo_stuck":
            physics.floating_surfaces.discard(targets[0])
            here_rad = servos.angles_rad[targets[0]]
            stuck_rad = here_rad if failure.angle_deg is None else radians(failure.angle_deg)
            servos.forced_rad[targets[0]] = stuck_rad
        case "servo_floating":
            physics.floating_surfaces.add(targets[0])
        case "pitot_blocked":
            held_m_s = physics.sensors.pitot_eas_m_s
            physics.pitot_stuck_m_s = (
                held_m_s if failure.reading_m_s is None else failure.reading_m_s
            )
        case "pack":
            propulsion.charge = propulsion.charge if failure.charge is None else failure.charge
            propulsion.capacity_ah *= failure.capacity_scale or 1.0
            propulsion.resistance_ohm *= failure.resistance_scale or 1.0
        case "payload" | "cg":
            physics.body.change_mass(failure.mass_kg or 0.0, failure.cg_aft_m or 0.0)
