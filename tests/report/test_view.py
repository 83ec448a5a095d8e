"""What the 3D view is given, and the KML."""

import html
import json
import re
import shutil
from dataclasses import replace
from math import nan
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import airpath
from airpath.aircraft import load_aircraft
from airpath.aircraft.load import load_any_aircraft
from airpath.cli.commands.view import output_for
from airpath.core.geo import Home
from airpath.logs import read_log
from airpath.logs.table import ATTITUDE, Message, Signals
from airpath.mission import read_mission
from airpath.mission.site import Site
from airpath.report.beside_log import beside_log, repeated_flight
from airpath.report.kml import write_kml
from airpath.report.timeline import Panel
from airpath.report.view.layout import layout_of
from airpath.report.view.packing import Packed, pack
from airpath.report.view.page import write_view
from airpath.report.view.plots import paired_panels, suited
from airpath.report.view.recording import Recording, read_recording
from airpath.report.view.shape import shape_of
from airpath.report.view.track import read_track, summary_bytes
from airpath.report.view.world import fences_of, terrain_of
from airpath.run.record import Event, Summary, read_record
from airpath.run.truth import read_truth
from conftest import ROOT

MARKUP = "</script><img src=x onerror=alert(1)>]]>\x07"
KML = {"": "http://www.opengis.net/kml/2.2"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("view") / "<b>run"
    options = {"autopilot": "builtin", "aircraft": "plane", "home": "47.3,8.5,420,90"}
    with airpath.Flight(out=out, report=False, **options) as flight:
        flight.wait(5)
        flight.loop.say(MARKUP)
        flight.wait(1)
    return out


@pytest.fixture(scope="module")
def example():
    return read_log("example")


def data_of(page):
    return json.loads(html.unescape(re.search("data-view='(.*?)'", page.read_text())[1]))


@settings(max_examples=30)
@given(st.lists(st.floats(-2e6, 2e6) | st.just(nan), max_size=20))
def test_packing_keeps_every_value_to_half_a_step(values):
    found = pack({"x": np.array(values)}, {"x": 0.01}).unpacked()["x"]
    assert found == pytest.approx(values, abs=0.00501, nan_ok=True)


def test_a_long_flight_is_thinned_except_around_its_events_and_its_end(tmp_path):
    rows = "".join(f"{row / 25},{row}\n" for row in range(25 * 200 + 1))
    (tmp_path / "truth.csv").write_text(f"time_s,north_m\n{rows}")
    track = read_track(tmp_path, Summary(events=[Event(70, "Stall", "stall")]), 200, most=500)
    time_s = track["time_s"]
    assert track["north_m"] == pytest.approx(25 * time_s) and len(time_s) < 1100
    for from_s, to_s in ((65, 75), (195, 200)):
        assert ((time_s >= from_s) & (time_s <= to_s)).sum() == 25 * (to_s - from_s) + 1


def test_a_log_is_laid_over_a_run_from_take_off_and_from_its_own_home(run, example, tmp_path):
    near = replace(example, home=Home(47.301, 8.5, 400))
    data = data_of(write_view(tmp_path / "both.html", run, near, shift_s=2))
    first, second = (Packed(**data[key]["track"]).unpacked() for key in ("flight", "other"))
    takeoffs_s = [track["time_s"][np.argmax(track["phase"] > 0)] for track in (first, second)]
    assert takeoffs_s[1] - takeoffs_s[0] == pytest.approx(2, abs=0.011)
    assert second["north_m"][-1] - example.signals.north_m[-1] == pytest.approx(111.3, abs=0.1)
    assert (tmp_path / "both.html").read_text().count('"dash":"dot"') >= 7
    assert MARKUP in [mark["text"] for mark in data["flight"]["marks"]]
    assert not re.search("<img src=x|<b>run", (tmp_path / "both.html").read_text())
    # A home far away is put on the first one's.
    far = read_recording(example).laid_over(read_recording(run), 0)
    assert far.track["north_m"][-1] == pytest.approx(example.signals.north_m[-1])


def test_the_plots_run_on_to_the_end_of_a_longer_second_flight(run, example):
    first = read_recording(run)
    time_s, (heights, *_) = paired_panels(first, read_recording(example).laid_over(first, 0))
    assert np.nanmax(heights.dotted[0]) == pytest.approx(63, abs=0.1)
    assert time_s[np.isfinite(heights.lines[0][1])][-1] == pytest.approx(6, abs=0.1)


def test_a_run_is_set_beside_only_the_longest_flight_of_its_log(run, example):
    """The same flight, after a copy of its own first minute and its landing."""
    own = vars(example.signals)
    longer = {name: np.r_[v[:600], v[-200:], v] for name, v in own.items()}
    longer["time_s"] = own["time_s"][0] + np.arange(len(longer["armed"])) / 10
    longer["armed"][790:800] = 0
    twice, first = replace(example, signals=Signals(**longer)), read_recording(run)
    alone, after_a_hop = (repeated_flight(log).laid_over(first, 0) for log in (example, twice))
    assert after_a_hop.track["time_s"] == pytest.approx(alone.track["time_s"])
    rows = beside_log(first, after_a_hop).tables[0].rows
    assert rows == beside_log(first, alone).tables[0].rows
    assert float(rows[0][1]) == pytest.approx((own["height_m"] > 0.3).sum() / 10, abs=3)


def test_a_logs_events_leave_out_what_is_said_disarmed_or_in_every_hover(example):
    """The example is disarmed at 5 s, hovers at 40 s and cruises at 200 s."""
    texts = ("AHRS: DCM active", "VTOL Overshoot d=0.3")
    messages = [Message(time_s, text) for time_s in (5, 40, 200) for text in texts]
    marks = read_recording(replace(example, messages=messages)).marks
    assert [mark.trouble for mark in marks] == [False, False, True, False, True, True]


def test_a_campaigns_case_is_shown_from_its_summary(run, tmp_path):
    case = shutil.copytree(run, tmp_path / "case", ignore=shutil.ignore_patterns("truth.csv"))
    (case / "track.json").write_bytes(summary_bytes(run, read_record(run)))
    page = write_view(tmp_path / "case.html", case)
    track = Packed(**data_of(page)["flight"]["track"]).unpacked()
    assert track["east_m"] == pytest.approx(read_truth(run / "truth.csv")["east_m"], abs=0.006)
    assert page.stat().st_size < 2**20, "it has no plots, so it needs no plotly"
    (case / "track.json").write_text('{"rows": 5, "steps": {"time_s": 1}, "data": "AAAA"}')
    with pytest.raises(airpath.InputError, match="not a track"):
        read_recording(case)


@pytest.mark.parametrize("name", ["terrahawk-c24b", "quadplane"])
def test_the_drawing_has_the_files_span_area_and_rotors(name):
    spec = load_aircraft(name)
    shape = json.loads(json.dumps(shape_of(layout_of(spec), ["elevon_left.angle_deg"])))
    area_m2, wing = 0.0, [plate for plate in shape["plates"] if plate["tip"][0][0] > -0.5]
    wing = [plate for plate in wing if plate["paint"] != "skin"]
    for plate in wing:
        (root, root_end), (tip, tip_end) = plate["root"], plate["tip"]
        chord_m = (root[0] - root_end[0] + tip[0] - tip_end[0]) / 2
        area_m2 += chord_m * np.ptp(plate["chord"]) * abs(tip[1] - root[1])
    assert area_m2 == pytest.approx(spec.wing.span_m * spec.wing.chord_m)
    assert max(plate["tip"][0][1] for plate in wing) == pytest.approx(spec.wing.span_m / 2)
    for rotor, place in zip(shape["propellers"], spec.rotors.at, strict=False):
        assert rotor["position_m"][:2] == [spec.mass.cg_station_m - place.station_m, place.y_m]
        assert rotor["radius_m"] == pytest.approx(spec.rotors.diameter_m / 2)


def test_a_tailsitters_plotted_attitude_holds_through_the_vertical():
    pitch_deg = np.array([60.0, 90, 110])
    turns = Rotation.from_euler("ZXY", [(30, 5, pitch) for pitch in pitch_deg], degrees=True)
    track = dict(zip(ATTITUDE, turns.as_quat(scalar_first=True).T, strict=True))
    time_s = track["time_s"] = np.arange(3.0)
    flight = Recording("", track, layout_of(load_aircraft("tailsitter")))
    (_, pitch), (_, wing) = suited([Panel("Attitude, deg", [])], flight, time_s)[0].lines
    assert pitch == pytest.approx(pitch_deg) and wing == pytest.approx(5)


def test_a_jsbsim_model_is_drawn_with_its_span_and_wheels():
    layout = layout_of(load_any_aircraft(ROOT / "sim/aircraft/_j3cub.toml"))
    assert layout.span_m == pytest.approx(35.25 * 0.3048) and layout.mass_kg is None
    assert [round(y_m / 0.0254) for _, y_m, _ in layout.feet_m if abs(y_m) > 0.1] == [-36, 36]


def test_fences_come_from_the_mission_and_the_parameters(write):
    rows = [(5001, 3, 0, 0), (5001, 3, 0.001, 0), (5001, 3, 0, 0.001), (5004, 40, 0.002, 0)]
    lines = [
        f"{n} 0 0 {c} {p} 0 0 0 {10 + lat} {20 + lon} 0 1"
        for n, (c, p, lat, lon) in enumerate(rows)
    ]
    items = read_mission(write("fence.waypoints", "\n".join(["QGC WPL 110", *lines]))).fence
    params = {"FENCE_ENABLE": 1, "FENCE_TYPE": 7, "FENCE_RADIUS": 500, "FENCE_ALT_MAX": 80}
    polygon, zone, circle = fences_of(items, params, Site(Home(10, 20, 0)))
    assert polygon.corners_m[1] == pytest.approx((111.3, 0), abs=0.1) and polygon.top_m == 80
    assert np.hypot(*(np.array(zone.corners_m) - (222.6, 0)).T) == pytest.approx(40, abs=0.1)
    assert np.hypot(*np.transpose(circle.corners_m)) == pytest.approx(500, abs=0.01)
    assert [fence.inside for fence in (polygon, zone, circle)] == [True, False, True]


def test_the_terrain_is_exact_where_the_flight_ends_and_stops_with_its_data():
    def hill(north_m, east_m):
        return np.where(north_m < 2500, 50 * np.sin(north_m / 90) + east_m / 20, nan)

    terrain = terrain_of(hill, np.array([0, 1234.5]), np.array([0, -321.7]))
    north_m, east_m = terrain["north_m"], terrain["east_m"]
    grid = terrain["heights"].unpacked()["height_m"].reshape(len(north_m), len(east_m))
    end_m = grid[north_m.index(1234.5), east_m.index(-321.7)]
    assert end_m == pytest.approx(hill(1234.5, -321.7), abs=0.011) and 2200 < north_m[-1] < 2500


def test_a_terrain_is_put_under_a_log_with_home_on_it(example, run, tmp_path):
    # An SRTM tile that rises 1 m in every 3 seconds of latitude, which are 92.77 m.
    tile = tmp_path / "S36E149.hgt"
    np.repeat(np.arange(1200, -1, -1), 1201).astype(">i2").tofile(tile)
    track = read_recording(example).over([tile]).track
    away = np.hypot(track["north_m"], track["east_m"]) > 20  # Home is a level pad.
    ground_m = (track["height_m"] - track["height_agl_m"])[away]
    assert np.abs(ground_m - track["north_m"][away] / 92.77).max() < 0.02 and np.ptp(ground_m) > 5
    with pytest.raises(airpath.InputError, match="leave out --terrain"):
        read_recording(run).over([tile])


def test_the_kml_holds_the_track_and_text_stays_text(run, tmp_path):
    document = ElementTree.parse(write_kml(tmp_path / "a.kml", run)).find("Document", KML)
    assert document.findtext("name", namespaces=KML) == "<b>run"
    folders = {one.findtext("name", namespaces=KML): one for one in document.findall("Folder", KML)}
    last = folders["Track"].findall(".//coordinates", KML)[-1].text.split()[-1]
    truth = {name: values[-1] for name, values in read_truth(run / "truth.csv").items()}
    lon_deg, lat_deg, alt_m = map(float, last.split(","))
    assert (lat_deg - 47.3) * 111_319 == pytest.approx(truth["north_m"], abs=0.05)
    assert (lon_deg - 8.5) * 75_492 == pytest.approx(truth["east_m"], abs=0.05) != 0
    assert alt_m == pytest.approx(420 + truth["height_m"], abs=0.01)
    said = [one.text for one in folders["Messages"].findall(".//description", KML)]
    assert any(html.unescape(text).endswith(f"{MARKUP[:-1]}?") for text in said)
    assert "<" not in "".join(said), "Google Earth reads a description as HTML"


def test_what_cannot_be_done_is_said(write, tmp_path):
    table = write("bare.csv", "time_s,height_m\n0,0\n1,2\n2,4\n")
    assert "stays over home" in write_view(tmp_path / "bare.html", table).read_text()
    with pytest.raises(airpath.InputError, match="no latitude"):
        write_kml(tmp_path / "bare.kml", table)
    with pytest.raises(airpath.InputError, match="already exists"):
        output_for(table, table, "view.html")
    with pytest.raises(airpath.InputError, match="shift"):
        write_view(tmp_path / "bare.html", table, table, nan)
    assert output_for(table, None, "view.html") == Path("bare-view.html")
