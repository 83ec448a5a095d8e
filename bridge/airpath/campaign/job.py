"""What travels to a worker and back."""

from dataclasses import dataclass, field
from typing import Any

from airpath.ardupilot.firmware import Firmware


@dataclass(frozen=True)
class Job:
    """One case, with all that a worker needs to fly it."""

    scenario: dict[str, Any]
    files: dict[str, bytes]
    """By the relative names that the scenario uses."""
    firmware: Firmware | None
    """None for the built-in pilot."""
    versions: dict[str, str]
    scripts: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class JobResult:
    outcome: str
    detail: str
    measured: dict[str, Any] = field(default_factory=dict)
    """The flight's part of a `CaseResult`. Empty if it never started."""
    files: dict[str, bytes] = field(default_factory=dict)
    """As much of the run folder as `replay` needs."""
