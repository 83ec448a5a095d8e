"""Waiting in simulated time. A wait that runs out says what it wanted and what was reached."""

import re
from collections import deque
from collections.abc import Callable
from typing import get_args

from airpath.core.errors import InputError, WaitTimeout, did_you_mean
from airpath.core.phases import Phase
from airpath.flight.endings import Ending
from airpath.flight.failures import parse_condition
from airpath.flight.loop import FlightOver, Loop
from airpath.run.truth import Truth


def until(
    loop: Loop, done: Callable[[], object], timeout_s: float, wanted: str, *shown: str
) -> None:
    if not loop.run_until(done, checked_time(timeout_s)):
        reached = [f"{name} {getattr(loop.truth, name):.1f}" for name in shown]
        raise WaitTimeout(
            f"waited {timeout_s:g} s for {wanted}; at {loop.time_s:.1f} s it had reached "
            f"{', '.join([*reached, f'the phase {loop.phase}'])}; "
            f"the autopilot last said: {loop.last_words()}"
        )


def for_condition(loop: Loop, condition: str | Callable[[Truth], object], timeout_s: float) -> None:
    if isinstance(condition, str):
        test = parse_condition(condition)
        names = dict.fromkeys(re.findall(r"(\w+)\s*[<>]", condition))
        until(loop, lambda: test(loop.truth), timeout_s, condition, *names)
    else:
        name = getattr(condition, "__name__", "<lambda>").replace("<lambda>", "a condition")
        until(loop, lambda: condition(loop.truth), timeout_s, name, "height_m", "eas_m_s")


def for_value(loop: Loop, name: str, wanted: float, within: float, timeout_s: float) -> None:
    def error() -> float:
        return float(getattr(loop.truth, name)) - wanted

    # Passing straight through the band between two ticks counts too.
    side = 1 if error() > 0 else -1
    until(
        loop, lambda: side * error() <= within, timeout_s, f"{name} {wanted:g} ± {within:g}", name
    )


def for_phase(loop: Loop, phase: Phase, timeout_s: float) -> None:
    if phase not in get_args(Phase):
        raise InputError(f"{phase} is not a phase{did_you_mean(phase, get_args(Phase))}")
    until(loop, lambda: loop.phase == phase, timeout_s, f"the phase {phase}")


def for_message(loop: Loop, unread: deque[str], text: str, timeout_s: float) -> str:
    """Takes `unread` up to the message that holds `text`."""

    def holds(message: str) -> bool:
        return text.casefold() in message.casefold()

    until(loop, lambda: any(map(holds, unread)), timeout_s, f"a message holding {text!r}")
    while not holds(message := unread.popleft()):
        pass
    return message


def for_mission_end(loop: Loop, timeout_s: float) -> Ending:
    loop.judge.expect_mission()
    try:
        until(loop, loop.judge.ending, timeout_s, "the mission's end", "height_m")
    except FlightOver as over:
        return over.ending
    return loop.judge.settle()


def checked_time(seconds: float) -> float:
    if not seconds >= 0:
        raise InputError(f"a wait of {seconds} s makes no sense; give 0 or more")
    return seconds
