import pytest

from airpath.params import read_params, vehicle_kind


@pytest.mark.parametrize(
    ("settings", "family", "sort"),
    [
        ({"Q_ENABLE": 0, "Q_TILT_MASK": 3}, "plane", "plane"),
        ({}, "quadplane", "quadplane"),
        ({"Q_TAILSIT_ENABLE": 0, "Q_TAILSIT_MOTMX": 15}, "quadplane", "quadplane"),
        ({"Q_TILT_ENABLE": 0, "Q_TILT_MASK": 3}, "quadplane", "quadplane"),
        ({"Q_TAILSIT_MOTMX": 15}, "tailsitter", "quad-tailsitter"),
        ({"Q_FRAME_CLASS": 10}, "tailsitter", "tailsitter"),
        ({"Q_FRAME_CLASS": 10, "SERVO5_FUNCTION": 75}, "tailsitter", "vectored-tailsitter"),
        ({"Q_FRAME_CLASS": 10, "Q_TILT_TYPE": 3}, "tilt-rotor", "bicopter"),
        ({"Q_FRAME_CLASS": 7, "Q_TILT_MASK": 3}, "tilt-rotor", "tilt-tri"),
        ({"Q_TILT_ENABLE": 1}, "tilt-rotor", "tilt-quad"),
        ({"FRAME_CLASS": 2}, "copter", "copter"),
    ],
)
def test_the_kind_follows_the_firmwares_rules(settings, family, sort):
    assert vehicle_kind({"Q_ENABLE": 1} | settings)[:2] == (family, sort)


@pytest.mark.parametrize(
    ("name", "sort"),
    [
        ("mavproxy_porter.parm", "quadplane"),
        ("qgc_plane3.7.params", "plane"),
        ("tilt_minihawk.param", "tilt-tri"),
        ("tilt_convergence.param", "tilt-tri"),
        ("tailsitter_swan_k1.parm", "quad-tailsitter"),
        ("tailsitter_skycat.param", "vectored-tailsitter"),
    ],
)
def test_real_aircraft(public_data, name, sort):
    assert vehicle_kind(read_params(public_data / "params" / name)).sort == sort
