"""Features where they meet: two batteries, exports, JSBSim models, presets and campaigns."""

from types import SimpleNamespace

import numpy as np
import pytest

from airpath import Flight, InputError, run_study
from airpath.campaign.explain import explain
from airpath.flight.export import export_sitl
from airpath.logs import read_log
from airpath.mcp.presets import load_preset
from airpath.params import read_params
from airpath.predict.steady import predict_trim
from airpath.studies.crosswind import _upright
from airpath.terrain.read import locate_terrain

TWO_BATTERIES = """
format = 2
extends = "quadplane"
[forward_battery]
cells = 8
capacity_ah = 8
resistance_ohm = 0.02
payload_w = 200
monitor = 1
"""
IMPORTED = 'format = 2\ncruise_eas_m_s = 50\n[jsbsim]\nmodel = "c172p"\n'


@pytest.fixture
def two(write):
    return str(write("two.toml", TWO_BATTERIES))


def test_each_endurance_names_its_own_batterys_cutoff(two):
    endurance = predict_trim(two).endurance
    assert (endurance.cutoff_v, endurance.cruise_cutoff_v) == pytest.approx((6 * 3.3, 8 * 3.3))


def test_a_run_read_as_a_log_has_the_energy_of_both_batteries(two, tmp_path):
    with Flight(aircraft=two, autopilot="builtin", out=tmp_path / "run", report=False) as flight:
        flight.wait_height(10)
    log = read_log(flight.run_dir)
    assert [monitor.voltage_v[0] > 26 for monitor in log.monitors] == [True, False]
    energy_wh = (log.signals.voltage_v * log.signals.current_a).sum() / 10 / 3600
    # The last 0.1 s sample counts whole, in a climb of a few seconds.
    assert energy_wh == pytest.approx(flight.metrics["energy_wh"], rel=0.04)


def test_only_the_plugins_export_takes_two_batteries(two, tmp_path):
    export = export_sitl(tmp_path / "native", patched=True, aircraft=two)
    assert read_params(export.params_file)["BATT2_CAPACITY"] == 16_000
    with pytest.raises(InputError, match="only one battery"):
        export_sitl(tmp_path / "stock", aircraft=two)


def test_a_jsbsim_model_is_not_exported_without_its_airframe(write, tmp_path):
    with pytest.raises(InputError, match="names a JSBSim model"):
        export_sitl(tmp_path / "out", patched=True, aircraft=write("own.toml", IMPORTED))


def test_a_jsbsim_model_is_an_aircraft_preset(write):
    path = write("own.toml", IMPORTED)
    assert load_preset(str(path)).aircraft == str(path)


def test_terrain_in_an_unknown_users_home_is_a_missing_file():
    with pytest.raises(InputError, match="no such terrain"):
        locate_terrain("~nosuchuser/N44W072.hgt")


def test_a_missed_dock_is_not_called_unmeasured():
    row = SimpleNamespace(
        outcome="landed", passed=False, unmet=["dock", "dock_error_m"], metrics={"dock_error_m": 2}
    )
    assert explain(row, SimpleNamespace(requirements={})) == "failed: dock, dock_error_m 2"


def test_the_stall_study_says_that_it_cannot_take_a_jsbsim_model(write):
    with pytest.raises(InputError, match="the stall study needs Airpath's own model"):
        run_study("stall", aircraft=write("own.toml", IMPORTED))


def test_a_tailsitter_in_a_crosswind_is_measured_from_its_hover():
    # With its belly to the east, it leans 5 degrees that way and then 5 the other.
    angles = {"roll_deg": [0, 180], "pitch_deg": [85, 85], "yaw_deg": [90, 270]}
    upright = _upright(angles, SimpleNamespace(tailsitter=True))
    found = np.array([upright[name] for name in angles])
    assert found == pytest.approx(np.array([[0, 0], [-5, 5], [90, 90]]), abs=1e-6)
