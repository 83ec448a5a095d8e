"""Every script call and every kind of failure, with real ArduPilot. Booting is dear, so each test
goes through several."""

import subprocess
import sys
from functools import partial
from math import hypot

import numpy as np
import pytest

import airpath
from airpath import FlightError, InputError, WaitTimeout
from airpath.ardupilot.station import mavlink
from airpath.core.assets import asset
from airpath.mission import Command


@pytest.fixture
def new_flight(sitl, tmp_path):
    return partial(airpath.Flight, sitl=sitl, out=tmp_path / "run", report=False)


def mean(flight, name, seconds):
    values = []
    for _ in range(round(25 * seconds)):
        flight.advance()
        values.append(getattr(flight.truth, name))
    return np.mean(values)


def test_parameters_missions_modes_and_messages_on_the_ground(new_flight):
    with new_flight() as flight:
        flight.set_param("WP_RADIUS", 33)
        assert flight.get_param("WP_RADIUS") == 33
        with pytest.raises(InputError, match="did you mean WP_RADIUS"):
            flight.set_param("WP_RADIOS", 1)
        with pytest.raises(FlightError, match="holds WP_RADIUS at 33"):
            flight.set_param("WP_RADIUS", 33.4)
        for value in (float("nan"), 1e60):
            with pytest.raises(InputError, match="WP_RADIUS"):
                flight.set_param("WP_RADIUS", value)

        flight.upload_mission("check-plane")
        assert flight.download_mission()[0].command == Command.NAV_TAKEOFF

        for name in ("qhover", "MANUAL", "CRUISE"):
            flight.set_mode(name)
            assert flight.mode == name.upper()
        with pytest.raises(InputError, match="did you mean QLOITER"):
            flight.set_mode("QLOITRE")
        flight.send("SET_MODE", base_mode=1, custom_mode=mavlink.PLANE_MODE_FLY_BY_WIRE_A)
        assert flight.telemetry("HEARTBEAT") and flight.mode == "FBWA"
        voice = mavlink.MAVLink(None, 255, 190)
        flight.send_bytes(voice.param_set_encode(1, 1, b"WP_RADIUS", 44, 9).pack(voice))
        assert flight.get_param("WP_RADIUS") == 44
        flight.send("PARAM_SET", param_id="WP_RADIUS", param_value=55, param_type=9)
        assert flight.get_param("WP_RADIUS") == 55
        with pytest.raises(InputError, match="custom_mode"):
            flight.send("SET_MODE", mode=5)
        with pytest.raises(FlightError, match="refused DO_PARACHUTE"):
            flight.command("DO_PARACHUTE", 99)
        with pytest.raises(InputError, match="at most 7"):
            flight.command("DO_CHANGE_SPEED", *range(8))
        with pytest.raises(WaitTimeout, match="CAMERA_TRIGGER"):
            flight.telemetry("CAMERA_TRIGGER")
        with pytest.raises(InputError, match="no parameter SIM_NOTHING"):
            flight.fail("param", name="SIM_NOTHING", value=1, phase="cruise")

        flight.set_mode("QLOITER")
        flight.arm()
        assert flight.station.armed and flight.wait_message("armed")
        flight.disarm()
        assert not flight.station.armed
        with pytest.raises(WaitTimeout, match=r"reached height_m -?0\.0.*last said.*disarmed"):
            flight.wait_height(5, timeout_s=1)


def test_a_guided_flight_with_sticks_wind_and_failures_replays_exactly(new_flight, sitl, tmp_path):
    with new_flight(wind="2@270", turbulence="light", seed=5) as flight:
        flight.take_off(30)
        assert flight.mode == "GUIDED" and flight.truth.height_m == pytest.approx(30, abs=1.1)
        flight.go_to(2000, 0, 40)
        flight.wait_phase("cruise")
        flight.command("DO_CHANGE_SPEED", 0, 25, -1)
        flight.wait_for("ias_m_s > 24.5", timeout_s=20)
        flight.wait_height(40, timeout_s=60)
        assert abs(flight.truth.east_m) < 0.2 * flight.truth.north_m

        flight.set_mode("FBWA")
        flight.set_sticks(throttle=1750, roll=1700)
        # Longer than RC_OVERRIDE_TIME, so the override must have been kept up.
        flight.wait(4)
        assert mean(flight, "roll_deg", 1) == pytest.approx(40 * 200 / 400, abs=4)
        flight.set_sticks(roll=None)
        flight.wait(2)
        assert abs(mean(flight, "roll_deg", 1)) < 4
        flight.set_wind("4@0")
        flight.fail("payload", mass_kg=0.2)
        flight.fail("param", name="SIM_MAG1_FAIL", value=1, delay_s=0.5)
        flight.wait(2)
        assert flight.get_param("SIM_MAG1_FAIL") == 1
    again = airpath.replay(flight.run_dir, sitl=sitl, out=tmp_path / "again", report=False)
    assert again.matches and again.result.fingerprint == flight.result.fingerprint
    assert again.result.metrics == flight.result.metrics


