"""Made-up flights whose phases are plain to see."""

from itertools import groupby

import numpy as np
import pytest

import airpath
import scripted_log as script
from airpath.ardupilot.station import mavlink
from airpath.ardupilot.vtol import VtolIntent
from airpath.core.assets import asset
from airpath.core.phases import PhaseTracker
from airpath.flight.vehicles import Plane, Quadplane
from airpath.logs import measure, read_log
from airpath.run.truth import Truth, read_truth

STILL = Truth._make([0.0] * len(Truth._fields))
# What the autopilot wants to fly on, and the state.
ROTORS = (False, {"hover_throttle": 0.4})
INTO_WIND = (False, {"hover_throttle": 0.3, "throttle": 0.5, "tas_m_s": 11})
IDLING_IN_WIND = (False, {"throttle": 0.5, "tas_m_s": 11})
SPEEDING_UP = (True, {"hover_throttle": 0.3, "throttle": 0.9, "tas_m_s": 11})
WING = (True, {"throttle": 0.6, "tas_m_s": 20})


def phases(vehicle, *legs):
    """Each leg ends at a height after 10 s. Gives each phase with the height where it began."""
    tracker, seen, start_m = PhaseTracker(vehicle.hovers), [], 0
    for end_m, (wants_wing, state) in legs:
        for height_m in np.linspace(start_m, end_m, 250):
            where = {"time_s": len(seen) / 25, "height_m": height_m, "on_ground": height_m <= 0}
            truth = STILL._replace(**where, **state)
            truth = truth._replace(height_agl_m=truth.height_m)
            seen.append((tracker.step(vehicle.support(truth, wants_wing)), round(height_m)))
        start_m = end_m
    return [next(group) for _, group in groupby(seen, key=lambda pair: pair[0])][1:-1]


@pytest.mark.parametrize(("height_m", "lands_from_m"), [(30, 28), (3, 2)])
def test_a_hop_has_a_landing(height_m, lands_from_m):
    flown = phases(Quadplane(), (height_m, ROTORS), (0, ROTORS))
    assert flown == [("hover", 0), ("landing", lands_from_m)]


def test_a_forward_motor_that_holds_against_the_wind_is_no_transition():
    legs = [(40, INTO_WIND), (40, SPEEDING_UP), (50, WING), (54, INTO_WIND), (30, IDLING_IN_WIND)]
    flown = phases(Quadplane(), *legs, (0, INTO_WIND))
    assert flown == [("hover", 0), ("transition", 40), ("cruise", 40), ("landing", 50)]


def test_assist_is_cruise_and_a_hover_between_two_legs_transitions_again():
    legs = [ROTORS, SPEEDING_UP, WING, SPEEDING_UP, WING, ROTORS, SPEEDING_UP, ROTORS]
    flown = phases(Quadplane(), *((20, leg) for leg in legs), (0, ROTORS))
    names = "hover transition cruise landing transition landing"
    assert [name for name, _ in flown] == names.split()


def test_a_landing_that_climbs_away_is_over():
    flown = phases(Quadplane(), (20, ROTORS), (10, ROTORS), (20, ROTORS), (0, ROTORS))
    assert flown == [("hover", 0), ("landing", 18), ("hover", 11), ("landing", 18)]


def test_a_plane_lands_goes_around_and_bounces():
    flown = phases(Plane(), *((height_m, WING) for height_m in (40, 20, 2, 30, 0, 1, 0)))
    names = "cruise landing cruise landing ground landing"
    assert flown == list(zip(names.split(), (0, 10, 5, 10, 0, 0), strict=True))


def test_ardupilots_airbrake_is_not_assist():
    intent, heard = VtolIntent(), []
    for word in (
        "MC",
        "TRANSITION_TO_FW",
        "FW",
        "TRANSITION_TO_FW",
        "FW",
        None,
        "TRANSITION_TO_FW",
    ):
        if word:
            state = getattr(mavlink, f"MAV_VTOL_STATE_{word}")
            intent.overhear(mavlink.MAVLink_extended_sys_state_message(state, 0))
        else:
            intent.overhear(mavlink.MAVLink_statustext_message(6, b"VTOL airbrake v=18.0 d=129"))
        heard.append("assist" if intent.assisting else "wing" if intent.wants_wing else "rotors")
    assert heard == ["rotors", "wing", "wing", "assist", "wing", "rotors", "rotors"]


@pytest.mark.parametrize("hover_throttle", [0, 0.5])
def test_a_log_has_the_same_phases_with_or_without_a_push_against_the_wind(
    tmp_path, hover_throttle
):
    flight = script.flight()
    flight["throttle"][(flight["throttle"] == 0) & (flight["lift"] > 0)] = hover_throttle
    (tmp_path / "f.bin").write_bytes(script.as_binary(script.messages(flight)))
    periods = measure(read_log(tmp_path / "f.bin")).phases
    starts = [next(group) for _, group in groupby(periods, key=lambda period: period.phase)]
    names = "ground hover transition cruise landing ground"
    assert [period.phase for period in starts] == names.split()
    # With the motor already pushing, the start of the transition is known only to 4 s.
    expected = pytest.approx([0, 10, 45, 55, 147, 190], abs=4 if hover_throttle else 1.5)
    assert [period.start_s for period in starts] == expected
    assert [period.name for period in periods] == [name for name, _ in script.PHASES]


def test_a_flown_hop_and_its_log_agree(tmp_path):
    hop = asset("sim", "campaigns", "_hop.waypoints")
    run = airpath.fly(mission=hop, autopilot="builtin", out=tmp_path, report=False).run_dir
    flown = [name for name, _ in groupby(read_truth(run / "truth.csv")["phase"])]
    logged = [name for name, _ in groupby(p.phase for p in measure(read_log(run)).phases)]
    assert flown == logged == ["ground", "hover", "landing", "ground"]
