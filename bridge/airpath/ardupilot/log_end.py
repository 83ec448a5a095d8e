"""Getting all of a flight into ArduPilot's log, whose writer can lag by many simulated seconds.

ArduPilot logs a ground station's text, so once a mark is in the file, so is everything before it.
"""

import os
import time
from collections.abc import Callable
from pathlib import Path

from airpath.ardupilot.station import Station, mavlink

_MARK = b"Airpath: end of the flight"
_RECORD_START = b"\xa3\x95"
_LONGEST_RECORD = 255
# A second more, so that the log shows how the flight ended.
_RUN_ON_TICKS = 25
# ArduPilot holds a part-filled block back for two seconds; after three it is not logging.
_IDLE_TICKS = 75
# Enough to empty its 4 MB buffer.
_MOST_TICKS = 4000


def await_log_end(log: Path, station: Station, tick: Callable[[], object]) -> int | None:
    """Run SITL on by `tick` until the mark is written. Give the log's length before it."""
    for _ in range(_RUN_ON_TICKS):
        tick()
    with log.open("rb") as file:
        file.seek(0, os.SEEK_END)
        station.mav.statustext_send(mavlink.MAV_SEVERITY_INFO, _MARK)
        recent, idle_ticks = b"", 0
        for _ in range(_MOST_TICKS):
            tick()
            # The writer is a thread that wakes once a millisecond, if simulated time has moved.
            time.sleep(0.002)
            written = file.read()
            recent = recent[-_LONGEST_RECORD:] + written
            if _MARK in recent:
                start = recent.rfind(_RECORD_START, 0, recent.index(_MARK))
                return file.tell() - len(recent) + start
            idle_ticks = 0 if written else idle_ticks + 1
            if idle_ticks > _IDLE_TICKS:
                break
    return None
