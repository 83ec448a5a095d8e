from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from airpath.core.errors import InputError
from airpath.params import format_params, old_names, parse_setting, read_params


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("params") / "p.param"

    def from_text(text):
        path.write_bytes(text.encode())
        return read_params(path)

    return from_text


@pytest.mark.parametrize(
    "text",
    [
        "ARSPD_RATIO,2.3\r\nQ_ENABLE,1\r\n",
        "\ufeffARSPD_RATIO      2.300000\nQ_ENABLE         1.000000",
        "# Vehicle-Id Component-Id\n1\t1\tARSPD_RATIO\t2.3\t9\n"
        "1\t154\tGMB_X\t4\t9\n1\t1\tQ_ENABLE\t1\t2\n",
        "ARSPD_RATIO,2.3  # measured, twice; really\nQ_ENABLE,1\n",
        "sep=,\nSurveyor, as flown on 3 May\n,\nARSPD_RATIO,2.3\nQ_ENABLE,1\n",
        "Name;Value\narspd_ratio;2,3\n;\nq_enable;1\n",
        "NOTE: 1/2/2020 Frame : X\nARSPD_RATIO\t2,3\nQ_ENABLE 0x1 @READONLY\n",
        '"ARSPD_RATIO","2.3",\nQ_ENABLE = 0\nQ_ENABLE=1\n',
    ],
)
def test_saved_forms_read_alike(read, text):
    assert read(text) == {"ARSPD_RATIO": 2.3, "Q_ENABLE": 1}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("ARSPD_RATIO,2,3", "has two values"),
        ("ARSPD_RATIO", "expected a name and a value"),
        ("ARSPD_RATIO nan", "'nan' is not a number"),
        ("ARSPD_RATIO 1e40", "too large"),
        ("A_NAME_THAT_IS_TOO_LONG 1", "not a parameter name"),
        ("@include other.parm", "give each file in turn"),
    ],
)
def test_faults_name_file_line_and_cause(read, row, message):
    with pytest.raises(InputError, match=rf"p\.param, line 2: .*{message}"):
        read(f"Q_ENABLE 1\n{row}\n")


@pytest.mark.parametrize(
    "row", ["arspd_ratio,high", "FLTMODE1", "Cruise 2x", "ARSPD RATIO 2", "Airspeed cruise,22.5"]
)
def test_a_faulty_first_setting_is_not_taken_for_a_title(read, row):
    with pytest.raises(InputError, match="line 1"):
        read(f"{row}\nQ_ENABLE 1\n")


def test_a_point_among_decimal_commas_may_group_thousands(read):
    with pytest.raises(InputError, match=r"p\.param, line 2: the point in .* may mark thousands"):
        read("BATT_LOW_VOLT;22,8\nBATT_CAPACITY;3.300\n")


def test_a_comma_between_tabs_may_group_thousands(read):
    with pytest.raises(InputError, match=r"line 1: .* write 5200 or 5\.200"):
        read("BATT_CAPACITY\t5,200\nWP_RADIUS\t45\n")


def test_a_file_of_two_vehicles_is_refused(read):
    with pytest.raises(InputError, match="line 2: holds vehicles 3 and 7"):
        read("3\t1\tWP_RADIUS\t45\t4\n7\t1\tWP_RADIUS\t90\t4\n")


def test_an_empty_file_is_refused(read):
    with pytest.raises(InputError, match="holds no parameters"):
        read("# nothing\n")


def test_names_from_before_4_5_are_given_their_present_form():
    (warning,) = old_names({"TRIM_ARSPD_CM": 2350, "ARSPD_FBW_MIN": 16, "AIRSPEED_MIN": 16})
    assert warning.endswith("today they are AIRSPEED_CRUISE=23.5")
    assert old_names({"AIRSPEED_CRUISE": 22}) == []


def test_a_file_of_too_many_lines_is_refused(read):
    with pytest.raises(InputError, match="over the limit of 100000 lines"):
        read("A 1\n" * 100_001)


def test_settings():
    assert parse_setting("q_enable = 1") == ("Q_ENABLE", 1)
    with pytest.raises(InputError, match="expected NAME=VALUE"):
        parse_setting("Q_ENABLE")


@given(st.lists(st.floats(-1e38, 1e38), min_size=1, max_size=5))
def test_formatting_loses_no_digit(read, values):
    params = {f"P{index}": value for index, value in enumerate(values)}
    assert read(format_params(params)) == params


@given(st.text("AB_019.,;=-ex@\t\n #²\0", max_size=30))
def test_any_text_is_read_or_refused(read, text):
    with suppress(InputError):
        assert all(name == name.upper() for name in read(text))


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("mavproxy_porter.parm", 1054),
        ("qgc_plane3.7.params", 660),
        ("amc_plane_battery.param", 9),
        ("frame_mfd_crosswind.param", 81),
        ("frame_mfe_strivermini.param", 93),
    ],
)
def test_public_files(public_data, name, count):
    assert len(read_params(public_data / "params" / name)) == count
