from airpath import load_scenario
from airpath.flight.setup import Setup


def test_mission(airpath, tmp_path):
    (tmp_path / "m.txt").write_text(
        "QGC WPL 110\n0 1 0 16 0 0 0 0 10 20 100 1\n1 0 3 84 0 0 0 0 0 0 30 1\n"
        "2 0 10 85 0 0 0 0 10.01 20 0 1\n"
    )
    result = airpath("mission", "m.txt", "--json").json
    keys = ("command", "frame", "lat_deg", "lon_deg", "alt_m")
    rows = [[item[key] for key in keys] for item in result["items"]]
    assert rows == [[84, 3, 0, 0, 30], [85, 10, 10.01, 20, 0]]
    (tmp_path / "fast.param").write_text("AIRSPEED_CRUISE,24.5\n")
    shown = airpath("mission", "m.txt", "--wind", "3@90", "--params", "fast.param").stdout
    assert "Total: 1.11 km" in shown
    assert " 24.5 " in shown


def test_params_are_layered_and_shown_as_in_the_files(airpath, tmp_path):
    (tmp_path / "a.param").write_text("ARSPD_RATIO,2\nARSPD_TYPE,8\n")
    (tmp_path / "b.param").write_text("ARSPD_RATIO,2.25\n")
    result = airpath("params", "a.param", "b.param", "--json").json
    assert result["params"] == {"ARSPD_RATIO": 2.25, "ARSPD_TYPE": 8}
    assert result["set_aside"] == {"ARSPD_TYPE": "airspeed sensor"}


def test_every_command_sees_the_parameters_that_are_flown(airpath, tmp_path):
    (tmp_path / "old.param").write_text("TRIM_ARSPD_CM,2350\nARSPD_FBW_MIN,10\nSIM_SPEEDUP,1\n")
    craft = ("--aircraft", "quadplane")
    listed = airpath("params", "old.param", *craft, "--json").json
    setup = Setup.of(load_scenario(aircraft="quadplane", params=tmp_path / "old.param"))
    assert listed["flown"] == setup.params
    assert (listed["wiring"]["aileron"]["min_us"], listed["kind"]) == (1000, "quadplane")
    assert listed["converted"] == {"AIRSPEED_CRUISE": 23.5, "AIRSPEED_MIN": 10}
    planned = airpath("mission", "check", *craft, "--params", "old.param")
    assert " 23.5 " in planned.stdout
    assert "AIRSPEED_CRUISE=23.5" in planned.stderr
    shown = airpath("aircraft", "show", "quadplane", "--params", "old.param").stderr
    assert "AIRSPEED_MIN 10 is below the stall" in shown


def test_params_name_a_mismatch_with_the_aircraft(airpath, tmp_path):
    (tmp_path / "a.param").write_text("SERVO1_FUNCTION,4\n")
    done = airpath("params", "a.param", "--aircraft", "terrahawk-keel", status=2)
    assert "no channel drives elevon_left" in done.stderr
