"""What in a mission makes ArduPilot Plane refuse its upload, or refuse to arm."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from airpath.mission.commands import FENCES, MOVES, TAKEOFFS, TOUCHDOWNS, Command
from airpath.mission.model import Mission
from airpath.mission.order import Step
from airpath.mission.rules import NEWER, Rules
from airpath.mission.site import Site

_NEVER_STORED = FENCES | {
    Command.NAV_SPLINE_WAYPOINT,
    Command.NAV_RALLY_POINT,
    Command.DO_CONTROL_VIDEO,
    Command.DO_MOUNT_CONFIGURE,
    Command.DO_SET_CAM_TRIGG_INTERVAL,
    Command.DO_SET_MISSION_CURRENT,
    Command.DO_SET_MODE,
    Command.SET_CAMERA_MODE,
}
_ARC_WAYPOINT = 36
_STORED = frozenset(Command) - _NEVER_STORED - {Command.DO_SET_ROI_WPNEXT_OFFSET}
_STORED_BY_NEWER = _STORED | {Command.DO_SET_ROI_WPNEXT_OFFSET, _ARC_WAYPOINT}
# By their bits in ARMING_MIS_ITEMS.
_REQUIRED = (
    Command.NAV_LAND,
    Command.NAV_VTOL_LAND,
    Command.DO_LAND_START,
    Command.NAV_TAKEOFF,
    Command.NAV_VTOL_TAKEOFF,
    Command.NAV_RALLY_POINT,
    Command.NAV_RETURN_TO_LAUNCH,
)
_ARMS_ONLY_FOR_VTOL = 18


def refusals(mission: Mission, steps: Sequence[Step], rules: Rules, site: Site) -> list[str]:
    """Each with what to change. Airpath flies with every arming check on."""
    return [
        *(f"ArduPilot will refuse the upload: {why}" for why in _unstored(mission, rules)),
        *(
            f"ArduPilot will not arm: {why}"
            for faults in (
                _sequences(mission, rules),
                _short_landings(mission, rules, site),
                _first_item(steps, rules),
                _missing(mission, rules),
            )
            for why in faults
        ),
    ]


def _unstored(mission: Mission, rules: Rules) -> Iterator[str]:
    stored = _STORED if rules.version < NEWER else _STORED_BY_NEWER
    seqs: dict[str, list[int]] = {}
    for seq, item in enumerate(mission.items, 1):
        if item.command not in stored:
            seqs.setdefault(item.name, []).append(seq)
    for name, (first, *others) in seqs.items():
        more = f" and {len(others)} more" if others else ""
        yield f"Plane has no {name} (item {first}{more})"


def _sequences(mission: Mission, rules: Rules) -> Iterator[str]:
    if rules["RTL_AUTOLAND"]:
        if rules.version >= NEWER and rules.vtol_return_mode:
            yield "from 4.7, RTL_AUTOLAND and Q_RTL_MODE may not both be set; make one of them 0"
        return
    for marker, setting in (
        (Command.DO_LAND_START, "1 or 2 for a return to use it, or to 3 for it not to"),
        (Command.DO_RETURN_PATH_START, "4"),
    ):
        seqs = (seq for seq, item in enumerate(mission.items, 1) if item.command == marker)
        if seq := next(seqs, 0):
            yield f"item {seq} is {marker.name} and RTL_AUTOLAND is 0; set it to {setting}"


def _short_landings(mission: Mission, rules: Rules, site: Site) -> Iterator[str]:
    speed_m_s = rules["TECS_LAND_ARSPD"] if rules["TECS_LAND_ARSPD"] > 0 else rules.cruise_ias_m_s
    least_m = 0.75 * rules.stopping_m(speed_m_s) if rules.has_rotors else 0.0
    for seq, (before, item) in enumerate(pairwise(mission.items), 2):
        lands = item.command in TOUCHDOWNS or item.command == Command.NAV_PAYLOAD_PLACE
        if lands and before.command == Command.NAV_WAYPOINT:
            length_m = abs(site.stored_spot_m(item) - site.stored_spot_m(before))
            if length_m < least_m:
                yield (
                    f"item {seq} lands {length_m:.0f} m from the waypoint before it "
                    f'("VTOL land too short"); Q_TRANS_DECEL needs {least_m:.0f} m'
                )


def _first_item(steps: Sequence[Step], rules: Rules) -> Iterator[str]:
    first = next((step for step in steps if step.seq and step.item.command in MOVES), None)
    if first is None or not rules.has_rotors:
        return
    if first.item.command not in TAKEOFFS:
        yield (
            f"the mission has no take-off before item {first.seq} ({first.item.name}), which a "
            "quadplane needs in AUTO; add NAV_VTOL_TAKEOFF"
        )
    elif rules.bit("Q_OPTIONS", _ARMS_ONLY_FOR_VTOL) and not rules.on_rotors(first.item):
        yield f"item {first.seq} takes off on the wing, which Q_OPTIONS bit 18 forbids"


def _missing(mission: Mission, rules: Rules) -> Iterator[str]:
    present = {item.command for item in (*mission.items, *mission.rally)}
    for bit, command in enumerate(_REQUIRED):
        if rules.bit("ARMING_MIS_ITEMS", bit) and command not in present:
            yield f"ARMING_MIS_ITEMS asks for a {command.name}, and the mission has none"
