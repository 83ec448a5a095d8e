"""Whatever number an aircraft file or a scenario holds, it flies or is refused in words."""

from contextlib import suppress
from copy import deepcopy
from functools import cache, reduce
from math import isfinite
from operator import getitem
from random import Random

import pytest

from airpath import AirpathError, load_scenario
from airpath.aircraft import load_aircraft, resolve
from airpath.flight.setup import Setup
from airpath.predict.hover import hover

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

PACK = {"cells": 6, "capacity_ah": 8, "resistance_ohm": 0.04, "temperature_c": 20}
CHANGES = {
    "tilt-tri": (("tilts", "rotors", "vibration", "delay"), {}),
    "tailsitter": (("wash", "gear", "battery"), {"battery": {"resistance_at_c": 25}}),
    "quadplane": (
        ("forward_battery", "pusher", "uncertainty"),
        {"forward_battery": PACK, "uncertainty": {"drag": 0.1}},
    ),
    "plane": (("launch", "flaps"), {"launch": {"height_m": 50}, "flaps": {"cl_flap": 0.6}}),
}
OPTICS = {"sensor_width_mm": 23, "sensor_height_mm": 15, "focal_length_mm": 16}
SCENARIO = {
    "dock": {"north_m": 0, "east_m": 0, "heading_deg": 0, "gps_error_m": 1, "beacon": {}},
    "camera": OPTICS | {"image_width_px": 6000, "area": [[0, 0], [0, 0.01], [0.01, 0]]},
    "temperature_c": 20,
    "scale": dict.fromkeys(("drag", "oswald", "rotor_thrust", "capacity", "resistance"), 1),
}
WILD = (0, -1, 1e-300, 1e-9, 1e9, 1e300)


@cache
def tables(name):
    """A scenario's table, with every default of the keys under test written out."""
    if name == "scenario":
        return load_scenario(**SCENARIO).model_dump(mode="json", include=set(SCENARIO))
    wanted, changes = CHANGES[name]
    whole = load_aircraft(name, changes).model_dump(mode="json", exclude_none=True)
    wiring = {"SERVO10_FUNCTION": 3} if "flaps" in wanted else {}
    return {"aircraft": name, "changes": {key: whole[key] for key in wanted}, "set": wiring}


def numbers_in(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value))[:3]:
            yield from numbers_in(value[key], (*path, key))
    elif type(value) in (int, float) and path[0] != "set":
        yield path


def with_value(table, path, value):
    table = deepcopy(table)
    reduce(getitem, path[:-1], table)[path[-1]] = value
    return table


def opens_the_throttle(table):
    physics = Setup.of(load_scenario(**table)).new_physics()
    for _ in range(60):
        physics.step([1700] * 16)
    truth = physics.truth()
    assert all(map(isfinite, (truth.height_m, truth.pitch_deg, truth.voltage_v, truth.current_a)))


@pytest.mark.parametrize("name", [*CHANGES, "scenario"])
def test_a_wild_number_flies_or_is_refused(name):
    opens_the_throttle(table := tables(name))
    random = Random(name)
    for path in random.choices([*numbers_in(table)], k=10):
        with suppress(AirpathError):
            opens_the_throttle(with_value(table, path, random.choice(WILD)))


def test_motors_that_cannot_turn_are_named():
    with pytest.raises(AirpathError, match=r"no thrust at full throttle.*in ohms"):
        hover(resolve(load_aircraft("tilt-tri", {"rotors.motor.resistance_ohm": 85})))
