"""Following a flight against its mission: what happened, when it is over, and how it came out.

It is given plain values, a tick at a time, so it judges either pilot, a script, a ground station
and a recording alike.
"""

import re
from dataclasses import replace
from math import inf

from airpath.flight.attempt import Attempt
from airpath.flight.endings import Ending, explained
from airpath.flight.events import EventLog
from airpath.flight.itinerary import RAN_OUT, Itinerary
from airpath.flight.oscillation import OscillationWatch
from airpath.flight.tick import Tick
from airpath.flight.vehicles import Vehicle
from airpath.mission import Mission
from airpath.mission.order import settings_needed
from airpath.mission.rules import Rules
from airpath.mission.site import Site
from airpath.run.record import SUCCESSES, Event
from airpath.run.sayings import is_routine

# ArduPilot's words, then the built-in pilot's.
_ITEM_BEGUN = re.compile(r"(?:Mission: |Item )(\d+):? ")
_RAN_OUT = ("Mission complete", "Mission ended in the air", "The return after the last item")
_JUMPED = ("Landing sequence start", "Return path started")
# A failsafe's text, its mode and its item do not all come in one tick. A change is weighed once it
# has settled; and what is reported only each second may lag by more.
_SETTLE_S, _LAG_S = 0.5, 1.5
# Several times as long as a healthy transition takes.
_TRANSITION_S = 30.0


