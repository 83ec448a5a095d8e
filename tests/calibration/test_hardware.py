"""The example's flight as hardware would have logged it. The aircraft that flew is the answer."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import hardware
from airpath.aircraft import load_aircraft, resolve
from airpath.calibration.calibrate import calibrate
from airpath.calibration.compare import compare
from airpath.calibration.preparation import prepared
from airpath.calibration.unknowns import DEFAULT, unknowns_of
from airpath.calibration.windows import cut_windows
from airpath.core.assets import asset
from airpath.logs import read_log
from airpath.logs.table import ACCELERATIONS
from hardware import Traits

FLOWN_FILE = asset("sim", "logs", "_example-aircraft.toml")
FLOWN = load_aircraft(FLOWN_FILE)
EXAMPLE = hardware.read(asset("sim", "logs", "example.bin").read_bytes())
# Each of these is recorded in the log, so a reader can undo it.
RECORDED = {
    "board trim": {"trim_deg": (1.0, -1.5), "orientation": 4},
    "two batteries": {"batteries": "split"},
    "each motor's own range": {"motor_pwm_us": (1100, 1900), "pwm_by_channel": True},
    "other ranges": {"motor_pwm_us": (1050, 1940), "throttle_pwm_us": (1100, 1900)},
    "a second airspeed sensor": {"second_pitot": True},
}


@pytest.fixture(scope="module")
def logged(tmp_path_factory):
    def read(traits, convert=hardware.write):
        path = tmp_path_factory.mktemp("log") / "flight"
        log = traits if isinstance(traits, hardware.Log) else hardware.with_traits(EXAMPLE, traits)
        path.write_bytes(convert(log))
        return read_log(path)

    return read


@pytest.fixture(scope="module")
def simulated():
    log = read_log("example")
    return log, compare(log, FLOWN_FILE), calibrate([log])


def misses(log, aircraft=FLOWN_FILE):
    return [(x.name, x.where) for x in compare(log, aircraft).figures if x.verdict == "miss"]


def uncovered(calibration):
    truths = {name: unknowns_of(FLOWN)[name].start(FLOWN) for name in calibration.values}
    found = (v for v in calibration.values.values() if v.value is not None)
    return [v.name for v in found if not v.low < truths[v.name] < v.high]


def test_the_tool_is_seeded_and_leaves_no_sign_of_sitl(logged):
    first, again, other = (
        hardware.write(hardware.with_traits(EXAMPLE, Traits.drawn(n))) for n in (1, 1, 2)
    )
    assert first == again != other
    assert not logged(Traits()).simulated


@pytest.mark.parametrize("trait", RECORDED)
def test_what_the_log_records_is_undone(logged, simulated, trait):
    log, plain = logged(Traits(**RECORDED[trait])), simulated[0]
    # A pulse is a whole number of microseconds, and the hover's view is read as the EKF's angles.
    limits = dict.fromkeys(
        (*ACCELERATIONS, "current_a", "voltage_v", "ias_m_s", "airspeed_ratio"), 1e-3
    )
    limits |= {"throttle": 1e-3, "pitch_deg": 0.4, "roll_deg": 0.4}
    for name, limit in limits.items():
        assert (
            np.nanmax(np.abs(getattr(log.signals, name) - getattr(plain.signals, name))) < limit
        ), name
    assert np.nanmax(np.abs(np.subtract(log.rotor_duties, plain.rotor_duties))) < 1e-3


@pytest.mark.parametrize(
    "traits",
    [
        Traits(),
        Traits(true_ratio=True, **{k: v for each in RECORDED.values() for k, v in each.items()}),
    ],
    ids=["only without SITL's records", "with a true ratio and all that is recorded"],
)
def test_a_real_log_gets_the_simulated_ones_answer(logged, simulated, traits):
    log, (_, compared, fitted) = logged(traits), simulated
    figures = compare(log, FLOWN_FILE).figures
    assert compared.passed and [x.verdict for x in figures] == [x.verdict for x in compared.figures]
    values = calibrate([log]).values
    assert tuple(values) == DEFAULT
    for name, same in fitted.values.items():
        assert (values[name].low, values[name].high) == approx((same.low, same.high), rel=0.005), (
            name
        )


def test_hardwares_errors_give_no_miss_and_are_within_the_intervals(logged):
    log = logged(Traits.drawn(0))
    assert misses(log) == []
    fitted = calibrate([log])
    assert tuple(fitted.values) == DEFAULT and uncovered(fitted) == []
    # They must not hide what is really wrong with the file.
    assert {"hover_throttle", "elevon", "resistance"} <= {
        name for name, _ in misses(log, "terrahawk-c24b-w78")
    }


def test_an_accelerometers_bias_is_taken_out(logged, simulated):
    def felt(log):
        windows, _ = prepared(cut_windows(log), FLOWN, resolve(FLOWN))
        rows = windows.rows[windows.on_wing | windows.on_rotors]
        return windows.log.signals.vectors(ACCELERATIONS)[rows]

    # Taken as it reads, this is 40 % of the zero-lift drag and 3 % of the thrust.
    biased = logged(Traits(accel_bias_m_s2=(0.3, 0, 0.3)))
    assert np.abs(felt(biased) - felt(simulated[0])).max() < 0.01


def test_a_real_pitot_error_is_still_found(logged):
    pitot = calibrate([logged(Traits(true_ratio=True, airspeed_scale=1.08))]).values["pitot"]
    assert 1.03 < pitot.low < 1.08 < pitot.high


def test_a_resting_voltage_is_not_taken_for_weak_rotors(logged):
    log = logged(Traits(), lambda log: hardware.as_tlog(log, resting_voltage=True, params_from=190))
    fitted = calibrate([log])
    assert uncovered(fitted) == [] and fitted.values["resistance"].value is None
    assert any("BATT_OPTIONS" in warning for warning in fitted.warnings)
    assert misses(log) == []


def test_separate_batteries_are_not_fitted_as_one(logged):
    source = hardware.with_traits(EXAMPLE, Traits(batteries="split"))
    monitors = source["BAT"]
    # Each battery is at rest while the other works.
    monitors["Volt"] = np.where(monitors["Curr"] > 0, monitors["Volt"], 25.0)
    fitted = calibrate([logged(source)])
    assert (
        uncovered(fitted) == []
        and fitted.values["drag"].value
        and fitted.values["rotor_thrust"].value
    )
    assert (fitted.values["resistance"].value, fitted.values["capacity"].value) == (None, None)


@pytest.mark.parametrize(
    ("learning_s", "last", "verdict"),
    [(3, 0.35, "unclear"), (3, 0.41, "unclear"), (50, 0.35, "miss"), (50, 0.41, "ok")],
)
def test_a_learned_hover_throttle_counts_only_once_it_has_settled(
    simulated, learning_s, last, verdict
):
    """The aircraft hovers at 0.41."""
    log = simulated[0]
    learned = np.interp(log.signals.time_s, [30, 30 + learning_s], [0.3, last])
    # Without the wing's legs, which take most of the time.
    signals = {name: values[:1000] for name, values in vars(log.signals).items()}
    short = replace(
        log,
        signals=replace(log.signals, **signals | {"learned_hover_throttle": learned[:1000]}),
        rotor_duties=[duty[:1000] for duty in log.rotor_duties],
    )
    figures = {item.name: item for item in compare(short, FLOWN_FILE).figures}
    assert figures["learned_hover_throttle"].verdict == verdict


def as_csv(log, path, names):
    columns = {name: getattr(log.signals, name) for name in names if name != "v_down_m_s"}
    columns |= {"v_down_m_s": -log.signals.climb_m_s} if "v_down_m_s" in names else {}
    table = np.transpose(list(columns.values()))[::2]
    np.savetxt(path, table, "%.6g", ",", header=",".join(columns), comments="")
    return read_log(path)


def test_a_csv_calibrates_like_the_log_that_it_came_from(simulated, tmp_path):
    names = "time_s height_m v_north_m_s v_east_m_s v_down_m_s roll_deg pitch_deg yaw_deg ias_m_s"
    names += " density_kg_m3 throttle hover_throttle voltage_v current_a"
    log = as_csv(simulated[0], tmp_path / "flight.csv", names.split())
    fitted = calibrate([log])
    assert misses(log) == [] and uncovered(fitted) == []
    assert [name for name, found in fitted.values.items() if found.value is None] == ["cg"]


def test_position_voltage_and_current_give_the_power_and_the_battery(simulated, tmp_path):
    names = ("time_s", "north_m", "east_m", "height_m", "density_kg_m3", "voltage_v", "current_a")
    log = as_csv(simulated[0], tmp_path / "flight.csv", names)
    assert misses(log) == []
    fitted = calibrate([log])
    assert {"drag", "rotor_power", "resistance"} <= {
        v.name for v in fitted.values.values() if v.value
    }
    # Weak rotors show only as more power: 8 % less thrust takes 13 % more.
    assert fitted.values["rotor_thrust"].value is None and uncovered(fitted) == ["rotor_power"]
    assert fitted.values["rotor_power"].value == approx(0.92**-1.5, rel=0.03)
