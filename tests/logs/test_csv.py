"""Tables with the column names of `truth.csv`."""

import gzip
import lzma

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import scripted_log as script
from airpath.core.errors import InputError
from airpath.logs import csv_log, measure, read_log
from airpath.logs import read as reading

FLIGHT = script.flight(2)
TRAVELLED = {
    axis: np.cumsum(FLIGHT[speed]) / 2 for axis, speed in (("north_m", "vn"), ("east_m", "ve"))
}
COLUMNS = {
    "time_s": FLIGHT["t"],
    **TRAVELLED,
    "height_m": FLIGHT["height"],
    "v_north_m_s": FLIGHT["vn"],
    "v_east_m_s": FLIGHT["ve"],
    "v_down_m_s": -FLIGHT["climb"],
    **{f"{name}_deg": FLIGHT[name] for name in ("roll", "pitch", "yaw")},
    "ias_m_s": FLIGHT["ias"],
    "density_kg_m3": script.DENSITY + 0 * FLIGHT["t"],
    "throttle": FLIGHT["throttle"],
    "hover_throttle": FLIGHT["lift"],
    "voltage_v": FLIGHT["volts"],
    "current_a": FLIGHT["amps"],
}
LEAST = ("time_s", "north_m", "east_m", "height_m", "voltage_v", "current_a")


def table(names=COLUMNS, **changed):
    columns = {name: COLUMNS[name] for name in names} | changed
    rows = (
        ",".join(f"{x:.12g}".replace("nan", "") for x in row)
        for row in zip(*columns.values(), strict=True)
    )
    return "\n".join([",".join(columns), *rows, ""]).encode()


def assert_scripted(measured):
    assert [period.name for period in measured.phases] == [name for name, _ in script.PHASES]
    assert (measured.hover.current_a, measured.cruise.current_a) == approx((30, 8))
    assert measured.cruise.tas_m_s == approx(script.TAS, abs=0.1)


FORMS = {
    "plain": table(),
    "unknown columns, in any order": table(
        reversed(COLUMNS), lift_duty=FLIGHT["t"], rssi=FLIGHT["t"]
    ),
    "from a spreadsheet": b"\xef\xbb\xbfMy flight\r\n\r\n"
    + table().replace(b",", b";").replace(b".", b",").replace(b"\n", b"\r\n"),
    "headings with their units": table().replace(b"height_m", b"Height_m (m)"),
    "Unix time": table(time_s=FLIGHT["t"] + 1.7e9),
    "a column that is logged slowly": table(
        height_m=np.where(FLIGHT["t"] % 1, np.nan, FLIGHT["height"])
    ),
    "marks of lost samples": table(current_a=np.where(FLIGHT["t"] % 9, FLIGHT["amps"], -9999)),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_gives_the_scripted_flight(read, form):
    # With no run beside it, even this name is just a table.
    log = read(FORMS[form], "truth.csv")
    measured = measure(log)
    assert_scripted(measured)
    assert (log.kind, log.signals.time_s[0]) == ("csv", 0)
    assert (measured.hover.throttle, measured.cruise.throttle) == approx((0.36, 0.6))
    assert measured.cruise.pitch_deg == approx(script.PITCH_DEG)


def test_position_voltage_and_current_give_phases_energy_and_wind(airpath, tmp_path):
    (tmp_path / "least.csv").write_bytes(table(LEAST))
    result = airpath("log", "least.csv", "--temperature", 30, "--json").json
    on_wing = [p for p in result["phases"] if p["flight"] and not p["on_rotors"]]
    assert (on_wing[0]["start_s"], on_wing[-1]["end_s"]) == approx((55, 147), abs=1.5)
    assert (result["hover"]["current_a"], result["cruise"]["current_a"]) == approx((30, 8))
    assert result["energy_wh"] == approx((FLIGHT["volts"] * FLIGHT["amps"]).sum() / 7200, rel=0.01)
    assert result["wind"]["speed_m_s"] == approx(abs(script.WIND), abs=0.2)
    assert result["hover"]["density_kg_m3"] == approx(101_325 / (287.053 * 303.15), rel=1e-4)


def test_a_multirotor_is_not_given_a_wing_for_flying_fast(read):
    amps = np.where(np.hypot(FLIGHT["vn"], FLIGHT["ve"]) > 9, 25, 30) * (FLIGHT["amps"] > 0)
    log = read(table(LEAST, current_a=amps))
    assert log.vehicle == "copter"
    assert all(period.on_rotors for period in measure(log).phases if period.flight)


def test_rates_and_controls_keep_the_tables_own_rate(read):
    time_s = np.arange(500) / 100
    wave = np.sin(40 * time_s)
    rates = dict.fromkeys(("p_deg_s", "q_deg_s", "r_deg_s"), wave)
    fast = read(table([], time_s=time_s, aileron_deg=wave, **rates)).full_rate
    assert fast.rates_deg_s.values[:, 0] == approx(wave) == fast.commands["aileron_deg"].values


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"time_s,height_m\n", "fewer than two rows"),
        (table(time_s=-FLIGHT["t"]), "time_s goes back from -0 to -0.5"),
        (table(time_s=1000 * FLIGHT["t"]), "steps by 500.*is it in seconds"),
        (table(time_s=np.r_[FLIGHT["t"][:-1], 1e300]), "longer than the limit of 48 h"),
        (table(throttle=100 * FLIGHT["throttle"]), "throttle are outside .* another unit"),
        (table(voltage_v=1000 * FLIGHT["volts"]), "voltage_v are outside .* another unit"),
        (table().replace(b"height_m", b"height_m (ft)"), "height_m is marked 'ft'"),
        (table().replace(b"time_s", b"timestamp"), "no column called time_s"),
        (table().replace(b"\n1,", b"\n1,one,"), "line 4"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_table_that_would_be_misread_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content, "flight.csv")


