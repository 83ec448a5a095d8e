"""Propellers from their size and from UIUC's files, and the motor's tables in an aircraft file."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.polynomial.polynomial import polyval

from airpath.aircraft.builders.propeller import sized_propeller, typical_propeller
from airpath.aircraft.builders.uiuc import matching, read_uiuc
from airpath.aircraft.load import change_aircraft
from airpath.core.errors import InputError
from airpath.design.propeller import on_a_stand, show_propeller

STATIC = (
    "RPM    CT       CP\n2000   0.0900   0.0550\n4000   0.1000   0.0500\n6000   0.1000   0.0500\n"
)
RUN = "J       CT       CP       eta\n" + "".join(
    f"{j:.3f}   {0.1 - 0.2 * j * j:.4f}   {0.05 - 0.05 * j * j:.4f}   0.5\n"
    for j in np.linspace(0.1, 0.7, 13)
)
MOTOR = 'propeller = "8x4"\nkv_rpm_v = 1200\nresistance_ohm = 0.1\nidle_current_a = 0.8\n'


@pytest.fixture
def uiuc(write):
    write("apce_11x7_static_kt0534.txt", STATIC)
    write("apce_11x7_geom.txt", "r/R c/R beta\n0.15 0.13 40\n")
    return write("apce_11x7_kt0539_5000.txt", RUN).with_name("apce_11x7_*.txt")


def test_the_estimate_is_near_a_propeller_that_it_never_saw():
    # UIUC's APC 10x7E, at 5000 rpm. The tolerances are the estimate's median errors.
    found = sized_propeller("10x7")
    assert (found.ct[0], found.cp[0]) == pytest.approx((0.116, 0.055), rel=0.08)
    assert polyval([0.5, 0.6], found.ct) == pytest.approx([0.067, 0.043], rel=0.18)


@pytest.mark.parametrize("diameter", [2, 5, 12, 30, 100])
@pytest.mark.parametrize("pitch", [0.2, 0.5, 0.9, 1.3])
def test_every_estimate_takes_more_power_than_an_ideal_disc(diameter, pitch):
    found = show_propeller([f"{diameter}x{diameter * pitch:g}"], {})
    advance, ct, cp = (np.array(found[key]) for key in ("advance_ratio", "ct", "cp"))
    assert (cp > ct * (advance / 2 + np.sqrt(advance**2 / 4 + 2 * ct / np.pi))).all()
    assert ct[:-1].min() > 0 == ct[-1]


def test_blades_and_letters_add_thrust_and_more_power():
    plain = sized_propeller("10x4.5")
    for size in ("10x4.5x3", "10 x 4.5 sf", "10x4.5MR"):
        more = sized_propeller(size)
        assert 1.15 < more.ct[0] / plain.ct[0] < more.cp[0] / plain.cp[0] < 1.45
    assert sized_propeller("10x4.5", lifts=True) == sized_propeller("10x4.5MR")


def test_a_size_keeps_its_old_numbers_in_format_1(variant):
    old, new = (
        variant(f'format = {number}\n[pusher.table]\npropeller = "10x7"').pusher.table.ct
        for number in (1, 2)
    )
    assert (old, new) == (typical_propeller("10x7").ct, sized_propeller("10x7").ct)
    assert old[0] == pytest.approx(0.058 + 0.082 * 0.7)


def test_uiucs_files_give_the_curves_and_the_diameter(variant, uiuc):
    table = variant(f'[pusher.table]\nuiuc_files = "{uiuc.name}"').pusher.table
    assert table.ct == pytest.approx((0.1, 0, -0.2, 0), abs=1e-3)
    assert table.cp == pytest.approx((0.05, 0, -0.05, 0), abs=1e-3)
    assert (table.diameter_m, table.max_advance_ratio) == pytest.approx((11 * 0.0254, 0.7))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a_11x7_s.txt", STATIC, "a fit needs J from near 0"),
        ("a_125x75_1.txt", RUN, "give the diameter"),
        ("a_11x7_1.txt", RUN.replace("0.0980", "9.8"), "line 2: CT: 9.8 is far beyond"),
        ("a_11x7_1.txt", RUN.replace("J ", "V "), "no column called J or RPM"),
        ("a_11x7_1.txt", RUN.replace("0.0680", "0.9"), "not one propeller's curves"),
    ],
)
def test_bad_uiuc_files_are_refused_with_the_cause(write, name, text, message):
    with pytest.raises(InputError, match=message):
        read_uiuc([write(name, text)])


def test_a_name_that_matches_nothing_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such files"):
        matching(tmp_path / "apce_*.txt")


@pytest.mark.filterwarnings("error")
@settings(max_examples=60)
@given(st.integers(0, len(RUN)), st.integers(0, 4), st.text("0159.,-e\n x", max_size=5))
def test_a_damaged_uiuc_file_gives_numbers_or_a_message(tmp_path_factory, at, cut, junk):
    path = tmp_path_factory.getbasetemp() / "damaged_11x7_1.txt"
    path.write_text(RUN[:at] + junk + RUN[at + cut :])
    try:
        assert np.isfinite(read_uiuc([path]).ct).all()
    except InputError as error:
        assert "damaged" in str(error)


def test_a_motor_replaces_an_inherited_thrust_curve_and_its_lag(variant):
    spec = variant(f'[rotors.motor]\n{MOTOR}[pusher]\nmodel = "motor"\n[pusher.motor]\n{MOTOR}')
    assert spec.rotors.max_thrust_n is spec.rotors.torque_arm_m is None
    assert spec.rotors.lag_s == spec.pusher.lag_s == 0.02
    assert change_aircraft(spec, {"rotors.lag_s": 0.05}).rotors.motor == spec.rotors.motor
    with pytest.raises(InputError, match="max_thrust_n belongs to a thrust curve"):
        change_aircraft(spec, {"rotors.max_thrust_n": 20})


def test_a_rotors_motor_is_recovered_from_its_stand_test(variant, write):
    truth = variant(f"[rotors.motor]\n{MOTOR}ct_factor = 0.85\ncp_factor = 1.2").rotors.motor
    duties = np.linspace(0.2, 0.9, 8)
    run = on_a_stand(truth).run(duties, 24)
    rows = [f"{d},{n},24,{a}" for d, n, a in zip(duties, run.thrust_n, run.current_a, strict=True)]
    write("stand.csv", "\n".join(["throttle,thrust (N),voltage,current", *rows]))
    found = variant(f'[rotors.motor]\n{MOTOR}stand_file = "stand.csv"').rotors.motor
    assert (found.ct_factor, found.cp_factor) == pytest.approx((0.85, 1.2), rel=1e-4)
    # Given to the rotors by a later file, the test becomes a thrust curve in the motor's place.
    curve = variant('[rotors]\nstand_file = "stand.csv"', "later.toml", extends="mine.toml").rotors
    assert (curve.motor, curve.diameter_m) == (None, truth.diameter_m)
    assert curve.max_thrust_n == pytest.approx(on_a_stand(truth).run(0.82, 24).thrust_n, rel=0.02)


def test_on_a_motor_the_propeller_unloads_with_speed():
    found = show_propeller(["10x7"], {"kv": 900, "cells": 4})["motor"]
    assert found["rpm"][0] == pytest.approx(0.8 * 900 * 4 * 3.9)
    assert found["thrust_n"][-1] < 0 < found["thrust_n"][-4] < found["thrust_n"][0]
    assert found["current_a"][-1] < found["current_a"][0] / 2
    with pytest.raises(InputError, match="needs --kv, and --cells"):
        show_propeller(["10x7"], {"kv": 900})


def test_the_command(airpath):
    found = airpath("propeller", "10x7", "--json").json
    assert len(found["advance_ratio"]) == len(found["ct"]) == len(found["cp"]) > 10
