"""The page that `aircraft show` draws: layout, coefficients and performance."""

from collections.abc import Sequence
from math import degrees
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from airpath.aircraft.model import Model
from airpath.aircraft.stall import trimmed_lift
from airpath.core.tabular import figure as cell
from airpath.predict.assess import Assessment
from airpath.predict.corridor import CLIMB_M_S
from airpath.report.aircraft_tables import (
    balance_table,
    corridor_angle,
    corridor_table,
    level_table,
    modes_table,
)
from airpath.report.page import COLOURS, Page, Section
from airpath.report.ranges import range_blocks

Lines = dict[str, Sequence[float]]
_BLUE, _ORANGE, _GREEN, _RED, _PURPLE, _GREY = COLOURS[:6]
_TILT_CORRIDOR = "in level flight, with the wing unstalled and the nose at most 15 degrees down."
_PITCH_CORRIDOR = f"climbing or sinking at up to {CLIMB_M_S:g} m/s. The wing may be stalled."


def aircraft_page(found: Assessment, model: Model) -> Page:
    headline = [("Mass", cell(found.mass_kg, ".2f", "kg"))]
    if found.static_margin is not None:
        headline.append(("Stall", cell(found.stall_eas_m_s, ".1f", "m/s")))
        headline.append(("Static margin", cell(100 * found.static_margin, ".1f", "%")))
    if found.hover:
        headline.append(("Hover thrust over weight", cell(found.hover.margin_full)))
    if found.cruise:
        headline.append(("Endurance at cruise", cell(found.cruise.endurance_s / 60, ".0f", "min")))
        headline.append(("Range at cruise", cell(found.cruise.range_m / 1000, ".0f", "km")))
    layout = (
        "From above. The file holds no outline, so the wing is a rectangle of its span and chord "
        "with the neutral point at its quarter chord."
    )
    level = (
        "Predicted from the model, in still air. Angles are in degrees, and up elevator is "
        "positive. Throttle is for a full battery, and climb and top speed for a half-empty "
        "one. Endurance and range end when the battery sags to that voltage, and leave out "
        "the take-off and the landing."
    )
    sections = [
        Section(
            "Layout", [layout if model.has_wing else "From above."], figures=[_layout(found, model)]
        ),
        Section(
            "Figures", tables=[t for t in (balance_table(found), modes_table(found)) if t.rows]
        ),
    ]
    if blocks := range_blocks(found.ranges):
        advice = [block for block in blocks if isinstance(block, str)]
        sections.append(Section("Ranges", advice, [b for b in blocks if not isinstance(b, str)]))
    if model.has_wing:
        about = "About the CG, without the pods' drag."
        sections.append(Section("Coefficients", [about], figures=[_wing(model)]))
    if found.sweep:
        sections.append(
            Section("Level flight", [level], [level_table(found)], [_level(found, model)])
        )
    if found.corridor:
        text = _PITCH_CORRIDOR if model.tailsitter else _TILT_CORRIDOR
        text = f"The speeds at which it can be trimmed on a half-empty battery, {text}"
        figures = [_corridor(found)]
        sections.append(Section("Transition corridor", [text], [corridor_table(found)], figures))
    return Page(found.name, found.description, headline, found.warnings, sections)


def _layout(found: Assessment, model: Model) -> Any:
    wing, cg_m, figure = model.wing, found.cg_station_m, go.Figure()

    def outline(name: str, y_m: Any, station_m: Any, colour: str) -> None:
        is_new = all(trace.name != name for trace in figure.data)
        style = {"mode": "lines", "fill": "toself", "line_color": colour, "opacity": 0.6}
        figure.add_scatter(
            x=y_m, y=station_m, name=name, showlegend=is_new, legendgroup=name, **style
        )

    def marks(name: str, points: Sequence[tuple[float, float]], symbol: str, colour: str) -> None:
        if not points:
            return
        y_m, station_m = zip(*points, strict=True)
        marker = {"symbol": symbol, "color": colour, "size": 11}
        figure.add_scatter(x=y_m, y=station_m, name=name, mode="markers", marker=marker)

    neutral_m = found.neutral_point_station_m
    leading_m = (cg_m if neutral_m is None else neutral_m) - wing.chord_m / 4
    if model.has_wing:
        sides, chords = np.transpose([(-1, 0), (1, 0), (1, 1), (-1, 1), (-1, 0)])
        outline("Wing", sides * wing.span_m / 2, leading_m + chords * wing.chord_m, _GREY)
    turn = np.linspace(0, 2 * np.pi, 49)
    radius_m = np.sqrt(model.lift.disc_area_m2 / np.pi) if model.lift else 0.0
    for number, rotor in enumerate(model.rotors, 1):
        x_m, y_m, _ = rotor.position_m
        name, colour = (
            ("Clockwise rotor", _GREEN) if rotor.clockwise else ("Anticlockwise rotor", _BLUE)
        )
        depth_m = radius_m * (0.08 if model.tailsitter else 1.0)  # Seen nearly edge on.
        outline(name, y_m + radius_m * np.cos(turn), cg_m - x_m + depth_m * np.sin(turn), colour)
        figure.add_annotation(x=y_m, y=cg_m - x_m, text=str(number), showarrow=False, xshift=16)
    tilted = [
        rotor.position_m for tilt in model.tilts for rotor in (model.rotors[i] for i in tilt.rotors)
    ]
    marks("Tilt servo", [(y_m, cg_m - x_m) for x_m, y_m, _ in tilted], "arrow-up", _ORANGE)
    marks("Feet", [(y_m, cg_m - x_m) for x_m, y_m, _ in model.gear.feet_m], "square-open", _GREY)
    motor_m = found.forward_motor_station_m
    motor_m = leading_m + 1.1 * wing.chord_m if motor_m is None else motor_m
    motors = [(y_m, motor_m) for _, y_m, _ in model.pusher.positions_m]
    marks("Forward motor", motors, "triangle-up", _ORANGE)
    if wing.keel_cda_m2:
        marks("Fin or keel", [(0.0, cg_m - wing.keel_position_m[0])], "diamond-tall", _PURPLE)
    marks("Nose", [(0.0, 0.0)], "triangle-up-open", _GREY)
    marks("CG", [(0.0, cg_m)], "circle", "black")
    if neutral_m is not None:
        marks("Neutral point", [(0.0, neutral_m)], "x-thin-open", _RED)
    figure.update_xaxes(title="Right, m", zeroline=False)
    figure.update_yaxes(title="Station, m", autorange="reversed", scaleanchor="x", zeroline=False)
    return figure.update_layout(height=520, margin_t=30)


