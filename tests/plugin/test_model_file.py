"""The exported file as a user edits it, well or badly."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from airpath.aircraft import load_aircraft, resolve
from airpath.ardupilot.export_native import format_model
from airpath.core.frames import ZERO
from airpath.physics.forces import Inputs, State, forces


def test_without_planar_lift_a_crosswind_hover_makes_a_false_moment(plugin):
    native, crosswind = plugin(), [(1.2, 0.1, 8, 1, *ZERO, 0, 0)]
    planar = native.run("wing", crosswind)[0, 4]
    native.keys["planar_lift"] = 0
    whole = native.run("wing", crosswind)[0, 4]
    assert whole / planar == pytest.approx((0.1**2 + 8**2 + 1) / (0.1**2 + 1))
    del native.keys["planar_lift"]
    assert native.run("wing", crosswind)[0, 4] == whole


def test_batt_curve_chooses_the_cell(plugin):
    native, charges = plugin(), [[0.2], [0.5], [1]]
    assert native.keys["battCurve"] == 1
    assert_allclose(native.run("battery", charges)[:, 0] / 6, [3.25, 3.67, 4.2])
    del native.keys["battCurve"]
    assert_allclose(native.run("battery", charges)[:, 0] / 6, [3.40, 3.74, 4.2])


def test_a_pack_of_the_users_own_is_curve_2(plugin):
    native = plugin(changes={"battery.curve": "own", "battery.cell_v": ((0, 3.0), (1, 3.6))})
    assert native.keys["battCurve"] == 2
    assert native.run("battery", [[0.5]])[0, 0] == pytest.approx(6 * 3.3)


def test_pusher_folded_cda_sets_the_drag_and_without_it_the_propeller_windmills(plugin):
    native, closed = plugin(), [(0, 22, 1)]
    native.keys["pusher_folded_cda"] = 0.002
    assert_allclose(native.run("pusher", closed)[0], (-0.5 * 1.225 * 0.002 * 22**2, 0))
    del native.keys["pusher_folded_cda"]
    windmilling = plugin(changes={"pusher.folding": False}).run("pusher", closed)
    assert windmilling[0, 0] < -0.1
    assert_allclose(native.run("pusher", closed), windmilling)


def test_editing_sim_plane_keys_is_editing_the_aircraft(plugin):
    # A surface's drag is a key of its own, which the coefficients do not move.
    no_drag = {"controls.deflection_drag": 0}
    native = plugin("terrahawk-keel", changes=no_drag)
    edits = {
        "c_lift_0": ("wing.cl0", 0.15),
        "c_lift_a": ("wing.cl_alpha", 4.1),
        "c_drag_p": ("wing.cd0", 0.04),
        "oswald": ("wing.oswald", 0.8),
        "mcoeff": ("wing.stall_sharpness", 30),
        "b": ("wing.span_m", 1.6),
        "c_m_0": ("wing.cm0", 0.01),
        "c_m_a": ("wing.cm_alpha", -0.6),
        "c_m_q": ("wing.cm_q", -3),
        "c_n_b": ("lateral.cn_beta", 0.05),
        "c_m_deltae": ("controls.cm_elevator", 0.5),
        "c_l_deltaa": ("controls.roll_aileron", 0.3),
    }
    native.keys |= {key: value for key, (_, value) in edits.items()}
    edited = resolve(load_aircraft("terrahawk-keel", dict(edits.values()) | no_drag))
    states = np.random.default_rng(6).normal((18, 0, 2, 0, 0, 0, 0, 0), 3, (300, 8))
    states[:, 3:] /= 15
    found = forces(edited, State(states[:, :3], states[:, 3:6], 1.2 / 1.225), Inputs(states[:, 6:]))
    expected = np.c_[found.wing_force_n, found.wing_moment_n_m]
    # The exported coefficients have six digits, and the forces reach 100 N.
    assert_allclose(native.run("wing", [(1.2, *s) for s in states]), expected, atol=1e-3)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "# My notes\n" + text.replace(",\n", ",  # why\n"),
        lambda text: json.dumps(json.loads(text), indent="\t", sort_keys=True),
    ],
)
def test_a_file_as_editors_save_it(plugin, save):
    native = plugin()
    done = native.start(rows=[[0.5]], text=save(format_model(native.keys)))
    assert float(done.stdout) == pytest.approx(6 * 3.67), done.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 2', '"format": 3', "line 2: format is newer than this plugin"),
        ('"format"', '"_format"', "export sitl --patched"),
        ('"mass": 3', '"mass": -3', "line 4: mass must be a number from"),
        ('"mass": 3.034', '"mass": 1e999', "line 4: mass must be a number from"),
        ('"mass": 3.034', '"mass": "3"', "line 4: mass must be a number from"),
        ('"mass": 3.034', '"mass": 3,034', "line 4: expected a key"),
        ('"mass": 3.034,', '"mass": 3.034', "line 5: expected a comma"),
        ('"mass"', '"mass": 1, "mass"', "mass is given twice"),
        ('"mass"', '"_mass"', "needs the key mass"),
        ('"planar_lift"', '"planar_lfit"', "planar_lfit is not a key that the plugin reads"),
        ('"battCurve": 1', '"battCurve": 2', "battCurve must be a number from 0 to 1"),
        ('"channel": 1,', '"channel": 33,', "channel must be a number from 1 to 32"),
        ('"ixz_kg_m2": 0.0', '"ixz_kg_m2": 1', "ixz_kg_m2 is too large"),
        ('"x": [-0.01,', '"x": [9,', "must have x in rising order"),
        ('"drive": 0', '"drive": 2', "drive must be a number from 0 to 1"),
        ('"battery": 0', '"battery": 1', "battery must be a number from 0 to 0"),
        ('"kind": "Thrust', '"kind": "Thurst', "kind must be a word such as"),
        ('"moment_inertia": [', '"moment_inertia": ["1", ', "must be a list of 3 values"),
        ('"mass": 3.034', '"mass": ' + "[" * 9999, "nested too deeply"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_file_names_the_line_and_the_cause(plugin, old, new, message):
    native = plugin()
    done = native.start(text=format_model(native.keys).replace(old, new, 1))
    assert done.returncode == 2
    assert done.stderr.startswith(f"{native.path}, line ")
    assert message in done.stderr


def test_a_damaged_file_loads_or_is_refused_and_never_crashes(plugin):
    native = plugin()
    text = format_model(native.keys)

    @settings(max_examples=25)
    @given(st.integers(0, 6000), st.integers(0, 40), st.text('{}[]",:#\\-0e.\n\0é', max_size=4))
    def damage(start, length, junk):
        done = native.start(text=text[:start] + junk + text[start + length :])
        assert done.returncode in (0, 2), done.stderr

    damage()
