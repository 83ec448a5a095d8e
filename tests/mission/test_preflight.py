import pytest

from airpath.core.errors import InputError
from airpath.mission import Mission
from airpath.mission.preflight import preflight
from pilot_bench import item

UP, THROW, POINT = item("NAV_VTOL_TAKEOFF"), item("NAV_TAKEOFF"), item("NAV_WAYPOINT", 500)


def jump(to, times):
    return item("DO_JUMP", params=[to, times])


@pytest.mark.parametrize(
    ("items", "warning"),
    [
        ((UP, POINT, jump(2, 5), item("NAV_VTOL_LAND")), None),
        ((UP, jump(4, -1), item("NAV_LOITER_UNLIM"), POINT, jump(2, 3)), None),
        ((UP, POINT, jump(2, -1), item("NAV_VTOL_LAND")), "item 3 jumps back for ever"),
        ((UP, item("NAV_LOITER_UNLIM")), "item 2 loiters for ever"),
        ((item("DO_CHANGE_SPEED"), POINT), "no take-off before item 2"),
    ],
)
def test_what_would_not_start_or_end_is_warned_of(items, warning):
    found = preflight(Mission(items), has_rotors=True)
    assert [warning in text for text in found] == ([True] if warning else [])


@pytest.mark.parametrize(
    ("items", "cause"),
    [
        ((), "nothing to fly"),
        ((POINT, THROW), "no take-off before item 1"),
        ((THROW, item("NAV_VTOL_LAND")), "item 2 is NAV_VTOL_LAND"),
    ],
)
def test_what_a_plane_could_never_fly_is_refused(items, cause):
    with pytest.raises(InputError, match=cause):
        preflight(Mission(items), has_rotors=False)


def test_fly_refuses_before_anything_starts(airpath, tmp_path):
    done = airpath("fly", "--aircraft", "plane", "--mission", "survey", status=2)
    assert "no lift rotors" in done.stderr and not list(tmp_path.iterdir())
