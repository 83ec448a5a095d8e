"""Physics inside SITL: the plugin, and stock SITL's own models."""

from dataclasses import replace

import numpy as np
import pytest
from pymavlink import DFReader

from airpath.ardupilot.firmware import Firmware, inspect_firmware
from airpath.core.assets import asset
from airpath.core.errors import InputError, SetupError
from airpath.flight.backends.native import prepare_native
from airpath.flight.backends.stock import prepare_stock
from airpath.flight.check import check
from airpath.flight.fly import Flight, fly
from airpath.flight.scenario import load_scenario
from airpath.flight.setup import Setup
from airpath.run.truth import read_truth


def set_up(**options):
    return Setup.of(load_scenario(**options))


@pytest.fixture
def firmware(tmp_path):
    (tmp_path / "arduplane").write_bytes(b"CGOffset")
    return Firmware(tmp_path / "arduplane", "", "ArduPlane V4.8", True, True, True)


@pytest.fixture
def patched(sitl):
    if not inspect_firmware(sitl).has_native_plugin:
        pytest.skip("needs a SITL built after `airpath patch`")
    return sitl


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"wind": {"turbulence": {"severity": "light", "model": "von-karman"}}}, "von Karman"),
        ({"wind": {"speed_m_s": 3, "profile": "power"}}, "power-law"),
        ({"failures": [{"kind": "pusher", "after_s": 5}]}, "pusher failure"),
    ],
)
def test_what_stock_sitl_cannot_fly_is_refused_by_name(firmware, options, named):
    with pytest.raises(InputError, match=f"stock physics cannot fly .*{named}"):
        prepare_stock(set_up(physics="stock", **options), firmware)


def test_firmware_that_lacks_the_model_is_refused_with_the_remedy(firmware):
    with pytest.raises(SetupError, match="airpath patch"):
        prepare_native(set_up(), replace(firmware, has_native_plugin=False))
    with pytest.raises(SetupError, match="another version of the native plugin"):
        prepare_native(set_up(), firmware)
    # A patched 4.6.3 holds the plugin's key names, but its own plane still reads none.
    sources = sorted(asset("plugin").rglob("*.[hc]*"))
    firmware.path.write_bytes(b"".join(path.read_bytes() for path in sources))
    with pytest.raises(SetupError, match="sitl-quadplane"):
        prepare_stock(set_up(), firmware)


def test_the_plugin_passes_the_check_and_logs_the_pitot(patched, tmp_path):
    result = check(physics="native", sitl=patched, out=tmp_path / "run", report=False)
    assert result.passed, result.requirements
    log = DFReader.DFReader_binary(str(result.run_dir / "flight.BIN"))
    rows = [
        (m.Alpha, m.Cp, m.Before, m.After, m.Rot, m.Td)
        for m in iter(lambda: log.recv_match(type="SACP"), None)
    ]
    alpha, cp, before, after, rotor_term, thrust_n = np.transpose(rows)
    assert after == pytest.approx(before * np.sqrt(np.maximum(1 - cp - rotor_term, 0)), abs=1e-3)
    cruising = (before > 20) & (thrust_n == 0)
    assert np.median(alpha[cruising]) == pytest.approx(result.predicted.cruise.alpha_deg, abs=0.2)


def test_a_native_flight_repeats_and_takes_changes_in_the_air(patched, tmp_path):
    def flown(seed, folder):
        options = {"physics": "native", "wind": "3@270", "turbulence": "light", "seed": seed}
        with Flight(sitl=patched, out=tmp_path / folder, report=False, **options) as flight:
            flight.start_mission()
            flight.wait_phase("cruise")
            assert flight.truth.pitot_cp > 0
            assert flight.truth.wind_east_m_s == pytest.approx(3 * 1.43, rel=0.02)  # at 50 m
            flight.set_param("SIM_ARSPD_CP", 0)
            flight.set_wind("2@0")
            flight.wait(2)
            assert flight.truth.pitot_cp == 0
            assert flight.truth.wind_north_m_s == pytest.approx(-2 * 1.43, rel=0.05)
        return flight.result.fingerprint

    assert flown(1, "first") == flown(1, "again") != flown(2, "other")


def test_native_physics_takes_failures_and_every_wind_model(patched, tmp_path):
    gust = {"shape": "edge", "velocity_m_s": (0, 4, 0), "at_phase": "hover", "delay_s": 2}
    turbulence = {"severity": "light", "model": "von-karman", "scale": 0.01}
    wind = {"profile": "power", "speed_m_s": 1, "gusts": [gust], "turbulence": turbulence}
    failure = {"kind": "rotor", "target": "motor_1", "when": "height_m > 10"}
    options = {"sitl": patched, "out": tmp_path / "run", "report": False}
    result = fly(physics="native", wind=wind, failures=[failure], **options)
    truth = read_truth(result.run_dir / "truth.csv")
    assert result.outcome == "crashed"
    assert truth["motor_1.thrust_n"][-1] == 0 < truth["motor_1.thrust_n"].max()
    assert truth["gust_east_m_s"][[0, -1]] == pytest.approx((0, 4), abs=0.1)


def test_a_wind_that_rises_from_an_updraught_alone_does_not_swing(patched, tmp_path):
    change = {"at_time_s": 6, "over_s": 4, "speed_m_s": 4, "from_deg": 180}
    wind = {"up_m_s": 1, "profile": "uniform", "changes": [change]}
    options = {"sitl": patched, "out": tmp_path / "run", "report": False}
    result = fly(physics="native", wind=wind, time_limit_s=10, **options)
    truth = read_truth(result.run_dir / "truth.csv")
    assert np.interp(8, truth["time_s"], truth["wind_north_m_s"]) == pytest.approx(2, abs=0.01)
    assert np.abs(truth["wind_east_m_s"]).max() < 1e-6


def test_ardupilots_own_quadplane_flies(sitl, tmp_path):
    options = {"physics": "stock", "sitl": sitl, "out": tmp_path / "run", "report": False}
    result = fly(aircraft="sitl-quadplane", **options)
    assert result.outcome == "landed"
    assert result.cruise.ias_m_s == pytest.approx(25, abs=0.5)


def test_the_stock_export_trims_as_predicted(sitl, tmp_path):
    if b"CGOffset" not in sitl.read_bytes():
        pytest.skip("needs SITL 4.8 or later")
    result = fly(physics="stock", sitl=sitl, out=tmp_path / "run", report=False)
    assert result.outcome == "landed" and result.cruise.alpha_deg is not None
    for angle in ("alpha_deg", "elevon_deg"):
        predicted = getattr(result.predicted.cruise, angle)
        assert getattr(result.cruise, angle) == pytest.approx(predicted, abs=0.2)
