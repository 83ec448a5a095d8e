"""The plots of a campaign's report."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray
from plotly.subplots import make_subplots

from airpath.campaign.columns import Array, Columns
from airpath.campaign.groups import group_cases
from airpath.campaign.labels import label
from airpath.campaign.statistics import rate
from airpath.campaign.summary import CampaignResult
from airpath.report.page import COLOURS, plot_text

_MAX_POINTS = 2000
_MAX_PANELS = 6
_ACROSS = 3
_FAILED = COLOURS[3]


def landings(result: CampaignResult, columns: Columns) -> Any:
    north, east = (columns.metrics.get(f"landing_{axis}_m") for axis in ("north", "east"))
    if north is None or east is None or np.isnan(north).all():
        return None
    plot = go.Figure(_points(result, columns, east, north))
    turn = np.linspace(0, 2 * np.pi, 121)
    for index, variant in enumerate(result.variants):
        misses_m = np.hypot(north, east)[columns.of(variant.name)]
        if np.isnan(misses_m).all():
            continue
        for share, dash in ((50, "dot"), (95, "dash")):
            radius_m = np.nanpercentile(misses_m, share)
            plot.add_scatter(
                x=radius_m * np.sin(turn),
                y=radius_m * np.cos(turn),
                name=plot_text(f"{variant.name} {share} % within {radius_m:.2f} m".strip()),
                line={"color": COLOURS[index], "dash": dash, "width": 1},
                mode="lines",
                hoverinfo="skip",
            )
    plot.update_xaxes(title="East, m")
    plot.update_yaxes(title="North, m", scaleanchor="x")
    return plot.update_layout(height=520)


def failure_rates(result: CampaignResult, columns: Columns) -> Any:
    """A panel for each of the likeliest inputs."""
    drivers = sorted(
        (driver for variant in result.variants for driver in variant.drivers),
        key=lambda driver: (driver.p_value, -driver.explained),
    )
    keys = list(dict.fromkeys(driver.input for driver in drivers))[:_MAX_PANELS]
    plot = _panels(len(keys))
    for index, variant in enumerate(result.variants):
        for driver in (driver for driver in variant.drivers if driver.input in keys):
            rates = [rate(group.failed, group.flown) for group in driver.groups]
            place = _place(keys.index(driver.input))
            plot.add_bar(
                x=[_tick(group.label) for group in driver.groups],
                y=[100 * r.value for r in rates],
                error_y={
                    "array": [100 * (r.high - r.value) for r in rates],
                    "arrayminus": [100 * (r.value - r.low) for r in rates],
                    "thickness": 1,
                },
                hovertext=[f"{group.failed} of {group.flown} failed" for group in driver.groups],
                name=plot_text(variant.name),
                marker_color=COLOURS[index],
                legendgroup=str(index),
                showlegend=bool(variant.name) and driver.input == keys[0],
                **place,
            )
    for index, key in enumerate(keys):
        # In order, though the first variant may not have flown every group.
        order = [_tick(name) for name, cases in group_cases(columns, key).items() if cases.any()]
        plot.update_xaxes(title=_title(key), type="category", categoryarray=order, **_place(index))
    plot.update_yaxes(range=(0, 100))
    return plot.update_yaxes(title="Failed, %", col=1)


def requirements(result: CampaignResult, columns: Columns) -> Any:
    """Each required metric against the input that it follows best, which shows a near miss too."""
    names = [
        name
        for name in columns.manifest.requirements
        if name in columns.metrics and not np.isnan(columns.metrics[name]).all()
    ][:_MAX_PANELS]
    if not names:
        return None
    plot = _panels(len(names))
    for index, name in enumerate(names):
        metric, place = columns.metrics[name], _place(index)
        key = max(columns.inputs, key=lambda key: _explained(columns.inputs[key], metric))
        for trace in _points(result, columns, columns.inputs[key], metric):
            plot.add_trace(trace.update(showlegend=not index), **place)
        plot.update_xaxes(title=_title(key), **place)
        if labels := columns.names.get(key):
            ticks = [plot_text(text) for text in labels]
            plot.update_xaxes(tickvals=list(range(len(ticks))), ticktext=ticks, **place)
        limit = columns.manifest.requirements[name]
        plot.update_yaxes(title=f"{_title(name)}<br>({plot_text(limit)})", **place)
    return plot


def _explained(values: Array, metric: Array) -> float:
    """The variance of the metric's rank between five bands of the input."""
    known = ~np.isnan(values + metric)
    if known.sum() < 2:
        return -1.0
    values, metric = values[known], metric[known]
    ranks = np.searchsorted(np.sort(metric), metric) / len(metric)
    bands = np.searchsorted(np.quantile(values, (0.2, 0.4, 0.6, 0.8)), values)
    sums, counts = np.bincount(bands, ranks - ranks.mean()), np.bincount(bands)
    return float((sums**2 / np.maximum(counts, 1)).sum())


def _points(result: CampaignResult, columns: Columns, x: Array, y: Array) -> list[Any]:
    traces = []
    for index, variant in enumerate(result.variants):
        cases = np.arange(len(x))[columns.of(variant.name)]
        cases = cases[~np.isnan((x + y)[cases])]
        for passed, word, symbol in ((1, "passed", "circle"), (0, "failed", "x")):
            chosen = cases[columns.passed[cases] == passed]
            shown = _thin(chosen, x, y)
            name = f"{variant.name} {word}".strip()
            colour = COLOURS[index] if passed or variant.name else _FAILED
            traces.append(
                go.Scatter(
                    x=x[shown],
                    y=y[shown],
                    customdata=shown,
                    hovertemplate="case %{customdata}: %{x:.4g}, %{y:.4g}<extra></extra>",
                    name=plot_text(name)
                    + (f" ({len(shown):,} of {len(chosen):,})" if len(shown) < len(chosen) else ""),
                    legendgroup=f"{index} {word}",
                    mode="markers",
                    marker={"color": colour, "symbol": symbol, "size": 7, "opacity": 0.7},
                )
            )
    return traces


def _thin(cases: NDArray[np.int64], x: Array, y: Array) -> NDArray[np.int64]:
    """The first cases, which are a fair sample, and the outliers."""
    if len(cases) <= _MAX_POINTS:
        return cases
    ends = [cases[np.argsort(axis[cases])[np.r_[:20, -20:0]]] for axis in (x, y)]
    return np.unique(np.concatenate([cases[:_MAX_POINTS], *ends]))


def _panels(count: int) -> Any:
    rows = -(-count // _ACROSS)
    plot = make_subplots(
        rows, min(count, _ACROSS), horizontal_spacing=0.13, vertical_spacing=0.4 / rows
    )
    return plot.update_layout(height=60 + 320 * rows, margin_t=20)


def _title(key: str) -> str:
    return plot_text(label(key))


def _tick(group: str) -> str:
    """On two lines, so that six of them fit without slanting."""
    return plot_text(group).replace(" to ", "<br>to ")


def _place(index: int) -> dict[str, int]:
    return {"row": index // _ACROSS + 1, "col": index % _ACROSS + 1}
