"""Every input to a flight with its frame, and the running hash: what a replay needs."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field, TypeAdapter

from airpath.core.errors import InputError
from airpath.run.folder import HASHES, JOURNAL, in_folder

# Each kind of input, and the shape of its value.
_VALUES: dict[str, Any] = {
    "mavlink": Annotated[str, Field(pattern=r"^([0-9a-f]{2})*$")],
    "wind": dict,
    "failure": dict,
    "pitot": Annotated[list[float | None], Field(min_length=2, max_length=2)],
}


class Entry(NamedTuple):
    frame: int
    kind: str
    value: Any


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.frame = 0
        """The frame at which inputs are being given."""
        # Line by line, so that a killed flight can still be replayed as far as it got.
        self._inputs = (folder / JOURNAL).open("x", encoding="utf-8", buffering=1)
        self._hashes = (folder / HASHES).open("x", encoding="utf-8", buffering=1)

    def note(self, kind: str, value: Any) -> None:
        try:
            self._inputs.write(json.dumps(Entry(self.frame, kind, value)._asdict()) + "\n")
        except OSError as error:
            raise in_folder(error, self.folder) from None

    def note_hash(self, second: int, fingerprint: str) -> None:
        self._hashes.write(f"{second} {fingerprint[:16]}\n")

    def close(self) -> None:
        with self._inputs, self._hashes:
            pass


def read_journal(folder: Path) -> Iterator[Entry]:
    entries = TypeAdapter(Entry)
    values: dict[str, TypeAdapter[Any]] = {kind: TypeAdapter(v) for kind, v in _VALUES.items()}
    for number, line in _whole_lines(folder / JOURNAL):
        try:
            entry = entries.validate_json(line)
            values[entry.kind].validate_python(entry.value, strict=True)
        except (ValueError, KeyError):
            raise InputError(f"{folder / JOURNAL}, line {number}: not a journal entry") from None
        yield entry


def read_hashes(folder: Path) -> list[str]:
    """The start of the fingerprint after each simulated second."""
    return [line.rpartition(" ")[2].strip() for _, line in _whole_lines(folder / HASHES)]


def _whole_lines(path: Path) -> Iterator[tuple[int, str]]:
    if not path.is_file():
        raise InputError(f"{path} is missing, so this run cannot be replayed")
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, start=1):
            if line.endswith("\n") and line.strip():
                yield number, line
