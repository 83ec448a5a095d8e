"""Flying a run again from its folder alone, and saying whether it came out the same."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from airpath.flight.backend import Ending
from airpath.flight.loop import FlightOver
from airpath.flight.result import Result, versions
from airpath.flight.session import Session
from airpath.flight.setup import Setup
from airpath.record.folder import read_record
from airpath.record.journal import read_hashes, read_journal
from airpath.record.truth import TICK_HZ


@dataclass(frozen=True)
class Replayed:
    result: Result
    matches: bool
    recorded_fingerprint: str | None
    """None for a run that was killed, which is compared second by second as far as it got."""
    diverged_at_s: float | None
    """The end of the first simulated second that differs."""
    differences: list[str]


class _Replay(Session):
    def __init__(
        self, folder: Path, record: dict[str, Any], sitl: Path | str | None, out: Path | None
    ) -> None:
        setup = Setup.of_run(folder)
        pilot = {"autopilot": "builtin" if record.get("autopilot") == "builtin" else "ardupilot"}
        super().__init__(
            replace(setup, scenario=setup.scenario.model_copy(update=pilot)), sitl, out
        )
        self._folder, self._record = folder, record
        self.hashes = read_hashes(folder)
        self.diverged_at_s: float | None = None

    def fly(self) -> None:
        loop, record = self.loop, self._record
        last_tick = round(record.get("sim_time_s", len(self.hashes)) * TICK_HZ)
        self.every_second(self._compare)
        with suppress(FlightOver):
            for entry in read_journal(self._folder):
                while loop.frame < entry.frame and loop.ticks < last_tick:
                    loop.advance()
                loop.apply(entry.kind, entry.value)
            while loop.ticks < last_tick:
                loop.advance()
        if self.diverged_at_s is None and record.get("fingerprint") not in (
            None,
            loop.backend.fingerprint(),
        ):
            self.diverged_at_s = loop.time_s
        if self.diverged_at_s is None:
            self._ending = Ending(str(record.get("outcome")), str(record.get("detail", "")))
        else:
            self._ending = Ending(
                "diverged", f"differs from the record by {self.diverged_at_s:g} s"
            )

    def _compare(self) -> None:
        recorded = self.hashes[round(self.time_s) - 1 : round(self.time_s)]
        if (
            self.diverged_at_s is None
            and recorded
            and not self.loop.backend.fingerprint().startswith(recorded[0])
        ):
            self.diverged_at_s = self.time_s


def replay(
    run: Path | str, *, sitl: Path | str | None = None, out: Path | None = None, report: bool = True
) -> Replayed:
    """Give a new flight the journal's inputs at their frames. No script is run."""
    folder = Path(run)
    record = read_record(folder)
    with _Replay(folder, record, sitl, out) as flight:
        flight.fly()
    if report:
        from airpath.report.flight import write_flight_report

        write_flight_report(flight.run_dir)
    firmware = flight.loop.backend.firmware
    then = {
        **record.get("versions", {}),
        "firmware": _named(record.get("firmware"), record.get("firmware_sha256")),
    }
    now = {
        **versions(),
        "firmware": _named(firmware.version, firmware.sha256) if firmware else None,
    }
    differences = [
        f"{name} was {then.get(name)} and is now {value}"
        for name, value in now.items()
        if then.get(name) != value
    ]
    matches = flight.diverged_at_s is None
    return Replayed(
        flight.result, matches, record.get("fingerprint"), flight.diverged_at_s, differences
    )


def _named(version: str | None, sha256: str | None) -> str | None:
    return f"{version} (SHA-256 {sha256[:12]})" if sha256 else None
