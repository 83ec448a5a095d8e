"""The model's pack under a log's current. Each flight may start on another pack or charge."""

from math import nan

import numpy as np

from airpath.aircraft import Model
from airpath.aircraft.electrical import Battery
from airpath.calibration.pairs import Pair
from airpath.calibration.windows import Windows
from airpath.logs.series import RATE_HZ, Array, first_known, median
from airpath.physics.discharge import drain

# The samples in each step of the battery.
_STEP = 5
_KNEE, _KNEE_SAG = 0.1, 0.92


def wrong_pack(model: Model, windows: Windows) -> str | None:
    """A warning, if no state of the model's pack could give the log's voltage."""
    logged_v, full_v = median(windows.log.signals.voltage_v), model.battery.resting_v.at(1.0)
    if logged_v is None or not windows.shows_battery or 0.72 * full_v < logged_v < 1.06 * full_v:
        return None
    return f"the log's {logged_v:.1f} V is not from a {full_v:.1f} V battery: check battery.cells"


def first_charge(model: Model, windows: Windows) -> float:
    """From the voltage before the longest flight's take-off. Full, if the log has none."""
    signals, battery = windows.log.signals, model.battery
    flight = windows.flight[np.argmax(windows.time_s >= windows.log.arming_s)]
    before = windows.rows[np.argmax(windows.flight == flight)]
    sag_v = np.nan_to_num(signals.current_a) * battery.resistance_ohm
    resting_v = median((signals.voltage_v + sag_v)[before])
    if resting_v is None:
        return 1.0
    return max(0.0, float(np.interp(resting_v, battery.resting_v.y, battery.resting_v.x)))


def pack_voltage(model: Model, windows: Windows) -> Pair:
    """The terminal voltage, from the starting charge that suits each flight best."""
    resting_v, sag_v = _resting_and_sag_v(model, windows)
    return Pair(windows.mean(windows.log.signals.voltage_v), resting_v - sag_v)


def _resting_and_sag_v(model: Model, windows: Windows) -> Array:
    signals, battery = windows.log.signals, model.battery
    found, known = np.full((2, len(windows.rows)), nan), np.isfinite(signals.current_a)
    if wrong_pack(model, windows) or not (windows.shows_battery and known.any()):
        return found
    logged_v, current_a = windows.mean(signals.voltage_v), windows.mean(signals.current_a)
    # Charge is still drawn while nothing is logged.
    drawn_a = np.interp(signals.time_s, signals.time_s[known], signals.current_a[known])
    drawn_ah = np.cumsum(drawn_a) / RATE_HZ / 3600
    # The curve runs on past full, as a sensor that reads high would have it, and past the knee.
    inner = np.array([_KNEE, *(x for x in battery.resting_v.x if x > _KNEE + 0.01)])
    charges, volts = (
        np.r_[y[0] - 50 * (y[1] - y[0]), y, y[-1] + 5 * (y[-1] - y[-2])]
        for y in (inner, np.interp(inner, battery.resting_v.x, battery.resting_v.y))
    )
    # Below the knee the weakest cell gives out, which no curve for the whole pack shows.
    usable = np.isfinite(current_a) & (logged_v > _KNEE_SAG * volts[1])
    for flight in np.unique(windows.flight):
        if not (chosen := (windows.flight == flight) & usable).any():
            continue
        rows = windows.rows[chosen]
        first = rows[0, 0]
        used = (drawn_ah[rows].mean(axis=1) - drawn_ah[first]) / battery.capacity_ah
        sag_v = current_a[chosen] * battery.resistance_ohm
        rough = np.mean(np.interp(logged_v[chosen] + sag_v, volts, charges) + used)
        charge = min(max(float(rough), used[-1] + _KNEE), 1.0)
        each_v = _sag_v(battery, charge, drawn_a[first : rows[-1, -1] + 1])
        sag_v = first_known(each_v[rows - first].mean(axis=1), sag_v)
        start = np.mean(np.interp(logged_v[chosen] + sag_v, volts, charges) + used)
        found[:, chosen] = np.interp(start - used, charges, volts), sag_v
    return found


def _sag_v(battery: Battery, charge: float, current_a: Array) -> Array:
    """At each sample, as it builds and recovers."""
    steps_a = (
        np.pad(current_a, (0, -len(current_a) % _STEP), "edge").reshape(-1, _STEP).mean(axis=1)
    )
    drained = drain(battery, charge, np.full(len(steps_a), _STEP / RATE_HZ), current_a=steps_a)
    return np.repeat(drained.resting_v - drained.voltage_v, _STEP)


def logged_resistance_ohm(model: Model, windows: Windows) -> tuple[float, float] | None:
    """The pack's resistance and its standard error, from each sudden change of current."""
    signals, (resting_v, sag_v) = windows.log.signals, _resting_and_sag_v(model, windows)
    current_a, own_ohm = windows.mean(signals.current_a), model.battery.resistance_ohm
    # What the model's sag would be, were its resistance one ohm.
    felt_a = sag_v / own_ohm if own_ohm else current_a
    steps: Array = np.diff([windows.mean(signals.voltage_v) - resting_v, felt_a])
    step_v, step_a = steps[:, (np.diff(windows.flight) == 0) & np.isfinite(steps).all(axis=0)]
    if len(step_a) < 3 or np.abs(step_a).max() < 0.1 * np.nanmax(current_a):
        return None
    ohm = -(step_v @ step_a) / (step_a @ step_a)
    scatter = np.linalg.norm(step_a * (step_v + ohm * step_a)) / (step_a @ step_a)
    return float(ohm), float(scatter)
