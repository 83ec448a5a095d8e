"""What a log says of how it was flown: parameters, home, mission and wind."""

import struct
from cmath import phase
from math import degrees

import numpy as np
import pytest
from pymavlink.dialects.v20 import ardupilotmega as mavlink
from pytest import approx

import scripted_log as script
from airpath.core.geo import Home
from airpath.logs import measure
from airpath.mission import Item

HOME = (47.0, 8.0, 420.0)
# Command, frame, first parameter, latitude, longitude and altitude.
FLOWN = [(16, 0, 0, *HOME), (84, 3, 0, 0, 0, 30), (19, 10, 12.5, 47.0012345, 8.002, 60)]
NEXT = [(16, 0, 0, *HOME), (21, 3, 0, 47, 8, 0)]
ITEMS = tuple(Item(c, frame, (first, 0, 0, 0), *place) for c, frame, first, *place in FLOWN[1:])
VEHICLE, STATION = mavlink.MAVLink(None, 7, 1), mavlink.MAVLink(None, 255, 190)


def in_order(records):
    return sorted(records, key=lambda record: record[3][0])


def commands(time_s, rows):
    fields = "TimeUS,CTot,CNum,CId,Prm1,Prm2,Prm3,Prm4,Lat,Lng,Alt,Frame"
    return [
        (
            "CMD",
            "QHHHffffLLfB",
            fields,
            (time_s * 10**6, len(rows), seq, c, first, 0, 0, 0, *place, frame),
        )
        for seq, (c, frame, first, *place) in enumerate(rows)
    ]


def test_home_mission_and_parameters_are_those_of_the_flight(read):
    """It is armed from 5 to 195 s. Things are changed before and after."""
    records = [*script.messages(script.flight(1)), *commands(1, NEXT), *commands(3, FLOWN)]
    records += commands(198, NEXT)
    for time_s, kind, place in (
        (1, 1, (46, 7, 0)),
        (6, 1, HOME),
        (6, 0, (45, 6, 0)),
        (199, 1, (44, 5, 0)),
    ):
        records.append(("ORGN", "QBLLf", "TimeUS,Type,Lat,Lng,Alt", (time_s * 10**6, kind, *place)))
    for time_s, value in ((2, 16), (100, 17), (198, 18)):
        records.append(
            ("PARM", "QNf", "TimeUS,Name,Value", (time_s * 10**6, "Q_ASSIST_SPEED", value))
        )
    records.append(
        (
            "FNCE",
            "QBBBLLBf",
            "TimeUS,Tot,Seq,Type,Lat,Lng,Count,Radius",
            (0, 1, 0, 92, 47, 8, 0, 900),
        )
    )
    records.append(
        ("RALY", "QBBLLhB", "TimeUS,Tot,Seq,Lat,Lng,Alt,Flags", (0, 1, 0, 47.01, 8, 500, 4))
    )
    log = read(in_order(records))
    assert log.home == log.mission.home == Home(*HOME, 300)
    assert log.mission.items == ITEMS
    assert log.mission.fence == (Item(5003, 0, (900, 0, 0, 0), 47, 8, 0),)
    assert log.mission.rally == (Item(5100, 0, (0, 0, 0, 0), 47.01, 8, 500),)
    assert (log.flown_params["Q_ASSIST_SPEED"], log.params["Q_ASSIST_SPEED"]) == (16, 18)
    assert (100, "Q_ASSIST_SPEED", 16, 17) in log.param_changes


def test_without_a_home_record_the_position_at_arming_serves(read):
    fields = "TimeUS,Lat,Lng,Alt,RelHomeAlt"
    records = [
        ("POS", "QLLff", fields, (t * 10**6, 47 + 1e-4 * max(t - 5, 0), 8, 420 + t, t))
        for t in range(20)
    ]
    log = read(records)
    assert (log.home.lat_deg, log.home.alt_m) == (47, 420)
    assert (log.signals.north_m[150], log.signals.east_m[150]) == approx((111.3, 0), abs=0.1)


def test_part_of_a_mission_is_no_mission(read):
    log = read(in_order([*script.messages(script.flight(1)), *commands(3, FLOWN)[::2]]))
    assert log.mission is None and "the log holds only part of its mission" in log.warnings


