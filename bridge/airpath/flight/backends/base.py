"""What the loop needs of whatever computes the physics and flies the aircraft."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from airpath.core.errors import InputError
from airpath.core.frames import ZERO, Vec3
from airpath.flight.failures import Failure
from airpath.run.truth import Phase, PilotStatus, Truth
from airpath.wind import WindSpec

if TYPE_CHECKING:
    from airpath.ardupilot.firmware import Firmware
    from airpath.ardupilot.station import Station


class Backend(ABC):
    """A back end refuses by name what it cannot do."""

    firmware: "Firmware | None" = None
    station: "Station | None" = None
    warnings: Sequence[str] = ()
    crash: str | None = None
    """How the aircraft hit the ground, once it has."""
    status = PilotStatus()
    wants_wing: bool | None = None
    """Whether the autopilot is trying to fly on the wing or on the rotors, if it says."""
    reads_sim_wind = False
    """Whether the physics follows `SIM_WIND_*` by itself."""
    gps_error_ned_m_s: Vec3 = ZERO
    """A gust that only the GPS feels."""
    pitot_switches: tuple[float, float] | None = None
    """`SIM_ARSPD_CP` and `SIM_ARSPD_CPR`, where the firmware does not have them itself."""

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

    def set_pitot(self, kind: float | None, rotor_term: float | None) -> None:
        raise InputError("this flight cannot take a pitot input")

    def change_wind(self, wind: WindSpec) -> None:
        raise InputError(f"{self.name} physics cannot change the wind in flight")

    def fail(self, failure: Failure) -> None:
        raise InputError(f"{self.name} physics cannot fly a {failure.kind} failure")

    def close(self) -> None:
        self.stack.close()
