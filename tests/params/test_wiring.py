from dataclasses import replace

import pytest

from airpath.core.actuators import Actuator, Channel
from airpath.core.errors import InputError
from airpath.params import default_wiring_params, wire

TAIL = [Actuator(name) for name in ("aileron", "elevator", "throttle", "rudder")]
WING = [Actuator("elevon_left", True), Actuator("elevon_right", True), Actuator("throttle")]
QUAD = [
    Actuator("front_left", None, -35, True),
    Actuator("front_right", None, 35, False),
    Actuator("rear_left", None, -145, False),
    Actuator("rear_right", None, 145, True),
]
MIRRORED = [replace(rotor, clockwise=not rotor.clockwise) for rotor in QUAD]


def numbers(params, actuators):
    channels = wire(params, actuators).channels
    return [channels[actuator.name].number for actuator in actuators]


def ring(count, first_deg):
    return [Actuator(f"r{n}", None, first_deg + 360 * n / count, n % 2 == 1) for n in range(count)]


def test_ardupilots_defaults_fill_a_silent_file():
    wiring = wire({"Q_ENABLE": 1}, TAIL + QUAD)
    assert numbers({"Q_ENABLE": 1}, TAIL + QUAD) == [1, 2, 3, 4, 7, 5, 6, 8]
    assert wiring.channels["throttle"] == Channel(3, 1100, 1900)
    assert wiring.channels["front_right"] == Channel(5, 1000, 2000)


@pytest.mark.parametrize(
    ("frame", "rotors", "motors"),
    [
        ((1, 3), MIRRORED, [3, 1, 2, 4]),
        ((1, 12), QUAD, [4, 2, 3, 1]),
        ((1, 14), QUAD, [4, 1, 3, 2]),
        ((2, 1), ring(6, 30), [5, 1, 4, 6, 2, 3]),
        ((3, 14), ring(8, 22.5), [1, 2, 3, 4, 5, 6, 7, 8]),
        (
            (4, 1),
            QUAD + [replace(r, name=f"{r.name}2") for r in MIRRORED],
            [2, 1, 3, 4, 5, 6, 8, 7],
        ),
    ],
)
def test_rotors_follow_the_frames_motor_order(frame, rotors, motors):
    params = {"Q_ENABLE": 1, "Q_FRAME_CLASS": frame[0], "Q_FRAME_TYPE": frame[1]}
    assert numbers(params, rotors) == [4 + motor for motor in motors]


def test_moved_channels_limits_and_scales_are_followed():
    params = {"Q_ENABLE": 1, "SERVO11_FUNCTION": 33, "Q_M_PWM_MAX": 1940, "ARSPD_RATIO": 2.3}
    wiring = wire(params | {"Q_M_SPIN_MAX": 0.82, "Q_M_BAT_VOLT_MAX": 25.2}, QUAD)
    assert wiring.channels["front_right"] == Channel(11, 1000, 1940)
    assert (wiring.thrust_scale.spin_max, wiring.thrust_scale.volt_max_v) == (0.82, 25.2)
    assert wiring.airspeed_gain == pytest.approx(1.075, abs=5e-4)


@pytest.mark.parametrize(("functions", "channel"), [((24, 25), 1), ((0, 25), 9), ((24, 4), 9)])
def test_flaperons_drive_the_aileron_where_no_aileron_channel_does(functions, channel):
    params = dict(zip(("SERVO1_FUNCTION", "SERVO9_FUNCTION"), functions, strict=True))
    assert numbers(params, TAIL)[0] == channel


def test_twin_motors_may_share_one_throttle():
    assert numbers({}, [Actuator("throttle_left"), Actuator("throttle_right")]) == [3, 3]


def test_every_mismatch_is_listed_with_its_fix():
    with pytest.raises(InputError) as error:
        wire({"SERVO1_FUNCTION": 77, "SERVO3_MIN": 2000, "THR_MIN": -20}, WING + MIRRORED)
    for fix in (
        "set Q_ENABLE to 1",
        "set Q_FRAME_CLASS 1 and Q_FRAME_TYPE 3 (quad H)",
        "elevon_left would run backwards: set SERVO1_REVERSED to 1",
        "no channel drives elevon_right: set SERVOn_FUNCTION to 78",
        "SERVO3_MIN 2000 must be",
        "set THR_MIN to 0",
    ):
        assert fix in str(error.value)


def test_a_motors_usual_channel_may_be_taken():
    with pytest.raises(
        InputError, match="no channel drives front_right: set SERVOn_FUNCTION to 33"
    ):
        wire({"Q_ENABLE": 1, "SERVO5_FUNCTION": 4}, QUAD)


