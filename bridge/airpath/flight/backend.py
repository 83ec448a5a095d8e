"""What the loop needs of whatever computes the physics and flies the aircraft."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING

from airpath.core.errors import InputError
from airpath.flight.failures import Failure
from airpath.record.truth import Phase, PilotStatus, Truth
from airpath.wind import WindSpec

if TYPE_CHECKING:
    from airpath.ardupilot.firmware import Firmware
    from airpath.ardupilot.station import Station


@dataclass(frozen=True)
class Ending:
    outcome: str
    """`landed` and `completed` are successes."""
    detail: str


class Backend(ABC):
    """A back end refuses by name what it cannot do."""

    firmware: "Firmware | None" = None
    station: "Station | None" = None
    warnings: Sequence[str] = ()
    crash: str | None = None
    """How the aircraft hit the ground, once it has."""
    status = PilotStatus()

    def __init__(self, name: str) -> None:
        self.name = name
        self.stack = ExitStack()
        """Whatever must be undone when the flight ends, however it ends."""

    @abstractmethod
    def advance(self, phase: Phase) -> Truth:
        """Move on by one tick, 1/25 s. Inputs given between ticks act at a fixed frame."""

    @abstractmethod
    def fingerprint(self) -> str:
        """A hash of every frame's servo outputs and state so far."""

    @abstractmethod
    def take_messages(self) -> list[str]:
        """What the autopilot has said since it was last asked."""

    @abstractmethod
    def ending(self, truth: Truth, has_flown: bool) -> Ending | None:
        """How the mission ended, once it has."""

    def change_wind(self, wind: WindSpec) -> None:
        raise InputError(f"{self.name} physics cannot change the wind in flight")

    def fail(self, failure: Failure) -> None:
        raise InputError(f"{self.name} physics cannot fly a {failure.kind} failure")

    def close(self) -> None:
        self.stack.close()
