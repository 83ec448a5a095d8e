"""What the two back ends that fly JSBSim in this process have in common."""

from collections.abc import Mapping
from typing import Any

from airpath.flight.backends.core import CoreBackend
from airpath.flight.setup import Setup
from airpath.physics import Physics
from airpath.predict.parameters import with_pitot
from airpath.run.truth import TICK_HZ, Truth


class Bridged(CoreBackend):
    physics: Physics

    def start_physics(self, setup: Setup) -> None:
        self.setup, self.physics = setup, setup.new_physics()
        self.frames_per_tick = range(setup.scenario.rate_hz // TICK_HZ)
        self.set_pitot(None, None)

    def read_truth(self) -> Truth:
        truth, reader = self.physics.truth(), self.physics.reader
        self.crash, self.gps_error_ned_m_s = reader.crash, reader.gps_error_ned_m_s
        return truth

    def fingerprint(self) -> str:
        return self.physics.airframe.fingerprint()

    def obey(self, command: Mapping[str, Any]) -> None:
        self.physics.obey(command)

    def set_pitot(self, kind: float | None, rotor_term: float | None) -> None:
        model = self.physics.model = with_pitot(self.physics.model, kind, rotor_term)
        self.pitot_switches = (float(model.pitot.kind), float(model.pitot.rotor_term))
        self.obey({"pitot": {"kind": model.pitot.kind, "rotor_term": model.pitot.rotor_term}})
