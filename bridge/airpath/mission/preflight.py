"""What will go wrong with a mission, as far as its items and the parameters show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from airpath.core.errors import InputError
from airpath.mission.arming import refusals
from airpath.mission.cautions import Cautions
from airpath.mission.commands import (
    LOITERS,
    MOVES,
    PLACES,
    TAKEOFFS,
    TOUCHDOWNS,
    WAYPOINTS,
    Command,
    Frame,
)
from airpath.mission.model import Item, Mission
from airpath.mission.order import MAX_STEPS, Step, is_jump, one_pass
from airpath.mission.rules import DEFAULT_VERSION, NEWER, Rules
from airpath.mission.site import Site

_NEEDS_ROTORS = (Command.NAV_VTOL_TAKEOFF, Command.NAV_VTOL_LAND, Command.NAV_PAYLOAD_PLACE)
_IN_THE_AIR = WAYPOINTS | LOITERS | {Command.NAV_CONTINUE_AND_CHANGE_ALT}
_NOT_PREDICTED = (
    Command.NAV_ALTITUDE_WAIT,
    Command.NAV_SCRIPT_TIME,
    Command.DO_PARACHUTE,
    Command.DO_INVERTED_FLIGHT,
)
_SAME_HEIGHT_M = 2.0
_LASTS = "so the flight lasts until a failsafe, an empty battery or its time limit"


def why_unflyable(steps: Sequence[Step], rules: Rules) -> str | None:
    """Why no autopilot could begin the mission on this aircraft."""
    places = [step for step in steps if step.item.command in PLACES]
    if not places:
        return "the mission has no take-off or waypoint, so there is nothing to fly"
    if rules.has_rotors:
        return None
    if vtol := next((step for step in places if step.item.command in _NEEDS_ROTORS), None):
        return (
            f"item {vtol.seq} is {vtol.item.name}, but the aircraft has no lift rotors: "
            "use NAV_TAKEOFF and NAV_LAND"
        )
    if (first := places[0]).item.command not in TAKEOFFS:
        before = f"before item {first.seq} ({first.item.name})"
        return f"the mission has no take-off {before}: add NAV_TAKEOFF"
    return None


def refuse_unflyable(mission: Mission, rules: Rules, site: Site) -> None:
    if why := why_unflyable(one_pass(mission, rules, site), rules):
        raise InputError(why)


def preflight(mission: Mission, steps: Sequence[Step], rules: Rules, site: Site) -> list[str]:
    """Warnings, the gravest first. `steps` are the mission's `one_pass`."""
    # Items that only a failsafe or the operator would reach are looked at too.
    reached = {step.seq: step for step in reversed(steps)}
    others = (
        Step(seq, item, spot_m := site.spot_m(item), site.height_m(item, spot_m))
        for seq, item in enumerate(mission.items, 1)
        if seq not in reached and item.has_position and item.alt_m
    )
    surprises = Cautions()
    for _, step in sorted(reached.items()):
        if fault := _surprise(step, rules, site):
            surprises.add(step.item.command, step.label, fault)
    return [
        *refusals(mission, steps, rules, site),
        *_below_ground(sorted([*reached.values(), *others], key=lambda step: step.seq), site),
        *surprises.texts(),
        *_ending(mission, steps, rules),
        *_other_firmware(mission, steps, rules, site),
    ]


def _named(item: Item, site: Site) -> str:
    if item.datum in (Frame.HOME, Frame.TERRAIN):
        return f"{item.alt_m:g} m above {'home' if item.datum == Frame.HOME else 'the terrain'}"
    return f"{item.alt_m:g} m above sea level, and home is at {site.home.alt_m:g} m"


def is_too_low(step: Step, site: Site) -> bool:
    """It is to be flown through, and is no higher than the ground."""
    return step.item.command in _IN_THE_AIR and step.height_m <= site.ground_m(step.spot_m)


def _below_ground(steps: Sequence[Step], site: Site) -> Iterator[str]:
    if low := [step for step in steps if is_too_low(step, site)]:
        depth_m = site.ground_m(low[0].spot_m) - low[0].height_m
        where = f"{depth_m:.0f} m below the ground" if depth_m >= 0.5 else "on the ground"
        more = f" ({len(low)} items are no higher than the ground)" if low[1:] else ""
        yield (
            f"{low[0].label} is {where}, so the aircraft will head for a crash: its altitude is "
            f"{_named(low[0].item, site)}{more}"
        )


