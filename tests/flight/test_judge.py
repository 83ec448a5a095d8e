"""A pass means that the mission was flown."""

import pytest

from flight.made_up import MadeUp, item, mission

UP = item("NAV_VTOL_TAKEOFF", None, 30)
DOWN = item("NAV_VTOL_LAND", 0j)
A, B = 1000 + 0j, 1000 + 1000j
TO_A, TO_B = item("NAV_WAYPOINT", A, 30), item("NAV_WAYPOINT", B, 30)
RTL = item("NAV_RETURN_TO_LAUNCH")
ROUND_TRIP = mission(UP, TO_A, TO_B, item("DO_LAND_START"), DOWN)
RADIO = "RC Long Failsafe On: RTL"


def out_to_a(**options):
    return MadeUp(ROUND_TRIP, **options).take_off().fly_legs((2, A))


def home_from_a(flight, spot_m=0j):
    return flight.fly_legs((3, B)).begin(4).fly_legs((5, spot_m))


def kinds(flight):
    return [event.kind for event in flight.judge.events]


def test_a_mission_flown_whole_has_nothing_to_report():
    flight = home_from_a(out_to_a())
    assert flight.verdict is None
    assert flight.land().verdict == flight.stop() == ("landed", []) and not kinds(flight)


def test_a_failsafe_that_jumps_to_the_landing_names_itself_and_what_it_skipped():
    flight = MadeUp(ROUND_TRIP).take_off().fly_legs((2, 300))
    struck_s = flight.begin(5, "Landing sequence start", RADIO).now.time_s
    assert flight.fly_to(0j).land().verdict == ("landed_early", [2, 3])
    detail = flight.judge.ending().detail
    assert f'"{RADIO}" at {struck_s:.1f} s' in detail and "skipped items 2, 3" in detail
    assert kinds(flight) == ["failsafe", "diversion"]


def test_a_jump_skips_the_last_waypoint_however_near_it_was():
    flight = out_to_a().fly_legs((3, B - 60j))
    flight.begin(5, "Battery 1 is low 19.9V used 900 mAh", "Landing sequence start")
    assert flight.fly_to(0j).land().verdict == ("landed_early", [3])


@pytest.mark.parametrize(
    "text",
    [
        "RC Short Failsafe On",
        "GCS Failsafe On: AUTO",
        "Battery 1 is low 19.9V used 900 mAh",
        "Max Alt and Circle fences breached",
        "VTOL Overshoot d=9.8 cs=5.7 yerr=60.0",
        "Airspeed sensor 1 failure. Disabling",
    ],
)
def test_an_event_that_leaves_it_on_the_mission_is_listed_and_passes(text):
    flight = home_from_a(out_to_a().tick(text, ground_speed_m_s=6)).land()
    assert flight.verdict == ("landed", []) and [e.text for e in flight.judge.events] == [text]


def test_a_hover_beside_the_spot_is_no_overshoot():
    assert not kinds(out_to_a().tick("VTOL Overshoot d=0.4 cs=-0.0 yerr=95.1"))


def test_chatter_and_all_clears_are_no_events():
    texts = ["RC Long Failsafe Cleared", "GCS Failsafe Off", "Throttle failsafe off"]
    assert not kinds(
        out_to_a().tick(*texts, "Fence breach cleared", "PreArm: Circle fence breached")
    )
    assert not kinds(MadeUp(ROUND_TRIP).tick("Throttle failsafe on", "AHRS: DCM active"))


def test_a_failsafe_that_gives_the_mission_back_still_fails_it():
    flight = out_to_a().tick("RC Short Failsafe: switched to CIRCLE").tick(mode="CIRCLE")
    flight.wait(3)
    assert home_from_a(flight.tick(mode="AUTO")).land().verdict == ("diverted", [])


def test_a_pause_that_the_pilot_asked_for_passes():
    flight = out_to_a().tick(mode="LOITER")
    flight.wait(20)
    assert home_from_a(flight.tick(mode="AUTO")).land().verdict == ("landed", [])
    assert kinds(flight) == ["diversion"]


