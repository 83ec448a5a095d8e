"""Propulsion from thrust stands, APC files and cell curves."""

from math import pi, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airpath.aircraft import load_aircraft, resolve
from airpath.aircraft.builders.cell import read_cell
from airpath.aircraft.builders.polar import read_points
from airpath.aircraft.builders.propeller import read_apc, typical_propeller
from airpath.aircraft.builders.stand import fit_rotor, read_stand
from airpath.core.errors import InputError
from airpath.predict.review import review
from probes import thrust_and_current

DUTIES = np.linspace(0, 0.8, 9)
STAND = (
    "throttle (%),thrust (N),voltage (V),current (A)\n0,0,24,0\n30,3,24,2\n50,8,24,7\n70,15,24,17\n"
)


def stand_text(run, header="ESC signal (µs),Thrust (gf),Voltage (V),Current (A)"):
    """A test on a sagging supply, of something that gives thrust and power by effective volts."""
    rows = [header]
    for duty in DUTIES:
        pack_v = 25 - 2 * duty
        thrust_n, power_w = run(duty * pack_v)
        rows.append(f"{1000 + 1000 * duty},{thrust_n / 0.00980665},{pack_v},{power_w / pack_v}")
    return "\n".join(rows)


def apc_text():
    """An 11 inch propeller whose Ct is 0.1 - 0.1 J^2 at 6000 rpm, and twice that at 9000."""
    lines = ["  11x7   (11x7.dat)", "  J=V/nD (advance ratio)"]
    for rpm, scale in ((6000, 1), (9000, 2)):
        lines += ["", f"  PROP RPM =   {rpm}", "  V  J  Pe  Ct  Cp  PWR", " (mph) (Adv Ratio)"]
        for j in np.linspace(0, 1, 11):
            mph = j * rpm / 60 * 11 * 0.0254 / 0.44704
            lines.append(f"  {mph:.1f}  {j:.2f}  0.5  {scale * (0.1 - 0.1 * j * j):.4f}  0.05  1")
        lines += ["  90.0  1.10-NaN  -NaN  -NaN", "  95.0  1.20"]
    return "\n".join(lines)


def test_a_rotor_is_recovered_from_its_stand_test(variant, write):
    def rotor(volts):
        x = max(0, (volts / 23.4 - 0.12) / (0.82 - 0.12))
        share = 0.3 * x + 0.7 * x * x
        return 20 * share, 600 * share**1.4

    write("stand.csv", stand_text(rotor))
    spec = variant('[rotors]\nstand_file = "stand.csv"')
    ideal_w = 20**1.5 / sqrt(2 * 1.225 * pi * 0.2032**2 / 4)
    found = (
        spec.rotors.max_thrust_n,
        spec.rotors.expo,
        spec.rotors.spin_min,
        spec.rotors.figure_of_merit,
    )
    assert found == pytest.approx((20, 0.7, 0.12, ideal_w / 600))
    lift = resolve(spec).lift
    flown = (lift.thrust_n.at(12), 12 * lift.motor_current_a.at(12))
    assert flown == pytest.approx(rotor(12), rel=1e-3)  # The model's table has 129 knots.


@pytest.mark.parametrize(
    ("model", "truth"),
    [
        ("table", {"ct_factor": 0.9, "cp_factor": 1.2}),
        ("momentum", {"static_thrust_n": 30, "current_a": 40}),
    ],
)
def test_a_pusher_is_recovered_from_its_stand_test(variant, write, model, truth):
    changes = {f"pusher.{model}.{key}": value for key, value in truth.items()}
    pusher = resolve(load_aircraft(changes=changes | {"pusher.model": model}))

    def run(volts, pusher=pusher):
        thrust_n, current_a = thrust_and_current(pusher, volts, 0)
        return -thrust_n, volts * current_a

    write("stand.csv", stand_text(run))
    spec = variant(f'[pusher]\nmodel = "{model}"\n[pusher.{model}]\nstand_file = "stand.csv"')
    assert run(22, resolve(spec)) == pytest.approx(run(22), rel=2e-3)  # Two grids' error.


def test_a_linear_pusher_is_fitted_and_flown_as_one(variant, write):
    write("stand.csv", stand_text(lambda volts: (1.5 * volts, 20 * volts)))
    table = '[pusher.momentum]\nstand_file = "stand.csv"\nexponent = 1'
    pusher = resolve(variant(f'[pusher]\nmodel = "momentum"\n{table}'))
    for volts in (5, 12, 20):
        assert thrust_and_current(pusher, volts, 0) == pytest.approx((1.5 * volts, 20))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffMy test\r\n\r\nTHROTTLE;Thrust [N];Voltage;Current\r\n"
        "0,3;3;24;2\r\n0,5;8;24;7\r\n0,7;15;24;17\r\n",
        "# bench\npwm\tthrust_n\tvoltage_v\tcurrent_ma\n"
        "1300\t3\t24\t2000\n1500\t8\t24\t7000\n1700\t15\t24\t17000",
        "Time (s),ESC (µs),Thrust (N),Voltage (V),Current (A)\n"
        "1,1300,3,24,2\n2,1500,8,24,7\n3,1700,15,24,17",
        "current  voltage  thrust_N  throttle\n17  24  15  70\n2  24  3  30\n7  24  8  50\n",
    ],
)
def test_a_stand_file_reads_the_same_however_it_is_saved(write, text):
    clean, saved = read_stand(write("clean.csv", STAND)), read_stand(write("saved.csv", text))
    assert np.array(saved[:3]) == pytest.approx(np.array(clean[:3]))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("thrust (N)", "thrust", "thrust: no unit is given"),
        ("thrust (N)", "thrust (kg)", "more than an ideal"),
        ("current (A)", "load", "line 1: no column called current"),
        ("50,8,24,7", "50,8,24,x", "line 4: current: 'x' is not a number"),
        ("50,8,24,7", "150,8,24,7", "line 4: throttle: 150 is not a throttle"),
        ("50,8,24,7", "50,8,0,7", "line 4: voltage: 0 is no voltage"),
        ("50,8,24,7\n", "", "three or more throttle settings"),
        ("30,3,", "30,14,", "misses the thrust"),
    ],
)
def test_a_bad_stand_file_is_refused_with_its_cause(variant, write, old, new, message):
    write("stand.csv", STAND.replace(old, new))
    with pytest.raises(InputError, match=f"stand.csv.*{message}"):
        variant('[rotors]\nstand_file = "stand.csv"')


