"""The one page layout that every report uses. It needs no network to open."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader
from plotly.offline import get_plotlyjs

from airpath.core.files import write_text
from airpath.core.tabular import Tabular
from airpath.core.version import __version__

if TYPE_CHECKING:
    from airpath.report.view.embed import View

COLOURS = ("#1f6fb2", "#d9730d", "#2a8c5a", "#b5384b", "#7a5bb5", "#6b7280", "#0e9aa7", "#a68a00")


@dataclass(frozen=True)
class Section:
    """A heading, then its text, tables and plotly figures. All text is escaped."""

    heading: str
    text: Sequence[str] = ()
    tables: Sequence[Tabular] = ()
    figures: Sequence[Any] = ()
    view: "View | None" = None
    """A page has one at most. Its cursor runs across the section's figure, a timeline."""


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

    def html(self) -> str:
        templates = Environment(loader=PackageLoader("airpath.report"), autoescape=True)
        plotly_js = get_plotlyjs() if any(section.figures for section in self.sections) else ""
        return templates.get_template("page.html").render(
            page=self, plotly_js=plotly_js, draw=_draw, version=__version__
        )

    def write(self, path: Path) -> Path:
        write_text(path, self.html())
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
    unused = ["select2d", "lasso2d"]
    options = {"displaylogo": False, "responsive": True, "modeBarButtonsToRemove": unused}
    options["showSendToCloud"] = False  # Plotly's button would upload the flight to its servers.
    return str(figure.to_html(full_html=False, include_plotlyjs=False, config=options))
