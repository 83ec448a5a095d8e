"""A TCP port for ground stations. Nothing here ever waits for one of them."""

import errno
import socket
from collections.abc import Callable
from contextlib import suppress

from airpath.ardupilot.station import Message, Parser
from airpath.core.errors import SetupError

MAX_CLIENTS = 8
MAX_BACKLOG_BYTES = 2**18
"""How far a station may fall behind before it loses messages, as it would on a radio."""
_READ_BYTES = 2048  # each poll, so that a flood costs the flight little


class _Client:
    def __init__(self, connection: socket.socket, address: str) -> None:
        connection.setblocking(False)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.connection, self.address = connection, address
        self.backlog = bytearray()
        self._parse = Parser()

    def flush(self) -> None:
        # A station that has left is dropped by `read`, once its last commands are in.
        if self.backlog:
            with suppress(OSError):
                del self.backlog[: self.connection.send(self.backlog)]

    def read(self) -> list[Message]:
        """Only whole messages, because those of several senders share one link to ArduPilot."""
        try:
            data = self.connection.recv(_READ_BYTES)
        except BlockingIOError:
            return []
        if not data:
            raise ConnectionResetError
        return self._parse(data)


class GroundStationPort:
    def __init__(self, host: str, port: int, notify: Callable[[str], None]) -> None:
        """Port 0 takes any free port. `notify` is told when a station comes or goes."""
        try:
            self._server = socket.create_server((host, port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                cause = "it is in use, perhaps by another simulator; choose another with --port"
            else:
                cause = "that is not an address and port that this user can open on this machine"
            raise SetupError(f"cannot listen on TCP {host}:{port}: {cause}") from None
        self._server.setblocking(False)
        self.host, self.port = self._server.getsockname()
        self._notify = notify
        self._clients: list[_Client] = []

    @property
    def connected(self) -> int:
        return len(self._clients)

    def broadcast(self, datagram: bytes) -> None:
        """Queue the autopilot's bytes for every station."""
        for client in self._clients:
            if len(client.backlog) < MAX_BACKLOG_BYTES:
                client.backlog += datagram

    def flush(self) -> None:
        for client in self._clients:
            client.flush()

    def exchange(self) -> list[Message]:
        """Send what is queued, and return the MAVLink messages that the stations have sent."""
        self._admit()
        received: list[Message] = []
        for client in list(self._clients):
            try:
                received += client.read()
                client.flush()
            except OSError:
                self._drop(client, "left")
        return received

    def _admit(self) -> None:
        try:
            connection, (host, port, *_) = self._server.accept()
        except (BlockingIOError, ConnectionAbortedError):
            return
        if len(self._clients) == MAX_CLIENTS:
            # The one furthest behind has most likely vanished without closing its connection.
            stalest = max(self._clients, key=lambda client: len(client.backlog))
            self._drop(stalest, "was dropped to make room")
        self._clients.append(_Client(connection, f"{host}:{port}"))
        self._notify(f"ground station at {host}:{port} connected")

    def _drop(self, client: _Client, why: str) -> None:
        client.connection.close()
        self._clients.remove(client)
        self._notify(f"ground station at {client.address} {why}")

    def close(self) -> None:
        for client in self._clients:
            client.connection.close()
        self._server.close()
