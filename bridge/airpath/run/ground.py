"""The ground that a run was flown over."""

from pathlib import Path

from airpath.core.cells import located
from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.run.folder import INPUTS
from airpath.run.record import read_record
from airpath.terrain import Ground
from airpath.terrain.stored import STORED_NAME, read_stored


def run_ground(folder: Path) -> Ground | None:
    """None for a run over level ground."""
    record, path = read_record(folder), folder / INPUTS / STORED_NAME
    if not record.scenario.get("terrain"):
        return None
    if not path.is_file():
        raise InputError(f"{path}: the run's terrain is missing")
    with located(path):
        return Ground(Home(*record.home), read_stored(path))
