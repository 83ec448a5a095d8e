"""A log's parameters, which may change while it is being written."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import NamedTuple

import numpy as np

from airpath.logs.series import Array, hold
from airpath.params import vehicle_kind

Params = Mapping[str, float]


class ParamChange(NamedTuple):
    time_s: float
    name: str
    before: float
    after: float


@dataclass(frozen=True)
class ParamHistory:
    """A value holds from the log's start until it changes, however late it was first recorded."""

    last: Params
    changes: Sequence[ParamChange] = ()

    @classmethod
    def of(cls, records: Iterable[tuple[float, str, float]]) -> "ParamHistory":
        last: dict[str, float] = {}
        changes = []
        for time_s, name, number in records:
            if isfinite(number):
                value = float(f"{number:.7g}")
                if last.get(name, value) != value and isfinite(time_s):
                    changes.append(ParamChange(round(float(time_s), 3), name, last[name], value))
                last[name] = value
        return cls(last, changes)

    def at(self, time_s: float) -> dict[str, float]:
        undone = {c.name: c.before for c in reversed(self.changes) if c.time_s > time_s}
        return {**self.last, **undone}

    def along(self, name: str, time_s: Array, default: float) -> Array:
        changes = [change for change in self.changes if change.name == name]
        first = changes[0].before if changes else self.last.get(name, default)
        when_s, values = np.reshape([(c.time_s, c.after) for c in changes], (-1, 2)).T
        return hold(time_s, when_s, values, first)


def motor_param(params: Params, name: str, default: float = 0.0) -> float:
    """One of the lift motors' settings, which are `Q_M_` in Plane and `MOT_` in Copter."""
    return params.get(f"Q_M_{name}", params.get(f"MOT_{name}", default))


def has_bit(params: Params, name: str, bit: int) -> bool:
    return bool(int(params.get(name, 0)) >> bit & 1)


def is_tailsitter(params: Params) -> bool:
    return vehicle_kind(params).family == "tailsitter"


def cruises_on_lift_motors(params: Params) -> bool:
    """Whether the same motors lift and cruise, so that their outputs do not show which."""
    return vehicle_kind(params).family in ("tailsitter", "tilt-rotor")


def pitot_enabled(params: Params) -> bool:
    """`ARSPD_ENABLE` came before `ARSPD_TYPE` in Plane, and stands above it in Copter."""
    switches = [params[name] for name in ("ARSPD_ENABLE", "ARSPD_TYPE") if name in params]
    return bool(switches) and all(switches)
