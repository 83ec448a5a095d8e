"""Every input to a flight with its frame, and the running hash: what a replay needs."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from airpath.core.errors import InputError
from airpath.record.folder import HASHES, JOURNAL


class Entry(NamedTuple):
    frame: int
    kind: str
    """`mavlink` (hex bytes), `wind` (a wind table), `failure`, or `pitot` (its two settings)."""
    value: Any


class Journal:
    def __init__(self, folder: Path) -> None:
        # Line by line, so that a killed flight can still be replayed as far as it got.
        self._inputs = (folder / JOURNAL).open("x", encoding="utf-8", buffering=1)
        self._hashes = (folder / HASHES).open("x", encoding="utf-8", buffering=1)

    def note(self, entry: Entry) -> None:
        self._inputs.write(json.dumps(entry._asdict()) + "\n")

    def note_hash(self, second: int, fingerprint: str) -> None:
        self._hashes.write(f"{second} {fingerprint[:16]}\n")

    def close(self) -> None:
        with self._inputs, self._hashes:
            pass


def read_journal(folder: Path) -> Iterator[Entry]:
    for number, line in _whole_lines(folder / JOURNAL):
        try:
            entry = Entry(**json.loads(line))
            yield entry._replace(frame=int(entry.frame))
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError(f"{folder / JOURNAL}, line {number}: not an entry: {error}") from None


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
