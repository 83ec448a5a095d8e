"""An Airpath run folder as a flight log."""

from collections.abc import Iterator
from pathlib import Path

from airpath.core.columns import column_blocks
from airpath.core.errors import InputError
from airpath.logs.channels import NAMES, signals_of
from airpath.logs.series import MAX_DURATION_S, Array
from airpath.logs.table import FlightLog, Message, Signals
from airpath.params import read_params
from airpath.run.folder import PARAMS, TRUTH
from airpath.run.record import read_record

_PILOTS = {"ardupilot": ", flown by ArduPilot", "builtin": ", flown by the built-in pilot"}


def read_run(folder: Path) -> FlightLog:
    record, params = read_record(folder), folder / PARAMS
    return FlightLog(
        path=folder,
        kind="run",
        signals=run_signals(folder),
        simulated=True,
        origin="an Airpath run" + _PILOTS.get(record.autopilot, ""),
        firmware=record.firmware,
        params=read_params(params) if params.exists() else {},
        messages=[Message(said.time_s, said.text) for said in record.messages],
        has_pitot=True,
        vehicle="plane",
    )


def run_signals(folder: Path) -> Signals:
    return signals_of(_blocks(folder / TRUTH))


def _blocks(path: Path) -> Iterator[dict[str, Array]]:
    for block in column_blocks(path, NAMES, ["time_s"]):
        if not ((block["time_s"] >= 0) & (block["time_s"] <= MAX_DURATION_S)).all():
            raise InputError(
                f"{path}: not an Airpath truth table: a time is outside 0 to {MAX_DURATION_S} s"
            )
        yield block
