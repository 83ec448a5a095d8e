"""`airpath live`, with pymavlink as the ground station."""

import csv
import json
import re
import signal
import struct
import subprocess
import sys
from contextlib import closing, contextmanager
from itertools import count
from math import hypot

import pytest
from pymavlink import mavutil
from pymavlink.dialects.v20 import ardupilotmega as mavlink

from airpath import replay
from airpath.ardupilot.firmware import inspect_firmware
from airpath.ardupilot.ftp import Request

GUIDED, REBOOT = 15, mavlink.MAV_CMD_PREFLIGHT_REBOOT_SHUTDOWN


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "needs real ArduPilot"),
        (("--speedup", "0"), "at least 0.1"),
        (("--duration", "nan"), "duration"),
    ],
)
def test_a_bad_start_is_one_message_and_no_folder(
    airpath, monkeypatch, tmp_path, arguments, message
):
    monkeypatch.delenv("AIRPATH_SITL", raising=False)
    assert message in airpath("live", "--port", "0", *arguments, status=2).stderr
    assert not any(tmp_path.iterdir())


class GroundStation:
    def __init__(self, port):
        self.link = mavutil.mavlink_connection(f"tcp:127.0.0.1:{port}")
        self.mav, self.close = mavlink.MAVLink(self.link, 255, 190), self.link.close
        self.hear("HEARTBEAT")

    def hear(self, kind, wanted=lambda _: True):
        for _ in range(500):
            message = self.link.recv_match(type=kind, blocking=True, timeout=60)
            assert message, f"no {kind}"
            if wanted(message):
                return message
        pytest.fail(f"the last {kind} was {message}")

    def command(self, command, *params):
        self.mav.command_long_send(1, 1, command, 0, *params, *[0] * (7 - len(params)))
        return self.hear("COMMAND_ACK", lambda ack: ack.command == command).result

    def get(self, name):
        self.mav.param_request_read_send(1, 1, name.encode(), -1)
        return self.hear("PARAM_VALUE", lambda param: param.param_id == name).param_value

    def set(self, name, value, settles_at=None):
        self.mav.param_set_send(1, 1, name.encode(), value, mavlink.MAV_PARAM_TYPE_REAL32)
        final = value if settles_at is None else settles_at
        self.hear("PARAM_VALUE", lambda param: (param.param_id, param.param_value) == (name, final))

    def upload(self, places):
        self.mav.mission_count_send(1, 1, len(places))
        for seq, place in enumerate(places):
            self.hear("MISSION_REQUEST", lambda request, seq=seq: request.seq == seq)
            self.mav.mission_item_int_send(1, 1, seq, 3, 16, 0, 1, 0, 0, 0, 0, *place, 50)
        assert self.hear("MISSION_ACK").type == mavlink.MAV_MISSION_ACCEPTED

    def put(self, path, content):
        """Over MAVFTP, with more requests under way than ArduPilot's queue holds."""
        numbers = count()

        def send(*requests):
            for operation, offset, data in requests:
                head = struct.pack(
                    "<HBBBBBxI", 2 * next(numbers), 0, operation, len(data), 0, 0, offset
                )
                self.mav.file_transfer_protocol_send(0, 1, 1, (head + data).ljust(251, b"\0"))
            for _ in requests:
                assert Request.of(self.hear("FILE_TRANSFER_PROTOCOL")).operation == 128

        send((6, 0, path))
        send(*((7, start, content[start : start + 80]) for start in range(0, len(content), 80)))
        send((1, 0, b""))


@contextmanager
def serving(sitl, out, *arguments):
    words = ["live", "--port", "0", "--speedup", "10", "--sitl", sitl, "--out", out, *arguments]
    command = [sys.executable, "-m", "airpath", *map(str, words)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"Listening on TCP 127.0.0.1:(\d+)", s) for s in process.stderr)
            yield next(filter(None, found))[1]
        finally:
            process.send_signal(signal.SIGTERM)
            said = process.communicate(timeout=120)[1]
    assert process.returncode == 0, said


def truth_rows(run):
    with (run / "truth.csv").open() as file:
        return list(csv.DictReader(file))


def test_a_station_flies_leaves_returns_and_changes_the_wind_and_it_all_replays(sitl, tmp_path):
    run = tmp_path / "run"
    with serving(sitl, run, "--wind", "2@270", "--home", "-35.36,149.16,584") as port:
        with closing(GroundStation(port)) as station:
            assert (station.get("SIM_WIND_SPD"), station.get("SIM_WIND_DIR")) == (2, 270)
            station.upload([(-353_600_000, 1_491_600_000), (-353_590_000, 1_491_600_000)])
            assert station.command(mavlink.MAV_CMD_DO_SET_MODE, 1, GUIDED) == 0
            assert station.command(mavlink.MAV_CMD_COMPONENT_ARM_DISARM, 1) == 0
            assert station.command(mavlink.MAV_CMD_NAV_TAKEOFF, 0, 0, 0, 0, 0, 0, 10) == 0
        with closing(GroundStation(port)) as station:
            station.hear("GLOBAL_POSITION_INT", lambda place: place.relative_alt > 9000)
            assert station.command(REBOOT, 1) == mavlink.MAV_RESULT_DENIED
            station.set("SIM_WIND_SPD", 4)
            station.set("SIM_WIND_DIR", 180)
            station.set("SIM_WIND_SPD", -3, settles_at=4)
            station.hear("HEARTBEAT")

    first, *_, last = truth_rows(run)
    assert float(first["wind_east_m_s"]) > 0
    # From the south, and stronger than at 20 ft by the log profile's 9 % at this height.
    wind = float(last["wind_north_m_s"]), float(last["wind_east_m_s"])
    assert wind[0] == pytest.approx(hypot(*wind))
    assert 4.2 < wind[0] < 4.6
    record = json.loads((run / "run.json").read_text())
    assert record["outcome"] == "completed"
    # A thousandth of a degree of latitude is 111 m.
    assert [round(point["north_m"]) for point in record["waypoints"]] == [111]
    assert (run / "report.html").is_file()
    assert replay(run, sitl=sitl, out=tmp_path / "again", report=False).matches