def test_a_breach_that_circles_at_home_ends_there():
    flight = MadeUp(ROUND_TRIP).take_off().fly_legs((2, 300))
    flight.tick("Circle fence breached", mode="RTL").fly_to(0j)
    assert 85 < flight.wait(200) < 95 and flight.verdict == ("diverted", [2, 3, 5])
    assert "Circle fence breached" in flight.judge.ending().detail


def test_a_return_that_lands_on_the_missions_own_spot_is_not_the_mission():
    flight = out_to_a().fly_legs((3, B), (5, 500j)).tick(RADIO, mode="QRTL")
    assert flight.fly_to(0j).land().verdict == ("landed_early", [5])


@pytest.mark.parametrize(
    ("miss_m", "on_wing", "leeway_m", "outcome"),
    [
        (9, False, 0, "landed"),
        (11, False, 0, "landed_elsewhere"),
        (11, False, 15, "landed"),
        (90, True, 0, "landed"),
        (1552, True, 0, "landed_elsewhere"),
    ],
)
def test_it_must_land_where_the_mission_says(miss_m, on_wing, leeway_m, outcome):
    flight = home_from_a(out_to_a(leeway_m=leeway_m), miss_m).tick(on_wing=on_wing).land()
    assert flight.verdict == (outcome, [])
    assert outcome == "landed" or f"{miss_m} m from" in flight.judge.ending().detail


@pytest.mark.parametrize(
    ("short_m", "verdict"), [(100, ("landed", [])), (400, ("landed_early", [2]))]
)
def test_a_waypoint_counts_by_the_truth_not_by_what_the_autopilot_believes(short_m, verdict):
    # At 20 m/s a turn is 82 m across.
    flight = MadeUp(ROUND_TRIP).take_off().fly_legs((2, A - short_m))
    assert home_from_a(flight).land().verdict == verdict


def test_touching_the_ground_on_the_way_fails():
    flight = home_from_a(out_to_a().climb(0).climb(30)).land()
    assert flight.verdict == ("diverted", []) and kinds(flight) == ["touchdown"]


def test_a_take_off_that_sinks_back_says_so():
    flight = MadeUp(ROUND_TRIP).take_off(5).climb(0).climb(30).fly_legs((2, A))
    assert home_from_a(flight).land().verdict == ("diverted", [])
    assert "Sank back to the ground during take-off" in flight.judge.ending().detail


def test_a_mission_flown_without_finishing_the_transition_has_one_event():
    flight = MadeUp(ROUND_TRIP).take_off().tick(in_transition=True).fly_legs((2, A))
    assert home_from_a(flight).tick(in_transition=False).land().verdict == ("landed", [])
    assert kinds(flight) == ["transition"]


def test_transitions_that_finish_are_no_event():
    flight = MadeUp(ROUND_TRIP).take_off().begin(2)
    for start_m in (0, 500):
        flight.tick(in_transition=True).fly_to(start_m + 400).tick(in_transition=False)
        flight.fly_to(start_m + 500)
    assert not kinds(flight)


def test_a_bounce_at_either_end_does_not():
    flight = MadeUp(ROUND_TRIP).take_off(1).climb(0).climb(30).fly_legs((2, A))
    assert home_from_a(flight).climb(0).climb(3).land().verdict == ("landed", [])


def test_a_stall_is_one_event_however_long_it_lasts():
    flight = out_to_a().tick(stalled=True)
    flight.wait(8)
    flight.tick(stalled=False).wait(8)
    assert kinds(flight.tick(stalled=True)) == ["stall", "stall"]


