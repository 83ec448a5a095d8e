"""Keeping a flight on one core. In lockstep only one side runs at a time, and waking a second
core for every frame costs more than the frame does."""

import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def one_core() -> Iterator[None]:
    """Pin this thread, and what it starts, to a core that no other flight has taken, if any."""
    if sys.platform != "linux":
        yield
        return
    allowed = os.sched_getaffinity(0)
    with socket.socket(socket.AF_UNIX, socket.SOCK_STREAM) as claim:
        for core in sorted(allowed, reverse=True):
            try:
                # An abstract name, which the kernel frees however this process ends.
                claim.bind(f"\0airpath-core-{core}")
            except OSError:
                continue
            os.sched_setaffinity(0, {core})
            break
        try:
            yield
        finally:
            os.sched_setaffinity(0, allowed)
