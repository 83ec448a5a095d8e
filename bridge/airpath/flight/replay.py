"""Flying a run again from its folder alone, and saying whether it came out the same."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from airpath.core.errors import InputError
from airpath.flight.backends.base import Ending
from airpath.flight.loop import FlightOver
from airpath.flight.result import Result
from airpath.flight.session import Session
from airpath.flight.setup import Setup
from airpath.run.folder import INPUTS, RECORD, TRUTH, read_record
from airpath.run.journal import read_hashes, read_journal
from airpath.run.truth import TICK_HZ, read_truth

Record = Mapping[str, Any]
_POSITION = ("north_m", "east_m", "height_m")


@dataclass(frozen=True)
class Replayed:
    result: Result
    matches: bool
    recorded_fingerprint: str | None
    """None for a run that was killed, which is compared second by second as far as it got."""
    diverged_at_s: float | None
    """The end of the first simulated second that differs."""
    differences: list[str]
    paths_part_at_s: float | None
    """When the two flights were first a metre apart. This needs the run's `truth.csv`."""
    most_apart_m: float | None


class _Replay(Session):
    def __init__(
        self, folder: Path, record: Record, sitl: Path | str | None, out: Path | None
    ) -> None:
        setup = Setup.of_run(folder)
        autopilot = "builtin" if record.get("autopilot") == "builtin" else "ardupilot"
        scenario = setup.scenario.model_copy(update={"autopilot": autopilot})
        super().__init__(replace(setup, scenario=scenario), sitl, out)
        self._folder, self._record = folder, record
        self._hashes = read_hashes(folder)
        length_s = record.get("sim_time_s", len(self._hashes))
        if not (isinstance(length_s, int | float) and 0 < length_s <= scenario.time_limit_s + 1):
            raise InputError(f"{folder / RECORD}: it records no flight to replay")
        self._last_tick = round(length_s * TICK_HZ)
        self.diverged_at_s: float | None = None

    def fly(self) -> None:
        loop, record = self.loop, self._record
        frames_per_tick = loop.setup.scenario.rate_hz // TICK_HZ
        self.every_second(self._compare)
        self._take_over_what_the_script_added()
        with suppress(FlightOver):
            for entry in read_journal(self._folder):
                self._advance_to(entry.frame // frames_per_tick)
                loop.apply(entry.kind, entry.value)
            self._advance_to(self._last_tick)
        if self.diverged_at_s is None and record.get("fingerprint") not in (None, loop.fingerprint):
            self.diverged_at_s = loop.time_s
        if self.diverged_at_s is None:
            loop.over = Ending(str(record.get("outcome")), str(record.get("detail", "")))
        else:
            loop.over = Ending("diverged", f"differs from the record by {self.diverged_at_s:g} s")

    def _take_over_what_the_script_added(self) -> None:
        """Wind files, and the landing spots of a mission that was uploaded in flight."""
        loop = self.loop
        for path in (self._folder / INPUTS).glob("*"):
            if path.is_file() and not (copy := self.run_dir / INPUTS / path.name).exists():
                shutil.copyfile(path, copy)
        if spots := self._record.get("landing_spots_m"):
            try:
                spots_m = [(float(north_m), float(east_m)) for north_m, east_m in spots]
            except (TypeError, ValueError):
                raise InputError(f"{self._folder / RECORD}: landing_spots_m is damaged") from None
            loop.recorder.landing_spots_m = loop.inputs["landing_spots_m"] = spots_m

    def _advance_to(self, tick: int) -> None:
        while self.loop.ticks < min(tick, self._last_tick):
            self.loop.advance()

    def _compare(self) -> None:
        second = round(self.time_s)
        if self.diverged_at_s is None and second <= len(self._hashes):
            same = self.loop.fingerprint.startswith(self._hashes[second - 1])
            self.diverged_at_s = None if same else self.time_s


def replay(
    run: Path | str,
    *,
    sitl: Path | str | None = None,
    out: Path | str | None = None,
    report: bool = True,
) -> Replayed:
    """Give a new flight the journal's inputs at their frames. No script is run."""
    record = read_record(Path(run))
    with _Replay(Path(run), record, sitl, None if out is None else Path(out)) as flight:
        flight.fly()
    if report:
        from airpath.report.flight import write_flight_report

        write_flight_report(flight.run_dir)
    then, now = _provenance(record), _provenance(read_record(flight.run_dir))
    differences = [
        f"{name} was {then.get(name)} and is now {value}"
        for name, value in now.items()
        if then.get(name) != value
    ]
    diverged_at_s = flight.diverged_at_s
    return Replayed(
        flight.result,
        diverged_at_s is None,
        record.get("fingerprint"),
        diverged_at_s,
        differences,
        *((None, None) if diverged_at_s is None else _gap(Path(run), flight.run_dir)),
    )


def _gap(then: Path, now: Path) -> tuple[float | None, float | None]:
    """A fingerprint changes with the last bit, so say too whether the flight changed at all."""
    try:
        first, second = read_truth(then / TRUTH), read_truth(now / TRUTH)
        rows = min(len(first["time_s"]), len(second["time_s"]))
        apart_m = np.linalg.norm([first[k][:rows] - second[k][:rows] for k in _POSITION], axis=0)
    except (InputError, KeyError):
        return None, None
    parted_s = second["time_s"][:rows][apart_m > 1]
    return float(parted_s[0]) if len(parted_s) else None, float(apart_m.max(initial=0))


def _provenance(record: Record) -> dict[str, Any]:
    sha256 = record.get("firmware_sha256")
    firmware = f"{record.get('firmware')} (SHA-256 {sha256!s:.12})" if sha256 else None
    return {"firmware": firmware, **record.get("versions", {})}
