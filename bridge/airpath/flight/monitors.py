"""A flight with two batteries. Only the native plugin can feed ArduPilot's second monitor."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from airpath.aircraft import Model
from airpath.logs import measure, read_log
from airpath.logs.measure import Measured
from airpath.logs.run import signals_by_battery

ONE_MONITOR = (
    "both batteries are simulated, but ArduPilot sees only the one on BATT_, so no BATT2_ "
    "failsafe can fire; --physics native gives it both"
)
_SCRIPTING_MONITOR = 29


def with_second_monitor(model: Model, params: Mapping[str, float]) -> dict[str, float]:
    return {
        "BATT2_CAPACITY": round(1000 * model.batteries[1].capacity_ah),
        "Q_M_BAT_IDX": model.battery_for(hovering=True),
        "FWD_BAT_IDX": model.battery_for(hovering=False),
        **params,
        "BATT2_MONITOR": _SCRIPTING_MONITOR,
    }


def measure_run(run_dir: Path, model: Model) -> Measured:
    """Hover and cruise, each with the readings of the battery that drives it."""
    log = read_log(run_dir)
    if not log.monitors:
        return measure(log)
    each = [measure(replace(log, signals=signals)) for signals in signals_by_battery(run_dir)]
    lift, forward = (each[model.battery_for(hovering)] for hovering in (True, False))
    return replace(lift, cruise=forward.cruise)