@pytest.mark.parametrize(
    ("params", "kind"),
    [
        ({"Q_TILT_ENABLE": 1}, "tilt-rotor"),
        ({"Q_TILT_MASK": 3}, "tilt-rotor"),
        ({"Q_TAILSIT_ENABLE": 1}, "tailsitter"),
        ({"Q_FRAME_CLASS": 10}, "tailsitter"),
        ({"Q_TAILSIT_MOTMX": 15}, "tailsitter"),
        ({"MOT_THST_HOVER": 0.3}, "copter"),
    ],
)
def test_another_kinds_parameters_are_refused_by_name(params, kind):
    with pytest.raises(InputError, match=f"{next(iter(params))} .* {kind}"):
        wire({"Q_ENABLE": 1} | params, TAIL + QUAD)


@pytest.mark.parametrize("rotors", [[], QUAD, MIRRORED, ring(4, 0), ring(6, 30), ring(8, 22.5)])
@pytest.mark.parametrize("others", [TAIL, WING])
def test_default_parameters_give_each_actuator_a_channel(rotors, others):
    actuators = others + rotors
    assert len(set(numbers(default_wiring_params(actuators), actuators))) == len(actuators)


def test_rotors_that_no_frame_has():
    with pytest.raises(InputError, match="no ArduPilot frame"):
        default_wiring_params([replace(rotor, clockwise=True) for rotor in QUAD])


def tri(**tilts):
    """Front right, front left and rear, with each tilt servo's rotors and travel."""
    rotors = [
        Actuator(
            f"r{n}",
            bearing_deg=bearing_deg,
            clockwise=True,
            tilts=(servos := tuple(name for name, (on, _) in tilts.items() if n in on)),
            cruises=bool(set(servos) - {"tilt_yaw"}),
        )
        for n, bearing_deg in enumerate((50, -50, 180))
    ]
    return rotors + [Actuator(name, ends_deg=ends) for name, (_, ends) in tilts.items()]


VECTORED = WING[:2] + tri(tilt_right=([0], (-15, 90)), tilt_left=([1], (-15, 90)))
PLAIN_TILT = WING[:2] + tri(tilt_front=([0, 1], (0, 90)), tilt_yaw=([2], (-20, 20)))
DUO = WING[:2] + [replace(rotor, on_tailsitter=True, cruises=True) for rotor in ring(2, -90)]
MOTORS_ONLY = [replace(rotor, on_tailsitter=True, cruises=True) for rotor in QUAD]


@pytest.mark.parametrize(
    ("actuators", "expected"),
    [
        (
            VECTORED,
            {"Q_FRAME_CLASS": 7, "Q_TILT_MASK": 3, "Q_TILT_TYPE": 2, "Q_TILT_YAW_ANGLE": 15},
        ),
        (PLAIN_TILT, {"Q_TILT_TYPE": 0, "Q_M_YAW_SV_ANGLE": 20, "SERVO11_FUNCTION": 39}),
        (DUO, {"Q_FRAME_CLASS": 10, "Q_TAILSIT_ENABLE": 1, "Q_TAILSIT_VHGAIN": 0}),
        (MOTORS_ONLY, {"Q_FRAME_CLASS": 1, "Q_TAILSIT_ENABLE": 2, "Q_TAILSIT_MOTMX": 15}),
        (QUAD, {"Q_ENABLE": 2}),
    ],
)
def test_each_kind_gets_the_settings_that_ardupilot_asks_for(actuators, expected):
    params = default_wiring_params(actuators)
    assert expected.items() <= params.items()
    assert len(set(numbers(params, actuators))) == len(actuators)


def test_a_tricopter_has_motors_1_2_and_4_and_its_servo_on_11():
    params = {"Q_ENABLE": 1, "Q_FRAME_CLASS": 7}
    assert numbers(params, tri(tilt_yaw=([2], (-30, 30)))) == [5, 6, 8, 11]


def test_two_motors_of_a_tailsitter_are_the_left_and_right_throttle():
    params = default_wiring_params(DUO)
    assert [params[f"SERVO{n}_FUNCTION"] for n in numbers(params, DUO)[2:]] == [73, 74]


@pytest.mark.parametrize(
    ("actuators", "change", "fix"),
    [
        (VECTORED, {"Q_TILT_MASK": 11}, "set Q_TILT_MASK to 3"),
        (VECTORED, {"Q_TILT_TYPE": 0}, "set Q_TILT_TYPE to 2"),
        (VECTORED, {"Q_TILT_ENABLE": 0}, "is a tilt-rotor: set Q_TILT_ENABLE to 1"),
        (DUO, {"Q_TILT_MASK": 3}, "set Q_TILT_ENABLE to 0"),
        (MOTORS_ONLY, {"Q_TAILSIT_ENABLE": 1}, "no control surfaces: set Q_TAILSIT_ENABLE to 2"),
    ],
)
def test_a_wrong_tilt_or_tailsitter_setting_is_named(actuators, change, fix):
    with pytest.raises(InputError, match=fix):
        wire(default_wiring_params(actuators) | change, actuators)
