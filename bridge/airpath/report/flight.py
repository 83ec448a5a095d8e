"""A run's `report.html`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import plotly.graph_objects as go

from airpath.core.steady import trim_table
from airpath.core.tabular import Tabular, figure
from airpath.logs.phases import Period, find_phases
from airpath.logs.run import run_signals
from airpath.logs.series import Array
from airpath.logs.table import Message, Signals
from airpath.report.outline import read_outline
from airpath.report.page import Page, Section
from airpath.report.timeline import PHASE_COLOURS, Panel, thin, timeline
from airpath.run.folder import TRUTH, read_record
from airpath.run.truth import TICK_HZ

Truth = Mapping[str, Array]
Record = Mapping[str, Any]

_MAX_LABELS = 60


def write_flight_report(run_dir: Path) -> Path:
    """Draw the run in `run_dir` from its `truth.csv` and `run.json`."""
    record = read_record(run_dir)
    signals = run_signals(run_dir)
    phases = find_phases(signals)
    truth = read_outline(run_dir / TRUTH, round(signals.time_s.max(initial=0) * TICK_HZ))
    messages = [Message(item["time_s"], item["text"]) for item in record.get("messages", ())]
    sections = _results(record)
    if len(truth["time_s"]):
        track = _track(truth, phases, record.get("waypoints") or ())
        history = timeline(truth["time_s"], _panels(truth), phases, messages)
        hint = "Drag across a plot to zoom them all; double-click to zoom out."
        sections += [Section("Track", figures=[track]), Section("Flight", [hint], (), [history])]
    if messages:
        rows = [(figure(message.time_s, ".1f"), message.text) for message in messages]
        sections.append(Section("Messages", tables=[Tabular(("Time, s", "Message"), rows)]))
    return Page(
        title=f"{record.get('aircraft_name', 'Flight')}: {record.get('outcome', 'unfinished')}",
        subtitle=_subtitle(record),
        headline=_headline(truth, signals, phases),
        warnings=record.get("warnings") or (),
        sections=sections,
    ).write(run_dir / "report.html")


def _subtitle(record: Record) -> str:
    pilots = {"builtin": "the built-in pilot", "ardupilot": record.get("firmware") or "ArduPilot"}
    if record.get("autopilot") not in pilots:
        return "A simulated flight."
    detail = str(record.get("detail") or "").rstrip(".")
    return (
        f"{detail[:1].upper()}{detail[1:]}{'. ' if detail else ''}"
        f"Simulated, with {pilots[record['autopilot']]} flying {record.get('physics')} physics; "
        f"seed {record.get('seed')}, fingerprint {str(record.get('fingerprint'))[:16]}."
    )


def _headline(truth: Truth, signals: Signals, phases: Sequence[Period]) -> list[tuple[str, str]]:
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
        ("Charge left", 100 * truth["charge"][-1], ".0f", "%"),
        ("Lowest voltage", np.fmin.reduce(truth["voltage_v"]), ".1f", "V"),
    )
    return [
        ("In the air", f"{minutes} min {seconds} s"),
        *((label, figure(v, spec, unit)) for label, v, spec, unit in figures if np.isfinite(v)),
    ]


def _results(record: Record) -> list[Section]:
    sections = []
    if predicted := record.get("predicted"):
        table = trim_table(
            record["hover"], record["cruise"], predicted["hover"], predicted["cruise"]
        )
        how = (
            "Medians over steady flight, beside the trim solver at the same speed, air and charge."
        )
        sections.append(Section("Flown and predicted", [how], [table]))
    if requirements := record.get("requirements"):
        rows = [
            (
                r["name"],
                str(r["limit"]),
                figure(r["value"], "z.3f"),
                "pass" if r["passed"] else "FAIL",
            )
            for r in requirements
        ]
        table = Tabular(("Requirement", "Limit", "Flown", "Verdict"), rows)
        sections.append(Section("Requirements", tables=[table]))
    return sections


def _track(truth: Truth, phases: Sequence[Period], waypoints: Sequence[Record]) -> Any:
    rows = np.union1d(thin(truth["north_m"]), thin(truth["east_m"]))
    starts = np.searchsorted(truth["time_s"], [phase.start_s for phase in phases])
    rows = np.union1d(rows, starts[starts < len(truth["time_s"])])
    index = np.maximum(np.searchsorted(starts, rows, "right") - 1, 0)
    names = np.array([phase.name for phase in phases])[index]
    track = go.Figure()
    if waypoints:
        track.add_scatter(
            x=[point["east_m"] for point in waypoints],
            y=[point["north_m"] for point in waypoints],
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
    return track.update_layout(
        height=480,
        margin={"t": 30},
        xaxis={"title": "East of home, m"},
        yaxis={"title": "North of home, m", "scaleanchor": "x"},
    )


def _labels(waypoints: Sequence[Record]) -> list[str]:
    """Waypoints that share a place share a label. A crowded mission has none."""
    places = [(round(point["north_m"]), round(point["east_m"])) for point in waypoints]
    numbers: dict[tuple[int, int], list[str]] = {}
    for place, point in zip(places, waypoints, strict=True):
        numbers.setdefault(place, []).append(str(point["number"]))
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
            "Angle of attack and sideslip above 8 m/s, deg",
            [(label, np.where(flying, values, np.nan)) for label, values in angles],
        ),
        Panel("Attitude, deg", lines(pitch="pitch_deg", roll="roll_deg")),
        Panel(
            "Elevons, deg (up and right positive)", lines(pitch="elevon_deg", roll="aileron_deg")
        ),
        Panel("Throttle", lines(forward="throttle", lift="hover_throttle")),
        Panel("Battery voltage, V", lines(voltage="voltage_v")),
        Panel("Battery current, A", lines(current="current_a")),
        Panel("Gusts, m/s", gusts if any(np.any(values) for _, values in gusts) else []),
    ]
