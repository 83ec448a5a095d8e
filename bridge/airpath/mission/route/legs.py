"""A mission's steps as it is drawn: straight lines between the places that it names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from airpath.mission.commands import LOITERS, MOVES, TAKEOFFS, TOUCHDOWNS, Command
from airpath.mission.order import Step
from airpath.mission.rules import Rules
from airpath.mission.site import Site

Kind = Literal["take-off", "cruise", "loiter", "approach", "landing"]


@dataclass(frozen=True)
class Stretch:
    visit: int
    """Its step's place among the steps."""
    kind: Kind
    offset_m: complex
    end_height_m: float


def stretches(steps: Sequence[Step], rules: Rules, site: Site) -> Iterator[Stretch]:
    spot_m, height_m = 0j, 0.0
    for visit, step in enumerate(steps):
        command, way = step.item.command, step.way_back
        if command not in MOVES or (way and way.at_once):
            continue
        offset_m, ground_m = step.spot_m - spot_m, site.ground_m(step.spot_m)
        parts: list[tuple[Kind, float]] = [("cruise", step.height_m)]
        if command in TAKEOFFS:
            parts = [("take-off", step.height_m)]
        elif command in LOITERS:
            parts.append(("loiter", step.height_m))
        elif command in TOUCHDOWNS or command == Command.NAV_PAYLOAD_PLACE:
            over_m = step.height_m if rules.circles_to_land(step.item) else height_m
            parts = [("approach", over_m), ("landing", ground_m)]
            if command == Command.NAV_PAYLOAD_PLACE:
                parts[1:] = [("landing", lowest_m(step, over_m, site)), ("take-off", over_m)]
        elif way and way.lands:
            parts = [("approach", step.height_m), ("landing", ground_m)]
        for kind, height_m in parts:
            yield Stretch(visit, kind, offset_m, height_m)
            offset_m = 0j
        spot_m = step.spot_m


def lowest_m(step: Step, from_m: float, site: Site) -> float:
    """How low NAV_PAYLOAD_PLACE goes: by its greatest descent if it has one, or to the ground."""
    ground_m, most_m = site.ground_m(step.spot_m), step.item.params[0]
    return max(from_m - most_m, ground_m) if most_m > 0 else ground_m
