"""What a flight makes of a real aircraft's parameters."""

from math import hypot, sqrt

import numpy as np
import psutil
import pytest

import airpath
from airpath import InputError, load_scenario
from airpath.flight.setup import Setup
from airpath.params import format_params
from airpath.params.renamed import LATER
from airpath.run.truth import read_truth

HOP = """QGC WPL 110
0 1 0 16 0 0 0 0 10 20 0 1
1 0 3 84 0 0 0 0 0 0 15 1
2 0 3 16 0 0 0 0 10.009 20 30 1
3 0 3 85 0 0 0 0 10.013 20 0 1
"""
PORTS = {"NET_ENABLE": 1, "CAN_P1_DRIVER": 1, "SERIAL1_PROTOCOL": 2, "SCR_ENABLE": 1}


@pytest.fixture
def options(tmp_path):
    def options(params, **more):
        (tmp_path / "mine.param").write_text(format_params(params or {"THR_MAX": 100}))
        (tmp_path / "hop.txt").write_text(HOP)
        files = {"params": tmp_path / "mine.param", "mission": tmp_path / "hop.txt"}
        return {"aircraft": "quadplane"} | files | more

    return options


@pytest.fixture
def set_up(options):
    return lambda params, **more: Setup.of(load_scenario(**options(params, **more)))


def said(setup):
    return " ".join(setup.warnings)


@pytest.mark.parametrize(
    ("params", "kind", "use"),
    [
        ({"ARSPD_TYPE": 0}, 0, 0),
        ({"ARSPD_TYPE": 8}, 100, 1),
        ({"ARSPD_TYPE": 1, "ARSPD_USE": 0}, 100, 0),
        ({"ARSPD_TYPE": 0, "ARSPD2_TYPE": 8, "ARSPD2_USE": 1}, 100, 1),
    ],
)
def test_an_aircraft_has_a_pitot_only_if_its_file_says_so(set_up, params, kind, use):
    setup = set_up(params)
    assert (setup.params["ARSPD_TYPE"], setup.params["ARSPD_USE"]) == (kind, use)
    assert ("no airspeed sensor" in said(setup)) == (not use)


def test_a_calibrated_ratio_reads_true_unless_the_pitot_is_described(set_up):
    ideal = set_up({"ARSPD_RATIO": 1.63})
    assert ideal.wiring.airspeed_gain == 1
    assert "ARSPD_RATIO 1.63 is taken as a true calibration" in said(ideal)
    described = set_up({"ARSPD_RATIO": 1.63}, aircraft="terrahawk-c24b")
    deliberate = set_up({}, set={"ARSPD_RATIO": 1.63})
    for setup in (described, deliberate):
        assert setup.wiring.airspeed_gain == pytest.approx(sqrt(1.63 / 1.99))
    assert "10% faster" in said(deliberate)


def test_a_battery_that_the_aircraft_does_not_see_is_not_made_up_for(set_up):
    setup = set_up({"BATT_MONITOR": 0, "Q_M_BAT_VOLT_MAX": 25.2})
    assert (setup.params["BATT_MONITOR"], setup.wiring.thrust_scale.volt_max_v) == (0, 0)
    assert set_up({"BATT_MONITOR": 8}).params["BATT_MONITOR"] == 4


def test_sim_wind_becomes_the_scenarios_wind(set_up):
    westerly = {"SIM_WIND_SPD": 8, "SIM_WIND_DIR": 270}
    setup = set_up(westerly)
    assert setup.scenario.wind.model_dump() == load_scenario(wind="8@270").wind.model_dump()
    assert not [name for name in setup.params if name.startswith("SIM_WIND")]
    sitls = set_up(westerly | {"SIM_WIND_T": 0, "SIM_WIND_T_ALT": 80, "SIM_WIND_TURB": 2})
    assert sitls.scenario.wind.mean_ned_m_s(80) == pytest.approx((0, 8, 0), abs=1e-9)
    assert hypot(*sitls.scenario.wind.turbulence.sigma_m_s[:2]) == pytest.approx(2)
    rising = set_up({"SIM_WIND_SPD": 2, "SIM_WIND_DIR_Z": 30, "SIM_WIND_T": 1}).scenario.wind
    assert rising.mean_ned_m_s(200) == pytest.approx((sqrt(3), 0, -1))


