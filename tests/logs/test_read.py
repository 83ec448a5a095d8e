from functools import cache
from math import sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import scripted_log as script
from airpath.core.errors import InputError
from airpath.logs import measure, read_log

WRITERS = {
    "current.bin": lambda f: script.as_binary(script.messages(f)),
    "old.BIN": lambda f: script.as_binary(script.messages(f, old=True)),
    "text.log": lambda f: script.as_text(script.messages(f)),
    "windows.log": lambda f: (
        b"\xef\xbb\xbf" + script.as_text(script.messages(f)).replace(b"\n", b"\r\n")
    ),
    "tight.log": lambda f: script.as_text(script.messages(f)).replace(b", ", b","),
    "two.tlog": script.as_tlog,
    "signed.tlog": lambda f: script.as_tlog(f, signed=True),
    "one-upward-vz.tlog": lambda f: script.as_tlog(f, version=1, vz_sign=1),
    "misnamed.tlog": lambda f: script.as_binary(script.messages(f)),
}
KINDS = ["current.bin", "text.log", "two.tlog"]


@cache
def content(name, rate_hz=5):
    return WRITERS[name](script.flight(rate_hz))


def read(folder, data, name="flight.bin", **options):
    # A new file each time: the last one may still be mapped.
    path = folder / name
    path.unlink(missing_ok=True)
    path.write_bytes(data)
    return read_log(path, **options)


def assert_scripted_figures(measured):
    hover, cruise = measured.hover, measured.cruise
    assert (hover.throttle, hover.current_a) == approx((script.HOVER_THROTTLE, script.HOVER_A))
    assert (cruise.throttle, cruise.current_a) == approx((script.THROTTLE, script.CRUISE_A))
    assert (cruise.pitch_deg, cruise.alpha_deg) == approx((script.PITCH_DEG,) * 2)
    assert cruise.servo_trim_us == approx(script.SERVO_US)
    # The scripted pitot has 0.05 m/s of noise.
    assert cruise.ias_m_s == approx(script.IAS, abs=0.02)
    assert cruise.tas_m_s == approx(script.TAS, abs=0.05)
    assert cruise.eas_m_s == approx(script.TAS * sqrt(script.DENSITY / 1.225), abs=0.05)


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_scripted_flight(tmp_path, name):
    log = read(tmp_path, content(name), name)
    measured = measure(log)
    assert_scripted_figures(measured)
    assert log.firmware.startswith("ArduPlane V") and not log.simulated
    assert log.params == script.PARAMS and log.elevon_reversed
    assert [phase.name for phase in measured.phases] == [name for name, _ in script.PHASES]
    # Phases come from moving means of up to 6 s.
    starts = [start for _, start in script.PHASES]
    assert [phase.start_s for phase in measured.phases] == approx(starts, abs=1.5)
    assert [w for w in measured.warnings if "--battery" not in w] == []


def test_a_message_keeps_its_commas(tmp_path):
    assert read(tmp_path, content("text.log")).messages[1].text == "Throttle armed, at last"


def test_the_battery_can_be_chosen(tmp_path):
    assert "read battery 1 of 1, 2" in read(tmp_path, content("current.bin")).warnings[0]
    assert measure(read(tmp_path, content("current.bin"), battery=2)).cruise.voltage_v == 12
    with pytest.raises(InputError, match="no battery 3; its battery monitors are: 1, 2"):
        read(tmp_path, content("current.bin"), battery=3)


def test_a_hot_day_thins_the_air(tmp_path):
    log = read(tmp_path, content("current.bin"), temperature_c=35)
    ideal_gas = script.PRESSURE_PA / (287.053 * 308.15)
    assert measure(log).hover.density_kg_m3 == approx(ideal_gas, rel=1e-4)


def test_sitl_is_told_from_hardware(tmp_path):
    records = script.messages(script.flight(1), params={"SIM_SPEEDUP": 1})
    assert read(tmp_path, script.as_binary(records)).simulated