def test_sizes_are_limited(read, monkeypatch):
    monkeypatch.setattr(csv_log, "MAX_CSV_BYTES", 2**14)
    monkeypatch.setattr(reading, "MAX_UNPACKED_BYTES", 2**14)
    with pytest.raises(InputError, match="larger than the limit"):
        read(table())
    with pytest.raises(InputError, match="unpacks to over"):
        read(gzip.compress(table()), "flight.csv.gz")


def test_a_packed_log_is_read_and_errors_name_it(read):
    packed = lzma.compress(table(), preset=0)
    log = read(packed, "flight.csv.xz")
    assert_scripted(measure(log))
    assert log.path.suffix == ".xz"
    for content in (packed[:-50], b"junk", lzma.compress(b"junk")):
        with pytest.raises(InputError, match=r"flight\.csv\.xz: "):
            read(content, "flight.csv.xz")


@pytest.mark.filterwarnings("error")
@settings(max_examples=40)
@given(st.sets(st.sampled_from(list(COLUMNS)[1:])))
def test_any_columns_give_what_they_can_and_nothing_wrong(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "some.csv"
    path.write_bytes(table(["time_s", *sorted(names)]))
    measured = measure(read_log(path))
    if names & {"height_m", "v_down_m_s"} and "hover_throttle" in names:
        assert measured.hover.throttle == approx(script.HOVER_THROTTLE)
    assert measured.cruise.pitch_deg in (None, approx(script.PITCH_DEG))
    assert measured.cruise.current_a in (None, approx(script.CRUISE_A))


@pytest.mark.filterwarnings("error")
@settings(max_examples=50)
@given(
    st.lists(
        st.tuples(
            st.floats(0, 1), st.sampled_from([*b',;\n"-e#\0\xff', *b"09."]), st.integers(1, 9)
        ),
        max_size=12,
    )
)
def test_overwritten_characters_never_crash_the_reader(tmp_path_factory, edits):
    data, path = bytearray(FORMS["plain"]), tmp_path_factory.getbasetemp() / "spoilt.csv"
    for where, character, count in edits:
        at = int(where**3 * len(data))
        data[at : at + count] = bytes([character] * count)
    path.write_bytes(data)
    try:
        assert measure(read_log(path)).phases
    except InputError as error:
        assert "spoilt.csv" in str(error)
