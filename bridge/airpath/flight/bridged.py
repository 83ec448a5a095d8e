"""What the two back ends that fly JSBSim in this process have in common."""

import hashlib
from collections.abc import Sequence
from struct import Struct

from airpath.core.sensors import SensorFrame
from airpath.fdm import Physics
from airpath.flight.backend import Backend
from airpath.flight.failures import Failure
from airpath.flight.setup import Setup
from airpath.record.truth import TICK_HZ
from airpath.wind import WindSpec

_STATE = Struct(f"<{len(SensorFrame._fields)}d")
_SERVOS = {count: Struct(f"<{count}H") for count in (16, 32)}


class Bridged(Backend):
    physics: Physics

    def start_physics(self, setup: Setup) -> None:
        self.physics = setup.new_physics()
        self.frames_per_tick = range(setup.scenario.rate_hz // TICK_HZ)
        self._hash = hashlib.sha256()

    def step_physics(self, pwm: Sequence[int]) -> SensorFrame:
        frame = self.physics.step(pwm)
        self._hash.update(_SERVOS[len(pwm)].pack(*pwm) + _STATE.pack(*frame))
        return frame

    def fingerprint(self) -> str:
        return self._hash.hexdigest()

    def change_wind(self, wind: WindSpec) -> None:
        self.physics.air.change(wind)

    def fail(self, failure: Failure) -> None:
        failure.strike(self.physics)
