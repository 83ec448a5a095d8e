"""Take-offs and landings on wheels, which skip and roll."""

import pytest

from airpath.flight.metrics import MetricsRecorder
from airpath.flight.vehicles import Plane
from airpath.run.truth import PilotStatus, Truth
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


def test_the_figures_of_a_skip_a_flight_and_a_bounce():
    recorder, still = MetricsRecorder(12, Plane()), Truth(*[0.0] * (len(Truth._fields) - 1))
    recorder.landing_spots_m = [(1000, 0)]

    def at(north_m, height_m, sink_m_s=0):
        truth = still._replace(north_m=north_m, height_agl_m=height_m, v_down_m_s=sink_m_s)
        recorder.add(truth, PilotStatus(), "cruise" if height_m else "ground", bool(height_m))
        return recorder.metrics()

    for place in ((0, 0), (40, 0.5, 2.5), (50, 0), (70, 0), (80, 1)):
        at(*place)
    assert at(200, 30)["touchdown_sink_m_s"] is None
    for place in ((980, 0.1, 1.8), (981, 0), (1000, 1), (1030, 0.1, 0.3), (1031, 0)):
        at(*place)
    names = ("takeoff_run_m", "landing_north_m", "touchdown_sink_m_s", "landing_run_m")
    assert [at(1100, 0)[name] for name in names] == [70, -20, 1.8, 120]
