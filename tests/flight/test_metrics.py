"""A made-up flight whose figures can be worked out by hand."""

import pytest

from airpath.core.phases import PhaseTracker
from airpath.flight.jumps import JumpWatch
from airpath.flight.metrics import METRIC_NAMES, Bounds, MetricsRecorder
from airpath.flight.vehicles import Quadplane
from airpath.run.truth import PilotStatus, Truth

STILL = Truth._make([0.0] * len(Truth._fields))._replace(voltage_v=20.0, current_a=18.0, parts={})
LIFTING = {"hover_throttle": 0.3, "disc_thrust_n": 7}
# Seconds, the phase expected, whether Q_assist is on, and the state.
LEGS = [
    (1, "ground", 0, {"on_ground": 1}),
    (4, "hover", 0, {"height_m": 50, "roll_deg": 12, **LIFTING}),
    (6, "transition", 0, {"height_m": 50, "throttle": 1, "tas_m_s": 15, **LIFTING}),
    (5, "cruise", 0, {"height_m": 46, "throttle": 0.6, "tas_m_s": 24, "alpha_deg": 9}),
    (9, "cruise", 0, {"height_m": 48, "throttle": 0.6, "tas_m_s": 24, "v_east_m_s": 20}),
    (2, "cruise", 1, {"height_m": 30, "tas_m_s": 17, "alpha_deg": 11, "saturated": 1, **LIFTING}),
    (3, "landing", 0, {"height_m": 1, "north_m": 103, "east_m": -4, "v_down_m_s": 0.5, **LIFTING}),
    (1, "ground", 0, {"on_ground": 1, "charge": 0.8}),
]


def test_phases_and_metrics():
    recorder, phases, ticks = MetricsRecorder(stall_alpha_deg=12), PhaseTracker(hovers=True), 0
    recorder.landing_spots_m = [(0, 0), (100, 0)]
    for seconds, expected, assisting, state in LEGS:
        for _ in range(25 * seconds):
            ticks += 1
            truth, status = STILL._replace(time_s=ticks / 25, **state), PilotStatus(1, assisting)
            truth = truth._replace(height_agl_m=truth.height_m)
            phase = phases.step(Quadplane().support(truth, True if assisting else None))
            assert phase == expected
            recorder.add(truth, status, phase, phases.on_wing)
    assert recorder.metrics() == pytest.approx(
        dict.fromkeys(METRIC_NAMES)
        | {
            "flight_time_s": 29,
            "distance_m": 180,
            "energy_wh": 3.1,
            "charge_left": 0.8,
            "min_voltage_v": 20,
            "transition_floor_m": 46,
            "transition_sink_m": 4,
            "transition_time_s": 6,
            "transition_end_tas_m_s": 24,
            "stall_margin_deg": 3,
            "assist_time_s": 2,
            "saturation_time_s": 2,
            "max_hover_tilt_deg": 12,
            "attitude_error_rms_deg": None,
            "cross_track_rms_m": None,
            "landing_error_m": 5,
            "landing_north_m": 3,
            "landing_east_m": -4,
            "touchdown_sink_m_s": 0.5,
        }
    )


@pytest.mark.parametrize(("value", "passed"), [(2, True), (0.5, False), (4, False), (None, False)])
def test_a_requirement_fails_outside_its_bounds_or_unmeasured(value, passed):
    assert Bounds(min=1, max=3).verdict("x", value).passed == passed


def test_only_unphysical_jumps_are_flagged():
    watch = JumpWatch()
    for time_s, tas_m_s, alpha_deg in [
        (1, 2, -90),
        (2, 2, 90),
        (3, 20, 4),
        (4, 21, 30),
        (5, 21, 25),
    ]:
        watch.add(STILL._replace(time_s=time_s, tas_m_s=tas_m_s, alpha_deg=alpha_deg))
    assert watch.warnings() == [
        "unphysical jump: airspeed changed by 18 m/s within 40 ms at 3.0 s",
        "unphysical jump: angle of attack changed by 26 deg within 40 ms at 4.0 s",
    ]
