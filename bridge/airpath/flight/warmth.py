"""The batteries as a flight warmed them, for the prediction that is set beside it."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from airpath.aircraft import Model
from airpath.logs.measure import Stretch
from airpath.run.folder import TRUTH
from airpath.run.truth import truth_blocks


def as_flown(model: Model, run_dir: Path, stretches: Iterable[Stretch], kind: str) -> Model:
    """Each battery starts at its mean temperature over the measured stretches of that kind."""
    spans = [(one.start_s, one.end_s) for one in stretches if one.used and one.kind == kind]
    warmths = [battery.warmth for battery in model.batteries]
    if not spans or all(min(one.start_c, one.air_c) >= one.warmest_c for one in warmths):
        return model
    columns = [f"battery_{number}.temperature_c" for number in range(1, len(warmths) + 1)]
    rows = []
    for block in truth_blocks(run_dir / TRUTH, ["time_s", *columns]):
        time_s = block["time_s"]
        inside = np.any([(time_s >= start_s) & (time_s <= end_s) for start_s, end_s in spans], 0)
        rows.append(np.transpose([block[name][inside] for name in columns]))
    means_c = np.concatenate(rows).mean(axis=0).tolist()
    if not np.isfinite(means_c).all():  # Stock physics records none.
        return model
    batteries = tuple(
        replace(battery, warmth=replace(battery.warmth, start_c=mean_c))
        for battery, mean_c in zip(model.batteries, means_c, strict=True)
    )
    return replace(model, batteries=batteries)
