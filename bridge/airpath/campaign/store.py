"""A campaign's folder. A case is done once its line is whole in `results.jsonl`."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from airpath.campaign.results import (
    MANIFEST,
    RESULTS,
    Manifest,
    Row,
    case_folder,
    read_manifest,
    read_rows,
)
from airpath.core.errors import InputError
from airpath.core.files import write_text
from airpath.run.folder import INPUTS

_MUST_STAY = {
    "digest": "the campaign file, or a file that it names, has changed",
    "firmware_sha256": "the firmware has changed",
    "versions": "the version of Airpath, JSBSim or numpy has changed",
}


class Store:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.scratch = folder, folder / ".scratch"
        self.done = bytearray(manifest.cases)
        self.count = self.passed = 0
        with ExitStack() as stack:
            self._open(stack)
            self._resume(manifest)
            shutil.rmtree(self.scratch, ignore_errors=True)
            self.scratch.mkdir(exist_ok=True)
            stack.callback(shutil.rmtree, self.scratch, ignore_errors=True)
            self._stack = stack.pop_all()

    def _open(self, stack: ExitStack) -> None:
        folder = self.folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
        if any(folder.iterdir()) and not any((folder / n).exists() for n in (RESULTS, MANIFEST)):
            raise InputError(f"{folder} holds other files; name a new or empty folder with --out")
        self._results = stack.enter_context((folder / RESULTS).open("ab"))
        try:
            # The kernel lets go of this however the driver ends.
            fcntl.flock(self._results, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"another campaign is running in {folder}; --report-only shows how far it has got"
            ) from None

    def _resume(self, manifest: Manifest) -> None:
        whole_bytes = 0
        if self._results.tell():
            before = read_manifest(self.folder)
            for key, change in _MUST_STAY.items():
                if getattr(before, key) != getattr(manifest, key):
                    raise InputError(
                        f"{change} since the results in {self.folder} were flown; "
                        "undo that to resume, or start afresh with another --out"
                    )
            for row, _, whole_bytes in read_rows(self.folder, len(self.done)):  # noqa: B007
                self._count(row)
        self._results.truncate(whole_bytes)
        write_text(self.folder / MANIFEST, manifest.model_dump_json(indent=1) + "\n")
        with (self.folder / MANIFEST).open("rb") as file:
            os.fsync(file.fileno())

    def add(self, row: Row, files: Mapping[str, bytes]) -> None:
        """The files go first, so that even after a power cut every result has its replay."""
        folder = case_folder(self.folder, row.case)
        shutil.rmtree(folder, ignore_errors=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._share if name.startswith(f"{INPUTS}/") else _write)(folder / name, content)
        self._results.write(row.model_dump_json().encode() + b"\n")
        self._results.flush()
        os.fsync(self._results.fileno())
        self._count(row)

    def _share(self, path: Path, content: bytes) -> None:
        """A thousand cases hold one copy of a wind record between them."""
        shared = self.scratch / hashlib.sha256(content).hexdigest()
        if not shared.exists():
            _write(shared, content)
        try:
            path.hardlink_to(shared)
        except OSError:  # A file system without links, or with too many to this file.
            shared.replace(path)

    def _count(self, row: Row) -> None:
        self.done[row.case] = True
        self.count += 1
        self.passed += row.passed

    def close(self) -> None:
        self._stack.close()


def _write(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
