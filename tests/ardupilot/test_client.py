"""The MAVLink client against a small autopilot that loses and repeats packets."""

import socket
from contextlib import closing

import pytest

from airpath.ardupilot.client import MavlinkClient
from airpath.ardupilot.missions import download_mission, upload_mission
from airpath.ardupilot.station import Station, mavlink
from airpath.core.assets import locate
from airpath.core.errors import FlightError, InputError, WaitTimeout
from airpath.mission import read_mission

MISSION = read_mission(locate("missions", "check"))


class Autopilot:
    def __init__(self, station, *, lose_in=(), lose_out=(), copies=1, old_requests=False):
        self.udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.udp.connect(("127.0.0.1", station.port))
        self.udp.setblocking(False)
        self.mav = mavlink.MAVLink(self, 1, 1)
        self.station, self.lose_in, self.lose_out, self.copies = station, lose_in, lose_out, copies
        self.request = (
            self.mav.mission_request_send if old_requests else self.mav.mission_request_int_send
        )
        self.params = {"ALPHA": 1.0, "BRAVO": 2.0, "LOCKED": 3.0}
        self.items, self.count, self.refuse_seq = [], 0, None
        self.heard = self.said = 0
        self.mav.heartbeat_send(1, mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA, 0, 0, 0)
        station.poll()

    def write(self, data):
        if self.said not in self.lose_out:
            for _ in range(self.copies):
                self.udp.send(data)
        self.said += 1

    def wait(self, done, timeout_s):
        for _ in range(round(timeout_s * 25)):
            self.tick()
            self.station.poll()
            if done():
                return True
        return False

    def tick(self):
        try:
            messages = self.mav.parse_buffer(self.udp.recv(2048))
        except BlockingIOError:
            return
        self.heard += 1
        if self.heard not in self.lose_in:
            getattr(self, messages[0].get_type().lower())(messages[0])

    def mission_count(self, message):
        self.items, self.count = [], message.count
        self.request(255, 190, 0)

    def mission_item_int(self, item):
        if item.seq == self.refuse_seq:
            return self.mav.mission_ack_send(255, 190, mavlink.MAV_MISSION_UNSUPPORTED)
        if item.seq == len(self.items):
            self.items.append(item)
        if len(self.items) == self.count:
            return self.mav.mission_ack_send(255, 190, mavlink.MAV_MISSION_ACCEPTED)
        return self.request(255, 190, len(self.items))

    def mission_request_list(self, _):
        self.mav.mission_count_send(255, 190, len(self.items))

    def mission_request_int(self, request):
        self.mav.send(self.items[request.seq])

    def mission_ack(self, _):
        pass

    def tell(self, name):
        index = list(self.params).index(name)
        self.mav.param_value_send(name.encode(), self.params[name], 9, len(self.params), index)

    def param_request_list(self, _):
        for name in self.params:
            self.tell(name)

    def param_request_read(self, request):
        name = request.param_id or list(self.params)[request.param_index]
        if name in self.params:
            self.tell(name)

    def param_set(self, message):
        if message.param_id in self.params:
            if message.param_id != "LOCKED":
                self.params[message.param_id] = message.param_value
            self.tell(message.param_id)


@pytest.fixture
def connect():
    autopilots = []

    def make(**faults):
        autopilots.append(Autopilot(station, **faults))
        return autopilots[0], MavlinkClient(station, autopilots[0].wait)

    with closing(Station()) as station:
        yield make
    autopilots[0].udp.close()


@pytest.mark.parametrize(
    "faults",
    [
        {},
        {"old_requests": True},
        {"copies": 2},
        {"lose_in": (1, 4, 5, 13)},
        {"lose_out": (1, 3, 10)},
    ],
    ids=str,
)
def test_a_mission_reads_back_as_sent_with_home_as_item_zero(connect, faults):
    autopilot, client = connect(**faults)
    upload_mission(client, MISSION, MISSION.home)
    assert (autopilot.items[0].x, autopilot.items[0].z) == (-353632610, 584)
    assert download_mission(client) == list(MISSION.items)


def test_a_refused_item_is_named(connect):
    autopilot, client = connect()
    autopilot.refuse_seq = 1
    with pytest.raises(InputError, match=r"item 1 \(NAV_VTOL_TAKEOFF\).*UNSUPPORTED"):
        upload_mission(client, MISSION, MISSION.home)


def test_an_upload_to_a_deaf_autopilot_gives_up(connect):
    _, client = connect(lose_in=range(99))
    with pytest.raises(WaitTimeout, match="mission's upload"):
        upload_mission(client, MISSION, MISSION.home)


def test_parameters_survive_loss_and_repeats(connect):
    autopilot, client = connect(lose_out={2}, lose_in={3}, copies=2)
    client.fetch_params()
    assert client.station.params == autopilot.params
    client.set_param("BRAVO", 0.25)
    assert autopilot.params["BRAVO"] == client.get_param("BRAVO") == 0.25


def test_an_unknown_or_unchanged_parameter_is_an_error(connect):
    _, client = connect()
    client.fetch_params()
    with pytest.raises(InputError, match="did you mean BRAVO"):
        client.set_param("BRAVOO", 1)
    with pytest.raises(FlightError, match="holds LOCKED at 3"):
        client.set_param("LOCKED", 1)


def test_junk_and_strangers_are_ignored_and_long_texts_are_joined(connect):
    autopilot, client = connect()
    station = client.station
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as stranger:
        intrusion = autopilot.mav.statustext_encode(0, b"not ours").pack(autopilot.mav)
        stranger.sendto(intrusion, ("127.0.0.1", station.port))
    autopilot.udp.send(b"junk")
    autopilot.mav.statustext_send(0, b"a" * 50, 7, 0)
    autopilot.mav.statustext_send(0, b"end", 7, 1)
    station.poll()
    assert list(station.texts) == ["a" * 50 + "end"]
