from dataclasses import replace

import pytest

from airpath.core.errors import InputError
from airpath.core.sensors import SensorFrame
from pilot_bench import bundled, item, make_pilot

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
