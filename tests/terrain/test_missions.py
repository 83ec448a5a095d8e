"""Missions over a made-up ridge: predicted, flown, replayed, and packed for a campaign."""

import numpy as np
import pytest

from airpath import InputError, fly, load_scenario, replay
from airpath.aircraft import load_aircraft
from airpath.campaign.inputs import InputFiles
from airpath.campaign.job import Job
from airpath.campaign.worker import fly_job
from airpath.flight.clearance import ClearanceWatch
from airpath.flight.tick import Tick
from airpath.mission import read_mission
from airpath.mission.rules import Rules
from airpath.predict.mission import plan_mission
from airpath.run.ground import run_ground
from airpath.run.truth import Truth, read_truth
from terrain.hills import metres, write_hgt, write_mission

HOME_FRAME, TERRAIN_FRAME = 3, 10
CREST_M, BEYOND_M = 45, 35


def ridge_m(lat_deg, lon_deg):
    """It rises from 250 m north of home to a crest at 650 m, and falls to a shelf."""
    north_m, east_m = metres(lat_deg, lon_deg)
    height_m = np.interp(north_m, [250, 650, 750, 950], [0, CREST_M, CREST_M, BEYOND_M])
    return np.where(abs(east_m - 1000) < 100, -32768, 500 + height_m)


@pytest.fixture(scope="module")
def tile(tmp_path_factory):
    return write_hgt(tmp_path_factory.mktemp("ridge") / "N44W072.hgt", ridge_m)


def crossing(folder, frame, height_m=10):
    return write_mission(
        folder / f"{frame}.waypoints",
        (84, HOME_FRAME, 0, 0, height_m),
        (16, frame, 800, 0, height_m),
        (85, TERRAIN_FRAME, 1050, 0, 0),
    )


def predicted(path, tile, params=()):
    return plan_mission(read_mission(path), load_aircraft(), param_files=params, terrain=[tile])


def test_a_mission_above_home_is_warned_of_and_crashes_and_replays(tile, tmp_path):
    own = tmp_path / tile.name
    own.write_bytes(tile.read_bytes())
    mission = crossing(tmp_path, HOME_FRAME)
    result = fly(
        mission=mission, terrain=own, autopilot="builtin", out=tmp_path / "a", report=False
    )
    assert result.outcome == "crashed" and result.metrics["min_clearance_m"] < 1
    assert any("item 2 hits the terrain, which is 35 m above it" in w for w in result.warnings)
    # The slope is 10 m high at 339 m.
    truth = read_truth(result.run_dir / "truth.csv")
    assert truth["north_m"][-1] == pytest.approx(339, abs=20)
    own.unlink()
    assert replay(result.run_dir, out=tmp_path / "b", report=False).matches
    assert run_ground(result.run_dir).height_m(450) == pytest.approx(CREST_M / 2, abs=0.5)


def test_a_mission_above_terrain_clears_the_ridge_and_lands_beyond_it(tile, tmp_path):
    mission = crossing(tmp_path, TERRAIN_FRAME, 16)
    result = fly(
        mission=mission,
        terrain=[tile],
        requirements={"min_clearance_m": {"min": 5}},
        autopilot="builtin",
        out=tmp_path,
        report=False,
    )
    truth = read_truth(result.run_dir / "truth.csv")
    assert result.passed, result.requirements
    assert truth["height_m"].max() > CREST_M + 8
    assert truth["height_m"][-1] == pytest.approx(BEYOND_M, abs=0.1)


