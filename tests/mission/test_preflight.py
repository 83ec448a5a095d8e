from dataclasses import replace

import pytest

from airpath.core.errors import InputError
from airpath.mission import Mission
from airpath.mission.order import one_pass
from airpath.mission.preflight import preflight, refuse_unflyable
from airpath.mission.rules import Rules
from airpath.mission.site import Site
from pilot_bench import HOME, item

UP, THROW = item("NAV_VTOL_TAKEOFF", height_m=30), item("NAV_TAKEOFF", height_m=30)
POINT, DOWN = item("NAV_WAYPOINT", 500, 0, 30), item("NAV_VTOL_LAND", 0, 0)
HOMEWARD, SEQUENCE = item("NAV_RETURN_TO_LAUNCH"), item("DO_LAND_START")


def jump(to, times):
    return item("DO_JUMP", params=[to, times])


def above_the_sea(original, alt_m):
    return replace(original, frame=0, alt_m=alt_m)


def warnings(*items, version=(4, 6), has_rotors=True, **params):
    mission, site = Mission(items), Site(HOME)
    rules = Rules({"AIRSPEED_CRUISE": 20} | params, has_rotors, version)
    return preflight(mission, one_pass(mission, rules, site), rules, site)


NESTED = (UP, POINT, POINT, jump(3, 1), jump(2, 1), DOWN)


@pytest.mark.parametrize(
    ("items", "options"),
    [
        ((UP, POINT, jump(2, 5), DOWN), {}),
        ((UP, jump(4, -1), item("NAV_LOITER_UNLIM"), POINT, jump(2, 3), DOWN), {}),
        ((UP, POINT, DOWN, item("NAV_LOITER_TIME", 900, 0, 50), jump(2, -1)), {}),
        ((above_the_sea(UP, 614), above_the_sea(POINT, 614), DOWN), {"Q_OPTIONS": 8}),
        ((UP, POINT, above_the_sea(DOWN, 584)), {}),
        ((UP, POINT, replace(DOWN, alt_m=30)), {"Q_OPTIONS": 16}),
        ((UP, POINT, SEQUENCE, POINT, DOWN), {"RTL_AUTOLAND": 3}),
        ((UP, POINT, HOMEWARD), {"Q_RTL_MODE": 1, "RTL_AUTOLAND": 1}),
        ((UP, POINT, item("NAV_VTOL_LAND", 576)), {}),
        (NESTED, {"MIS_OPTIONS": 8}),
    ],
)
def test_a_sound_mission_has_no_warning(items, options):
    assert warnings(*items, **options) == []


