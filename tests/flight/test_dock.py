"""The dock's platform, its capture window and its beacon."""

from math import degrees, hypot, sqrt

import numpy as np
import pytest

from airpath import Flight, InputError, fly, load_scenario
from airpath.flight.beacon import Beacon
from airpath.flight.dock import BeaconSpec, Dock, DockWatch
from airpath.flight.setup import Setup
from airpath.run.record import Summary
from airpath.run.truth import Truth

STILL = Truth._make([0.0] * len(Truth._fields))


def set_up(**dock):
    return Setup.of(load_scenario(dock=dock))


def after(physics, seconds):
    for _ in range(round(625 * seconds)):
        physics.step([0] * 16)
    return physics.truth()


def test_the_gear_lands_on_the_platform_at_its_height():
    physics = set_up(north_m=2.05, length_m=4, height_m=0.8).new_physics()
    assert after(physics, 0.2).height_m == pytest.approx(0, abs=1e-3), "home is beside it"
    physics.place(0.95, velocity_body_m_s=(3, 0, 0))
    truth = after(physics, 1.5)
    assert (truth.height_m, truth.height_agl_m) == pytest.approx((0.8, 0), abs=1e-3)
    assert truth.on_ground and not physics.crash


# The feet are 0.22 m ahead and behind, and 0.26 m to each side.
@pytest.mark.parametrize(("heading_deg", "stays"), [(0, True), (90, False)])
def test_it_falls_off_the_edge_when_feet_overhang(heading_deg, stays):
    dock = {"north_m": 0.25, "length_m": 1.2, "width_m": 0.6, "heading_deg": heading_deg}
    truth = after(physics := set_up(**dock, height_m=1).new_physics(), 1)
    assert truth.height_m == pytest.approx(0, abs=1e-3) if stays else truth.height_m < -0.25
    assert physics.crash == (None if stays else "turned over on the ground")


def landed(sink_m_s=0.5, then=None, **touch):
    """On a dock 10 m north of home that faces east."""
    watch = DockWatch(Dock(north_m=10, east_m=0, heading_deg=90), set_up().model)
    down = STILL._replace(**{"north_m": 10, "yaw_deg": 90, "on_ground": 1} | touch)
    watch.add(down._replace(height_agl_m=5, v_down_m_s=sink_m_s), "landing")
    watch.add(down, "ground")
    watch.add(down._replace(**then or {}), "ground")
    return watch


def test_the_errors_are_in_the_docks_own_axes():
    assert landed(north_m=9.85, east_m=0.1, yaw_deg=80).metrics() == pytest.approx(
        {
            "dock_captured": 1,
            "dock_error_m": hypot(0.1, 0.15),
            "dock_along_m": 0.1,
            "dock_across_m": 0.15,
            "dock_heading_error_deg": -10,
        }
    )


@pytest.mark.parametrize(
    ("landing", "said"),
    [
        ({}, "captured"),
        ({"east_m": 0.4}, "missed: 0.15 m outside the window"),
        (
            {"yaw_deg": 355, "sink_m_s": 1.3},
            "missed: turned 75 deg too far; sinking 0.30 m/s too fast",
        ),
        ({"east_m": 2}, "missed: 1.75 m outside the window; it came down beside the platform"),
        ({"then": {"height_m": -0.5}}, "missed: it did not stay on the platform"),
        ({"then": {"roll_deg": 40}}, "missed: it did not stay on the platform"),
    ],
)
def test_the_verdict_says_by_how_much_it_missed(landing, said):
    verdict = landed(**landing).verdicts(Summary())[0]
    assert (verdict.value, verdict.passed) == (said, said == "captured")


def readings(truths, **spec):
    beacon = Beacon(BeaconSpec(**spec), (0.0, 0.0, 0.0), seed=1)
    return [beacon.reading(truth) for truth in truths]


def test_the_beacon_reports_late_in_body_axes_and_only_what_it_can_see():
    exact = {"noise_deg": 0, "range_noise": 0, "rate_hz": 25}
    sinking = [STILL._replace(north_m=-1, height_m=10 - n, yaw_deg=90) for n in range(10)]
    seen = readings(sinking, delay_s=0.12, **exact)
    assert seen[5] == pytest.approx((0, -1, 8))
    assert readings(sinking, delay_s=0, **exact)[-1] is None, "45 degrees off its axis"
    assert readings(sinking, delay_s=0, range_m=10, **exact)[0] is None


def test_the_beacons_rate_and_noise_are_those_asked_for():
    seen = np.array([*filter(None, readings([STILL._replace(height_m=10)] * 2500, noise_deg=0.5))])
    assert len(seen) == 1000
    # Three standard errors of a deviation from 1000 readings.
    assert degrees(np.std(seen[:, 0] / seen[:, 2])) == pytest.approx(0.5, rel=3 / sqrt(2000))
    assert np.std(np.linalg.norm(seen, axis=1)) == pytest.approx(0.2, rel=3 / sqrt(2000))


def test_the_gps_offset_has_the_deviation_asked_for():
    home, dock = set_up().home, Dock(gps_error_m=0.5)
    offsets = [dock.params(home, seed) for seed in range(400)]
    metres = [
        home.to_north_east(
            home.lat_deg + o["SIM_GPS_GLITCH_X"], home.lon_deg + o["SIM_GPS_GLITCH_Y"]
        )
        for o in offsets
    ]
    assert np.std(metres, axis=0) == pytest.approx((0.5, 0.5), rel=3 / sqrt(800))


def test_a_beacon_brings_its_parameters_and_its_script():
    steered, fed = set_up(beacon={"delay_s": 0.12}), set_up(beacon={"steer": False})
    assert list(steered.scripts) == ["dock_landing.lua"] and not fed.scripts
    assert (steered.params["PLND_LAG"], fed.params["PLND_TYPE"]) == (0.12, 1)
    assert "PLND_ENABLED" not in set_up().params


def test_what_cannot_have_a_dock_is_refused(tmp_path):
    for said, options in {
        "stock physics has no dock": {"dock": {}, "physics": "stock"},
        "a dock needs Airpath's own model": {"scenario": "runway", "dock": {}},
    }.items():
        with pytest.raises(InputError, match=said):
            Flight(**options)
    with pytest.raises(InputError, match="needs ArduPilot"):
        fly("dock", autopilot="builtin", out=tmp_path / "run")


def test_a_missed_window_fails_a_flight_that_landed(tmp_path):
    dock = {"gps_error_m": 0, "north_m": 0.3, "length_m": 2}
    calm = {"wind": "0@0", "turbulence": "none", "autopilot": "builtin"}
    result = fly("dock", dock=dock, out=tmp_path / "run", report=False, **calm)
    assert result.outcome == "landed" and not result.passed
    assert result.metrics["dock_along_m"] == pytest.approx(-0.3, abs=0.04)
