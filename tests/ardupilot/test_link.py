"""The JSON link against a scripted sender on loopback."""

import itertools
import json
import socket
import struct
from contextlib import closing
from math import cos, sin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from airpath import load_scenario
from airpath.aircraft import load_aircraft, resolve
from airpath.ardupilot.link import JsonLink, Restarted
from airpath.core.errors import SetupError
from airpath.flight.setup import Setup
from airpath.physics.airframe import Airframe
from airpath.physics.keys import model_keys

KEYS = model_keys(resolve(load_aircraft("plane"))) | {"wind_at_20ft": (2, 270, 1)}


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


def replied(airframe):
    return bytes(airframe.reply[: airframe.sense()])


@pytest.mark.parametrize(("is_true", "airspeed_m_s"), [(False, 16), (True, 20)])
def test_each_field_has_its_own_value_in_the_order_sitl_needs(is_true, airspeed_m_s):
    airframe = Airframe(KEYS, 125)
    airframe.shared.airspeed_is_true = is_true
    velocity = (20 * cos(0.5), 20 * sin(0.5) + 2, -1)
    airframe.set_body(1, -2e-6, 3, 4, 5, -0.00004, 7, 8, -123456.789, 0, 0, 0.5, *velocity, 0.64)
    reply = replied(airframe)
    assert json.loads(reply) == {
        "timestamp": 0.00800000001,
        "imu": {"gyro": [1, -2e-6, 3], "accel_body": [4, 5, -0.00004]},
        "position": [7, 8, -123456.789],
        "quaternion": pytest.approx([cos(0.25), 0, 0, sin(0.25)], abs=1e-7),
        "velocity": pytest.approx(velocity, abs=1e-5),
        "velocity_wind": [0, 2, -1],
        "airspeed": airspeed_m_s,
        "battery": {"voltage": 16.8, "current": 0},
    }
    assert reply[:1] == reply[-1:] == b"\n" and b" " not in reply
    assert reply.index(b'"velocity"') < reply.index(b'"velocity_wind"')


@pytest.mark.parametrize("rate_hz", [625, 1000, 2500])
@pytest.mark.parametrize("start_s", [0, 1800, 4295, 86_000])
def test_sitls_truncation_loses_no_microsecond_however_long_the_flight(rate_hz, start_s):
    airframe = Airframe(KEYS, rate_hz)
    airframe.set_body(*[0] * 15, 1)
    step_ns, airframe.shared.step_ns = airframe.shared.step_ns, start_s * 10**9
    airframe.sense()
    airframe.shared.step_ns = step_ns
    stamps = [json.loads(replied(airframe))["timestamp"] for _ in range(2000)]
    steps_us = {int((later - earlier) * 1e6) for earlier, later in itertools.pairwise(stamps)}
    assert steps_us == {10**6 // rate_hz}


@given(st.binary(max_size=100))
def test_junk_is_not_a_servo_packet(junk):
    with closing(JsonLink(give_up)) as link, sender(link) as sitl:
        sitl.send(b"\0" + junk)
        sitl.send(packet(7, 1234))
        assert link.receive()[0] == 1234


def test_thirty_two_channels(link):
    with sender(link) as sitl:
        sitl.send(packet(7, 1234, channels=32))
        assert link.receive() == [1234, *[0] * 31]
        assert link.frames == 8


def test_served_frames_are_those_of_stepping_by_hand(link):
    setup = Setup.of(load_scenario(wind="3@270", turbulence="light"))
    served, stepped = setup.new_physics(), setup.new_physics()
    with sender(link) as sitl:
        for count in range(21):
            sitl.send(packet(count, 1100 + 20 * count))
        link.serve(served, 20)
        replies = [json.loads(sitl.recv(2048)) for _ in range(20)]
    for count, reply in enumerate(replies):
        sensors = stepped.step([1100 + 20 * count, *[0] * 15])
        assert reply["timestamp"] == pytest.approx(sensors.time_s)
    assert served.airframe.fingerprint() == stepped.airframe.fingerprint()


def test_an_exception_in_the_rigid_body_comes_out_of_the_core(link):
    physics = Setup.of(load_scenario()).new_physics()
    physics.body.run = give_up
    physics.airframe.attach(physics.body)
    with sender(link) as sitl, pytest.raises(Silence):
        sitl.send(packet(0))
        link.serve(physics, 1)
    assert link.frames == 1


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
