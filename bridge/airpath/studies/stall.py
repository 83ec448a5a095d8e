"""The stall probe: hold the height while the speed bleeds away, until the lift stops rising.

The stall speed is the one at which the most lift flown would carry the weight, as in
14 CFR 25.103. Lift comes from the path's curvature, so nothing is taken from the wing's tables.
"""

from math import degrees, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from airpath.aircraft import Model
from airpath.aircraft.imported import ImportedModel, needs_own_model
from airpath.aircraft.stall import trimmed_lift
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.tabular import Tabular, figure
from airpath.core.units import GRAVITY_M_S2
from airpath.flight.fly import Flight
from airpath.predict import trim
from airpath.report.study import Chart, Trace
from airpath.run.truth import TICK_HZ
from airpath.studies.bench import (
    Bench,
    Columns,
    Study,
    check_range,
    mishaps,
    reach_cruise,
)

_HEIGHT_M = 60.0
_GIVE_UP_SINK_M = 15.0
_PITCH_LIMIT_DEG = 45.0
# What would otherwise keep ArduPilot from stalling.
_UNGUARDED = {"STALL_PREVENTION": 0, "STAB_PITCH_DOWN": 0, "PTCH_LIM_MAX_DEG": _PITCH_LIMIT_DEG}
_NO_ASSIST = {"Q_ASSIST_SPEED": -1, "Q_ASSIST_ALT": 0, "Q_ASSIST_ANGLE": 0}
_LINES = (
    ("Stall speed at 1 g, equivalent m/s", "stall_eas_m_s", ".2f"),
    ("Maximum lift coefficient", "cl_max", ".3f"),
    ("Angle of attack there, deg", "alpha_deg", ".1f"),
    ("Elevator/elevon up there, deg", "elevon_deg", ".1f"),
    ("Speed there, equivalent m/s", "eas_m_s", ".2f"),
    ("Speed there, indicated m/s", "ias_m_s", ".2f"),
    ("Load factor there", "load_factor", ".2f"),
    ("Deceleration before it, m/s2", "deceleration_m_s2", ".2f"),
)


def stall(bench: Bench, deceleration_m_s2: float = 0.5) -> Study:
    check_range("the deceleration", deceleration_m_s2, 0.05, 3)
    if isinstance(bench.model, ImportedModel):
        raise needs_own_model(bench.model.name, "the stall study")
    bench.need_level_flight()
    bench.refuse_stock("does not report thrust")
    bench.need_ardupilot("the built-in pilot gives up height rather than stall")
    bench.calm_the_air()
    model, steady = bench.model, trim.stall(bench.model)
    predicted = {
        "stall_eas_m_s": steady.eas_m_s,
        "cl_max": steady.cl_max,
        "alpha_deg": degrees(steady.alpha_rad),
        "elevon_deg": degrees(steady.elevator_rad),
    }
    entry_s: list[float] = []

    def script(flight: Flight) -> None:
        reach_cruise(flight, _HEIGHT_M, settle_s=15)
        for name, value in (_UNGUARDED | (_NO_ASSIST if model.lift else {})).items():
            flight.set_param(name, value)
        probe = _Probe(flight, deceleration_m_s2)
        entry_s.append(flight.time_s)
        probe.fly(past_alpha_deg=predicted["alpha_deg"] + 5)

    flown = bench.fly("stall", script, mission=bench.write_mission(_HEIGHT_M))
    figures: dict[str, Any] = dict.fromkeys([*(key for _, key, _ in _LINES), "limited_by"])
    text, charts = mishaps([flown]), []
    if entry_s and flown.result.sim_time_s > entry_s[0] + 1:
        truth = flown.between(entry_s[0], np.inf)
        lift = lift_coefficient(model, truth)
        figures = _at_most_lift(model, truth, lift)
        text.append(_VERDICTS[figures["limited_by"]])
        charts = _charts(model, truth, lift, steady.eas_m_s)
    rows = [
        (label, figure(figures[key], spec), figure(predicted.get(key), spec))
        for label, key, spec in _LINES
    ]
    return bench.conclude(
        {**figures, "predicted": predicted, "flights": [flown.summary()]},
        text,
        [Tabular(("Stall", "Flown", "Steady prediction"), rows)],
        charts,
        passed=flown.ended_well and figures["limited_by"] is not None,
    )


_VERDICTS = {
    "wing": "The wing stalled: its lift fell while the angle of attack went on rising.",
    "control": "The wing did not stall: the pitch control could not raise the angle of attack "
    "further, so this is the least speed that the controls hold.",
}


