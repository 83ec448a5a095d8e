from math import cos, hypot, pi

import numpy as np
import pytest

from airpath.core.errors import InputError
from airpath.core.frames import ZERO, body_to_ned
from airpath.core.spec import validate
from airpath.wind import Air, WindSpec, parse_wind

FACING_EAST = body_to_ned(0, 0, pi / 2)
EDGE = {"shape": "edge", "velocity_m_s": (0, 2, -3), "at_time_s": 0}


def fly(seconds=10, hz=100, **wind):
    """East at 20 m/s, climbing at 2 m/s, in cruise from 3 s."""
    air = Air(WindSpec(**wind), 1)
    return [
        air.step(t, 1 / hz, 2 * t, (0, 20, 0), FACING_EAST, "cruise" if t >= 3 else "hover")
        for t in (step / hz for step in range(seconds * hz))
    ]


def updraught(gust, hz=100):
    samples = fly(hz=hz, gusts=[{"velocity_m_s": (0, 0, -10), **gust}])
    return -np.array([sample.gust_ned_m_s[2] for sample in samples])


@pytest.mark.parametrize(
    ("from_deg", "towards"), [(0, (-5, 0)), (90, (0, -5)), (180, (5, 0)), (270, (0, 5))]
)
def test_wind_is_named_by_where_it_comes_from(from_deg, towards):
    spec = WindSpec(speed_m_s=5, from_deg=from_deg, up_m_s=1)
    assert spec.mean_ned_m_s(6.096) == pytest.approx((*towards, -1))
    assert spec.describe(50)["from_deg"] == from_deg


def test_profiles():
    def speed(height_m, **wind):
        return hypot(*WindSpec(speed_m_s=1, **wind).mean_ned_m_s(height_m))

    assert speed(50) == pytest.approx(1.43, abs=0.005)
    assert (speed(-1), speed(5000)) == pytest.approx((speed(0.9144), speed(304.8)))
    assert speed(50, profile="uniform") == 1
    assert speed(4 * 6.096, profile="power", exponent=0.5) == pytest.approx(2)


def test_tables_and_changes_turn_the_short_way_round():
    low, high = {"speed_m_s": 2, "from_deg": 350}, {"speed_m_s": 6, "from_deg": 10}
    table = WindSpec(table=[{"height_agl_m": 10, **low}, {"height_agl_m": 30, **high}])
    change = WindSpec(**low, profile="uniform", changes=[{"at_time_s": 10, "over_s": 20, **high}])
    assert table.mean_ned_m_s(20) == pytest.approx((-4, 0, 0))
    for at in (0, 20, 99):
        assert table.mean_ned_m_s(at) == pytest.approx(change.mean_ned_m_s(5, time_s=at))
    assert hypot(*table.mean_ned_m_s(99)) == pytest.approx(6)


@pytest.mark.parametrize("hz", [50, 400])
@pytest.mark.parametrize("size", [{"duration_s": 2}, {"length_m": 40}])
def test_gust_shapes_at_any_frame_rate(size, hz):
    done = np.clip((np.arange(10 * hz) / hz - 1.003) / 2, 0, 1)
    shapes = {"pulse": 5 - 5 * np.cos(2 * pi * done), "ramp": 5 - 5 * np.cos(pi * done)}
    for shape, wanted in {**shapes, "edge": 10 * (done % 1 > 0)}.items():
        got = updraught({"shape": shape, "at_time_s": 1.003, **size}, hz)
        np.testing.assert_allclose(got, wanted, atol=1e-9)


@pytest.mark.parametrize(
    ("start", "time_s"),
    [
        ({"at_distance_m": 100}, 5),
        ({"at_height_agl_m": 8}, 4),
        ({"at_phase": "cruise", "delay_s": 4}, 7),
        ({"at_phase": "cruise", "at_time_s": 1}, 3),
    ],
)
def test_what_starts_a_gust(start, time_s):
    assert np.argmax(updraught({"shape": "edge", **start})) == pytest.approx(100 * time_s, abs=1)