def test_an_apc_file_gives_the_block_nearest_to_cruise(variant, write):
    write("prop.dat", apc_text())
    for setting, ct0 in (("", 0.2), ("apc_rpm = 5000", 0.1)):
        table = variant(f'[pusher.table]\napc_file = "prop.dat"\n{setting}').pusher.table
        assert table.ct == pytest.approx((ct0, 0, -ct0, 0), abs=1e-9)
        assert (table.diameter_m, table.max_advance_ratio) == pytest.approx((11 * 0.0254, 1))


@pytest.mark.parametrize(
    ("title", "error"), [("4.1x4.1E", 1e-9), ("My propeller", 2e-3), ("4x4", 2e-3)]
)
def test_an_apc_diameter_is_not_rounded(write, title, error):
    rows = (f"{j * 300 * 4.1 * 0.0254 / 0.44704:.1f} {j:.2f} 0.5 0.1 0.05" for j in DUTIES)
    path = write("prop.dat", "\n".join([title, "PROP RPM = 18000", *rows]))
    assert read_apc(path, 18000).diameter_m == pytest.approx(4.1 * 0.0254, rel=error)


def test_a_bad_apc_file_is_refused_with_its_cause(write):
    with pytest.raises(InputError, match=r"line 7: Ct '0\.1o' is not a number"):
        read_apc(write("prop.dat", apc_text().replace("0.1000", "0.1o")), 6000)
    with pytest.raises(InputError, match="not an APC performance file"):
        read_apc(write("prop.dat", STAND), 6000)


@pytest.mark.parametrize(
    "text",
    [
        "charge,voltage\n0,3.0\n0.5,3.7\n1,4.2\n",
        "SoC (%);Voltage (V)\n100;25,2\n50;22,2\n0;18\n",
        "Capacity (mAh),Voltage (mV)\n0,4200\n2500,3700\n5000,3000\n",
    ],
)
def test_a_cell_curve_by_charge_or_by_capacity_used(variant, write, text):
    write("cell.csv", text)
    resting_v = resolve(variant('[battery]\ncell_file = "cell.csv"')).battery.resting_v
    assert [resting_v.at(charge) for charge in (0, 0.25, 1)] == pytest.approx([18, 20.1, 25.2])


def test_a_cell_curve_that_runs_backwards_is_refused(write):
    with pytest.raises(InputError, match="higher when full"):
        read_cell(write("cell.csv", "charge,voltage\n0,4.2\n1,3\n"), 6)


READERS = [
    (STAND, lambda path: fit_rotor(read_stand(path), 0.25, 0.95)),
    (apc_text()[:700], lambda path: read_apc(path, 6000).ct),
    ("charge,voltage\n0,3.0\n0.5,3.7\n1,4.2\n", lambda path: read_cell(path, 6)),
    ("alpha,CL,Cm\n0,0.1,0\n5,0.5,-0.04\n", lambda path: list(read_points(path).values())),
]


@pytest.mark.filterwarnings("error")
@settings(max_examples=200)
@given(
    st.sampled_from(READERS),
    st.floats(0, 1),
    st.integers(0, 4),
    st.text("0159.,-e\n x", max_size=5),
)
def test_a_damaged_file_gives_finite_numbers_or_a_message(tmp_path_factory, reader, at, cut, junk):
    text, read = reader
    start, path = int(at * len(text)), tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_text(text[:start] + junk + text[start + cut :])
    try:
        assert np.isfinite(read(path)).all()
    except InputError as error:
        assert str(error)


def test_apcs_own_files(public_data):
    bundled = load_aircraft().pusher.table
    ten = read_apc(public_data / "props" / "PER3_10x7E.dat", 5000)
    eight = read_apc(public_data / "props" / "PER3_8x45MR.dat", 9000)
    assert (ten.diameter_m, eight.diameter_m) == pytest.approx((0.254, 0.2032))
    j = np.linspace(0, 0.92, 9)
    # The TerraHawk's cubics were fitted separately; 0.001 is under 1 % of static Ct.
    assert np.polyval(ten.ct[::-1], j) == pytest.approx(np.polyval(bundled.ct[::-1], j), abs=0.001)
    # The rule of thumb never saw this propeller. The docs give it 15 %.
    guess = typical_propeller("8x4.5")
    assert (guess.ct[0], guess.cp[0]) == pytest.approx((eight.ct[0], eight.cp[0]), rel=0.15)


def test_a_real_rcbenchmark_file(public_data, variant):
    spec = variant(f'[rotors]\nstand_file = "{public_data}/props/rcbenchmark_steps.csv"')
    model = resolve(spec)
    # Its last step: 971 gf and 14.66 A at 1450 us on 23.73 V. Its steps scatter by about 4 %.
    volts = 0.45 * 23.73
    flown = (model.lift.thrust_n.at(volts), 0.45 * model.lift.motor_current_a.at(volts))
    assert flown == pytest.approx((9.52, 14.66), rel=0.04)
    assert any("extrapolated" in warning for warning in review(spec, model))