class TestItEndsSoon:
    def test_a_take_off_that_stops_climbing(self):
        flight = MadeUp(ROUND_TRIP).take_off(12)
        assert flight.wait(100) < 31 and flight.verdict == ("stuck", [1, 2, 3, 5])
        assert "item 1 (NAV_VTOL_TAKEOFF)" in flight.judge.ending().detail

    def test_no_headway_against_the_wind(self):
        flight = MadeUp(ROUND_TRIP).take_off().fly_legs((2, 200)).fly_to(-300)
        assert flight.wait(100) < 70 and flight.verdict == ("stuck", [2, 3, 5])
        assert "1300 m from it" in flight.judge.ending().detail

    def test_down_and_still_armed(self):
        flight = out_to_a().climb(0)
        assert flight.wait(100) < 31 and flight.verdict == ("landed_early", [2, 3, 5])

    def test_a_landing_that_never_disarms(self):
        flight = home_from_a(out_to_a()).climb(0)
        assert flight.wait(100) < 31 and flight.verdict == ("landed", [])

    def test_never_leaving_the_ground(self):
        flight = MadeUp(ROUND_TRIP).take_off(0).tick("Takeoff waiting for rudder release")
        assert flight.wait(200) < 121 and flight.verdict[0] == "no_takeoff"
        assert "rudder release" in flight.judge.ending().detail

    def test_but_not_for_a_launch_that_was_slow_to_come(self):
        flight = MadeUp(ROUND_TRIP).take_off(0)
        assert flight.wait(100) is None and flight.climb(0.5).verdict is None

    def test_nor_while_one_loiter_repeats_for_ever(self):
        plan = mission(UP, item("NAV_LOITER_TIME", A, 30, 60), item("DO_JUMP", None, 0, 2, -1))
        flight = MadeUp(plan).take_off().fly_legs((2, A))
        assert [flight.begin(2).wait(60) for _ in range(4)] == [None] * 4

    @pytest.mark.parametrize(
        ("name", "amount", "least_s"),
        [("NAV_LOITER_TIME", 400, 400), ("NAV_DELAY", 400, 400), ("NAV_LOITER_TURNS", 10, 400)],
    )
    def test_nor_while_it_waits_as_it_was_told(self, name, amount, least_s):
        flight = MadeUp(mission(UP, item(name, A, 30, amount), DOWN)).take_off().fly_legs((2, A))
        assert flight.wait(least_s) is None
        assert flight.fly_legs((3, 0j)).land().verdict == ("landed", [])


class TestOrder:
    LAPS = mission(UP, TO_A, TO_B, item("DO_JUMP", None, 0, 2, 2), DOWN)

    @pytest.mark.parametrize(
        ("laps", "verdict"), [(3, ("landed", [])), (2, ("landed_early", [2, 3]))]
    )
    def test_every_lap_counts(self, laps, verdict):
        flight = MadeUp(self.LAPS).take_off().fly_legs(*[(2, A), (3, B)] * laps, (5, 0j))
        assert flight.land().verdict == verdict

    def test_an_endless_mission_has_skipped_only_what_it_never_flew(self):
        endless = mission(UP, TO_A, TO_B, item("DO_JUMP", None, 0, 2, -1))
        flight = MadeUp(endless).take_off().fly_legs(*[(2, A), (3, B)] * 3, (2, 500))
        assert flight.verdict is None and flight.judge.cut_short("timeout", "").skipped == ()

    def test_items_whose_texts_were_lost_are_found_from_the_stream(self):
        flight = MadeUp(mission(UP, TO_A, TO_A, DOWN)).take_off().tick(item=2).fly_to(A)
        assert flight.tick(item=4).fly_to(0j).land().verdict == ("landed", [])

    def test_a_mission_with_no_landing_is_complete_at_its_last_item(self):
        flight = MadeUp(mission(UP, TO_A), Q_RTL_MODE=1).take_off().fly_legs((2, A))
        flight.tick("Mission complete, changing mode to RTL", mode="RTL")
        assert flight.verdict == ("completed", [])
        assert flight.fly_to(0j).land().stop() == ("landed", []) and not kinds(flight)

    def test_a_return_lands_at_home_or_at_a_rally_point(self):
        plan = mission(UP, TO_A, RTL, rally=(item("NAV_RALLY_POINT", 800j, 40),))
        for spot_m, outcome in ((0j, "landed"), (800j, "landed"), (400j, "landed_elsewhere")):
            flight = MadeUp(plan, Q_RTL_MODE=1).take_off().fly_legs((2, A)).begin(3, mode="RTL")
            assert flight.fly_to(spot_m).tick(mode="QRTL").land().verdict == (outcome, [])
            assert not kinds(flight)

    def test_a_return_that_will_not_land_is_complete_at_home(self):
        flight = MadeUp(mission(UP, TO_A, RTL)).take_off().fly_legs((2, A)).begin(3, mode="RTL")
        assert flight.fly_to(500).verdict is None and flight.fly_to(60).verdict == ("completed", [])

    def test_a_return_may_join_any_landing_sequence(self):
        start = item("DO_LAND_START")
        plan = mission(UP, TO_A, RTL, start, item("NAV_VTOL_LAND", A), start, TO_B, DOWN)
        flight = MadeUp(plan, RTL_AUTOLAND=2).take_off().fly_legs((2, A)).begin(3, mode="RTL")
        flight.begin(7, "Landing sequence start", mode="AUTO").fly_to(B).fly_legs((8, 0j))
        assert flight.land().verdict == ("landed", []) and not kinds(flight)

    def test_a_second_hop_must_be_flown_too(self):
        def first_hop():
            plan = mission(UP, item("NAV_VTOL_LAND", A), UP, DOWN)
            return MadeUp(plan).take_off().fly_legs((2, A)).climb(0)

        assert first_hop().land().verdict == ("landed_early", [3, 4])
        flight = first_hop().begin(3).climb(30).fly_legs((4, 0j)).climb(0)
        # With MIS_OPTIONS 4 it stays armed.
        flight.tick("Land complete", "Mission complete, changing mode to RTL", mode="RTL")
        assert flight.verdict == ("landed", []) and not kinds(flight)


