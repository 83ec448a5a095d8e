"""Flying a run again from its folder alone, and saying whether it came out the same."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from airpath.ardupilot.scripts import FOLDER, Named, read_scripts
from airpath.core.errors import AirpathError, InputError
from airpath.flight.endings import Ending
from airpath.flight.loop import FlightOver, Loop
from airpath.flight.result import Result, conclude, record_start
from airpath.flight.setup import Setup
from airpath.run.folder import INPUTS, RECORD, TRUTH
from airpath.run.journal import read_hashes, read_journal
from airpath.run.record import SUCCESSES, RunRecord, read_record
from airpath.run.truth import TICK_HZ, read_truth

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


def replay(
    run: Path | str,
    *,
    sitl: Path | str | None = None,
    out: Path | str | None = None,
    report: bool = True,
    lua: Named = None,
) -> Replayed:
    """Give a new flight the journal's inputs at their frames.

    No Python script is run, and a Lua script only if `lua` names it.
    """
    folder = Path(run)
    record, scripts, hashes = read_record(folder), read_scripts(lua), read_hashes(folder)
    if record.lua and not scripts:
        raise InputError(
            f"{folder} was flown with Lua scripts, which are code and run only when you name them: "
            f"read them, then add --lua {folder / INPUTS / FOLDER}"
        )
    setup = Setup.of_run(folder, scripts)
    autopilot = "builtin" if record.autopilot == "builtin" else "ardupilot"
    scenario = setup.scenario.model_copy(update={"autopilot": autopilot})
    length_s = record.sim_time_s or len(hashes)
    if not 0 < length_s <= scenario.time_limit_s + 1:
        raise InputError(f"{folder / RECORD}: it records no flight to replay")
    loop = Loop(replace(setup, scenario=scenario), sitl, out)
    try:
        record_start(loop)
        diverged_at_s = _fly(loop, folder, hashes, round(length_s * TICK_HZ))
    except BaseException as error:
        with suppress(OSError, AirpathError):
            conclude(loop, loop.ending_after(error), report=False)
        raise
    if diverged_at_s is None and record.fingerprint not in ("", loop.fingerprint):
        diverged_at_s = loop.time_s
    result = conclude(loop, _ending(loop, record, diverged_at_s), report)
    then, now = _provenance(record), _provenance(read_record(loop.run_dir))
    return Replayed(
        result,
        diverged_at_s is None,
        record.fingerprint or None,
        diverged_at_s,
        [
            f"{key} was {then.get(key)} and is now {v}"
            for key, v in now.items()
            if then.get(key) != v
        ],
        *((None, None) if diverged_at_s is None else _gap(folder, loop.run_dir)),
    )


def _fly(loop: Loop, folder: Path, hashes: list[str], last_tick: int) -> float | None:
    """Gives the end of the first second that differs."""
    differing_s: list[float] = []

    def compare() -> None:
        second = loop.ticks // TICK_HZ
        if second <= len(hashes) and not loop.fingerprint.startswith(hashes[second - 1]):
            differing_s.append(loop.time_s)

    def advance_to(tick: int) -> None:
        while loop.ticks < min(tick, last_tick):
            loop.advance()

    # Wind files that a script added in flight.
    for path in (folder / INPUTS).glob("*"):
        if path.is_file() and not (copy := loop.run_dir / INPUTS / path.name).exists():
            shutil.copyfile(path, copy)
    if loop.lua and loop.backend.station:
        loop.backend.station.sent_watchers.append(_refuse_upload)
    loop.every_second(compare)
    with suppress(FlightOver):
        for entry in read_journal(folder):
            advance_to(entry.frame * TICK_HZ // loop.setup.scenario.rate_hz)
            loop.changes.apply(entry.kind, entry.value)
        advance_to(last_tick)
    return min(differing_s, default=None)


def _refuse_upload(message: Any) -> None:
    from airpath.ardupilot.ftp import Request, is_ftp

    if is_ftp(message) and Request.of(message).changes_the_card:
        raise InputError("the run uploads a file, which could be a script that you have not named")


def _ending(loop: Loop, record: RunRecord, diverged_at_s: float | None) -> Ending:
    """A success is judged again, since an earlier release may have passed a flight that failed."""
    if diverged_at_s is not None:
        return Ending("diverged", f"differs from the record by {diverged_at_s:g} s")
    judged = loop.ending_after(None)
    if record.outcome in SUCCESSES and judged.outcome not in SUCCESSES:
        return judged
    return Ending(record.outcome, record.detail, tuple(record.skipped_items) or judged.skipped)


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


def _provenance(record: RunRecord) -> dict[str, Any]:
    sha256 = record.firmware_sha256
    firmware = f"{record.firmware} (SHA-256 {sha256:.12})" if sha256 else None
    lua = ", ".join(f"{name} ({digest:.8})" for name, digest in record.lua.items()) or None
    return {"firmware": firmware, "Lua": lua, **record.versions}
