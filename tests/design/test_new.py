import re

import pytest

from airpath.aircraft import load_aircraft, resolve
from airpath.core.assets import bundled
from airpath.core.errors import InputError
from airpath.design import new_aircraft, params_text, show_aircraft
from airpath.params import format_params, read_params, wire
from airpath.physics.stand import Stand
from airpath.predict import trim
from airpath.predict.steady import predict_trim

KINDS = {
    "quadplane": {"mass": 7, "span": 2.1},
    "hexa-vtail": {"mass": 12, "span": 2.8, "rotors": 6, "layout": "V-tail"},
    "octa-twin": {"mass": 25, "span": 3.6, "rotors": 8, "motors": 2},
    "wing": {"mass": 2.5, "span": 1.4, "area": 0.32, "layout": "elevons"},
    "plane": {"mass": 1, "span": 1.2, "rotors": 0, "tractor": True},
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_layout_is_wired_marked_and_plausible(tmp_path, kind):
    path, params = new_aircraft(tmp_path / kind, KINDS[kind])
    assert show_aircraft(path).warnings == []
    model = resolve(load_aircraft(path))
    channels = wire(read_params(params), model.actuators()).channels
    assert [channels[rotor.name].number - 4 for rotor in model.rotors] == list(
        range(1, len(model.rotors) + 1)
    )
    # The estimate leaves out the little lift that the propeller gives.
    assert trim.cruise(model, model.cruise_eas_m_s).elevon_deg == pytest.approx(0, abs=0.2)
    lines = [line for line in path.read_text().splitlines() if re.search(r"[=\[] ?-?\d", line)]
    assert [line for line in lines if not re.search("# (given|assumed|derived)", line)] == [
        "format = 2"
    ]


def test_a_multirotor_has_no_wing_and_leans_to_cruise(tmp_path):
    path, _ = new_aircraft(tmp_path / "quad", {"mass": 2, "vtol": "multirotor"})
    predicted = predict_trim(str(path), 8)
    assert (load_aircraft(path).wing, predicted.stall_eas_m_s) == (None, None)
    assert 0.3 < predicted.hover.throttle < 0.6
    assert -15 < predicted.cruise.pitch_deg < -3
    assert show_aircraft(path, report=tmp_path / "quad.html").warnings == []


def test_given_figures_are_kept(tmp_path):
    figures = {"rotor_prop": "18x6", "rotor_thrust": 45, "prop": "14 x 9", "kv": 520, "cells": 8}
    path, _ = new_aircraft(tmp_path / 'a "b".toml', KINDS["quadplane"] | figures)
    spec = load_aircraft(path)
    assert (spec.rotors.diameter_m, spec.pusher.motor.diameter_m) == pytest.approx((0.4572, 0.3556))
    assert (spec.pusher.motor.kv_rpm_v, spec.battery.cells) == (520, 8)
    flat_out = Stand(resolve(spec).rotors[0].drive).run(1, 8 * 3.9)
    assert flat_out.thrust_n == pytest.approx(45, rel=0.01)


@pytest.mark.parametrize(
    ("figures", "message"),
    [
        ({"span": 2100}, "2100 mm is 2.1"),
        ({"mass": 7000}, "mass: should be less than"),
        ({"area": 5.9}, "aspect ratio of 0.747"),
        ({"span": None}, "only a multirotor needs none"),
        ({"rotors": 5}, "rotors: should be 0, 3, 4, 6 or 8"),
        ({"prop": "1510"}, "not a propeller's diameter and pitch"),
        ({"rotor_prop": "10x4.5", "rotor_kv": 300}, "too little thrust to hover"),
        ({"cruise": 8}, "below .* stall"),
        ({"layout": "Tilt-rotor"}, "give Tilt-rotor with --vtol"),
        ({"vtol": "tilt-tri", "rotors": 4}, "a tilt-tri cannot have 4 lift rotors"),
        ({"vtol": "tailsitter", "motors": 1}, "no separate forward motor"),
        ({"vtol": "tailsitter", "params": "x.parm"}, "leave --vtol out"),
    ],
)
def test_bad_figures_write_nothing(tmp_path, figures, message):
    with pytest.raises(InputError, match=message):
        new_aircraft(tmp_path / "mine", KINDS["quadplane"] | figures)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["mine.toml", "mine.parm"])
def test_nothing_is_overwritten(tmp_path, write, name):
    path = write(name, "precious")
    with pytest.raises(InputError, match="already exists"):
        new_aircraft(tmp_path / "mine.toml", KINDS["plane"])
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "precious"


@pytest.mark.parametrize("name", ["quadplane", "plane", "tilt-tri", "tailsitter"])
def test_the_examples_parameters_are_those_of_their_models(write, name):
    fresh = read_params(write("fresh.parm", params_text(resolve(load_aircraft(name)))))
    assert format_params(read_params(bundled("params")[name])) == format_params(fresh)


def test_the_commands(airpath, tmp_path):
    listed = airpath("aircraft", "list", "--json").json["aircraft"]
    assert {"name": "plane", "rotors": 0}.items() <= listed[0].items()
    airpath("aircraft", "new", "<b>mine", "--mass", 7, "--span", 2.1)
    shown = airpath("aircraft", "show", "<b>mine.toml", "--json").json
    assert shown["static_margin"] == pytest.approx(0.12, abs=1e-3)
    assert "<h1>&lt;b&gt;mine</h1>" in (tmp_path / shown["report"]).read_text()


@pytest.mark.parametrize("option", ["report", "write_params"])
def test_show_does_not_write_over_the_aircraft(write, option):
    path = write("mine.toml", 'extends = "plane"')
    with pytest.raises(InputError):
        show_aircraft(path, **{option: path})
    assert path.read_text() == 'extends = "plane"'


@pytest.mark.parametrize(
    ("rotors", "frame", "numbers", "first"),
    [
        (4, "H", (1, 3), (1, 1, "cw")),
        (4, "+", (1, 0), (0, 1, "ccw")),
        (6, "x", (2, 1), (0, 1, "cw")),
        (8, "plus", (3, 0), (1, 0, "cw")),
    ],
)
def test_a_frame_is_built_and_wired_as_ardupilot_numbers_it(
    tmp_path, rotors, frame, numbers, first
):
    figures = {"mass": 6, "span": 2, "rotors": rotors, "frame": frame}
    path, params_path = new_aircraft(tmp_path / "new.toml", figures)
    params, spec = read_params(params_path), load_aircraft(path)
    assert (params["Q_FRAME_CLASS"], params["Q_FRAME_TYPE"]) == numbers
    rotor = spec.rotors.at[0]
    ahead_m = round(spec.mass.cg_station_m - rotor.station_m, 2)
    assert (ahead_m > 0, rotor.y_m > 0, rotor.spin) == first


def test_a_fast_aircraft_gets_a_motor_for_its_drag(tmp_path):
    figures = {"mass": 20, "span": 2, "area": 0.5, "cruise": 50}
    model = resolve(load_aircraft(new_aircraft(tmp_path / "fast.toml", figures)[0]))
    assert trim.cruise(model, 50, charge=0.5).throttle < 0.95