def _surprise(step: Step, rules: Rules, site: Site) -> str | None:
    """Where ArduPilot does something other than what the item seems to say."""
    item, command = step.item, step.item.command
    if command in TAKEOFFS and rules.on_rotors(item) and not rules.respects_takeoff_frame:
        named_m = site.height_m(item, step.spot_m)
        if item.datum == Frame.SEA_LEVEL and abs(step.height_m - named_m) > _SAME_HEIGHT_M:
            return (
                f"climbs by {item.alt_m:g} m, not to {item.alt_m:g} m above sea level: a vertical "
                "take-off follows its frame only with Q_OPTIONS bit 3"
            )
    elif command == Command.NAV_PAYLOAD_PLACE:
        return (
            "(NAV_PAYLOAD_PLACE) goes on only if a script or the operator aborts the landing, or "
            "if its greatest descent ends in the air; otherwise it lands and stays there. The "
            "prediction takes it to go on"
        )
    elif command in TOUCHDOWNS:
        return _landing_height(step, rules, site)
    elif command == Command.NAV_DELAY:
        return "(NAV_DELAY) does not wait: ArduPilot Plane skips a delay once it is armed"
    elif command == Command.DO_CHANGE_SPEED and item.params[0] == 0 and item.params[1] > 0:
        if rules.commanded_ias_m_s(item, 0.0) is None:
            return f"is ignored: {item.params[1]:g} m/s is outside AIRSPEED_MIN to AIRSPEED_MAX"
    elif command in _NOT_PREDICTED:
        return f"({item.name}) is left out of the prediction"
    return None


def _landing_height(step: Step, rules: Rules, site: Site) -> str | None:
    item, above_m = step.item, step.height_m - site.ground_m(step.spot_m)
    vertical = rules.on_rotors(item)
    if abs(above_m) <= _SAME_HEIGHT_M or not (item.has_position or item.alt_m):
        return None
    if vertical and rules.circles_to_land(item) and above_m > 0:
        return None
    if above_m < 0:
        effect = "so the aircraft will meet the ground without slowing for it"
    elif vertical:
        effect = "which ArduPilot takes as the ground's: from there it sinks at Q_LAND_FINAL_SPD"
    else:
        effect = "so the aircraft will flare and cut its motor in the air"
    where = f"{abs(above_m):.0f} m {'above' if above_m > 0 else 'below'} the ground"
    return f"lands at an altitude {where}, {effect}"


def _ending(mission: Mission, steps: Sequence[Step], rules: Rules) -> Iterator[str]:
    last = steps[-1]
    if last.ending is None and len(steps) == MAX_STEPS:
        yield f"only the first {MAX_STEPS} items reached are looked at"
    elif last.ending is None:
        how = "jumps back" if is_jump(last.item) else "goes back into the mission"
        yield f"{last.label} {how} for ever, {_LASTS}. The prediction counts one lap"
    elif last.item.command == Command.NAV_LOITER_UNLIM:
        yield f"{last.label} loiters for ever, {_LASTS}. The prediction stops on reaching it"
    elif last.ending == "circles":
        fix = "Q_RTL_MODE" if rules.has_rotors else "RTL_AUTOLAND with a DO_LAND_START"
        yield (
            f"{last.label} circles and does not land, which needs {fix}. The prediction stops on "
            "reaching the circle"
        )
    elif not last.seq:
        yield "the mission ends in the air, so ArduPilot returns and lands, as the prediction does"
    elif last.item.command in TOUCHDOWNS:
        following = islice(enumerate(mission.items, 1), last.seq, None)
        seq, item = next(((n, i) for n, i in following if i.command in MOVES), (0, last.item))
        if rules.continues_after_landing and seq:
            yield (
                f"with MIS_OPTIONS bit 2, ArduPilot goes on from the landing at item {last.seq} to "
                f"item {seq} with no take-off. The prediction ends at the landing"
            )
        elif item.command in TAKEOFFS:
            yield (
                f"the mission ends at the landing at item {last.seq}: the take-off at item {seq} "
                "needs MIS_OPTIONS bit 2"
            )


def _other_firmware(
    mission: Mission, steps: Sequence[Step], rules: Rules, site: Site
) -> Iterator[str]:
    other = replace(rules, version=NEWER if rules.version < NEWER else DEFAULT_VERSION)
    if other.resets_jumps == rules.resets_jumps or not any(is_jump(step.item) for step in steps):
        return
    pairs = zip_longest(steps, one_pass(mission, other, site))
    if any(not (ours and theirs) or ours.seq != theirs.seq for ours, theirs in pairs):
        ours = "starts again, as from 4.7" if rules.resets_jumps else "stays used, as before 4.7"
        yield (
            "a jump inside a loop is flown differently by other firmware: the prediction takes it "
            f"that its count {ours} (see MIS_OPTIONS bit 3)"
        )
