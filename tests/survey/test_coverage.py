"""Footprints, overlaps and gaps against closed forms."""

import csv
import json
from math import atan, radians, tan
from types import SimpleNamespace

import numpy as np
import pytest

from airpath import InputError, fly
from airpath.core.assets import locate
from airpath.flight.photos import PhotoLog, camera_for
from airpath.mission import read_mission
from airpath.mission.rules import Rules
from airpath.mission.site import Site
from airpath.report.survey import survey_sections
from airpath.run.record import RunRecord
from airpath.run.truth import Truth
from airpath.survey.camera import CORNERS, CameraSpec, Photo, View
from airpath.survey.coverage import Coverage, measure_coverage
from airpath.survey.files import write_survey
from airpath.terrain import Ground
from terrain.hills import HOME, ground, write_mission

LEVEL = Ground(HOME)
OPTICS = {
    "sensor_width_mm": 36,
    "sensor_height_mm": 24,
    "focal_length_mm": 40,
    "image_width_px": 6000,
}
"""From 100 m a picture is 90 m across and 60 m along, at 1.5 cm a pixel."""


def photo(north_m=0.0, east_m=0.0, roll_deg=0.0, pitch_deg=0.0, yaw_deg=0.0, course_deg=0.0):
    return Photo(0.0, north_m, east_m, 100.0, roll_deg, pitch_deg, yaw_deg, course_deg)


def corners_m(taken, over=LEVEL, **camera):
    return View(CameraSpec(**OPTICS, **camera), taken, over).on_ground_m(CORNERS)[:, :2]


def test_a_level_photo_is_a_rectangle_that_turns_with_the_nose():
    upright = np.array([(30, -45), (30, 45), (-30, 45), (-30, -45)])
    assert corners_m(photo()) == pytest.approx(upright)
    assert corners_m(photo(), portrait=True) == pytest.approx(CORNERS * (45, 30))
    assert corners_m(photo(yaw_deg=90)) == pytest.approx(upright[:, ::-1] * (-1, 1))
    assert corners_m(photo(roll_deg=20, pitch_deg=8), mount="gimbal") == pytest.approx(upright)


def test_a_bank_throws_the_footprint_out_of_the_turn():
    half_rad, roll_rad = atan(0.45), radians(20)
    east_m = 100 * np.tan([-half_rad - roll_rad, half_rad - roll_rad])
    # A ray's length along the lens's axis is the height over its downward part.
    north_m = 30 / (np.cos(roll_rad) + np.array([-0.45, 0.45]) * np.sin(roll_rad))
    assert corners_m(photo(roll_deg=20))[:2] == pytest.approx(np.c_[north_m, east_m])


def test_pitch_and_tilt_throw_it_forward():
    ahead_m = 100 * tan(radians(10) + atan(0.3))
    for found_m in (
        corners_m(photo(pitch_deg=10, roll_deg=30), mount="roll-gimbal"),
        corners_m(photo(pitch_deg=4), tilt_deg=6),
    ):
        assert found_m[:2, 0] == pytest.approx([ahead_m] * 2)


def test_rising_ground_shortens_it():
    slope = ground(lambda north, _: 0.25 * north)
    expected_m = CORNERS * (30, 45) / (1 + 0.25 * 0.3 * CORNERS[:, :1])
    assert corners_m(photo(), slope) == pytest.approx(expected_m, abs=0.02)


def surveyed(spacing_m, trigger_m=15.0, crab_deg=0.0, **camera):
    """Four lines, to and fro, which run on past the area's ends."""
    along_m = np.arange(-60, 361, trigger_m)
    photos = [
        photo(north_m, line * spacing_m, yaw_deg=course + crab_deg, course_deg=course)
        for line, course in enumerate((0, 180, 0, 180))
        for north_m in along_m[:: -1 if course else 1]
    ]
    area_m = np.array([(0, 0), (300, 0), (300, 3 * spacing_m), (0, 3 * spacing_m)])
    return measure_coverage(CameraSpec(**OPTICS, **camera), photos, LEVEL, [area_m]).figures


@pytest.fixture(autouse=True)
def coarse(monkeypatch):
    monkeypatch.setattr("airpath.survey.coverage._CELLS", 40_000)
    monkeypatch.setattr("airpath.survey.coverage._SIDE_SAMPLES", 10)


def test_a_survey_as_planned_has_the_planned_figures():
    overlaps = {"forward_overlap": 0.75, "min_forward_overlap": 0.75, "side_overlap": 0.6}
    expected = {"photos": 116, "coverage": 1, "gap_area_m2": 0, "gsd_cm": 1.5, "max_gsd_cm": 1.5}
    assert surveyed(36) == pytest.approx(expected | overlaps, abs=0.004)


