"""A flight's progress and its result, on the terminal."""

import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer

from airpath.cli.output import say, show, warn
from airpath.core.plain import plain
from airpath.core.steady import trim_table
from airpath.core.tabular import Tabular, figure

if TYPE_CHECKING:
    from airpath.flight.fly import Flight
    from airpath.flight.result import Result

_CLEAR_LINE = "\r\x1b[K"
# Off a terminal, a long leg on a busy machine would otherwise look like a hang.
_LONGEST_SILENCE_S = 15.0
_EVENTS_SHOWN = 5


class Progress:
    """A line for each phase, and on a terminal a status line that keeps moving."""

    def __init__(self) -> None:
        self.warned: list[str] = []
        self._phase, self._shown_at = "ground", time.monotonic()

    def __call__(self, flight: "Flight") -> None:
        loop = flight.loop
        firmware = loop.backend.firmware
        pilot = (firmware.version or "ArduPilot") if firmware else "The built-in pilot"
        say(f"{pilot} flies {loop.setup.model.name} on {loop.backend.name} physics.")
        self.warned = list(loop.warnings)
        warn(self.warned)
        flight.every_second(lambda: self._update(flight))

    def _update(self, flight: "Flight") -> None:
        truth, loop, now = flight.truth, flight.loop, time.monotonic()
        status = loop.backend.status
        doing = f"item {status.mission_item:.0f} of {len(loop.setup.mission.items)}"
        line = (
            f"{flight.time_s:6.0f} s  {flight.phase:<10} {truth.height_m:z5.0f} m "
            f"{truth.eas_m_s:5.1f} m/s {truth.voltage_v:5.1f} V {truth.current_a:5.1f} A  "
            f"{doing if status.armed or flight.phase != 'ground' else 'not armed'}"
        )
        if flight.phase != self._phase or now > self._shown_at + _LONGEST_SILENCE_S:
            self._phase, self._shown_at = flight.phase, now
            clear_status()
            say(line)
        elif sys.stderr.isatty() and now > self._shown_at + 0.1:
            self._shown_at = now
            print(_CLEAR_LINE + line, end="\r", file=sys.stderr, flush=True)


def clear_status() -> None:
    if sys.stderr.isatty():
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)


@contextmanager
def even_if_unsaved(as_json: bool, progress: Progress | None = None) -> Iterator[None]:
    """A flight whose run folder cannot be finished still shows its result, ahead of the error."""
    from airpath.flight.result import UnsavedResult

    try:
        yield
    except UnsavedResult as error:
        show_result(error.result, as_json, progress, is_saved=False)
        raise


def show_result(
    result: "Result",
    as_json: bool,
    progress: Progress | None = None,
    extra: Mapping[str, Any] | None = None,
    is_saved: bool = True,
) -> None:
    clear_status()
    warn(text for text in result.warnings if not progress or text not in progress.warned)
    data = plain(result)
    predicted = data["predicted"]
    blocks: list[str | Tabular] = [
        trim_table(data["hover"], data["cruise"], predicted["hover"], predicted["cruise"])
    ]
    if result.requirements:
        rows = [
            (v.name, v.shown(), v.limit, "pass" if v.passed else "FAIL")
            for v in result.requirements
        ]
        blocks.append(Tabular(("Requirement", "Value", "Limit", "Verdict"), rows))
    pilot = result.firmware or (
        "ArduPilot" if result.autopilot == "ardupilot" else "the built-in pilot"
    )
    blocks += [
        f"\n{result.outcome}: {result.detail}",
        *_events(result),
        _summary(result),
        f"{result.sim_time_s:.0f} s flown by {pilot} in {result.wall_time_s:.1f} s; "
        f"fingerprint {result.fingerprint[:16]}",
    ]
    if is_saved:
        blocks.append(f"Report: {result.run_dir / 'report.html'}")
    show({**data, **(extra or {})}, as_json, *blocks)


def _events(result: "Result") -> list[str]:
    clauses = [str(event) for event in result.events[:_EVENTS_SHOWN]]
    if (more := len(result.events) - _EVENTS_SHOWN) > 0:
        clauses.append(f"and {more} more")
    return [f"Events: {'; '.join(clauses)}."] if clauses else []


def _summary(result: "Result") -> str:
    metrics, clauses = result.metrics, []
    if result.outcome == "landed":
        if (sink_m := metrics["transition_sink_m"]) is not None:
            clauses.append(f"lost {figure(sink_m, '.1f', 'm')} of height in transition")
        if (error_m := metrics["landing_error_m"]) is not None:
            clauses.append(f"landed {figure(error_m, '.1f', 'm')} from the spot")
    if photos := metrics.get("photos"):
        covered = metrics["coverage"]
        clauses.append(f"took {photos:.0f} photos")
        clauses += [] if covered is None else [f"covered {covered:.2%} of the area"]
    text = "; ".join([*clauses, f"used {figure(metrics['energy_wh'], '.1f', 'Wh')}."])
    return text[0].upper() + text[1:]


def exit_unless(passed: bool, result: "Result") -> None:
    if not passed:
        if result.outcome == "error":
            say(f"error: {result.detail}")
        raise typer.Exit(1)