def test_a_reboot_keeps_the_link_the_parameters_and_the_mission(sitl, tmp_path):
    run = tmp_path / "run"
    with (
        serving(sitl, run, "--home", "-35.36,149.16,584") as port,
        closing(GroundStation(port)) as station,
    ):
        station.upload([(-353_600_000, 1_491_600_000), (-353_590_000, 1_491_600_000)])
        station.set("Q_FRAME_TYPE", 3)
        assert station.command(REBOOT, 1) == mavlink.MAV_RESULT_DENIED
        station.set("Q_FRAME_TYPE", 1)
        station.set("INS_HNTCH_ENABLE", 1)
        station.set("SERIAL5_PROTOCOL", 2)
        assert station.command(REBOOT, 1) == mavlink.MAV_RESULT_ACCEPTED
        assert station.get("INS_HNTCH_ENABLE") == 1
        assert (station.get("MIS_TOTAL"), station.get("SERIAL5_PROTOCOL")) == (2, -1)
    first, second = (json.loads((f / "run.json").read_text()) for f in (run, run / "boot-2"))
    assert first["passed"] and [v["name"] for v in second["requirements"]] == ["boot 1"]
    assert second["scenario"]["charge"] == pytest.approx(float(truth_rows(run)[-1]["charge"]))
    assert "INS_HNTCH_ENABLE 1\n" in (run / "final.parm").read_text()
    assert replay(run / "boot-2", sitl=sitl, out=tmp_path / "again", report=False).matches


def test_a_mission_put_by_mavftp_is_flown_judged_and_replayed(sitl, tmp_path):
    def row(seq, command, north_deg=0.0, height_m=0):
        place = (round((north_deg - 35.36) * 1e7), 1_491_600_000, height_m)
        return struct.pack("<4f2ifHH6B", 0, 0, 0, 0, *place, seq, command, 1, 1, 3, 0, 1, 0)

    # A take-off, items that do nothing, and a landing 22 m north.
    rows = [row(0, 16), row(1, 84, 0, 8), *(row(n, 197) for n in range(2, 30)), row(30, 85, 0.0002)]
    run = tmp_path / "run"
    with (
        serving(sitl, run, "--home", "-35.36,149.16,584") as port,
        closing(GroundStation(port)) as station,
    ):
        station.put(
            b"@MISSION/mission.dat", struct.pack("<5H", 0x763D, 0, 0, 0, 31) + b"".join(rows)
        )
        assert station.command(mavlink.MAV_CMD_DO_SET_MODE, 1, mavlink.PLANE_MODE_AUTO) == 0
        assert station.command(mavlink.MAV_CMD_COMPONENT_ARM_DISARM, 1) == 0
        station.hear("STATUSTEXT", lambda said: said.text == "Throttle disarmed")
    record = json.loads((run / "run.json").read_text())
    assert (record["detail"], record["skipped_items"]) == ("flew the mission and landed", [])
    assert float(truth_rows(run)[-1]["north_m"]) == pytest.approx(22.2, abs=1)
    again = replay(run, sitl=sitl, out=tmp_path / "again", report=False)
    assert again.matches and again.result.passed
    assert again.result.metrics["landing_error_m"] == record["metrics"]["landing_error_m"] < 1


def test_the_stations_own_heartbeat_is_the_one_that_counts(sitl, tmp_path):
    with (
        serving(sitl, tmp_path, "--set", "FS_GCS_ENABL=1") as port,
        closing(GroundStation(port)) as station,
    ):
        for _ in range(8):
            assert station.hear("HEARTBEAT").system_status != mavlink.MAV_STATE_CRITICAL
        station.mav.heartbeat_send(mavlink.MAV_TYPE_GCS, mavlink.MAV_AUTOPILOT_INVALID, 0, 0, 0)
        station.hear("STATUSTEXT", lambda said: said.text.startswith("GCS Failsafe On"))


def test_it_can_start_the_mission_and_end_by_itself(sitl, airpath):
    words = ("--port", 0, "--speedup", 1000, "--duration", 10, "--sitl", sitl)
    done = airpath("live", "--start-mission", "--set", "SIM_WIND_SPD=3", *words, "--json")
    assert (done.json["outcome"], done.json["autopilot"]) == ("completed", "ardupilot")
    assert "AUTO armed" in done.stderr
    assert "wind 3.0 m/s from 180" in done.stderr


def test_native_physics_follows_the_wind_itself(sitl, tmp_path):
    if not inspect_firmware(sitl).has_native_plugin:
        pytest.skip("needs a SITL binary with the native plugin")
    run = tmp_path / "run"
    with (
        serving(sitl, run, "--physics", "native", "--wind", "2@270") as port,
        closing(GroundStation(port)) as station,
    ):
        assert station.get("SIM_WIND_DIR") == 270
        station.set("SIM_WIND_DIR", 180)
        for _ in range(30):
            station.hear("HEARTBEAT")
    *_, last = truth_rows(run)
    assert float(last["wind_north_m_s"]) > 0
    # ArduPilot eases into a new wind; after 30 s little of the old one is left.
    assert abs(float(last["wind_east_m_s"])) < 0.05 * float(last["wind_north_m_s"])
