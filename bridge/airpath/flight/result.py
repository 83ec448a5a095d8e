"""What a flight came to, and its `run.json`."""

import platform
import time
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.plain import plain
from airpath.core.steady import Cruise, Hover
from airpath.core.version import __version__
from airpath.flight.backends.base import Ending
from airpath.flight.loop import Loop
from airpath.flight.metrics import Verdict
from airpath.flight.setup import Setup
from airpath.logs import measure, read_log
from airpath.mission.commands import PLACES
from airpath.predict import trim
from airpath.run.folder import write_record

SUCCESSES = ("landed", "completed")


@dataclass(frozen=True)
class Prediction:
    hover: Hover
    cruise: Cruise


@dataclass(frozen=True)
class Result:
    outcome: str
    detail: str
    passed: bool
    """The flight ended well and met every requirement."""
    aircraft_name: str
    autopilot: str
    physics: str
    firmware: str | None
    seed: int
    fingerprint: str
    sim_time_s: float
    wall_time_s: float
    hover: Hover
    cruise: Cruise
    predicted: Prediction
    metrics: dict[str, float | None]
    requirements: list[Verdict]
    warnings: list[str]
    run_dir: Path


def _versions() -> dict[str, str]:
    """What a flight's exact numbers depend on, apart from the firmware."""
    return {
        "airpath": __version__,
        "jsbsim": version("jsbsim"),
        "numpy": version("numpy"),
        "python": platform.python_version(),
        "platform": " ".join((platform.system(), platform.machine(), *platform.libc_ver())).strip(),
    }


def record_start(loop: Loop) -> None:
    """So that a flight which is killed still leaves a record, and one that does not look whole."""
    write_record(loop.run_dir, {"outcome": "unfinished", **_identity(loop), **_inputs(loop)})


def conclude(loop: Loop, ending: Ending) -> Result:
    """Measure a closed flight, set the prediction beside it, and write its record."""
    setup, metrics = loop.setup, loop.recorder.metrics()
    measured = measure(read_log(loop.run_dir))
    verdicts = [
        bounds.verdict(name, metrics[name]) for name, bounds in setup.scenario.requirements.items()
    ]
    result = Result(
        outcome=ending.outcome,
        detail=ending.detail,
        passed=ending.outcome in SUCCESSES and all(verdict.passed for verdict in verdicts),
        **_identity(loop),
        fingerprint=loop.fingerprint,
        sim_time_s=loop.time_s,
        wall_time_s=time.monotonic() - loop.started_at,
        hover=measured.hover,
        cruise=measured.cruise,
        predicted=predict(setup, measured.hover, measured.cruise),
        metrics=metrics,
        requirements=verdicts,
        warnings=[*loop.warnings, *loop.jumps.warnings()],
        run_dir=loop.run_dir,
    )
    messages = [{"time_s": time_s, "text": text} for time_s, text in loop.messages]
    record = {key: value for key, value in plain(result).items() if key != "run_dir"}
    write_record(loop.run_dir, {**record, **_inputs(loop), "messages": messages})
    return result


def predict(setup: Setup, hover: Hover, cruise: Cruise) -> Prediction:
    """Trim at the speed, air and pack state that were flown."""
    model, wiring = setup.model, setup.wiring
    predicted_hover, predicted_cruise = Hover(), Cruise()

    def air_and_pack(flown: Hover | Cruise) -> tuple[float, float]:
        charge = setup.scenario.charge if flown.charge is None else flown.charge
        return (flown.density_kg_m3 or 0.0) / SEA_LEVEL_DENSITY_KG_M3, charge

    with suppress(trim.NoTrim):
        if hover.density_kg_m3:
            predicted_hover = trim.hover(
                model, *air_and_pack(hover), wiring.thrust_scale, hover.climb_m_s or 0.0
            )
    with suppress(trim.NoTrim):
        if cruise.eas_m_s and cruise.density_kg_m3:
            predicted_cruise = trim.cruise(model, cruise.eas_m_s, *air_and_pack(cruise), wiring)
    return Prediction(predicted_hover, predicted_cruise)


def _identity(loop: Loop) -> dict[str, Any]:
    firmware = loop.backend.firmware
    return {
        "aircraft_name": loop.setup.model.name,
        "autopilot": "ardupilot" if firmware else "builtin",
        "physics": loop.backend.name,
        "firmware": firmware.version if firmware else None,
        "seed": loop.setup.scenario.seed,
    }


def _inputs(loop: Loop) -> dict[str, Any]:
    setup, firmware = loop.setup, loop.backend.firmware
    waypoints = [
        dict(
            zip(
                ("number", "north_m", "east_m"),
                (seq, *setup.home.to_north_east(item.lat_deg, item.lon_deg)),
                strict=True,
            )
        )
        for seq, item in enumerate(setup.mission.items, start=1)
        if item.command in PLACES and item.has_position
    ]
    return {
        "rate_hz": setup.scenario.rate_hz,
        "versions": _versions(),
        "firmware_sha256": firmware.sha256 if firmware else None,
        **loop.inputs,
        "waypoints": waypoints,
    }
