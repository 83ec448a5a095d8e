"""`compare` and `calibrate` as a user runs them, on the example log and on scripted ones."""

import re
import shutil
import tomllib
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest
from pytest import approx

import scripted_log as script
from airpath.aircraft import load_aircraft
from airpath.calibration.calibrate import Calibration, calibrate
from airpath.calibration.compare import compare, compare_logs, report_path
from airpath.calibration.figures import parse_tolerances
from airpath.calibration.fitted_file import new_file_for, write_aircraft
from airpath.calibration.unknowns import unknowns_of
from airpath.cli.output import show
from airpath.core.assets import asset
from airpath.core.errors import InputError
from airpath.core.tabular import Tabular
from airpath.logs import read_log

EXAMPLE = asset("sim", "logs", "example.bin")
FLOWN = load_aircraft(asset("sim", "logs", "_example-aircraft.toml"))


def scripted(path, flight=None, **options):
    path.write_bytes(script.as_binary(script.messages(flight or script.flight(), **options)))
    return path


def test_compare_shows_each_planted_error_and_exits_1(airpath, tmp_path):
    (tmp_path / "example-compare.html").write_text("mine")
    result = airpath("compare", "example", "--json", status=1).json
    assert result["logs"][0]["simulated"] and not result["passed"]
    misses = [item for item in result["figures"] if item["verdict"] == "miss"]
    assert result["energy"]["model_wh"] < 0.92 * result["energy"]["log_wh"]
    # A forward CG needs more up elevon; drag and weak rotors need more throttle.
    blamed = {item["suspects"][0] for item in misses if item["difference"] > 0}
    assert blamed >= {
        "mass.cg_station_m",
        "wing.cd0",
        "rotors.thrust_scale",
        "battery.resistance_ohm",
    }
    # A short glide may be far off, by a few hundredths of a watt-hour.
    assert "descent on wing" not in {item["where"] for item in misses}
    assert not {item["name"] for item in misses} & {"airspeed", "pitch"}
    assert (tmp_path / "example-compare.html").read_text() == "mine"
    page = (tmp_path / result["report"]).read_text()
    marked = re.findall(r'<tr class="marked">(.*?)</tr>', page)
    assert len(marked) == len(misses) and all("MISS" in row for row in marked)
    # The elevon is 0.8 degrees out, against a tolerance of 0.3.
    assert re.search(r'class="trouble".*?<li>([^<]*)', page, re.S)[1].startswith(
        "Elevator/elevon trim at 21"
    )


def test_calibrate_finds_the_aircraft_that_flew_the_example(airpath, tmp_path):
    result = airpath("calibrate", "example", "--out", "mine.toml", "--json").json
    mine = load_aircraft(tmp_path / "mine.toml")
    assert mine.mass.cg_station_m == approx(FLOWN.mass.cg_station_m, abs=0.001)
    assert mine.wing.cd0 == approx(FLOWN.wing.cd0, rel=0.03)
    assert mine.rotors.thrust_scale == approx(FLOWN.rotors.thrust_scale, rel=0.03)
    assert mine.battery.resistance_ohm == approx(FLOWN.battery.resistance_ohm, rel=0.1)
    for name, found in result["values"].items():
        assert found["low"] < unknowns_of(FLOWN)[name].start(FLOWN) < found["high"], name
    gains = {check["quantity"]: check["after"] / check["before"] for check in result["held_out"]}
    assert (
        max(gains["Elevator/elevon trim"], gains["Lift in hover"], gains["Battery voltage"]) < 0.5
    )
    assert mine.rotors.power_scale == approx(1, abs=0.005)
    written = tomllib.loads((tmp_path / "mine.toml").read_text())
    assert written["extends"] == "terrahawk-c24b-w78"
    assert "simulated log(s) example.bin" in written["description"]
    assert compare(read_log(EXAMPLE), tmp_path / "mine.toml").passed


@pytest.mark.parametrize("setting", ["elevn=1", "elevon", "elevon=-1", "elevon=nan", "power=5,5%"])
def test_a_bad_tolerance_is_refused(setting):
    with pytest.raises(InputError, match=re.escape(setting)):
        parse_tolerances([setting])


