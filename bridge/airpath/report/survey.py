"""A survey's section of the flight report: its figures, and a map of its gaps."""

from pathlib import Path
from typing import Any

import numpy as np
import plotly.graph_objects as go

from airpath.core.tabular import Tabular, figure
from airpath.report.page import Section
from airpath.run.record import RunRecord
from airpath.survey.coverage import OUTSIDE, Coverage
from airpath.survey.files import read_coverage

_FIGURES = (
    ("Photos", "photos", ".0f"),
    ("Area covered", "coverage", ".2%"),
    ("Gaps, m²", "gap_area_m2", ".0f"),
    ("Forward overlap, median", "forward_overlap", ".0%"),
    ("Forward overlap, minimum", "min_forward_overlap", ".0%"),
    ("Side overlap, median", "side_overlap", ".0%"),
    ("Ground resolution, median, cm/pixel", "gsd_cm", ".2f"),
    ("Ground resolution, coarsest, cm/pixel", "max_gsd_cm", ".2f"),
)
_GAP = "#d62728"
_MAX_OUTLINES, _MAX_RINGS = 2000, 100
# A gap that is shorter than this share of the map is hard to see, or is not drawn at all.
_SMALL = 0.05


def survey_sections(run_dir: Path, record: RunRecord) -> list[Section]:
    """None for a flight without a camera."""
    if not (coverage := read_coverage(run_dir)):
        return []
    least = record.scenario.get("camera", {}).get("min_photos", 1)
    rows = [(label, figure(record.metrics.get(name), spec)) for label, name, spec in _FIGURES]
    gap = "in no photo" if least == 1 else f"in fewer than {least} photos"
    text = (
        f"From the true position and attitude at each of ArduPilot's triggers. Red is ground {gap}"
        "; small gaps are ringed."
    )
    return [
        Section(
            "Survey coverage", [text], [Tabular(("Figure", "Flown"), rows)], [_map(coverage, least)]
        )
    ]


def _map(coverage: Coverage, least: int) -> Any:
    drawn, counts = go.Figure(), coverage.counts
    if counts.size:
        gaps = (counts < least) & (counts != OUTSIDE)
        axes = {"x": coverage.east_m.astype("f4"), "y": coverage.north_m.astype("f4")}
        drawn.add_heatmap(
            **axes,
            z=np.where(counts >= least, counts, np.nan).astype("f4"),
            name="photos",
            colorscale=[(0, "#cfe3f5"), (1, "#1f6fb2")],
            colorbar={"title": "Photos", "len": 0.6},
            hovertemplate="%{z} photos<extra></extra>",
            hoverongaps=False,
        )
        drawn.add_heatmap(
            **axes,
            z=np.where(gaps, counts, np.nan).astype("f4"),
            name="gaps",
            colorscale=[(0, _GAP), (1, _GAP)],
            showscale=False,
            showlegend=True,
            hovertemplate="gap: %{z} photos<extra></extra>",
            hoverongaps=False,
        )
        drawn.add_trace(_rings(coverage, gaps))
    corners_m = coverage.footprints_m[:_MAX_OUTLINES]
    breaks = np.full((len(corners_m), 1, 2), np.nan)
    north_m, east_m = np.hstack([corners_m, corners_m[:, :1], breaks]).reshape(-1, 2).T
    drawn.add_scatter(
        x=east_m.astype("f4"),
        y=north_m.astype("f4"),
        name="footprints",
        mode="lines",
        line={"color": "rgba(28,36,48,0.3)", "width": 0.6},
        hoverinfo="skip",
    )
    return drawn.update_layout(
        height=720,
        margin={"t": 30},
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
        xaxis={"title": "East of home, m"},
        yaxis={"title": "North of home, m", "scaleanchor": "x"},
    )


def _rings(coverage: Coverage, gaps: Any) -> Any:
    """Round the largest of the small gaps."""
    from scipy import ndimage

    boxes = ndimage.find_objects(ndimage.label(gaps, np.ones((3, 3)))[0])
    small = [box for box in boxes if max(gaps[box].shape) < _SMALL * max(gaps.shape)]
    small = sorted(small, key=lambda box: -gaps[box].sum())[:_MAX_RINGS]
    return go.Scatter(
        x=[coverage.east_m[columns].mean() for _, columns in small],
        y=[coverage.north_m[rows].mean() for rows, _ in small],
        name="small gaps",
        mode="markers",
        marker={"symbol": "circle-open", "size": 24, "color": _GAP, "line": {"width": 2}},
        hoverinfo="skip",
    )
