"""The page that `airpath view` writes."""

from collections.abc import Sequence
from pathlib import Path

from airpath.aircraft.load import AnySpec
from airpath.core.errors import InputError
from airpath.logs import FlightLog
from airpath.logs.series import MAX_DURATION_S
from airpath.logs.table import Message
from airpath.report.flight import trouble_lines
from airpath.report.page import Page, Section
from airpath.report.timeline import timeline
from airpath.report.view.embed import View
from airpath.report.view.plots import paired_panels
from airpath.report.view.recording import Recording, read_recording


def write_view(
    out: Path,
    flight: Path | FlightLog,
    other: Path | FlightLog | None = None,
    shift_s: float = 0.0,
    aircraft: AnySpec | None = None,
    terrain: Sequence[Path] = (),
) -> Path:
    """One offline page of a run or a log, with `other` laid over it.

    Their take-offs are lined up, and `other` is then made `shift_s` later. `aircraft` is drawn for
    a log, in place of a typical one, and `terrain` under it.
    """
    if not abs(shift_s) <= MAX_DURATION_S:
        raise InputError(f"the shift must be within {MAX_DURATION_S} s either way, not {shift_s:g}")
    first = read_recording(flight, aircraft)
    first = first.over(terrain) if terrain else first
    second = read_recording(other, aircraft).laid_over(first, shift_s) if other else None
    return view_page(first, second).write(out)


def view_page(first: Recording, second: Recording | None = None) -> Page:
    record, plots, notes = first.record, [], []
    if first.signals:
        messages = [Message(mark.time_s, mark.text) for mark in first.marks]
        plots = [timeline(*paired_panels(first, second), first.phases, messages, key=False)]
    else:
        notes.append("A campaign keeps a coarse track; `airpath replay` gives the whole flight.")
    if second:
        notes.append(f"{second.name} is laid over it, pink or dotted, with the take-offs lined up.")
    if not first.layout.mass_kg:
        notes.append("The aircraft is drawn as a typical one of its kind.")
    return Page(
        title=f"{record.aircraft_name or 'Flight'}: {record.outcome}" if record else first.name,
        subtitle=" ".join([f"The run {first.name}, simulated.", *notes] if record else notes),
        trouble=trouble_lines(record) if record else (),
        warnings=[*first.warnings, *(second.warnings if second else ())],
        sections=[Section("", figures=plots, view=View(first, second))],
    )
