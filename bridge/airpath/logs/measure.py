"""Hover and cruise figures from any flight, simulated or real."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from airpath.core.steady import Cruise, Hover
from airpath.logs.airspeed import air_data, equivalent
from airpath.logs.phases import Period, find_phases, rows_of, wing_borne
from airpath.logs.series import Array, Mask, duration_s, first_known, mean, median
from airpath.logs.steady import (
    CALM,
    FULL_THROTTLE,
    ROUGH,
    SLOW_DESCENT,
    Kind,
    slow_descent_rows,
    steady_rows,
)
from airpath.logs.table import FlightLog, Signals

SAME_SPEED_M_S = 1.0


@dataclass(frozen=True)
class Stretch:
    kind: Kind
    start_s: float
    end_s: float
    ias_m_s: float | None
    used: bool
    """Whether it went into the figures. Cruise is reported at the speed that was held longest."""
    why: str


@dataclass(frozen=True)
class Measured:
    hover: Hover
    cruise: Cruise
    phases: Sequence[Period]
    stretches: Sequence[Stretch]
    warnings: Sequence[str]


def measure(log: FlightLog) -> Measured:
    """Split a log into phases, and take medians over its steady hover and cruise."""
    signals = log.signals
    phases = find_phases(signals)
    warnings = list(log.warnings)
    if all(phase.name == "ground" for phase in phases):
        return Measured(Hover(), Cruise(), phases, [], [*warnings, "the log shows no flight"])
    air = air_data(log, phases)
    warnings += filter(None, [air.pitot_fault, *_oddities(log, phases)])
    stretches: list[Stretch] = []
    used = {kind: np.zeros(len(signals.time_s), bool) for kind in ("hover", "cruise")}
    for kind in ("hover", "cruise"):
        found, why = _steadiest(signals, phases, kind)
        if not found:
            warnings.append(f"no steady {kind}: {why}")
        chosen = found if kind == "hover" else _at_main_speed(signals, found)
        for rows in found:
            used[kind][rows] = rows in chosen
            start_s = float(signals.time_s[rows.start])
            stretches.append(
                Stretch(
                    kind,
                    start_s,
                    round(start_s + duration_s(rows), 3),
                    median(signals.ias_m_s[rows]) if kind == "cruise" else None,
                    rows in chosen,
                    why if rows in chosen else "steady, but not at the speed held longest",
                )
            )
    stretches.sort(key=lambda stretch: stretch.start_s)
    hover = _hover(signals, used["hover"])
    cruise = _cruise(signals, used["cruise"], first_known(signals.tas_m_s, air.gps_tas_m_s))
    if log.kind != "run":
        warnings += _missing(log, cruise)
    return Measured(hover, cruise, phases, stretches, warnings)


def _oddities(log: FlightLog, phases: Sequence[Period]) -> list[str]:
    notes = []
    throttle = log.signals.throttle[rows_of(log.signals, filter(wing_borne, phases))]
    if len(throttle) and (share := np.mean(throttle > FULL_THROTTLE)) > 0.3:
        notes.append(f"the throttle is saturated for {share:.0%} of wing-borne flight: not trim")
    if log.kind != "run" and phases[-1].flight:
        notes.append("the log ends in the air")
    return notes


def _missing(log: FlightLog, cruise: Cruise) -> list[str]:
    signals = log.signals
    absent = [
        label
        for label, values in (
            ("airspeed", signals.ias_m_s),
            ("air pressure", signals.density_kg_m3),
            ("attitude", signals.pitch_deg),
            ("battery voltage", signals.voltage_v),
            ("battery current", signals.current_a),
            ("forward throttle", signals.throttle),
            ("pitch servo output that its parameters identify", signals.elevon_us),
        )
        if not np.isfinite(values).any()
    ]
    notes = [f"the log has no {label}" for label in absent]
    if log.has_pitot is False and cruise.ias_m_s is not None:
        notes.append("the log has no airspeed sensor: its airspeed is the autopilot's estimate")
    if cruise.pitch_deg is not None and cruise.tas_m_s is None:
        notes.append("no true or equivalent airspeed: finding the wind needs legs on two headings")
    if not any(name in log.params for name in ("Q_ENABLE", "SERVO5_FUNCTION", "RC5_FUNCTION")):
        notes.append("the log lacks the parameters that would show whether it has lift rotors")
    return notes


def _steadiest(signals: Signals, phases: Sequence[Period], kind: Kind) -> tuple[list[slice], str]:
    """The calm limits leave out the last of each transient, but find nothing in turbulence."""
    rough, why_none = steady_rows(signals, phases, kind, ROUGH)
    calm, _ = steady_rows(signals, phases, kind, CALM)
    if not rough and kind == "hover" and (sinking := slow_descent_rows(signals, phases)):
        return sinking, SLOW_DESCENT
    if not rough:
        return [], why_none
    if sum(map(duration_s, calm)) >= 0.3 * sum(map(duration_s, rough)):
        return calm, CALM.describe(kind)
    return rough, ROUGH.describe(kind)


def _at_main_speed(signals: Signals, found: list[slice]) -> list[slice]:
    speeds = [mean(signals.ias_m_s[rows]) for rows in found]
    groups = [
        [
            rows
            for rows, v in zip(found, speeds, strict=True)
            if not abs(v - centre) > SAME_SPEED_M_S
        ]
        for centre in speeds
    ]
    return max(groups, key=lambda group: sum(map(duration_s, group)), default=[])


def _hover(signals: Signals, rows: Mask) -> Hover:
    return Hover(
        throttle=median(signals.hover_throttle[rows]),
        climb_m_s=median(signals.climb_m_s[rows]),
        current_a=median(signals.current_a[rows]),
        voltage_v=median(signals.voltage_v[rows]),
        charge=median(signals.charge[rows]),
        density_kg_m3=median(signals.density_kg_m3[rows]),
    )


def _cruise(signals: Signals, rows: Mask, tas_m_s: Array) -> Cruise:
    speed_m_s = np.maximum(first_known(tas_m_s, signals.ias_m_s)[rows], 1.0)
    path_deg = np.degrees(np.arctan2(signals.climb_m_s[rows], speed_m_s))
    return Cruise(
        eas_m_s=median(equivalent(signals, tas_m_s)[rows]),
        ias_m_s=median(signals.ias_m_s[rows]),
        tas_m_s=median(tas_m_s[rows]),
        alpha_deg=median(first_known(signals.alpha_deg[rows], signals.pitch_deg[rows] - path_deg)),
        pitch_deg=median(signals.pitch_deg[rows]),
        elevon_deg=median(signals.elevon_deg[rows]),
        servo_trim_us=median(signals.elevon_us[rows]),
        throttle=median(signals.throttle[rows]),
        current_a=median(signals.current_a[rows]),
        voltage_v=median(signals.voltage_v[rows]),
        charge=median(signals.charge[rows]),
        density_kg_m3=median(signals.density_kg_m3[rows]),
    )
