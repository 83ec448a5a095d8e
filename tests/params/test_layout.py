import pytest

from airpath.core.errors import InputError
from airpath.params.layout import read_layout


def layout(functions, **settings):
    channels = {f"SERVO{n}_FUNCTION": function for n, function in enumerate(functions, 1)}
    return read_layout({"Q_ENABLE": 1, **channels, **{f"Q_{k}": v for k, v in settings.items()}})


def travels(found):
    return {name: tilt[:3] for name, tilt in found.tilts.items()}


def test_a_vectored_tri_tilts_each_front_rotor_and_needs_no_yaw_servo():
    found = layout((77, 78, 75, 76), FRAME_CLASS=7, TILT_MASK=3, TILT_TYPE=2, TILT_YAW_ANGLE=12)
    assert (found.sort, found.surfaces, found.forward_motors) == ("tilt-tri", "elevons", 0)
    assert travels(found) == {"right": ((1,), -12, 90), "left": ((2,), -12, 90)}


def test_a_plain_tilt_tri_yaws_with_its_rear_rotor_and_a_default_throttle_is_no_motor():
    params = {"Q_FRAME_CLASS": 7, "Q_TILT_MASK": 3, "Q_M_YAW_SV_ANGLE": 25, "SERVO12_FUNCTION": 41}
    found = read_layout(params)
    assert travels(found) == {"front": ((1, 2), 0, 90), "yaw": ((3,), -25, 25)}
    assert found.forward_motors == 0


def test_rear_rotors_take_their_own_outputs_before_the_front_ones():
    found = layout((77, 78, 75, 76, 46), TILT_MASK=15, TILT_TYPE=2, TILT_FIX_ANGLE=10)
    assert travels(found) == {
        "right": ((1, 4), 0, 100),
        "rear_left": ((2,), 0, 100),
        "left": ((3,), 0, 100),
    }


@pytest.mark.parametrize(
    ("functions", "settings", "expected"),
    [
        ((77, 78, 73, 74), {"FRAME_CLASS": 10}, ("tailsitter", 2, "elevons", None)),
        ((4, 19, 70, 21), {"FRAME_CLASS": 10}, ("tailsitter", 1, "conventional", None)),
        (
            (77, 78, 73, 74, 75, 76),
            {"FRAME_CLASS": 10},
            ("vectored-tailsitter", 2, "elevons", None),
        ),
        ((33, 34, 35, 36), {"TAILSIT_ENABLE": 2}, ("quad-tailsitter", 4, None, None)),
        (
            (77, 78),
            {"FRAME_TYPE": 0, "TAILSIT_MOTMX": 3},
            ("quad-tailsitter", 4, "elevons", (1, 2)),
        ),
        ((4, 79, 70, 80), {"FRAME_CLASS": 2}, ("quadplane", 6, "vtail", None)),
        ((24, 19, 25, 21), {"ENABLE": 0}, ("glider", 0, "conventional", None)),
    ],
)
def test_kind_motors_and_surfaces(functions, settings, expected):
    found = layout(functions, **settings)
    assert (found.sort, len(found.motors), found.surfaces, found.cruise_rotors) == expected


def test_a_copters_file_is_a_multirotor():
    found = read_layout({"FRAME_CLASS": 2, "FRAME_TYPE": 0})
    assert (found.sort, len(found.motors)) == ("multirotor", 6)


@pytest.mark.parametrize(
    ("functions", "settings", "cause"),
    [
        ((77, 78), {"FRAME_CLASS": 14}, "Q_FRAME_CLASS 14 .* not a frame"),
        ((77, 78), {"TILT_MASK": 5}, "motor 1 tilts, but no channel has function 41"),
        ((77, 78), {"TAILSIT_MOTMX": 16}, "Q_TAILSIT_MOTMX 16 names none of the frame's motors"),
        ((77, 78, 41), {"TILT_MASK": 15, "TILT_WING_FLAP": 10}, "tilt-wing"),
        ((33, 34, 35, 36), {}, "nothing would steer it"),
    ],
)
def test_what_cannot_be_built_is_refused_with_its_cause(functions, settings, cause):
    with pytest.raises(InputError, match=cause):
        layout(functions, **settings)
