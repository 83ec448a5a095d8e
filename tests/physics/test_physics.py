"""Whole frames against closed forms, and the faults that other simulators have had."""

from math import hypot, radians, sqrt

import numpy as np
import pytest

from airpath.core.errors import FlightError
from physics.bench import held, pwm, run

G = 9.80665
SEA_LEVEL = "-35.36,149.16,0"
IDEAL = {"SIM_ARSPD_CP": 0, "SIM_ARSPD_CPR": 0}


def uniform(speed_m_s, from_deg, **more):
    return {"speed_m_s": speed_m_s, "from_deg": from_deg, "profile": "uniform", **more}


def specific_force(physics):
    return physics.sensors[4:7]


def test_the_accelerometer_reads_g_at_rest_and_nothing_in_a_spinning_fall(physics):
    aircraft = physics()
    run(aircraft, 1)
    assert specific_force(aircraft) == pytest.approx((0, 0, -G), abs=0.01)
    aircraft.place(100, rates_rad_s=(5, 3, 4))
    aircraft.step(pwm())
    assert specific_force(aircraft) == pytest.approx((0, 0, 0), abs=0.01)
    assert aircraft.sensors.v_down_m_s == pytest.approx(G / 625, rel=1e-3)


@pytest.mark.parametrize("from_deg", range(0, 360, 45))
def test_parked_in_wind_it_stays_put(physics, from_deg):
    aircraft = physics(wind=uniform(8, from_deg))
    run(aircraft, 1)
    truth = run(aircraft, 2)
    assert hypot(truth.north_m, truth.east_m) < 0.005
    assert hypot(truth.p_deg_s, truth.q_deg_s, truth.r_deg_s) < 0.01
    assert truth.on_ground and not aircraft.crash


@pytest.mark.parametrize(
    ("from_deg", "drift"), [(270, (0, 1)), (90, (0, -1)), (0, (-1, 0)), (180, (1, 0))]
)
def test_wind_is_named_by_where_it_comes_from(physics, from_deg, drift):
    aircraft = physics(wind=uniform(8, from_deg))
    held(aircraft, 0.4, rotors=1530)
    truth = run(aircraft, 0.2, rotors=1530)
    speed_m_s = hypot(truth.v_north_m_s, truth.v_east_m_s)
    assert np.dot((truth.v_north_m_s, truth.v_east_m_s), drift) > 0.8 * speed_m_s > 0


def test_a_gust_into_the_angle_of_attack_sensor_leaves_the_truth_true(physics):
    gust = {"shape": "edge", "velocity_m_s": (0, 0, -10), "at_time_s": 0, "way_in": "sensors"}
    aircraft = physics(wind={"gusts": [gust]})
    aircraft.place(100, velocity_body_m_s=(20, 0, 0))
    truth = aircraft.truth()
    assert (truth.alpha_deg, truth.sensed_alpha_deg) == pytest.approx((0, 26.565), abs=1e-3)


def test_an_updraught_lifts_it(physics):
    def sink_m_s(up_m_s):
        aircraft = physics(wind={"up_m_s": up_m_s})
        held(aircraft, 0.4, rotors=1530)
        return run(aircraft, 0.2, rotors=1530).v_down_m_s

    assert sink_m_s(3) < sink_m_s(0) - 0.2


def test_the_pitot_feels_the_wind_in_a_hover(physics):
    aircraft = physics(wind=uniform(6, 0), home=SEA_LEVEL, set=IDEAL)
    held(aircraft, 0.2, height_m=2, rotors=1530)
    assert aircraft.truth().pitot_after_m_s == pytest.approx(6, abs=0.01)


@pytest.mark.parametrize(("altitude_m", "density"), [(0, 1.2250), (584, 1.1578), (2500, 0.9570)])
def test_an_ideal_pitot_reads_equivalent_airspeed_at_any_altitude(physics, altitude_m, density):
    aircraft = physics(home=f"-35.36,149.16,{altitude_m}", set=IDEAL)
    aircraft.place(1, velocity_body_m_s=(25, 0, 2))
    expected_m_s = hypot(25, 2) * sqrt(density / 1.225)
    assert aircraft.step(pwm()).pitot_eas_m_s == pytest.approx(expected_m_s, rel=5e-4)


@pytest.mark.parametrize(
    ("velocity", "outputs"),
    [
        ((22, 0, 0), {"left": 1600, "right": 1400}),
        ((0, 0, 0), {"rotors": (1400, 1600, 1600, 1400)}),
    ],
    ids=["elevons", "rotors"],
)
def test_doubling_roll_inertia_halves_the_first_roll_acceleration(physics, velocity, outputs):
    def first_rate(ixx):
        aircraft = physics(changes={"mass.ixx_kg_m2": ixx})
        held(aircraft, 0.6, velocity, **outputs)
        return aircraft.step(pwm(**outputs)).p_rad_s

    assert first_rate(0.06) > 0
    assert first_rate(0.06) / first_rate(0.12) == pytest.approx(2, rel=0.01)