def test_values_that_cannot_be_told_apart_write_no_file(airpath, tmp_path):
    done = airpath("calibrate", "example", "--fit", "mass,rotor_thrust", status=1)
    assert "cannot be told from mass" in done.stdout and "nothing was written" in done.stdout
    assert list(tmp_path.iterdir()) == []


def test_calibrate_never_overwrites(airpath, tmp_path):
    mine = tmp_path / "terrahawk-c24b-w78-calibrated.toml"
    mine.write_text("mine")
    assert "already exists" in airpath("calibrate", "example", status=2).stderr
    # It may also appear while the fit runs.
    with pytest.raises(InputError, match="already exists"):
        write_aircraft(Calibration("terrahawk-c24b-w78", [], True, {}, [], {}, []), mine)
    assert mine.read_text() == "mine"
    (tmp_path / "link.toml").symlink_to("nowhere")
    with pytest.raises(InputError, match="already exists"):
        new_file_for("terrahawk-c24b-w78", tmp_path / "link.toml")


def test_a_report_never_replaces_the_log(tmp_path):
    log = Path(shutil.copy(EXAMPLE, tmp_path))
    with pytest.raises(InputError, match="is not a report"):
        report_path(log, log)


def test_the_new_file_finds_its_parent_and_a_logs_name_stays_text(tmp_path):
    parent = tmp_path / "old one.toml"
    parent.write_text('extends = "terrahawk-c24b-w78"\n[wing]\ncd0 = 0.03\n')
    logs = [tmp_path / 'a"\n[mass]\nmass_kg = 9 \\.bin']
    result = Calibration(str(parent), logs, False, {}, [], {"wing.oswald": 0.7}, [])
    mine = load_aircraft(write_aircraft(result, tmp_path / "fits" / "new.toml"))
    assert (mine.wing.cd0, mine.wing.oswald) == (0.03, 0.7)
    assert mine.mass.mass_kg == load_aircraft().mass.mass_kg
    assert 'flight log(s) a"?[mass]?mass_kg = 9 \\.bin' in mine.description


def test_text_from_a_log_stays_text_in_the_report(tmp_path):
    text, name = "</script><img src=x onerror=boom()>{{7*7}}", "<svg onload=boom()>.bin"
    log = replace(read_log(scripted(tmp_path / name, text=text)), firmware=f"ArduPlane V4 {text}")
    page = compare_logs(log, log).write_report(tmp_path / "report.html").read_text()
    assert "<img src=x" not in page and "<svg onload" not in page
    shown = unescape(re.sub(r"<script.*?</script>", "", page, flags=re.S))
    assert text in shown and name in shown
    # Plotly honours tags in a hover label, after it has decoded the figure's JSON.
    assert "\\u003cimg src=x" not in page and "lt;img src=x" in page


def test_two_logs_differ_unless_the_user_allows_it(airpath, tmp_path):
    thirsty = script.flight()
    thirsty["amps"] = thirsty["amps"] + 0.2 * script.HOVER_A * (thirsty["lift"] > 0)
    logs = scripted(tmp_path / "after.bin", thirsty), scripted(tmp_path / "before.bin")
    found = {item.name: item for item in compare_logs(*map(read_log, logs)).figures}
    assert found["hover_current"].difference == approx(0.2 * script.HOVER_A)
    verdicts = [found[name].verdict for name in ("hover_current", "hover_throttle", "power")]
    assert verdicts == ["miss", "ok", "ok"]
    shown = airpath("compare", *logs, status=1).stdout
    assert "MISS  Hover current: the first has 36.0 A, the second 30.0 A" in shown
    allowed = parse_tolerances(["hover_current=6.5", "energy=21%"])
    assert compare_logs(*map(read_log, logs), tolerances=allowed).passed


def test_a_marked_row_is_red_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    show({}, False, Tabular(["Verdict"], [["ok"], ["MISS"]], marked={1}))
    red = [line for line in capsys.readouterr().out.splitlines() if "\x1b[1;31m" in line]
    assert len(red) == 1 and "MISS" in red[0]


def test_a_log_with_no_flight_neither_passes_nor_calibrates(tmp_path):
    parked = {name: values[:40] for name, values in script.flight().items()}
    log = read_log(scripted(tmp_path / "parked.bin", parked))
    for workflow, logs in ((compare, log), (calibrate, [log])):
        with pytest.raises(InputError, match="no flight"):
            workflow(logs)
