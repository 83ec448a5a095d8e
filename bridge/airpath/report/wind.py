"""A wind record as a page: the series, and its measured spectrum over theory."""

from pathlib import Path
from typing import Any

import numpy as np
from plotly.subplots import make_subplots

from airpath.core.errors import InputError
from airpath.report.page import COLOURS, Page, Section
from airpath.wind.analysis import WindFit, describe_record
from airpath.wind.record import WindRecord
from airpath.wind.scales import Scales
from airpath.wind.spectra import COMPONENTS

MOST_POINTS = 20_000
_TITLES = {"u": "u, along", "v": "v, to the right", "w": "w, down"}


def write_wind_page(path: Path, title: str, fit: WindFit, scales: Scales | None = None) -> Path:
    """Theory is `scales` if the record was generated from them, and otherwise the fit."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: the page's name must end in .html")
    for measured in fit.spectra:
        if scales and not scales.sigma_m_s[COMPONENTS.index(measured.component)]:
            raise InputError(f"the sigma of {measured.component} is 0, but the record has gusts")
    source = "the given" if scales else "the fitted"
    shown = f"The first {MOST_POINTS} samples." if len(fit.record.gusts_m_s) > MOST_POINTS else ""
    spectrum = (
        f"Octave-band means against {fit.model} theory with {source} intensities and lengths, "
        "aliasing included. The shaded band is two standard errors each way: about 19 in 20 "
        "points fall inside it if the model is true."
    )
    sections = [
        Section("Series", [shown] if shown else [], figures=[_series(fit.record)]),
        Section("Spectrum", [spectrum], figures=[_spectra(fit, scales)]),
        Section("Fit", ["A misfit of 0.1 is about 10 % in a typical band."], [fit.table()]),
    ]
    return Page(title, describe_record(fit.record), (), fit.warnings, sections).write(path)


def _series(record: WindRecord) -> Any:
    figure = make_subplots(rows=3, shared_xaxes=True, vertical_spacing=0.03)
    for row, (name, gusts) in enumerate(zip(COMPONENTS, record.gusts_m_s.T, strict=True), 1):
        values = gusts[:MOST_POINTS].astype(np.float32)
        figure.add_scatter(y=values, dx=record.spacing_m, name=name, line_width=1, row=row, col=1)
        figure.update_yaxes(title_text=f"{_TITLES[name]} (m/s)", row=row)
    figure.update_xaxes(title_text="Distance through the air (m)", row=3)
    return figure.update_layout(height=520, showlegend=False, margin_t=10)


def _spectra(fit: WindFit, scales: Scales | None) -> Any:
    titles = [_TITLES[measured.component] for measured in fit.spectra]
    figure = make_subplots(
        rows=2, cols=len(titles), shared_xaxes=True, vertical_spacing=0.06, subplot_titles=titles
    )
    for column, measured in enumerate(fit.spectra, 1):
        fitted, axis = fit.fits[fit.model][measured.component], COMPONENTS.index(measured.component)
        sigma_m_s = scales.sigma_m_s[axis] if scales else fitted.sigma_m_s
        length_m = scales.length_m[axis] if scales else fitted.length_m
        rad_m = [band.rad_m.mean() for band in measured.bands]
        theory = np.array([band.mean() for band in measured.theory(fit.model, sigma_m_s, length_m)])
        ratios = measured.ratios(fit.model, sigma_m_s, length_m)
        spread = np.exp([2 * band.standard_error for band in measured.bands])
        for row, level in ((1, theory), (2, np.ones_like(theory))):
            shared = {"x": rad_m, "row": row, "col": column}
            named = {**shared, "showlegend": row == column == 1}
            edge = {"mode": "lines", "line_width": 0, "hoverinfo": "skip"}
            shade = {"fill": "tonexty", "fillcolor": "rgba(217,115,13,0.18)", **edge}
            figure.add_scatter(y=level / spread, showlegend=False, **edge, **shared)
            figure.add_scatter(y=level * spread, name="two standard errors", **shade, **named)
            figure.add_scatter(y=level, name="theory", mode="lines", line_color=COLOURS[1], **named)
            figure.add_scatter(
                y=level * ratios, name="measured", mode="markers", marker_color=COLOURS[0], **named
            )
    figure.update_xaxes(type="log", dtick=1).update_yaxes(type="log", exponentformat="power")
    figure.update_xaxes(title_text="Spatial frequency (rad/m)", row=2)
    figure.update_yaxes(dtick=1, row=1)
    figure.update_yaxes(tickvals=[0.01, 0.1, 0.2, 0.5, 0.7, 1, 1.4, 2, 5, 10, 100], row=2)
    figure.update_yaxes(title_text="(m/s)² per rad/m", row=1, col=1)
    figure.update_yaxes(title_text="Measured / theory", row=2, col=1)
    return figure.update_layout(height=640, legend={"orientation": "h", "y": -0.12})
