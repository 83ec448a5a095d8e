"""A whole flight's energy: the log's, beside what the model would take along the same path."""

from dataclasses import dataclass
from math import nan
from typing import Any

import numpy as np

from airpath.aircraft import Model
from airpath.calibration.following import follow
from airpath.calibration.path import STEP, path_of
from airpath.calibration.windows import Windows
from airpath.logs.phases import energy_wh, rows_of
from airpath.logs.series import RATE_HZ, Array, Mask, runs, smooth

# Brief manoeuvres often ask for more than a model has.
_WORTH_A_WARNING = 0.2
_LONGEST_DELAY_S = 6
# A delay is believed if it leaves no more than this of the squared error.
_CLEARLY_BETTER = 0.7


@dataclass(frozen=True)
class FlightEnergy:
    """Arrays have a value for each of the log's samples."""

    flying: Mask
    log_w: Array
    model_w: Array
    warnings: list[str]

    @property
    def log_wh(self) -> float | None:
        return energy_wh(self.log_w[self.flying])

    @property
    def model_wh(self) -> float | None:
        return energy_wh(self.model_w[self.flying])

    def summary(self) -> dict[str, Any]:
        seconds = int(self.flying.sum()) / RATE_HZ
        return {"log_wh": self.log_wh, "model_wh": self.model_wh, "seconds": seconds}


def flight_energy(model: Model, windows: Windows) -> FlightEnergy:
    signals = windows.log.signals
    flying = rows_of(signals, (phase for phase in windows.measured.phases if phase.flight))
    steps = [
        np.minimum(np.arange(rows.start, rows.stop, STEP)[:, None] + np.arange(STEP), rows.stop - 1)
        for rows in runs(flying)
    ]
    rows, model_w, warnings = np.concatenate(steps), np.full(len(flying), nan), []
    path = path_of(model, windows, rows)
    followed = follow(model, path, windows.mass_kg(model))
    model_w[rows] = followed.power_w[:, None]
    if not path.known.any():
        warnings.append("the log lacks a track or a height, so its energy cannot be predicted")
    elif (share := followed.falls_short.mean()) > _WORTH_A_WARNING:
        warnings.append(
            f"{model.name} lacks the lift or the thrust to follow {share:.0%} of the flight, "
            "so its energy reads low"
        )
    return FlightEnergy(flying, signals.voltage_v * signals.current_a, model_w, warnings)


def on_one_clock(model: Model, windows: Windows) -> tuple[Windows, list[str]]:
    """A table that was joined from several messages may have its battery some seconds out."""
    signals = windows.log.signals
    if windows.log.kind != "csv" or not windows.aloft.any():
        return windows, []
    energy = flight_energy(model, windows)
    model_w = smooth(np.where(energy.flying, energy.model_w, 0.0), 2.0)

    def earlier(values: Array, by_s: float) -> Array:
        return np.interp(signals.time_s + by_s, signals.time_s, values)

    def misfit(delay_s: float) -> float:
        log_w = smooth(earlier(energy.log_w, delay_s), 2.0)
        known = np.isfinite(log_w + model_w)
        return float(1 - np.corrcoef(log_w[known], model_w[known])[0, 1] ** 2)

    with np.errstate(invalid="ignore", divide="ignore"):
        if not np.isfinite(energy.log_w + energy.model_w).sum() > 10 * RATE_HZ:
            return windows, []
        delay_s = min(np.arange(-2 * _LONGEST_DELAY_S, 2 * _LONGEST_DELAY_S + 1) / 2, key=misfit)
        if abs(delay_s) < 1 or not misfit(delay_s) < _CLEARLY_BETTER * misfit(0.0):
            return windows, []
    moved = {name: earlier(getattr(signals, name), delay_s) for name in ("voltage_v", "current_a")}
    way = "after" if delay_s > 0 else "before"
    return windows.having(**moved), [
        f"the battery's readings come {abs(delay_s):g} s {way} the path's, and are moved to match"
    ]
