"""Choosing the reader for a log."""

from pathlib import Path

from airpath.logs.run import read_run
from airpath.logs.table import FlightLog


def read_log(path: Path) -> FlightLog:
    """Read an Airpath run folder."""
    return read_run(Path(path))
