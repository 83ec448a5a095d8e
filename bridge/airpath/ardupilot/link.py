"""The socket under the JSON link: one SITL, each frame once."""

import socket
import struct
from collections.abc import Callable

from airpath.ardupilot.protocol import parse_servos
from airpath.core.errors import SetupError

LOOPBACK = "127.0.0.1"
POLL_S = 0.25
# A live SITL repeats its frame every second or so; after this many polls another may take over.
_POLLS_BEFORE_TAKEOVER = 2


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


class JsonLink:
    """`on_silence` is called a few times a second while nothing comes, and may raise."""

    def __init__(
        self,
        on_silence: Callable[[], None],
        address: str = LOOPBACK,
        port: int = 0,
        allow_restart: bool = False,
    ) -> None:
        self._socket = bind_udp(address, port)
        # The kernel's own time-out saves the poll() that Python's would add to every frame.
        timeout = struct.pack("ll", 0, round(POLL_S * 1e6))
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, timeout)
        self.port: int = self._socket.getsockname()[1]
        self._on_silence = on_silence
        self._allow_restart = allow_restart
        self._peer: tuple[str, int] | None = None
        self._next_count = 0
        self._last_reply: bytes | memoryview = b""

    def receive(self) -> memoryview:
        """The next frame's PWM. Repeated, stale, malformed or stray packets change nothing."""
        silent_polls = 0
        while True:
            try:
                packet, sender = self._socket.recvfrom(128)
            except BlockingIOError:
                silent_polls += 1
                self._on_silence()
                continue
            if not (servos := parse_servos(packet)):
                continue
            count, pwm = servos
            if self._peer is None:
                self._peer, self._next_count = sender, count
            if sender != self._peer:
                if self._allow_restart and silent_polls >= _POLLS_BEFORE_TAKEOVER:
                    self._peer = None
                    raise Restarted
            elif count == self._next_count:
                self._next_count = (count + 1) & 0xFFFFFFFF
                return pwm
            elif count == self._next_count - 1 and silent_polls:
                # Only after silence was the reply lost. A repeat that is already waiting crossed a
                # late reply, and SITL would take a second copy for its next frame's.
                self._socket.sendto(self._last_reply, sender)

    @property
    def frames(self) -> int:
        """How many frames SITL has sent."""
        return self._next_count

    def send(self, reply: bytes | memoryview) -> None:
        assert self._peer
        self._last_reply = reply
        self._socket.sendto(reply, self._peer)

    def serve(
        self, answer: Callable[[memoryview], memoryview], pwm: memoryview, frames: int
    ) -> memoryview:
        """Answer so many frames, starting with `pwm`, and give the one that comes after them."""
        send, receive = self.send, self.receive
        for _ in range(frames):
            send(answer(pwm))
            pwm = receive()
        return pwm

    def close(self) -> None:
        self._socket.close()
