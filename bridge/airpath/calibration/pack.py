"""The model's pack under a log's current. Each flight may start on another pack or charge."""

from math import nan

import numpy as np

from airpath.aircraft import Model
from airpath.calibration.pairs import Pair
from airpath.calibration.windows import Windows
from airpath.logs.series import RATE_HZ, Array, median


def wrong_pack(model: Model, windows: Windows) -> str | None:
    """A warning, if no state of the model's pack could give the log's voltage."""
    logged_v, full_v = median(windows.log.signals.voltage_v), model.battery.resting_v.at(1.0)
    if logged_v is None or not windows.shows_battery or 0.72 * full_v < logged_v < 1.06 * full_v:
        return None
    return f"the log's {logged_v:.1f} V is not from a {full_v:.1f} V pack: check battery.cells"


def pack_voltage(model: Model, windows: Windows) -> Pair:
    """The terminal voltage, from the starting charge that suits each flight best."""
    signals, battery = windows.log.signals, model.battery
    logged_v, current_a = windows.mean(signals.voltage_v), windows.mean(signals.current_a)
    known = np.isfinite(signals.current_a)
    if wrong_pack(model, windows) or not (windows.shows_battery and known.any()):
        return Pair(logged_v, np.full(len(logged_v), nan))
    # Charge is still drawn while nothing is logged.
    drawn_a = np.interp(signals.time_s, signals.time_s[known], signals.current_a[known])
    used = windows.mean(np.cumsum(drawn_a)) / RATE_HZ / 3600 / battery.capacity_ah
    # The curve runs on past full, as a sensor that reads high would have it.
    x, y = battery.resting_v.x, battery.resting_v.y
    charges, volts = np.r_[x, x[-1] + 5 * (x[-1] - x[-2])], np.r_[y, y[-1] + 5 * (y[-1] - y[-2])]
    sag_v = current_a * battery.resistance_ohm
    start = np.interp(logged_v + sag_v, volts, charges) + used
    modelled_v = np.full(len(logged_v), nan)
    for flight in np.unique(windows.flight):
        rows = (windows.flight == flight) & np.isfinite(start)
        if rows.any():
            charge = start[rows].mean() - used[rows]
            modelled_v[rows] = np.interp(charge, charges, volts) - sag_v[rows]
    return Pair(logged_v, modelled_v)


def logged_resistance_ohm(model: Model, windows: Windows) -> tuple[float, float] | None:
    """The pack's resistance and its standard error, from each sudden change of current."""
    signals = windows.log.signals
    error_v, current_a = pack_voltage(model, windows).error, windows.mean(signals.current_a)
    steps: Array = np.diff([error_v, current_a])
    step_v, step_a = steps[:, (np.diff(windows.flight) == 0) & np.isfinite(steps).all(axis=0)]
    if len(step_a) < 3 or np.abs(step_a).max() < 0.2 * np.nanmax(current_a):
        return None
    extra_ohm = -(step_v @ step_a) / (step_a @ step_a)
    scatter = np.linalg.norm(step_a * (step_v + extra_ohm * step_a)) / (step_a @ step_a)
    return model.battery.resistance_ohm + float(extra_ohm), float(scatter)
