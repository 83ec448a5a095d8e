"""PWM as the firmware made it, Copter's logs, and the airspeed sensor in use."""

import numpy as np
import pytest
from pytest import approx

import scripted_log as script
from airpath.logs import measure

LIMITS = {"SERVO1_MIN": 1100, "SERVO1_TRIM": 1400, "SERVO1_MAX": 1900}
MOTOR, THROTTLE = LIMITS | {"SERVO1_FUNCTION": 33}, LIMITS | {"SERVO1_FUNCTION": 70}


def params_of(values, us=0):
    return [("PARM", "QNf", "TimeUS,Name,Value", (us, *pair)) for pair in values.items()]


@pytest.mark.parametrize(
    ("params", "command"),
    [
        (MOTOR, 0.3),
        (MOTOR | {"Q_M_PWM_MIN": 1200, "Q_M_PWM_MAX": 1700}, 0.2),
        (MOTOR | {"Q_M_PWM_MIN": 0, "Q_THR_MIN_PWM": 1200, "Q_THR_MAX_PWM": 1700}, 0.2),
        (MOTOR | {"Q_M_PWM_MIN": 1200, "Q_M_PWM_TYPE": 6}, 0.3),
        (MOTOR | {"Q_M_PWM_TYPE": 8}, 0.25),
        (MOTOR | {"Q_M_PWM_TYPE": 8, "SERVO1_REVERSED": 1}, 0.75),
        (MOTOR | {"Q_M_PWM_TYPE": 9}, 1 / 3),
        (MOTOR | {"FRAME_CLASS": 1, "MOT_PWM_MIN": 0, "RC3_MIN": 1200, "RC3_MAX": 1700}, 0.2),
        (THROTTLE, 0.25),
        (THROTTLE | {"SERVO1_REVERSED": 1}, 0.75),
        (THROTTLE | {"THR_MIN": -50}, -1 / 3),
        (LIMITS | {"SERVO1_FUNCTION": 4, "SERVO1_REVERSED": 1}, 1 / 3),
    ],
)
def test_1300_us_means_what_the_parameters_make_it(read, params, command):
    pulses = [("RCOU", "QH", "TimeUS,C1", (tick * 40_000, 1300 * (tick > 0))) for tick in range(50)]
    (output,) = read(params_of(params) + pulses).full_rate.outputs
    assert output.command.values == approx([0] + 49 * [command])
    assert output.pwm_us.rate_hz == approx(25)


def test_a_motor_past_channel_18_is_found(read):
    pulses = [("RCO3", "QH", "TimeUS,C20", (tick * 100_000, 1600)) for tick in range(9)]
    (duty,) = read(params_of({"SERVO20_FUNCTION": 160}) + pulses).rotor_duties
    assert duty == approx(0.6)


def test_a_tilt_rotor_cruises_with_its_lift_motors_running(read):
    records = [
        (*head, (*values[:5], 1500, 1500, 1000, 1000)) if head[0] == "RCOU" else (*head, values)
        for *head, values in script.messages(
            script.flight(2), params=script.PARAMS | {"Q_TILT_MASK": 3}
        )
    ]
    assert measure(read(records)).cruise.current_a == approx(script.CRUISE_A)


def copter_flight():
    flight = script.flight(2)
    flying = (flight["t"] >= 10) & (flight["t"] < 190)
    flight |= {"vn": 0.4 * flight["vn"], "ve": 0.4 * flight["ve"], "throttle": 0 * flight["t"]}
    flight["amps"] = np.where(np.hypot(flight["vn"], flight["ve"]) > 5, 27.0, 30.0) * flying
    return flight | {"lift": 0.36 * flying}


