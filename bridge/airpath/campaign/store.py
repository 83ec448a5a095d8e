"""Saving into a campaign's folder. A case is done once its line is whole in `results.jsonl`."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from airpath.campaign.folder import (
    MANIFEST,
    RESULTS,
    CaseResult,
    case_folder,
    read_manifest,
    read_rows,
)
from airpath.campaign.plan import Plan
from airpath.campaign.resume import resumed_manifest
from airpath.core.errors import InputError
from airpath.core.files import write_text
from airpath.run.folder import INPUTS


class Store:
    def __init__(self, folder: Path, plan: Plan) -> None:
        self.manifest = plan.manifest()
        self.folder, self.scratch = folder, folder / ".scratch"
        self.done = bytearray(self.manifest.cases)
        self.count = self.passed = 0
        self.earlier = 0
        """How many of the saved cases were flown before an upgrade."""
        with ExitStack() as stack:
            self._open(stack)
            self._resume(plan)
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

    def _resume(self, plan: Plan) -> None:
        whole_bytes, upgraded = 0, False
        if self._results.tell():
            before = read_manifest(self.folder)
            self.manifest = resumed_manifest(before, self.manifest, plan.cases, self.folder)
            upgraded = self.manifest.simulators != before.simulators
            for row, _, whole_bytes in read_rows(self.folder, len(self.done)):  # noqa: B007
                self._count(row)
        self._results.truncate(whole_bytes)
        # Until it has a result to add, an upgrade leaves the folder to the release that made it.
        self._manifest_saved = False
        if not upgraded:
            self._save_manifest()

    @property
    def simulator(self) -> int:
        """The place of this one among the manifest's."""
        return len(self.manifest.simulators) - 1

    def _save_manifest(self) -> None:
        self._manifest_saved = True
        write_text(self.folder / MANIFEST, self.manifest.model_dump_json(indent=1) + "\n")
        with (self.folder / MANIFEST).open("rb") as file:
            os.fsync(file.fileno())

    def add(self, row: CaseResult, files: Mapping[str, bytes]) -> None:
        """The files go first, so that even after a power cut every result has its replay."""
        if not self._manifest_saved:
            self._save_manifest()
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

    def _count(self, row: CaseResult) -> None:
        self.done[row.case] = True
        self.count += 1
        self.passed += row.passed
        self.earlier += row.simulator != self.simulator

    def close(self) -> None:
        self._stack.close()


def _write(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
