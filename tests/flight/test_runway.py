"""Take-offs and landings on wheels, which skip and roll."""

import pytest

from flight.made_up import MadeUp, item, mission

CIRCUIT = mission(
    item("NAV_TAKEOFF", None, 30), item("NAV_WAYPOINT", -1000 + 0j, 30), item("NAV_LAND", 0j)
)


def on_final():
    flight = MadeUp(CIRCUIT).begin(1, mode="AUTO").tick("Throttle armed", armed=True, on_wing=True)
    # It skips once on its take-off run.
    flight.fly_to(100).climb(0.5).climb(0).fly_to(200).climb(30)
    return flight.fly_legs((2, -1000)).begin(3)


@pytest.mark.parametrize(
    ("first_m", "last_m", "outcome"), [(60, 160, "landed"), (-140, -20, "landed_elsewhere")]
)
def test_it_lands_where_it_first_touches_however_far_it_skips_and_rolls(first_m, last_m, outcome):
    flight = on_final().fly_to(first_m).climb(0).climb(1).fly_to(last_m).climb(0).fly_to(400)
    assert flight.verdict is None
    assert flight.land().verdict == (outcome, []) and not flight.judge.events


def test_after_a_go_around_the_next_touchdown_counts():
    flight = on_final().fly_to(0).climb(0).climb(10).fly_to(300)
    assert flight.land().verdict == ("landed_elsewhere", [])
