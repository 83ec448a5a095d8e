"""The order in which ArduPilot Plane takes a mission's items, where each leads, and the ending."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from airpath.core.geo import Home
from airpath.mission.commands import LOITERS, MOVES, PLACES, TAKEOFFS, TOUCHDOWNS, Command, Frame
from airpath.mission.model import Item, Mission
from airpath.mission.returns import Return, plan_return
from airpath.mission.rules import CONTINUE_AFTER_LANDING, Rules
from airpath.mission.site import Site

MAX_STEPS = 10_000
_FOR_EVER = -1
_COUNTED_JUMPS = 100
"""ArduPilot takes no jump that it has no counter for."""
_RETURN = Item(Command.NAV_RETURN_TO_LAUNCH, Frame.HOME, (0.0, 0.0, 0.0, 0.0), 0.0, 0.0, 0.0)

Ending = Literal["lands", "circles"]


@dataclass(frozen=True)
class Step:
    seq: int
    """0 for the return to launch that follows a mission's last item."""
    item: Item
    spot_m: complex
    height_m: float
    """These two are where it leads. A landing's height is the one that the item names."""
    ending: Ending | None = None
    way_back: Return | None = None
    """For a return to launch."""
    again: bool = False
    """The mission has been here before with the same jump counts, so it never ends."""

    @property
    def label(self) -> str:
        return f"item {self.seq}" if self.seq else "the return after the last item"


def steps(mission: Mission, rules: Rules, site: Site, start: int = 1) -> Iterator[Step]:
    """Every item reached, without end if the mission has none. A jump is one only when taken."""
    return _Walk(mission, rules, site).steps(start)


def one_pass(mission: Mission, rules: Rules, site: Site, start: int = 1) -> list[Step]:
    """The steps until they end, start to repeat, or number `MAX_STEPS`."""
    found: list[Step] = []
    for step in steps(mission, rules, site, start):
        if step.again or len(found) == MAX_STEPS:
            break
        found.append(step)
    return found


def home_at_first_place(mission: Mission) -> Home:
    """A stand-in for a mission that has no home."""
    places = (item for item in mission.items if item.command in PLACES and item.has_position)
    return next((Home(item.lat_deg, item.lon_deg, 0.0) for item in places), Home(0.0, 0.0, 0.0))


def is_jump(item: Item) -> bool:
    return item.command in (Command.DO_JUMP, Command.DO_JUMP_TAG)


def settings_needed(mission: Mission) -> dict[str, float]:
    """What Airpath sets, unless the user has, so that a take-off can follow a landing."""
    landed = False
    for item in (item for item in mission.items if item.command in PLACES):
        if landed and item.command in TAKEOFFS:
            return {"MIS_OPTIONS": float(1 << CONTINUE_AFTER_LANDING)}
        landed = item.command in TOUCHDOWNS
    return {}


class _Walk:
    def __init__(self, mission: Mission, rules: Rules, site: Site) -> None:
        self._mission, self._rules, self._site = mission, rules, site
        self._tags = {
            int(item.params[0]): seq
            for seq, item in reversed(list(enumerate(mission.items, 1)))
            if item.command == Command.JUMP_TAG
        }
        self._taken: dict[int, int] = {}
        self._spot_m, self._height_m = 0j, 0.0
        self._home_m, self._home_height_m = 0j, 0.0

    def steps(self, seq: int) -> Iterator[Step]:
        items = self._mission.items
        seen: set[tuple[int, ...]] = set()
        while True:
            if not 1 <= seq <= len(items):
                seq, self._taken = 0, {}
            item = items[seq - 1] if seq else _RETURN
            state = (seq, *(n for pair in self._taken.items() if pair[1] for n in pair))
            following = self._after(seq, item, self._taken)
            if is_jump(item) and following == seq + 1:
                seq = following
                continue
            step = replace(self._step(seq, item), again=state in seen)
            if len(seen) < MAX_STEPS:
                seen.add(state)
            yield step
            if step.ending:
                return
            seq = step.way_back.joins if step.way_back else following

    def _after(self, seq: int, item: Item, taken: dict[int, int]) -> int:
        """The next sequence number, counting a jump in `taken`."""
        if not is_jump(item):
            return seq + 1
        target, times = (int(value) for value in item.params[:2])
        if times != _FOR_EVER:
            if seq not in taken and len(taken) == _COUNTED_JUMPS:
                return seq + 1
            if taken.setdefault(seq, 0) >= times:
                taken[seq] = 0 if self._rules.resets_jumps else taken[seq]
                return seq + 1
            taken[seq] += 1
        return target if item.command == Command.DO_JUMP else self._tags.get(target, 0)

    def _step(self, seq: int, item: Item) -> Step:
        if item.command == Command.NAV_RETURN_TO_LAUNCH:
            here, home = (self._spot_m, self._height_m), (self._home_m, self._home_height_m)
            way = plan_return(self._mission, self._rules, self._site, here, home)
            self._spot_m, self._height_m = way.spot_m, way.height_m
            ending: Ending | None = None if way.joins else "lands" if way.lands else "circles"
            return Step(seq, item, way.spot_m, way.height_m, ending, way)
        if item.command == Command.DO_SET_HOME:
            self._move_home(item)
        before_m = self._height_m
        self._spot_m, self._height_m = self._target(item)
        step = Step(seq, item, self._spot_m, self._height_m)
        if item.command == Command.NAV_LOITER_UNLIM:
            return replace(step, ending="circles")
        if item.command in TOUCHDOWNS:
            self._height_m = self._site.ground_m(self._spot_m)
            goes_on = self._rules.continues_after_landing and self._takes_off_after(seq)
            return step if goes_on else replace(step, ending="lands")
        if item.command == Command.NAV_PAYLOAD_PLACE and not self._rules.circles_to_land(item):
            self._height_m = before_m
        return step

    def _target(self, item: Item) -> tuple[complex, float]:
        command, spot_m, height_m = item.command, self._spot_m, self._height_m
        if command not in MOVES:
            return spot_m, height_m
        if command in PLACES and command not in TAKEOFFS:
            spot_m = self._site.spot_m(item, spot_m)
        named_m = self._site.height_m(item, spot_m, self._home_height_m)
        if command in TAKEOFFS and self._rules.on_rotors(item):
            if not self._rules.respects_takeoff_frame:
                return spot_m, height_m + max(item.alt_m, 0.0)
            return spot_m, max(height_m, named_m) if item.alt_m else height_m
        # An altitude of 0 means "as high as now" only where the firmware fills it in.
        circles = command in LOITERS or (
            command in (Command.NAV_VTOL_LAND, Command.NAV_PAYLOAD_PLACE)
            and self._rules.circles_to_land(item)
        )
        filled_in = command in PLACES and (
            not item.has_position or (circles and item.datum != Frame.SEA_LEVEL)
        )
        return spot_m, height_m if filled_in and not item.alt_m else named_m

    def _move_home(self, item: Item) -> None:
        if int(item.params[0]) == 1:
            self._home_m, self._home_height_m = self._spot_m, self._height_m
        elif item.has_position:
            self._home_m = self._site.spot_m(item)
            self._home_height_m = self._site.height_m(item, self._home_m, self._home_height_m)

    def _takes_off_after(self, seq: int) -> bool:
        items, taken = self._mission.items, dict(self._taken)
        seq += 1
        for _ in items:
            if not 1 <= seq <= len(items):
                break
            item = items[seq - 1]
            if item.command in MOVES:
                return item.command in TAKEOFFS
            seq = self._after(seq, item, taken)
        return False
