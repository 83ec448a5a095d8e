"""What only real ArduPilot can show."""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import degrees, hypot

import numpy as np
import pytest

import airpath as api
from airpath.ardupilot.firmware import inspect_firmware
from airpath.core.frames import wrap_deg
from airpath.logs import read_log

IDEAL = {"SIM_ARSPD_CP": 0, "SIM_ARSPD_CPR": 0, "ARSPD_RATIO": 1.99}


@pytest.fixture
def flight(sitl, tmp_path):
    return partial(api.Flight, sitl=sitl, out=tmp_path / "run", report=False)


def test_check_passes(sitl, tmp_path):
    result = api.check(sitl=sitl, out=tmp_path, report=False)
    assert result.passed and result.autopilot == "ardupilot", result
    assert result.cruise.eas_m_s == pytest.approx(24, abs=0.5)
    assert result.metrics["landing_error_m"] < 2
    log = (tmp_path / "flight.BIN").read_bytes()
    assert len(log) > 10**6 and b"Throttle disarmed" in log
    assert not read_log(tmp_path / "flight.BIN").warnings


def fingerprint(sitl, folder, seed, pause_s=0):
    options = {"wind": "3@270", "turbulence": "light", "seed": seed, "report": False}
    with api.Flight(sitl=sitl, out=folder, **options) as flight:
        flight.start_mission()
        flight.wait(10)
        # Long enough for SITL to send its frame again.
        time.sleep(pause_s)
        flight.wait(25)
    return flight.result.fingerprint


def test_parallel_or_paused_flights_repeat_exactly(sitl, tmp_path):
    inspect_firmware(sitl)
    folders = [tmp_path / name for name in "abc"]
    with ProcessPoolExecutor(3) as pool:
        first, paused, other = pool.map(fingerprint, [sitl] * 3, folders, (1, 1, 2), (0, 2.5, 0))
    assert first == paused != other


@pytest.mark.parametrize(("altitude_m", "wind"), [(0, "0@0"), (584, "10@0"), (2500, "0@0")])
def test_an_ideal_sensor_reads_true_at_altitude_and_after_booting_in_wind(flight, altitude_m, wind):
    uniform = dict(zip(("speed_m_s", "from_deg"), map(float, wind.split("@")), strict=True))
    options = {
        "home": f"-35.363261,149.16523,{altitude_m}",
        "wind": {**uniform, "profile": "uniform"},
    }
    with flight(set=IDEAL, **options) as flight:
        flight.start_mission()
        flight.wait_phase("cruise")
        flight.wait(10)
        ratios = [flight.telemetry("VFR_HUD").airspeed / flight.truth.eas_m_s for _ in range(150)]
    assert np.mean(ratios) == pytest.approx(1, abs=0.005)


def test_each_field_comes_back_and_the_estimator_finds_the_wind(flight):
    wind = {"speed_m_s": 6, "from_deg": 250, "profile": "uniform"}
    # The truth does not shake, and the gyro does.
    with flight(wind=wind, set=IDEAL, changes={"vibration.scale": 0}) as flight:
        flight.start_mission()
        flight.wait_phase("cruise")
        flight.set_mode("LOITER")
        flight.wait(70)
        state, truth = flight.telemetry("SIMSTATE"), flight.truth
        assert degrees(state.roll) == pytest.approx(truth.roll_deg, abs=0.5)
        assert degrees(state.pitch) == pytest.approx(truth.pitch_deg, abs=0.5)
        assert degrees(state.zgyro) == pytest.approx(truth.r_deg_s, abs=0.5)
        north_m, east_m = flight.loop.setup.home.to_north_east(state.lat / 1e7, state.lng / 1e7)
        assert hypot(north_m - truth.north_m, east_m - truth.east_m) < 2
        status = flight.telemetry("SYS_STATUS")
        assert status.voltage_battery / 1000 == pytest.approx(flight.truth.voltage_v, abs=0.1)
        assert status.current_battery / 100 == pytest.approx(flight.truth.current_a, abs=0.5)
        wind = flight.telemetry("WIND")
        assert wind.speed == pytest.approx(6, abs=1) and abs(wrap_deg(wind.direction - 250)) < 10
        # The answer left within the last tick.
        assert 0 <= flight.time_s - flight.telemetry("ATTITUDE").time_boot_ms / 1000 + 0.04 <= 0.045


def test_the_mission_reads_back_and_unknown_parameters_are_reported(flight):
    with flight(set={"NO_SUCH_THING": 1}) as flight:
        held = flight.download_mission()
    sent = flight.loop.setup.mission.items
    assert [(i.command, i.lat_deg, i.lon_deg, i.alt_m) for i in held] == [
        (i.command, i.lat_deg, i.lon_deg, i.alt_m) for i in sent
    ]
    assert any("NO_SUCH_THING" in warning for warning in flight.result.warnings)


def test_a_refusal_to_arm_shows_ardupilots_reason(sitl, tmp_path):
    with pytest.raises(api.SetupError, match=r"Arm: Battery.*voltage"):
        api.fly(sitl=sitl, out=tmp_path, set={"BATT_ARM_VOLT": 30}, report=False)
