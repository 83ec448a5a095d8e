"""The pilot in the loop with the physics. Expected values come from trim or from geometry."""

from math import cos, radians, sin

import numpy as np
import pytest

from airpath.aircraft import AircraftSpec, load_aircraft, resolve
from airpath.core.atmosphere import density_ratio
from airpath.mission import read_mission
from airpath.predict import trim
from airpath.wind import GustSpec, TurbulenceSpec, WindSpec
from pilot_bench import HOME, bundled, fly, item

TAKE_OFF = item("NAV_VTOL_TAKEOFF", height_m=12)
HOP = [TAKE_OFF, item("NAV_WAYPOINT", 250, 0, 12), item("NAV_VTOL_LAND", 520, 30)]
TERRAHAWK = {"AIRSPEED_CRUISE": 22, "ARSPD_RATIO": 2.3, "Q_M_SPIN_MAX": 0.82}


def changed(**sections):
    """The default aircraft with sections altered, or removed by None."""
    data = load_aircraft().model_dump(exclude_none=True)
    for name, change in sections.items():
        data[name] = None if change is None else data.get(name, {}) | change
    return resolve(AircraftSpec.model_validate(data))


def tail(layout):
    return {"layout": layout, "cl_elevator": -0.2, "yaw_rudder": 0.04, "side_rudder": -0.1}


def ring(count):
    bearings = [radians(360 * (index + 0.5) / count) for index in range(count)]
    places = [
        {"station_m": 0.276 - 0.4 * cos(b), "y_m": 0.4 * sin(b), "spin": ("ccw", "cw")[index % 2]}
        for index, b in enumerate(bearings)
    ]
    return {"at": places}


def assert_landed(flown, north_m, east_m, within_m=2.0):
    assert flown.crash is None
    assert flown.pilot.finished
    assert not flown.pilot.status.armed
    assert flown.rows.on_ground[-1]
    assert flown.miss_m(north_m, east_m) < within_m


def test_cruise_and_hover_settle_on_the_predicted_trim():
    model = bundled()
    mission = [TAKE_OFF, item("NAV_DELAY", params=[8]), item("NAV_WAYPOINT", 900, 0, 12)]
    flown = fly(mission, params=TERRAHAWK)
    density = density_ratio(HOME.alt_m)
    hover, cruise = flown.during(2)[-10:], flown.during(3)[-25:-1]
    eas_m_s = trim.eas_for_indicated(model, 22, (2.3 / 1.99) ** 0.5)
    predicted = trim.cruise(model, eas_m_s, density, cruise.charge.mean())

    # The limits of `airpath check`.
    assert cruise.ias_m_s.mean() == pytest.approx(22, abs=0.1)
    assert cruise.alpha_deg.mean() == pytest.approx(predicted.alpha_deg, abs=0.2)
    assert cruise.elevon_deg.mean() == pytest.approx(predicted.elevon_deg, abs=0.2)
    assert cruise.current_a.mean() == pytest.approx(predicted.current_a, rel=0.05)
    throttle = trim.hover(model, density, hover.charge.mean()).throttle
    assert hover.hover_throttle.mean() == pytest.approx(throttle, abs=0.02)
    assert flown.during(3).height_m.min() > 11
    assert flown.pilot.status.armed
    assert flown.messages[-1] == "Mission ended in the air"


@pytest.mark.parametrize("from_deg", [0, 90, 180])
def test_lands_on_the_spot_in_wind_from_ahead_abeam_and_behind(from_deg):
    flown = fly(HOP, wind=WindSpec(speed_m_s=5, from_deg=from_deg), params=TERRAHAWK)
    assert_landed(flown, 520, 30)
    assert np.abs(flown.rows.pitch_deg).max() < 25
    assert np.hypot(flown.during(1).north_m, flown.during(1).east_m).max() < 2


def test_an_overshoot_does_not_use_up_the_hover_before_landing():
    flown = fly([TAKE_OFF, item("NAV_VTOL_LAND", 500, 0)], bundled("sitl-quadplane"))
    rows = flown.during(2)
    still = (np.hypot(rows.v_north_m_s, rows.v_east_m_s) < 1) & (np.abs(rows.north_m - 500) < 2)
    assert rows.north_m.max() > 505
    assert np.ptp(rows.time_s[still & (rows.height_m > 11.5)]) > 7.5


def test_survives_turbulence():
    wind = WindSpec(speed_m_s=5, from_deg=250, turbulence=TurbulenceSpec(severity="light"))
    assert_landed(fly(HOP, wind=wind, seed=3, params=TERRAHAWK), 520, 30)


def test_the_rotors_catch_a_wing_that_a_tail_gust_stalls():
    gust = GustSpec(shape="edge", velocity_m_s=(12, 0, 0), at_time_s=18)
    flown = fly([TAKE_OFF, item("NAV_WAYPOINT", 500, 0, 12)], wind=WindSpec(gusts=[gust]))
    assert flown.rows.assisting.any()
    assert not flown.rows.assisting[-1]
    assert flown.during(2).height_m.min() > 8


def test_slow_rotors_hover_without_swinging():
    wind = WindSpec(speed_m_s=5, from_deg=120)
    flown = fly([TAKE_OFF, item("NAV_DELAY", params=[25])], changed(rotors={"lag_s": 0.15}), wind)
    assert np.ptp(flown.rows.roll_deg[-40:]) < 1


