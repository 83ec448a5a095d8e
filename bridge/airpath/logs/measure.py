"""Hover and cruise figures from any flight, simulated or real."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from airpath.core.steady import Cruise, Hover
from airpath.logs.airspeed import MeanWind, air_data, equivalent
from airpath.logs.phases import Period, find_phases, rows_of, wing_borne
from airpath.logs.series import Array, Mask, duration_s, first_known, mean, median, runs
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
    ground_speed_m_s: float | None = None


@dataclass(frozen=True)
class Rotor:
    """One lift motor's medians in the hover."""

    motor: int
    duty: float | None
    rpm: float | None


@dataclass(frozen=True)
class Measured:
    hover: Hover
    cruise: Cruise
    phases: Sequence[Period]
    stretches: Sequence[Stretch]
    warnings: Sequence[str]
    wind: MeanWind | None = None
    rotors: Sequence[Rotor] = ()


def measure(log: FlightLog) -> Measured:
    """Split a log into phases, and take medians over its steady hover and cruise."""
    signals = log.signals
    phases = find_phases(signals)
    warnings = list(log.warnings)
    if all(phase.name == "ground" for phase in phases):
        why = "" if np.isfinite(signals.height_m).any() else ": it has no height or climb rate"
        return Measured(Hover(), Cruise(), phases, [], [*warnings, f"the log shows no flight{why}"])
    air = air_data(log, phases)
    warnings += filter(None, [air.pitot_fault, *_oddities(log, phases)])
    stretches: list[Stretch] = []
    used = {kind: np.zeros(len(signals.time_s), bool) for kind in ("hover", "cruise")}
    for kind in ("hover", "cruise"):
        found, why = _steadiest(signals, phases, kind)
        if not found and _could(log, phases, kind):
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
                    median(signals.ground_speed_m_s[rows]),
                )
            )
    stretches.sort(key=lambda stretch: stretch.start_s)
    hover = _hover(signals, used["hover"])
    cruise = _cruise(signals, used["cruise"], first_known(signals.tas_m_s, air.gps_tas_m_s))
    cruise = replace(cruise, alpha_deg=None) if log.vehicle == "copter" else cruise
    if log.kind != "run":
        warnings += _missing(log, cruise)
    rotors = _rotors(log, used["hover"]) if used["hover"].any() else []
    return Measured(hover, cruise, phases, stretches, warnings, air.wind, rotors)


def _could(log: FlightLog, phases: Sequence[Period], kind: Kind) -> bool:
    """A plane is not expected to hover, nor a multirotor that only hovered to cruise."""
    if kind == "hover":
        return any(phase.on_rotors for phase in phases)
    return log.vehicle != "copter" or any(phase.name == "cruise" for phase in phases)


def _oddities(log: FlightLog, phases: Sequence[Period]) -> list[str]:
    notes = []
    throttle = log.signals.throttle[rows_of(log.signals, filter(wing_borne, phases))]
    if len(throttle) and (share := np.mean(throttle > FULL_THROTTLE)) > 0.3:
        notes.append(f"the throttle is saturated for {share:.0%} of wing-borne flight: not trim")
    flying = rows_of(log.signals, (phase for phase in phases if phase.flight))
    if lost := runs(flying & (log.signals.in_gap > 0)):
        seconds = sum(map(duration_s, lost))
        notes.append(f"the log has {len(lost)} gap(s) in flight, of {seconds:.0f} s in all")
    if log.kind != "run" and phases[-1].flight:
        notes.append("the log ends in the air")
    return notes


def _missing(log: FlightLog, cruise: Cruise) -> list[str]:
    signals = log.signals
    wanted = {
        "air density" if log.kind == "csv" else "air pressure": signals.density_kg_m3,
        "attitude": signals.pitch_deg,
        "battery voltage": signals.voltage_v,
        "battery current": signals.current_a,
    }
    if log.vehicle != "copter":
        servo = "pitch servo output" + (" that its parameters identify" * (log.kind != "csv"))
        wanted["airspeed"] = first_known(signals.ias_m_s, signals.tas_m_s)
        wanted["forward throttle"] = signals.throttle
        wanted[servo] = first_known(signals.elevon_us, signals.elevon_deg)
    notes = [f"the log has no {label}" for label, x in wanted.items() if not np.isfinite(x).any()]
    if log.vehicle == "copter":
        return notes
    if log.has_pitot is False and cruise.ias_m_s is not None:
        notes.append("the log has no airspeed sensor: its airspeed is the autopilot's estimate")
    if cruise.pitch_deg is not None and cruise.tas_m_s is None:
        notes.append("no true or equivalent airspeed: finding the wind needs legs on two headings")
    wiring = ("Q_ENABLE", "SERVO5_FUNCTION", "RC5_FUNCTION")
    if log.kind != "csv" and not any(name in log.params for name in wiring):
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
    speeds = [
        mean(first_known(signals.ias_m_s[rows], signals.ground_speed_m_s[rows])) for rows in found
    ]
    groups = [
        [
            rows
            for rows, v in zip(found, speeds, strict=True)
            if not abs(v - centre) > SAME_SPEED_M_S
        ]
        for centre in speeds
    ]
    return max(groups, key=lambda group: sum(map(duration_s, group)), default=[])


def _rotors(log: FlightLog, rows: Mask) -> list[Rotor]:
    rpms = [median(rpm[rows]) for rpm in log.rotor_rpm] or [None] * len(log.rotor_duties)
    pairs = enumerate(zip(log.rotor_duties, rpms, strict=True), 1)
    return [Rotor(motor, median(duty[rows]), rpm) for motor, (duty, rpm) in pairs]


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
