"""A campaign that release 0.1.0 left with three of its four cases flown.

The folder is as it was written, without `report.html` and with its own path cut from `run.json`.
"""

import json
import shutil
from pathlib import Path

import pytest

import airpath
from airpath.campaign import report_campaign
from airpath.campaign.plan import Plan
from airpath.campaign.store import Store
from campaign.rules import rows_of


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).parent / "format-1" / "half-campaign", tmp_path / "half")


def saved(folder):
    files = [folder / "campaign.json", folder / "results.jsonl", *folder.glob("cases/**/*.*")]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_it_reports_as_it_did_and_is_left_alone_until_there_is_more_to_fly(stored):
    before = saved(folder := stored / "folder")
    result = airpath.run_campaign(stored / "hop.toml", out=folder, limit=3)
    assert [(v.name, v.flown, v.passed) for v in result.variants] == [
        ("light", 2, 2),
        ("heavy", 1, 1),
    ]
    assert result.variants[0].pass_rate.low == pytest.approx(0.342, abs=5e-4)
    assert result.warnings == ["only 3 of 4 cases have been flown"]
    assert saved(folder) == before


def test_it_resumes_with_nothing_lost_and_says_what_is_mixed(stored):
    before, told = saved(folder := stored / "folder"), []
    result = airpath.run_campaign(stored / "hop.toml", out=folder, workers=1, watch=told.append)
    after = saved(folder)
    assert after.pop("results.jsonl").startswith(before.pop("results.jsonl"))
    del before["campaign.json"]
    assert before.items() <= after.items()

    assert "earlier release, whose physics may differ, flew 3" in told[0].warnings[0]
    assert (result.flown, result.passed) == (4, 4)
    assert "3 of 3 passed with Airpath 0.1.0" in result.warnings[0]
    assert "1 of 1 passed with" in result.warnings[0]
    assert ["earlier" in row["simulator"] for row in rows_of(result)] == [True] * 3 + [False]
    # Cases 2 and 3 are a pair, with the upgrade between them.
    assert result.comparisons[0].pairs == 1 and "left out" in result.warnings[1]
    assert report_campaign("hop", out=folder).warnings == result.warnings


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("hop.toml", "[0, 3]", "[0, 4]"),
        ("hop.toml", "3.3", "3.4"),
        ("hop.toml", "max = 1", "max = 2"),
        ("hop.toml", "seeds = 2", "seeds = 3"),
        ("hop.toml", "[scenario]", "[scenario]\ncharge = 0.9"),
        ("hop.waypoints", "0 2 1", "0 5 1"),
    ],
)
def test_an_upgrade_does_not_hide_an_edit(stored, name, old, new):
    before = saved(stored / "folder")
    (stored / name).write_text((stored / name).read_text().replace(old, new))
    with pytest.raises(airpath.InputError, match="has changed"):
        airpath.run_campaign(stored / "hop.toml", out=stored / "folder")
    assert saved(stored / "folder") == before


def test_an_aircraft_that_differs_is_named(stored):
    record = json.loads((path := stored / "folder/cases/00000/run.json").read_text())
    record["aircraft"]["cruise_eas_m_s"] = 21
    path.write_text(json.dumps(record))
    store = Store(stored / "folder", Plan(stored / "hop.toml"))
    store.close()
    assert "cruise_eas_m_s" in store.manifest.upgrade_notes[0]


def test_its_one_binary_is_every_variants(stored):
    record = json.loads((path := stored / "folder/campaign.json").read_text())
    record |= {"pilot": "ArduPlane V4.6.3", "firmware_sha256": "ab" * 32, "sitl": "bin/arduplane"}
    path.write_text(json.dumps(record))
    result = report_campaign("hop", out=stored / "folder")
    assert [variant.firmware for variant in result.variants] == ["ArduPlane V4.6.3 (abababab)"] * 2
    assert result.worst[0].replay.endswith("--sitl bin/arduplane")
    with pytest.raises(airpath.InputError, match="the firmware of light has changed"):
        airpath.run_campaign(stored / "hop.toml", out=stored / "folder")
