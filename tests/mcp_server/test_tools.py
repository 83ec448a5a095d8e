"""The tools called directly, confined as the server confines them."""

import shutil
from pathlib import Path

import pytest

from airpath import FlightError, InputError, SetupError
from airpath.core.assets import asset
from airpath.core.confine import confined_to
from airpath.mcp import predictions
from airpath.mcp.flying import FlightTools
from airpath.mcp.presets import list_presets, load_preset
from airpath.predict.steady import predict_trim

AIRCRAFT = 'extends = "terrahawk-c24b"\n'


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """In `work`, beside `work-private`, which holds a sound file of each kind."""
    (private := tmp_path / "work-private").mkdir()
    (private / "a.toml").write_text(AIRCRAFT)
    (private / "s.toml").write_text("charge = 0.9\n")
    (private / "p.parm").write_text("WP_RADIUS 30\n")
    (private / "w.csv").write_text("time_s,u,v,w\n0,1,0,0\n1,2,0,0\n")
    shutil.copy(asset("sim", "missions", "check.waypoints"), private / "m.waypoints")
    (work := tmp_path / "work").mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("HOME", str(private))
    flights = FlightTools(None, lambda: None)
    with confined_to(work, asset("sim")), flights.closing:
        yield flights


@pytest.fixture(params=["dots", "absolute", "link"])
def outside(request, tools, tmp_path):
    Path("link").symlink_to(private := tmp_path / "work-private")
    return {"dots": "../work-private", "absolute": private, "link": "link"}[request.param]


def test_presets_are_the_bundled_ones_and_the_folders_own(tools, tmp_path):
    Path("team").mkdir()
    Path("team/heavy.toml").write_text(AIRCRAFT + 'description = "Ours"\nmass.mass_kg = 3.3\n')
    Path("team/windy.toml").write_text('# A windy day\naircraft = "heavy.toml"\nseed = 4\n')
    Path("campaign.toml").write_text("seed = 1\nseeds = 3\n")
    Path("broken.toml").write_text("mass = [")
    Path("linked.toml").symlink_to(tmp_path / "work-private" / "a.toml")
    listed = list_presets()
    found = {p["name"]: (p["kind"], p["source"], p["description"]) for p in listed["presets"]}
    assert found["terrahawk-c24b"][:2] == ("aircraft", "bundled")
    assert found["gusty"][:2] == ("scenario", "bundled")
    assert {name: entry for name, entry in found.items() if entry[1] == "folder"} == {
        "team/heavy.toml": ("aircraft", "folder", "Ours"),
        "team/windy.toml": ("scenario", "folder", "A windy day"),
    }
    assert ["not valid TOML" in listed["warnings"][0], "outside" in listed["warnings"][1]] == [1, 1]
    for name in ("team/heavy.toml", "team/windy.toml"):
        assert load_preset(name).aircraft == str(Path("team/heavy.toml").absolute())
    with pytest.raises(InputError, match="did you mean terrahawk-c24b"):
        load_preset("terahawk-c24b")


@pytest.mark.parametrize(
    "text",
    [
        'aircraft = "{}/a.toml"',
        'mission = "{}/m.waypoints"',
        'params = ["{}/p.parm"]',
        'wind.measured.file = "{}/w.csv"',
        'changes.autopilot.params = ["{}/p.parm"]',
        'extends = "{}/a.toml"',
        AIRCRAFT + 'battery.cell_file = "{}/w.csv"',
        AIRCRAFT + 'wing.points_file = "{}/w.csv"',
        AIRCRAFT + 'rotors.stand_file = "{}/w.csv"',
        AIRCRAFT + 'autopilot.params = ["{}/p.parm"]',
    ],
)
def test_a_preset_cannot_name_a_file_outside(tools, outside, text):
    Path("mine.toml").write_text(text.format(outside))
    with pytest.raises(InputError, match="the only folder that may be used"):
        tools.open_preset("mine.toml")
    assert not Path("runs").exists()


def test_no_argument_reaches_outside_or_tells_what_is_there(tools, outside):
    Path("run").mkdir()
    Path("run/truth.csv").symlink_to(Path(outside, "w.csv").absolute())
    for call in (
        lambda: tools.open_preset(f"{outside}/s.toml"),
        lambda: tools.open_preset(f"{outside}/absent.toml"),
        lambda: tools.open_preset("gusty", mission=f"{outside}/m.waypoints"),
        lambda: tools.open_preset("gusty", params=[f"{outside}/absent.parm"]),
        lambda: tools.set_wind(table={"measured": {"file": f"{outside}/w.csv"}}),
        lambda: predictions.trim(f"{outside}/a.toml"),
        lambda: predictions.trim("~/a.toml"),
        lambda: predictions.mission(f"{outside}/m.waypoints"),
        lambda: predictions.mission("check", params=[f"{outside}/p.parm"]),
        lambda: predictions.compare(f"{outside}/w.csv"),
        lambda: predictions.compare("run"),
        lambda: predictions.compare("run/run.json"),
    ):
        with pytest.raises(InputError, match="the only folder that may be used"):
            call()


def test_runs_are_not_written_through_a_link(tools, tmp_path):
    Path("runs").symlink_to(tmp_path / "work-private")
    with pytest.raises(InputError, match="runs: outside"):
        tools.open_preset("gusty")


def test_a_binary_that_turns_up_later_is_not_run(tools, monkeypatch):
    monkeypatch.setenv("AIRPATH_SITL", "absent")
    with pytest.raises(SetupError, match="the server has no SITL binary"):
        tools.open_preset("gusty", autopilot="ardupilot")
    assert tools.open_preset("terrahawk-c24b")["autopilot"] == "builtin"
    with pytest.raises(InputError, match="call finish first"):
        tools.open_preset("gusty")
    with pytest.raises(InputError, match="exactly one"):
        tools.wait(seconds=1, mission_end=True)
    tools.fail("rotor", {"target": "motor_1", "strength": 0, "when": "height_m > 4"})
    with pytest.raises(FlightError, match="crashed"):
        tools.wait(seconds=60)
    assert tools.finish()["outcome"] == "crashed"


def test_the_predictions_are_the_commands(tools):
    stall_m_s = predict_trim("quadplane", altitude_m=900).stall_eas_m_s
    assert predictions.trim("quadplane", altitude_m=900)["stall_eas_m_s"] == stall_m_s
    calm, windy = (predictions.mission("check", wind=wind) for wind in (None, "6@270"))
    # ArduPilot flies it on 28.1 Wh in calm air, and on 26.2 in that wind.
    assert [calm["energy_wh"], windy["energy_wh"]] == pytest.approx([28.1, 26.2], rel=0.04)
    assert windy["energy_wh"] < calm["energy_wh"]
    compared = predictions.compare("example")
    # The bundled log is of an aircraft that was made wrong on purpose.
    assert not compared["passed"] and compared["report"].parent == Path.cwd()
