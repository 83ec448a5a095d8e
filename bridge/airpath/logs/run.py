"""An Airpath run folder as a flight log."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from airpath.core.columns import column_blocks
from airpath.core.errors import InputError
from airpath.logs.batteries import total
from airpath.logs.channels import NAMES, signals_of
from airpath.logs.series import MAX_DURATION_S, Array
from airpath.logs.table import FlightLog, Message, Monitor, Signals
from airpath.params import read_params
from airpath.run.folder import PARAMS, TRUTH
from airpath.run.record import read_record
from airpath.run.truth import part_columns

_PILOTS = {"ardupilot": ", flown by ArduPilot", "builtin": ", flown by the built-in pilot"}


def read_run(folder: Path) -> FlightLog:
    record, params = read_record(folder), folder / PARAMS
    each = signals_by_battery(folder)
    return FlightLog(
        path=folder,
        kind="run",
        signals=_together(each),
        simulated=True,
        origin="an Airpath run" + _PILOTS.get(record.autopilot, ""),
        firmware=record.firmware,
        params=read_params(params) if params.exists() else {},
        messages=[Message(said.time_s, said.text) for said in record.messages],
        has_pitot=True,
        vehicle="plane",
        monitors=_monitors(each) if len(each) > 1 else (),
        temperature_c=record.scenario.get("temperature_c"),
    )


def run_signals(folder: Path) -> Signals:
    return _together(signals_by_battery(folder))


def signals_by_battery(folder: Path) -> list[Signals]:
    """The run's signals, once with each battery's readings."""
    path = folder / TRUTH
    first = signals_of(_blocks(path, NAMES))
    if "battery_2.charge" not in part_columns(path):
        return [first]
    names = {name: [f"battery_2.{name}"] for name in ("voltage_v", "current_a", "charge")}
    second = signals_of(_blocks(path, names | {"time_s": ["time_s"]}))
    return [first, replace(first, **{name: getattr(second, name) for name in names})]


def _monitors(each: list[Signals]) -> list[Monitor]:
    return [Monitor(number, one.voltage_v, one.current_a) for number, one in enumerate(each, 1)]


def _together(each: list[Signals]) -> Signals:
    """Two batteries are added up as a log's two monitors are."""
    if len(each) == 1:
        return each[0]
    charge = np.fmin(each[0].charge, each[1].charge)
    return replace(each[0], charge=charge, **total(_monitors(each)))


def _blocks(path: Path, names: dict[str, list[str]]) -> Iterator[dict[str, Array]]:
    for block in column_blocks(path, names, ["time_s"]):
        if not ((block["time_s"] >= 0) & (block["time_s"] <= MAX_DURATION_S)).all():
            raise InputError(
                f"{path}: not an Airpath truth table: a time is outside 0 to {MAX_DURATION_S} s"
            )
        yield block
