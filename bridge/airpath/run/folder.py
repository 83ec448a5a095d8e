"""A run folder's files, and making a new one without touching an earlier run."""

import re
from datetime import datetime
from itertools import count
from pathlib import Path

from airpath.core.errors import InputError

RECORD = "run.json"
TRUTH = "truth.csv"
TRACK = "track.json"
"""A coarse track for the 3D view, which a campaign's case keeps in place of the truth."""
PARAMS = "params.parm"
JOURNAL = "journal.jsonl"
HASHES = "hashes.txt"
INPUTS = "inputs"


def new_run_folder(out: Path | None, label: str) -> Path:
    """`out` if it is new or empty; otherwise a new folder in it, or in `runs`."""
    if out and (out / INPUTS).exists() and (out / RECORD).exists():
        raise InputError(f"{out} holds an earlier run, which is never overwritten; name another")
    if out and not (out.is_dir() and any(out.iterdir())) and _claim(out):
        return out.absolute()
    stem = f"{datetime.now():%Y%m%d-%H%M%S}-{re.sub(r'[^A-Za-z0-9_-]+', '-', label)[:60]}"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(filter(_claim, ((out or Path("runs")) / name for name in names))).absolute()


def _claim(folder: Path) -> bool:
    """Making `inputs` is atomic, so of two runs that start together only one gets the folder."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the run folder {folder}: {error.strerror}") from None
    try:
        (folder / INPUTS).mkdir()
    except FileExistsError:
        return False
    return True


def in_folder(error: OSError, folder: Path) -> OSError:
    """An error in writing to an open file names no path, so name the run's."""
    error.filename = error.filename or str(folder)
    return error