def test_rate_limit_body_axes_and_addition():
    limited = updraught({"shape": "edge", "at_time_s": 1, "rate_limit_m_s2": 5})
    assert limited[[100, 200, 300, 900]] == pytest.approx([0, 5, 10, 10])
    both = fly(1, gusts=[EDGE, {**EDGE, "axes": "body", "velocity_m_s": (4, 1, 1)}])
    assert both[-1].gust_ned_m_s == pytest.approx((-1, 6, -2))


def test_a_change_of_wind_does_not_restart_a_gust():
    gust = {**EDGE, "shape": "ramp", "duration_s": 4}
    air = Air(WindSpec(gusts=[gust]), 0)
    air.step(0, 1, 9, ZERO, FACING_EAST, "hover")
    air.change(WindSpec(speed_m_s=3, gusts=[gust]))
    sample = air.step(1, 1, 9, ZERO, FACING_EAST, "hover")
    assert sample.gust_ned_m_s[1] == pytest.approx(1 - cos(pi / 4))


def test_the_load_and_sensor_ways_in_bypass_the_airframe():
    gains = {"force_n_per_m_s": (2, 2, 4), "moment_n_m_per_m_s": [ZERO, (0, 0, 0.5), ZERO]}
    loaded = fly(1, gusts=[{**EDGE, "way_in": "load"}], load=gains)[-1]
    assert loaded.force_body_n == pytest.approx((4, 0, -12))
    assert loaded.moment_body_n_m == pytest.approx((0, -1.5, 0))
    light = {"severity": "light"}
    felt = fly(1, turbulence=light)[-1]
    sensed = fly(1, turbulence={**light, "way_in": "sensors"}, sensors={"alpha": 0, "gps": 2})[-1]
    assert sensed.pitot_gust_ned_m_s == felt.gust_ned_m_s
    assert sensed.gps_error_ned_m_s == tuple(2 * part for part in felt.gust_ned_m_s)
    unused = (loaded.gust_ned_m_s, sensed.gust_ned_m_s, sensed.alpha_gust_ned_m_s, *felt[3:])
    assert all(vector is ZERO for vector in unused)


def test_a_spec_round_trips_and_names_what_the_plugin_lacks():
    assert WindSpec(turbulence={"severity": "light"}).beyond_single_point_dryden() == []
    turbulence = {"preset": "rule-of-thumb", "airspeed_m_s": 20, "correlation": "dryden"}
    spec = WindSpec(turbulence=turbulence, gusts=[EDGE])
    assert WindSpec(**spec.model_dump(mode="json")) == spec
    assert spec.beyond_single_point_dryden() == ["spatial correlation", "discrete gusts"]
    assert spec.turbulence.at_height(9) == ((2, 2, 2), (200, 200, 50))


@pytest.mark.parametrize(
    ("wind", "message"),
    [
        ({"speed_m_s": -1}, "speed_m_s"),
        ({"from_deg": float("nan")}, "from_deg"),
        ({"turbulence": {}}, "set the strength"),
        ({"turbulence": {"severity": "light", "sigma_m_s": (1, 1, 1)}}, "severity and sigma"),
        ({"turbulence": {"severity": "light", "length_m": (1, 0, 1)}}, "length_m.2"),
        ({"turbulence": {"severity": "light", "way_in": "load"}}, "needs its gains"),
        ({"gusts": [{"velocity_m_s": ZERO, "duration_s": 1}]}, "when it starts"),
        ({"sensors": {"gps": 1}}, "does nothing"),
    ],
)
def test_a_bad_wind_is_refused(wind, message):
    with pytest.raises(InputError, match=message):
        validate(WindSpec, wind, "wind")


def test_parse_wind():
    assert parse_wind(" 3.5 @ 270") == (3.5, 270)
    for text in ("3", "a@b", "-1@0", "nan@0", "3@999", "1@2@3"):
        with pytest.raises(InputError, match="wind"):
            parse_wind(text)
