"""Whether rotors that do both jobs are lifting the aircraft or driving it forward."""

from collections.abc import Mapping
from math import cos, radians, sin
from typing import NamedTuple

from airpath.aircraft.model import Model
from airpath.aircraft.stall import stall

# A tilt-rotor is on the wing once its rotors are this far forward, and the others have stopped.
_FORWARD_SHARE = 0.85
# A tailsitter is, once it moves along its nose at this share of its stall speed, and not upwards.
_FLYING_SHARE, _STEEPEST_DEG = 0.9, 60.0


class Role(NamedTuple):
    lifting: bool
    forward: list[float]
    """For each of `Model.forward`, the share of its thrust that counts as driving it."""


class Roles:
    def __init__(self, model: Model) -> None:
        self._model, self._count = model, len(model.forward.rotors)
        self._tilts = [
            next((t for t in model.tilts if t.cruise_rad and index in t.rotors), None)
            for index in model.forward.indices
        ]
        self._only_lift = [f"{part.name}.duty" for part in model.rotors if not part.also_cruises]
        self._flying_m_s = _FLYING_SHARE * stall(model).eas_m_s if model.tailsitter else 0.0
        shared = any(part.also_cruises for part in model.rotors)
        self._always = None if shared else Role(True, [1.0] * self._count)

    def __call__(self, now: Mapping[str, float]) -> Role:
        if self._always:
            return self._always
        if self._model.tailsitter:
            along_m_s = now["eas_m_s"] * cos(radians(now["alpha_deg"]))
            flying = along_m_s > self._flying_m_s and now["pitch_deg"] < _STEEPEST_DEG
            return Role(
                not flying, [1.0 if flying else cos(radians(now["pitch_deg"]))] * self._count
            )
        angles_rad = {t.name: radians(now[f"{t.name}.angle_deg"]) for t in self._tilts if t}
        shares = [angles_rad[tilt.name] / tilt.cruise_rad for tilt in self._tilts if tilt]
        idle = self._model.thrust_scale.spin_min / 2
        lifting = sum(shares) < _FORWARD_SHARE * len(shares)
        lifting |= any(now[name] > idle for name in self._only_lift)
        return Role(lifting, [max(sin(angles_rad[t.name]), 0.0) if t else 1.0 for t in self._tilts])
