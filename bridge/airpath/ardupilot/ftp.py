"""MAVFTP, which ArduPilot serves from a thread that simulated time does not wait for.

Its queue holds five requests and drops the rest. So that a flight and its replay lose none, a
ground station's requests are passed on one at a time, and the simulation pauses for each answer.
"""

import struct
import time
from collections import deque
from typing import NamedTuple, Self

from airpath.ardupilot.station import Message

_HEAD = struct.Struct("<HBBBBBxI")
_CLOSE, _CREATE, _WRITE, _OPEN_TO_WRITE, _RENAME, _ACK = 1, 6, 7, 11, 13, 128
# The pause doubles for each tick without an answer, in case the machine is busy.
_PAUSES_S = tuple(0.005 * 2**tick for tick in range(8))
_MAX_HELD = 50


class Request(NamedTuple):
    """A request, or the answer to one."""

    operation: int
    answers: int
    offset: int
    data: bytes

    @classmethod
    def of(cls, message: Message) -> Self:
        payload = bytes(message.payload)
        _, _, operation, size, answers, _, offset = _HEAD.unpack_from(payload)
        return cls(operation, answers, offset, payload[_HEAD.size :][:size])

    @property
    def creates_file(self) -> bool:
        return self.operation == _CREATE

    @property
    def changes_the_card(self) -> bool:
        """Names that begin with @, such as the mission's, are not files on it."""
        is_virtual = self.data.lstrip(b"/").startswith((b"@MISSION/", b"@PARAM/"))
        return self.operation == _RENAME or (
            self.operation in (_CREATE, _OPEN_TO_WRITE) and not is_virtual
        )

    @property
    def writes(self) -> bool:
        return self.operation == _WRITE

    @property
    def closed_file(self) -> bool:
        return (self.operation, self.answers) == (_ACK, _CLOSE)


def is_ftp(message: Message) -> bool:
    return bool(message.get_type() == "FILE_TRANSFER_PROTOCOL")


class FtpPacer:
    def __init__(self) -> None:
        self._unanswered = self._ticks_waited = 0
        self._held: deque[Message] = deque(maxlen=_MAX_HELD)

    def sent(self, message: Message) -> None:
        self._unanswered += is_ftp(message)

    def heard(self, message: Message) -> None:
        if self._unanswered and is_ftp(message):
            self._unanswered, self._ticks_waited = self._unanswered - 1, 0

    def pause(self) -> None:
        """After each tick, give ArduPilot's thread time for a request that it has not answered."""
        if self._ticks_waited == len(_PAUSES_S):
            self._unanswered = self._ticks_waited = 0
        if self._unanswered:
            time.sleep(_PAUSES_S[self._ticks_waited])
            self._ticks_waited += 1

    def admit(self, messages: list[Message]) -> list[Message]:
        """Those of a tick's messages that may go to ArduPilot now, and any whose turn has come."""
        self._held.extend(filter(is_ftp, messages))
        due = [self._held.popleft()] if self._held and not self._unanswered else []
        return [message for message in messages if not is_ftp(message)] + due
