from math import cos, degrees, pi, radians, sin

import pytest

from airpath.aircraft import load_aircraft, resolve
from airpath.aircraft.load import change_aircraft
from airpath.aircraft.wing import about_cg
from airpath.core.errors import InputError
from airpath.predict import trim
from airpath.predict.modes import linear_modes, state_matrix
from probes import aero_loads

CL = [[-4, -0.2], [0, 0.1], [4, 0.4], [8, 0.7], [12, 0.9], [16, 0.95], [20, 0.9], [26, 0.8]]
CD = [[-4, 0.028], [0, 0.025], [4, 0.034], [8, 0.055], [16, 0.16], [26, 0.36]]
CM = [[-4, 0.03], [0, 0.0], [8, -0.06], [12, -0.07], [16, -0.02]]
TABLES = f"[wing]\ncl_table = {CL}\ncd_table = {CD}\ncm_table = {CM}\n"
DROP = {"wing.wing_drop": True}


def loads(model, alpha_deg, rates=(0, 0, 0), deflections=()):
    velocity = (20 * cos(radians(alpha_deg)), 0, 20 * sin(radians(alpha_deg)))
    return aero_loads(model, 1.225, velocity, rates, deflections)


def test_lines_and_polar_are_recovered_from_vspaero_points(variant, write):
    rows = ["   Beta     Mach      AoA     CLtot      CDo    CDtot    CMytot"]
    for beta, alpha in [(0, a) for a in range(-6, 15, 2)] + [(5, 2)]:
        line = 0.12 + 4.1 * radians(alpha)
        cl, cd = min(line, 0.75) - beta, 0.02 + line**2 / (pi * 0.8 * 1.4**2 / 0.274)
        rows.append(
            f"  {beta}   0.06   {alpha}   {cl}   0.01   {cd}   {0.01 - 0.5 * radians(alpha)}"
        )
    write("wing.polar", "\n".join(rows))
    wing = variant('[wing]\npoints_file = "wing.polar"').wing
    found = (wing.cl0, wing.cl_alpha, wing.cm0, wing.cm_alpha, wing.cd0, wing.oswald)
    assert found == pytest.approx((0.12, 4.1, 0.01, -0.5, 0.02, 0.8))
    assert wing.cl_departure is None


def test_derivatives_move_as_a_rigid_body_says():
    """Forces about the old CG, carried to a point 30 mm aft, against those of the moved model."""
    spec = load_aircraft(changes={"body.pod_cda_m2": 0, "wing.cd0": 0, "wing.oswald": 2})
    here, aft = resolve(spec), resolve(change_aircraft(spec, {"mass.cg_station_m": 0.298}))
    q, elevons = 0.3, (0.05, 0.05)
    force, moment = aero_loads(here, 1.225, (20, 0, 0.4 - q * 0.03), (0, q, 0), elevons)
    moved_force, moved_moment = aero_loads(aft, 1.225, (20, 0, 0.4), (0, q, 0), elevons)
    # Moving derivatives takes lift for the normal force, which holds to the angle squared.
    assert moved_force[2] == pytest.approx(force[2], rel=2e-3)
    assert moved_moment[1] == pytest.approx(moment[1] - 0.03 * force[2], rel=2e-3)
    assert about_cg(spec)[0] == spec.wing


def test_the_stall_is_pinned_to_a_clmax_or_a_speed(variant):
    # The bundled 14.68 deg was worked out separately for this CLmax.
    assert variant("[wing.stall]\ncl_max = 0.632").wing.stall_alpha_deg == pytest.approx(
        14.68, abs=0.02
    )
    spec = variant("[wing.stall]\neas_m_s = 15\nmass_kg = 2.5")
    assert trim.stall(resolve(spec)).eas_m_s == pytest.approx(15 * (3.034 / 2.5) ** 0.5, abs=0.01)


def test_tables_are_flown_as_given(variant):
    model = resolve(variant(TABLES))
    half = model.wing.halves[0]
    for table, points in ((half.lift, CL), (half.drag, CD), (half.pitch, CM)):
        assert [[a, pytest.approx(table.at(radians(a)))] for a, _ in points] == points
        for (end_deg, value), past_deg in ((points[0], -0.2), (points[-1], 0.2)):
            # The lift line itself changes by 0.015 in that angle.
            assert table.at(radians(end_deg + past_deg)) == pytest.approx(value, abs=0.02)
    assert degrees(trim.stall(model).alpha_rad) == pytest.approx(16)
    assert loads(model, 15)[1][1] > loads(model, 12)[1][1], "the pitch break"


def test_a_tables_moment_follows_the_cg_by_its_own_lift(variant):
    half = resolve(variant(TABLES + "[mass]\ncg_station_m = 0.29036")).wing.halves[0]
    assert half.pitch.at(radians(16)) == pytest.approx(-0.02 + 0.1 * 0.95)


