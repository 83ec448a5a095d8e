"""What would keep a mission from starting or ending, whichever autopilot flies it."""

from collections.abc import Sequence
from itertools import islice

from airpath.core.errors import InputError
from airpath.mission.commands import PLACES, TAKEOFFS, Command
from airpath.mission.model import Item, Mission
from airpath.mission.order import MAX_STEPS, flight_order, is_jump

_ON_ROTORS = (Command.NAV_VTOL_TAKEOFF, Command.NAV_VTOL_LAND)


def preflight(mission: Mission, has_rotors: bool) -> list[str]:
    """Warnings for a flight from the ground. Raises `InputError` if it could never begin."""
    reached = list(islice(flight_order(mission), MAX_STEPS))
    places = [(seq, item) for seq, item in reached if item.command in PLACES]
    if not places:
        raise InputError("the mission has no take-off or waypoint, so there is nothing to fly")
    warnings = []
    for seq, item in places:
        if item.command in _ON_ROTORS and not has_rotors:
            raise InputError(
                f"item {seq} is {item.name}, but the aircraft has no lift rotors: "
                "use NAV_TAKEOFF and NAV_LAND"
            )
    seq, first = places[0]
    if first.command not in TAKEOFFS:
        missing = f"the mission has no take-off before item {seq} ({first.name})"
        if not has_rotors:
            raise InputError(f"{missing}: add NAV_TAKEOFF")
        warnings.append(f"{missing}, so the transition starts on the ground: add NAV_VTOL_TAKEOFF")
    if cause := _why_endless(reached):
        warnings.append(
            f"{cause}, so the flight lasts until a failsafe, an empty pack or its time limit"
        )
    return warnings


def _why_endless(reached: Sequence[tuple[int, Item]]) -> str | None:
    since_counted_jump: set[int] = set()
    for seq, item in reached:
        if item.command == Command.NAV_LOITER_UNLIM:
            return f"item {seq} loiters for ever"
        if is_jump(item) and item.params[1] == -1:
            # One that only skips ahead is taken once.
            if seq in since_counted_jump:
                return f"item {seq} jumps back for ever"
            since_counted_jump.add(seq)
        elif is_jump(item):
            since_counted_jump.clear()
    return None
