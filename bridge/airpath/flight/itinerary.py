"""The items that a flight should fly, ticked off against where the aircraft really went."""

from math import inf, pi, radians, tan

from airpath.core.units import GRAVITY_M_S2
from airpath.mission import Command, Mission
from airpath.mission.commands import LOITERS, MOVES, TAKEOFFS, TOUCHDOWNS, WAYPOINTS
from airpath.mission.order import Step, one_pass
from airpath.mission.rules import Rules
from airpath.mission.site import Site

RAN_OUT = 0
"""The sequence number of what follows a mission's last item."""

_WAITS = {Command.NAV_DELAY, Command.NAV_ALTITUDE_WAIT, Command.NAV_SCRIPT_TIME}
_FLOWN = MOVES | _WAITS
_VISITS = WAYPOINTS | LOITERS | {Command.NAV_PAYLOAD_PLACE}
# Far slower than any circle that is being flown, even into a wind.
_SLOWEST_LAP_M_S = 3.0
_SLACK_M = 30.0


class Itinerary:
    def __init__(
        self, mission: Mission, rules: Rules, site: Site, home_m: complex, here_m: complex
    ) -> None:
        self._mission, self._rules, self._site = mission, rules, site
        self._home_m, self._here_m = home_m, here_m
        self._fastest_m_s, self._closest_m = 0.0, inf
        self._has_flown = self._replaced = False
        self._flown: set[int] = set()
        self.skipped: set[int] = set()
        self._plan_from(1)

    @property
    def step(self) -> Step:
        return self._steps[self._index]

    @property
    def returning(self) -> bool:
        return self.step.way_back is not None

    @property
    def is_landing(self) -> bool:
        return self.step.ending == "lands" or self.step.item.command in TOUCHDOWNS

    @property
    def is_done_in_the_air(self) -> bool:
        """A mission with no landing is over at its last item, and a return that circles at home."""
        step = self.step
        if not (step.way_back and step.ending):
            return False
        return not self._mission.landings() or (step.ending == "circles" and self._has_arrived)

    @property
    def _has_arrived(self) -> bool:
        """It has come as near the item in hand as its turns allow."""
        return self._closest_m <= self._reach_m(self.step)

    @property
    def homes_m(self) -> list[complex]:
        """Where a return to launch may end."""
        return [self._home_m, *map(self._site.spot_m, self._mission.rally)]

    def move(self, spot_m: complex, speed_m_s: float, airborne: bool) -> None:
        self._here_m, self._has_flown = spot_m, self._has_flown or airborne
        self._fastest_m_s = max(self._fastest_m_s, speed_m_s)
        self._closest_m = min(self._closest_m, self.distance_m())

    def distance_m(self) -> float:
        """To the item in hand."""
        return min(abs(self._here_m - spot_m) for spot_m in self._spots_m)

    def replace(self, mission: Mission) -> None:
        """ArduPilot finishes the item in hand, and goes on from its number in the new mission."""
        if mission.items != self._mission.items:
            self._steps, self._index, self._replaced = [self.step], 0, True
        self._mission = mission

    def go_to(self, seq: int, cut_short: bool) -> bool:
        """Note that item `seq` has begun, by a jump if `cut_short`. False if that is no news."""
        items = self._mission.items
        if seq != RAN_OUT and not (seq <= len(items) and items[seq - 1].command in _FLOWN):
            return False
        if self._replaced or (self.returning and seq != self.step.seq):
            # Only now is it known where the mission is joined.
            self._flown.add(self.step.seq)
            self._replaced = False
            self._plan_from(seq)
            return True
        numbers = [step.seq for step in self._steps]
        if seq == self.step.seq and (cut_short or numbers[self._index + 1 :][:1] != [seq]):
            # An endless mission may be one item, over and over.
            return not self._steps[-1].ending
        if seq in numbers[self._index + 1 :]:
            index = numbers.index(seq, self._index + 1)
            self._close(self._steps[self._index : index], cut_short)
            self._begin(index)
        elif seq in numbers:
            if self._did(self.step) and not cut_short:
                self._flown.add(self.step.seq)
            self._begin(self._index - numbers[self._index :: -1].index(seq))
        else:
            self.skipped |= self.remaining()
            self._plan_from(seq)
        return True

    def remaining(self) -> set[int]:
        """The item in hand and those after it. Of an endless mission, those not yet flown."""
        ahead = {step.seq for step in self._steps[self._index + self.has_landed :]} - {RAN_OUT}
        return ahead if self._steps[-1].ending else ahead - self._flown

    def lasts_s(self) -> float:
        """How long the item in hand may keep the aircraft where it is."""
        item = self.step.item
        amount = item.params[0]
        if item.command == Command.NAV_DELAY and amount >= 0:
            return amount
        if item.command in _WAITS:
            return inf
        if item.command not in LOITERS or not self._has_arrived:
            return 0.0
        if item.command == Command.NAV_LOITER_TURNS:
            return amount * 2 * pi * self._reach_m(self.step) / _SLOWEST_LAP_M_S
        return {Command.NAV_LOITER_TIME.value: amount, Command.NAV_LOITER_UNLIM: inf}.get(
            item.command, 0.0
        )

    def _plan_from(self, seq: int) -> None:
        steps = one_pass(self._mission, self._rules, self._site, start=seq)
        # A mission of nothing but jumps has no step to fly, and is as good as over.
        self._steps = [step for step in steps if step.item.command in _FLOWN] or one_pass(
            Mission(()), self._rules, self._site
        )
        self._begin(0)

    def _begin(self, index: int) -> None:
        self._index, self.has_landed = index, False
        self._spots_m = [self.step.spot_m]
        if self.returning:
            self._spots_m += self.homes_m
        elif not self.step.item.has_position:
            self._spots_m.append(self._here_m)
        self._closest_m = self.distance_m()

    def _close(self, steps: list[Step], cut_short: bool) -> None:
        """The item in hand, and any that were over before they could be reported."""
        for step in steps:
            cut_short = cut_short or not self._did(step)
            (self.skipped if cut_short else self._flown).add(step.seq)

    def _did(self, step: Step) -> bool:
        command, in_hand = step.item.command, step is self.step
        if command in TAKEOFFS:
            return self._has_flown
        if command in TOUCHDOWNS:
            return in_hand and self.has_landed
        closest_m = self._closest_m if in_hand else abs(self._here_m - step.spot_m)
        return command not in _VISITS or closest_m <= self._reach_m(step)

    def _reach_m(self, step: Step) -> float:
        """ArduPilot turns early, and takes a waypoint that it cannot turn onto as passed."""
        rules, item = self._rules, step.item
        radius_m = max(rules["WP_RADIUS"], item.params[1] if item.command in WAYPOINTS else 0.0)
        if item.command in LOITERS or step.way_back:
            radius_m = max(abs(rules.loiter_radius_m(item)), abs(rules["RTL_RADIUS"]))
        bank_rad = radians(min(max(rules["ROLL_LIMIT_DEG"], 5.0), 45.0))
        return radius_m + _SLACK_M + 2 * self._fastest_m_s**2 / (GRAVITY_M_S2 * tan(bank_rad))
