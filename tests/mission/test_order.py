from dataclasses import replace
from itertools import islice

import pytest
from pymavlink.dialects.v20 import ardupilotmega

from airpath.mission import Command, Mission
from airpath.mission.order import one_pass, settings_needed, steps
from airpath.mission.rules import Rules
from airpath.mission.site import Site
from pilot_bench import HOME, item

UP, POINT = item("NAV_VTOL_TAKEOFF", height_m=20), item("NAV_WAYPOINT", 500, 0, 30)
DOWN, HOMEWARD = item("NAV_VTOL_LAND", 0, 0), item("NAV_RETURN_TO_LAUNCH")
SEQUENCE, PATH = item("DO_LAND_START"), item("DO_RETURN_PATH_START")


def jump(to, times):
    return item("DO_JUMP", params=[to, times])


def point(north_m, east_m=0):
    return item("NAV_WAYPOINT", north_m, east_m, 30)


def walk(*items, rally=(), has_rotors=True, version=(4, 6), **params):
    return one_pass(Mission(items, rally=rally), Rules(params, has_rotors, version), Site(HOME))


def reached(*items, **options):
    return [step.seq for step in walk(*items, **options)]


def waypoints_reached(*items, **options):
    return [step.seq for step in walk(*items, **options) if step.item == POINT]


def test_command_numbers_are_mavlinks():
    assert {c.name: getattr(ardupilotmega, f"MAV_CMD_{c.name}") for c in Command} == {
        c.name: c.value for c in Command
    }


@pytest.mark.parametrize(
    ("options", "order"),
    [
        ({}, [1, 2, 2, 2, 1, 2, 5]),
        ({"version": (4, 7)}, [1, 2, 2, 2, 1, 2, 2, 2, 5]),
        ({"version": (4, 8), "MIS_OPTIONS": 8}, [1, 2, 2, 2, 1, 2, 5]),
    ],
)
def test_an_inner_jump_counts_again_only_from_4_7(options, order):
    assert waypoints_reached(POINT, POINT, jump(2, 2), jump(1, 1), POINT, **options) == order


def test_jumps_to_tags_and_to_a_missing_tag():
    to_tag, tag = item("DO_JUMP_TAG", params=[7, -1]), item("JUMP_TAG", params=[7])
    assert waypoints_reached(to_tag, POINT, tag, POINT) == [4]
    assert reached(POINT, to_tag, POINT) == [1, 2, 0]


def test_only_a_loop_without_end_is_marked_as_repeating():
    def repeats(*items):
        found = islice(steps(Mission(items), Rules(), Site(HOME)), 50)
        return next((step.seq for step in found if step.again), None)

    assert repeats(UP, POINT, POINT, jump(2, -1)) == 2
    assert repeats(UP, jump(4, -1), DOWN, POINT, jump(2, 3)) is None


@pytest.mark.parametrize(
    ("after", "params", "order"),
    [
        ((POINT, jump(2, -1)), {}, [1, 2, 3]),
        ((UP, DOWN), {}, [1, 2, 3]),
        ((UP, DOWN), {"MIS_OPTIONS": 4}, [1, 2, 3, 4, 5]),
        ((POINT, DOWN), {"MIS_OPTIONS": 4}, [1, 2, 3]),
        ((jump(1, 1), POINT), {"MIS_OPTIONS": 4}, [1, 2, 3, 4, 1, 2, 3]),
    ],
)
def test_a_landing_ends_the_mission_unless_it_may_take_off_again(after, params, order):
    found = walk(UP, POINT, DOWN, *after, **params)
    assert [step.seq for step in found] == order
    assert [step.ending for step in found] == [None] * (len(order) - 1) + ["lands"]


def test_a_mission_that_takes_off_again_is_let_to_by_default():
    assert settings_needed(Mission((UP, DOWN, UP, DOWN))) == {"MIS_OPTIONS": 4}
    assert settings_needed(Mission((UP, DOWN, POINT, DOWN))) == {}


