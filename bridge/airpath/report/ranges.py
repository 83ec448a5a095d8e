"""A prediction's ranges, for the terminal and the page alike."""

from collections.abc import Mapping

from airpath.aircraft.estimates import ESTIMATES
from airpath.core.tabular import Tabular
from airpath.predict.ranges import COVERAGE, Range

# Each figure's label and format.
_FIGURES = {
    "hover_w": ("Hover power, W", ".0f"),
    "hover_min": ("Hover endurance, min", ".1f"),
    "cruise_w": ("Cruise power, W", ".0f"),
    "cruise_min": ("Cruise endurance, min", ".0f"),
    "range_km": ("Distance in still air, km", ".0f"),
    "drag_n": ("Cruise drag, N", ".1f"),
    "energy_wh": ("Energy, Wh", ".1f"),
    "charge": ("Battery left", ".0%"),
}
_TO_NARROW = {"cruise_min": "cruise", "hover_min": "the hover", "charge": "these"}


def range_blocks(ranges: Mapping[str, Range]) -> list[Tabular | str]:
    """A table, and the measurements that would narrow it most."""
    if not ranges:
        return []
    rows = [
        (label, format(found.value, spec), found.text(spec), ESTIMATES[found.largest].label)
        for name, (label, spec) in _FIGURES.items()
        if (found := ranges.get(name))
    ]
    columns = ("Figure", "Estimate", f"{COVERAGE:.0%} range", "Depends most on")
    steps = [
        f"To narrow {what}, {ranges[name].narrow_by}."
        for name, what in _TO_NARROW.items()
        if name in ranges
    ]
    return [Tabular(columns, rows, "How far the estimates may be off"), *steps]