def copter_records(flight):
    # The motors are on the channels in reverse, and ESCs are numbered by channel.
    params = {f"SERVO{4 - motor}_FUNCTION": 33 + motor for motor in range(4)}
    yield "MSG", "QZ", "TimeUS,Message", (0, "ArduCopter V4.5.7 (abc)")
    yield from params_of(params | {"MOT_PWM_MIN": 1100, "MOT_PWM_MAX": 1900})
    for row in (
        dict(zip(flight, values, strict=True)) for values in zip(*flight.values(), strict=True)
    ):
        us, on = round(row["t"] * 1e6), bool(row["lift"])
        yield "CTUN", "Qff", "TimeUS,ThO,ThH", (us, row["lift"], 0.3)
        yield "POS", "Qf", "TimeUS,RelHomeAlt", (us, row["height"])
        yield "XKF1", "Qfff", "TimeUS,VN,VE,VD", (us, row["vn"], row["ve"], -row["climb"])
        yield "BAT", "Qff", "TimeUS,Volt,Curr", (us, 16, row["amps"])
        yield (
            "RCOU",
            "QHHHH",
            "TimeUS,C1,C2,C3,C4",
            (us, *(1100 + on * (400 + 8 * n) for n in range(4))),
        )
        yield "VIBE", "Qfff", "TimeUS,VibeX,VibeY,VibeZ", (us, 3, 4, 45 * on)
        for esc in range(4):
            yield "ESC", "QBf", "TimeUS,Instance,RPM", (us, esc, on * (5000 + 100 * esc))


@pytest.mark.parametrize("kind", ["bin", "tlog"])
def test_a_copter_hovers_and_cruises_on_its_rotors(read, kind):
    flight = copter_flight()
    content = (
        copter_records(flight)
        if kind == "bin"
        else script.as_tlog(flight, params={}, kind=2, sensors=0)
    )
    log = read(content, f"copter.{kind}")
    measured = measure(log)
    assert log.vehicle == "copter"
    assert (measured.hover.throttle, measured.hover.current_a) == approx((0.36, 30))
    assert (measured.cruise.current_a, measured.cruise.throttle) == (approx(27), None)
    names = [period.name for period in measured.phases]
    assert names[:4] == ["ground", "climb", "hover", "cruise"] and names[-2:] == [
        "landing",
        "ground",
    ]
    assert all(period.on_rotors for period in measured.phases[1:-1]) and "transition" not in names
    assert [period.phase for period in measured.phases].count("landing") == 1
    assert not any("airspeed" in warning or "servo" in warning for warning in measured.warnings)


def test_each_motors_rpm_and_rough_vibration_are_reported(read):
    measured = measure(read(copter_records(copter_flight())))
    expected = [(0.53, 5300), (0.52, 5200), (0.51, 5100), (0.5, 5000)]
    assert [(rotor.duty, rotor.rpm) for rotor in measured.rotors] == [approx(x) for x in expected]
    assert any("vibration is above 30" in warning for warning in measured.warnings)


def test_the_ratio_is_the_primary_sensors_at_each_moment(read):
    """The second takes over at 5 s, and is then recalibrated in flight, which logs no parameter."""
    records = params_of({"ARSPD_RATIO": 1.6, "ARSPD2_RATIO": 2.5})
    for tick in range(150):
        for sensor, ratio in enumerate((1.6, 2.5 if tick < 100 else 2.2)):
            speed = 20.0 + sensor
            values = (tick * 100_000, sensor, speed, speed**2 / ratio, int(tick >= 50))
            records.append(("ARSP", "QBffB", "TimeUS,I,Airspeed,DiffPress,Pri", values))
    signals = read(records).signals
    assert signals.ias_m_s[[20, 70, 120]] == approx([20, 21, 21])
    assert signals.airspeed_ratio[[20, 70, 120]] == approx([1.6, 2.5, 2.2])


def test_a_second_sensor_with_no_logged_pressure_takes_its_own_parameter(read):
    params = script.PARAMS | {"ARSPD_RATIO": 1.6, "ARSPD2_RATIO": 2.5, "ARSPD_PRIMARY": 1}
    flight = script.flight(1)
    for log in (
        read(script.messages(flight, params=params)),
        read(script.as_tlog(flight, params=params)),
    ):
        assert np.nanmedian(log.signals.airspeed_ratio) == 2.5


@pytest.mark.parametrize(
    ("params", "has_pitot"),
    [
        ({"ARSPD_ENABLE": 1}, True),
        ({"ARSPD_TYPE": 1}, True),
        ({"ARSPD_ENABLE": 0, "ARSPD_TYPE": 1}, False),
    ],
)
def test_the_parameters_show_a_sensor_that_the_status_leaves_out(read, params, has_pitot):
    flight, params = script.flight(1), script.PARAMS | params | {"ARSPD_USE": 1}
    assert read(script.as_tlog(flight, params=params, sensors=0)).has_pitot is has_pitot
    unlogged = (record for record in script.messages(flight, params=params) if record[0] != "ARSP")
    assert read(unlogged).has_pitot is has_pitot
