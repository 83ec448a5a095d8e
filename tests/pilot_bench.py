"""Flies the built-in pilot against the physics, with nothing else in the loop."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from airpath.aircraft import DEFAULT_AIRCRAFT, load_aircraft, resolve
from airpath.core.geo import Home
from airpath.mission import Command, Item, Mission
from airpath.params import default_wiring_params, wire
from airpath.physics import Physics
from airpath.pilot import Pilot
from airpath.run.truth import PilotStatus, Truth

HOME = Home(-35.0, 149.0, 584.0)
RATE_HZ = 250


def item(name, north_m=None, east_m=0.0, height_m=0.0, params=()):
    place = (0.0, 0.0) if north_m is None else HOME.to_lat_lon(north_m, east_m)
    return Item(Command[name], 3, (*params, 0, 0, 0, 0)[:4], *place, height_m)


@cache
def bundled(name=DEFAULT_AIRCRAFT):
    return resolve(load_aircraft(name))


def make_pilot(items, model=None, params=(), home=HOME):
    model = model or bundled()
    params = default_wiring_params(model.actuators()) | dict(params)
    wiring = wire(params, model.actuators())
    return Pilot(model, wiring, params, Mission(tuple(items)), home, RATE_HZ), wiring


@dataclass
class Flown:
    pilot: Pilot
    rows: np.recarray
    """The truth and the pilot's status, five times a second."""
    messages: list
    crash: str | None

    def miss_m(self, north_m, east_m=0.0):
        return np.hypot(self.rows.north_m[-1] - north_m, self.rows.east_m[-1] - east_m)

    def during(self, seq):
        return self.rows[self.rows.mission_item == seq]


def fly(items, model=None, wind=None, seed=0, params=(), limit_s=400, home=HOME):
    model = model or bundled()
    pilot, wiring = make_pilot(items, model, params, home)
    physics = Physics(model, wiring, home, wind, seed, RATE_HZ)
    sensors, rows = physics.sensors, []
    while not (pilot.finished or physics.crash or sensors.time_s >= limit_s):
        for _ in range(RATE_HZ // 5):
            sensors = physics.step(pilot.step(sensors))
        rows.append((*physics.truth(), *pilot.status))
    table = np.rec.fromrecords(rows, names=Truth._fields + PilotStatus._fields)
    return Flown(pilot, table, pilot.take_messages(), physics.crash)
