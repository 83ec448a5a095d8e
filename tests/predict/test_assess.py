import pytest

from airpath.aircraft import load_aircraft, resolve
from airpath.core.assets import bundled
from airpath.design import show_aircraft
from airpath.predict import trim
from airpath.predict.assess import assess
from airpath.predict.performance import hover_margin, level_point
from airpath.predict.steady import predict_trim


def assessed(changes, params=None):
    spec = load_aircraft(changes=changes)
    return assess(spec, resolve(spec), {"AIRSPEED_MIN": 20} | (params or {}))


@pytest.mark.parametrize("name", ["terrahawk-c24b-w78", "quadplane", "plane"])
def test_the_examples_raise_no_warning(name):
    assert name in bundled("aircraft")
    assert show_aircraft(name).warnings == []


@pytest.mark.parametrize(
    ("changes", "params", "warning"),
    [
        ({"mass.cg_station_m": 0.3}, {}, "unstable in pitch: the CG is 7 mm behind"),
        ({"lateral.cn_beta": -0.01}, {}, "unstable in yaw"),
        ({"rotors.max_thrust_n": 6}, {}, "cannot hover: the rotors lift 8"),
        ({"mass.cg_station_m": 0.02}, {}, "its CG lies outside its lift rotors"),
        ({"servos.travel_deg": 10}, {}, "the elevons run out before the stall, which needs 13 deg"),
        ({"wing.chord_m": 22.36}, {}, "chord_m is 22.36, but area over span is 0.196"),
        ({"mass.mass_kg": 900}, {}, "the wing loading is"),
        ({"gear.feet": [[0, 0, 12], [0.5, 0.2, 0.1], [0.5, -0.2, 0.1]]}, {}, "gear.feet.1 is 12 m"),
        ({"pusher.thrust_scale": 0.2}, {}, "too little thrust for 22 m/s"),
        (
            {"pitot.kind": "ideal"},
            {"AIRSPEED_MIN": 18},
            "AIRSPEED_MIN 18 is near the stall, which reads 16.8",
        ),
        ({}, {"Q_ASSIST_SPEED": 10}, "Q_ASSIST_SPEED 10 is below the stall"),
        ({}, {"AIRSPEED_CRUISE": 40}, "AIRSPEED_CRUISE 40 is more than"),
    ],
)
def test_the_implausible_is_named(changes, params, warning):
    assert warning in "\n".join(assessed(changes, params).warnings)


def test_the_neutral_point_is_the_published_one():
    spec = load_aircraft("terrahawk-keel", {"mass.cg_station_m": 0.26})
    assert assess(spec, resolve(spec), {}).neutral_point_station_m == pytest.approx(
        0.2946, abs=1e-4
    )


def test_the_hover_margin_is_the_weight_at_which_hover_fails():
    mass_kg = 3.034 * hover_margin(resolve(load_aircraft()), 0.5)
    lighter, heavier = (
        resolve(load_aircraft(changes={"mass.mass_kg": mass_kg * k})) for k in (0.995, 1.005)
    )
    assert trim.hover(lighter, charge=0.5).throttle > 0.9
    with pytest.raises(trim.NoTrim):
        trim.hover(heavier, charge=0.5)


def test_endurance_is_the_packs_energy_over_the_power():
    flat = {"battery.curve": "own", "battery.cell_v": [[0, 4], [1, 4]], "battery.resistance_ohm": 0}
    point = level_point(resolve(load_aircraft(changes=flat)), 22)
    seconds = 10 * 3600 * 24 / point.power_w
    assert (point.endurance_s, point.range_m) == pytest.approx((seconds, 22 * seconds))


@pytest.mark.parametrize("name", ["quadplane", "terrahawk-c24b-w78"])
def test_trim_and_show_give_one_endurance_and_one_throttle(name):
    trimmed, shown = predict_trim(name), show_aircraft(name)
    ends = trimmed.endurance
    assert shown.cutoff_v == ends.cutoff_v == pytest.approx(6 * 3.3)
    assert (shown.cruise.endurance_s, shown.hover.endurance_s, shown.cruise.range_m) == (
        pytest.approx((60 * ends.cruise_min, 60 * ends.hover_min, 1000 * ends.range_km))
    )
    throttles = trimmed.cruise.throttle, trimmed.hover.throttle
    assert (shown.cruise.throttle, shown.hover.throttle) == pytest.approx(throttles)
