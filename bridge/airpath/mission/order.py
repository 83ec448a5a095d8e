"""How ArduPilot takes a mission's items: their order, and the speeds and radii they ask for."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import inf

from airpath.mission.commands import Command
from airpath.mission.model import Item, Mission

_FOR_EVER = -1
_AIRSPEED = 0
_BACK_TO_CRUISE = -2


def flight_order(mission: Mission) -> Iterator[tuple[int, Item]]:
    """Sequence numbers and items, following jumps. It never ends if a jump repeats for ever.

    A jump is yielded only when it is taken. As in ArduPilot, its count is not reset by an outer
    loop, and nothing follows a return to launch or an unlimited loiter.
    """
    tags = {
        item.params[0]: seq
        for seq, item in reversed(list(enumerate(mission.items, 1)))
        if item.command == Command.JUMP_TAG
    }
    taken: Counter[int] = Counter()
    seq = 1
    while 1 <= seq <= len(mission.items):
        item = mission.items[seq - 1]
        if not is_jump(item):
            yield seq, item
            if item.command in (Command.NAV_RETURN_TO_LAUNCH, Command.NAV_LOITER_UNLIM):
                return
        elif repeats_for_ever(item) or taken[seq] < int(item.params[1]):
            yield seq, item
            taken[seq] += 1
            target = item.params[0]
            seq = int(target) if item.command == Command.DO_JUMP else tags.get(target, 0)
            continue
        seq += 1


def is_jump(item: Item) -> bool:
    return item.command in (Command.DO_JUMP, Command.DO_JUMP_TAG)


def repeats_for_ever(item: Item) -> bool:
    return is_jump(item) and item.params[1] == _FOR_EVER


def loiter_radius_m(item: Item, params: Mapping[str, float]) -> float:
    """Positive clockwise. Only the sign of a timed or unlimited loiter's radius counts."""
    given_m = item.params[1 if item.command == Command.NAV_LOITER_TO_ALT else 2]
    sized = item.command in (Command.NAV_LOITER_TURNS, Command.NAV_LOITER_TO_ALT)
    if sized and abs(given_m) > 1:
        return given_m
    usual_m = params.get("WP_LOITER_RAD", 60.0)
    return -abs(usual_m) if given_m < 0 else usual_m


def commanded_ias_m_s(item: Item, params: Mapping[str, float], cruise_m_s: float) -> float | None:
    """The airspeed that DO_CHANGE_SPEED sets, or None if it leaves the airspeed alone."""
    kind, speed_m_s = item.params[:2]
    if kind == _AIRSPEED and speed_m_s == _BACK_TO_CRUISE:
        return cruise_m_s
    allowed = params.get("AIRSPEED_MIN", 0) <= speed_m_s <= params.get("AIRSPEED_MAX", inf)
    return speed_m_s if kind == _AIRSPEED and speed_m_s > 0 and allowed else None
