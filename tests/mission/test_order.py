from itertools import islice

from pymavlink.dialects.v20 import ardupilotmega

from airpath.mission import Command, Mission
from airpath.mission.order import commanded_ias_m_s, flight_order
from pilot_bench import item

POINT = item("NAV_WAYPOINT")


def waypoints_reached(*items):
    order = islice(flight_order(Mission(items)), 20)
    return [seq for seq, reached in order if reached == POINT]


def test_command_numbers_are_mavlinks():
    assert {c.name: getattr(ardupilotmega, f"MAV_CMD_{c.name}") for c in Command} == {
        c.name: c.value for c in Command
    }


def test_an_inner_jump_is_not_reset_by_an_outer_one():
    inner, outer = item("DO_JUMP", params=[2, 2]), item("DO_JUMP", params=[1, 1])
    assert waypoints_reached(POINT, POINT, inner, outer, POINT) == [1, 2, 2, 2, 1, 2, 5]


def test_jumps_to_tags():
    jump, tag = item("DO_JUMP_TAG", params=[7, -1]), item("JUMP_TAG", params=[7])
    assert waypoints_reached(jump, POINT, tag, POINT) == [4]


def test_nothing_follows_a_return_to_launch():
    assert waypoints_reached(POINT, item("NAV_RETURN_TO_LAUNCH"), POINT) == [1]


def test_only_an_allowed_airspeed_changes_the_speed():
    def speed(*params):
        return commanded_ias_m_s(item("DO_CHANGE_SPEED", params=params), {"AIRSPEED_MAX": 30}, 22)

    asked = [speed(0, 25), speed(0, -2), speed(0, -1), speed(0, 31), speed(1, 25)]
    assert asked == [25, 22, None, None, None]
