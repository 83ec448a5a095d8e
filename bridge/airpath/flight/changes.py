"""What is changed during a flight. Each change goes in the journal, for a replay."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from airpath.core.errors import InputError
from airpath.core.spec import validate
from airpath.flight.backends.base import Backend
from airpath.flight.failures import Failure
from airpath.flight.setup import Setup
from airpath.predict.parameters import PITOT_KIND, PITOT_ROTOR_TERM
from airpath.run.folder import INPUTS
from airpath.run.journal import Journal
from airpath.run.record import FAILURE_SAID
from airpath.wind import WindSpec

_PITOT_PARAMS = (PITOT_KIND, PITOT_ROTOR_TERM)


class Changes:
    def __init__(
        self,
        setup: Setup,
        backend: Backend,
        journal: Journal,
        wind: WindSpec,
        say: Callable[[str], None],
    ) -> None:
        self._backend, self._journal, self._say = backend, journal, say
        self.wind = wind
        """With its files named within the run folder, as the journal must hold them."""
        # A user names a rotor by ArduPilot's number; the physics and the journal by the aircraft's.
        self._motors = {rotor: f"motor_{number}" for rotor, number in setup.wiring.motors.items()}
        if backend.station:
            backend.station.on_send = lambda data: journal.note("mavlink", data.hex())

    def apply(self, kind: str, value: Any) -> None:
        """Make a change in the form that the journal holds it."""
        backend = self._backend
        if kind == "mavlink" and backend.station:
            backend.station.write(bytes.fromhex(value))
            return
        if kind == "wind":
            wind = validate(WindSpec, value, "wind")
            backend.change_wind(wind.with_files(lambda path: self._journal.folder / path))
            self.wind = wind
        elif kind == "failure":
            failure = validate(Failure, value, "failure")
            backend.fail(failure)
            self.announce(failure.retargeted(self._motors))
        elif kind == "pitot":
            backend.set_pitot(*value)
        else:
            raise InputError(f"this flight cannot take a {kind} input")
        self._journal.note(kind, value)

    def fail(self, failure: Failure) -> None:
        struck = failure.retargeted({motor: rotor for rotor, motor in self._motors.items()})
        self.apply("failure", struck.model_dump(mode="json", exclude_defaults=True))

    def announce(self, failure: Failure) -> None:
        self._say(FAILURE_SAID + failure.describe())

    def change_wind(self, wind: WindSpec) -> None:
        self.apply("wind", wind.with_files(self._kept).model_dump(mode="json", exclude_none=True))

    def _kept(self, path: Path) -> Path:
        """A file's name within the run folder, to which it is copied so that the run replays."""
        if path in self.wind.files():
            return path
        copy = Path(INPUTS, f"{self._journal.frame}-{path.name}")
        try:
            shutil.copyfile(path, self._journal.folder / copy)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        return copy

    def pitot_param(self, name: str | None) -> float | None:
        """Its value, if it is one of the pitot's parameters and the firmware does not have it."""
        switches = self._backend.pitot_switches
        return switches[_PITOT_PARAMS.index(name)] if switches and name in _PITOT_PARAMS else None

    def set_pitot_param(self, name: str, value: float) -> bool:
        """False if the parameter is the firmware's."""
        if ours := self.pitot_param(name) is not None:
            self.apply("pitot", [value if name == switch else None for switch in _PITOT_PARAMS])
        return ours
