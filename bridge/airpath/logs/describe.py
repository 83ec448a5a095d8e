"""A measured log as JSON and as tables."""

from typing import Any

from airpath.core.tabular import MISSING, Tabular, figure
from airpath.logs.measure import Measured
from airpath.logs.table import FlightLog

_FIGURES = (
    ("Indicated airspeed, m/s", "ias_m_s", ".1f"),
    ("Equivalent airspeed, m/s", "eas_m_s", ".1f"),
    ("True airspeed, m/s", "tas_m_s", ".1f"),
    ("Angle of attack, deg", "alpha_deg", ".1f"),
    ("Climb, m/s", "climb_m_s", "z.2f"),
    ("Pitch, deg", "pitch_deg", ".1f"),
    ("Pitch servo, us", "servo_trim_us", ".0f"),
    ("Throttle", "throttle", ".3f"),
    ("Current, A", "current_a", ".1f"),
    ("Voltage, V", "voltage_v", ".1f"),
    ("Air density, kg/m3", "density_kg_m3", ".3f"),
)


def summary(log: FlightLog, measured: Measured) -> dict[str, Any]:
    return {
        "file": log.path,
        "kind": log.kind,
        "simulated": log.simulated,
        "origin": log.origin,
        "firmware": log.firmware,
        "flights": max((phase.flight or 0 for phase in measured.phases), default=0),
        "hover": measured.hover,
        "cruise": measured.cruise,
        "phases": measured.phases,
        "stretches": measured.stretches,
        "warnings": measured.warnings,
    }


def heading(log: FlightLog) -> str:
    firmware = log.firmware or ("no firmware" if log.kind == "run" else "firmware unknown")
    return f"{log.path.name}: {firmware}; {'simulated' if log.simulated else 'real'} ({log.origin})"


def phase_table(measured: Measured) -> Tabular:
    rows = [
        (
            str(phase.flight or MISSING),
            phase.phase,
            "" if phase.name == phase.phase else phase.name,
            "" if phase.flight is None else "rotors" if phase.on_rotors else "wing",
            figure(phase.start_s, ".1f"),
            figure(phase.end_s - phase.start_s, ".1f"),
            figure(phase.energy_wh),
        )
        for phase in measured.phases
    ]
    columns = ("Flight", "Phase", "Doing", "On", "From, s", "For, s", "Energy, Wh")
    return Tabular(columns, rows, "Phases")


def stretch_table(measured: Measured) -> Tabular:
    rows = [
        (
            stretch.kind,
            figure(stretch.start_s, ".1f"),
            figure(stretch.end_s - stretch.start_s, ".1f"),
            figure(stretch.ias_m_s, ".1f"),
            "yes" if stretch.used else "no",
            stretch.why,
        )
        for stretch in measured.stretches
    ]
    columns = ("Kind", "From, s", "For, s", "Indicated, m/s", "Used", "Why")
    return Tabular(columns, rows, "Steady stretches")


def figure_table(measured: Measured) -> Tabular:
    rows = [
        (
            label,
            *(
                figure(getattr(part, key), spec) if hasattr(part, key) else ""
                for part in (measured.hover, measured.cruise)
            ),
        )
        for label, key, spec in _FIGURES
    ]
    return Tabular(("Median", "Hover", "Cruise"), rows, "Steady flight")


def tables(measured: Measured) -> list[Tabular]:
    steady = [stretch_table(measured), figure_table(measured)] if measured.stretches else []
    return [phase_table(measured), *steady]
