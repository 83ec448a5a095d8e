"""What the plots beside the view take from its recording."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from airpath.logs import quaternions
from airpath.logs.series import Array
from airpath.logs.table import ATTITUDE
from airpath.report.timeline import Panel, signal_panels
from airpath.report.view.recording import Recording


def suited(panels: Sequence[Panel], flight: Recording, time_s: Array) -> list[Panel]:
    """With the terrain under the height, and a tailsitter's attitude in angles that never jump."""
    track, found = flight.track, []

    def along(values: Array) -> Array:
        return np.interp(time_s, track["time_s"], values)

    for panel in panels:
        lines = list(panel.lines)
        if panel.title.startswith("Height") and (heights := flight.world.heights):
            lines.append(("ground", heights(along(track["north_m"]), along(track["east_m"]))))
        if panel.title.startswith("Attitude") and flight.layout.tailsitter:
            attitude = np.transpose([track[name] for name in ATTITUDE])
            x, y, z = quaternions.rotate(quaternions.inverse(attitude), (0, 0, 1)).T
            angles = {"pitch": np.arctan2(-x, z), "right wing down": np.arcsin(y.clip(-1, 1))}
            lines = [(name, along(np.degrees(angle))) for name, angle in angles.items()]
        found.append(Panel(panel.title, lines))
    return found


def paired_panels(first: Recording, second: Recording | None) -> tuple[Array, list[Panel]]:
    """Times, and what any log can show, with a second flight's lines dotted."""
    assert first.signals
    first_s = first.signals.time_s
    panels = suited(signal_panels(first.signals), first, first_s)
    if not (second and second.signals):
        return first_s, panels
    other_s = second.signals.time_s
    theirs = suited(signal_panels(second.signals), replace(second, layout=first.layout), other_s)
    time_s = shared_times(first_s, other_s)
    return time_s, [
        Panel(
            ours.title,
            [(name, onto(time_s, first_s, values)) for name, values in ours.lines],
            [onto(time_s, other_s, values) for _, values in other.lines],
        )
        for ours, other in zip(panels, theirs, strict=True)
    ]


def shared_times(first_s: Array, other_s: Array) -> Array:
    """The first flight's, and on to the other's end if that is later."""
    return np.concatenate([first_s, other_s[other_s > first_s[-1]]])


def onto(time_s: Array, own_s: Array, values: Array) -> Array:
    return np.interp(time_s, own_s, values, np.nan, np.nan)
