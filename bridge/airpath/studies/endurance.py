"""Take off, and circle until the low-battery failsafe."""

from contextlib import suppress
from typing import Any

import numpy as np

from airpath.aircraft.battery import battery_specs
from airpath.aircraft.imported import needs_own_model
from airpath.aircraft.spec.imported import ImportedSpec
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.errors import InputError
from airpath.core.tabular import Tabular, figure
from airpath.flight.fly import Flight
from airpath.mission import Command
from airpath.predict import trim
from airpath.report.study import Chart, Trace
from airpath.studies.bench import Bench, Flown, Study, check_range, mishaps

_HEIGHT_M = 50.0
_LOW_CELL_V = 3.5
_USUAL_LOW_TIMER_S = 10.0
_SETTLE_S = 20.0
_DAY_S = 86_400.0
_LINES = (
    ("Loiter, min", "loiter_min", ".1f"),
    ("Whole flight, min", "flight_min", ".1f"),
    ("Speed, equivalent m/s", "eas_m_s", ".1f"),
    ("Power, W", "power_w", ".0f"),
    ("Current, A", "current_a", ".2f"),
    ("Charge at its start", "start_charge", ".3f"),
    ("Charge at its end", "end_charge", ".3f"),
    ("Air distance, km", "distance_km", ".1f"),
)


def endurance(bench: Bench, low_v: float | None = None, radius_m: float = 400.0) -> Study:
    """`low_v` is by default `BATT_LOW_VOLT`, or without that 3.5 V a cell."""
    check_range("the radius", radius_m, 10, 10_000)
    if isinstance(aircraft := bench.setup.aircraft, ImportedSpec):
        raise needs_own_model(aircraft.name, "the endurance study")
    bench.need_level_flight()
    if bench.model.battery_for(hovering=False):
        raise InputError("this study watches BATT_, so it needs monitor = 1 in [forward_battery]")
    params, pack = bench.setup.params, bench.model.battery
    if low_v is None:
        low_v = params.get("BATT_LOW_VOLT") or _LOW_CELL_V * battery_specs(aircraft)[0].cells
    empty_v, start_v = (pack.resting_v.at(charge) for charge in (0.0, bench.scenario.charge))
    if not empty_v < low_v < start_v:
        raise InputError(
            f"the failsafe's {low_v:g} V must lie between the empty battery's {empty_v:.1f} V "
            f"and the {start_v:.1f} V that it starts at"
        )
    timer_s = params.get("BATT_LOW_TIMER", _USUAL_LOW_TIMER_S)
    threshold_v = low_v

    def script(flight: Flight) -> None:
        flight.start_mission()
        if bench.has_ardupilot:
            # The critical failsafe comes first if it is set higher.
            flight.wait_message("Battery 1 is ", timeout_s=np.inf)
            return
        good_s = flight.time_s
        while flight.time_s <= good_s + timer_s:
            flight.advance()
            good_s = flight.time_s if flight.truth.voltage_v >= threshold_v else good_s

    circle = (Command.NAV_LOITER_UNLIM, 0, 2 * radius_m, _HEIGHT_M)
    flown = bench.fly(
        "endurance",
        script,
        mission=bench.write_mission(_HEIGHT_M, [circle], radius_m),
        # The flight ends at the failsafe, which is not to be taken for leaving the mission.
        set={"BATT_LOW_VOLT": low_v, "BATT_FS_LOW_ACT": 0, "BATT_FS_CRT_ACT": 0},
        time_limit_s=None if "time_limit_s" in bench.scenario.model_fields_set else _DAY_S,
    )
    figures = _measure(flown)
    predicted = _predict(bench, figures, low_v)
    judge = "ArduPilot's failsafe" if bench.has_ardupilot else f"{timer_s:g} s below the limit"
    text = mishaps([flown]) or [
        f"It circled {radius_m:g} m out at {_HEIGHT_M:g} m until {judge}, {low_v:g} V. The "
        "prediction is for straight flight at the same speed, from the same charge."
        if figures["loiter_min"]
        else f"The battery sagged below {low_v:g} V before the loiter had begun."
    ]
    rows = [
        (label, figure(figures[key], spec), figure(predicted.get(key), spec))
        for label, key, spec in _LINES
    ]
    minutes = flown.truth["time_s"] / 60
    limit = Trace("failsafe", minutes[[0, -1]], [low_v] * 2, "dashed")
    charts = [
        Chart(
            "Time (min)", "Battery (V)", [Trace("flown", minutes, flown.truth["voltage_v"]), limit]
        ),
        Chart("Time (min)", "Current (A)", [Trace("flown", minutes, flown.truth["current_a"])]),
    ]
    return bench.conclude(
        {"low_v": low_v, **figures, "predicted": predicted, "flights": [flown.summary()]},
        text,
        [Tabular(("Endurance", "Flown", "Predicted"), rows)],
        charts,
        passed=flown.ended_well and figures["loiter_min"] is not None,
    )


def _measure(flown: Flown) -> dict[str, Any]:
    """The loiter counts from when it is first on the wing and near its height."""
    figures: dict[str, Any] = dict.fromkeys(key for _, key, _ in _LINES)
    figures["flight_min"] = (flown.result.metrics["flight_time_s"] or 0.0) / 60
    truth = flown.truth
    on_wing_s = truth["time_s"][
        (truth["phase"] == "cruise") & (truth["height_m"] > 0.8 * _HEIGHT_M)
    ]
    if not len(on_wing_s) or on_wing_s[-1] < on_wing_s[0] + _SETTLE_S:
        return figures
    loiter, seconds = flown.between(on_wing_s[0], on_wing_s[-1]), on_wing_s[-1] - on_wing_s[0]
    return figures | {
        "loiter_min": seconds / 60,
        "eas_m_s": loiter["eas_m_s"].mean(),
        "density_kg_m3": loiter["density_kg_m3"].mean(),
        "power_w": (loiter["voltage_v"] * loiter["current_a"]).mean(),
        "current_a": loiter["current_a"].mean(),
        "start_charge": loiter["charge"][0],
        "end_charge": loiter["charge"][-1],
        "distance_km": loiter["tas_m_s"].mean() * seconds / 1000,
    }


def _predict(bench: Bench, flown: dict[str, Any], low_v: float) -> dict[str, float]:
    if flown["loiter_min"]:
        with suppress(trim.NoTrim):
            density_ratio = flown["density_kg_m3"] / SEA_LEVEL_DENSITY_KG_M3
            level = trim.cruise(bench.model, flown["eas_m_s"], density_ratio, flown["start_charge"])
            assert level.current_a and level.voltage_v and level.tas_m_s
            power_w = level.current_a * level.voltage_v
            seconds = trim.endurance_s(bench.model, power_w, flown["start_charge"], low_v)
            return {
                "loiter_min": seconds / 60,
                "power_w": power_w,
                "distance_km": level.tas_m_s * seconds / 1000,
            }
    return {}
