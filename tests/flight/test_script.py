"""What a script can do with either pilot, flown here by the built-in one."""

import json
import shutil
from functools import partial
from math import nan

import pytest

import airpath
from airpath import FlightError, InputError, WaitTimeout
from airpath.wind import WindSpec


@pytest.fixture
def new_flight(tmp_path):
    return partial(airpath.Flight, autopilot="builtin", out=tmp_path / "run", report=False)


def test_waits_end_where_they_should_and_a_time_out_says_how_far_it_got(new_flight):
    with new_flight() as flight:
        seconds = []
        flight.every_second(lambda: seconds.append(flight.time_s))
        flight.wait_phase("hover")
        flight.wait_height(3, within_m=0)
        # It climbs 0.1 m in a tick.
        assert 3 <= flight.truth.height_m < 3.11
        flight.wait_for("height_m >= 4 and v_down_m_s < -.5")
        assert 4 <= flight.truth.height_m < 4.11
        began_s = flight.time_s
        with pytest.raises(WaitTimeout) as error:
            flight.wait_speed(20, timeout_s=1)
        assert flight.time_s == pytest.approx(began_s + 1)
    assert "eas_m_s 20 ± 0.5" in str(error.value) and "NAV_VTOL_TAKEOFF" in str(error.value)
    assert f"reached eas_m_s {flight.truth.eas_m_s:.1f}" in str(error.value)
    assert seconds == list(range(1, int(flight.time_s) + 1))
    assert flight.result.outcome == "completed"


def test_each_message_is_waited_for_once_even_within_one_tick(new_flight):
    with new_flight() as flight:
        assert flight.wait_message("armed") == "Armed"
        heard_s = flight.time_s
        assert flight.wait_message("takeoff") == "Item 1: NAV_VTOL_TAKEOFF"
        assert flight.time_s == heard_s
        with pytest.raises(WaitTimeout):
            flight.wait_message("armed", timeout_s=0.2)


def test_mistakes_are_refused_by_name_and_the_flight_goes_on(new_flight):
    with new_flight() as flight:
        for call, message in [
            (lambda: flight.wait(nan), "nan s"),
            (lambda: flight.wait_height(5, timeout_s=-1), "-1 s"),
            (lambda: flight.wait_phase("cruse"), "did you mean cruise"),
            (lambda: flight.wait_for("hieght_m > 1"), "did you mean height_m"),
            (lambda: flight.set_mode("FBWA"), "needs ArduPilot"),
            (lambda: flight.set_wind({"measured": {"file": "absent.csv"}}), "absent.csv"),
            (lambda: flight.fail("payload", mass_kg=3), "nearly all"),
            (lambda: flight.fail("servo_stuck", target="elevon_left", angle_deg=60), "travel"),
            (lambda: flight.fail("param", name="SIM_RC_FAIL", value=1), "needs ArduPilot"),
        ]:
            with pytest.raises(InputError, match=message):
                call()
        flight.wait(0.2)
        assert flight.finish() is flight.result
        with pytest.raises(FlightError, match="completed"):
            flight.wait(1)


def test_a_failure_strikes_on_time_and_one_that_never_does_is_reported(new_flight):
    failures = [
        {"kind": "pack", "charge": 0.5, "after_s": 1, "when": "height_m > -1", "delay_s": 0.4},
        {"kind": "pusher", "phase": "cruise"},
    ]
    with new_flight(failures=failures) as flight:
        flight.wait_message("Armed")
        armed_s = flight.time_s
        flight.wait_message("failure: pack")
        assert flight.time_s == pytest.approx(armed_s + 1.4)
        flight.advance()
        assert flight.truth.charge == pytest.approx(0.5, abs=0.001)
    assert [text for text in flight.result.warnings if "never triggered" in text] == [
        "the failure pusher was never triggered: its conditions were never met"
    ]


def test_a_script_replays_without_itself_or_its_wind_file(new_flight, tmp_path):
    mast = tmp_path / "mast.csv"
    rows = (f"{n / 10},{4 + n % 7 / 5},{n % 3 / 4},0\n" for n in range(400))
    mast.write_text("time_s,u,v,w\n" + "".join(rows))
    with new_flight() as flight:
        flight.wait_height(2)
        flight.set_wind({"speed_m_s": 3, "from_deg": 270, "profile": "uniform"})
        flight.wait(0.2)
        assert flight.truth.wind_east_m_s == pytest.approx(3)
        flight.set_wind(WindSpec(measured={"file": mast}))
        flight.wait(0.5)
        flight.set_wind(turbulence="light")
        flight.set_param("SIM_ARSPD_CP", 0)
        flight.fail("cg", cg_aft_m=0.01)
        flight.wait(1)
    mast.unlink()
    moved = shutil.move(flight.run_dir, tmp_path / "moved")
    again = airpath.replay(moved, out=tmp_path / "again", report=False)
    assert again.matches and again.result.fingerprint == flight.result.fingerprint


def test_a_replay_that_differs_says_how_far_apart_the_flights_are(new_flight, tmp_path):
    with new_flight() as flight:
        flight.wait(6)
    cut = {"kind": "pack", "charge": 0.02, "resistance_scale": 5}
    entry = {"frame": 625 * 3, "kind": "failure", "value": cut}
    (flight.run_dir / "journal.jsonl").write_text(json.dumps(entry) + "\n")
    again = airpath.replay(flight.run_dir, out=tmp_path / "again", report=False)
    assert again.diverged_at_s == 4 and 3 < again.paths_part_at_s < 5 and again.most_apart_m > 1
    (flight.run_dir / "truth.csv").unlink()
    again = airpath.replay(flight.run_dir, out=tmp_path / "bare", report=False)
    assert (again.diverged_at_s, again.most_apart_m) == (4, None)
