"""Verdicts on whole flights: with the built-in pilot, then with real ArduPilot."""

import csv
import errno
import json
from functools import partial
from itertools import groupby

import pytest

import airpath as api
from airpath.aircraft import load_aircraft
from airpath.core.files import write_text
from airpath.flight.result import UnsavedResult
from airpath.run.truth import read_truth
from flight.made_up import HOME, item

UP = item("NAV_VTOL_TAKEOFF", None, 12)
DOWN = item("NAV_VTOL_LAND", 0j)
HOP = (item("NAV_VTOL_TAKEOFF", None, 3), DOWN)
FAR_LANDING = (
    item("NAV_TAKEOFF", None, 12, 12),
    item("NAV_WAYPOINT", 150 + 0j, 12),
    item("NAV_LAND", 2000 + 0j),
)
DEAD_MOTOR = {"kind": "pusher", "when": "north_m > 160"}
RADIO_LOSS = {"kind": "param", "name": "SIM_RC_FAIL", "value": 1}


@pytest.fixture
def plan(write):
    def to_file(*items, name="mission.waypoints"):
        rows = [f"0 1 0 16 0 0 0 0 {HOME.lat_deg} {HOME.lon_deg} {HOME.alt_m} 1"]
        for seq, it in enumerate(items, 1):
            numbers = (
                seq,
                0,
                it.frame,
                it.command,
                *it.params,
                it.lat_deg,
                it.lon_deg,
                it.alt_m,
                1,
            )
            rows.append(" ".join(f"{number:.10g}" for number in numbers))
        return write(name, "\n".join(["QGC WPL 110", *rows, ""]))

    return to_file


@pytest.fixture
def builtin(tmp_path):
    return partial(api.fly, autopilot="builtin", out=tmp_path / "run", report=False)


@pytest.fixture
def real(sitl, tmp_path):
    return partial(api.fly, aircraft="quadplane", sitl=sitl, out=tmp_path / "run", report=False)


def test_a_stall_is_in_the_summary_and_the_record_and_opens_the_report(
    airpath, plan, write, tmp_path
):
    # The built-in pilot holds its height with no motor, until the wing gives up.
    failure = '[[failures]]\nkind = "pusher"\nwhen = "north_m > 160"'
    write("s.toml", f'aircraft = "plane"\nmission = "{plan(*FAR_LANDING).name}"\n{failure}')
    done = airpath("fly", "s.toml", "--autopilot", "builtin", "--out", "run", status=1)
    record = json.loads((tmp_path / "run/run.json").read_text())
    assert (record["passed"], record["skipped_items"]) == (False, [3])
    stall = record["events"][0]
    truth = read_truth(tmp_path / "run/truth.csv")
    stall_alpha_deg = truth["alpha_deg"].max() + record["metrics"]["stall_margin_deg"]
    past_s = truth["time_s"][truth["alpha_deg"] > stall_alpha_deg]
    assert stall["kind"] == "stall" and stall["time_s"] == pytest.approx(past_s[0], abs=0.05)
    assert f"Events: {stall['text']} at {stall['time_s']:.1f} s" in done.stdout
    page = (tmp_path / "run/report.html").read_text().partition("</h1>")[2]
    opening = page.partition("</div>")[0]
    struck_s = next(said["time_s"] for said in record["messages"] if "pusher" in said["text"])
    assert f"Not passed: {record['detail']}" in opening
    assert opening.index(f"{struck_s:.1f} s: Simulated failure: pusher") < opening.index("Stall")


def test_a_take_off_that_cannot_reach_its_height_ends_soon(builtin, plan):
    weak = [
        {"kind": "rotor", "target": f"motor_{n}", "strength": 0.1, "when": "height_m > 0.3"}
        for n in (1, 2, 3, 4)
    ]
    result = builtin(mission=plan(UP, DOWN), failures=weak)
    assert not result.passed and result.sim_time_s < 40 and result.skipped_items == [1, 2]
    assert "item 1 (NAV_VTOL_TAKEOFF)" in result.detail


def test_a_scenario_says_what_it_expects(builtin, plan, tmp_path):
    fly = partial(builtin, mission=plan(*HOP), time_limit_s=2)
    assert fly(expect={"outcome": ["crashed", "timeout"]}, out=tmp_path / "a").passed
    unmet = fly(expect={"outcome": "timeout", "events": "fence"}, out=tmp_path / "b")
    assert not unmet.passed and [v.passed for v in unmet.requirements] == [True, False]
    for wrong, message in (({"outcome": "error"}, "landed_early"), ({}, "give the outcome")):
        with pytest.raises(api.InputError, match=message):
            fly(expect=wrong)