def test_a_scenarios_wind_wins_over_a_files_but_not_over_a_setting(set_up):
    setup = set_up({"SIM_WIND_SPD": 8, "SIM_WIND_DIR": 10}, wind="3@90")
    assert (setup.scenario.wind.speed_m_s, setup.scenario.wind.from_deg) == (3, 90)
    assert "not SIM_WIND_SPD 8" in said(setup)
    wind = set_up({}, wind="3@90", set={"SIM_WIND_SPD": 5}).scenario.wind
    assert (wind.speed_m_s, wind.from_deg) == (5, 90)


def test_another_simulators_speed_is_set_aside(set_up):
    setup = set_up({"SIM_SPEEDUP": 1})
    assert setup.set_aside == {"SIM_SPEEDUP": 1}
    assert "SIM_SPEEDUP" not in setup.params


def test_what_is_not_simulated_is_named_and_does_no_harm(set_up):
    devices = {"SCR_ENABLE": 1, "ICE_ENABLE": 0}
    reverse = {"THR_MIN": -30, "SERVO3_TRIM": 1480}
    setup = set_up(devices | reverse | {"SERVO1_FUNCTION": 24, "LAND_FLAP_PERCNT": 60})
    for named in ("Lua scripts", "flaps", "reverse thrust"):
        assert named in said(setup)
    assert "engine" not in said(setup)
    assert (setup.params["THR_MIN"], setup.wiring.channels["throttle"].min_us) == (0, 1480)
    assert setup.params["LAND_FLAP_PERCNT"] == 0


def test_a_trim_that_deflects_the_aileron_is_named(set_up):
    assert "SERVO1_TRIM 1400 holds the aileron 5.0 deg" in said(set_up({"SERVO1_TRIM": 1400}))


def test_no_file_or_setting_gives_sitl_a_port(set_up, options, tmp_path):
    own = {"autopilot.set": {name.lower(): value for name, value in PORTS.items()}}
    for setup in (set_up(PORTS), set_up({}, set=PORTS), set_up({}, changes=own)):
        assert setup.set_aside == PORTS
        assert setup.params.keys().isdisjoint(PORTS)
    with pytest.raises(InputError, match="not a parameter name"):
        set_up({}, changes={"autopilot.set": {"THR_MAX 100\nNET_ENABLE": 1}})
    with pytest.raises(InputError, match="could open a port"):
        set_up({}, failures=[{"kind": "param", "name": "NET_ENABLE", "value": 1, "after_s": 1}])
    with airpath.Flight(**options({}, autopilot="builtin"), out=tmp_path / "run", report=False):
        pass
    with (tmp_path / "run" / "params.parm").open("a") as file:
        file.write(format_params(PORTS))
    assert Setup.of_run(tmp_path / "run").params.keys().isdisjoint(PORTS)


def test_ardupilot_takes_every_later_name_and_opens_nothing(sitl, options, tmp_path):
    later = {name: 100 * per for name, (_, per) in LATER.items() if not name.startswith("EK2")}
    with airpath.Flight(**options(later | PORTS), sitl=sitl, out=tmp_path / "run") as flight:
        assert not [text for text in flight.loop.warnings if "this firmware" in text]
        assert flight.get_param("SCR_ENABLE") == flight.get_param("CAN_P1_DRIVER") == 0
        for link in psutil.Process(flight.loop.backend.process.pid).net_connections():
            assert link.status != psutil.CONN_LISTEN
            assert not link.raddr or link.raddr.ip == "127.0.0.1"


def test_ardupilot_flies_an_old_file_at_its_speed(sitl, options, tmp_path):
    old = {"TRIM_ARSPD_CM": 2300, "ARSPD_RATIO": 1.63, "SIM_SPEEDUP": 1, "SERVO1_FUNCTION": 24}
    result = airpath.fly(**options(old), sitl=sitl, out=tmp_path / "run", report=False)
    truth = read_truth(result.run_dir / "truth.csv")
    assert result.outcome == "landed"
    # TECS holds a steady leg to about 0.3 m/s.
    assert np.median(truth["eas_m_s"][truth["phase"] == "cruise"]) == pytest.approx(23, abs=0.5)
