"""An Airpath run folder as a flight log.

Every flight ends by being read here, so `truth.csv` is averaged a block at a time, and only the
signals themselves, 3 kB for each second flown, are ever held whole.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from pathlib import Path

import numpy as np

from airpath.core.errors import InputError
from airpath.logs import quaternions
from airpath.logs.kinematics import completed, named
from airpath.logs.series import MAX_DURATION_S, Array, grid, resample
from airpath.logs.table import ANGLES, ATTITUDE, FlightLog, Message, Signals
from airpath.params import read_params
from airpath.run.folder import PARAMS, TRUTH, read_record
from airpath.run.truth import COLUMNS, truth_blocks

_SHARED = [field.name for field in fields(Signals) if field.name in set(COLUMNS) - {*ATTITUDE}]
_NEEDED = (*_SHARED, "v_down_m_s", "assisting")
_ROTORS_OFF_THROTTLE = 0.005
_PILOTS = {"ardupilot": ", flown by ArduPilot", "builtin": ", flown by the built-in pilot"}


def read_run(folder: Path) -> FlightLog:
    record, params = read_record(folder), folder / PARAMS
    try:
        messages = [Message(float(m["time_s"]), str(m["text"])) for m in record.get("messages", ())]
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{folder}: the messages in its run record are damaged") from None
    return FlightLog(
        path=folder,
        kind="run",
        signals=run_signals(folder),
        simulated=True,
        origin="an Airpath run" + _PILOTS.get(str(record.get("autopilot")), ""),
        firmware=record.get("firmware"),
        params=read_params(params) if params.exists() else {},
        messages=messages,
        has_pitot=True,
    )


def run_signals(folder: Path) -> Signals:
    return _averaged(_blocks(folder / TRUTH))


def _blocks(path: Path) -> Iterator[dict[str, Array]]:
    for block in truth_blocks(path, _NEEDED):
        if not ((block["time_s"] >= 0) & (block["time_s"] <= MAX_DURATION_S)).all():
            raise InputError(
                f"{path}: not an Airpath truth table: a time is outside 0 to {MAX_DURATION_S} s"
            )
        yield block


def _averaged(blocks: Iterable[Mapping[str, Array]]) -> Signals:
    kept: dict[str, array[float]] = defaultdict(lambda: array("d"))
    for block in blocks:
        logged_s = block["time_s"]
        time_s = grid(logged_s.min(), logged_s.max())
        kept["time_s"].frombytes(time_s.tobytes())
        for name, values in on_grid(time_s, logged_s, _columns(block)).items():
            kept[name].frombytes(values.tobytes())
    if not kept:
        return Signals.of(np.zeros(0), {})
    # A block may share its last sample with the next one.
    logged_s = np.asarray(kept.pop("time_s"))
    time_s = grid(logged_s.min(), logged_s.max())
    columns = on_grid(time_s, logged_s, {name: np.asarray(kept.pop(name)) for name in list(kept)})
    return Signals.of(time_s, completed(time_s, columns))


def on_grid(time_s: Array, logged_s: Array, columns: dict[str, Array]) -> dict[str, Array]:
    """Empties `columns` as it goes, so that a long flight is not held twice."""
    attitude = np.transpose([columns.pop(name) for name in ATTITUDE])
    found = named(ATTITUDE, quaternions.resampled(time_s, logged_s, attitude))
    return found | {name: resample(time_s, logged_s, columns.pop(name)) for name in list(columns)}


def _columns(truth: Mapping[str, Array]) -> dict[str, Array]:
    lifting = (truth["hover_throttle"] > _ROTORS_OFF_THROTTLE) | (truth["assisting"] > 0)
    return {name: truth[name] for name in _SHARED if name not in ("time_s", *ANGLES)} | {
        **named(ATTITUDE, quaternions.from_euler(*(truth[name] for name in ANGLES))),
        "climb_m_s": -truth["v_down_m_s"],
        "rotors_on": lifting.astype(float),
    }