@pytest.mark.parametrize(
    ("params", "order", "ending"),
    [
        ({}, [1, 2, 3], "circles"),
        ({"Q_RTL_MODE": 1}, [1, 2, 3], "lands"),
        ({"Q_RTL_MODE": 1, "has_rotors": False}, [1, 2, 3], "circles"),
        ({"RTL_AUTOLAND": 1}, [1, 2, 3, 4, 5, 6], "lands"),
        ({"RTL_AUTOLAND": 2}, [1, 2, 3, 7, 8, 9], "lands"),
        ({"RTL_AUTOLAND": 2, "Q_RTL_MODE": 1}, [1, 2, 3, 7, 8, 9], "lands"),
        ({"RTL_AUTOLAND": 2, "Q_RTL_MODE": 3}, [1, 2, 3], "lands"),
        ({"RTL_AUTOLAND": 3}, [1, 2, 3], "circles"),
    ],
)
def test_a_return_lands_circles_or_joins_the_nearest_landing_sequence(params, order, ending):
    near_home, near_the_end = (SEQUENCE, point(0, 300), DOWN), (SEQUENCE, point(900, 300), DOWN)
    found = walk(UP, point(1000), HOMEWARD, *near_home, *near_the_end, **params)
    assert ([step.seq for step in found], found[-1].ending) == (order, ending)


def test_a_return_path_is_joined_at_its_nearest_leg():
    path = (PATH, point(2000, 200), point(1400, 200), point(300, 200), DOWN)
    assert reached(UP, point(1000), HOMEWARD, *path, RTL_AUTOLAND=4) == [1, 2, 3, 7, 8]


def test_a_mission_that_runs_out_returns():
    last = walk(UP, POINT, Q_RTL_MODE=1, RTL_ALTITUDE=60)[-1]
    assert (last.seq, last.spot_m, last.height_m, last.ending) == (0, 0, 60, "lands")


@pytest.mark.parametrize(
    ("params", "east_m"), [({}, 900), ({"RALLY_INCL_HOME": 1}, 0), ({"RALLY_LIMIT_KM": 0.5}, 0)]
)
def test_a_return_goes_to_a_rally_point_within_reach(params, east_m):
    rally = [item("NAV_RALLY_POINT", 500, east_m, 70) for east_m in (3000, 900)]
    assert walk(UP, POINT, HOMEWARD, rally=rally, **params)[-1].spot_m.imag == pytest.approx(east_m)


def test_setting_home_moves_the_return_and_the_heights():
    new_home = replace(item("DO_SET_HOME", 0, 200), frame=0, alt_m=HOME.alt_m + 10)
    *_, leg, back = walk(UP, new_home, POINT, HOMEWARD)
    assert (leg.height_m, back.spot_m, back.height_m) == (40, pytest.approx(200j), 110)


@pytest.mark.parametrize(
    ("name", "options", "height_m"),
    [
        ("NAV_VTOL_TAKEOFF", {}, 609),
        ("NAV_TAKEOFF", {}, 609),
        ("NAV_VTOL_TAKEOFF", {"Q_OPTIONS": 8}, 25),
        ("NAV_TAKEOFF", {"Q_OPTIONS": 2}, 25),
        ("NAV_TAKEOFF", {"has_rotors": False}, 25),
    ],
)
def test_a_vertical_take_off_ignores_its_frame_unless_told(name, options, height_m):
    above_the_sea = replace(item(name, height_m=HOME.alt_m + 25), frame=0)
    assert walk(above_the_sea, **options)[0].height_m == height_m


def test_an_altitude_of_zero_is_the_ground_for_a_waypoint_and_no_change_for_a_loiter():
    items = (item("NAV_LOITER_TIME", 300), item("NAV_WAYPOINT"), item("NAV_WAYPOINT", 600))
    assert [step.height_m for step in walk(UP, *items)[:4]] == [20, 20, 20, 0]


def test_only_a_timed_loiter_ignores_its_radius():
    def radius_m(name, *params):
        return Rules({"WP_LOITER_RAD": 80}).loiter_radius_m(
            item(f"NAV_LOITER_{name}", params=params)
        )

    assert radius_m("UNLIM", 0, 0, -150) == radius_m("TURNS", 1, 0, -150) == -150
    assert radius_m("TO_ALT", 0, 150) == 150
    assert (radius_m("TIME", 9, 0, -150), radius_m("UNLIM")) == (-80, 80)


def test_only_an_allowed_airspeed_changes_the_speed():
    def speed(*params):
        rules = Rules({"AIRSPEED_MAX": 30})
        return rules.commanded_ias_m_s(item("DO_CHANGE_SPEED", params=params), 22)

    asked = [speed(0, 25), speed(0, -2), speed(0, -1), speed(0, 31), speed(1, 25)]
    assert asked == [25, 22, None, None, None]
