"""The one page layout that every report uses. It needs no network to open."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader
from plotly.offline import get_plotlyjs

from airpath.core.files import write_text
from airpath.core.tabular import Tabular
from airpath.core.version import __version__

COLOURS = ("#1f6fb2", "#d9730d", "#2a8c5a", "#b5384b", "#7a5bb5", "#6b7280", "#0e9aa7", "#a68a00")


@dataclass(frozen=True)
class Section:
    """A heading, then its text, tables and plotly figures. All text is escaped."""

    heading: str
    text: Sequence[str] = ()
    tables: Sequence[Tabular] = ()
    figures: Sequence[Any] = ()


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str = ""
    headline: Sequence[tuple[str, str]] = ()
    """A few (label, value) pairs, shown large at the top."""
    warnings: Sequence[str] = ()
    sections: Sequence[Section] = field(default_factory=list)
    trouble: Sequence[str] = ()
    """What went wrong, shown ahead of all else: a heading, then its lines."""

    def write(self, path: Path) -> Path:
        templates = Environment(loader=PackageLoader("airpath.report"), autoescape=True)
        html = templates.get_template("page.html").render(
            page=self, plotly_js=get_plotlyjs(), draw=_draw, version=__version__
        )
        write_text(path, html)
        return path


def plot_text(text: str) -> str:
    """Users' text for a figure's labels, where plotly would otherwise honour HTML tags."""
    return escape(text, quote=False)


def _draw(figure: Any) -> str:
    figure.update_layout(
        template="plotly_white",
        colorway=COLOURS,
        font={"family": "system-ui, sans-serif", "size": 13},
        margin={"l": 60, "r": 20, "t": figure.layout.margin.t or 50, "b": 50},
    )
    options = {"displaylogo": False, "responsive": True}
    return str(figure.to_html(full_html=False, include_plotlyjs=False, config=options))