def test_a_change_to_a_line_moves_its_table(variant):
    spec = variant(TABLES)
    half = resolve(change_aircraft(spec, {"wing.cd0": spec.wing.cd0 + 0.01})).wing.halves[0]
    assert half.drag.at(radians(16)) == pytest.approx(0.17)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[wing.stall]\ncl_max = 3", "needs a trimmed CLmax of 3.00"),
        ("[wing.stall]\neas_m_s = 15", "needs mass_kg"),
        (TABLES + "[wing.stall]\ncl_max = 0.7", "stall_alpha_deg is worked out from wing.stall"),
        (TABLES + "cl0 = 0.3", "wing.cl0 is worked out from wing.cl_table"),
        (TABLES + "fit_deg = [1, 2]", "needs two angles from 1 to 2 deg"),
        ("[wing]\ncl_table = [[0, 0.5], [5, 0.1]]", "lift does not grow"),
        ("[wing]\ncl_table = [[5, 0.5], [0, 0.1]]", "line 3: wing.cl_table: .* must rise"),
    ],
)
def test_a_mistake_is_named(variant, text, message):
    with pytest.raises(InputError, match=message):
        variant(text)


def test_wing_drop_leaves_cruise_damping_as_the_file_gives_it():
    plain, dropping = (state_matrix(resolve(load_aircraft(changes=c)), 22) for c in ({}, DROP))
    # The two differ only in the step over which they read the tables' slope.
    assert dropping == pytest.approx(plain, rel=0.02, abs=1e-6)


def test_a_stalled_wing_autorotates_only_with_wing_drop():
    plain, dropping = resolve(load_aircraft()), resolve(load_aircraft(changes=DROP))
    assert loads(plain, 15, (0.3, 0, 0))[1][0] < 0 < loads(dropping, 15, (0.3, 0, 0))[1][0]


@pytest.mark.parametrize(("tables", "stalled_deg"), [("[wing]\n", 14.7), (TABLES, 22)])
def test_the_half_that_stalls_first_drops(variant, tables, stalled_deg):
    model = resolve(variant(tables + "stall_asymmetry_deg = 1"))
    assert loads(model, stalled_deg)[1][0] < -0.5
    assert loads(model, 3)[1][0] == pytest.approx(0, abs=0.001)


@pytest.mark.parametrize("name", ["terrahawk-c24b-w78", "quadplane", "plane"])
def test_a_stable_aircraft_turns_nose_first_from_any_angle(name):
    model = resolve(load_aircraft(name))
    for alpha_deg in range(25, 180, 7):
        assert loads(model, alpha_deg)[1][1] < 0 < loads(model, -alpha_deg)[1][1]
    # A plate's force acts at its middle when broadside, and at its leading quarter tail first.
    spec, _ = about_cg(load_aircraft(name))
    bare = resolve(load_aircraft(name, {"body.pod_cda_m2": 0}))
    for alpha_deg, chords in ((90, 0.25), (175, 0.5)):
        force, moment = loads(bare, alpha_deg)
        expected = chords - spec.cm_alpha / spec.cl_alpha
        # The polar's own drag acts at the CG, and is a fifth of the force when broadside.
        assert moment[1] / force[2] / spec.chord_m == pytest.approx(expected, rel=0.2)


def test_deflection_costs_drag_beyond_what_trim_takes():
    model, free = (
        resolve(load_aircraft("quadplane", changes))
        for changes in ({}, {"controls.deflection_drag": 0})
    )
    extra_n = (
        loads(free, 0, deflections=(0.4, 0, 0))[0] - loads(model, 0, deflections=(0.4, 0, 0))[0]
    )
    assert extra_n == pytest.approx([245 * 0.59 * 0.15 * 0.22 / 0.35 * 0.4**2, 0, 0])
    for eas_m_s in (14, 19, 26):
        assert trim.balance(model, eas_m_s) == pytest.approx(trim.balance(free, eas_m_s))


def test_the_w78s_modes_match_those_worked_out_separately():
    modes = {mode.name: mode for mode in linear_modes(resolve(load_aircraft()), 22)}
    # Each tolerance is one unit in the separate figure's last digit.
    for name, frequency_rad_s, damping in (("short period", 9.3, 0.33), ("Dutch roll", 4.7, 0.11)):
        assert modes[name].frequency_rad_s == pytest.approx(frequency_rad_s, abs=0.1)
        assert modes[name].damping == pytest.approx(damping, abs=0.01)
    assert modes["roll"].time_constant_s == pytest.approx(0.04, abs=0.01)
    assert modes["spiral"].doubling_s == pytest.approx(10, abs=1)
