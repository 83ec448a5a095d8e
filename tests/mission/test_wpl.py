from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.mission import Item, read_mission
from airpath.mission.wpl import parse_wpl

CLEAN = """QGC WPL 110
0\t1\t0\t16\t0\t0\t0\t0\t-35.5\t149.25\t584.5\t1
1\t0\t3\t84\t0\t0\t0\t0\t0\t0\t20\t1
2\t0\t10\t16\t0\t30.5\t0\t0\t-35.4912345\t149.25\t50\t1
3\t0\t0\t177\t2\t3\t0\t0\t0\t0\t0\t1
4\t0\t0\t85\t0\t0\t0\t0\t-35.5\t149.25\t584.5\t0
"""


@pytest.fixture
def read(tmp_path):
    def from_text(text):
        (tmp_path / "m.txt").write_bytes(text.encode())
        return read_mission(tmp_path / "m.txt")

    return from_text


def test_home_is_not_an_item(read):
    mission = read(CLEAN)
    assert mission.home == Home(-35.5, 149.25, 584.5)
    assert mission.items[1] == Item(16, 10, (0, 30.5, 0, 0), -35.4912345, 149.25, 50)
    assert not mission.items[3].autocontinue
    assert mission.items[3].height_m(mission.home) == 0
    assert mission.landings() == [4]


def test_too_many_items_are_refused(read):
    with pytest.raises(InputError, match="line 10003: over the limit of 10000 items"):
        read(CLEAN + "5 0 3 16 0 0 0 0 1 1 50 1\n" * 10_000)


def test_terrain_heights_become_heights_above_home(read):
    flat = read(CLEAN).over_flat_ground()
    assert [item.frame for item in flat.items] == [3, 3, 0, 0]
    assert "flat ground" in flat.notices[0]
    assert flat.over_flat_ground() == flat


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\t", "   ").lower(),
        CLEAN.replace("\t", ", "),
        CLEAN.replace(".", ","),
        CLEAN.replace(".", ",").replace("\t", ";").replace("110", "110;;;;;;;;;;;"),
        "Field 3, north side\n\n" + CLEAN.replace("\n", " # note\n\n"),
        CLEAN.replace("84\t0", "84\tnan").rstrip(),
    ],
)
def test_saved_forms_read_alike(read, text):
    assert read(text) == read(CLEAN)


def test_a_jump_follows_its_target_when_a_line_was_deleted(read):
    mission = read("\n".join(row for row in CLEAN.splitlines() if not row.startswith("1\t")))
    assert mission.items[1].params[0] == 1
    assert "renumbered" in mission.notices[0]


def test_fence_and_rally_rows_are_kept_apart(read):
    mission = read("QGC WPL 110\n0 0 0 5003 200 0 0 0 1 2 0 0\n1 0 3 5100 0 0 0 0 1 2 40 0\n")
    assert (mission.home, mission.items) == (None, ())
    assert (mission.fence[0].params[0], mission.rally[0].alt_m) == (200, 40)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("QGC WPL 110", "", "line 1: neither a waypoint file"),
        ("110", "120", "version 120"),
        ("\t20\t1", "\t20", "line 3: expected 12 columns"),
        ("\t20\t", "\t20m\t", "line 3: altitude '20m' is not a number"),
        ("\t20\t", "\tnan\t", "line 3: altitude 'nan'"),
        ("\t20\t", "\t1e999\t", "line 3: a number is too large"),
        ("-35.4912345", "-354912345", "line 4: latitude"),
        ("\t10\t16", "\t1\t16", "line 4: NAV_WAYPOINT has frame 1"),
        ("\t84\t", "\t84.5\t", "line 3: command 84.5"),
        ("177\t2", "177\t9", "DO_JUMP goes to item 9, but no items"),
    ],
)
def test_faults_name_file_line_and_cause(read, old, new, message):
    with pytest.raises(InputError, match=rf"m\.txt.*{message}"):
        read(CLEAN.replace(old, new))


@given(
    st.integers(0, len(CLEAN)), st.integers(0, 5), st.text("0123456789.,;-e\t\n #nx²", max_size=6)
)
def test_damage_is_read_or_refused(at, cut, insert):
    with suppress(InputError):
        mission = parse_wpl(CLEAN[:at] + insert + CLEAN[at + cut :])
        assert all(abs(item.lat_deg) <= 90 for item in mission.items if item.command == 16)


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("vtol_dalby_obc2016.txt", (34, 0, 0)),
        ("obc2018_porter_north.txt", (78, 88, 0)),
        ("plane_terrain_camera_mp.waypoints", (23, 0, 0)),
        ("fence_wpl110.txt", (0, 10, 0)),
        ("rally_wpl110.txt", (0, 0, 2)),
        ("qgc_survey.plan", (13, 0, 0)),
        ("qgc_old_format.plan", (16, 0, 0)),
    ],
)
def test_public_missions(public_data, name, counts):
    mission = read_mission(public_data / "missions" / name)
    assert (len(mission.items), len(mission.fence), len(mission.rally)) == counts
