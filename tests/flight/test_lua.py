"""Lua scripts: what is read, what SITL is told, and with real ArduPilot how they run."""

import json
import re
import shlex
import struct
from functools import partial
from types import SimpleNamespace

import pytest

import airpath as api
from airpath.ardupilot.scripts import MAX_BYTES, read_scripts
from airpath.campaign.explain import replay_command
from airpath.campaign.folder import read_manifest, rows_in_order
from airpath.campaign.plan import Plan
from airpath.flight.lua import ScriptWatch
from airpath.flight.setup import Setup
from airpath.params import read_params

HOP = """QGC WPL 110
0 1 0 16 0 0 0 0 47 8 400 1
1 0 3 84 0 0 0 0 0 0 2 1
2 0 3 85 0 0 0 0 47 8 0 1
"""
TIMER = """local calls, began = 0, millis()
local function update()
  calls = calls + 1
  if calls == %(calls)d then
    gcs:send_text(6, "%(period)d ms: " .. (millis() - began):tofloat() / calls)
    return
  end
  return update, %(period)d
end
return update, %(period)d
"""
WITH_A_PARAMETER = """assert(param:add_table(71, "MINE_", 1))
assert(param:add_param(71, 1, "GAIN", 1))
gcs:send_text(6, "loaded with " .. require("twice")(param:get("MINE_GAIN")))
param:set("SCR_USER2", param:get("SCR_USER1") + 1)
"""
FAILS_ONCE_ARMED = """local function update()
  assert(not arming:is_armed(), "no such luck")
  return update, 100
end
return update()
"""


@pytest.fixture
def card(tmp_path):
    """A flight controller's scripts folder."""
    (folder := tmp_path / "scripts/modules").mkdir(parents=True)
    (folder / "twice.lua").write_text("return function(x) return 2 * x end")
    for name in ("mine.lua", "._mine.lua", "notes.md"):
        (folder.parent / name).write_text(WITH_A_PARAMETER)
    return folder.parent


@pytest.fixture
def real(sitl, tmp_path, write):
    flown = {"aircraft": "quadplane", "mission": write("hop.waypoints", HOP)}
    return flown | {"sitl": sitl, "out": tmp_path / "a", "report": False}


def test_a_folder_is_read_as_ardupilot_reads_it(card):
    whole = read_scripts(card)
    assert list(whole) == ["mine.lua", "modules/twice.lua"]
    assert read_scripts([card / "mine.lua", card / "modules", card / "mine.lua"]) == whole


def test_what_would_not_run_is_refused(card, write, tmp_path):
    for named, message in (
        (card / "notes.md", "only names that end in .lua"),
        ("~nosuchuser/a.lua", "no such Lua script"),
        (tmp_path, "holds no .lua file"),
        (card / "modules", "only Lua modules"),
    ):
        with pytest.raises(api.InputError, match=message):
            read_scripts(named)
    with pytest.raises(api.InputError, match=r"another script is named mine\.lua"):
        read_scripts([card, write("mine.lua", "-- another")])
    with pytest.raises(api.InputError, match="larger than"):
        read_scripts(write("big.lua", " " * (MAX_BYTES + 1)))
    with pytest.raises(api.InputError, match="a Lua script needs ArduPilot"):
        api.fly(lua=card, autopilot="builtin", out=tmp_path / "run")
    with pytest.raises(api.InputError, match="stock physics"):
        api.Flight(lua=card, physics="stock")
    with pytest.raises(api.InputError, match="lua"):
        api.load_scenario(write("s.toml", 'lua = ["mine.lua"]'))


def test_scripting_is_on_only_when_scripts_are_named(write):
    file = write("mine.param", "SCR_ENABLE,1\nSCR_USER1,7\nSCR_HEAP_SIZE,65536\nSCR_SDEV_EN,1\n")
    scenario = api.load_scenario(params=file, set={"SCR_ENABLE": 1})
    without, named = Setup.of(scenario), Setup.of(scenario, {"a.lua": b""})
    assert not any(name.startswith("SCR_") for name in without.params)
    assert any("--lua" in warning for warning in without.warnings)
    assert (named.params["SCR_ENABLE"], named.params["SCR_USER1"]) == (1, 7)
    assert "SCR_SDEV_EN" in named.set_aside and named.params["SCR_HEAP_SIZE"] > 65536
    assert [w for w in named.warnings if "Lua" in w] == [w for w in named.warnings if "repeat" in w]


