from dataclasses import replace

import pytest

from airpath.core.errors import InputError
from airpath.core.sensors import SensorFrame
from pilot_bench import HOME, bundled, fly, item, make_pilot

TAKE_OFF = item("NAV_VTOL_TAKEOFF", height_m=10)


def test_everything_that_cannot_be_flown_is_named_at_once():
    items = [TAKE_OFF, item("DO_PARACHUTE"), replace(TAKE_OFF, command=31010), item("DO_PARACHUTE")]
    with pytest.raises(InputError, match=r"DO_PARACHUTE \(item 2, 4\); command 31010 \(item 3\)"):
        make_pilot(items)


def test_a_vertical_take_off_needs_rotors():
    with pytest.raises(InputError, match="NAV_VTOL_TAKEOFF without lift rotors"):
        make_pilot([TAKE_OFF], replace(bundled(), lift=None))


def test_a_mission_must_take_off_first():
    with pytest.raises(InputError, match=r"no take-off before item 1 \(NAV_WAYPOINT\)"):
        make_pilot([item("NAV_WAYPOINT", 100, 0, 30), TAKE_OFF])


def test_camera_items_are_passed_over_with_a_notice():
    pilot, _ = make_pilot([TAKE_OFF, item("DO_SET_CAM_TRIGG_DIST"), item("DO_SET_CAM_TRIGG_DIST")])
    assert pilot.notices == ["the built-in pilot passes over DO_SET_CAM_TRIGG_DIST (2 in all)"]


def test_motors_are_stopped_until_it_arms():
    pilot, _ = make_pilot([TAKE_OFF])
    pwm = pilot.step(SensorFrame(*[0.0] * 17, 25.0, 0.0))
    assert list(pwm) == [1500, 1500, 1000, 0, 1000, 1000, 1000, 1000] + [0] * 8
    assert not pilot.status.armed


def test_splines_are_refused_as_plane_refuses_them():
    with pytest.raises(InputError, match=r"NAV_SPLINE_WAYPOINT, which ArduPilot.*\(item 2\)"):
        make_pilot([TAKE_OFF, item("NAV_SPLINE_WAYPOINT", 100, 0, 30)])


def items_flown(flown):
    return [int(text[5:].split(":")[0]) for text in flown.messages if text.startswith("Item")]


@pytest.mark.parametrize(("options", "height_m"), [(0, 7), (8, 3)])
def test_a_take_off_follows_its_frame_only_if_told_and_a_landing_ends_it_all(options, height_m):
    up = replace(item("NAV_VTOL_TAKEOFF", height_m=7), frame=0)
    mission = [up, item("NAV_VTOL_LAND"), TAKE_OFF, item("NAV_LOITER_UNLIM")]
    flown = fly(mission, params={"Q_OPTIONS": options}, home=replace(HOME, alt_m=4.0))
    assert flown.rows.height_m.max() == pytest.approx(height_m, abs=0.5)
    assert flown.pilot.finished and items_flown(flown) == [1, 2]


def test_a_return_joins_the_landing_sequence():
    low, homeward = item("NAV_VTOL_TAKEOFF", height_m=3), item("NAV_RETURN_TO_LAUNCH")
    mission = [low, homeward, item("DO_LAND_START"), item("NAV_VTOL_LAND", 0, 10)]
    flown = fly(mission, params={"RTL_AUTOLAND": 2})
    assert items_flown(flown) == [1, 2, 4] and flown.miss_m(0, 10) < 1
