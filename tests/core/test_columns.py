from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airpath.core.cells import number, rows
from airpath.core.columns import column_blocks, read_columns
from airpath.core.errors import InputError

NAMES = {"time": ["time"], "thrust": ["thrust", "net thrust"]}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("columns") / "table.csv"

    def read(text, **options):
        path.write_bytes(text.encode())
        return read_columns(path, NAMES, required=["time", "thrust"], **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "time,thrust (N)\n0,1.5\n1,-2.25\n",
        "\ufeffTIME,Thrust [N],\r\n0,1.5,\r\n\r\n1,-2.25,\r\n,,\r\n",
        "time,THRUST,thrust (N)\n0,9,1.5\n1,9,-2.25\n",
        "time;thrust (N)\n0;1,5\n1;-2,25\n",
        'time,thrust (N)\n0,"1,5"\n1,"-2,25"\n',
        "note\ttime\tnet_thrust (N)\nfirst, cold\t0\t1.5\n\t1\t-225e-2\n",
        "  time (s) thrust (N)\n  0 1.5\n  1   -2.25",
        "time    net thrust (N)\n0     1.5\n1 -2.25",
        "Thrust against time\nRun,5\n\ntime,thrust (N)\n# warm\n0,1.5\n1,-2.25\n",
        "# time thrust(N)\n0 1.5\n1 -2.25\n",
        '"TOA5","6843"\n"time","thrust"\n"s","N"\n"","Smp"\n0,1.5\n1,-2.25\n',
        "#time thrust\n#s N\n0 1.5\n1 -2.25\n",
        "s;N\ntime;thrust\n0;1,5 # cold\n1;-2,25\n",
        "# Units: s, N\ntime,thrust\n0,1.5\n1,-2.25\n",
        "time,thrust (N)\n0,1.5\ntime,thrust (N)\n1,\u22122.25\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, text):
    columns = read(text)
    assert columns["time"].numbers().tolist() == [0, 1]
    assert columns["thrust"].numbers().tolist() == [1.5, -2.25]
    assert columns["thrust"].scale({"gf": 0.0098, "N": 1}) == 1
    blocks = list(column_blocks(columns["time"].path, NAMES, rows=1))
    assert [block["thrust"].tolist() for block in blocks] == [[1.5], [-2.25]]


@pytest.mark.parametrize(
    ("separator", "cells", "expected"),
    [
        ("\t", ["16,000", "60"], "decimals or thousands"),
        ("\t", ["16,000", "2.5"], "decimals or thousands"),
        (",", ['"16,000"', "60"], "decimals or thousands"),
        ("\t", ["16,000", "2,5"], [16, 2.5]),
        (",", ['"0,125"', "60"], [0.125, 60]),
        (";", ["16,000", "60"], [16, 60]),
        (";", ["16.000", "2,5"], "may mark thousands"),
        (";", ["1.25", "2,5"], [1.25, 2.5]),
        ("\t", ["1,234.5", "2"], "no thousands separator"),
        (" ", ["\u22122.5", "1e3"], [-2.5, 1000]),
    ],
)
def test_every_reader_has_the_same_rules_for_numbers(read, tmp_path, separator, cells, expected):
    body = "".join(f"{row}{separator}{cell}\n" for row, cell in enumerate(cells))
    (tmp_path / "t.csv").write_text(text := f"time{separator}thrust\n{body}")
    for reader in (
        lambda: [number(row[1], "value") for _, row in rows(body)],
        lambda: read(text)["thrust"].numbers().tolist(),
        lambda: next(column_blocks(tmp_path / "t.csv", NAMES))["thrust"].tolist(),
    ):
        if isinstance(expected, str):
            with pytest.raises(InputError, match=expected):
                reader()
        else:
            assert reader() == expected


def test_a_block_with_a_shifted_row_is_refused_by_line(tmp_path):
    (tmp_path / "t.csv").write_text("time,thrust\n" + "0,1\n" * 500 + "1,2,5\n")
    with pytest.raises(InputError, match="line 502: 3 values under 2"):
        list(column_blocks(tmp_path / "t.csv", NAMES, rows=100))


@pytest.mark.parametrize("title", ["First run", "# warm up", "A test", "Rig,N,north,door"])
def test_a_title_is_not_taken_for_units(read, title):
    assert read(f"{title}\ntime thrust\n0 1\n")["thrust"].unit == ""
    assert read(f"{title}\ntime,thrust\n0,1\n")["thrust"].unit == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header row"),
        ("time,torque\n0,1\n", "line 1: no column called thrust or net thrust; found time, torque"),
        ("time,thrust\n", "no rows of numbers"),
        ("time,Thrust,THRUST\n0,1,2\n", "two columns are called Thrust"),
        ("thrust,time\n1,0\n#DIV/0!,1\n", "line 3: thrust: '#DIV/0!' is not a number"),
        ("time,thrust\n0,1\n\n1,x\n", "line 4: thrust: 'x' is not a number"),
        ("time,thrust\n0,x\n1,1\n", "line 2: thrust: 'x' is not a number"),
        ("time,thrust\n0,1\n1\n", "line 3: thrust: no value"),
        ("time,thrust\n0,1,5\n", "line 2: 3 values under 2"),
        ("time thrust amps\n0 1\n", "line 2: 2 values under 3"),
        ('time,thrust\n0,"1,234"\n', "line 2: .* decimals or thousands"),
        ("time;thrust\n0,5;1.500\n", "line 2: .* may mark thousands"),
        ("time;thrust\n0;1.234,5\n", "line 2: .* no thousands separator"),
        ("time,thrust\n0,1e999\n", "too large"),
    ],
)
def test_a_fault_is_named_with_its_line(read, text, message):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        read(text)["thrust"].numbers()


def test_missing_values_units_and_size(read):
    thrust = read('time,thrust (oz)\n0,"NAN"\n1,\n2,3\n')["thrust"]
    np.testing.assert_array_equal(thrust.numbers(allow_missing=True), [np.nan, np.nan, 3])
    with pytest.raises(InputError, match="'oz' is not known; put one of N"):
        thrust.scale({"N": 1})
    with pytest.raises(InputError, match="larger than the limit"):
        read("time,thrust\n0,1\n", limit_bytes=8)
    assert read("time,thrust\n0,1\n", limit_lines=2)["thrust"].cells == ["1"]
    with pytest.raises(InputError, match="over the limit of 2 lines"):
        read("time,thrust\n0,1\n1,2\n", limit_lines=2)


@given(st.sampled_from(",;\t "), st.text(',;\t "#()\n\r\x00.-e019x', max_size=60))
def test_any_text_gives_finite_numbers_or_a_message(read, separator, body):
    with suppress(InputError):
        assert np.isfinite(read(f"time{separator}thrust\n{body}")["thrust"].numbers()).all()
