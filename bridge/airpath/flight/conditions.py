"""The conditions of a flight's steady stretches, for the prediction beside them."""

from collections.abc import Iterable
from dataclasses import replace
from math import nan, sqrt
from pathlib import Path

import numpy as np

from airpath.aircraft import Model
from airpath.logs.measure import Stretch
from airpath.run.folder import TRUTH
from airpath.run.truth import truth_blocks

_STILL_M_S = 0.5


def means_over(
    run_dir: Path, stretches: Iterable[Stretch], kind: str, columns: list[str]
) -> list[float]:
    """Of the truth's columns, over the measured stretches of that kind. NaN where unknown."""
    spans = [(one.start_s, one.end_s) for one in stretches if one.used and one.kind == kind]
    if not spans:
        return [nan] * len(columns)
    rows = []
    for block in truth_blocks(run_dir / TRUTH, ["time_s", *columns]):
        time_s = block["time_s"]
        inside = np.any([(time_s >= start_s) & (time_s <= end_s) for start_s, end_s in spans], 0)
        rows.append(np.transpose([block[name][inside] for name in columns]))
    return [float(mean) for mean in np.concatenate(rows).mean(axis=0)]


def hover_airspeed_m_s(run_dir: Path, stretches: Iterable[Stretch]) -> float:
    """The level wind that the rotors felt, which lowers their power."""
    tas_m_s, sink_m_s = means_over(run_dir, stretches, "hover", ["tas_m_s", "v_down_m_s"])
    level_squared = tas_m_s**2 - sink_m_s**2
    return sqrt(level_squared) if level_squared > _STILL_M_S**2 else 0.0


def as_flown(model: Model, run_dir: Path, stretches: Iterable[Stretch], kind: str) -> Model:
    """Each battery starts at its mean temperature over the measured stretches of that kind."""
    warmths = [battery.warmth for battery in model.batteries]
    if all(min(one.start_c, one.air_c) >= one.warmest_c for one in warmths):
        return model
    columns = [f"battery_{number}.temperature_c" for number in range(1, len(warmths) + 1)]
    means_c = means_over(run_dir, stretches, kind, columns)
    if not np.isfinite(means_c).all():  # Stock physics records none.
        return model
    batteries = tuple(
        replace(battery, warmth=replace(battery.warmth, start_c=mean_c))
        for battery, mean_c in zip(model.batteries, means_c, strict=True)
    )
    return replace(model, batteries=batteries)