class Judge:
    def __init__(
        self, mission: Mission, rules: Rules, site: Site, vehicle: Vehicle, leeway_m: float = 0.0
    ) -> None:
        """`leeway_m` is how far from the spot a scenario lets it land, if it says."""
        self._mission, self._rules, self._site = mission, rules, site
        self._vehicle, self._leeway_m = vehicle, leeway_m
        self._log = EventLog()
        self._now = Tick()
        self._attempt: Attempt | None = None
        self._failed: Ending | None = None
        """How an earlier mission of this flight ended, if badly."""
        self._item, self._home_m = 0, 0j
        self._has_flown = self._is_off = False
        self._jumped_s = self._armed_s = -inf
        self._changed_s: float | None = None
        self._transition_due_s = inf
        self._oscillation = OscillationWatch()

    @property
    def events(self) -> list[Event]:
        return sorted(self._log.events, key=lambda event: event.time_s)

    def expect_mission(self) -> None:
        """Hold the flight to its mission from here on, even if that never starts."""
        if self._attempt:
            return
        # A take-off after a landing was meant to be flown, whatever MIS_OPTIONS says.
        params = dict(self._rules.params)
        for name, bits in settings_needed(self._mission).items():
            params[name] = int(params.get(name, 0)) | int(bits)
        rules = replace(self._rules, params=params)
        route = Itinerary(self._mission, rules, self._site, self._home_m, self._now.spot_m)
        self._attempt = Attempt(route, self._log, self._vehicle, self._leeway_m, self._now)
        self._is_off = False
        if self._item:
            self._attempt.begin(self._item, cut_short=False)

    def uploaded(self, mission: Mission) -> None:
        is_new, self._mission = mission.items != self._mission.items, mission
        if self._attempt and self._attempt.over and is_new:
            self._put_away()
        elif self._attempt:
            self._attempt.route.replace(mission)

    def redirected(self) -> None:
        """A ground station has told the autopilot to go to another item."""
        self._jumped_s = self._now.time_s

    def add(self, tick: Tick) -> None:
        last, self._now = self._now, tick
        self._has_flown |= tick.airborne
        arming = tick.armed and not last.armed
        if arming and not tick.airborne:
            self._home_m = tick.spot_m
        # A script may fly on after the mission, or fly it again.
        goes_on = arming or tick.airborne != last.airborne or tick.mode == "AUTO" != last.mode
        if goes_on and self._attempt and self._attempt.over:
            self._put_away()
        if tick.texts or tick.item != last.item:
            self._listen(tick, last)
        if tick.stalled:
            self._log.note(tick.time_s, f"Stall at a height of {tick.height_agl_m:.0f} m", "stall")
        self._watch_transition(tick, last)
        for text in self._oscillation.add(tick.time_s, tick.rates_deg_s):
            self._log.note(tick.time_s, text, "oscillation")
        if self._attempt:
            self._attempt.add(tick)
        elif tick.armed and tick.mode == "AUTO":
            self.expect_mission()
        if tick.mode != last.mode and self._armed:
            self._changed_s = self._changed_s or tick.time_s
        if self._changed_s and tick.time_s >= self._changed_s + _SETTLE_S:
            self._weigh_change()

    def ending(self) -> Ending | None:
        """How the mission ended, once it has or once it no longer can."""
        return self._attempt.ending() if self._attempt else None

    def settle(self) -> Ending:
        """Make `ending` final, because the flight is being given up on."""
        assert self._attempt
        self._attempt.over = ending = self._attempt.ending()
        assert ending
        return ending

    def stopped(self, who: str, phase: str) -> Ending:
        """How it stands when `who`, a script or a session, ends the flight."""
        self._weigh_change()
        attempt, airborne = self._attempt, self._now.airborne
        where = f"in {phase}" if airborne else "on the ground"
        outcome = "landed" if self._has_flown and not airborne else "completed"
        own = Ending(outcome, f"the {who} ended {where}")
        if self._failed:
            return self._failed
        if attempt:
            # Off the mission by the script's own choice, it may take as long as it likes.
            ending = attempt.ending() if attempt.on_mission else attempt.over
            return ending or attempt.verdict(own)
        if self._log.blamed:
            return explained("diverted", own.detail, self._log.blamed)
        return own

    def cut_short(self, outcome: str, detail: str) -> Ending:
        """The ending of a flight that crashed, ran out of time or was interrupted."""
        self._weigh_change()
        skipped = self._attempt.unflown() if self._attempt else ()
        return explained(outcome, detail, self._log.blamed, skipped)

    @property
    def _armed(self) -> bool:
        return self._now.armed or self._now.time_s < self._armed_s + _LAG_S

    def _watch_transition(self, tick: Tick, last: Tick) -> None:
        """Without `Q_TRANS_FAIL`, ArduPilot may fly a whole mission on the rotors in silence."""
        if not (tick.in_transition and last.in_transition):
            self._transition_due_s = tick.time_s + _TRANSITION_S
        elif tick.time_s >= self._transition_due_s:
            self._transition_due_s = inf
            text = f"Transition not finished after {_TRANSITION_S:g} s: still on the rotors"
            self._log.note(tick.time_s, text, "transition")

    def _listen(self, tick: Tick, last: Tick) -> None:
        attempt, begun = self._attempt, []
        returning = bool(attempt and attempt.route.returning)
        self._log.last_said.extend(tick.texts)
        for text in tick.texts:
            if found := _ITEM_BEGUN.match(text):
                begun.append(int(found[1]))
            elif text.startswith(_RAN_OUT):
                begun.append(RAN_OUT)
            elif text.startswith(_JUMPED):
                if not returning:
                    self._jumped_s, self._changed_s = tick.time_s, self._changed_s or tick.time_s
            elif text == "Throttle armed":
                self._armed_s = tick.time_s
            elif is_routine(text, tick.ground_speed_m_s):
                continue
            elif self._armed and self._log.hear(tick.time_s, text) == "overshoot" and attempt:
                attempt.allow_time()
        # The item in hand is also reported each second, which stands in for a lost text. During a
        # return that report is of the last item flown.
        if tick.item not in (0, last.item, self._item) and not (begun or returning):
            begun.append(tick.item)
        for seq in begun:
            self._item = seq
            if attempt and not attempt.over:
                attempt.begin(seq, cut_short=tick.time_s < self._jumped_s + _LAG_S)

    def _weigh_change(self) -> None:
        """Whether a change of mode, or a jump, took it off the mission; and what made it."""
        changed_s, self._changed_s, attempt = self._changed_s, None, self._attempt
        if changed_s is None or (attempt and attempt.over):
            return
        was_off, self._is_off = self._is_off, not (attempt and attempt.on_mission)
        if not self._is_off and self._jumped_s < changed_s:
            return
        self._log.blame(self._log.takeover_since(changed_s - _LAG_S))
        if attempt and not was_off:
            where = self._now.mode if self._is_off else attempt.route.step.label
            self._log.note(changed_s, f"Left the mission for {where}", "diversion")

    def _put_away(self) -> None:
        assert self._attempt and self._attempt.over
        # Arming and disarming again is no failed mission.
        if self._attempt.over.outcome not in (*SUCCESSES, "no_takeoff"):
            self._failed = self._failed or self._attempt.over
        self._attempt, self._item = None, 0
