"""A user's model is first run in a child process, because a bad one can crash or hang JSBSim."""

import faulthandler
import os
import resource
import signal
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, NoReturn, TypeVar

from airpath.physics.imported.load import COMPLAINTS

LIMIT_S = 30.0
"""Of processor time."""
_T = TypeVar("_T")


def in_child(work: Callable[[], _T]) -> _T:
    """What `work` returns or raises. Call it within `jsbsim_errors`, which words a crash."""
    reader, writer = Pipe(duplex=False)
    # Python warns of forking beside other threads, whose locks the child has no use for.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        pid = os.fork()
    if not pid:
        _serve(work, writer)
    writer.close()
    answers: dict[str, Any] = {}
    try:
        with reader, suppress(EOFError):
            while not answers:
                kind, value = reader.recv()
                if kind == "said":
                    COMPLAINTS.parts.append(value)
                else:
                    answers[kind] = value
    finally:
        os.kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if "raised" in answers:
        raise answers["raised"]
    if "returned" in answers:
        result: _T = answers["returned"]
        return result
    if status == -signal.SIGVTALRM:
        raise RuntimeError(f"(it was still running after {LIMIT_S:g} s, and was stopped)")
    raise RuntimeError(
        "(it crashed; look for an element that is missing, misspelt or not a number)"
    )


def _serve(work: Callable[[], object], parent: Connection) -> NoReturn:
    try:
        faulthandler.disable()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_VIRTUAL, LIMIT_S)
        COMPLAINTS.listener = lambda text: parent.send(("said", text))
        try:
            parent.send(("returned", work()))
        except Exception as error:
            parent.send(("raised", error))
    finally:
        os._exit(0)
