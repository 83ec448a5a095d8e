"""Flying a scenario, whole or step by step."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from airpath.core.errors import FlightError
from airpath.flight.result import Result
from airpath.flight.scenario import Scenario, load_scenario
from airpath.flight.script import Script
from airpath.flight.setup import Setup
from airpath.mission.preflight import preflight

Watch = Callable[["Flight"], None]
"""Called once a flight has booted, to hook progress onto it."""


class Flight(Script):
    """One flight, as a `with` block. Leaving it stops ArduPilot and writes the run folder.

    `scenario` is a file, a bundled name or a `Scenario`, and `options` are laid over it: any of a
    scenario's keys, with `wind="5@270"` and `turbulence="light"` as on the command line.
    """

    def __init__(
        self,
        scenario: Scenario | str | Path | None = None,
        *,
        sitl: Path | str | None = None,
        out: Path | str | None = None,
        report: bool = True,
        **options: Any,
    ) -> None:
        self._setup = Setup.of(load_scenario(scenario, **options))
        super().__init__(self._setup, sitl, None if out is None else Path(out))
        self._wants_report = report

    def _publish(self) -> None:
        if self._wants_report:
            from airpath.report.flight import write_flight_report

            write_flight_report(self.run_dir)


def fly(
    scenario: Scenario | str | Path | None = None, *, watch: Watch | None = None, **options: Any
) -> Result:
    """Fly a mission to its end. It takes `Flight`'s arguments.

    Whatever goes wrong in the air is the result's outcome, not an exception.
    """
    flight = Flight(scenario, **options)
    warnings = preflight(flight._setup.mission, bool(flight._setup.model.lift))
    try:
        with flight:
            flight.loop.warnings += warnings
            if watch:
                watch(flight)
            flight.fly_mission()
    except FlightError:
        if not flight.has_result:
            raise
    return flight.result