def test_lines_too_far_apart_leave_strips_between_them():
    figures = surveyed(120)
    # Each strip is measured to within one cell, which here is 1.6 m.
    assert figures["coverage"] == pytest.approx(90 / 120, abs=3 * 1.6 / 360)
    assert figures["gap_area_m2"] == pytest.approx(3 * 30 * 300, rel=1.6 / 30)
    assert figures["side_overlap"] == 0
    # With photos every 40 m, only a third of each 60 m picture is in the next: half of the ground.
    assert surveyed(90, 40, min_photos=2)["coverage"] == pytest.approx(0.5, abs=0.04)


def test_a_crab_angle_costs_forward_overlap():
    crab_rad = radians(25)
    expected = (1 - 15 * np.cos(crab_rad) / 60) * (1 - 15 * np.sin(crab_rad) / 90)
    assert surveyed(36, crab_deg=25)["forward_overlap"] == pytest.approx(expected, abs=0.005)


def test_triggers_become_a_table_figures_and_a_map_of_the_gaps(tmp_path):
    """The area is that of the legs which the mission photographs, though half is never flown."""
    legs = [(16, 3, 0, 0, 100), (206, 2, 0, 0, 0, 20), (16, 3, 200, 0, 100), (16, 3, 200, 90, 100)]
    items = [(84, 3, 0, 0, 50), *legs, (16, 3, 0, 90, 100), (206, 2, 0, 0, 0), (85, 3, -500, 0, 0)]
    mission = read_mission(write_mission(tmp_path / "m.waypoints", *items))
    station = SimpleNamespace(watchers=[])
    log = PhotoLog(CameraSpec(**OPTICS, delay_s=0.2), mission, Rules(), Site(HOME), station)
    level = Truth._make([0.0] * len(Truth._fields))._replace(height_m=100, v_north_m_s=25)
    for tick in range(210):
        feedback = SimpleNamespace(get_type=lambda: "CAMERA_FEEDBACK", img_idx=tick // 20)
        station.watchers[0](feedback)
        log.add(level._replace(time_s=tick / 25, north_m=tick))
    log.save(tmp_path)
    assert log.figures()["coverage"] == pytest.approx(0.5, abs=0.01)
    rows = list(csv.DictReader((tmp_path / "photos.csv").read_text().splitlines()))
    assert [float(row["north_m"]) for row in rows] == list(range(5, 210, 20))
    corner = HOME.to_north_east(*(float(rows[0][f"front_right_{x}_deg"]) for x in ("lat", "lon")))
    assert corner == pytest.approx((35, 45), abs=0.02)
    (section,) = survey_sections(tmp_path, RunRecord(metrics=log.figures()))
    gaps = next(trace for trace in section.figures[0].data if trace.name == "gaps")
    assert gaps.x[np.isfinite(gaps.z).any(axis=0)][[0, -1]] == pytest.approx([45, 90], abs=1)


def test_a_gap_too_small_to_see_is_ringed(tmp_path):
    counts, axis_m = np.full((100, 100), 3), np.arange(100.0)
    counts[:20], counts[70, 40:43] = 0, 0
    write_survey(tmp_path, [], Coverage({}, np.zeros((0, 4, 2)), axis_m, axis_m, counts), HOME)
    (section,) = survey_sections(tmp_path, RunRecord())
    rings = next(trace for trace in section.figures[0].data if trace.name == "small gaps")
    assert (rings.y, rings.x) == ((70,), (41,))


def test_a_plan_gives_its_area_and_camera_and_a_scenario_overrides_it(write):
    plan = json.loads(locate("missions", "survey").read_text())
    manual = read_mission(write("a.plan", json.dumps(plan)))
    assert camera_for(None, manual) is None and len(manual.survey_areas[0]) == 4
    with pytest.raises(InputError, match="give sensor_width_mm, sensor_height_mm, image_width_px"):
        camera_for(CameraSpec(focal_length_mm=16), manual)
    optics = {"SensorWidth": 36, "SensorHeight": 24, "FocalLength": 40, "ImageWidth": 6000}
    survey = plan["mission"]["items"][1]["TransectStyleComplexItem"]
    survey["CameraCalc"] |= optics | {"Landscape": False}
    mission = read_mission(write("b.plan", json.dumps(plan)))
    assert camera_for(None, mission) == CameraSpec(**OPTICS, portrait=True)
    changed = camera_for(CameraSpec(focal_length_mm=16), mission)
    assert (changed.focal_length_mm, changed.sensor_width_mm) == (16, 36)


def test_ardupilot_triggers_at_the_distance_asked_for(sitl, tmp_path):
    items = [(84, 3, 0, 0, 30), (206, 2, 0, 0, 0, 25), (16, 3, 900, 0, 30)]
    mission = write_mission(tmp_path / "m.waypoints", *items)
    options = {"sitl": sitl, "out": tmp_path, "report": False, "time_limit_s": 65}
    result = fly(mission=mission, camera=OPTICS, **options)
    table = np.genfromtxt(result.run_dir / "photos.csv", delimiter=",", names=True)
    steps_m = np.hypot(np.diff(table["north_m"]), np.diff(table["east_m"]))
    assert result.metrics["photos"] == len(table) > 5
    assert steps_m == pytest.approx(25, abs=1.5)
