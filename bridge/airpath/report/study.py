"""A study's page: its tables, and charts described as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from airpath.core.tabular import Tabular

_MOST_POINTS = 3000


@dataclass(frozen=True)
class Trace:
    name: str
    """Traces of one name share a colour across the page."""
    x: ArrayLike
    y: ArrayLike
    style: str = "line"
    """`line`, `dashed` or `points`."""


@dataclass(frozen=True)
class Chart:
    x_label: str
    y_label: str
    traces: Sequence[Trace]
    to_scale: bool = False
    """A map, on which a metre is as long either way."""


def write_study_page(
    path: Path,
    title: str,
    subtitle: str,
    text: Sequence[str],
    tables: Sequence[Tabular],
    charts: Sequence[Chart],
    warnings: Sequence[str],
) -> Path:
    from airpath.report.page import Page, Section

    sections = [Section("Result", text, tables)]
    if charts := [chart for chart in charts if chart.traces]:
        sections.append(Section("Flights", figures=[_figure(charts)]))
    return Page(title, subtitle, (), warnings, sections).write(path)


def _figure(charts: Sequence[Chart]) -> Any:
    from plotly.subplots import make_subplots

    from airpath.report.page import COLOURS, plot_text

    columns = min(len(charts), 2)
    rows = -(-len(charts) // columns)
    figure = make_subplots(rows, columns, horizontal_spacing=0.09, vertical_spacing=0.22 / rows)
    colours: dict[str, str] = {}
    for index, chart in enumerate(charts):
        place = {"row": index // columns + 1, "col": index % columns + 1}
        for trace in chart.traces:
            is_new = trace.name not in colours
            colour = colours.setdefault(trace.name, COLOURS[len(colours) % len(COLOURS)])
            x, y = np.asarray(trace.x, np.float32), np.asarray(trace.y, np.float32)
            step = len(x) // _MOST_POINTS + 1
            figure.add_scatter(
                x=x[::step],
                y=y[::step],
                name=plot_text(trace.name),
                legendgroup=trace.name,
                showlegend=is_new,
                mode="markers" if trace.style == "points" else "lines",
                line={"color": colour, "width": 1.6, "dash": _dash(trace)},
                marker={"color": colour, "size": 9},
                **place,
            )
        figure.update_xaxes(title_text=plot_text(chart.x_label), **place)
        anchor = f"x{index + 1 if index else ''}" if chart.to_scale else None
        figure.update_yaxes(title_text=plot_text(chart.y_label), scaleanchor=anchor, **place)
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom"}
    return figure.update_layout(height=60 + 330 * rows, legend=legend)


def _dash(trace: Trace) -> str:
    return "dash" if trace.style == "dashed" else "solid"
