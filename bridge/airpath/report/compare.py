"""The report of a log against a model or another log."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from plotly.subplots import make_subplots

from airpath.core.tabular import Tabular
from airpath.logs import FlightLog, Measured, describe
from airpath.logs.series import Array, smooth
from airpath.report.page import COLOURS, Page, Section
from airpath.report.timeline import Panel, signal_panels, timeline

_MAX_MESSAGES = 1000


class Cloud(NamedTuple):
    """One source's two-second means of one quantity, against indicated airspeed."""

    title: str
    source: str
    ias_m_s: Array
    values: Array


def write_comparison_report(
    path: Path,
    flights: Sequence[tuple[FlightLog, Measured]],
    against: str,
    verdict: str,
    misses: Sequence[str],
    tables: Sequence[Tabular],
    clouds: Sequence[Cloud],
    warnings: Sequence[str],
    model_w: Array | None = None,
) -> Path:
    spread = "Spread is the standard deviation of the log's two-second means."
    sections = [Section("Figures", [spread], tables)]
    if clouds := [cloud for cloud in clouds if np.isfinite(cloud.values + cloud.ias_m_s).any()]:
        sections.append(Section("Steady cruise by airspeed", figures=[_scatter(clouds)]))
    for log, measured in flights:
        sections += _flight(log, measured, model_w)
    return Page(
        title=f"{flights[0][0].path.name} against {against}",
        subtitle=" ".join(f"{describe.heading(log)}." for log, _ in flights),
        headline=[("Figures", verdict)],
        warnings=warnings,
        sections=sections,
        trouble=["Past tolerance, the worst first", *misses] if misses else (),
    ).write(path)


def _scatter(clouds: Sequence[Cloud]) -> Any:
    titles = list(dict.fromkeys(cloud.title for cloud in clouds))
    sources = list(dict.fromkeys(cloud.source for cloud in clouds))
    rows = (len(titles) + 1) // 2
    figure = make_subplots(rows, 2, subplot_titles=titles, vertical_spacing=0.36 / rows)
    listed = set()
    for cloud in clouds:
        row, column = divmod(titles.index(cloud.title), 2)
        figure.add_scatter(
            x=cloud.ias_m_s,
            y=cloud.values,
            name=cloud.source,
            legendgroup=cloud.source,
            showlegend=cloud.source not in listed,
            mode="markers",
            marker={"color": COLOURS[sources.index(cloud.source)], "size": 6, "opacity": 0.65},
            row=row + 1,
            col=column + 1,
        )
        listed.add(cloud.source)
    return figure.update_xaxes(title="Indicated airspeed, m/s").update_layout(height=340 * rows)


def _flight(log: FlightLog, measured: Measured, model_w: Array | None) -> list[Section]:
    signals = log.signals
    powers = [("log", smooth(signals.voltage_v * signals.current_a, 1.0))]
    powers += [] if model_w is None else [("model, from the path", model_w)]
    panels = [Panel("Power, W", powers), *signal_panels(signals)]
    history = timeline(signals.time_s, panels, measured.phases, log.messages)
    lines = [(f"{m.time_s:.1f}", m.text) for m in log.messages[:_MAX_MESSAGES]]
    tables = [*describe.tables(log, measured), Tabular(("Time, s", "Message"), lines, "Messages")]
    return [
        Section(f"The flight in {log.path.name}", figures=[history]),
        Section(f"As read from {log.path.name}", tables=[table for table in tables if table.rows]),
    ]
