"""Stacked plots against time, with a flight's phases shaded behind them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from airpath.logs.phases import Period
from airpath.logs.series import Array
from airpath.logs.table import Message, Signals
from airpath.report.colours import PHASE_COLOURS
from airpath.report.page import COLOURS, plot_text

MAX_POINTS = 3000
_MAX_MARKS = 500
_PANEL_PX, _GAP_PX, _STRIP_PX = 125, 34, 40


@dataclass(frozen=True)
class Panel:
    title: str
    lines: Sequence[tuple[str, Array]]
    dotted: Sequence[Array] = ()
    """A second flight's, line for line and in the same colours."""
    colours: Sequence[str] = COLOURS


def signal_panels(signals: Signals) -> list[Panel]:
    """What any log can show."""
    return [
        Panel("Height, m", [("height", signals.height_m)]),
        Panel("Speed, m/s", [("indicated", signals.ias_m_s), ("ground", signals.ground_speed_m_s)]),
        Panel("Attitude, deg", [("pitch", signals.pitch_deg), ("roll", signals.roll_deg)]),
        Panel("Pitch servo, us", [("servo", signals.elevon_us)]),
        Panel("Throttle", [("forward", signals.throttle), ("lift", signals.hover_throttle)]),
        Panel("Battery voltage, V", [("voltage", signals.voltage_v)]),
        Panel("Battery current, A", [("current", signals.current_a)]),
    ]


def thin(values: Array, limit: int = MAX_POINTS) -> Any:
    """Indices of about `limit` samples that keep the highest and lowest of each interval."""
    if len(values) <= limit:
        return np.arange(len(values))
    return np.unique(np.r_[0, extremes(values, -(-2 * len(values) // limit)), len(values) - 1])


def extremes(values: Array, width: int) -> Any:
    """Two indices for every `width` samples: the lowest's and the highest's, in order."""
    blocks = np.pad(values, (0, -len(values) % width), "edge").reshape(-1, width)
    gaps = np.isnan(blocks)
    starts = np.arange(len(blocks)) * width
    lows = starts + np.where(gaps, np.inf, blocks).argmin(axis=1)
    highs = starts + np.where(gaps, -np.inf, blocks).argmax(axis=1)
    return np.sort(np.c_[lows, highs]).ravel()


def timeline(
    time_s: Array,
    panels: Sequence[Panel],
    phases: Sequence[Period],
    messages: Sequence[Message],
    key: bool = True,
) -> Any:
    """One figure whose panels zoom together. Lines and panels with no data are left out.

    Beside the 3D view, which names the phases' colours, it needs no `key` of its own.
    """
    known = [
        panel
        for panel in panels
        if any(np.isfinite(values).any() for values in (*dict(panel.lines).values(), *panel.dotted))
    ]
    total_px = _STRIP_PX + len(known) * (_PANEL_PX + _GAP_PX)
    figure = go.Figure([*_phase_bars(phases), _message_marks(messages)]).update_traces(
        showlegend=key
    )
    layout: dict[str, Any] = {"annotations": []}
    for number, panel in enumerate(known, 2):
        bottom = (len(known) + 1 - number) * (_PANEL_PX + _GAP_PX) / total_px
        top = bottom + _PANEL_PX / total_px
        layout[f"yaxis{number}"] = {"domain": [bottom, top], "nticks": 5, "hoverformat": ".4~g"}
        layout[f"legend{number}"] = _legend(top, x=1, xanchor="right")
        heading = {"text": f"<b>{panel.title}</b>", "showarrow": False, "x": 0, "y": top}
        layout["annotations"].append(
            heading | {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        )
        figure.add_traces(_lines(time_s, panel, number))
    strip_bottom = 1 - _STRIP_PX / total_px
    return figure.update_layout(
        layout,
        height=total_px + 90,
        margin={"t": 40, "autoexpand": False},  # Or else it is drawn twice.
        barmode="overlay",
        hovermode="x",
        legend=_legend(1, x=0, xanchor="left"),
        xaxis={"title": "Time, s", "anchor": "free", "position": 0, "showspikes": True}
        | {"spikemode": "across", "spikethickness": 1, "spikecolor": "#5b6675", "zeroline": False},
        yaxis={"domain": [strip_bottom, 1], "range": [-0.5, 1.5], "visible": False}
        | {"fixedrange": True},
        shapes=[_shade(phase, strip_bottom) for phase in phases[:_MAX_MARKS]],
    )


def _lines(time_s: Array, panel: Panel, number: int) -> list[Any]:
    lines = [(*line, c, "solid") for line, c in zip(panel.lines, panel.colours, strict=False)]
    lines += [
        (name, values, colour, "dot")
        for (name, _, colour, _), values in zip(lines, panel.dotted, strict=False)
    ]
    lines = [line for line in lines if np.isfinite(line[1]).any()]
    solid = {name for name, _, _, dash in lines if dash == "solid"}
    return [
        go.Scatter(
            x=time_s[rows := thin(values)].astype("f4"),
            y=values[rows].astype("f4"),
            name=name,
            legendgroup=f"{number} {name}",
            mode="lines",
            line={"color": colour, "width": 1.3, "dash": dash},
            yaxis=f"y{number}",
            legend=f"legend{number}",
            showlegend=len({line[0] for line in lines}) > 1
            and (dash == "solid" or name not in solid),
        )
        for name, values, colour, dash in lines
    ]


def _legend(y: float, **place: Any) -> dict[str, Any]:
    return {"orientation": "h", "y": y, "yanchor": "bottom", "bgcolor": "rgba(0,0,0,0)", **place}


def _shade(phase: Period, top: float) -> dict[str, Any]:
    return {
        "type": "rect",
        "x0": phase.start_s,
        "x1": phase.end_s,
        "yref": "paper",
        "y0": 0,
        "y1": top,
        "fillcolor": PHASE_COLOURS[phase.name],
        "opacity": 0.07,
        "line": {"width": 0},
        "layer": "below",
    }


def _phase_bars(phases: Sequence[Period]) -> list[Any]:
    return [
        go.Bar(
            name=name,
            orientation="h",
            base=[phase.start_s for phase in alike],
            x=[phase.end_s - phase.start_s for phase in alike],
            y=[0] * len(alike),
            width=0.9,
            marker={"color": colour, "line": {"width": 0}},
            hoverinfo="skip",
        )
        for name, colour in PHASE_COLOURS.items()
        if (alike := [phase for phase in phases if phase.name == name])
    ]


def _message_marks(messages: Sequence[Message]) -> Any:
    shown = messages[:_MAX_MARKS]
    return go.Scatter(
        name="message",
        x=[message.time_s for message in shown],
        y=[1] * len(shown),
        text=[plot_text(message.text) for message in shown],
        mode="markers",
        marker={"symbol": "triangle-down", "size": 8, "color": "#1c2430"},
        hoverinfo="text",
    )
