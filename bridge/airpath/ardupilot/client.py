"""MAVLink requests that wait for their answer, in simulated time, and ask again if it is lost."""

from collections.abc import Callable
from functools import partial
from math import isclose

from airpath.ardupilot.station import Message, Station, mavlink
from airpath.core.errors import FlightError, InputError, WaitTimeout, did_you_mean

Wait = Callable[[Callable[[], bool], float], bool]
"""Advances the simulation until the test holds or the seconds run out, and says which."""

_TRIES = 5
_PATIENCE_S = 1.0


class MavlinkClient:
    def __init__(self, station: Station, wait: Wait) -> None:
        self.station, self._wait = station, wait

    def listen(self, wanted: Callable[[Message], bool], timeout_s: float) -> Message | None:
        """The first message from now on that is wanted."""
        found: list[Message] = []

        def watch(message: Message) -> None:
            if wanted(message):
                found.append(message)

        self.station.watchers.append(watch)
        try:
            return found[0] if self._wait(lambda: bool(found), timeout_s) else None
        finally:
            self.station.watchers.remove(watch)

    def ask(
        self, send: Callable[[], None], wanted: Callable[[Message], bool], what: str
    ) -> Message:
        for _ in range(_TRIES):
            send()
            if (answer := self.listen(wanted, _PATIENCE_S)) is not None:
                return answer
        raise WaitTimeout(f"ArduPilot did not answer {what} in {_TRIES} tries")

    def try_command(self, command: int, *params: float) -> str | None:
        """Send a command, and give the name of ArduPilot's refusal if it refuses."""
        return self.acknowledged(command, partial(self.station.command, command, *params))

    def acknowledged(self, command: int, send: Callable[[], None]) -> str | None:
        answer = self.ask(
            send,
            lambda message: message.get_type() == "COMMAND_ACK" and message.command == command,
            f"command {command}",
        )
        if answer.result == mavlink.MAV_RESULT_ACCEPTED:
            return None
        return str(mavlink.enums["MAV_RESULT"][answer.result].name)

    def fetch_params(self) -> None:
        """Fill `station.params` with every parameter that the firmware has switched on."""
        station, mav = self.station, self.station.mav
        seen: set[int] = set()

        def note(message: Message) -> bool:
            if is_value := message.get_type() == "PARAM_VALUE" and message.param_index < 0xFFFF:
                seen.add(message.param_index)
            return bool(is_value)

        first = self.ask(
            partial(mav.param_request_list_send, *station.target), note, "for its parameters"
        )
        while len(seen) < first.param_count and self.listen(note, _PATIENCE_S):
            pass
        for index in sorted(set(range(first.param_count)) - seen):
            request = partial(mav.param_request_read_send, *station.target, b"", index)
            self.ask(request, note, f"for parameter {index}")

    def get_param(self, name: str) -> float:
        station = self.station
        request = partial(station.mav.param_request_read_send, *station.target, _id(name), -1)
        return self._param_exchange(name, request)

    def set_param(self, name: str, value: float) -> None:
        stored = self._param_exchange(name, partial(self.send_param, name, value))
        # The first answer may be to an earlier request, so look again before complaining.
        if not _same(stored, value) and not _same(stored := self.get_param(name), value):
            raise FlightError(f"ArduPilot holds {name} at {stored:g}, not {value:g}")

    def send_param(self, name: str, value: float) -> None:
        self.station.mav.param_set_send(
            *self.station.target, _id(name), value, mavlink.MAV_PARAM_TYPE_REAL32
        )

    def _param_exchange(self, name: str, send: Callable[[], None]) -> float:
        def is_answer(message: Message) -> bool:
            named = message.get_type() == "PARAM_VALUE" and message.param_id == name
            # Some firmware answers an unknown name with NaN.
            return bool(named and message.param_value == message.param_value)

        try:
            return float(self.ask(send, is_answer, name).param_value)
        except WaitTimeout:
            hint = did_you_mean(name, self.station.params.keys() - {name})
            raise InputError(f"this firmware has no parameter {name}{hint}") from None


def _id(name: str) -> bytes:
    if not (name.isascii() and len(name) <= 16):
        raise InputError(f"{name!r} is not a parameter's name")
    return name.encode()


def _same(stored: float, value: float) -> bool:
    return isclose(stored, value, rel_tol=1e-6, abs_tol=1e-30)
