"""ArduPilot's JSON link. `plugin/python/json_link.h` reads and answers its packets."""

import ctypes
import socket
import struct
from collections.abc import Callable
from ctypes import byref, c_char, c_int32, c_uint16, c_uint32
from functools import partial
from typing import TYPE_CHECKING

from airpath.core.errors import SetupError
from airpath.core.library import library

if TYPE_CHECKING:
    from airpath.physics import Physics

LOOPBACK = "127.0.0.1"
POLL_S = 0.25
_DONE, _SILENCE, _INTERRUPTED, _RESTARTED, _STOPPED = range(5)


def bind_udp(address: str, port: int) -> socket.socket:
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        udp.bind((address, port))
    except (OSError, OverflowError) as error:
        udp.close()
        raise SetupError(f"cannot listen on UDP {address}:{port}: {error}") from None
    return udp


class Restarted(Exception):
    """A new SITL has taken the place of the one that was flying."""


class _State(ctypes.Structure):
    """As the core's `JsonLink` declares it."""

    _fields_ = (
        *((name, c_int32) for name in ("socket", "allow_restart", "has_peer", "has_frame")),
        *((name, c_int32) for name in ("silent_polls", "frames_left")),
        *((name, c_uint32) for name in ("next_count", "channels", "reply_bytes")),
        ("pwm", c_uint16 * 32),
        ("peer", c_uint32 * 4),
        ("reply", c_char * 2048),
    )


class JsonLink:
    """`on_silence` is called a few times a second while nothing comes, and may raise."""

    def __init__(
        self,
        on_silence: Callable[[], None],
        address: str = LOOPBACK,
        port: int = 0,
        allow_restart: bool = False,
    ) -> None:
        assert library().airpath_link_size() == ctypes.sizeof(_State)
        self._socket = bind_udp(address, port)
        timeout = struct.pack("ll", 0, round(POLL_S * 1e6))
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, timeout)
        self.port: int = self._socket.getsockname()[1]
        self._on_silence = on_silence
        self._state = _State(self._socket.fileno(), allow_restart)
        self._receive, self._send, self._serve = (
            partial(getattr(library(), f"airpath_link_{name}"), byref(self._state))
            for name in ("receive", "send", "serve")
        )

    @property
    def frames(self) -> int:
        """The count of the frame that SITL is to send next."""
        return int(self._state.next_count)

    def receive(self) -> list[int]:
        """The next frame's PWM. Repeated, stale, malformed or stray packets change nothing."""
        while not self._settled(self._receive()):
            pass
        return list(self._state.pwm[: self._state.channels])

    def send(self, reply: bytes) -> None:
        self._state.reply, self._state.reply_bytes = reply, len(reply)
        self._send()

    def serve(self, physics: "Physics", frames: int) -> None:
        """Answer so many frames, and wait for the one that comes after them."""
        self._state.frames_left = frames
        while not self._settled(status := self._serve(physics.airframe.pointer)):
            if status == _STOPPED:
                raise physics.diverged()

    def _settled(self, status: int) -> bool:
        if status == _SILENCE:
            self._on_silence()
        elif status == _RESTARTED:
            raise Restarted
        return status == _DONE

    def close(self) -> None:
        self._state.socket = -1
        self._socket.close()
