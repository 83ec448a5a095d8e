"""Pays for a route's segments as they come, from the battery."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from math import inf
from typing import NamedTuple

import numpy as np

from airpath.aircraft import Model
from airpath.core.errors import InputError
from airpath.mission.route import Route, Segment
from airpath.physics.forces import discharge
from airpath.predict.pricing import Pricing

_SEGMENTS_AT_ONCE = 200
_CHECKED_EVERY_CHARGE = 0.05


@dataclass
class Cost:
    charge: float
    """What is left after it."""
    time_s: float = 0.0
    energy_wh: float = 0.0
    track_m: float = 0.0


class Stop(NamedTuple):
    visit: int
    cause: str


class Ledger:
    def __init__(self, model: Model, pricing: Pricing, charge: float) -> None:
        self._model, self._pricing, self.charge = model, pricing, charge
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

    def _pay(self, batch: Sequence[Segment], cost: Cost) -> None:
        seconds = np.array([segment.seconds for segment in batch])
        powers_w = np.array([self._pricing.power_w(segment) for segment in batch])
        self.charge = float(discharge(self._model, self.charge, seconds, powers_w).charge[-1])
        if not self.charge > 0:
            raise InputError("the pack is empty")
        hovering = batch[-1].rotor_effort == 1
        if self.charge < self._checked_at[hovering] - _CHECKED_EVERY_CHARGE:
            self._checked_at[hovering] = self.charge
            self._pricing.check(hovering, batch[-1].end_height_m, self.charge)
        cost.charge = self.charge
        cost.time_s += float(seconds.sum())
        cost.energy_wh += float(seconds @ powers_w) / 3600
        cost.track_m += sum(abs(segment.end_m - segment.start_m) for segment in batch)
