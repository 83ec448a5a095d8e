"""Pays for a route's segments as they come, from the batteries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from math import inf
from typing import NamedTuple

import numpy as np

from airpath.aircraft import Model
from airpath.core.errors import InputError
from airpath.core.library import Array
from airpath.mission.route import Route, Segment
from airpath.physics.discharge import drain
from airpath.predict.pricing import Pricing

_SEGMENTS_AT_ONCE = 200
_CHECKED_EVERY_CHARGE = 0.05


@dataclass
class Cost:
    charge: float
    """What is left after it, in the emptiest battery."""
    time_s: float = 0.0
    energy_wh: float = 0.0
    track_m: float = 0.0


class Stop(NamedTuple):
    visit: int
    cause: str


class Ledger:
    def __init__(self, model: Model, pricing: Pricing, charge: float) -> None:
        self._model, self._pricing, self.charge = model, pricing, charge
        self._memories: list[float | Array] = [charge] * len(model.batteries)
        self.charges = [charge] * len(model.batteries)
        self.hover_wh = 0.0
        """What is spent with the lift rotors carrying most of the weight."""
        self.lowest_v = [inf] * len(model.batteries)
        self._checked_at = {False: inf, True: inf}
        self.costs: dict[tuple[int, str], Cost] = {}
        """By visit and kind."""

    def spend(self, route: Route) -> Stop | None:
        """Follow the route to its end, or to where the aircraft cannot go on."""
        lost: list[Stop] = []

        def until_lost() -> Iterator[Segment]:
            try:
                yield from route.segments()
            except InputError as error:
                lost.append(Stop(route.visit, str(error)))

        for (visit, kind), segments in groupby(until_lost(), lambda part: (part.visit, part.kind)):
            cost = self.costs.setdefault((visit, kind), Cost(self.charge))
            while batch := list(islice(segments, _SEGMENTS_AT_ONCE)):
                try:
                    self._pay(batch, cost)
                except InputError as error:
                    return Stop(visit, str(error))
        return next(iter(lost), None)

    def _name(self, index: int) -> str:
        if len(self.charges) == 1:
            return "the battery"
        return (
            "the lift battery" if index == self._model.battery_for(True) else "the forward battery"
        )

    def _pay(self, batch: Sequence[Segment], cost: Cost) -> None:
        seconds = np.array([segment.seconds for segment in batch])
        powers_w = np.array([self._pricing.powers_w(segment) for segment in batch])
        for index, battery in enumerate(self._model.batteries):
            steps = drain(battery, self._memories[index], seconds, powers_w[:, index])
            self._memories[index], self.charges[index] = steps.memory[-1], float(steps.charge[-1])
            if not self.charges[index] > 0:
                raise InputError(f"{self._name(index)} is empty, or sags too far to give the power")
            self.lowest_v[index] = min(self.lowest_v[index], float(steps.voltage_v.min()))
        self.charge = min(self.charges, default=self.charge)
        hovering = batch[-1].rotor_effort == 1
        charge = self.charges[self._model.battery_for(hovering)] if self.charges else self.charge
        if charge < self._checked_at[hovering] - _CHECKED_EVERY_CHARGE:
            self._checked_at[hovering] = charge
            self._pricing.check(hovering, batch[-1].end_height_m, charge)
        lifting = [segment.rotor_effort > 0.5 for segment in batch]
        self.hover_wh += float((seconds * lifting) @ powers_w.sum(axis=1)) / 3600
        cost.charge = self.charge
        cost.time_s += float(seconds.sum())
        cost.energy_wh += float(seconds @ powers_w.sum(axis=1)) / 3600
        cost.track_m += sum(abs(segment.end_m - segment.start_m) for segment in batch)
