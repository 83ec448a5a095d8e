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
        temperature_c=record.scenario.get("temperature_c"),
    )


def run_signals(folder: Path, second_battery: bool = False) -> Signals:
    second = {name: [f"battery_2.{name}"] for name in ("voltage_v", "current_a", "charge")}
    return signals_of(_blocks(folder / TRUTH, NAMES | second if second_battery else NAMES))


def _blocks(path: Path, names: dict[str, list[str]]) -> Iterator[dict[str, Array]]:
    for block in column_blocks(path, names, ["time_s"]):
        if not ((block["time_s"] >= 0) & (block["time_s"] <= MAX_DURATION_S)).all():
            raise InputError(
                f"{path}: not an Airpath truth table: a time is outside 0 to {MAX_DURATION_S} s"
            )
        yield block