def test_failures_in_a_hover(new_flight):
    def motors_us():
        out = flight.telemetry("SERVO_OUTPUT_RAW")
        return np.array([getattr(out, f"servo{n}_raw") for n in (5, 6, 7, 8)], float)

    with new_flight() as flight:
        flight.take_off(15)
        flight.wait(5)
        thrust_n = mean(flight, "disc_thrust_n", 1)
        flight.fail("payload", mass_kg=0.5)
        flight.wait(4)
        assert mean(flight, "disc_thrust_n", 1) / thrust_n == pytest.approx(2.534 / 3.034, abs=0.02)

        # Motors 1 and 3 are in front, and carry 52 % until the CG moves behind the rotors' centre.
        assert motors_us() @ (1, -1, 1, -1) > 0
        flight.fail("cg", cg_aft_m=0.03)
        flight.wait(3)
        assert motors_us() @ (1, -1, 1, -1) < -50

        flight.fail("pack", charge=0.5, resistance_scale=2)
        flight.wait(3)
        sagged_v = 6 * 3.67 - 0.09 * flight.truth.current_a
        assert flight.telemetry("SYS_STATUS").voltage_battery / 1e3 == pytest.approx(
            sagged_v, abs=0.3
        )

        before_us = motors_us()
        flight.fail("rotor", target="motor_1", strength=0.7)
        flight.wait(4)
        assert np.argmax(motors_us() - before_us) == 0 and flight.truth.height_m > 10
        flight.fail("rotor", target="motor_1")
        with pytest.raises(FlightError, match="crashed"):
            flight.wait(20)
    assert flight.result.outcome == "crashed"


def test_failures_on_the_wing(new_flight):
    with new_flight() as flight:
        flight.start_mission()
        flight.wait_phase("cruise")
        flight.wait(10)
        # The other elevon flies it alone, and to keep the wings level it must match this one.
        flight.fail("servo_stuck", target="elevon_left", angle_deg=5.5)
        flight.wait(3)
        assert mean(flight, "elevon_deg", 1) == pytest.approx(5.5, abs=0.5)

        flight.fail("pitot_blocked", reading_m_s=23)
        flight.wait(1)
        assert flight.telemetry("VFR_HUD").airspeed == pytest.approx(23 * 1.075, abs=0.5)

        flight.fail("pusher")
        flight.wait(1)
        assert flight.truth.pusher_thrust_n <= 0 < flight.truth.throttle

        flight.fail("servo_floating", target="elevon_right")
        flight.wait(0.4)
        truth = flight.truth
        assert truth.elevon_deg == pytest.approx((5.5 + truth.alpha_deg) / 2, abs=0.7)


def test_a_lost_gps_reaches_the_firmware(new_flight):
    with new_flight() as flight:
        flight.take_off(3)
        assert flight.telemetry("GPS_RAW_INT").fix_type >= 3
        if "SIM_GPS_DISABLE" in flight.station.params:
            flight.fail("param", name="SIM_GPS_DISABLE", value=1)
        else:
            flight.fail("param", name="SIM_GPS1_ENABLE", value=0)
        flight.wait(2)
        assert flight.telemetry("GPS_RAW_INT").fix_type < 2


def test_a_lost_radio_brings_it_home(sitl, tmp_path):
    result = airpath.fly("radio-loss", sitl=sitl, out=tmp_path, report=False)
    assert result.outcome == "landed_early" and result.passed
    assert hypot(result.metrics["landing_north_m"], result.metrics["landing_east_m"]) < 3


@pytest.mark.parametrize("name", ["guided", "sticks"])
def test_the_example_scripts_land(sitl, tmp_path, name):
    script = asset("sim", "scripts", f"{name}.py")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "landed" in done.stdout, done.stdout + done.stderr