@pytest.mark.parametrize(
    "sections",
    [
        {"controls": tail("conventional"), "rotors": ring(6), "servos": {"reversed": False}},
        {"controls": tail("vtail"), "rotors": ring(8), "pusher": {"y_m": [-0.3, 0.3]}},
    ],
    ids=["hexa with a tail", "octa with a V-tail and twin motors"],
)
def test_other_layouts_fly_with_no_tuning(sections):
    flown = fly(HOP, changed(**sections), WindSpec(speed_m_s=4, from_deg=60))
    assert_landed(flown, 520, 30)


def test_a_plain_plane_is_thrown_and_lands_on_its_belly():
    model = changed(
        rotors=None,
        launch={"speed_m_s": 14},
        mass={"mass_kg": 1.5},
        gear={"crash_slide_m_s": 25},
        controls=tail("conventional"),
    )
    mission = [item("NAV_TAKEOFF", height_m=25), item("NAV_WAYPOINT", 400, 0, 25)]
    flown = fly([*mission, item("NAV_LAND", 900, 0)], model, WindSpec(speed_m_s=3, from_deg=30))
    # It floats and slides for a few seconds at 14 m/s.
    assert_landed(flown, 900, 0, within_m=40)
    assert flown.during(2).height_m.min() > 20


def test_a_slow_plane_keeps_clear_of_the_stall_on_a_gusty_approach():
    model = bundled("plane")
    wind = WindSpec(speed_m_s=5, from_deg=100, turbulence=TurbulenceSpec(severity="light"))
    flown = fly([item("NAV_TAKEOFF", height_m=20), item("NAV_LAND", 400, 0)], model, wind)
    assert_landed(flown, 400, 0, within_m=40)
    approach = flown.during(2)
    assert approach.eas_m_s[approach.height_m > 2].min() > 1.1 * trim.stall(model).eas_m_s


def test_loiters_hold_their_radius_direction_time_and_height():
    flown = fly(
        [
            TAKE_OFF,
            item("NAV_LOITER_TURNS", 300, 0, 12, params=[1.5, 0, -120]),
            item("NAV_LOITER_TO_ALT", 300, 0, 40, params=[0, -120]),
            item("NAV_LOITER_TIME", 300, 0, 40, params=[10, 0, -1]),
        ],
        params={"WP_LOITER_RAD": 120},
    )
    lap = flown.during(2)[-100:]
    assert np.hypot(lap.north_m - 300, lap.east_m) == pytest.approx(120, abs=5)
    assert lap.roll_deg.max() < -15
    bearings = np.unwrap(np.arctan2(flown.during(2).east_m, flown.during(2).north_m - 300))
    assert abs(bearings[-1] - bearings[0]) / (2 * np.pi) == pytest.approx(1.5, abs=0.05)
    assert flown.during(3).height_m[-1] == pytest.approx(40, abs=4)
    assert np.ptp(flown.during(4).time_s) == pytest.approx(10, abs=0.5)


def test_jumps_speed_changes_a_second_take_off_and_return_to_launch():
    flown = fly(
        [
            TAKE_OFF,
            item("NAV_VTOL_LAND", 15, 0),
            item("NAV_DELAY", params=[3]),
            TAKE_OFF,
            item("DO_CHANGE_SPEED", params=[0, 25]),
            item("NAV_WAYPOINT", 400, 0, 20),
            item("NAV_WAYPOINT", 400, 200, 20),
            item("DO_JUMP", params=[6, 1]),
            item("NAV_RETURN_TO_LAUNCH"),
        ],
        params=TERRAHAWK | {"MIS_OPTIONS": 4, "Q_RTL_MODE": 1},
    )
    reached = [text.split()[1] for text in flown.messages if text.startswith("Item")]
    assert reached == ["1:", "2:", "4:", "6:", "7:", "6:", "7:", "9:"]
    assert flown.during(3).on_ground.all()
    assert np.median(flown.during(7).ias_m_s) == pytest.approx(25, abs=1.5)  # Mostly in turns.
    assert_landed(flown, 0, 0)


def test_waypoints_are_flown_on_the_rotors_when_asked():
    mission = [TAKE_OFF, item("DO_VTOL_TRANSITION", params=[3]), item("NAV_WAYPOINT", 0, 60, 12)]
    flown = fly(mission)
    assert flown.miss_m(0, 60) < 2.5
    assert flown.rows.tas_m_s.max() < 7


@pytest.mark.parametrize(
    "last", [item("NAV_LOITER_UNLIM", 200, 0, 12), item("DO_JUMP", params=[2, -1])]
)
def test_an_endless_mission_keeps_flying(last):
    flown = fly([TAKE_OFF, last], limit_s=30)
    assert not flown.pilot.finished
    assert flown.rows.height_m[-1] == pytest.approx(12, abs=2)


def test_flies_the_dalby_mission_with_both_landings(public_data):
    mission = read_mission(public_data / "missions/vtol_dalby_obc2016.txt")
    wind = WindSpec(speed_m_s=3, from_deg=270, turbulence=TurbulenceSpec(severity="light"))
    params = TERRAHAWK | {"MIS_OPTIONS": 4}
    flown = fly(mission.items, wind=wind, params=params, limit_s=3000, home=mission.home)
    last = mission.items[-1]
    assert_landed(flown, *mission.home.to_north_east(last.lat_deg, last.lon_deg))
    assert sum(text.startswith("Landed") for text in flown.messages) == 2
