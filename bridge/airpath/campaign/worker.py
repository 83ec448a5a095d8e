"""The process that flies cases, one at a time, for as long as its owner lives."""

import os
import shutil
import signal
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from airpath.ardupilot.firmware import inspect_firmware
from airpath.ardupilot.scripts import write_scripts
from airpath.campaign.job import Job, JobResult
from airpath.core.errors import AirpathError
from airpath.core.plain import plain
from airpath.flight.fly import Flight
from airpath.flight.metrics import Bounds
from airpath.flight.scenario import scenario_from
from airpath.report.view.track import summary_bytes
from airpath.run.folder import HASHES, INPUTS, JOURNAL, PARAMS, RECORD, TRACK

_TIDYING_LIMIT_S = 3.0


def fly_job(job: Job, folder: Path) -> JobResult:
    """Fly in `folder`, which is new. Only a fault of the machine, such as a full disk, raises."""
    if job.firmware and inspect_firmware(job.firmware.path).sha256 != job.firmware.sha256:
        raise OSError(f"{job.firmware.path} has changed since the campaign started")
    for name, content in job.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    flight, sitl = None, job.firmware.path if job.firmware else None
    try:
        scenario = scenario_from(job.scenario, "scenario", folder)
        lua = write_scripts(job.scripts, folder) if job.scripts else None
        flight = Flight(scenario, sitl=sitl, lua=lua, out=folder / "run", report=False)
        with flight:
            flight.fly_mission()
    except OSError:
        raise
    except Exception as error:
        if not (flight and flight.has_result):
            return JobResult(
                "error", str(error) if isinstance(error, AirpathError) else repr(error)
            )
    assert flight
    result, run = flight.result, flight.run_dir
    margins = {
        name: _margin(bounds, result.metrics[name])
        for name, bounds in scenario.requirements.items()
    }
    inputs = filter(Path.is_file, (run / INPUTS).rglob("*"))
    kept = [*(run / name for name in (RECORD, PARAMS, JOURNAL, HASHES)), *inputs]
    return JobResult(
        result.outcome,
        result.detail,
        plain(
            {
                "passed": result.passed,
                "unmet": [verdict.name for verdict in result.requirements if not verdict.passed],
                "margins": margins,
                "fingerprint": result.fingerprint,
                "sim_time_s": result.sim_time_s,
                "wall_time_s": round(result.wall_time_s, 2),
                "metrics": result.metrics,
                "warnings": result.warnings,
                "skipped_items": result.skipped_items,
                "events": result.events,
            }
        ),
        {path.relative_to(run).as_posix(): path.read_bytes() for path in kept}
        | {TRACK: summary_bytes(run, result)},
    )


def _margin(bounds: Bounds, value: float | None) -> float | None:
    """How far inside its nearer limit a value is, as a share of that limit."""
    sides = ((1, bounds.min), (-1, bounds.max))
    if value is None:
        return None
    return min(s * (value - limit) / (abs(limit) or 1) for s, limit in sides if limit is not None)


def _stop_with_owner(scratch: Path) -> None:
    """The owner holds our standard input open, and the kernel closes it however the owner ends."""
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_TIDYING_LIMIT_S)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


def main() -> None:
    link, scratch = Connection(int(sys.argv[1])), Path(sys.argv[2])
    # Interrupted, a flight stops its SITL on every platform.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt, EOFError, ConnectionError):
        threading.Thread(target=_stop_with_owner, args=(scratch,), daemon=True).start()
        while True:
            job = link.recv()
            try:
                answer: JobResult | OSError = fly_job(job, scratch / "case")
            except OSError as error:
                answer = error
            shutil.rmtree(scratch / "case", ignore_errors=True)
            link.send(answer)
    with suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    shutil.rmtree(scratch, ignore_errors=True)
