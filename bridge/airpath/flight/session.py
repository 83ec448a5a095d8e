"""A flight from start to record, and waiting on it in simulated time."""

import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path
from types import TracebackType
from typing import Self, get_args

from airpath.core.errors import AirpathError, InputError, WaitTimeout, did_you_mean
from airpath.flight.backends.base import Ending
from airpath.flight.failures import parse_condition
from airpath.flight.loop import FlightOver, Loop
from airpath.flight.result import Result, conclude, record_start
from airpath.flight.setup import Setup
from airpath.run.truth import TICK_HZ, Phase, Truth

_TAKEOFF_LIMIT_S = 120.0
_MAX_UNREAD = 1000


class Session:
    def __init__(
        self, setup: Setup, sitl: Path | str | None = None, out: Path | None = None
    ) -> None:
        self._plan = (setup, sitl, out)
        self._loop: Loop | None = None
        self._ending: Ending | None = None
        self._ended_in: Phase | None = None
        self._result: Result | None = None
        self._unread: deque[str] = deque(maxlen=_MAX_UNREAD)
        self._closed = False

    @property
    def loop(self) -> Loop:
        if self._loop is None:
            raise InputError("the flight has not started: use it in a `with` block")
        return self._loop

    @property
    def result(self) -> Result:
        if self._result is None:
            raise InputError("a flight has its result once its `with` block has ended")
        return self._result

    @property
    def has_begun(self) -> bool:
        return self._loop is not None

    @property
    def has_result(self) -> bool:
        return self._result is not None

    @property
    def run_dir(self) -> Path:
        return self.loop.run_dir

    @property
    def truth(self) -> Truth:
        """The aircraft's true state now, with the columns of `truth.csv`."""
        return self.loop.truth

    @property
    def time_s(self) -> float:
        return self.loop.time_s

    @property
    def phase(self) -> Phase:
        return self.loop.phase

    @property
    def messages(self) -> list[str]:
        """What the autopilot has said so far."""
        return [text for _, text in self.loop.messages]

    @property
    def metrics(self) -> dict[str, float | None]:
        """The figures that requirements are set on, for the flight so far."""
        return self.loop.recorder.metrics()

    def __enter__(self) -> Self:
        if self._loop:
            raise InputError("a flight is flown once; make a new one")
        self._loop = Loop(*self._plan)
        self._unread.extend(self.messages)
        self._loop.on_message.append(self._unread.append)
        try:
            record_start(self._loop)
            self._begin()
        except BaseException as error:
            self.__exit__(type(error), error, error.__traceback__)
            raise
        return self

    def _begin(self) -> None:
        """What a subclass does before handing the flight over."""

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if self._closed:
            return
        loop, ending, self._closed = self.loop, self._ending_after(error), True
        # A later wait is told so, where it would otherwise meet closed files and sockets.
        loop.over = ending
        # An error while tidying up, on a full disk say, must not hide the one that ended it.
        with suppress(*(OSError, AirpathError) if error else ()):
            loop.close()
            self._wind_up()
            self._result = conclude(loop, ending)
            self._publish()

    def finish(self) -> Result:
        """End the flight here, as leaving its `with` block would."""
        self.__exit__(None, None, None)
        return self.result

    def _wind_up(self) -> None:
        """What a subclass adds to the record."""

    def _publish(self) -> None:
        """What a subclass does with the finished record."""

    def _ending_after(self, error: BaseException | None) -> Ending:
        loop = self.loop
        if loop.over:
            return loop.over
        if isinstance(error, KeyboardInterrupt):
            return Ending("interrupted", f"stopped by the user at {self.time_s:.1f} s")
        if error:
            return Ending("error", str(error) or type(error).__name__)
        # A script may take off again after its mission has ended.
        if self._ending and self._ended_in in (None, self.phase):
            return self._ending
        if loop.has_flown and self.phase == "ground":
            return Ending("landed", "the script ended on the ground")
        return Ending("completed", f"the script ended in {self.phase}")

    def advance(self) -> None:
        """Move on by 1/25 s. This and every wait raise `FlightError` if the aircraft crashes."""
        self.loop.advance()

    def wait(self, seconds: float) -> None:
        self.loop.run_until(lambda: False, _checked_time(seconds))

    def wait_for(
        self, condition: str | Callable[[Truth], object], timeout_s: float = 120.0
    ) -> None:
        """`condition` is a function of the truth, or text such as "height_m > 30"."""
        if isinstance(condition, str):
            test = parse_condition(condition)
            names = dict.fromkeys(re.findall(r"(\w+)\s*[<>]", condition))
            self._wait(lambda: test(self.truth), timeout_s, condition, *names)
        else:
            name = getattr(condition, "__name__", "<lambda>").replace("<lambda>", "a condition")
            self._wait(lambda: condition(self.truth), timeout_s, name, "height_m", "eas_m_s")

    def wait_height(self, height_m: float, within_m: float = 1.0, timeout_s: float = 120.0) -> None:
        self._wait_value("height_m", height_m, within_m, timeout_s)

    def wait_speed(self, eas_m_s: float, within_m_s: float = 0.5, timeout_s: float = 120.0) -> None:
        """Wait for a true equivalent airspeed, which the autopilot's sensor may not show."""
        self._wait_value("eas_m_s", eas_m_s, within_m_s, timeout_s)

    def wait_phase(self, phase: Phase, timeout_s: float = 120.0) -> None:
        if phase not in get_args(Phase):
            raise InputError(f"{phase} is not a phase{did_you_mean(phase, get_args(Phase))}")
        self._wait(lambda: self.phase == phase, timeout_s, f"the phase {phase}")

    def wait_message(self, text: str, timeout_s: float = 120.0) -> str:
        """The first message that holds `text`, after the one that the last such wait found."""
        unread = self._unread

        def holds(message: str) -> bool:
            return text.casefold() in message.casefold()

        self._wait(lambda: any(map(holds, unread)), timeout_s, f"a message holding {text!r}")
        while not holds(message := unread.popleft()):
            pass
        return message

    def wait_mission_end(self, timeout_s: float = inf) -> str:
        """Fly on to the last landing, or whatever ends the mission first, and give the outcome."""
        loop, began_s = self.loop, self.time_s

        def ended() -> bool:
            self._ending = loop.backend.ending(self.truth, loop.has_flown)
            if not loop.has_flown and self.time_s > began_s + _TAKEOFF_LIMIT_S:
                self._ending = Ending("no_takeoff", f"never left the ground: {self._last_said()}")
            return self._ending is not None

        try:
            self._wait(ended, timeout_s, "the mission's end", "height_m")
        except FlightOver as over:
            self._ending = over.ending
        assert self._ending
        self._ended_in = self.phase
        return self._ending.outcome

    def _wait_value(self, name: str, wanted: float, within: float, timeout_s: float) -> None:
        def error() -> float:
            return float(getattr(self.truth, name)) - wanted

        # Passing straight through the band between two ticks counts too.
        side = 1 if error() > 0 else -1
        self._wait(
            lambda: side * error() <= within, timeout_s, f"{name} {wanted:g} ± {within:g}", name
        )

    def _wait(self, done: Callable[[], object], timeout_s: float, wanted: str, *shown: str) -> None:
        if not self.loop.run_until(done, _checked_time(timeout_s)):
            reached = [f"{name} {getattr(self.truth, name):.1f}" for name in shown]
            raise WaitTimeout(
                f"waited {timeout_s:g} s for {wanted}; at {self.time_s:.1f} s it had reached "
                f"{', '.join([*reached, f'the phase {self.phase}'])}; {self._last_said()}"
            )

    def _last_said(self) -> str:
        return f"the autopilot last said: {'; '.join(self.messages[-3:]) or 'nothing'}"

    def every_second(self, action: Callable[[], None]) -> None:
        """Call `action` after each simulated second. It must not wait."""
        self.loop.each_tick.append(lambda: None if self.loop.ticks % TICK_HZ else action())


def _checked_time(seconds: float) -> float:
    if not seconds >= 0:
        raise InputError(f"a wait of {seconds} s makes no sense; give 0 or more")
    return seconds
