"""Reading a campaign's folder."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError

from airpath.core.errors import InputError
from airpath.core.files import read_text
from airpath.core.spec import Spec, check_format, validate

FORMAT = 1
MAX_CASES = 100_000
MANIFEST = "campaign.json"
RESULTS = "results.jsonl"
_MAX_LINE_BYTES = 2**20


class Manifest(Spec):
    format: int = FORMAT
    name: str
    cases: Annotated[int, Field(ge=1, le=MAX_CASES)]
    digest: str
    """Of everything that decides what the cases are."""
    versions: dict[str, str]
    pilot: str
    firmware_sha256: str | None
    sitl: str | None
    variants: Annotated[list[str], Field(min_length=1)]
    inputs: dict[str, str]
    """How each varies, in words; `requirements` likewise."""
    requirements: dict[str, str]
    warnings: list[str]


class Row(Spec):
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
    fingerprint: str | None = None
    """None if the flight never started, and so left nothing to replay."""
    sim_time_s: float | None = None
    wall_time_s: float | None = None
    metrics: dict[str, float | None] = Field(default_factory=dict)
    warnings: list[str] = Field(default_factory=list)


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
    return validate(Manifest, data, path)


def read_rows(folder: Path, cases: int) -> Iterator[tuple[Row, int, int]]:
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
                row = Row.model_validate_json(line)
            except ValidationError:
                row = None
            if row is None or not 0 <= row.case < cases or seen[row.case]:
                raise InputError(
                    f"{path}, line {number}: damaged or repeated; delete the line, "
                    "and any case that is then missing will be flown again"
                )
            seen[row.case] = True
            yield row, start, end


def rows_in_order(folder: Path, cases: int) -> Iterator[Row]:
    starts = [-1] * cases
    for row, start, _ in read_rows(folder, cases):
        starts[row.case] = start
    with (folder / RESULTS).open("rb") as file:
        for start in starts:
            if start >= 0:
                file.seek(start)
                yield Row.model_validate_json(file.readline())
