"""A reboot ends one run and begins the next, with the parameters, mission and battery as left.

SITL's own reboot would start its clock again under a record that cannot follow. This way each run
has one log, and replays by itself.
"""

from collections.abc import Mapping
from typing import Any

from airpath.ardupilot.final_params import as_typed
from airpath.ardupilot.station import Message
from airpath.core.errors import InputError
from airpath.flight.fly import Flight
from airpath.params.hardware import why_aside
from airpath.run.record import Verdict

_RESTARTS = (1, 3)
"""Plainly, or into the bootloader."""


class Reboots:
    def __init__(self, options: Mapping[str, Any]) -> None:
        """`options` are the first flight's. Its scenario carries most of them on."""
        self._options = {key: options[key] for key in ("sitl", "report", "lua") if key in options}
        self._flights: list[Flight] = []
        self._at_boot: dict[str, float] = {}
        self._told: set[str] = set()
        self.next: Flight | None = None

    def begin(self, flight: Flight) -> None:
        """Once it has booted."""
        earlier, loop = list(self._flights), flight.loop
        self._flights.append(flight)
        self.next, self._at_boot, self._told = None, dict(flight.station.params), set()
        flight.station.sent_watchers.append(self._overhear)
        if not earlier:
            return
        flight.operator.upload(earlier[-1].loop.setup.mission)
        loop.warnings.append(f"ArduPilot was rebooted; the run before is {earlier[-1].run_dir}")
        # The session's result is its last run's, which must not hide an earlier failure.
        verdicts = [
            Verdict(f"boot {number}", "passed", one.result.outcome, one.result.passed)
            for number, one in enumerate(earlier, start=1)
        ]
        loop.checks.append(lambda _: verdicts)

    def _overhear(self, message: Message) -> None:
        if message.get_type() == "PARAM_SET":
            self._told.add(message.param_id)

    def refusal(self, request: Message) -> str | None:
        """Why not; or else None, with the next flight made ready."""
        flight = self._flights[-1]
        if request.param1 not in _RESTARTS:
            return "only the autopilot can be rebooted"
        if flight.station.armed or flight.phase != "ground":
            return "land and disarm first"
        # What ArduPilot changed in the hardware's own parameters, it calibrates again.
        changed = {
            name: value
            for name, value in flight.station.params.items()
            if value != self._at_boot.get(name)
            and (name in self._told or not why_aside(name, value))
        }
        try:
            self.next = Flight(
                flight.loop.setup.scenario,
                set=as_typed(changed),
                charge=min(max(flight.truth.charge, 0.0), 1.0),
                out=self._flights[0].run_dir / f"boot-{len(self._flights) + 1}",
                **self._options,
            )
        except InputError as error:
            return " ".join(str(error).split())
        return None