def _wing(model: Model) -> Any:
    left, right = model.wing.halves
    alphas = np.radians(np.arange(-10, 30.1, 0.2)).tolist()

    def mean(table: str) -> list[float]:
        return [(getattr(left, table).at(a) + getattr(right, table).at(a)) / 2 for a in alphas]

    panels: dict[str, Lines] = {
        "Lift, CL": {
            "untrimmed": mean("lift"),
            "trimmed": [trimmed_lift(model, a)[0] for a in alphas],
        },
        "Drag, CD": {"CD": mean("drag")},
        "Pitch, Cm": {"Cm": mean("pitch")},
    }
    return _panels(list(map(degrees, alphas)), "Angle of attack, deg", panels)


def _level(found: Assessment, model: Model) -> Any:
    eas, alpha, elevator, drag, thrust, _, _, _, power, seconds, metres = np.transpose(found.sweep)
    panels: dict[str, Lines] = {
        "Drag and thrust, N": {"drag": drag, "full thrust": thrust},
        "Lift over drag": {"L/D": model.weight_n / drag},
        "Trim, deg": {"angle of attack": alpha, "up elevator": elevator},
        "Electrical power, W": {"power": power},
        "Endurance, min": {"endurance": seconds / 60},
        "Range, km": {"range": metres / 1000},
    }
    figure = _panels(eas, "Equivalent airspeed, m/s", panels)
    return figure.add_vline(model.cruise_eas_m_s, line={"dash": "dot", "color": _GREY, "width": 1})


def _corridor(found: Assessment) -> Any:
    figure = go.Figure()
    angles_deg, slowest, fastest = zip(*found.corridor, strict=True)
    for name, speeds, fill in (("Slowest", slowest, None), ("Fastest", fastest, "tonextx")):
        style = {"mode": "lines+markers", "fill": fill, "line_color": _BLUE}
        figure.add_scatter(x=speeds, y=angles_deg, name=name, **style)
    if found.stall_eas_m_s:
        dotted = {"dash": "dot", "color": _GREY, "width": 1}
        figure.add_vline(found.stall_eas_m_s, line=dotted, annotation_text="stall")
    figure.update_xaxes(title="Equivalent airspeed, m/s", rangemode="tozero")
    figure.update_yaxes(title=corridor_angle(found))
    return figure.update_layout(height=420, margin_t=30, showlegend=False)


def _panels(x: Sequence[float], x_title: str, panels: dict[str, Lines]) -> Any:
    """Three to a row. Where a panel has two lines, each is labelled on the plot."""
    rows = len(panels) // 3
    figure = make_subplots(rows, 3, subplot_titles=list(panels), vertical_spacing=0.16)
    for index, lines in enumerate(panels.values()):
        where = {"row": index // 3 + 1, "col": index % 3 + 1}
        for order, (name, y) in enumerate(lines.items()):
            figure.add_scatter(x=x, y=y, name=name, line_color=COLOURS[order], **where)
            if len(lines) > 1:
                figure.add_annotation(
                    text=name,
                    font_color=COLOURS[order],
                    x=1,
                    y=1 - 0.08 * order,
                    xref="x domain",
                    yref="y domain",
                    showarrow=False,
                    **where,
                )
    figure.update_xaxes(title=x_title, row=rows)
    return figure.update_layout(height=60 + 300 * rows, showlegend=False)
