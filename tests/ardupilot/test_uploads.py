"""Overhearing what a ground station uploads, and pacing its MAVFTP."""

import struct

import pytest

from airpath.ardupilot.ftp import FtpPacer
from airpath.ardupilot.station import mavlink
from airpath.ardupilot.uploads import UploadWatch
from airpath.mission import Mission

MAV = mavlink.MAVLink(None)
ACCEPTED, RALLY = mavlink.MAV_MISSION_ACCEPTED, mavlink.MAV_MISSION_TYPE_RALLY
CLOSE, CREATE, WRITE, ACK, NAK = 1, 6, 7, 128, 129


def place(seq, lat_deg, kind=0):
    return MAV.mission_item_int_encode(
        1, 1, seq, 3, 16, 0, 1, 0, 0, 0, 0, lat_deg * 10**7, 0, 9, kind
    )


def ftp(operation, data=b"", offset=0, answers=0):
    head = struct.pack("<HBBBBBxI", 0, 0, operation, len(data), answers, 0, offset)
    return MAV.file_transfer_protocol_encode(0, 1, 1, (head + data).ljust(251, b"\0"))


class Overheard:
    def __init__(self):
        self.missions, self.jumps = [], []
        self.watch = UploadWatch(Mission(()), self.missions.append, lambda: self.jumps.append(1))

    def exchange(self, *sent, answer):
        for message in sent:
            self.watch.sent(message)
        self.watch.heard(answer)
        return [item.lat_deg for item in self.missions[-1].items] if self.missions else None


def test_whole_partial_refused_and_cleared_missions():
    heard, accepted = Overheard(), MAV.mission_ack_encode(1, 1, ACCEPTED)
    whole = [MAV.mission_count_encode(1, 1, 3), place(0, 50), place(1, 51), place(2, 52)]
    assert heard.exchange(*whole[:3], answer=accepted) is None
    assert heard.exchange(*whole, answer=MAV.mission_ack_encode(1, 1, 1)) is None
    assert heard.exchange(*whole, answer=accepted) == [51, 52]
    part = MAV.mission_write_partial_list_encode(1, 1, 2, 2)
    assert heard.exchange(part, place(2, 60), answer=accepted) == [51, 60]
    rally = [MAV.mission_count_encode(1, 1, 1, RALLY), place(0, 70, RALLY)]
    assert heard.exchange(*rally, answer=MAV.mission_ack_encode(1, 1, ACCEPTED, RALLY)) == [51, 60]
    assert [item.lat_deg for item in heard.missions[-1].rally] == [70]
    assert heard.exchange(MAV.mission_clear_all_encode(1, 1), answer=accepted) == []
    assert not heard.jumps
    heard.watch.sent(MAV.mission_set_current_encode(1, 1, 2))
    assert heard.jumps


@pytest.mark.parametrize(
    ("path", "answer", "cut", "held"),
    [
        (b"@MISSION/mission.dat", ACK, 0, [51, 52]),
        (b"@MISSION/mission.dat", NAK, 0, None),
        (b"@MISSION/mission.dat", ACK, 5, None),
        (b"mission.dat", ACK, 0, None),
    ],
)
def test_a_mission_file_written_out_of_order(path, answer, cut, held):
    # MAVLink 1 keeps a payload's trailing zeros. The list's kind, an extension, follows it.
    rows = (
        place(n, 50 + n).pack(MAV, force_mavlink1=True)[6:-2].ljust(38, b"\0") for n in range(3)
    )
    content = struct.pack("<5H", 0x763D, 0, 0, 0, 3) + b"".join(rows)
    writes = [ftp(WRITE, content[80 : len(content) - cut], 80), ftp(WRITE, content[:80])]
    closed = ftp(answer, answers=CLOSE)
    assert Overheard().exchange(ftp(CREATE, path), *writes, ftp(CLOSE), answer=closed) == held


def test_mavftp_goes_one_at_a_time_and_a_lost_answer_does_not_block_it(monkeypatch):
    pauses_s = []
    monkeypatch.setattr("airpath.ardupilot.ftp.time.sleep", pauses_s.append)
    pacer, other = FtpPacer(), MAV.mission_set_current_encode(1, 1, 2)
    first, second, third = (ftp(WRITE, offset=n) for n in range(3))

    def tick(*arriving):
        pacer.pause()
        admitted = pacer.admit(list(arriving))
        for message in admitted:
            pacer.sent(message)
        return admitted

    assert tick(first, second, third, other) == [other, first] and not pauses_s
    assert tick() == [] and len(pauses_s) == 1
    pacer.heard(ftp(ACK))
    assert tick() == [second]
    assert [message for _ in range(10) for message in tick()] == [third]
    assert sum(pauses_s) < 2