def test_a_tlog_without_parameters_still_shows_its_hover(tmp_path):
    measured = measure(read(tmp_path, script.as_tlog(script.flight(2), params={})))
    assert measured.hover.throttle == approx(script.HOVER_THROTTLE)
    assert measured.cruise.servo_trim_us is None


def test_a_tlog_has_the_pitch_trim_put_back(tmp_path):
    data = script.as_tlog(script.flight(2), params=script.PARAMS | {"PTCH_TRIM_DEG": 3})
    assert measure(read(tmp_path, data)).cruise.pitch_deg == approx(script.PITCH_DEG + 3)


def test_another_aircraft_on_the_link_is_left_out(tmp_path):
    parked = {name: values[:20] for name, values in script.flight().items()}
    log = read(tmp_path, content("two.tlog") + script.as_tlog(parked, system=9))
    assert "read system 7; the log also holds system 9" in log.warnings
    assert_scripted_figures(measure(log))


def test_what_is_not_logged_is_missing(tmp_path):
    records = (r for r in script.messages(script.flight()) if r[0] not in ("BAT", "BARO", "ARSP"))
    measured = measure(read(tmp_path, script.as_binary(records)))
    cruise = measured.cruise
    assert (cruise.current_a, cruise.ias_m_s, cruise.eas_m_s) == (None, None, None)
    assert {"the log has no battery current", "the log has no airspeed"} <= set(measured.warnings)


def test_a_restart_in_one_file_is_a_second_flight(tmp_path):
    measured = measure(read(tmp_path, 2 * content("current.bin")))
    assert max(phase.flight or 0 for phase in measured.phases) == 2
    assert any("clock jumps" in warning for warning in measured.warnings)
    assert_scripted_figures(measured)


@pytest.mark.parametrize("name", KINDS)
def test_a_log_cut_anywhere_gives_what_came_before(tmp_path, name):
    data = content(name, 1)
    warned = 0
    for size in np.random.default_rng(5).integers(1, len(data), 100).tolist():
        try:
            log = read(tmp_path, data[:size], name)
        except InputError as error:
            assert name in str(error) and size < 2000
            continue
        measured = measure(log)
        assert measured.hover.throttle in (None, approx(script.HOVER_THROTTLE))
        assert log.signals.time_s[-1] == approx(200 * size / len(data), abs=8)
        warned += any("cut short" in w or "ends in the air" in w for w in measured.warnings)
    # A cut on the ground and between records cannot be seen.
    assert warned >= 90


@pytest.mark.parametrize("name", KINDS)
def test_junk_inside_is_skipped_with_a_warning(tmp_path, name):
    data, random = bytearray(content(name)), np.random.default_rng(2)
    for at in random.integers(5000, len(data), 12).tolist():
        data[at:at] = random.bytes(300)
    measured = measure(read(tmp_path, data, name))
    assert_scripted_figures(measured)
    assert any("damaged" in warning for warning in measured.warnings)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"x", "not a DataFlash log"),
        (b"QGC WPL 110\n" * 50, "not a DataFlash log"),
        (bytes(5000), "not a DataFlash log"),
        (b"\xa3\x95\x80" * 500, "DataFlash record|no flight data"),
        ("FMT, 128".encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_log_gets_one_clear_error(tmp_path, data, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, data)


@pytest.mark.filterwarnings("error")
@settings(max_examples=90)
@given(
    name=st.sampled_from(KINDS),
    edits=st.lists(st.tuples(st.floats(0, 1), st.binary(min_size=1, max_size=12)), max_size=30),
)
def test_overwritten_bytes_never_crash_the_reader(tmp_path_factory, name, edits):
    data = bytearray(content(name, 1))
    for where, junk in edits:
        # Cubed, to favour the definitions at the start.
        at = int(where**3 * len(data))
        data[at : at + len(junk)] = junk
    try:
        measured = measure(read(tmp_path_factory.getbasetemp(), data, name))
    except InputError as error:
        assert name in str(error)
    else:
        assert measured.phases
