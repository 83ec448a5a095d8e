"""A run folder's files, and making a new one without touching an earlier run."""

import json
import re
from collections.abc import Mapping
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from airpath.core.errors import InputError
from airpath.core.files import read_text, write_text
from airpath.core.plain import plain
from airpath.core.spec import check_format

FORMAT = 1
RECORD = "run.json"
TRUTH = "truth.csv"
PARAMS = "params.parm"
JOURNAL = "journal.jsonl"
HASHES = "hashes.txt"
INPUTS = "inputs"
_MAX_RECORD_BYTES = 64 * 2**20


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


def write_record(folder: Path, record: Mapping[str, Any]) -> None:
    write_text(folder / RECORD, json.dumps(plain({"format": FORMAT, **record}), indent=1) + "\n")


def read_record(folder: Path) -> dict[str, Any]:
    path = folder / RECORD
    if not path.is_file():
        raise InputError(f"{folder}: not an Airpath run folder: it has no {RECORD}")
    try:
        record = dict(json.loads(read_text(path, _MAX_RECORD_BYTES)))
    except InputError:
        raise
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: not a run record: {error}") from None
    check_format(record, FORMAT, path)
    for key in ("scenario", "aircraft", "versions"):
        if not isinstance(record.get(key, {}), dict):
            raise InputError(f"{path}: not a run record: {key} is not a table")
    return record
