"""The formats in a campaign's folder, and reading them."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError

from airpath.core.errors import InputError
from airpath.core.files import read_text
from airpath.core.spec import Spec, check_format, validate
from airpath.run.record import Event

FORMAT = 2
MAX_CASES = 100_000
MANIFEST = "campaign.json"
RESULTS = "results.jsonl"
_MAX_LINE_BYTES = 2**20


class Binary(Spec):
    version: str | None
    sha256: str
    path: str

    def describe(self) -> str:
        """With its hash, since two builds may have one version."""
        return f"{self.version or 'ArduPilot'} ({self.sha256[:8]})"


class Manifest(Spec):
    """What a campaign's folder says of itself: enough to resume safely, and to report."""

    format: int = FORMAT
    name: str
    cases: Annotated[int, Field(ge=1, le=MAX_CASES)]
    digest: str
    """Of everything that decides what the cases are."""
    simulators: Annotated[list[dict[str, str]], Field(min_length=1)]
    """The versions that began it, then those of each upgrade that it was resumed after."""
    upgrade_notes: list[str] = Field(default_factory=list)
    pilot: str
    firmware: dict[str, Binary]
    """By variant, for those that ArduPilot flies."""
    variants: Annotated[list[str], Field(min_length=1)]
    inputs: dict[str, str]
    """How each varies, in words; `requirements` likewise."""
    requirements: dict[str, str]
    warnings: list[str]

    def describe_simulator(self, number: int) -> str:
        names = {"airpath": "Airpath", "jsbsim": "JSBSim"}
        versions = self.simulators[number : number + 1] or [{}]
        text = ", ".join(f"{names.get(key, key)} {value}" for key, value in versions[0].items())
        return f"{text} (earlier)" if number < len(self.simulators) - 1 else text


class CaseResult(Spec):
    """One line of `results.jsonl`."""

    case: int
    variant: str
    seed: int
    inputs: dict[str, int | float | str | None]
    outcome: str
    detail: str
    passed: bool = False
    unmet: list[str] = Field(default_factory=list)
    margins: dict[str, float | None] = Field(default_factory=dict)
    """How far inside each requirement it stayed, as a share of the limit."""
    fingerprint: Annotated[str, Field(pattern="^[0-9a-f]+$")] | None = None
    """None if the flight never started, and so left nothing to replay."""
    sim_time_s: float | None = None
    wall_time_s: float | None = None
    metrics: dict[str, float | None] = Field(default_factory=dict)
    warnings: list[str] = Field(default_factory=list)
    skipped_items: list[int] = Field(default_factory=list)
    events: list[Event] = Field(default_factory=list)
    simulator: Annotated[int, Field(ge=0)] = 0
    """Its place among the manifest's."""

    @property
    def name(self) -> str:
        return f"case {self.case}" + (f" ({self.variant})" if self.variant else "")


def case_folder(folder: Path, number: int) -> Path:
    return folder / "cases" / f"{number:05d}"


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"{folder}: not a campaign's folder: it has no {MANIFEST}")
    text = read_text(path)
    try:
        data: dict[str, Any] = dict(json.loads(text))
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: not a campaign's record: {error}") from None
    check_format(data, FORMAT, path)
    if data.get("format", 1) == 1:
        data = _from_format_1(data, path)
    return validate(Manifest, data, path)


def _from_format_1(data: dict[str, Any], path: Path) -> dict[str, Any]:
    """It had one simulator, and one binary for every variant."""
    try:
        versions, sha256, sitl = map(data.pop, ("versions", "firmware_sha256", "sitl"))
        binary = {"version": data["pilot"].partition(" and ")[0], "sha256": sha256, "path": sitl}
        firmware = dict.fromkeys(data["variants"], binary) if sha256 else {}
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not a campaign's record: {error!r}") from None
    return data | {"format": 1, "simulators": [versions], "firmware": firmware}


def read_rows(folder: Path, cases: int) -> Iterator[tuple[CaseResult, int, int]]:
    """Each result, with the bytes where its line starts and ends. A torn last line is left out."""
    path, seen, end = folder / RESULTS, bytearray(cases), 0
    with path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE_BYTES), b""), start=1):
            start, end = end, end + len(line)
            if not line.endswith(b"\n") and len(line) < _MAX_LINE_BYTES:
                return
            if not line.strip():
                continue
            try:
                row = CaseResult.model_validate_json(line)
            except ValidationError:
                row = None
            if row is None or not 0 <= row.case < cases or seen[row.case]:
                raise InputError(
                    f"{path}, line {number}: damaged or repeated; delete the line, "
                    "and any case that is then missing will be flown again"
                )
            seen[row.case] = True
            yield row, start, end


def rows_in_order(folder: Path, cases: int, part: slice = slice(None)) -> Iterator[CaseResult]:
    starts = [-1] * cases
    for row, start, _ in read_rows(folder, cases):
        starts[row.case] = start
    with (folder / RESULTS).open("rb") as file:
        for start in starts[part]:
            if start >= 0:
                file.seek(start)
                yield CaseResult.model_validate_json(file.readline())
