"""The loop: one thread advances physics, autopilot and record together, a tick at a time."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from math import degrees, hypot
from pathlib import Path
from typing import Any

from airpath.core.errors import FlightError, InputError
from airpath.core.phases import Phase, PhaseTracker
from airpath.core.spec import validate
from airpath.flight.backends.base import Ending
from airpath.flight.backends.choose import choose_backend
from airpath.flight.failures import Failure
from airpath.flight.jumps import JumpWatch
from airpath.flight.metrics import MetricsRecorder
from airpath.flight.route import landing_spots_m
from airpath.flight.setup import Setup
from airpath.flight.vehicles import vehicle_of
from airpath.predict import trim
from airpath.run.folder import TRUTH, new_run_folder
from airpath.run.journal import Entry, Journal
from airpath.run.truth import TICK_HZ, TruthWriter
from airpath.wind import WindSpec

_MAX_MESSAGES = 5000


class FlightOver(FlightError):
    """The aircraft crashed or time ran out, so the simulation cannot go on."""

    def __init__(self, ending: Ending) -> None:
        super().__init__(f"{ending.outcome}: {ending.detail}")
        self.ending = ending


class Loop:
    def __init__(self, setup: Setup, sitl: Path | str | None, out: Path | None) -> None:
        self.started_at = time.monotonic()
        self.setup = setup
        self.recorder = MetricsRecorder(degrees(trim.stall(setup.model).alpha_rad))
        self.recorder.landing_spots_m = landing_spots_m(setup.mission, setup.home)
        self.jumps = JumpWatch()
        start_backend = choose_backend(setup, sitl)
        self.run_dir = new_run_folder(out, setup.model.name)
        self.inputs = setup.save(self.run_dir)
        # With its files named within the run folder, as the journal must hold them.
        self.wind = validate(WindSpec, self.inputs["scenario"]["wind"], "wind")
        self.ticks = 0
        self.phase: Phase = "ground"
        self._vehicle = vehicle_of(setup.model)
        self._phases = PhaseTracker(self._vehicle.hovers)
        self.has_flown = False
        self.armed_at_s: float | None = None
        self.messages: list[tuple[float, str]] = []
        self.over: Ending | None = None
        self.each_tick: list[Callable[[], None]] = []
        self.on_message: list[Callable[[str], None]] = []
        with ExitStack() as stack:
            self._truth_file = stack.enter_context(closing(TruthWriter(self.run_dir / TRUTH)))
            self._journal = stack.enter_context(closing(Journal(self.run_dir)))
            self.backend = stack.enter_context(closing(start_backend(self.run_dir)))
            self.warnings = [*self.backend.warnings, *setup.warnings]
            if self.backend.station:
                self.backend.station.on_send = lambda data: self._note("mavlink", data.hex())
            self.advance()
            self._stack = stack.pop_all()

    @property
    def time_s(self) -> float:
        return self.ticks / TICK_HZ

    @property
    def frame(self) -> int:
        return self.ticks * self.setup.scenario.rate_hz // TICK_HZ

    def advance(self) -> None:
        if self.over:
            raise FlightOver(self.over)
        backend = self.backend
        truth = self.truth = backend.advance(self.phase)
        status = backend.status
        # Together, so that a flight interrupted within a tick still replays to its fingerprint.
        self.ticks, self.fingerprint = self.ticks + 1, backend.fingerprint()
        support = self._vehicle.support(truth, True if status.assisting else backend.wants_wing)
        self.phase = self._phases.step(support)
        self.has_flown |= self.phase != "ground"
        if status.armed and self.armed_at_s is None:
            self.armed_at_s = truth.time_s
        self._truth_file.write(truth, status, self.phase)
        self.recorder.add(truth, status, self.phase, self._phases.on_wing)
        self.jumps.add(truth)
        for text in backend.take_messages():
            self.say(text)
        if not self.ticks % TICK_HZ:
            self._journal.note_hash(self.ticks // TICK_HZ, self.fingerprint)
        self.over = self._forced_ending()
        if self.over:
            raise FlightOver(self.over)
        for action in self.each_tick:
            action()

    def _forced_ending(self) -> Ending | None:
        truth = self.truth
        if self.backend.crash:
            lat_deg, lon_deg = self.setup.home.to_lat_lon(truth.north_m, truth.east_m)
            return Ending(
                "crashed",
                f"{self.backend.crash} at {self.time_s:.1f} s, at {lat_deg:.6f}, {lon_deg:.6f}, "
                f"{hypot(truth.north_m, truth.east_m):.0f} m from home",
            )
        if self.time_s >= self.setup.scenario.time_limit_s:
            return Ending("timeout", f"reached the time limit of {self.time_s:g} s in {self.phase}")
        return None

    def run_until(self, done: Callable[[], object], timeout_s: float) -> bool:
        last_tick = self.ticks + timeout_s * TICK_HZ
        while not done():
            if self.ticks >= last_tick - 1e-6:
                return False
            self.advance()
        return True

    def say(self, text: str) -> None:
        if len(self.messages) >= _MAX_MESSAGES:
            del self.messages[_MAX_MESSAGES // 2]
        self.messages.append((self.time_s, text))
        for listener in self.on_message:
            listener(text)

    def apply(self, kind: str, value: Any) -> None:
        """Give the flight an input, in the form that the journal holds it."""
        backend = self.backend
        if kind == "mavlink" and backend.station:
            backend.station.write(bytes.fromhex(value))
            return
        if kind == "wind":
            wind = validate(WindSpec, value, "wind")
            backend.change_wind(wind.with_files(lambda path: self.run_dir / path))
            self.wind = wind
        elif kind == "failure":
            failure = validate(Failure, value, "failure")
            backend.fail(failure)
            self.say(f"Airpath: failure: {failure.describe()}")
        elif kind == "pitot":
            backend.set_pitot(*value)
        else:
            raise InputError(f"this flight cannot take a {kind} input")
        self._note(kind, value)

    def _note(self, kind: str, value: Any) -> None:
        self._journal.note(Entry(self.frame, kind, value))

    def close(self) -> None:
        self._stack.close()