@pytest.mark.parametrize("sender", [VEHICLE, STATION], ids=["download", "upload"])
def test_a_tlog_has_the_mission_that_crossed_the_link(read, sender):
    def transfer(rows, target, sender):
        yield script.packet(0, sender.mission_count_encode(target, 0, len(rows)), sender)
        for seq, (command, frame, first, lat, lon, alt) in enumerate(rows):
            values = (first, 0, 0, np.nan, round(lat * 1e7), round(lon * 1e7), alt)
            message = sender.mission_item_int_encode(target, 0, seq, frame, command, 0, 1, *values)
            yield script.packet(0, message, sender)

    home = VEHICLE.home_position_encode(
        470_000_000, 80_000_000, 420_000, 0, 0, 0, [1, 0, 0, 0], 0, 0, 0
    )
    sent = [*transfer(FLOWN, 255 if sender is VEHICLE else 7, sender), *transfer(NEXT, 9, STATION)]
    log = read(b"".join([*sent, script.packet(0, home, VEHICLE), script.as_tlog(script.flight(1))]))
    assert log.mission.items == ITEMS and log.home == Home(*HOME, 300)


def test_mavproxys_parameters_are_read_and_a_gimbals_are_not(read):
    def values(params, component):
        link = mavlink.MAVLink(None, 7, component)
        each = (link.param_value_encode(name.encode(), x, 9, 0, 0) for name, x in params.items())
        return b"".join(script.packet(0, message, link) for message in each)

    # They outnumber what the autopilot sent.
    many = script.PARAMS | {f"SPARE_{number}": 1 for number in range(1500)}
    flight = script.as_tlog(script.flight(1), params={})
    log = read(values(many, 190) + values({"GMB_PITCH": 1}, 154) + flight)
    assert log.params == many
    assert measure(log).cruise.servo_trim_us == approx(script.SERVO_US)


def test_parameters_fetched_as_a_file_are_read_even_if_a_piece_came_late(read):
    file = struct.pack("<HHH", 0x671B, len(script.PARAMS), len(script.PARAMS))
    for name, value in script.PARAMS.items():
        file += bytes([4, len(name) - 1 << 4]) + name.encode() + struct.pack("<f", value)

    def reply(opcode, request, offset=0, data=b""):
        payload = struct.pack("<HBBBBBBI", 0, 0, opcode, len(data), request, 0, 0, offset) + data
        message = VEHICLE.file_transfer_protocol_encode(0, 255, 190, payload.ljust(251, b"\0"))
        return script.packet(0, message, VEHICLE)

    first, lost, *rest = (reply(128, 15, at, file[at : at + 80]) for at in range(0, len(file), 80))
    flight = script.as_tlog(script.flight(1), params={})
    start = [reply(128, 4), first, *rest, reply(129, 15, len(file), b"\6")]
    assert read(b"".join([*start, lost, flight])).params == script.PARAMS
    assert read(b"".join([*start, flight])).params == {}


def test_a_message_in_parts_is_joined(read):
    parts = [
        ("MSG", "QBBZ", "TimeUS,ID,Seq,Message", (0, 1, n, x))
        for n, x in enumerate(("a" * 64, "b"))
    ]
    assert [message.text for message in read(parts).messages] == ["a" * 64 + "b"]


@pytest.mark.parametrize("without", ["nothing", "ATT"])
def test_the_wind_is_found_with_or_without_a_heading(read, without):
    wind = measure(read(r for r in script.messages(script.flight(2)) if r[0] != without)).wind
    assert wind.speed_m_s == approx(abs(script.WIND), abs=0.1)
    assert wind.from_deg == approx(degrees(phase(-script.WIND)) % 360, abs=2)


def test_on_one_heading_the_autopilots_estimate_of_the_wind_serves(read):
    flight = {name: values[:80] for name, values in script.flight(1).items()}
    estimates = [
        ("XKF2", "Qff", "TimeUS,VWN,VWE", (t * 10**6, 0, 4.0 * (t > 50))) for t in range(80)
    ]
    wind = measure(read(in_order([*script.messages(flight), *estimates]))).wind
    assert (wind.speed_m_s, wind.from_deg, wind.source) == (approx(4), approx(270), "as logged")
