from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airpath.core.columns import read_columns
from airpath.core.errors import InputError
from airpath.core.times import elapsed_s


@pytest.fixture(scope="module")
def elapsed(tmp_path_factory):
    path = tmp_path_factory.mktemp("times") / "table.csv"

    def elapsed(heading, *cells):
        path.write_text("".join(f"{cell};x\n" for cell in (heading, *cells)))
        return elapsed_s(read_columns(path, {"time": ["time", "time_ms", "TimeUS"]})["time"])

    return elapsed


@pytest.mark.parametrize(
    ("heading", "first", "second", "seconds"),
    [
        ("time", "2024-02-28T23:59:59.5Z", "2024-03-01T00:00:00Z", 86400.5),
        ("time", "2024-03-31T01:59:00+01:00", "2024-03-31T03:00:00+02:00", 60),
        ("time", "2024-03-04T10:00:00-03:30", "2024-03-04 13:30:02", 2),
        ("time", "2024/03/04 23:59:59", "2024/03/05 00:00:01", 2),
        ("time", "04.03.2024 23:59:59,5", "05.03.2024", 0.5),
        ("time", "12/03/2024 23:50", "13/03/2024 0:00", 600),
        ("time", "3/14/24 11:59:59 AM", "3/14/24 12:00:01 PM", 2),
        ("time (dd/mm/yyyy)", "04/03/2024 10:00", "05/03/2024 10:00", 86400),
        ("time (mm/dd/yyyy)", "04/03/2024 10:00", "05/03/2024 10:00", 30 * 86400),
        ("time", "4-Mar-2024 9:59:59", "4-Mar-2024 10:00:00", 1),
        ("time", "March 4, 2024 23:00", "March 5, 2024 01:00", 7200),
        ("time", "202403042350", "202403050000", 600),
        ("time", "23:59:59", "00:00:01", 2),
        ("time", "59:59.9", "00:00.1", 0.2),
        ("time (mm:ss)", "00:59", "01:00", 1),
        ("time", "10:00", "10:10", 600),
        ("time", "1750000000", "1750000100", 100),
        ("time", "1750000000000", "1750000000100", 0.1),
        ("time", "1750000000000000", "1750000000100000", 0.1),
        ("time_ms", "0", "50", 0.05),
        ("TimeUS", "1000000", "1020000", 0.02),
        ("time", "0", "600", 600),
    ],
)
def test_every_time_base_gives_seconds(elapsed, heading, first, second, seconds):
    assert elapsed(heading, first, second) == pytest.approx([0, seconds])


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("04/03/2024 10:00:00", "04/03/2024 10:00:01", "line 2: .*'04/03/2024' is ambiguous"),
        ("2024-02-28 10:00", "2024-02-30 10:00", "line 3: .*'2024-02-30' is not a date"),
        ("10:00:00", "10:61:00", "line 3: .* not a time of day"),
        ("10:00:00", "soon", "line 3: .* not a time like"),
        ("00:00", "00:01", "hours or minutes"),
        ("5210", "5310", "steps by 100, which may not be seconds"),
    ],
)
def test_a_time_in_doubt_is_refused_by_name(elapsed, first, second, message):
    with pytest.raises(InputError, match=message):
        elapsed("time", first, second)


@given(st.lists(st.from_regex(r"[0-9/.-]{0,11} ?[0-9:.]{1,9}", fullmatch=True), max_size=3))
def test_any_text_gives_times_or_a_message(elapsed, cells):
    with suppress(InputError):
        assert np.isfinite(elapsed("time", *cells)).all()
