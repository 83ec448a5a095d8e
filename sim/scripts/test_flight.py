"""Flight tests for pytest. A test that fails keeps its run folder, and says how to replay it."""

import pytest


@pytest.mark.parametrize("from_deg", [0, 90])
def test_the_transition_keeps_its_height(start_flight, from_deg):
    flight = start_flight(wind=f"4@{from_deg}")
    flight.start_mission()
    flight.wait_phase("cruise")
    flight.wait(10)
    assert flight.metrics["transition_floor_m"] > 40


def test_a_scenario_meets_its_requirements(start_flight):
    flight = start_flight("weak-rotor")
    flight.fly_mission()
    assert flight.finish().passed
