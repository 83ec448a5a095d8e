"""An Airpath run folder as a flight log."""

import json
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from airpath.core.errors import InputError
from airpath.core.files import read_text
from airpath.logs.kinematics import specific_force
from airpath.logs.series import Array, grid, resample
from airpath.logs.table import FlightLog, Message, Signals
from airpath.params import read_params
from airpath.record.truth import TICK_HZ, read_truth

_MAX_RECORD_BYTES = 64 * 2**20
_ROTORS_OFF_THROTTLE = 0.005


def read_run(folder: Path) -> FlightLog:
    if not (folder / "truth.csv").is_file():
        raise InputError(f"{folder}: not an Airpath run folder: it has no truth.csv")
    record = read_record(folder)
    params = folder / "params.parm"
    pilot = {"ardupilot": ", flown by ArduPilot", "builtin": ", flown by the built-in pilot"}
    return FlightLog(
        path=folder,
        kind="run",
        signals=truth_signals(read_truth(folder / "truth.csv")),
        simulated=True,
        origin="an Airpath run" + pilot.get(record.get("autopilot", ""), ""),
        firmware=record.get("firmware"),
        params=read_params(params) if params.exists() else {},
        messages=[Message(item["time_s"], item["text"]) for item in record.get("messages", ())],
        has_pitot=True,
    )


def read_record(folder: Path) -> dict[str, Any]:
    """A run's `run.json`, which a flight that is under way or was killed does not have."""
    path = folder / "run.json"
    if not path.exists():
        return {}
    try:
        return dict(json.loads(read_text(path, _MAX_RECORD_BYTES)))
    except (json.JSONDecodeError, TypeError) as error:
        raise InputError(f"{path}: not a run record: {error}") from None


def truth_signals(truth: Mapping[str, Array]) -> Signals:
    logged_s = truth["time_s"]
    time_s = grid(logged_s[0], logged_s[-1]) if len(logged_s) else logged_s
    columns = {f.name: truth[f.name] for f in fields(Signals) if f.name in truth}
    columns["climb_m_s"] = -truth["v_down_m_s"]
    columns["yaw_deg"] = np.unwrap(truth["yaw_deg"], period=360)
    lifting = (truth["hover_throttle"] > _ROTORS_OFF_THROTTLE) | (truth["assisting"] > 0)
    columns["rotors_on"] = lifting.astype(float)
    columns |= specific_force(columns, 1 / TICK_HZ)
    return Signals.of(time_s, {name: resample(time_s, logged_s, v) for name, v in columns.items()})
