"""The loop: one thread advances physics, autopilot and record together, a tick at a time."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from math import hypot
from pathlib import Path

from airpath.core.errors import FlightError
from airpath.core.phases import Phase
from airpath.core.spec import validate
from airpath.flight.backends.choose import choose_backend
from airpath.flight.changes import Changes
from airpath.flight.endings import Ending
from airpath.flight.follow import Follower
from airpath.flight.lua import ScriptWatch
from airpath.flight.setup import Setup
from airpath.mission import Mission
from airpath.physics.truth import NO_GROUND
from airpath.run.folder import TRUTH, in_folder, new_run_folder
from airpath.run.journal import Journal
from airpath.run.record import Event, Said, Summary, Verdict
from airpath.run.truth import TICK_HZ, TruthWriter
from airpath.wind import WindSpec

_MAX_MESSAGES = 5000


class FlightOver(FlightError):
    """The aircraft crashed or time ran out, so the simulation cannot go on."""

    def __init__(self, ending: Ending) -> None:
        super().__init__(f"{ending.outcome}: {ending.detail}")
        self.ending = ending


class Loop:
    def __init__(self, setup: Setup, sitl: Path | str | None, out: Path | str | None) -> None:
        self.started_at = time.monotonic()
        self.setup = setup
        start_backend = choose_backend(setup, sitl)
        self.run_dir = new_run_folder(None if out is None else Path(out), setup.model.name)
        self.inputs = setup.save(self.run_dir)
        """The record's fields that say what was flown."""
        self.ticks = 0
        self.messages: list[Said] = []
        self.over: Ending | None = None
        self.each_tick: list[Callable[[], None]] = []
        self.on_message: list[Callable[[str], None]] = []
        self.checks: list[Callable[[Summary], list[Verdict]]] = []
        """Requirements beyond the scenario's."""
        self.lua: ScriptWatch | None = None
        with ExitStack() as stack:
            self._truth_file = stack.enter_context(closing(TruthWriter(self.run_dir / TRUTH)))
            self._journal = stack.enter_context(closing(Journal(self.run_dir)))
            self.backend = stack.enter_context(closing(start_backend(self.run_dir)))
            self.warnings = [*self.backend.warnings, *setup.warnings]
            self.follower = Follower(setup, self.backend)
            self.judge, self.recorder = self.follower.judge, self.follower.recorder
            self.checks += [self.follower.dock.verdicts] if self.follower.dock else []
            wind = validate(WindSpec, self.inputs["scenario"]["wind"], "wind")
            self.changes = Changes(setup, self.backend, self._journal, wind, self.say)
            if self.backend.station:
                from airpath.ardupilot.uploads import UploadWatch

                UploadWatch(setup.mission, self._adopt, self.judge.redirected).join(
                    self.backend.station
                )
                if setup.scripts:
                    self.lua = ScriptWatch(self.backend.station, lambda: self.time_s)
                    self.on_message.append(self.lua.hear)
                    self.checks.append(self.lua.verdicts)
            self.advance()
            self._stack = stack.pop_all()

    def _adopt(self, mission: Mission) -> None:
        self.setup = replace(self.setup, mission=mission)
        self.follower.adopt(mission)

    @property
    def time_s(self) -> float:
        return self.ticks / TICK_HZ

    @property
    def phase(self) -> Phase:
        return self.follower.phases.phase

    @property
    def events(self) -> list[Event]:
        errors = self.lua.errors if self.lua else ()
        return sorted([*self.judge.events, *errors], key=lambda event: event.time_s)

    def advance(self) -> None:
        if self.over:
            raise FlightOver(self.over)
        backend = self.backend
        self.truth = backend.advance(self.phase)
        # Together, so that a flight interrupted within a tick still replays to its fingerprint.
        self.ticks, self.fingerprint = self.ticks + 1, backend.fingerprint()
        self._journal.frame = self.ticks * self.setup.scenario.rate_hz // TICK_HZ
        texts = backend.take_messages()
        self.follower.add(self.time_s, self.truth, texts)
        for text in texts:
            self.say(text)
        try:
            self._truth_file.write(self.truth, backend.status, self.phase)
            if not self.ticks % TICK_HZ:
                self._journal.note_hash(self.ticks // TICK_HZ, self.fingerprint)
        except OSError as error:
            raise in_folder(error, self.run_dir) from None
        self.over = self._forced_ending()
        if self.over:
            raise FlightOver(self.over)
        for action in self.each_tick:
            action()

    def _forced_ending(self) -> Ending | None:
        truth = self.truth
        if self.backend.crash == NO_GROUND and self.setup.terrain:
            why = self.setup.terrain.why_unknown(truth.north_m, truth.east_m)
            return self.judge.cut_short(
                "error",
                f"{why}, which it reached at {self.time_s:.1f} s; add a file that covers it with "
                "--terrain, or if one does, raise the scenario's terrain_margin_m",
            )
        if crash := self.backend.crash or self.follower.clearance.crash:
            lat_deg, lon_deg = self.setup.home.to_lat_lon(truth.north_m, truth.east_m)
            return self.judge.cut_short(
                "crashed",
                f"{crash} at {self.time_s:.1f} s, at {lat_deg:.6f}, {lon_deg:.6f}, "
                f"{hypot(truth.north_m, truth.east_m):.0f} m from home",
            )
        if self.time_s >= self.setup.scenario.time_limit_s:
            where = "on the ground" if self.phase == "ground" else f"in {self.phase}"
            detail = f"reached the time limit of {self.time_s:g} s {where}"
            return self.judge.cut_short("timeout", detail)
        return None

    def ending_after(self, error: BaseException | None, who: str = "script") -> Ending:
        if self.over:
            return self.over
        if isinstance(error, KeyboardInterrupt):
            return self.judge.cut_short(
                "interrupted", f"stopped by the user at {self.time_s:.1f} s"
            )
        if error:
            return self.judge.cut_short("error", str(error) or type(error).__name__)
        return self.judge.stopped(who, self.phase)

    def run_until(self, done: Callable[[], object], timeout_s: float) -> bool:
        last_tick = self.ticks + timeout_s * TICK_HZ
        while not done():
            if self.ticks >= last_tick - 1e-6:
                return False
            self.advance()
        return True

    def every_second(self, action: Callable[[], None]) -> None:
        self.each_tick.append(lambda: None if self.ticks % TICK_HZ else action())

    def say(self, text: str) -> None:
        if len(self.messages) >= _MAX_MESSAGES:
            del self.messages[_MAX_MESSAGES // 2]
        self.messages.append(Said(self.time_s, text))
        for listener in self.on_message:
            listener(text)

    def last_words(self) -> str:
        return "; ".join(said.text for said in self.messages[-3:]) or "nothing"

    def close(self) -> None:
        self._stack.close()
