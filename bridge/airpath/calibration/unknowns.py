"""The values in an aircraft file that logs can fit, and how far each is expected to be off."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, inf
from typing import Any

from airpath.aircraft import AircraftSpec
from airpath.aircraft.load import value_at
from airpath.core.errors import InputError, did_you_mean


@dataclass(frozen=True)
class Unknown:
    """A value is moved in steps of its prior's standard deviation, from the file's."""

    name: str
    key: str
    prior: float
    """A share of the value, or for an `additive` one an amount."""
    additive: bool = False
    most: float = inf

    def start(self, spec: AircraftSpec) -> float | None:
        """The file's value, or None if this aircraft has none."""
        value = value_at(spec, self.key)
        return value if value or self.additive else None

    def value(self, spec: AircraftSpec, steps: float) -> float:
        start = self.start(spec)
        assert start is not None
        moved = start + self.prior * steps if self.additive else start * exp(self.prior * steps)
        return min(moved, self.most)

    def changes(self, spec: AircraftSpec, steps: float) -> dict[str, Any]:
        return {self.key: self.value(spec, steps)}


class _PitotScale(Unknown):
    """What the sensor reads over what the file says it reads. It is kept in the Cp tables."""

    def start(self, spec: AircraftSpec) -> float:
        return 1.0

    def changes(self, spec: AircraftSpec, steps: float) -> dict[str, Any]:
        pitot, squared = spec.pitot, self.value(spec, steps) ** 2
        if pitot.kind == "ideal":
            return {"pitot.kind": "side_ports", "pitot.side_ports_cp": [[0.0, 1 - squared]]}
        return {
            f"pitot.{table}": [
                [alpha, 1 - squared * (1 - cp)] for alpha, cp in getattr(pitot, table)
            ]
            for table in ("side_ports_cp", "tube_static_cp")
        }


DEFAULT = ("cg", "drag", "rotor_thrust", "rotor_power", "resistance", "capacity")

NEEDS = {"cg": "elevon", "rotor_thrust": "lift"}
"""Without these quantities, a value would only be bent to suit the power."""

STANDS_IN = {"drag": "thrust", "rotor_power": "lift"}
"""Without these quantities, a value stands for all that sets the power, and has twice its prior."""

EXTRAS = {
    "rotor_kv": "hover_rpm",
    "rotor_drag": "lean",
    "body_drag": "lean",
    "pusher_power": "wing_power",
}
"""Tried where the logs have the quantity, and kept only if they settle it."""

DYNAMIC_KEYS = {
    "roll_inertia": "mass.ixx_kg_m2",
    "pitch_inertia": "mass.iyy_kg_m2",
    "yaw_inertia": "mass.izz_kg_m2",
    "motor_lag": "rotors.lag_s",
    "roll_power": "controls.roll_aileron",
    "pitch_power": "controls.cm_elevator",
    "yaw_power": "controls.yaw_rudder",
    "roll_damping": "lateral.cl_p",
    "pitch_damping": "wing.cm_q",
    "yaw_damping": "lateral.cn_r",
    "servo_lag": "servos.lag_s",
}
"""These are fitted apart, to the rates."""

INSEPARABLE = {
    ("mass", "rotor_thrust"): "a hover shows only thrust over weight; weigh the aircraft",
    ("drag", "pusher_thrust"): "cruise shows only drag over the propeller's thrust and efficiency",
}
"""Whatever seemed to part these would rest on the assumed lift slope or propeller curve."""


def unknowns_of(spec: AircraftSpec) -> dict[str, Unknown]:
    kind = spec.pusher.model if spec.pusher else "table"
    length_m = spec.wing.chord_m if spec.wing else 0.2
    pusher_power = f"pusher.{kind}.{'current_a' if kind == 'momentum' else 'cp_factor'}"
    every = (
        Unknown("cg", "mass.cg_station_m", 0.05 * length_m, additive=True),
        Unknown("cm0", "wing.cm0", 0.02, additive=True),
        Unknown("lift", "wing.cl0", 0.1, additive=True),
        Unknown("drag", "wing.cd0", 0.4),
        Unknown("oswald", "wing.oswald", 0.2),
        Unknown("mass", "mass.mass_kg", 0.1),
        Unknown("rotor_thrust", "rotors.thrust_scale", 0.2),
        Unknown("rotor_power", "rotors.power_scale", 0.25),
        Unknown("rotor_kv", "rotors.motor.kv_rpm_v", 0.2),
        Unknown("rotor_drag", "rotors.edgewise_drag", 0.7, most=1.0),
        Unknown("body_drag", "body.pod_cda_m2", 0.7),
        Unknown("pusher_thrust", "pusher.thrust_scale", 0.25),
        Unknown("pusher_power", pusher_power, 0.25),
        Unknown("resistance", "battery.resistance_ohm", 0.5),
        Unknown("capacity", "battery.capacity_ah", 0.2),
        _PitotScale("pitot", "pitot.side_ports_cp", 0.1),
    )
    return {unknown.name: unknown for unknown in every}


def choose(spec: AircraftSpec, words: Iterable[str]) -> tuple[list[Unknown], list[str]]:
    """The unknowns with these names or aircraft-file keys, and the names of the dynamic ones."""
    known = unknowns_of(spec)
    keys = {name: unknown.key for name, unknown in known.items()} | DYNAMIC_KEYS
    by_word = {word: [name] for name, key in keys.items() for word in (name, key)}
    by_word["dynamics"] = [name for name, key in DYNAMIC_KEYS.items() if value_at(spec, key)]
    chosen: dict[str, None] = {}
    for word in words:
        names = by_word.get(word.strip().lower().replace("-", "_"))
        if names is None:
            hint = did_you_mean(word, by_word) or f"; choose from {', '.join(keys)}, dynamics"
            raise InputError(f"cannot fit {word!r}{hint}")
        for name in names:
            if (
                known[name].start(spec) if name in known else value_at(spec, keys[name]) or None
            ) is None:
                raise InputError(
                    f"cannot fit {word}: {spec.name} has no {keys[name]}, or it is zero"
                )
            chosen[name] = None
    return [known[name] for name in chosen if name in known], [n for n in chosen if n not in known]
