import numpy as np
import pytest

from airpath.aircraft import load_aircraft
from airpath.mission import Mission
from airpath.params import read_params
from airpath.predict.mission import plan_mission
from airpath.wind import WindSpec
from pilot_bench import HOME, fly, item

TAKE_OFF = item("NAV_VTOL_TAKEOFF", height_m=30)


def plan(*items, wind=None):
    return plan_mission(Mission(items, HOME), load_aircraft(), wind)


def point(north_m, east_m=0):
    return item("NAV_WAYPOINT", north_m, east_m, 30)


def test_distance_follows_jumps():
    laps = item("DO_JUMP", params=[2, 2])
    planned = plan(TAKE_OFF, point(300), point(300, 400), laps, item("NAV_RETURN_TO_LAUNCH"))
    assert planned.distance_m == pytest.approx(300 + 5 * 400 + 500)


def test_wind_and_speed_changes_set_the_ground_speed():
    faster = item("DO_CHANGE_SPEED", params=[0, 26])
    items = (TAKE_OFF, point(100), point(1100), point(100), faster, point(1100))
    legs = plan(*items, wind=WindSpec(speed_m_s=5, from_deg=0, profile="uniform")).legs
    upwind, downwind, hurried = (leg.distance_m / leg.time_s for leg in legs[2:])
    assert downwind - upwind == pytest.approx(10)
    assert hurried > upwind + 2


def test_prediction_agrees_with_a_flight():
    items = (
        TAKE_OFF,
        item("NAV_WAYPOINT", 1500, 0, 60),
        point(2500, 500),
        item("NAV_VTOL_LAND", 3000, 500),
    )
    wind = WindSpec(speed_m_s=4, from_deg=300)
    planned = plan(*items, wind=wind)
    rows = fly(items, wind=wind, params=read_params(load_aircraft().autopilot.params[0])).rows
    # The pilot pauses for 8 s above the spot, and the plan leaves out corners and settling.
    hovering_w = (rows.voltage_v * rows.current_a)[-40]
    flown_wh = (np.trapezoid(rows.voltage_v * rows.current_a, rows.time_s) - 8 * hovering_w) / 3600
    assert planned.time_s == pytest.approx(rows.time_s[-1] - 8, rel=0.1)
    assert planned.energy_wh == pytest.approx(flown_wh, rel=0.15)


def test_an_endless_mission_is_counted_for_one_lap():
    planned = plan(TAKE_OFF, point(300), point(600), item("DO_JUMP", params=[2, -1]))
    assert planned.distance_m == pytest.approx(600)
    assert "repeats for ever" in planned.warnings[0]


@pytest.mark.parametrize(
    ("north_m", "wind_m_s", "cause"), [(200_000, 0, "pack is empty"), (500, 25, "cannot make way")]
)
def test_what_cannot_be_flown_has_a_distance_and_no_time(north_m, wind_m_s, cause):
    planned = plan(TAKE_OFF, point(north_m), wind=WindSpec(speed_m_s=wind_m_s))
    assert (planned.time_s, planned.distance_m) == (None, pytest.approx(north_m))
    assert cause in planned.warnings[0]
