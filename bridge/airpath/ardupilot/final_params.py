"""The parameters that ArduPilot holds as a flight ends: what it learned, tuned or was told."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from airpath.ardupilot.station import Message, Station

FINAL_PARAMS = "final.parm"
# The whole list takes about 50 ticks.
_MOST_TICKS, _SILENT_TICKS = 250, 25


@contextmanager
def refreshed(station: Station, tick: Callable[[], object]) -> Iterator[Callable[[], None]]:
    """Ask for them all, since a script or a tuner changes them unannounced.

    They come in while the block runs SITL on by the tick that it is given, and after if need be.
    """
    seen: set[int] = set()
    count = silent_ticks = 0

    def note(message: Message) -> None:
        nonlocal count, silent_ticks
        if message.get_type() == "PARAM_VALUE" and message.param_index < message.param_count:
            seen.add(message.param_index)
            count, silent_ticks = message.param_count, 0

    def tick_and_listen() -> None:
        nonlocal silent_ticks
        silent_ticks += 1
        tick()
        station.poll()

    station.watchers.append(note)
    station.mav.param_request_list_send(*station.target)
    yield tick_and_listen
    for _ in range(_MOST_TICKS):
        if 0 < count <= len(seen) or silent_ticks > _SILENT_TICKS:
            break
        tick_and_listen()


def as_typed(params: Mapping[str, float]) -> dict[str, float]:
    """In order, and in the fewest digits that give ArduPilot's single-precision values."""
    finite = (name for name in sorted(params) if np.isfinite(params[name]))
    return {name: float(str(np.float32(params[name]))) for name in finite}
