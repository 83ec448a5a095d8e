"""Whole flights with the built-in pilot: the commands, the run folder, and replay."""

import json
import shutil

import numpy as np
import pytest

import airpath as api
from airpath.core.assets import asset
from airpath.run.truth import read_truth

HOP = {"autopilot": "builtin", "time_limit_s": 6, "wind": "3@270", "turbulence": "light"}
HOVER_KEYS = {"throttle", "current_a"}
CRUISE_KEYS = {
    "eas_m_s",
    "ias_m_s",
    "alpha_deg",
    "pitch_deg",
    "elevon_deg",
    "servo_trim_us",
    *HOVER_KEYS,
}


@pytest.fixture(autouse=True)
def no_ardupilot(monkeypatch):
    monkeypatch.delenv("AIRPATH_SITL", raising=False)


@pytest.fixture
def hop(tmp_path):
    return lambda **options: api.fly(out=tmp_path / "runs", report=False, **HOP | options)


@pytest.fixture(autouse=True)
def runs(tmp_path):
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs" / "notes.txt").touch()


def test_check_passes_on_a_fresh_machine_and_says_who_flew(airpath, tmp_path):
    done = airpath("check", "--json", "--out", "run")
    result = done.json
    assert "built-in pilot is flying" in done.stderr and "sitl install" in done.stderr
    assert (result["outcome"], result["autopilot"], result["passed"]) == ("landed", "builtin", True)
    for figures in (result, result["predicted"]):
        assert all(figures["hover"][key] > 0 for key in HOVER_KEYS)
        assert all(figures["cruise"][key] > 0 for key in CRUISE_KEYS)
    assert result["cruise"]["ias_m_s"] == pytest.approx(22, abs=0.2)
    assert result["cruise"]["eas_m_s"] == pytest.approx(24, abs=0.5)
    run = tmp_path / "run"
    assert result["run_dir"] == str(run) and (run / "report.html").stat().st_size > 10**6
    truth = read_truth(run / "truth.csv")
    drawn_ah = np.trapezoid(truth["current_a"], truth["time_s"]) / 3600
    assert 10 * (1 - truth["charge"][-1]) == pytest.approx(drawn_ah, rel=0.01)
    assert json.loads((run / "run.json").read_text())["format"] == 1


def test_a_flight_with_no_transition_still_says_where_it_landed(airpath):
    done = airpath("fly", "--mission", asset("sim", "campaigns", "_hop.waypoints"))
    assert "Landed 0.0 m from the spot; used" in done.stdout and "sank" not in done.stdout


def test_trim_needs_no_flight(airpath):
    result = airpath("trim", "--eas", 24, "--json").json
    assert result["hover"]["throttle"] == pytest.approx(0.33, abs=0.005)
    assert result["cruise"]["elevon_deg"] == pytest.approx(4.86, abs=0.02)
    assert result["cruise"]["ias_m_s"] == pytest.approx(22, abs=0.1)
    assert result["stall_eas_m_s"] == pytest.approx(16.75, abs=0.02)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("trim", "--eas", 12), "stall at 16.8"),
        (("trim", "--charge", "nan"), "charge nan"),
        (("fly", "--aircraft", "terahawk-keel"), "did you mean terrahawk-keel"),
        (("fly", "--wind", "5"), "@"),
        (("fly", "--turbulence", "wild"), "light"),
        (("fly", "--set", "X"), "NAME=VALUE"),
        (("fly", "--autopilot", "ardupilot"), "sitl install"),
        (("fly", "--sitl", "absent"), "no SITL binary at"),
        (("replay", "runs"), "not an Airpath run folder"),
    ],
    ids=str,
)
def test_bad_input_is_one_message_and_leaves_no_run(airpath, tmp_path, arguments, message):
    done = airpath(*arguments, status=2)
    assert message in done.stderr and len(done.stderr.splitlines()) == 1
    assert [path.name for path in tmp_path.rglob("*")] == ["runs", "notes.txt"]


def test_a_seed_fixes_the_flight(hop):
    first, again, other = hop(seed=1), hop(seed=1), hop(seed=2)
    assert first.fingerprint == again.fingerprint != other.fingerprint
    assert len({first.run_dir, again.run_dir, other.run_dir}) == 3
    assert (first.outcome, first.sim_time_s, first.passed) == ("timeout", 6, False)


def test_an_earlier_run_is_never_overwritten(hop):
    run = hop().run_dir
    before = (run / "run.json").read_bytes()
    with pytest.raises(api.InputError, match="earlier run"):
        api.fly(out=run, **HOP)
    assert (run / "run.json").read_bytes() == before


def test_a_crash_has_its_time_and_place_and_exits_one(airpath, tmp_path):
    (tmp_path / "s.toml").write_text(
        '[[failures]]\nkind = "pack"\ncharge = 0\nresistance_scale = 20\nwhen = "height_m > 8"'
    )
    result = airpath("fly", "s.toml", "--json", status=1).json
    assert result["outcome"] == "crashed"
    assert f"at {result['sim_time_s']:.1f} s, at -35.3632" in result["detail"]


def test_a_run_replays_from_its_folder_alone(hop, tmp_path):
    own = tmp_path / "own"
    own.mkdir()
    (own / "a.toml").write_text('extends = "terrahawk-keel"\nmass.mass_kg = 2.5')
    failure = {"kind": "rotor", "target": "motor_2", "strength": 0.9, "after_s": 2}
    flown = hop(aircraft=own / "a.toml", failures=[failure])
    shutil.rmtree(own)
    moved = flown.run_dir.rename(tmp_path / "moved")
    replayed = api.replay(moved, out=tmp_path / "again", report=False)
    assert replayed.matches and replayed.result.fingerprint == flown.fingerprint
    assert (tmp_path / "again" / "truth.csv").read_bytes() == (moved / "truth.csv").read_bytes()


def test_a_replay_that_differs_says_when_and_why(hop, airpath):
    run = hop().run_dir
    entry = {"frame": 625 * 3 + 25, "kind": "wind", "value": {"speed_m_s": 9}}
    (run / "journal.jsonl").write_text(json.dumps(entry) + "\n")
    record = json.loads((run / "run.json").read_text())
    record["versions"]["jsbsim"] = "0.9"
    (run / "run.json").write_text(json.dumps(record))
    result = airpath("replay", run, "--json", status=1).json
    assert (result["outcome"], result["diverged_at_s"]) == ("diverged", 4)
    assert "jsbsim was 0.9" in result["differences"][0]


def test_a_run_from_a_later_release_is_refused(hop):
    run = hop().run_dir
    (run / "run.json").write_text('{"format": 99}')
    with pytest.raises(api.InputError, match="upgrade Airpath"):
        api.replay(run)


def test_a_hover_in_wind_is_predicted_at_its_airspeed(write, tmp_path):
    rows = ["0 1 0 16 0 0 0 0 46 7 300 1", "1 0 3 84 0 0 0 0 0 0 10 1", "2 0 3 85 0 0 0 0 46 7 0 1"]
    mission = write("hop.txt", "\n".join(["QGC WPL 110", *rows]))
    result = api.fly(mission=str(mission), wind="5@0", out=tmp_path / "windy", report=False)
    # Still air would give 0.35, which is outside this, the tolerance of `check`.
    assert result.predicted.hover.throttle == pytest.approx(result.hover.throttle, abs=0.02)
    assert result.hover.throttle < 0.33
