"""How near a mission comes to the terrain, and whether a return to launch would clear it."""

from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from airpath.mission.cautions import Cautions
from airpath.mission.commands import LOITERS, WAYPOINTS, Command
from airpath.mission.following import follows_terrain, returns_over_terrain
from airpath.mission.model import Mission
from airpath.mission.order import Step
from airpath.mission.returns import Place, plan_return
from airpath.mission.route.point import Segment
from airpath.mission.rules import Rules
from airpath.mission.site import Site
from airpath.mission.terrain import profile

LOW_CLEARANCE_M = 20.0
"""A little over SRTM's stated vertical error, which is 16 m."""
_IN_THE_AIR = WAYPOINTS | LOITERS
_MAX_RETURNS = 200


class Lowest(NamedTuple):
    clearance_m: float
    spot_m: complex


class Clearances:
    """Over level ground it finds nothing."""

    def __init__(self, mission: Mission, steps: Sequence[Step], rules: Rules, site: Site) -> None:
        self._mission, self._steps, self._rules, self._site = mission, steps, rules, site
        self.lowest: dict[int, Lowest] = {}
        """By visit, leaving out take-offs and the descent to a landing."""
        self._cautions = Cautions()

    def note_flown(self, segments: Iterable[Segment]) -> None:
        flown = [segment for segment in segments if self._counts(segment)]
        if not (ground := self._site.terrain) or not flown:
            return
        spots_m = np.array([segment.end_m for segment in flown])
        grounds_m = ground.heights_m(spots_m.real, spots_m.imag)
        for segment, ground_m in zip(flown, grounds_m.tolist(), strict=True):
            if np.isnan(ground_m):
                why = ground.why_unknown(segment.end_m.real, segment.end_m.imag)
                text = f"swings out to where {why}, which would end the flight with an error"
                self._cautions.add("no data", self._steps[segment.visit].label, text)
            else:
                self._note(segment.visit, Lowest(segment.end_height_m - ground_m, segment.end_m))

    def note_drawn(self, from_visit: int) -> None:
        """Where the prediction has stopped, the straight legs still show what is in the way."""
        if not self._site.terrain:
            return
        before: Place = (0j, 0.0)
        for visit, step in enumerate(self._steps):
            straight = step.item.command in _IN_THE_AIR or bool(step.way_back)
            if (
                visit >= from_visit
                and straight
                and not follows_terrain(step, self._rules, self._site)
            ):
                self._note(visit, self._along(before, (step.spot_m, step.height_m)))
            before = (step.spot_m, step.height_m)

    def warnings(self) -> list[str]:
        cautions = Cautions()
        for visit, (clearance_m, spot_m) in sorted(
            self.lowest.items(), key=lambda pair: pair[1][0]
        ):
            lat_deg, lon_deg = self._site.home.to_lat_lon(spot_m.real, spot_m.imag)
            label, where = f"the leg to {self._steps[visit].label}", f"{lat_deg:.5f}, {lon_deg:.5f}"
            label = label if self._steps[visit].seq else self._steps[visit].label
            if clearance_m < 0:
                text = (
                    f"hits the terrain, which is {-clearance_m:.0f} m above it at {where}: raise "
                    "it, or give its altitude above terrain (frame 10)"
                )
                cautions.add("hits", label, text)
            elif clearance_m < LOW_CLEARANCE_M:
                text = f"has low terrain clearance: {clearance_m:.0f} m at {where}"
                cautions.add("low", label, text)
        return [*cautions.texts(), *self._cautions.texts(), *self._returns()]

    def _counts(self, segment: Segment) -> bool:
        item = self._steps[segment.visit].item
        glides_in = item.command == Command.NAV_LAND and not self._rules.on_rotors(item)
        return segment.kind not in ("take-off", "landing") and not glides_in

    def _note(self, visit: int, found: Lowest) -> None:
        if visit not in self.lowest or found.clearance_m < self.lowest[visit].clearance_m:
            self.lowest[visit] = found

    def _along(self, start: Place, end: Place, gradient: float = 0.0) -> Lowest:
        """On an even slope, unless it climbs at once at `gradient`. Holes are passed over."""
        assert self._site.terrain
        spots_m, ground_m = profile(self._site.terrain, start[0], end[0])
        heights_m = np.linspace(start[1], end[1], len(spots_m))
        if gradient and end[1] > start[1]:
            heights_m = np.minimum(start[1] + gradient * abs(spots_m - start[0]), end[1])
        clearances_m = np.nan_to_num(heights_m - ground_m, nan=np.inf)
        return Lowest(float(clearances_m.min()), complex(spots_m[clearances_m.argmin()]))

    def _returns(self) -> Iterator[str]:
        """A failsafe may call for one from anywhere, so each waypoint is tried."""
        rules, site = self._rules, self._site
        if not site.terrain or returns_over_terrain(rules):
            return
        places = [step for step in self._steps if step.item.command in _IN_THE_AIR]
        gradient, found = rules["TECS_CLMB_MAX"] / (2 * rules.cruise_ias_m_s), []
        for step in places[:: ceil(len(places) / _MAX_RETURNS) or 1]:
            here = (step.spot_m, step.height_m)
            way = plan_return(self._mission, rules, site, here, (0j, 0.0))
            if not way.at_once and step.height_m > site.ground_m(step.spot_m):
                found.append((self._along(here, (way.spot_m, way.height_m), gradient)[0], step.seq))
        clearance_m, seq = min(found, default=(0.0, 0))
        if clearance_m < 0:
            yield (
                f"a return to launch from item {seq}, on a failsafe for instance, would hit "
                f"terrain {-clearance_m:.0f} m above its path: set TERRAIN_FOLLOW, or raise "
                "RTL_ALTITUDE"
            )
