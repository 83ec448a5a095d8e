import socket
import time
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pymavlink.dialects.v10 import ardupilotmega as mavlink1
from pymavlink.dialects.v20 import ardupilotmega as mavlink2

from airpath.core.errors import SetupError
from airpath.live.port import MAX_CLIENTS, GroundStationPort


def heartbeat(system, dialect=mavlink2):
    sender = dialect.MAVLink(None, system)
    return sender.heartbeat_encode(6, 8, 0, 0, 0).pack(sender)


@pytest.fixture
def notices():
    return []


@pytest.fixture
def port(notices):
    with closing(GroundStationPort("127.0.0.1", 0, notices.append)) as opened:
        yield opened


def exchange_until(port, done):
    received = []
    for _ in range(5000):
        received += [bytes(message.get_msgbuf()) for message in port.exchange()]
        if done(received):
            return received
        time.sleep(0.001)
    pytest.fail(f"got only {received}")


def connect(port):
    before = port.connected
    station = socket.create_connection(("127.0.0.1", port.port), timeout=10)
    exchange_until(port, lambda _: port.connected > before)
    return station


def test_a_station_may_connect_leave_and_return(port, notices):
    for word in (b"first", b"again"):
        with connect(port) as station:
            port.broadcast(word)
            port.exchange()
            assert station.recv(100) == word
        exchange_until(port, lambda _: not port.connected)
        port.broadcast(b"nobody hears this")
    assert [notice.split()[-1] for notice in notices] == ["connected", "left"] * 2


def test_two_stations_half_messages_are_not_mixed(port):
    one, other = heartbeat(255), heartbeat(254, mavlink1)
    with connect(port) as first, connect(port) as second:
        first.sendall(one[:7])
        second.sendall(other)
        assert exchange_until(port, len) == [other]
        first.sendall(one[7:])
        assert exchange_until(port, len) == [one]


def test_commands_sent_just_before_leaving_arrive(port):
    with connect(port) as station:
        station.sendall(heartbeat(255) * 300)
    assert len(exchange_until(port, lambda _: not port.connected)) == 300


def test_a_station_that_stops_reading_holds_up_nobody_and_loses_whole_datagrams(port):
    datagram, count = bytes(range(100, 200)) * 100, 3000  # 30 MB, more than the kernel buffers
    with connect(port) as asleep, connect(port) as awake, awake.makefile("rb") as stream:
        for _ in range(count):
            port.broadcast(datagram)
            port.exchange()
            assert stream.read(len(datagram)) == datagram
        heard = bytearray()
        while not heard.endswith(b"!"):
            port.broadcast(b"!")
            port.exchange()
            heard += asleep.recv(2**20)
    kept = heard.rstrip(b"!")
    assert 0 < len(kept) < count * len(datagram)
    assert kept == datagram * (len(kept) // len(datagram))


def test_a_full_port_still_admits_a_newcomer(port, notices):
    stations = [connect(port) for _ in range(MAX_CLIENTS)]
    with socket.create_connection(("127.0.0.1", port.port)) as newcomer:
        newcomer.sendall(heartbeat(255))
        assert exchange_until(port, len) == [heartbeat(255)]
    assert port.connected == MAX_CLIENTS
    assert "to make room" in notices[-2]
    for station in stations:
        station.close()


@settings(max_examples=30)
@given(st.binary(max_size=400))
def test_messages_get_through_after_any_junk(junk):
    # Junk that looks like a header swallows at most one message's length, 280 bytes.
    with closing(GroundStationPort("127.0.0.1", 0, str)) as port, connect(port) as station:
        station.sendall(junk + bytes(280) + heartbeat(255))
        assert exchange_until(port, lambda got: heartbeat(255) in got)[-1] == heartbeat(255)


def test_a_port_in_use_is_named(port):
    with pytest.raises(SetupError, match=f"127.0.0.1:{port.port}: it is in use.*--port"):
        GroundStationPort("127.0.0.1", port.port, str)
