"""Airpath's ground station: MAVLink over loopback UDP, read only when it is asked to be."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from airpath.ardupilot.link import LOOPBACK, bind_udp
from airpath.core.errors import InputError

__all__ = ["MODES", "Message", "Parser", "Station", "asks_for_reboot", "mavlink"]

Message = Any
"""A pymavlink message."""
MODES = {
    entry.name.removeprefix("PLANE_MODE_").replace("FLY_BY_WIRE_", "FBW"): number
    for number, entry in mavlink.enums["PLANE_MODE"].items()
    if not entry.name.endswith("ENUM_END")
}
_MODE_NAMES = {number: name for name, number in MODES.items()}
_GCS_SYSTEM = 255


def asks_for_reboot(message: Message) -> bool:
    return bool(
        message.get_type() in ("COMMAND_LONG", "COMMAND_INT")
        and message.command == mavlink.MAV_CMD_PREFLIGHT_REBOOT_SHUTDOWN
    )


class Parser:
    """Whole messages out of a stream of bytes, passing over what is damaged."""

    def __init__(self) -> None:
        self._mav = mavlink.MAVLink(None)
        self._mav.robust_parsing = True

    def __call__(self, data: bytes) -> list[Message]:
        messages = self._mav.parse_buffer(data) or ()
        return [message for message in messages if message.get_type() != "BAD_DATA"]


class Station:
    def __init__(self) -> None:
        self._socket = bind_udp(LOOPBACK, 0)
        self._socket.setblocking(False)
        self.port: int = self._socket.getsockname()[1]
        self._connected = False
        self._parse_heard, self._parse_sent = Parser(), Parser()
        self.mav = mavlink.MAVLink(self, _GCS_SYSTEM, mavlink.MAV_COMP_ID_MISSIONPLANNER)
        """pymavlink's sender, as in `mav.command_long_send(...)`."""
        self.target = (1, 1)
        self.latest: dict[str, Message] = {}
        self.params: dict[str, float] = {}
        self.texts: deque[str] = deque()
        """Status texts that nobody has taken yet."""
        self._text_so_far = ""
        self.listeners: list[Callable[[bytes], None]] = []
        """Each gets every datagram from the autopilot."""
        self.watchers: list[Callable[[Message], None]] = []
        """Each gets every message from the autopilot."""
        self.sent_watchers: list[Callable[[Message], None]] = []
        """Each gets every message to the autopilot."""
        self.on_send: Callable[[bytes], None] | None = None

    def write(self, data: bytes) -> None:
        """Send raw MAVLink. Until the autopilot has spoken there is nowhere to send it."""
        if not self._connected:
            return
        messages = self._parse_sent(bytes(data))
        # Its clock would start again, and it would open whatever ports it had been told to.
        if any(map(asks_for_reboot, messages)):
            raise InputError("a flight cannot reboot ArduPilot: start another with the settings")
        if self.on_send:
            self.on_send(bytes(data))
        for message in messages:
            for watcher in self.sent_watchers:
                watcher(message)
        # If SITL has died, its owner will report that with the cause.
        with suppress(ConnectionRefusedError):
            self._socket.send(data)

    def poll(self) -> None:
        while True:
            try:
                datagram, sender = self._socket.recvfrom(65535)
            except (BlockingIOError, ConnectionRefusedError):
                return
            if not self._connected:
                # From here on the kernel drops every other sender's datagrams.
                self._socket.connect(sender)
                self._connected = True
            for listener in self.listeners:
                listener(datagram)
            for message in self._parse_heard(datagram):
                self._note(message)

    def _note(self, message: Message) -> None:
        kind = message.get_type()
        if kind == "HEARTBEAT":
            if message.autopilot != mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA:
                return
            self.target = (message.get_srcSystem(), message.get_srcComponent())
        elif kind == "PARAM_VALUE":
            self.params[message.param_id] = message.param_value
        elif kind == "STATUSTEXT":
            # A long text comes in numbered chunks of 50 characters, and a shorter one ends it.
            self._text_so_far = (self._text_so_far if message.chunk_seq else "") + message.text
            if not message.id or len(message.text) < 50:
                self.texts.append(self._text_so_far)
        self.latest[kind] = message
        for watcher in self.watchers:
            watcher(message)

    def command(self, command: int, *params: float) -> None:
        self.mav.command_long_send(*self.target, command, 0, *params, *[0] * (7 - len(params)))

    def stream(self, kind: str, rate_hz: float) -> None:
        """Ask for a message at a rate, without waiting for an answer."""
        message_id = getattr(mavlink, f"MAVLINK_MSG_ID_{kind}")
        self.command(mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, message_id, 1e6 / rate_hz)

    def heartbeat(self) -> None:
        self.mav.heartbeat_send(mavlink.MAV_TYPE_GCS, mavlink.MAV_AUTOPILOT_INVALID, 0, 0, 0)

    @property
    def mode(self) -> str:
        heartbeat = self.latest.get("HEARTBEAT")
        number = heartbeat.custom_mode if heartbeat else mavlink.PLANE_MODE_INITIALIZING
        return _MODE_NAMES.get(number) or str(number)

    @property
    def armed(self) -> bool:
        heartbeat = self.latest.get("HEARTBEAT")
        return bool(heartbeat and heartbeat.base_mode & mavlink.MAV_MODE_FLAG_SAFETY_ARMED)

    def close(self) -> None:
        self._socket.close()
