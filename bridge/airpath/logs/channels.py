"""Columns with the names of `truth.csv` as signals, for a run and for any other table.

Every flight ends by being read here, so rows are averaged a block at a time, and only the signals
themselves, 3 kB for each second flown, are ever held whole.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import fields

import numpy as np

from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.logs import quaternions
from airpath.logs.kinematics import completed, named
from airpath.logs.series import Array, grid, resample
from airpath.logs.table import ANGLES, ATTITUDE, Signals
from airpath.run.truth import COLUMNS

_SHARED = [field.name for field in fields(Signals) if field.name in (*COLUMNS, *ATTITUDE)]
NAMES = {name: [name] for name in (*_SHARED, "v_down_m_s", "eas_m_s", "assisting", "aileron_deg")}
"""The columns that are read, as `core.columns` takes them."""

_ROTORS_OFF_THROTTLE = 0.005
_LEAST_AIRSPEED_M_S = 5.0


def signals_of(blocks: Iterable[Mapping[str, Array]]) -> Signals:
    """Each block has the same columns, of which only `time_s` is needed."""
    kept: dict[str, array[float]] = defaultdict(lambda: array("d"))
    for block in blocks:
        logged_s = block["time_s"]
        time_s = grid(logged_s.min(), logged_s.max())
        kept["time_s"].frombytes(time_s.tobytes())
        for name, values in _on_grid(time_s, logged_s, _renamed(block)).items():
            kept[name].frombytes(values.tobytes())
    if not kept:
        return Signals.of(np.zeros(0), {})
    # A block may share its last sample with the next one.
    logged_s = np.asarray(kept.pop("time_s"))
    time_s = grid(logged_s.min(), logged_s.max())
    columns = _on_grid(time_s, logged_s, {name: np.asarray(kept.pop(name)) for name in list(kept)})
    return Signals.of(time_s, completed(time_s, columns))


def _renamed(block: Mapping[str, Array]) -> dict[str, Array]:
    columns = {name: block[name] for name in _SHARED if name in block and name != "time_s"}
    if set(ANGLES) <= set(columns):
        attitude = quaternions.from_euler(*(columns.pop(name) for name in ANGLES))
        if set(ATTITUDE) <= set(columns):
            given = np.transpose([columns[name] for name in ATTITUDE])
            attitude = np.where(np.isfinite(given).all(axis=1, keepdims=True), given, attitude)
        columns |= named(ATTITUDE, attitude)
    if "v_down_m_s" in block:
        columns["climb_m_s"] = -block["v_down_m_s"]
    if "hover_throttle" in block:
        lifting = (block["hover_throttle"] > _ROTORS_OFF_THROTTLE) | (block.get("assisting", 0) > 0)
        columns["rotors_on"] = lifting.astype(float)
    if "eas_m_s" in block and "tas_m_s" not in block and "density_kg_m3" in block:
        ratio = block["density_kg_m3"] / SEA_LEVEL_DENSITY_KG_M3
        columns["tas_m_s"] = block["eas_m_s"] / np.sqrt(ratio)
    elif "eas_m_s" in block and "tas_m_s" in block and "density_kg_m3" not in block:
        tas_m_s = np.where(block["tas_m_s"] > _LEAST_AIRSPEED_M_S, block["tas_m_s"], np.nan)
        columns["density_kg_m3"] = SEA_LEVEL_DENSITY_KG_M3 * (block["eas_m_s"] / tas_m_s) ** 2
    elif "eas_m_s" in block and "tas_m_s" not in block:
        columns.setdefault("ias_m_s", block["eas_m_s"])
    return columns


def _on_grid(time_s: Array, logged_s: Array, columns: dict[str, Array]) -> dict[str, Array]:
    """Empties `columns` as it goes, so that a long flight is not held twice."""
    found = {}
    if set(ATTITUDE) <= set(columns):
        attitude = np.transpose([columns.pop(name) for name in ATTITUDE])
        found = named(ATTITUDE, quaternions.resampled(time_s, logged_s, attitude))
    if "yaw_deg" in columns:
        yaw_deg = columns["yaw_deg"] = columns["yaw_deg"].copy()
        yaw_deg[np.isfinite(yaw_deg)] = np.unwrap(yaw_deg[np.isfinite(yaw_deg)], period=360)
    return found | {name: resample(time_s, logged_s, columns.pop(name)) for name in list(columns)}