def test_errors_are_told_from_a_scripts_own_chatter():
    station = SimpleNamespace(watchers=[], armed=False)
    watch = ScriptWatch(station, lambda: 0.0)

    def say(severity, text):
        chunk = SimpleNamespace(get_type=lambda: "STATUSTEXT", severity=severity, text=text[:50])
        station.watchers[0](chunk)
        watch.hear(text)

    say(2, "Lua: put right before the restart")
    say(2, "Scripting: restarted")
    errors = [
        (2, "Lua: could not add param table, and a good deal more besides"),
        (3, "Internal Error: ./scripts/a.lua:9: attempt to index a nil value"),
    ]
    chatter = [
        (6, "Lua: hello"),
        (0, "Quicktune loaded"),
        (4, "Lua: Required SCR_HEAP_SIZE over 9"),
    ]
    for severity, text in (*errors, *chatter, (7, errors[0][1]), (2, "PreArm: a.lua:9: attempt")):
        say(severity, text)
    station.armed = True
    say(2, "Scripting: restarted")
    assert [error.text for error in watch.errors] == [text for _, text in errors]


def test_scripts_keep_their_rates_and_find_their_parameters(real, card):
    for period in (25, 100):
        (card / f"{period}.lua").write_text(TIMER % {"period": period, "calls": 3000 // period})
    with api.Flight(lua=card, set={"MINE_GAIN": 21, "SCR_USER1": 4}, **real) as flight:
        flight.wait(4)
        with pytest.raises(api.InputError, match="cannot reboot"):
            flight.command("PREFLIGHT_REBOOT_SHUTDOWN", 1)
    periods = dict(re.findall(r"(\d+) ms: ([\d.]+)", "\n".join(flight.messages)))
    assert {key: float(ms) for key, ms in periods.items()} == pytest.approx(
        {"25": 25, "100": 100}, rel=0.1
    )
    assert "loaded with 42.0" in flight.messages and flight.result.passed
    assert read_params(flight.run_dir / "final.parm")["SCR_USER2"] == 5
    assert not any("MINE_GAIN" in warning for warning in flight.result.warnings)
    again = partial(api.replay, flight.run_dir, sitl=real["sitl"], report=False)
    with pytest.raises(api.InputError, match="--lua"):
        again()
    replayed = again(lua=flight.run_dir / "inputs/scripts", out=card.parent / "b")
    assert replayed.result.lua == flight.result.lua and not replayed.differences
    assert "loaded with 42.0" in (card.parent / "b/run.json").read_text()


def test_a_replay_takes_no_script_from_its_journal(real, write, tmp_path):
    create = struct.pack("<HBBBBBxI", 0, 0, 6, 13, 0, 0, 0) + b"scripts/b.lua"
    script = write("a.lua", "-- nothing")
    with api.Flight(lua=script, **real) as flight:
        flight.send(
            "FILE_TRANSFER_PROTOCOL", target_network=0, payload=list(create.ljust(251, b"\0"))
        )
        flight.wait(0.2)
    with pytest.raises(api.InputError, match="uploads a file"):
        api.replay(flight.run_dir, sitl=real["sitl"], lua=script, out=tmp_path / "b", report=False)


def test_a_script_that_does_not_load_ends_the_flight_at_once(real, write):
    result = api.fly(lua=write("broken.lua", "\nreturn )"), **real)
    assert (result.passed, result.outcome) == (False, "error") and result.sim_time_s < 15
    assert "broken.lua:2:" in result.detail


def test_an_error_in_the_air_fails_a_campaigns_case(real, write, tmp_path):
    file = write(
        "c.toml", 'seeds = 1\n[scenario]\naircraft = "quadplane"\nmission = "hop.waypoints"'
    )
    script, out = write("late.lua", FAILS_ONCE_ARMED), tmp_path / "c"
    api.run_campaign(file, sitl=real["sitl"], lua=script, out=out, workers=1)
    (row,) = rows_in_order(out, 1)
    assert (row.outcome, row.passed, row.unmet) == ("landed", False, ["lua_errors"])
    assert [(event.kind, "no such luck" in event.text) for event in row.events] == [
        ("script", True)
    ]
    *_, flag, folder = shlex.split(replay_command(row, read_manifest(out), out))
    assert flag == "--lua" and read_scripts(folder) == read_scripts(script)
    edited = Plan(file, real["sitl"], {"late.lua": b""}).manifest().digest
    assert edited != json.loads((out / "campaign.json").read_text())["digest"]
