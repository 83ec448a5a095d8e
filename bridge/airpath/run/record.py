"""`run.json`: what a flight came to, and all that it was flown from.

Every field has a default, which is what a flight that is under way, or an older release, leaves.
"""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, RootModel

from airpath.core.errors import InputError
from airpath.core.files import read_text, write_text
from airpath.core.plain import plain
from airpath.core.spec import check_format, validate
from airpath.core.steady import Cruise, Hover
from airpath.core.tabular import figure
from airpath.run.folder import RECORD

FORMAT = 1
SUCCESSES = ("landed", "completed")
FAILURE_SAID = "Airpath: failure: "
"""How the message begins that marks a scenario's or a script's failure."""
_MAX_BYTES = 64 * 2**20

EventKind = Literal[
    "failsafe",
    "fence",
    "overshoot",
    "stall",
    "fault",
    "diversion",
    "touchdown",
    "script",
    "transition",
    "oscillation",
]


@dataclass(frozen=True)
class Prediction:
    hover: Hover = field(default_factory=Hover)
    cruise: Cruise = field(default_factory=Cruise)


@dataclass(frozen=True)
class Verdict:
    name: str
    limit: str
    value: float | str | None
    """Text for an outcome or an event that was expected."""
    passed: bool

    def shown(self, spec: str = "z.3f") -> str:
        """With more digits if a miss would otherwise be rounded to its limit."""
        if isinstance(self.value, str):
            return self.value
        text = figure(self.value, spec)
        if self.value is None or self.passed:
            return text
        bounds = map(float, re.findall(r"\d+\.?\d*(?:e[-+]\d+)?", self.limit))
        return f"{self.value:.7g}" if abs(float(format(self.value, spec))) in bounds else text


@dataclass(frozen=True)
class Said:
    time_s: float
    text: str

    def __str__(self) -> str:
        return f"{self.text} at {self.time_s:.1f} s"


@dataclass(frozen=True)
class Event(Said):
    kind: EventKind


@dataclass(frozen=True)
class Waypoint:
    number: int
    north_m: float
    east_m: float
    height_m: float | None = None
    """Above home."""


@dataclass(frozen=True)
class Summary:
    """What a flight's result and its record share."""

    outcome: str = "unfinished"
    detail: str = ""
    passed: bool = False
    """The flight ended as it should and met every requirement."""
    aircraft_name: str = ""
    autopilot: str = ""
    physics: str = ""
    firmware: str | None = None
    seed: int = 0
    fingerprint: str = ""
    sim_time_s: float = 0.0
    wall_time_s: float = 0.0
    hover: Hover = field(default_factory=Hover)
    cruise: Cruise = field(default_factory=Cruise)
    predicted: Prediction = field(default_factory=Prediction)
    metrics: dict[str, float | None] = field(default_factory=dict)
    requirements: list[Verdict] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    skipped_items: list[int] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    lua: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each Lua file, by its name. A flight that has any may not repeat exactly."""


@dataclass(frozen=True)
class RunRecord(Summary):
    rate_hz: int = 0
    versions: dict[str, str] = field(default_factory=dict)
    firmware_sha256: str | None = None
    home: tuple[float, ...] = ()
    wind: dict[str, Any] = field(default_factory=dict)
    params_set_aside: dict[str, float] = field(default_factory=dict)
    params_unknown: list[str] = field(default_factory=list)
    scenario: dict[str, Any] = field(default_factory=dict)
    aircraft: dict[str, Any] = field(default_factory=dict)
    """This and the scenario are checked by those who read them."""
    waypoints: list[Waypoint] = field(default_factory=list)
    landing_spots_m: list[tuple[float, float]] = field(default_factory=list)
    """These two are the last mission's."""
    messages: list[Said] = field(default_factory=list)


class _File(RootModel[RunRecord]):
    model_config = ConfigDict(defer_build=True)


def write_record(folder: Path, record: RunRecord) -> None:
    write_text(folder / RECORD, json.dumps({"format": FORMAT, **plain(record)}, indent=1) + "\n")


def read_record(folder: Path) -> RunRecord:
    path = folder / RECORD
    if not path.is_file():
        raise InputError(f"{folder}: not an Airpath run folder: it has no {RECORD}")
    text = read_text(path, _MAX_BYTES)
    try:
        data = dict(json.loads(text))
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: not a run record: {error}") from None
    check_format(data, FORMAT, path)
    return validate(_File, data, path).root