class _Probe:
    """A test pilot on the sticks in FBWA: pitch holds the height, throttle the deceleration."""

    def __init__(self, flight: Flight, deceleration_m_s2: float) -> None:
        self._flight, self._deceleration_m_s2 = flight, deceleration_m_s2
        self._stick = {
            name: flight.get_param(name)
            for name in (
                *(f"RC{number}_{end}" for number in (2, 3) for end in ("MIN", "MAX", "REVERSED")),
                *("RC2_TRIM", "RC2_DZ", "PTCH_TRIM_DEG", "PTCH_LIM_MIN_DEG"),
            )
        }

    def fly(self, past_alpha_deg: float) -> None:
        flight, dt_s = self._flight, 1 / TICK_HZ
        entry = truth = flight.truth
        throttle, pitch_trim_deg = entry.throttle, 0.0
        self._hold(entry.pitch_deg, throttle)
        flight.set_mode("FBWA")
        while (
            truth.alpha_deg < past_alpha_deg
            and truth.height_m > entry.height_m - _GIVE_UP_SINK_M
            and abs(truth.roll_deg) < 60
            # A slippery aircraft slows less than it is asked to, with the throttle shut.
            and truth.time_s < entry.time_s + 60 + entry.eas_m_s / self._deceleration_m_s2
        ):
            wanted_m_s = entry.eas_m_s - self._deceleration_m_s2 * (truth.time_s - entry.time_s)
            speed_error_m_s = wanted_m_s - truth.eas_m_s
            throttle = min(max(throttle + 0.05 * speed_error_m_s * dt_s, 0.0), 1.0)
            climb_error_m_s = 0.3 * (entry.height_m - truth.height_m) + truth.v_down_m_s
            path_error_deg = degrees(climb_error_m_s / truth.tas_m_s)
            pitch_trim_deg += 0.6 * path_error_deg * dt_s
            # Level flight needs an angle of attack that grows as one over the speed squared.
            level_deg = entry.pitch_deg * (entry.eas_m_s / truth.eas_m_s) ** 2
            self._hold(
                level_deg + pitch_trim_deg + 0.8 * path_error_deg, throttle + 0.15 * speed_error_m_s
            )
            flight.advance()
            truth = flight.truth

    def _hold(self, pitch_deg: float, throttle: float) -> None:
        stick = self._stick
        pitch_deg -= stick["PTCH_TRIM_DEG"]
        pull = pitch_deg / (_PITCH_LIMIT_DEG if pitch_deg > 0 else -stick["PTCH_LIM_MIN_DEG"])
        pull = min(max(-pull if stick["RC2_REVERSED"] else pull, -1.0), 1.0)
        near_us = stick["RC2_TRIM"] + np.sign(pull) * stick["RC2_DZ"]
        far_us = stick["RC2_MAX" if pull > 0 else "RC2_MIN"]
        push = min(max(1 - throttle if stick["RC3_REVERSED"] else throttle, 0.0), 1.0)
        self._flight.set_sticks(
            pitch=round(near_us + abs(pull) * (far_us - near_us)),
            throttle=round(stick["RC3_MIN"] + push * (stick["RC3_MAX"] - stick["RC3_MIN"])),
        )


def lift_coefficient(model: Model, truth: Columns) -> NDArray[np.float64]:
    """From the acceleration across the path, less the thrust's share. The air must be still."""
    velocity = np.column_stack([truth[f"v_{axis}_m_s"] for axis in ("north", "east", "down")])
    force_n = model.mass_kg * (np.gradient(velocity, 1 / TICK_HZ, axis=0) - (0, 0, GRAVITY_M_S2))
    across_n = np.linalg.norm(np.cross(force_n, velocity), axis=1) / np.linalg.norm(
        velocity, axis=1
    )
    lift_n = across_n - truth["pusher_thrust_n"] * np.sin(np.radians(truth["alpha_deg"]))
    pressure_pa = 0.5 * SEA_LEVEL_DENSITY_KG_M3 * truth["eas_m_s"] ** 2
    return np.asarray(lift_n / (pressure_pa * model.wing.area_m2))


def _at_most_lift(model: Model, truth: Columns, lift: NDArray[np.float64]) -> dict[str, Any]:
    peak = int(np.argmax(lift))
    at = {
        name: float(truth[name][peak]) for name in ("alpha_deg", "elevon_deg", "eas_m_s", "ias_m_s")
    }
    loading = model.weight_n / (0.5 * SEA_LEVEL_DENSITY_KG_M3 * model.wing.area_m2)
    stall_m_s, before = sqrt(loading / lift[peak]), max(peak - 3 * TICK_HZ, 0)
    slowed_m_s = float(truth["eas_m_s"][before]) - at["eas_m_s"]
    broke = truth["alpha_deg"][peak:].max() > at["alpha_deg"] + 1
    return {
        "stall_eas_m_s": stall_m_s,
        "cl_max": float(lift[peak]),
        **at,
        "load_factor": (at["eas_m_s"] / stall_m_s) ** 2,
        "deceleration_m_s2": slowed_m_s * TICK_HZ / max(peak - before, 1),
        "limited_by": "wing" if broke else "control",
    }


def _charts(
    model: Model, truth: Columns, lift: NDArray[np.float64], stall_m_s: float
) -> list[Chart]:
    time_s, alpha_deg = truth["time_s"] - truth["time_s"][0], truth["alpha_deg"]
    sweep_deg = np.linspace(alpha_deg.min(), alpha_deg.max(), 100)
    steady = [trimmed_lift(model, alpha_rad)[0] for alpha_rad in np.radians(sweep_deg)]
    since = "Time since the probe began (s)"
    return [
        Chart(
            "Angle of attack (deg)",
            "Lift coefficient",
            [Trace("flown", alpha_deg, lift), Trace("predicted", sweep_deg, steady, "dashed")],
        ),
        Chart(
            since,
            "Airspeed (m/s)",
            [
                Trace("flown", time_s, truth["eas_m_s"]),
                Trace("indicated", time_s, truth["ias_m_s"]),
                Trace("predicted", time_s[[0, -1]], [stall_m_s] * 2, "dashed"),
            ],
        ),
        Chart(since, "Angle of attack (deg)", [Trace("flown", time_s, alpha_deg)]),
        Chart(since, "Height (m)", [Trace("flown", time_s, truth["height_m"])]),
    ]
