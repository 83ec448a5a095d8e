"""The estimates that an aircraft file can be unsure of, and the aircraft if they are off."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from airpath.aircraft.load import change_aircraft, value_at
from airpath.aircraft.spec import AircraftSpec
from airpath.aircraft.spec.uncertainty import Estimated

_BATTERIES = ("battery", "forward_battery")


class Estimate(NamedTuple):
    label: str
    keys: Mapping[str, float]
    """Each key that it moves, and the power of the factor by which it does."""
    remedy: str
    """The measurement that settles it."""


_CRUISE = "log a minute of steady cruise with a current sensor, and run `airpath calibrate`"
_HOVER = "log half a minute of hover with a current sensor, and run `airpath calibrate`"
ESTIMATES: dict[Estimated, Estimate] = {
    "drag": Estimate("the airframe's drag", {"wing.cd0": 1, "body.pod_cda_m2": 1}, _CRUISE),
    "oswald": Estimate("the drag due to lift", {"wing.oswald": 1}, _CRUISE),
    "pusher_power": Estimate(
        "the forward propeller's efficiency",
        {"pusher.motor.cp_factor": 1, "pusher.table.cp_factor": 1, "pusher.momentum.current_a": 1},
        _CRUISE,
    ),
    "rotor_power": Estimate("the lift rotors' power", {"rotors.power_scale": 1}, _HOVER),
    # The power for a given thrust stays, so that this is independent of the one above.
    "rotor_thrust": Estimate(
        "the lift rotors' thrust", {"rotors.thrust_scale": 1, "rotors.power_scale": 1.5}, _HOVER
    ),
    "capacity": Estimate(
        "the battery's capacity",
        {f"{table}.capacity_ah": 1 for table in _BATTERIES},
        "note what the charger puts back after a long flight",
    ),
    "resistance": Estimate(
        "the battery's resistance", {f"{table}.resistance_ohm": 1 for table in _BATTERIES}, _HOVER
    ),
    "avionics": Estimate(
        "the avionics' load",
        {f"{table}.avionics_w": 1 for table in _BATTERIES},
        "read the current on the ground, disarmed, with everything switched on",
    ),
}


def scaled(spec: AircraftSpec, factors: Mapping[Estimated, float]) -> AircraftSpec:
    """With each estimate multiplied by its factor. One that the aircraft lacks changes nothing."""
    changes: dict[str, Any] = {}
    for name, factor in factors.items():
        for key, power in ESTIMATES[name].keys.items():
            if (value := value_at(spec, key)) is not None:
                changes[key] = changes.get(key, value) * factor**power
    return change_aircraft(spec, changes) if changes else spec
