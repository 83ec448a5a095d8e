"""Which mission items the pilot flies, passes over or refuses, and how each becomes manoeuvres."""

from collections import Counter
from collections.abc import Mapping
from math import inf

from airpath.aircraft import Model
from airpath.core.errors import InputError
from airpath.mission import Command, Item, Mission
from airpath.mission.commands import LANDINGS, LOITERS, PAYLOAD, TAKEOFFS
from airpath.mission.following import follows_terrain
from airpath.mission.order import Step, home_at_first_place, is_jump, one_pass, steps
from airpath.mission.rules import Rules
from airpath.mission.site import Site
from airpath.pilot.manoeuvres import Manoeuvres, Steps
from airpath.pilot.state import Envelope

_MOVES = {Command.NAV_WAYPOINT} | LOITERS | LANDINGS
_VTOL = {Command.NAV_VTOL_TAKEOFF, Command.NAV_VTOL_LAND, Command.DO_VTOL_TRANSITION}
_MARKERS = {Command.DO_LAND_START, Command.DO_RETURN_PATH_START, Command.JUMP_TAG}
_FLOWN = _MOVES | TAKEOFFS | _VTOL | _MARKERS | {Command.NAV_DELAY, Command.DO_CHANGE_SPEED}
# These time the payload's items or serve hardware that is not modelled; the path is the same.
_PASSED_OVER = PAYLOAD | {
    Command.CONDITION_DELAY,
    Command.CONDITION_DISTANCE,
    Command.CONDITION_YAW,
    Command.DO_FENCE_ENABLE,
    Command.DO_SET_RESUME_REPEAT_DIST,
}
_MULTICOPTER_STATE = 3
_LEAST_TAKEOFF_M = 2.0


def review(mission: Mission, model: Model) -> list[str]:
    """Notices of what will be passed over. Raises `InputError` for what cannot be flown."""
    refused: dict[str, list[int]] = {}
    for seq, item in enumerate(mission.items, 1):
        if fault := _fault(item, model):
            refused.setdefault(fault, []).append(seq)
    if refused:
        faults = (f"{what} (item {', '.join(map(str, seqs))})" for what, seqs in refused.items())
        raise InputError(f"the built-in pilot cannot fly {'; '.join(faults)}")
    reached = (
        step for step in one_pass(mission, Rules(), Site(home_at_first_place(mission))) if step.seq
    )
    first = next((step for step in reached if step.item.command in _MOVES | TAKEOFFS), None)
    if first is None or first.item.command not in TAKEOFFS:
        before = f" before item {first.seq} ({first.item.name})" if first else ""
        raise InputError(
            f"the mission has no take-off{before}: add NAV_VTOL_TAKEOFF or NAV_TAKEOFF"
        )
    passed = Counter(item.name for item in mission.items if item.command in _PASSED_OVER)
    notices = [f"the built-in pilot passes over {name} ({n} in all)" for name, n in passed.items()]
    if mission.fence:
        notices.append("the built-in pilot ignores fences")
    return notices


def _fault(item: Item, model: Model) -> str | None:
    if item.command in _VTOL and not model.lift:
        return f"{item.name} without lift rotors"
    if item.command == Command.NAV_SPLINE_WAYPOINT:
        return f"{item.name}, which ArduPilot Plane refuses too"
    if item.command == Command.NAV_DELAY and item.params[0] < 0:
        return "NAV_DELAY until a time of day"
    return None if is_jump(item) or item.command in _FLOWN | _PASSED_OVER else item.name


class Orders:
    """Works through a mission."""

    def __init__(
        self,
        model: Model,
        envelope: Envelope,
        params: Mapping[str, float],
        site: Site,
        manoeuvres: Manoeuvres,
    ) -> None:
        self._rules, self._site = Rules(params, bool(model.lift)), site
        self._envelope, self._fly = envelope, manoeuvres
        self.seq = 0
        usual_m_s = envelope.ias_m_s.at(model.cruise_eas_m_s)
        self._cruise_ias_m_s = params.get("AIRSPEED_CRUISE", usual_m_s)
        self._set_speed(self._cruise_ias_m_s)

    def run(self, mission: Mission) -> Steps:
        fly = self._fly
        for step in steps(mission, self._rules, self._site):
            # A mission with no landing of its own is over at its last item.
            if not (step.seq or mission.landings()):
                return
            self.seq, item = step.seq or self.seq, step.item
            if item.command in _MOVES and not fly.flying:
                fly.messages.append(f"No take-off before item {self.seq}: staying on the ground")
                return
            if item.command in _MOVES | TAKEOFFS:
                fly.messages.append(f"{step.label.capitalize()}: {item.name}")
            yield from self._obey(step)

    def _obey(self, step: Step) -> Steps:
        fly, item, spot_m, height_m = self._fly, step.item, step.spot_m, step.height_m
        first, second, _, _ = item.params
        radius_m = self._rules.loiter_radius_m(item)
        fly.following = self._rules if follows_terrain(step, self._rules, self._site) else None
        match item.command:
            case Command.NAV_TAKEOFF | Command.NAV_VTOL_TAKEOFF:
                yield from fly.take_off(
                    max(height_m, self._site.ground_m(spot_m) + _LEAST_TAKEOFF_M)
                )
            case Command.NAV_WAYPOINT:
                yield from fly.go_to(spot_m, height_m, max(second, 0.0))
            case Command.NAV_LOITER_UNLIM:
                yield from fly.loiter(spot_m, height_m, radius_m, seconds=inf)
            case Command.NAV_LOITER_TIME:
                yield from fly.loiter(spot_m, height_m, radius_m, seconds=first)
            case Command.NAV_LOITER_TURNS:
                yield from fly.loiter(spot_m, height_m, radius_m, turns=first)
            case Command.NAV_LOITER_TO_ALT:
                yield from fly.loiter(spot_m, height_m, radius_m)
            case Command.NAV_LAND | Command.NAV_VTOL_LAND:
                yield from fly.land(spot_m)
            case Command.NAV_RETURN_TO_LAUNCH if step.ending == "lands":
                yield from fly.land(spot_m)
            case Command.NAV_RETURN_TO_LAUNCH if step.way_back and not step.way_back.at_once:
                yield from fly.go_to(spot_m, fly.height_m)
            case Command.NAV_DELAY:
                yield from fly.wait(first)
            case Command.DO_VTOL_TRANSITION:
                fly.stay_on_rotors = first == _MULTICOPTER_STATE
            case Command.DO_CHANGE_SPEED:
                if ias_m_s := self._rules.commanded_ias_m_s(item, self._cruise_ias_m_s):
                    self._set_speed(ias_m_s)
                elif second > 0:
                    fly.messages.append(
                        f"Item {self.seq}: {second:g} m/s is passed over, as it is not an airspeed "
                        "from AIRSPEED_MIN to AIRSPEED_MAX"
                    )
        if step.again or is_jump(item):
            # Time must pass, or a loop of items that are already done would never yield.
            yield from fly.wait(0.01)

    def _set_speed(self, ias_m_s: float) -> None:
        envelope = self._envelope
        eas_m_s = envelope.eas_m_s.at(ias_m_s)
        self._fly.eas_m_s = max(eas_m_s, envelope.slowest_eas_m_s)
        if self._fly.eas_m_s > eas_m_s:
            flown_m_s = envelope.ias_m_s.at(self._fly.eas_m_s)
            self._fly.messages.append(
                f"{ias_m_s:g} m/s is too near the stall: flying {flown_m_s:.1f}"
            )
