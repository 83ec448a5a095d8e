"""A tailsitter's phases and attitude, on made-up truth."""

import pytest

from airpath.core.phases import PhaseTracker
from airpath.flight.vehicles import Tailsitter
from airpath.run.truth import CHANNELS, PilotStatus, Truth

STILL = Truth(*[0.0] * len(CHANNELS))


def test_a_tailsitters_stalled_transitions_and_its_zoom_are_not_cruise_or_a_go_around():
    vehicle, tracker = Tailsitter(stall_alpha_deg=12), PhaseTracker(hovers=True)
    # Height, speed, angle of attack, lift throttle, and whether ArduPilot wants the wing.
    flight = [
        (20, 2, 0, 0.5, False),
        (25, 6, 25, 0.5, True),
        (25, 12, 20, 0.0, True),
        (25, 16, 5, 0.0, True),
        (27, 16, 15, 0.0, False),
        (44, 6, 50, 0.5, False),
        (45, 0, 0, 0.5, False),
    ]
    seen = []
    for second, (height_m, speed_m_s, alpha_deg, throttle, wants_wing) in enumerate(flight, 30):
        truth = STILL._replace(time_s=second, height_m=height_m, height_agl_m=height_m)
        truth = truth._replace(tas_m_s=speed_m_s, alpha_deg=alpha_deg, hover_throttle=throttle)
        seen.append(tracker.step(vehicle.support(truth, wants_wing)))
    assert seen == ["hover", *["transition"] * 2, "cruise", *["landing"] * 3]


@pytest.mark.parametrize(
    ("roll_deg", "pitch_deg", "demand"),
    [(37, 90, (0, 0)), (0, 80, (0, -10)), (180, 80, (0, 10)), (90, 80, (10, 0)), (5, 3, (5, 3))],
)
def test_its_attitude_has_no_singularity_at_the_hover(roll_deg, pitch_deg, demand):
    truth = STILL._replace(roll_deg=roll_deg, pitch_deg=pitch_deg, hover_throttle=0.5)
    status = PilotStatus(roll_demand_deg=demand[0], pitch_demand_deg=demand[1])
    assert Tailsitter(12).attitude_error_deg(truth, status) == pytest.approx(0, abs=1e-9)
    assert Tailsitter(12).lean_deg(truth) == pytest.approx(90 - pitch_deg, abs=1e-6)
