"""What a flight came to, and writing its record."""

import platform
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.steady import Cruise, Hover
from airpath.core.version import __version__
from airpath.flight.conditions import as_flown, hover_airspeed_m_s
from airpath.flight.endings import Ending
from airpath.flight.loop import Loop
from airpath.flight.monitors import measure_run
from airpath.flight.setup import Setup
from airpath.logs.measure import Measured
from airpath.predict import trim
from airpath.report.view.world import waypoints_of
from airpath.run.folder import in_folder
from airpath.run.record import SUCCESSES, Prediction, RunRecord, Summary, write_record


@dataclass(frozen=True)
class Result(Summary):
    run_dir: Path = Path()


class UnsavedResult(OSError):
    """The flight has a result, but its run folder could not be finished."""

    def __init__(self, cause: OSError, result: Result) -> None:
        super().__init__(cause.errno, cause.strerror, cause.filename)
        self.result = result


def record_start(loop: Loop) -> None:
    """So that a flight which is killed still leaves a record, and one that does not look whole."""
    _write(loop, _identity(loop))


def conclude(loop: Loop, ending: Ending, report: bool) -> Result:
    """Stop a flight, measure and judge it, and finish its run folder."""
    # A later wait is told so, where it would otherwise meet closed files and sockets.
    loop.over, unsaved = ending, None
    try:
        loop.close()
    except OSError as error:
        unsaved = error
    summary = _judged(loop, _measured(loop, ending))
    result = Result(**vars(summary), run_dir=loop.run_dir)
    try:
        if unsaved:
            raise unsaved
        _write(loop, summary)
        if loop.follower.photos:
            loop.follower.photos.save(loop.run_dir)
        if report:
            from airpath.report.flight import write_flight_report

            write_flight_report(loop.run_dir)
    except OSError as error:
        raise UnsavedResult(in_folder(error, loop.run_dir), result) from None
    return result


def _identity(loop: Loop) -> Summary:
    firmware = loop.backend.firmware
    return Summary(
        aircraft_name=loop.setup.model.name,
        autopilot="ardupilot" if firmware else "builtin",
        physics=loop.backend.name,
        firmware=firmware.version if firmware else None,
        seed=loop.setup.scenario.seed,
        lua={name: sha256(text).hexdigest() for name, text in loop.setup.scripts.items()},
    )


def _measured(loop: Loop, ending: Ending) -> Summary:
    follower = loop.follower
    measured = measure_run(loop.run_dir, loop.setup.model)
    return replace(
        _identity(loop),
        outcome=ending.outcome,
        detail=ending.detail,
        fingerprint=loop.fingerprint,
        sim_time_s=loop.time_s,
        wall_time_s=time.monotonic() - loop.started_at,
        hover=measured.hover,
        cruise=measured.cruise,
        predicted=predict(loop.setup, measured, loop.run_dir),
        metrics=loop.recorder.metrics(),
        warnings=[
            *loop.warnings,
            *follower.jumps.warnings(),
            *(follower.photos.warnings() if follower.photos else ()),
        ],
        skipped_items=list(ending.skipped),
        events=loop.events,
    )


def _judged(loop: Loop, flown: Summary) -> Summary:
    scenario, expect = loop.setup.scenario, loop.setup.scenario.expect
    verdicts = [
        *(expect.verdicts(flown.outcome, flown.events) if expect else ()),
        *(
            limit.verdict(name, flown.metrics[name])
            for name, limit in scenario.requirements.items()
        ),
        *(verdict for check in loop.checks for verdict in check(flown)),
    ]
    ended_well = flown.outcome in ((expect and expect.outcome) or SUCCESSES)
    passed = ended_well and all(verdict.passed for verdict in verdicts)
    return replace(flown, requirements=verdicts, passed=passed)


def _write(loop: Loop, summary: Summary) -> None:
    setup, firmware = loop.setup, loop.backend.firmware
    record = RunRecord(
        **vars(summary),
        rate_hz=setup.scenario.rate_hz,
        versions=_versions(),
        firmware_sha256=firmware.sha256 if firmware else None,
        **loop.inputs,
        waypoints=waypoints_of(setup.mission, setup.site),
        landing_spots_m=loop.recorder.landing_spots_m,
        messages=loop.messages,
    )
    write_record(loop.run_dir, record)


def _versions() -> dict[str, str]:
    """What a flight's exact numbers depend on, apart from the firmware."""
    return {
        "airpath": __version__,
        "jsbsim": version("jsbsim"),
        "numpy": version("numpy"),
        "python": platform.python_version(),
        "platform": " ".join((platform.system(), platform.machine(), *platform.libc_ver())).strip(),
    }


def predict(setup: Setup, measured: Measured, run_dir: Path) -> Prediction:
    """Trim at the speed, air and pack state that were flown."""
    hover, cruise, wiring = measured.hover, measured.cruise, setup.wiring
    predicted_hover, predicted_cruise = Hover(), Cruise()

    def air_and_pack(flown: Hover | Cruise) -> tuple[float, float]:
        charge = setup.scenario.charge if flown.charge is None else flown.charge
        return (flown.density_kg_m3 or 0.0) / SEA_LEVEL_DENSITY_KG_M3, charge

    with suppress(trim.NoTrim):
        if hover.density_kg_m3:
            model = as_flown(setup.model, run_dir, measured.stretches, "hover")
            predicted_hover = trim.hover(
                model,
                *air_and_pack(hover),
                wiring.thrust_scale,
                hover.climb_m_s or 0.0,
                hover_airspeed_m_s(run_dir, measured.stretches),
            )
    with suppress(trim.NoTrim):
        if cruise.eas_m_s and cruise.density_kg_m3:
            model = as_flown(setup.model, run_dir, measured.stretches, "cruise")
            predicted_cruise = trim.cruise(model, cruise.eas_m_s, *air_and_pack(cruise), wiring)
    return Prediction(predicted_hover, predicted_cruise)
