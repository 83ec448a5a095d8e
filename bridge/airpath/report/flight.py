"""A run's `report.html`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import plotly.graph_objects as go

from airpath.core.steady import trim_table
from airpath.core.tabular import Link, Tabular, figure
from airpath.logs.phases import Period, find_phases
from airpath.logs.run import run_signals
from airpath.logs.series import Array
from airpath.logs.table import FlightLog, Message, Signals
from airpath.report.beside_log import beside_log, repeated_flight
from airpath.report.colours import OTHER_COLOUR, PHASE_COLOURS
from airpath.report.outline import read_outline
from airpath.report.page import Page, Section
from airpath.report.survey import survey_sections
from airpath.report.timeline import Panel, thin, timeline
from airpath.report.view.embed import View
from airpath.report.view.plots import suited
from airpath.report.view.recording import Recording, of_flown_run, troubles
from airpath.run.folder import TRUTH
from airpath.run.record import SUCCESSES, RunRecord, Waypoint, read_record
from airpath.run.truth import TICK_HZ

Truth = Mapping[str, Array]

_MAX_LABELS = 60
_MAX_TROUBLES = 10
_HINT = "Click a plot to go to that moment, drag across it to zoom, double-click to undo."


def write_flight_report(run_dir: Path, other: FlightLog | None = None) -> Path:
    """Draw the run in `run_dir` from its `truth.csv` and `run.json`, with a log laid over it."""
    record = read_record(run_dir)
    signals = run_signals(run_dir)
    phases = find_phases(signals)
    truth = read_outline(run_dir / TRUTH, round(signals.time_s.max(initial=0) * TICK_HZ))
    messages = [Message(said.time_s, said.text) for said in record.messages]
    sections = [*survey_sections(run_dir, record), *_results(record)]
    if len(truth["time_s"]):
        flight = of_flown_run(run_dir, record, signals, phases)
        logged = repeated_flight(other).laid_over(flight, 0.0) if other else None
        panels = suited(_panels(truth), flight, truth["time_s"])
        history = timeline(truth["time_s"], panels, phases, messages, key=bool(logged))
        if logged:
            sections[:0] = (
                beside_log(flight, logged),
                Section("The model's flight", (), (), [history]),
            )
        else:
            sections.insert(0, Section("Flight", [_HINT], (), [history], View(flight)))
        sections.append(Section("Track", figures=[_track(truth, phases, record.waypoints, logged)]))
    if messages:
        rows = [(figure(message.time_s, ".1f"), message.text) for message in messages]
        sections.append(Section("Messages", tables=[Tabular(("Time, s", "Message"), rows)]))
    return Page(
        title=f"{record.aircraft_name or 'Flight'}: {record.outcome}",
        subtitle=_subtitle(record),
        trouble=trouble_lines(record),
        headline=_headline(truth, signals, phases, record),
        warnings=record.warnings,
        sections=sections,
    ).write(run_dir / "report.html")


def trouble_lines(record: RunRecord) -> list[str]:
    """What went wrong and when, in the order that it happened."""
    if record.passed:
        return []
    if record.outcome == "unfinished":
        return ["This flight is under way, or was killed."]
    happened = troubles(record)
    lines = [_moment(said.time_s, said.text) for said in happened[:_MAX_TROUBLES]]
    if len(happened) > _MAX_TROUBLES:
        lines.append(f"and {len(happened) - _MAX_TROUBLES} more, which are listed below")
    unmet = [
        f"{verdict.name} is {'not measured' if verdict.value is None else verdict.shown('.4g')}, "
        f"and should be {verdict.limit}"
        for verdict in record.requirements
        if not verdict.passed
    ]
    reasons = [*([] if record.outcome in SUCCESSES else [record.detail or record.outcome]), *unmet]
    ended = _moment(record.sim_time_s, f"The flight ended: {record.outcome}")
    return [f"Not passed: {'; '.join(reasons)}.", *lines, ended]


def _moment(time_s: float, text: str) -> str:
    return Link.to(f"#t={time_s:.2f}", f"{time_s:.1f} s: {text}")


def _subtitle(record: RunRecord) -> str:
    pilots = {"builtin": "the built-in pilot", "ardupilot": record.firmware or "ArduPilot"}
    if record.autopilot not in pilots:
        return "A simulated flight."
    detail = record.detail.rstrip(".") if record.passed else ""
    return (
        f"{detail[:1].upper()}{detail[1:]}{'. ' if detail else ''}"
        f"Simulated, with {pilots[record.autopilot]} flying {record.physics} physics; "
        f"seed {record.seed}, fingerprint {record.fingerprint[:16]}."
    )


def _headline(
    truth: Truth, signals: Signals, phases: Sequence[Period], record: RunRecord
) -> list[tuple[str, str]]:
    if not len(truth["time_s"]):
        return []
    flown = [phase for phase in phases if phase.flight]
    minutes, seconds = divmod(round(sum(phase.end_s - phase.start_s for phase in flown)), 60)
    distance_m = np.nansum(np.hypot(np.diff(truth["north_m"]), np.diff(truth["east_m"])))
    energy_wh = np.trapezoid(signals.voltage_v * signals.current_a, signals.time_s) / 3600
    figures: Sequence[tuple[str, Any, str, str]] = (
        ("Distance", distance_m / 1000, ".2f", "km"),
        ("Highest", np.fmax.reduce(truth["height_m"]), ".0f", "m"),
        ("Fastest, equivalent", np.fmax.reduce(truth["eas_m_s"]), ".1f", "m/s"),
        ("Energy used", energy_wh, ".1f", "Wh"),
        ("Charge left", 100 * signals.charge[-1], ".0f", "%"),
        ("Lowest voltage", np.fmin.reduce(truth["voltage_v"]), ".1f", "V"),
        ("Survey gaps", np.float64(record.metrics.get("gap_area_m2")), ".0f", "m²"),
    )
    return [
        ("In the air", f"{minutes} min {seconds} s"),
        *((label, figure(v, spec, unit)) for label, v, spec, unit in figures if np.isfinite(v)),
    ]


def _results(record: RunRecord) -> list[Section]:
    sections = []
    if record.events or record.skipped_items:
        skipped = f"Skipped mission items: {', '.join(map(str, record.skipped_items)) or 'none'}."
        rows = [(figure(event.time_s, ".1f"), event.kind, event.text) for event in record.events]
        tables = [Tabular(("Time, s", "Kind", "Event"), rows)] if rows else []
        sections.append(Section("Events", [skipped], tables))
    if record.sim_time_s:
        figures = (record.hover, record.cruise, record.predicted.hover, record.predicted.cruise)
        how = "Medians over steady flight, and the prediction for the same speed, air and charge."
        sections.append(Section("Flown and predicted", [how], [trim_table(*map(vars, figures))]))
    if record.requirements:
        verdicts = [
            (v.name, v.limit, v.shown(), "pass" if v.passed else "FAIL")
            for v in record.requirements
        ]
        table = Tabular(("Requirement", "Limit", "Flown", "Verdict"), verdicts)
        sections.append(Section("Requirements", tables=[table]))
    return sections


def _track(
    truth: Truth, phases: Sequence[Period], waypoints: Sequence[Waypoint], log: Recording | None
) -> Any:
    rows = np.union1d(thin(truth["north_m"]), thin(truth["east_m"]))
    starts = np.searchsorted(truth["time_s"], [phase.start_s for phase in phases])
    rows = np.union1d(rows, starts[starts < len(truth["time_s"])])
    index = np.maximum(np.searchsorted(starts, rows, "right") - 1, 0)
    names = np.array([phase.name for phase in phases])[index]
    track = go.Figure()
    if waypoints:
        track.add_scatter(
            x=[point.east_m for point in waypoints],
            y=[point.north_m for point in waypoints],
            text=_labels(waypoints),
            name="mission",
            mode="lines+markers+text",
            textposition="top right",
            line={"color": "#9aa3ad", "dash": "dot", "width": 1},
            marker={"symbol": "diamond-open", "size": 9, "color": "#1c2430"},
        )
    for name, colour in PHASE_COLOURS.items():
        # Each piece runs on to the first point of the next, so that the track is unbroken.
        drawn = (names == name) | np.r_[False, names[:-1] == name]
        if drawn.any():
            track.add_scatter(
                x=np.where(drawn, truth["east_m"][rows], np.nan).astype("f4"),
                y=np.where(drawn, truth["north_m"][rows], np.nan).astype("f4"),
                customdata=np.c_[truth["time_s"][rows], truth["height_m"][rows]].astype("f4"),
                hovertemplate="%{customdata[0]:.1f} s, %{customdata[1]:.1f} m up",
                name=name,
                mode="lines",
                line={"color": colour, "width": 2.5},
            )
    if log:
        north_m, east_m = (log.track[name].astype("f4") for name in ("north_m", "east_m"))
        rows = np.union1d(thin(north_m), thin(east_m))
        line = {"color": OTHER_COLOUR, "width": 1.3}
        track.add_scatter(x=east_m[rows], y=north_m[rows], name="log", mode="lines", line=line)
    return track.update_layout(
        height=480,
        margin={"t": 30},
        xaxis={"title": "East of home, m"},
        yaxis={"title": "North of home, m", "scaleanchor": "x"},
    )


def _labels(waypoints: Sequence[Waypoint]) -> list[str]:
    """Waypoints that share a place share a label. A crowded mission has none."""
    places = [(round(point.north_m), round(point.east_m)) for point in waypoints]
    numbers: dict[tuple[int, int], list[str]] = {}
    for place, point in zip(places, waypoints, strict=True):
        numbers.setdefault(place, []).append(str(point.number))
    if len(numbers) > _MAX_LABELS:
        return []
    return [", ".join(numbers.pop(place, [])[:4]) for place in places]


def _panels(truth: Truth) -> list[Panel]:
    def lines(**columns: str) -> list[tuple[str, Array]]:
        return [(label, truth[column]) for label, column in columns.items()]

    # At a standstill the flow comes from anywhere, and would swamp the scale.
    flying = (truth["eas_m_s"] > 8) & ~(truth["on_ground"] > 0.5)
    angles = lines(attack="alpha_deg", sideslip="beta_deg")
    gusts = lines(north="gust_north_m_s", east="gust_east_m_s", down="gust_down_m_s")
    return [
        Panel("Height, m", lines(height="height_m")),
        Panel("Airspeed, m/s", lines(indicated="ias_m_s", equivalent="eas_m_s", true="tas_m_s")),
        Panel(
            "Flow angles above 8 m/s, deg",
            [(label, np.where(flying, values, np.nan)) for label, values in angles],
        ),
        Panel("Attitude, deg", lines(pitch="pitch_deg", roll="roll_deg")),
        Panel(
            "Surfaces, deg (up and right positive)", lines(pitch="elevon_deg", roll="aileron_deg")
        ),
        Panel("Throttle", lines(forward="throttle", lift="hover_throttle")),
        Panel("Battery voltage, V", lines(voltage="voltage_v")),
        Panel("Battery current, A", lines(current="current_a")),
        Panel("Gusts, m/s", gusts if any(np.any(values) for _, values in gusts) else []),
    ]
