"""A flight's Lua scripts: their errors, and the parameters that they add as they load."""

import re
from collections.abc import Callable, Collection, Mapping
from math import isclose
from typing import TYPE_CHECKING

from airpath.run.record import Event, Summary, Verdict

if TYPE_CHECKING:
    from airpath.ardupilot.client import MavlinkClient
    from airpath.ardupilot.station import Message, Station

# MAVLink's numbers, so that the built-in pilot does not wait for pymavlink.
_CRITICAL, _SCRIPTING, _STOP_AND_RESTART = 2, 42701, 3
_FROM_FIRMWARE = re.compile(r"Lua: |Scripting: (failed|Unable)")
_PLACE_IN_SCRIPT = re.compile(r"\.lua:\d+: ")
"""Many scripts catch their own errors, and pass on Lua's text."""
_RESTARTED = "Scripting: restarted"
_CHUNK, _MAX_ERRORS = 50, 20
_LOADING_S, _RESTART_LIMIT_S, _MOST_RESTARTS = 1.0, 30.0, 3


class ScriptWatch:
    def __init__(self, station: "Station", time_s: Callable[[], float]) -> None:
        self._station, self._time_s = station, time_s
        self._errors: dict[str, Event] = {}
        self._critical: set[str] = set()
        self._has_armed = False
        self.restarts = 0
        station.watchers.append(self._overhear)

    @property
    def errors(self) -> list[Event]:
        return list(self._errors.values())

    def _overhear(self, message: "Message") -> None:
        """Severity tells the firmware's errors from chatter, and a text loses it once joined."""
        self._has_armed |= self._station.armed
        is_critical = message.get_type() == "STATUSTEXT" and message.severity <= _CRITICAL
        if is_critical and _FROM_FIRMWARE.match(message.text):
            self._critical.add(message.text)

    def hear(self, text: str) -> None:
        if text == _RESTARTED:
            self.restarts += 1
            if not self._has_armed:
                self._errors.clear()
        is_error = text[:_CHUNK] in self._critical or _PLACE_IN_SCRIPT.search(text)
        # The arming checks repeat an error in other words.
        if is_error and "Arm: " not in text and len(self._errors) < _MAX_ERRORS:
            self._errors.setdefault(text, Event(self._time_s(), text, "script"))

    def verdicts(self, _: Summary) -> list[Verdict]:
        return [Verdict("lua_errors", "none", str(len(self._errors)), not self._errors)]

    def give_params(
        self,
        client: "MavlinkClient",
        wait: Callable[[Callable[[], bool], float], bool],
        params: Mapping[str, float],
        names: Collection[str],
    ) -> None:
        """SITL has read its defaults before a script adds its parameters, so set those now.

        The scripts then start again, to find them as they load, and may add more.
        """
        given: set[str] = set()
        for _ in range(_MOST_RESTARTS + 1):
            wait(lambda: False, _LOADING_S)
            client.fetch_params()
            held = self._station.params
            late = [
                name
                for name in sorted((held.keys() & names) - given)
                if not isclose(held[name], params[name], rel_tol=1e-5, abs_tol=1e-9)
            ]
            if not late:
                return
            given.update(late)
            for name in late:
                client.send_param(name, params[name])
                wait(lambda: False, 0.04)
            restarts = self.restarts
            client.try_command(_SCRIPTING, _STOP_AND_RESTART)
            wait(lambda restarts=restarts: self.restarts > restarts, _RESTART_LIMIT_S)  # type: ignore[misc]