def test_anticlockwise_rotors_yaw_it_clockwise(physics):
    aircraft = physics(changes={"rotors.cant_deg": 0})
    held(aircraft, 0.6, rotors=(1600, 1600, 1000, 1000))
    thrust_n = 4 * aircraft.truth().disc_thrust_n
    rate = aircraft.step(pwm(rotors=(1600, 1600, 1000, 1000))).r_rad_s
    assert rate * 625 == pytest.approx(0.015 * thrust_n / 0.146, rel=0.02)


def test_the_product_of_inertia_couples_roll_into_yaw(physics):
    aircraft = physics(
        changes={"mass.ixz_kg_m2": 0.02, "rotors.cant_deg": 0, "rotors.torque_arm_m": 0}
    )
    held(aircraft, 0.6, rotors=(1400, 1600, 1600, 1400))
    frame = aircraft.step(pwm(rotors=(1400, 1600, 1600, 1400)))
    # With no yawing moment, Izz dr/dt = Ixz dp/dt.
    assert frame.r_rad_s / frame.p_rad_s == pytest.approx(0.02 / 0.146, rel=0.02)


def test_every_motor_feels_a_lower_pack_and_another_motors_sag(physics):
    full = held(physics(), 0.6, pusher=1700, rotors=1500)
    low = held(physics(charge=0.3), 0.6, pusher=1700, rotors=1500)
    alone = held(physics(), 0.6, rotors=1500)
    assert low.disc_thrust_n < 0.8 * full.disc_thrust_n
    assert low.pusher_thrust_n < 0.8 * full.pusher_thrust_n
    assert full.disc_thrust_n < 0.97 * alone.disc_thrust_n
    # A quarter of the sag builds over 8.2 s, and the motors have run for about half a second.
    at_once_v = 25.2 - 0.045 * full.current_a * (1 - 0.25 * np.exp(-0.5 / 8.2))
    assert full.voltage_v == pytest.approx(at_once_v, abs=0.02)


def test_charge_lost_on_the_wing_is_the_integrated_current(physics):
    aircraft = physics()
    aircraft.place(300, (0, 0.08, 0), (24.6, 0, 2))
    coulombs = sum(aircraft.step(pwm(1422, 1422, 1670)).current_a for _ in range(6250)) / 625
    assert coulombs > 50
    assert (1 - aircraft.truth().charge) * 36_000 == pytest.approx(coulombs, rel=1e-6)


def test_an_empty_pack_gives_nothing(physics):
    aircraft = physics(charge=0.0, changes={"battery.capacity_ah": 0.02})
    truth = held(aircraft, 4, rotors=1800, pusher=2000)
    assert truth.current_a < 0.5 and truth.disc_thrust_n < 0.05


def test_a_glide_only_loses_energy(physics):
    aircraft = physics()
    aircraft.place(500, (0.3, 0.2, 0), (25, 2, 2))
    energies = []
    for _ in range(50):
        truth = run(aircraft, 0.2, left=1400, right=1400)
        energies.append(G * truth.height_m + hypot(*truth[4:7]) ** 2 / 2)
    assert (np.diff(energies) < 0).all()


def test_servos_have_rate_lag_and_travel(physics):
    aircraft = physics(changes={"delay.servos_s": 0})
    assert run(aircraft, 0.008, left=900, right=900).elevon_deg == pytest.approx(400 * 0.008)
    assert run(aircraft, 1, left=900, right=900).elevon_deg == pytest.approx(25)
    aircraft = physics(changes={"delay.servos_s": 0})
    assert run(aircraft, 0.048, left=1484, right=1484).elevon_deg == pytest.approx(
        1 - np.exp(-0.96)
    )


def test_a_channel_with_no_pulse_is_not_full_deflection(physics):
    truth = run(physics(), 0.2, left=0, right=0, pusher=0, rotors=0)
    assert (truth.elevon_deg, truth.current_a) == (0, 0)


@pytest.mark.parametrize(("height_m", "crashes"), [(0.2, False), (1.0, True)])
def test_a_hard_impact_is_a_crash(physics, height_m, crashes):
    aircraft = physics()
    aircraft.place(height_m)
    run(aircraft, 1.5)
    assert bool(aircraft.crash) == crashes
    if crashes:
        assert f"sinking at {sqrt(2 * G * height_m):.0f}." in aircraft.crash


def test_landing_upside_down_is_a_crash(physics):
    aircraft = physics()
    aircraft.place(0.05, (radians(180), 0, 0))
    run(aircraft, 0.5)
    assert aircraft.crash


def test_a_state_that_is_not_finite_is_never_handed_on(physics):
    aircraft = physics(changes={"mass.ixx_kg_m2": 1e-7})
    aircraft.place(500, velocity_body_m_s=(25, 1, 0))
    with pytest.raises(FlightError, match="diverged"):
        for _ in range(5000):
            assert np.isfinite(aircraft.step(pwm(1600, 1400))).all()
