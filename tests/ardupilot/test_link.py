"""The JSON link against a scripted sender on loopback."""

import itertools
import json
import socket
import struct
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from airpath.ardupilot import protocol
from airpath.ardupilot.link import JsonLink, Restarted
from airpath.core.errors import SetupError
from airpath.core.sensors import SensorFrame

FRAME = SensorFrame._make(range(len(SensorFrame._fields)))


def packet(count, first=1500, channels=16):
    magic = 18458 if channels == 16 else 29569
    return struct.pack(f"<HHI{channels}H", magic, 1200, count, first, *[0] * (channels - 1))


class Silence(Exception):
    pass


def give_up():
    raise Silence


@pytest.fixture
def link():
    with closing(JsonLink(give_up)) as link:
        yield link


def sender(link):
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.settimeout(5)
    udp.connect(("127.0.0.1", link.port))
    return udp


def test_each_field_has_its_own_value_in_the_order_sitl_needs():
    reply = protocol.reply(5, 625, FRAME, protocol.slow_fields(FRAME, 16.5, (20, 21, 22)))
    assert json.loads(reply) == {
        "timestamp": pytest.approx(0.008),
        "imu": {"gyro": [1, 2, 3], "accel_body": [4, 5, 6]},
        "position": [7, 8, 9],
        "attitude": [10, 11, 12],
        "velocity": [13, 14, 15],
        "velocity_wind": [20, 21, 22],
        "airspeed": 16.5,
        "battery": {"voltage": 17, "current": 18},
    }
    assert reply[:1] == reply[-1:] == b"\n" and b" " not in reply
    assert reply.index(b'"velocity"') < reply.index(b'"velocity_wind"')


@pytest.mark.parametrize("rate_hz", [625, 1000, 2500])
@pytest.mark.parametrize("start_s", [0, 1800, 4295, 86_000])
def test_sitls_truncation_loses_no_microsecond_however_long_the_flight(rate_hz, start_s):
    frames = range(start_s * rate_hz, start_s * rate_hz + 2000)
    stamps = [json.loads(protocol.reply(n, rate_hz, FRAME, b"}"))["timestamp"] for n in frames]
    steps_us = {int((later - earlier) * 1e6) for earlier, later in itertools.pairwise(stamps)}
    assert steps_us == {10**6 // rate_hz}


@given(st.binary(max_size=100))
def test_junk_is_not_a_servo_packet(junk):
    assert protocol.parse_servos(b"\0" + junk) is None


def test_thirty_two_channels():
    count, pwm = protocol.parse_servos(packet(7, 1234, channels=32))
    assert (count, pwm[0], len(pwm)) == (7, 1234, 32)


def test_a_frame_whose_reply_was_lost_is_answered_again_without_a_step():
    def ask_again():
        sitl.send(packet(0, 1100))
        sitl.send(packet(1, 1200))

    with closing(JsonLink(ask_again)) as link, sender(link) as sitl:
        sitl.send(packet(0, 1100))
        assert link.receive()[0] == 1100
        link.send(b"first")
        assert link.receive()[0] == 1200
        assert [sitl.recv(99), sitl.recv(99)] == [b"first", b"first"]


def test_a_frame_repeated_while_its_reply_was_late_is_answered_once(link):
    with sender(link) as sitl:
        for _ in range(3):
            sitl.send(packet(0, 1100))
        assert link.receive()[0] == 1100
        link.send(b"first")
        sitl.send(packet(1, 1200))
        assert link.receive()[0] == 1200
        link.send(b"second")
        assert [sitl.recv(99), sitl.recv(99)] == [b"first", b"second"]


def test_stray_short_stale_and_strangers_packets_change_nothing(link):
    with sender(link) as sitl, sender(link) as stranger:
        for count in range(3):
            sitl.send(packet(count))
            link.receive()
            link.send(b"reply")
        for junk in (b"", b"hello", packet(3)[:-1], packet(3) + b"\0" * 500, packet(0), packet(9)):
            sitl.send(junk)
        stranger.send(packet(3, 1999))
        stranger.send(packet(0, 1999))
        sitl.send(packet(3, 1300))
        assert link.receive()[0] == 1300
        with pytest.raises(Silence):
            link.receive()


def test_a_new_sitl_takes_over_a_bridge_only_after_the_old_one_falls_silent():
    def restart():
        if not (polls := silences.pop()):
            new.send(packet(0, 1700))
        assert polls >= 0

    silences = [-1, 0, 1]
    with (
        closing(JsonLink(restart, allow_restart=True)) as link,
        sender(link) as old,
        sender(link) as new,
    ):
        old.send(packet(50))
        link.receive()
        new.send(packet(0, 1700))
        old.send(packet(51, 1400))
        assert link.receive()[0] == 1400
        with pytest.raises(Restarted):
            link.receive()
        new.send(packet(0, 1700))
        assert link.receive()[0] == 1700


def test_a_port_in_use_is_named(link):
    with pytest.raises(SetupError, match=f"127.0.0.1:{link.port}"):
        JsonLink(give_up, port=link.port)
