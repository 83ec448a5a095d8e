"""What the autopilot's IMU is sent, and when its commands arrive."""

import json

import numpy as np
import pytest

from airpath.core.errors import InputError
from airpath.flight.backends.core import failure_keys
from airpath.flight.failures import Failure
from airpath.predict import trim
from physics.bench import held, pwm, run

HOME = "-35.36,149.16,0"


def hovering(physics, aircraft="quadplane", **options):
    flown = physics(aircraft=aircraft, home=HOME, **options)
    duty = flown.model.thrust_scale.duty(trim.hover(flown.model).throttle, 1, 25.2)
    outputs = {"rotors": round(1000 + 1000 * duty)}
    return flown, outputs, held(flown, 0.6, height_m=5, **outputs)


def shaking(flown, outputs, frames=625):
    """The reply's gyro and accelerometer, less the true motion."""
    airframe, rows = flown.airframe, []
    airframe.set_pwm(pwm(**outputs))
    for _ in range(frames):
        imu = json.loads(bytes(airframe.reply[: airframe.step()]))["imu"]
        rows.append(np.subtract(imu["gyro"] + imu["accel_body"], flown.sensors[1:7]))
    return np.array(rows)


def lines_hz(samples):
    power = (abs(np.fft.rfft(samples * np.hanning(len(samples))[:, None], axis=0)) ** 2).sum(axis=1)
    return np.flatnonzero(power > 0.02 * power.max()) * 625 / len(samples)


def test_the_imu_shakes_at_the_rotors_speed_and_twice_it(physics):
    flown, outputs, truth = hovering(physics)
    orders = lines_hz(shaking(flown, outputs)) / (truth.parts["motor_1.rpm"] / 60)
    assert set(orders.round()) == {1, 2} and abs(orders / orders.round() - 1).max() < 0.04


def test_the_level_is_the_files_on_average_and_the_seed_sets_the_phases(physics):
    # The rotors beat slowly against each other, so a short record needs several seeds.
    runs = [shaking(*hovering(physics, seed=seed)[:2], 100) for seed in (0, 0, 1, 2, 3, 4, 5)]
    assert (runs[0] == runs[1]).all() and not np.allclose(runs[0], runs[2], atol=0.1)
    shares = np.concatenate(runs[1:]) / (*np.radians([3, 3, 3]), 0.8, 0.9, 2.2)
    assert np.sqrt(np.mean(shares**2)) == pytest.approx(1, abs=0.15)


def test_a_line_past_half_the_frame_rate_is_dropped_and_not_aliased(physics):
    flown, outputs, truth = hovering(physics, "terrahawk-c24b-w78")
    rev_s = truth.parts["motor_1.rpm"] / 60
    assert 2 * rev_s > 625 / 2
    assert lines_hz(shaking(flown, outputs)) == pytest.approx(rev_s, rel=0.03)


def test_stopped_motors_or_a_scale_of_zero_leave_the_imu_still(physics):
    assert abs(shaking(physics(), {}, 20)).max() < 1e-5
    assert abs(shaking(*hovering(physics, changes={"vibration.scale": 0})[:2], 20)).max() < 1e-5


def test_a_chipped_propeller_shakes_more_and_lifts_less(physics):
    flown, outputs, whole = hovering(physics)
    chip = Failure(kind="chipped_propeller", target="motor_2")
    flown.obey({"failure": failure_keys(chip, flown.model)})
    chipped = held(flown, 0.04, height_m=5, **outputs).parts
    assert chipped["motor_2.thrust_n"] / chipped["motor_1.thrust_n"] == pytest.approx(
        0.95, abs=0.002
    )
    # One rotor's first line is half of 2.2 sqrt(0.7), and is now ten times that.
    assert shaking(flown, outputs, 100)[:, 5].std() == pytest.approx(9.2, rel=0.3)
    assert whole.parts["motor_2.thrust_n"] > chipped["motor_2.thrust_n"]
    with pytest.raises(InputError, match=r"has motor_1, .* throttle"):
        Failure(kind="chipped_propeller", target="aileron").targets(flown.model)


def test_commands_arrive_after_their_delay(physics):
    flown = physics(changes={"delay.rotors_s": 0.008, "delay.servos_s": 0.032, "rotors.lag_s": 0})
    run(flown, 0.1)
    truths = [run(flown, 1 / 625, left=1400, rotors=1500, pusher=1500) for _ in range(25)]
    moved = np.array([(now.hover_throttle, now.elevon_deg, now.throttle) for now in truths]) != 0
    assert list(moved.argmax(axis=0)) == [5, 20, 20]
