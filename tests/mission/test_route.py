"""The route of an aircraft whose abilities are round numbers, against closed forms."""

from dataclasses import replace
from math import log, pi, radians, sin, tan
from random import Random

import pytest

from airpath.core.errors import InputError
from airpath.mission import Mission
from airpath.mission.order import one_pass
from airpath.mission.route import Route
from airpath.mission.rules import Rules
from airpath.mission.site import Site
from pilot_bench import HOME, item

UP, THROW = item("NAV_VTOL_TAKEOFF", height_m=30), item("NAV_TAKEOFF", height_m=30)
SPEEDS = {"AIRSPEED_MIN": 14, "AIRSPEED_CRUISE": 20, "AIRSPEED_MAX": 28, "WP_LOITER_RAD": 100}


class Round:
    def true_per_equivalent(self, height_m):
        return 1.0

    def eas_m_s(self, ias_m_s):
        return ias_m_s

    def best_climb_m_s(self, eas_m_s, height_m):
        return 6.0

    def glide_sink_m_s(self, eas_m_s):
        return 2.0

    def alpha_rad(self, eas_m_s):
        return 0.0


class Hill(Site):
    def ground_m(self, spot_m):
        return 50.0 if spot_m.real > 1500 else 0.0


class Flown:
    def __init__(self, *items, wind_m_s=0j, has_rotors=True, site=Site(HOME), **params):  # noqa: B008
        rules = Rules(SPEEDS | params, has_rotors)
        self._steps = one_pass(Mission(items), rules, site)
        route = Route(self._steps, rules, site, Round(), lambda _: wind_m_s)
        self.segments, self.cautions = list(route.segments()), route.cautions

    def of(self, seq, kind=None):
        mine = [s for s in self.segments if self._steps[s.visit].seq == seq]
        return [s for s in mine if kind in (None, s.kind)]

    def seconds(self, seq, kind=None):
        return sum(segment.seconds for segment in self.of(seq, kind))

    def hover_s(self, seq):
        return sum(s.seconds * s.rotor_effort for s in self.of(seq, "approach"))


def point(north_m, east_m=0, height_m=30, params=()):
    return item("NAV_WAYPOINT", north_m, east_m, height_m, params)


def land(north_m, east_m=0, height_m=0):
    return item("NAV_VTOL_LAND", north_m, east_m, height_m)


def descent_s(height_m, fast, slow, final_m):
    """The sink rate is linear in height over the 6 m above the final descent."""
    return (height_m - final_m - 6) / fast + 6 * log(fast / slow) / (fast - slow) + final_m / slow


def test_the_rotors_climb_and_sink_at_the_users_rates():
    usual = Flown(UP, land(0))
    assert usual.seconds(1) == pytest.approx(30 / 2.5, abs=0.6)
    assert usual.seconds(2) == pytest.approx(descent_s(30, 1.5, 0.5, 6), abs=0.7)
    rates = {"Q_WP_SPEED_UP": 100, "Q_WP_SPEED_DN": 70, "Q_LAND_FINAL_SPD": 0.35}
    slow = Flown(UP, land(0), **rates, Q_LAND_FINAL_ALT=12)
    assert slow.seconds(1) == pytest.approx(30, abs=0.6)
    assert slow.seconds(2) == pytest.approx(descent_s(30, 0.7, 0.35, 12), abs=0.7)


def test_the_pitch_limit_holds_a_climb_back():
    for limit_deg, climb_m_s in ((6, SPEEDS["AIRSPEED_CRUISE"] * sin(radians(6))), (40, 5)):
        flown = Flown(UP, point(1500, 0, 900), land(3000), TECS_PITCH_MAX=limit_deg)
        assert flown.of(2)[-1].climb_m_s == pytest.approx(climb_m_s)


def test_a_landings_altitude_is_taken_as_the_grounds():
    assert Flown(UP, land(0, 0, 10)).seconds(2) == pytest.approx(
        descent_s(20, 1.5, 0.5, 6) + 10 / 0.5, abs=0.7
    )


@pytest.mark.parametrize(("wind_m_s", "speed_m_s"), [(0, 20), (-5, 15), (5, 25), (12j, 16)])
def test_a_leg_takes_its_length_over_the_ground_speed(wind_m_s, speed_m_s):
    flown = Flown(UP, point(1500), point(3500), point(4000), wind_m_s=wind_m_s)
    assert flown.seconds(3) == pytest.approx(2000 / speed_m_s, rel=0.01)


def test_the_least_ground_speed_raises_the_airspeed():
    flown = Flown(UP, point(1500), point(2500), wind_m_s=-10, MIN_GROUNDSPEED=14)
    assert flown.of(3)[-1].eas_m_s == pytest.approx(24)


