"""What the back ends that fly Airpath's own physics have in common: commands to the core."""

from abc import abstractmethod
from collections.abc import Mapping
from math import radians
from typing import Any

from airpath.aircraft import Model
from airpath.flight.backends.base import Backend
from airpath.flight.failures import Failure
from airpath.flight.setup import Setup
from airpath.run.truth import Phase
from airpath.wind import WindSpec

# Assumed: a tip broken off one blade.
_CHIP = {"strength": 0.95, "vibration_scale": 10.0}


class CoreBackend(Backend):
    setup: Setup
    _phase: Phase = "ground"

    @abstractmethod
    def obey(self, command: Mapping[str, Any]) -> None:
        """It takes effect before the next frame."""

    def tell_phase(self, phase: Phase) -> None:
        """For gusts that wait for one."""
        if phase != self._phase:
            self._phase = phase
            self.obey({"phase": phase})

    def change_wind(self, wind: WindSpec) -> None:
        self.obey({"wind": wind.core_keys(self.setup.scenario.seed)})

    def fail(self, failure: Failure) -> None:
        self.obey({"failure": failure_keys(failure, self.setup.model)})


def failure_keys(failure: Failure, model: Model) -> dict[str, Any]:
    """As `plugin/airpath/failures.h` reads them."""
    targets = failure.targets(model)
    match failure.kind:
        case "rotor":
            assert model.lift
            parts = [model.lift.indices[index] for index in targets]
            return {"weak": {"parts": parts, "strength": failure.strength or 0.0}}
        case "chipped_propeller":
            return {"chipped": {"parts": targets, **_CHIP, **failure.settings(), "target": None}}
        case "pusher":
            return {"unpowered": {"parts": [model.pusher.indices[index] for index in targets]}}
        case "servo_stuck":
            angle_rad = None if failure.angle_deg is None else radians(failure.angle_deg)
            if (tilt := targets[0] - len(model.surfaces)) >= 0:
                return {"tilt_stuck": {"parts": [tilt], "angle_rad": angle_rad}}
            return {"stuck": {"parts": targets, "angle_rad": angle_rad}}
        case "servo_floating":
            return {"floating": {"parts": targets}}
        case "pitot_blocked":
            return {"pitot_blocked": failure.settings()}
        case "pack":
            return {"battery": {"parts": list(range(len(model.batteries))), **failure.settings()}}
    assert failure.kind in ("payload", "cg"), "the rest are the autopilot's affair"
    return {"mass": {"dropped_kg": failure.mass_kg or 0.0, "cg_aft_m": failure.cg_aft_m or 0.0}}
