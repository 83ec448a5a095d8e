"""Tool calls, passed from the protocol's thread to the main one and run there in turn.

Linux kills SITL when the thread that started it ends, so a pool's passing threads cannot fly. The
main thread also takes signals, so that being told to stop ends a flight as Ctrl-C does.
"""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial, wraps
from queue import SimpleQueue
from threading import Event
from typing import Any

from mcp.server.mcpserver.exceptions import ToolError

from airpath.core.errors import AirpathError
from airpath.core.plain import plain

Tool = Callable[..., dict[str, Any]]


class Calls:
    def __init__(self) -> None:
        self._queue: SimpleQueue[tuple[Tool, Future[Any], Event] | None] = SimpleQueue()
        self._cancelled, self._ended = Event(), Event()

    def queued(self, tool: Tool) -> Callable[..., Awaitable[Any]]:
        """`tool` as the protocol's thread calls it."""

        @wraps(tool)
        async def call(**arguments: Any) -> Any:
            answer: Future[Any] = Future()
            self._queue.put((partial(tool, **arguments), answer, cancelled := Event()))
            try:
                return await asyncio.wrap_future(answer)
            finally:
                cancelled.set()

        return call

    def run(self) -> None:
        """Until `end` is called."""
        while (call := self._queue.get()) and not self._ended.is_set():
            tool, answer, self._cancelled = call
            if not answer.set_running_or_notify_cancel():
                continue
            try:
                answer.set_result(plain(tool()))
            except (AirpathError, OSError, ValueError) as error:
                answer.set_exception(ToolError(str(error)))
            except Exception as error:
                answer.set_exception(error)

    def stop_if_cancelled(self) -> None:
        """For a long call to ask now and then."""
        if self._cancelled.is_set() or self._ended.is_set():
            raise AirpathError("the call was cancelled")

    def end(self) -> None:
        self._ended.set()
        self._queue.put(None)