@pytest.mark.parametrize("bank_deg", [25, 45])
def test_a_reversal_swings_out_by_the_turns_diameter(bank_deg):
    past = point(1500, params=[0, 1])
    flown = Flown(UP, past, point(0, 1), ROLL_LIMIT_DEG=bank_deg, NAVL1_PERIOD=8)
    diameter_m = 2 * 20**2 / (9.81 * tan(radians(bank_deg)))
    assert max(abs(s.end_m.imag) for s in flown.of(3)) == pytest.approx(diameter_m, rel=0.08)
    assert max(abs(s.bank_rad) for s in flown.of(3)) == pytest.approx(radians(bank_deg), rel=0.01)


def test_loiters_take_their_turns_time_and_height():
    circles = (
        item("NAV_LOITER_TURNS", 900, 0, 30, params=[3, 0, -150]),
        item("NAV_LOITER_TIME", 900, 0, 30, params=[70]),
        item("NAV_LOITER_TO_ALT", 900, 0, 135),
    )
    flown = Flown(UP, *circles, TECS_CLMB_MAX=2, Q_RTL_MODE=1)
    assert flown.seconds(2, "loiter") == pytest.approx(3 * 2 * pi * 150 / 20, rel=0.04)
    assert tan(flown.of(2)[-1].bank_rad) == pytest.approx(-(20**2) / (9.81 * 150), rel=0.05)
    assert flown.seconds(3, "loiter") == pytest.approx(70, abs=0.5)
    assert flown.seconds(4) == pytest.approx((105 - 5) / 2, abs=1.5)


def test_a_loiter_is_left_facing_the_next_item():
    flown = Flown(UP, item("NAV_LOITER_TIME", 900, 0, 30, params=[1]), point(900, 5000))
    last = flown.of(2)[-1]
    assert (last.end_m - last.start_m) / abs(last.end_m - last.start_m) == pytest.approx(
        1j, abs=0.3
    )


def test_a_speed_waits_for_its_condition_and_is_dropped_if_the_leg_ends_first():
    def final_speeds(delay_s):
        orders = (
            item("CONDITION_DELAY", params=[delay_s]),
            item("DO_CHANGE_SPEED", params=[0, 25]),
        )
        leg = Flown(UP, point(1000), *orders, point(2000)).of(5)
        return [round(leg[index].eas_m_s) for index in (38, -1)]

    assert [final_speeds(delay_s) for delay_s in (0, 20, 60)] == [[25, 25], [20, 25], [20, 20]]


def test_legs_on_the_rotors_go_at_their_own_speed():
    flown = Flown(UP, item("DO_VTOL_TRANSITION", params=[3]), point(400), Q_WP_SPEED=400)
    assert flown.seconds(3) == pytest.approx(400 / 4, abs=4)
    assert {segment.forward for segment in flown.of(3)} == {"off"}


def test_guided_mode_makes_a_timed_loiter_a_hover():
    loiter = item("NAV_LOITER_TIME", 900, 0, 30, params=[40])
    efforts = [Flown(UP, loiter, Q_GUIDED_MODE=mode).of(2)[-1].rotor_effort for mode in (0, 1)]
    assert efforts == [0, 1]


def test_gentler_braking_and_a_tailwind_keep_the_rotors_on_for_longer():
    usual, gentle, pushed = (
        Flown(UP, point(800), land(2000), **options).hover_s(3)
        for options in ({}, {"Q_TRANS_DECEL": 0.8}, {"wind_m_s": 6})
    )
    assert 8 < usual < 14 and gentle > usual + 2 and pushed > usual + 2


def test_a_near_landing_is_reached_without_a_transition():
    assert {segment.forward for segment in Flown(UP, land(100)).segments} == {"off"}


@pytest.mark.parametrize(("mode", "from_m"), [(1, 70), (2, 20), (3, 20)])
def test_only_some_returns_come_down_on_the_wing(mode, from_m):
    mission = (UP, point(2000), item("NAV_RETURN_TO_LAUNCH"))
    flown = Flown(*mission, Q_RTL_MODE=mode, RTL_ALTITUDE=90, Q_RTL_ALT=20)
    assert max(segment.end_height_m for segment in flown.segments) == pytest.approx(90, abs=1)
    assert flown.of(3, "landing")[0].start_height_m == pytest.approx(from_m, abs=12)
    assert abs(flown.segments[-1].end_m) < 1


def test_a_circling_approach_ends_into_the_wind():
    flown = Flown(UP, point(800), land(1500, 0, 25), wind_m_s=5j, Q_OPTIONS=16)
    last = [s for s in flown.of(3) if s.forward == "steady"][-1]
    assert (last.end_m - last.start_m).imag < 0 and last.end_height_m == pytest.approx(25, abs=1)