@pytest.mark.parametrize(
    ("item", "sink_m_s", "mode", "is_crash", "least_m"),
    [
        (2, 0, "AUTO", True, 0.05),
        (2, 2, "AUTO", False, 0.05),
        (2, 0, "FBWA", False, 0.05),
        (3, 0, "AUTO", False, None),
    ],
    ids=["level", "gliding down", "by hand", "landing"],
)
def test_a_belly_that_meets_a_gentle_slope(tmp_path, item, sink_m_s, mode, is_crash, least_m):
    path = write_mission(tmp_path / "m", (22, 3, 0, 0, 30), (16, 3, 900, 0, 30), (21, 3, 0, 0, 0))
    watch = ClearanceWatch(Rules(has_rotors=False))
    watch.adopt(read_mission(path))
    still = Truth._make([0.0] * len(Truth._fields))._replace(v_down_m_s=sink_m_s)
    # The ground rises at 1.25 m/s.
    for ground_m, above_m in ((30.0, 0.05), (30.05, 0.0)):
        truth = still._replace(height_m=ground_m + above_m, height_agl_m=above_m)
        tick = Tick(height_agl_m=above_m, on_wing=above_m > 0, mode=mode, item=item)
        watch.add(tick, truth._replace(on_ground=not above_m), cruising=False)
    assert (bool(watch.crash), watch.figures().get("min_clearance_m")) == (is_crash, least_m)


def test_low_clearance_and_a_return_through_the_ridge_are_warned_of(tile, tmp_path, write):
    def warnings(*items, params=""):
        path = write_mission(tmp_path / "m.waypoints", (84, 3, 0, 0, 55), *items)
        return " ".join(
            predicted(path, tile, [write("p.parm", params + "\nWP_RADIUS 30")]).warnings
        )

    over, down = (16, HOME_FRAME, 1000, 0, 55), (16, HOME_FRAME, 1600, 0, 50)
    land = (85, TERRAIN_FRAME, 1900, 0, 0)
    low = warnings(over, down, land, params="RTL_ALTITUDE 30")
    assert "item 2 has low terrain clearance: 10 m" in low and "return to launch from item 3" in low
    assert "return to launch" not in warnings(
        over, down, land, params="RTL_ALTITUDE 30\nTERRAIN_FOLLOW 16"
    )


def test_missing_data_is_an_error_before_the_flight(tile, tmp_path):
    def over(east_m, **options):
        path = write_mission(tmp_path / "m.waypoints", (84, 3, 0, 0, 50), (16, 3, 0, east_m, 50))
        fly(mission=path, **{"terrain": tile, "autopilot": "builtin", "out": tmp_path} | options)

    with pytest.raises(
        InputError, match=r"on the way to item 2, there is no terrain data at 44\.5"
    ):
        over(2000)
    with pytest.raises(InputError, match=r"terrain data ends at 44\.5\d+, -72\.000"):
        over(-45_000)
    with pytest.raises(InputError, match=r"no data near home.*S36E149"):
        over(500, home="-35.36,149.16,584")
    with pytest.raises(InputError, match="no such terrain file"):
        over(500, terrain="N44W073.hgt")
    with pytest.raises(InputError, match="stock physics has no terrain"):
        over(500, physics="stock")


def test_a_campaigns_job_carries_its_piece_of_the_terrain(tile, tmp_path):
    scenario = load_scenario(
        mission=crossing(tmp_path, TERRAIN_FRAME),
        terrain=tile,
        home=(44.5063, -71.5, 0),
        autopilot="builtin",
        time_limit_s=1,
    )
    table, files = InputFiles().pack(scenario)
    assert 0 < len(files[table["terrain"][0]]) < tile.stat().st_size / 20
    done = fly_job(Job(table, files, None, {}), tmp_path / "worker")
    assert done.files["inputs/terrain.npz"] == files[table["terrain"][0]]
    assert any("home is put on the terrain, at 545 m" in w for w in done.measured["warnings"])


def test_ardupilot_follows_the_ridge_by_its_own_database(sitl, tile, tmp_path):
    result = fly(
        mission=crossing(tmp_path, TERRAIN_FRAME, 45),
        terrain=tile,
        set={"RNGFND1_TYPE": 8, "RNGFND1_MAX_CM": 1500, "RNGFND_LANDING": 1},
        requirements={"min_clearance_m": {"min": 5}},
        sitl=sitl,
        out=tmp_path,
        report=False,
    )
    assert result.passed, result.detail
    assert "Rangefinder engaged" in (result.run_dir / "run.json").read_text()