class TestWhenAScriptFlies:
    def test_it_may_stop_in_the_air_or_at_touchdown(self):
        assert out_to_a().stop() == out_to_a().tick(mode="FBWA").stop() == ("completed", [])
        assert home_from_a(out_to_a()).climb(0).stop() == ("landed", [])

    def test_it_may_not_abandon_the_mission_and_land(self):
        assert out_to_a().tick(mode="QLAND").climb(0).stop() == ("landed_early", [2, 3, 5])

    def test_stopping_just_after_a_failsafe_does_not_hide_it(self):
        assert out_to_a().tick(RADIO, mode="RTL").stop() == ("diverted", [2, 3, 5])

    @pytest.mark.parametrize(("texts", "outcome"), [((), "landed"), ((RADIO,), "diverted")])
    def test_without_the_mission_only_a_failsafe_fails_it(self, texts, outcome):
        flight = MadeUp(ROUND_TRIP).tick(mode="GUIDED", armed=True).climb(20).fly_to(300)
        assert flight.tick(*texts, mode="QLAND").land().stop() == (outcome, [])

    def test_telling_it_to_go_to_the_next_item_skips_this_one(self):
        flight = MadeUp(ROUND_TRIP).take_off().fly_legs((2, A - 60))
        flight.judge.redirected()
        assert home_from_a(flight).land().verdict == ("landed_early", [2])

    def test_a_mission_uploaded_in_flight_is_the_one_judged(self):
        flight = out_to_a()
        flight.judge.uploaded(mission(UP, TO_A, item("NAV_VTOL_LAND", B)))
        assert flight.fly_legs((3, B)).land().verdict == ("landed", [])

    def test_a_second_mission_does_not_make_up_for_the_first(self):
        flight = out_to_a().tick(RADIO, mode="QRTL").fly_to(0j).land()
        flight = home_from_a(flight.take_off().fly_legs((2, A)))
        assert flight.land().stop() == ("landed_early", [2, 3, 5])

    def test_the_same_mission_can_be_flown_twice(self):
        flight = home_from_a(out_to_a()).land().take_off()
        assert flight.verdict is None
        assert home_from_a(flight.fly_legs((2, A))).land().stop() == ("landed", [])