@pytest.mark.parametrize(
    ("items", "options", "warning"),
    [
        ((UP, above_the_sea(POINT, 100), DOWN), {}, "item 2 is 484 m below the ground"),
        ((UP, replace(POINT, alt_m=0), DOWN), {}, "item 2 is on the ground"),
        ((UP, POINT, DOWN, replace(POINT, alt_m=-5)), {}, "item 4 is 5 m below the ground"),
        ((above_the_sea(UP, 614), POINT, DOWN), {}, "item 1 climbs by 614 m, not to 614 m above"),
        ((UP, POINT, replace(DOWN, alt_m=30)), {}, "30 m above the ground, which ArduPilot takes"),
        ((UP, POINT, above_the_sea(DOWN, 0)), {}, "584 m below the ground, so the aircraft will"),
        ((UP, item("NAV_PAYLOAD_PLACE", 500), DOWN), {}, "otherwise it lands and stays there"),
        ((UP, item("NAV_DELAY", params=[9]), DOWN), {}, "item 2 (NAV_DELAY) does not wait"),
        ((UP, *[item("NAV_DELAY")] * 9, DOWN), {}, "(likewise item 3, item 4, item 5 and 5 more)"),
        ((UP, item("DO_CHANGE_SPEED", params=[0, 40]), DOWN), {"AIRSPEED_MAX": 30}, "is ignored"),
        ((UP, POINT, jump(2, -1), DOWN), {}, "item 3 jumps back for ever"),
        ((UP, item("NAV_LOITER_UNLIM")), {}, "item 2 loiters for ever"),
        ((UP, POINT, HOMEWARD), {}, "item 3 circles and does not land, which needs Q_RTL_MODE"),
        ((UP, POINT), {"Q_RTL_MODE": 1}, "ends in the air, so ArduPilot returns and lands"),
        ((UP, SEQUENCE, POINT), {"RTL_AUTOLAND": 2}, "goes back into the mission for ever"),
        ((UP, DOWN, UP, DOWN), {}, "the take-off at item 3 needs MIS_OPTIONS bit 2"),
        ((UP, DOWN, POINT), {"MIS_OPTIONS": 4}, "to item 3 with no take-off"),
        (NESTED, {}, "its count stays used, as before 4.7"),
        (NESTED, {"version": (4, 7)}, "its count starts again"),
        ((UP, item("NAV_SPLINE_WAYPOINT", 500, 0, 30), DOWN), {}, "has no NAV_SPLINE_WAYPOINT"),
        ((UP, replace(POINT, command=31010), DOWN), {}, "refuse the upload: Plane has no command"),
        ((item("DO_CHANGE_SPEED"), POINT, DOWN), {}, "not arm: the mission has no take-off before"),
        ((UP, SEQUENCE, POINT, DOWN), {}, "not arm: item 2 is DO_LAND_START and RTL_AUTOLAND is 0"),
        ((UP, DOWN, item("DO_RETURN_PATH_START")), {}, "RTL_AUTOLAND is 0; set it to 4"),
        (
            (UP, POINT, item("NAV_VTOL_LAND", 574)),
            {},
            '("VTOL land too short"); Q_TRANS_DECEL needs 75',
        ),
        ((UP, DOWN), {"ARMING_MIS_ITEMS": 2 + 32}, "asks for a NAV_RALLY_POINT"),
        ((THROW, DOWN), {"Q_OPTIONS": 2 + 2**18}, "Q_OPTIONS bit 18 forbids"),
        ((UP, DOWN), {"version": (4, 7), "RTL_AUTOLAND": 2, "Q_RTL_MODE": 1}, "may not both be"),
    ],
)
def test_what_will_go_wrong_is_warned_of_once(items, options, warning):
    (found,) = warnings(*items, **options)
    assert warning in found


@pytest.mark.parametrize(
    ("items", "cause"),
    [
        ((), "nothing to fly"),
        ((POINT, THROW), "no take-off before item 1"),
        ((THROW, item("NAV_VTOL_LAND")), "item 2 is NAV_VTOL_LAND"),
    ],
)
def test_what_a_plane_could_never_fly_is_refused(items, cause):
    with pytest.raises(InputError, match=cause):
        refuse_unflyable(Mission(items), Rules(has_rotors=False), Site(HOME))


def test_fly_refuses_before_anything_starts(airpath, tmp_path):
    done = airpath("fly", "--aircraft", "plane", "--mission", "survey", status=2)
    assert "no lift rotors" in done.stderr and not list(tmp_path.iterdir())


AMISS = """QGC WPL 110
0 1 0 16 0 0 0 0 46 7 3 1
1 0 0 84 0 0 0 0 0 0 6 1
2 0 3 189 0 0 0 0 0 0 0 1
3 0 3 85 0 0 0 0 46 7 0 1
4 0 0 16 0 0 0 0 46.01 7 1 1
"""


def test_fly_gives_the_warnings_of_mission_before_it_takes_off(airpath, write):
    file = write("amiss.txt", AMISS)
    expected = airpath("mission", file, "--json").json["warnings"]
    assert len(expected) == 3
    said = airpath("fly", "--mission", file, "--autopilot", "builtin").stderr
    assert all(0 <= said.find(text) < said.index("item 1 of 4") for text in expected)


def test_ardupilot_refuses_to_arm_as_foretold(airpath, write, sitl):
    said = airpath("fly", "--mission", write("amiss.txt", AMISS), "--sitl", sitl, status=2).stderr
    assert said.index("RTL_AUTOLAND is 0; set it") < said.index("DO_LAND_START set and RTL_AUTO")
