"""A measured log as JSON and as tables."""

from typing import Any

from airpath.core.tabular import MISSING, Tabular, figure
from airpath.logs.measure import Measured
from airpath.logs.phases import energy_wh, rows_of
from airpath.logs.series import RATE_HZ, Mask, median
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
        "vehicle": log.vehicle,
        "energy_wh": flight_energy_wh(log, measured),
        "flights": max((phase.flight or 0 for phase in measured.phases), default=0),
        "hover": measured.hover,
        "cruise": measured.cruise,
        "phases": measured.phases,
        "stretches": measured.stretches,
        "rotors": measured.rotors,
        "batteries": _batteries(log, measured),
        "wind": measured.wind,
        "home": log.home,
        "mission_items": len(log.mission.items) if log.mission else None,
        "warnings": measured.warnings,
    }


def flight_energy_wh(log: FlightLog, measured: Measured) -> float | None:
    """Over all the time in the air."""
    flying = _flying(log, measured)
    return energy_wh((log.signals.voltage_v * log.signals.current_a)[flying])


def _flying(log: FlightLog, measured: Measured) -> Mask:
    return rows_of(log.signals, (phase for phase in measured.phases if phase.flight))


def _batteries(log: FlightLog, measured: Measured) -> list[dict[str, Any]]:
    flying = _flying(log, measured)
    rows = flying if flying.any() else ~flying
    return [
        {
            "number": monitor.number,
            "voltage_v": median(monitor.voltage_v[rows]),
            "current_a": median(monitor.current_a[rows]),
            "energy_wh": energy_wh((monitor.voltage_v * monitor.current_a)[rows]),
            "used": not monitor.left_out,
            "why": monitor.left_out,
        }
        for monitor in log.monitors
    ]


def heading(log: FlightLog) -> str:
    if log.kind == "csv":
        return f"{log.path.name}: a CSV"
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
            figure(stretch.ground_speed_m_s, ".1f"),
            "yes" if stretch.used else "no",
            stretch.why,
        )
        for stretch in measured.stretches
    ]
    columns = ("Kind", "From, s", "For, s", "Indicated, m/s", "Ground, m/s", "Used", "Why")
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
    rows = [row for row in rows if set(row[1:]) - {"", MISSING}]
    return Tabular(("Median", "Hover", "Cruise"), rows, "Steady flight")


def overview(log: FlightLog, measured: Measured) -> Tabular:
    wind, home, rows = measured.wind, log.home, []
    if flying_s := _flying(log, measured).sum() / RATE_HZ:
        rows.append(("In the air", f"{flying_s:.0f} s"))
    if (used_wh := flight_energy_wh(log, measured)) is not None:
        rows.append(("Energy in the air", f"{used_wh:.1f} Wh"))
    if wind:
        where = f"{wind.from_deg:.0f} deg at {wind.height_m:.0f} m, {wind.source}"
        rows.append(("Wind", f"{wind.speed_m_s:.1f} m/s from {where}"))
    if home:
        rows.append(("Home", f"{home.lat_deg:.6f}, {home.lon_deg:.6f}, {home.alt_m:.0f} m"))
    if log.mission:
        rows.append(("Mission", f"{len(log.mission.items)} items"))
    return Tabular(("Overview", ""), rows)


def tables(log: FlightLog, measured: Measured) -> list[Tabular]:
    """Those that have rows."""
    rotors = [(str(r.motor), figure(r.duty, ".3f"), figure(r.rpm, ".0f")) for r in measured.rotors]
    batteries = [
        (
            str(battery["number"]),
            *(figure(battery[key], ".1f") for key in ("voltage_v", "current_a", "energy_wh")),
            f"no: it {battery['why']}" if battery["why"] else "yes",
        )
        for battery in (_batteries(log, measured) if len(log.monitors) > 1 else ())
    ]
    every = [
        phase_table(measured),
        stretch_table(measured),
        figure_table(measured),
        Tabular(("Motor", "Output, 0 to 1", "rpm"), rotors, "Lift motors in the hover"),
        Tabular(("Monitor", "Median V", "Median A", "Energy, Wh", "Used"), batteries, "Batteries"),
        overview(log, measured),
    ]
    return [table for table in every if table.rows]
