"""A mission as stretches of flight: what is flown, before asking what it costs."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from math import pi
from typing import Literal

from airpath.core.geo import Home
from airpath.mission.commands import LANDINGS, LOITERS, PLACES, TAKEOFFS, Command
from airpath.mission.model import Mission
from airpath.mission.order import MAX_STEPS, one_pass, settings_needed, steps
from airpath.mission.rules import Rules
from airpath.mission.site import Site

Kind = Literal["take-off", "cruise", "loiter", "wait", "approach", "landing"]


@dataclass(frozen=True)
class Segment:
    seq: int
    kind: Kind
    offset_m: complex
    """From its start to its end: north is real and east imaginary."""
    start_height_m: float
    end_height_m: float
    ias_m_s: float
    seconds: float = 0.0
    """Spent waiting, or in a timed loiter."""
    circling_m: float = 0.0


def route(
    mission: Mission, home: Home, params: Mapping[str, float], cruise_ias_m_s: float
) -> tuple[list[Segment], list[str]]:
    """The stretches in the order flown, and warnings of what they leave out."""
    stretches: list[Segment] = []
    warnings: list[str] = []
    spot_m, height_m, ias_m_s = 0j, 0.0, cruise_ias_m_s

    def add(kind: Kind, to_m: complex, up_to_m: float, **lasting: float) -> None:
        nonlocal spot_m, height_m
        stretches.append(Segment(seq, kind, to_m - spot_m, height_m, up_to_m, ias_m_s, **lasting))
        spot_m, height_m = to_m, up_to_m

    rules = Rules(settings_needed(mission) | dict(params))
    for step in (step for step in one_pass(mission, rules, Site(home)) if step.seq):
        seq, item = step.seq, step.item
        command, amount = item.command, max(item.params[0], 0.0)
        to_m = 0j if command == Command.NAV_RETURN_TO_LAUNCH else spot_m
        if command in PLACES and item.has_position:
            to_m = complex(*home.to_north_east(item.lat_deg, item.lon_deg))
        up_to_m = item.height_m(home) if item.alt_m else height_m
        if command in TAKEOFFS:
            add("take-off", spot_m, up_to_m)
        elif command in LANDINGS:
            add("approach", to_m, height_m)
            add("landing", to_m, 0.0)
        elif command in LOITERS:
            add("cruise", to_m, height_m)
            seconds = amount if command == Command.NAV_LOITER_TIME else 0.0
            turns = amount if command == Command.NAV_LOITER_TURNS else 0.0
            circling_m = turns * 2 * pi * abs(rules.loiter_radius_m(item))
            add("loiter", to_m, up_to_m, seconds=seconds, circling_m=circling_m)
        elif command in PLACES:
            add("cruise", to_m, up_to_m)
        elif command == Command.NAV_DELAY:
            add("wait", spot_m, height_m, seconds=amount)
        elif command == Command.DO_CHANGE_SPEED:
            ias_m_s = rules.commanded_ias_m_s(item, cruise_ias_m_s) or ias_m_s
        if command == Command.NAV_LOITER_UNLIM:
            warnings.append(f"item {seq} loiters for ever; the count stops on reaching it")
        elif command == Command.DO_VTOL_TRANSITION:
            warnings.append(f"item {seq}, {item.name}, is not followed: legs count as wing-borne")
    if again := next(
        (s for s in islice(steps(mission, rules, Site(home)), MAX_STEPS) if s.again), None
    ):
        warnings.append(f"the mission repeats for ever from item {again.seq}; one lap is counted")
    return stretches, warnings
