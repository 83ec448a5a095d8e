"""One voltage and one current from all of a log's battery monitors.

ArduPilot does not record how monitors are wired. Currents are added, unless a monitor's type or
its readings show that it repeats others or drives no motor.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from math import nan

import numpy as np

from airpath.core.errors import InputError
from airpath.logs.parameters import Params
from airpath.logs.series import Array, mean, median, smooth
from airpath.logs.table import Monitor

# Values of BATT_MONITOR.
_ESC, _SUM, _SYNTHETIC = 9, 10, 25
_FUEL_AND_GENERATORS = (11, 12, 17, 18, 24, 27)

# Two sensors on one bus differ by their calibration, but rise and fall together.
_SAME_VOLTAGE, _SAME_SAG = 0.05, 0.015
# A cruise motor swings by a tenth of the lift motors' power or more.
_MOTOR_POWER_SWING = 0.03
_SAME_CURRENT = 0.02
_LEAST_WEIGHT_A = 0.01


def prefix(number: int) -> str:
    """Of a monitor's parameters: `BATT`, `BATT2` to `BATT9`, then `BATTA` and on."""
    return "BATT" if number == 1 else f"BATT{np.base_repr(number, 36)}"


def choose_monitors(
    found: Sequence[Monitor], params: Params, wanted: Collection[int]
) -> tuple[list[Monitor], list[str]]:
    """The monitors that read anything, each marked if it is left out, and a warning about them."""
    live = {m.number: _cleaned(m, params) for m in found if (m.voltage_v > 1).any()}
    listed = ", ".join(map(str, live)) or "none"
    for number in set(wanted) - set(live):
        raise InputError(f"no battery {number}; its battery monitors are: {listed}")
    if wanted:
        reasons = {number: "was not chosen" for number in live if number not in wanted}
    else:
        reasons = _reasons(live, params)
    monitors = [replace(m, left_out=reasons.get(m.number, "")) for m in live.values()]
    used = [str(monitor.number) for monitor in counted(monitors)]
    warnings = []
    if len(live) > 1 and not wanted:
        what = f"battery {used[0]}" if len(used) == 1 else f"batteries {' + '.join(used)}"
        among = f" of {listed}" if reasons else ""
        why = "".join(f"; {number} {reason}" for number, reason in sorted(reasons.items()))
        warnings.append(f"read {what}{among}{why}; --battery chooses the monitors to add up")
    if any(monitor.resting for monitor in counted(monitors)):
        warnings.append(
            "the voltage is ArduPilot's estimate at rest (BATT_OPTIONS bit 6), so power and energy "
            "read high by the battery's sag; the flight's .BIN has the measured voltage"
        )
    return monitors, warnings


def counted(monitors: Sequence[Monitor]) -> list[Monitor]:
    return [monitor for monitor in monitors if not monitor.left_out]


def on_one_bus(monitors: Sequence[Monitor]) -> bool:
    return all(_same_bus(monitors[0], other) for other in monitors[1:])


def total(monitors: Sequence[Monitor]) -> dict[str, Array]:
    """Of separate batteries the voltage is weighted by current, so it is the working one's."""
    if not (used := counted(monitors)):
        return {}
    volts = np.array([monitor.voltage_v for monitor in used])
    amps = np.array(
        [m.current_a for m in used if np.isfinite(m.current_a).any()] or [nan * volts[0]]
    )
    if on_one_bus(used):
        return {"voltage_v": volts.mean(axis=0), "current_a": amps.sum(axis=0)}
    weights = np.fmax([monitor.current_a for monitor in used], _LEAST_WEIGHT_A)
    return {"voltage_v": np.average(volts, 0, weights), "current_a": amps.sum(axis=0)}


def _kind(monitor: Monitor, params: Params) -> float:
    return params.get(f"{prefix(monitor.number)}_MONITOR", 0)


def _cleaned(monitor: Monitor, params: Params) -> Monitor:
    # With no current sensor old firmware logs a steady zero; a synthetic one is only the throttle.
    measured = (monitor.current_a > 0).any() and _kind(monitor, params) != _SYNTHETIC
    return replace(
        monitor,
        voltage_v=np.where(monitor.voltage_v > 1, monitor.voltage_v, nan),
        current_a=monitor.current_a if measured else nan * monitor.current_a,
    )


def _reasons(live: Mapping[int, Monitor], params: Params) -> dict[int, str]:
    """Why each monitor that does not count is left out. One always stays."""
    reasons: dict[int, str] = {}

    def leave_out(monitor: Monitor, reason: str) -> None:
        if monitor.number not in reasons and len(reasons) < len(live) - 1:
            reasons[monitor.number] = reason

    def others(monitor: Monitor) -> list[Monitor]:
        return [m for m in live.values() if m.number not in (monitor.number, *reasons)]

    for monitor in live.values():
        if _kind(monitor, params) in _FUEL_AND_GENERATORS:
            leave_out(monitor, "is for fuel or a generator")
    for monitor in reversed(list(live.values())):
        if not np.isfinite(monitor.current_a).any():
            leave_out(monitor, "measures no current")
    for monitor in live.values():
        rest = others(monitor)
        if _kind(monitor, params) == _SUM:
            mask = int(params.get(f"{prefix(monitor.number)}_SUM_MASK", 0)) or -1 << monitor.number
            members = [m for m in rest if mask >> (m.number - 1) & 1]
            # Its voltage is a plain mean, so its members serve better, if all of them were logged.
            if _adds_up(monitor, members):
                leave_out(monitor, "is the sum of others")
            for member in members if monitor.number not in reasons else ():
                leave_out(member, f"is part of {monitor.number}")
        elif len(rest) > 1 and _adds_up(monitor, rest):
            leave_out(monitor, "is the sum of others")
    for monitor in live.values():
        rest = others(monitor)
        beside = [m for m in rest if _same_bus(m, monitor)]
        if _kind(monitor, params) == _ESC and _carry(beside, monitor):
            leave_out(monitor, "is ESC telemetry of a current that another measures")
        elif not beside and any(_swing_w(monitor) < _MOTOR_POWER_SWING * _swing_w(m) for m in rest):
            leave_out(monitor, "drives no motor")
    return reasons


def _same_bus(first: Monitor, second: Monitor) -> bool:
    ratio = smooth(first.voltage_v / second.voltage_v, 1.0)
    usual = median(ratio)
    if usual is None or abs(usual - 1) > _SAME_VOLTAGE:
        return False
    return bool(np.nanpercentile(np.abs(ratio - usual), 99) < _SAME_SAG)


def _adds_up(whole: Monitor, parts: Sequence[Monitor]) -> bool:
    rest_a = whole.current_a - sum(part.current_a for part in parts)
    return mean(np.abs(smooth(rest_a, 2.0))) < _SAME_CURRENT * mean(np.abs(whole.current_a))


def _carry(others: Sequence[Monitor], escs: Monitor) -> bool:
    """Whether the others show the ESCs' current too. ESCs' own sensors may be a third out."""
    busy = escs.current_a > np.fmax.reduce(escs.current_a) / 2
    carried_a = sum((other.current_a[busy] for other in others), np.zeros(busy.sum()))
    return mean(carried_a) > 0.6 * mean(escs.current_a[busy])


def _swing_w(monitor: Monitor) -> float:
    power_w = smooth(monitor.voltage_v * monitor.current_a, 1.0)
    return float(np.fmax.reduce(power_w) - np.fmin.reduce(power_w))
