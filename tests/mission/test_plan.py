import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from airpath.core.errors import InputError
from airpath.mission import read_mission
from airpath.mission.plan import parse_plan


def simple(label, command, *params):
    return {
        "type": "SimpleItem",
        "doJumpId": label,
        "command": command,
        "frame": 3,
        "params": params,
    }


PLAN = {
    "mission": {
        "plannedHomePosition": [47, 8, 400],
        "items": [
            simple(1, 84, 0, 0, 0, None, 47, 8, 20),
            {
                "type": "ComplexItem",
                "complexItemType": "CorridorScan",
                "TransectStyleComplexItem": {
                    "Items": [simple(7, 16, 0, 0, 0, 0, 47.01, 8, 50), simple(8, 206, *[0] * 7)]
                },
            },
            simple(9, 177, 7, 2, 0, 0, 0, 0, 0),
            {
                "type": "ComplexItem",
                "complexItemType": "vtolLandingPattern",
                "landingApproachCoordinate": [47.004, 8, 30],
                "landCoordinate": [47, 8, 0],
                "loiterRadius": 75,
                "loiterClockwise": False,
            },
        ],
    },
    "geoFence": {
        "polygons": [{"inclusion": True, "polygon": [[46, 7], [48, 7], [47, 9]]}],
        "circles": [{"inclusion": False, "circle": {"center": [47.1, 8], "radius": 90}}],
    },
    "rallyPoints": {"points": [[47.002, 8, 45]]},
}


def test_scans_and_landing_patterns_are_expanded():
    mission = parse_plan(json.dumps(PLAN))
    assert [item.command for item in mission.items] == [84, 16, 206, 177, 189, 31, 85]
    assert mission.items[0].params == (0, 0, 0, 0)
    assert mission.items[3].params[:2] == (2, 2)
    assert mission.items[5].params[1] == -75
    assert mission.home.alt_m == 400


def test_fences_and_rally_points():
    mission = parse_plan(json.dumps(PLAN))
    assert [(item.command, item.params[0]) for item in mission.fence] == [(5001, 3)] * 3 + [
        (5004, 90)
    ]
    assert [(item.lat_deg, item.alt_m) for item in mission.rally] == [(47.002, 45)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"mission": }', "line 2: not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("{}", '"mission" is missing'),
        ('{"mission": {"items": []}}', "holds no mission items"),
        (json.dumps(PLAN).replace("47.01", '"47.01"'), "plan item 2: params must be a list of 7"),
        (json.dumps(PLAN).replace("47.01", "NaN"), "plan item 2: a number is"),
    ],
    ids=lambda text: text[:20],
)
def test_faults_name_the_place(tmp_path, text, message):
    (tmp_path / "a.plan").write_text(text)
    with pytest.raises(InputError, match=rf"a\.plan.*{message}"):
        read_mission(tmp_path / "a.plan")


def test_a_structure_scan_is_refused_by_name():
    scan = {"type": "ComplexItem", "complexItemType": "StructureScan"}
    with pytest.raises(InputError, match="plan item 1: a StructureScan cannot be expanded"):
        parse_plan(json.dumps({"mission": {"items": [scan]}}))


@given(
    st.data(), st.none() | st.floats() | st.text(max_size=2) | st.sampled_from([[], {}, [[]], True])
)
def test_any_value_in_any_place_is_read_or_refused(data, value):
    plan = node = json.loads(json.dumps(PLAN))
    while True:
        key = data.draw(st.sampled_from(list(node if isinstance(node, dict) else range(len(node)))))
        if not isinstance(node[key], dict | list) or data.draw(st.integers(0, 4)) == 4:
            break
        node = node[key]
    node[key] = value
    with suppress(InputError):
        assert all(len(item.params) == 4 for item in parse_plan(json.dumps(plan)).items)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"plannedHomePosition": [None, 8, 400]}, "must be a list of 3 numbers"),
        ({"items": [simple(1, 16, 0, 0, 0, 0, None, 8, 50)]}, "only one of latitude and longitude"),
        ({"items": [simple(1, 16, 0, 0, 0, 0, 47, 8, 50)] * 10_001}, "limit of 10000 items"),
    ],
)
def test_half_a_position_and_too_many_items_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        parse_plan(json.dumps({"mission": PLAN["mission"] | change}))