@pytest.mark.parametrize(("most_m", "lowest_m"), [(10, 20), (0, 0), (50, 0)])
def test_a_payload_is_lowered_and_the_aircraft_climbs_back(most_m, lowest_m):
    flown = Flown(UP, item("NAV_PAYLOAD_PLACE", 900, 0, 0, params=[most_m]), land(0))
    assert flown.of(2, "landing")[-1].end_height_m == pytest.approx(lowest_m)
    assert flown.of(2)[-1].end_height_m == pytest.approx(30)


@pytest.mark.parametrize(
    ("items", "options", "caution"),
    [
        ((UP, point(600), land(1200)), {}, None),
        ((UP, point(900), point(900, 500), land(300, 500)), {}, None),
        ((UP, point(900), land(1010)), {}, "item 3 has too short an approach: its leg is 110 m"),
        ((UP, point(900), land(1150)), {"wind_m_s": 8}, "too short an approach"),
        (
            (UP, point(900), land(650, 20)),
            {},
            "item 3 has too sharp an approach, after a turn of 1",
        ),
        ((UP, point(600), point(900, 0, 200)), {}, "item 3 is reached"),
        (
            (UP, point(900), point(900, 60), point(2000, 60)),
            {"WP_RADIUS": 10, "ROLL_LIMIT_DEG": 25},
            "item 3 is missed by",
        ),
        ((UP, item("NAV_LOITER_TURNS", 900, 0, 30, [1, 0, 25])), {}, "the tightest is 41 m"),
        ((UP, point(900)), {"Q_ASSIST_SPEED": 12, "Q_ASSIST_ALT": 40}, "below Q_ASSIST_ALT"),
        ((UP, point(900)), {"Q_TRANS_FAIL": 2}, "outlasts Q_TRANS_FAIL"),
        ((UP, point(900)), {"wind_m_s": 9j}, "item 1 hovers in 9 m/s of wind"),
        ((THROW, point(600), item("NAV_LAND", 1200)), {"has_rotors": False}, None),
        ((THROW, point(600), item("NAV_LAND", 700)), {"has_rotors": False}, "too steep"),
    ],
)
def test_what_will_go_wrong_on_the_way_is_warned_of(items, options, caution):
    found = Flown(*items, **options, RTL_ALTITUDE=50).cautions
    found = [text for text in found if text.startswith("item")]
    assert [caution in text for text in found] == ([True] if caution else [])


def test_the_ground_is_wherever_the_site_says():
    with pytest.raises(InputError, match="flies into the ground"):
        Flown(UP, point(2000), site=Hill(HOME))
    over = replace(point(1400, 0, 70), frame=3), replace(land(2000), frame=10)
    assert Flown(UP, *over, site=Hill(HOME)).segments[-1].end_height_m == pytest.approx(50)


COMMANDS = (
    *("NAV_WAYPOINT", "NAV_LOITER_TURNS", "NAV_LOITER_TIME", "NAV_LOITER_TO_ALT", "NAV_LAND"),
    *("NAV_VTOL_LAND", "NAV_TAKEOFF", "NAV_PAYLOAD_PLACE", "NAV_RETURN_TO_LAUNCH"),
    *("NAV_CONTINUE_AND_CHANGE_ALT", "DO_VTOL_TRANSITION", "DO_CHANGE_SPEED", "DO_LAND_START"),
)
PARAMETERS = (
    *("Q_RTL_MODE", "RTL_AUTOLAND", "MIS_OPTIONS", "Q_OPTIONS", "Q_TRANS_DECEL", "WP_RADIUS"),
    *("WP_LOITER_RAD", "NAVL1_PERIOD", "Q_GUIDED_MODE", "RTL_ALTITUDE", "Q_WP_SPEED"),
    *("Q_WP_SPEED_UP", "TECS_SINK_MAX", "RTL_CLIMB_MIN", "AIRSPEED_MAX"),
)


def odd_flight(seed):
    pick, metres = Random(seed).choice, (0, 3, -60, 400)
    items = [
        item(
            pick(COMMANDS),
            *(pick((*metres, None)), pick(metres), pick((0, 5, 60))),
            [pick((0, 1, 3, -20)) for _ in range(4)],
        )
        for _ in range(4)
    ]
    params = {pick(PARAMETERS): pick((0, 1, 2, 3, 4, 22, -1)) for _ in range(3)}
    return Flown(UP, *items, wind_m_s=pick((0j, 7j)), **params)


def test_any_mission_is_followed_to_an_end_or_stopped_with_a_cause():
    for seed in range(40):
        try:
            segments = odd_flight(seed).segments
        except InputError as error:
            assert "ground" in str(error) or "make way" in str(error), seed
        else:
            assert all(s.seconds > 0 and s.end_height_m > -1e-3 for s in segments), seed