def test_a_campaign_lists_what_was_skipped_and_what_happened(plan, write, tmp_path):
    write(
        "many.toml",
        f'seeds = 1\n[scenario]\naircraft = "plane"\nmission = "{plan(*FAR_LANDING).name}"\n'
        'autopilot = "builtin"\nfailures = [{kind = "pusher", when = "north_m > 160"}]',
    )
    api.run_campaign(tmp_path / "many.toml", out=tmp_path / "many", workers=1)
    with (tmp_path / "many/results.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["passed"], row["skipped_items"], row["events"][:5]) == ("0", "3", "Stall")


def test_a_rotor_is_named_by_ardupilots_number_not_by_its_place_in_the_file(tmp_path):
    places = [rotor.model_dump(exclude_none=True) for rotor in load_aircraft("quadplane").rotors.at]
    options = {"aircraft": "quadplane", "changes": {"rotors": {"at": places[::-1]}}}
    with api.Flight(autopilot="builtin", out=tmp_path / "a", report=False, **options) as flight:
        flight.wait_height(2)
        flight.fail("rotor", target="motor_1")
        flight.wait(0.12)
    # ArduPilot's motor 1 is at the front right, and that corner drops.
    assert flight.truth.roll_deg > 1 and flight.truth.pitch_deg < -1
    again = api.replay(flight.run_dir, out=tmp_path / "b", report=False)
    assert again.matches and "target=motor_1" in (tmp_path / "b/run.json").read_text()


def test_a_result_outlives_a_folder_that_cannot_be_finished(tmp_path):
    with (
        pytest.raises(UnsavedResult) as caught,
        api.Flight(autopilot="builtin", out=tmp_path) as flight,
    ):
        flight.wait(0.2)
        (tmp_path / "report.html").mkdir()
    assert caught.value.filename == str(tmp_path / "report.html")
    assert caught.value.result is flight.result and flight.result.sim_time_s == 0.24


def test_a_file_that_cannot_be_written_is_named_as_the_user_gave_it(tmp_path):
    def fills_the_disk():
        yield "some"
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space") as caught:
        write_text(tmp_path / "mine.csv", fills_the_disk())
    assert caught.value.filename == str(tmp_path / "mine.csv") and not any(tmp_path.iterdir())


def test_a_radio_failsafe_that_jumps_to_the_landing(real, plan):
    far = (item("NAV_WAYPOINT", 2000 + 0j, 20), item("NAV_WAYPOINT", 2000 + 900j, 20))
    result = real(
        mission=plan(UP, *far, item("DO_LAND_START"), DOWN),
        set={"RTL_AUTOLAND": 2, "Q_RTL_MODE": 0, "FS_LONG_ACTN": 1},
        failures=[RADIO_LOSS | {"after_s": 10}],
    )
    assert (result.passed, result.outcome, result.skipped_items) == (False, "landed_early", [2, 3])
    assert "RC Long Failsafe" in result.detail and result.metrics["landing_error_m"] < 2


def test_a_plane_that_comes_down_short(real, plan):
    result = real(aircraft="plane", mission=plan(*FAR_LANDING), failures=[DEAD_MOTOR])
    assert (result.passed, result.outcome) == (False, "landed_elsewhere")


def test_a_fence_breach(real, plan):
    fence = {"FENCE_ENABLE": 1, "FENCE_TYPE": 2, "FENCE_RADIUS": 200, "FENCE_ACTION": 1}
    result = real(mission=plan(UP, item("NAV_VTOL_LAND", 2000 + 0j)), set=fence | {"Q_RTL_MODE": 0})
    assert (result.passed, result.outcome, result.skipped_items) == (False, "diverted", [2])
    assert "Circle fence breached" in result.detail and result.sim_time_s < 250


def test_a_take_off_that_runs_out_of_thrust(real, plan):
    # So limited, the rotors lift it only until the battery has sagged a little.
    climb = item("NAV_VTOL_TAKEOFF", None, 3000)
    result = real(mission=plan(climb, DOWN), set={"Q_M_SPIN_MAX": 0.6, "BATT_MONITOR": 0})
    assert result.outcome in ("stuck", "no_takeoff") and result.sim_time_s < 200


def test_a_windy_back_transition_is_the_landing(real, plan):
    legs = (item("NAV_WAYPOINT", -300 + 0j, 15), DOWN)
    result = real(mission=plan(UP, *legs), wind="8@270", set={"Q_VFWD_GAIN": 0.05})
    truth = read_truth(result.run_dir / "truth.csv")
    names = [name for name, _ in groupby(truth["phase"])]
    assert result.passed and names == [
        "ground",
        "hover",
        "transition",
        "cruise",
        "landing",
        "ground",
    ]
    said = json.loads((result.run_dir / "run.json").read_text())["messages"]
    braking_s = next(message["time_s"] for message in said if "airbrake" in message["text"])
    landing = truth["phase"] == "landing"
    assert truth["time_s"][landing][0] == pytest.approx(braking_s, abs=1)
    assert truth["throttle"][landing & (truth["height_m"] < 10)].max() > 0.2


@pytest.mark.parametrize("settings", [{"FS_LONG_TIMEOUT": 5}, {"FS_LONG_TIMEOUT": 30}], ids=str)
def test_a_ground_station_failsafe_stays_quiet(real, plan, settings):
    result = real(mission=plan(UP, DOWN), set={"FS_GCS_ENABL": 1, "FS_LONG_ACTN": 1} | settings)
    assert (result.passed, result.events, result.skipped_items) == (True, [], [])


def test_losing_the_ground_station_is_a_failure_to_ask_for(real, plan, sitl, tmp_path):
    result = real(
        mission=plan(item("NAV_VTOL_TAKEOFF", None, 30), DOWN),
        set={"FS_GCS_ENABL": 1, "FS_LONG_TIMEOUT": 3, "SYSID_MYGCS": 7, "MAV_GCS_SYSID": 7},
        failures=[{"kind": "gcs_link", "phase": "hover", "duration_s": 6}],
        expect={"outcome": "landed_early", "events": "GCS Failsafe On"},
    )
    assert result.passed and result.skipped_items == [1, 2]
    said = json.loads((result.run_dir / "run.json").read_text())["messages"]
    lost_s, failsafe_s, back_s = (m["time_s"] for m in said if "gcs" in m["text"].lower())
    # The last heartbeat went up to a second before the loss, and the next up to a second after it.
    assert 2 <= failsafe_s - lost_s <= 3.5 and 6 <= back_s - lost_s <= 7.5
    again = api.replay(result.run_dir, sitl=sitl, out=tmp_path / "again", report=False)
    assert again.matches and again.result.events == result.events


def test_an_aircraft_that_arms_only_in_vtol_modes(real, plan):
    assert real(mission=plan(*HOP), set={"Q_OPTIONS": 1 << 18}).passed
