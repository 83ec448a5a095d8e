"""A report and a live view, in a real browser with no network."""

from contextlib import closing

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import airpath
from airpath.live.view import ViewServer
from airpath.run.truth import read_truth
from browser import PROGRAM, Browser

pytestmark = pytest.mark.skipif(not PROGRAM, reason="needs Chromium or Chrome on PATH")

NAME = "<img src=x onerror=\"document.title='ran'\">"
OPTIONS = {"autopilot": "builtin", "aircraft": "plane", "changes": {"name": NAME}, "wind": "6@70"}
TIME = "Number(document.querySelector('.view').dataset.time)"
# Read from the objects that were drawn: the aircraft's matrix, and the elevator's trailing edge.
DRAWN = """{
    const {aircraft} = airpathView.scene.fliers[0];
    const {group} = aircraft.hinges.find(({angle}) => angle[0][0] == "elevator.angle_deg");
    const aft = new THREE.Vector3(-1, 0, 0).applyQuaternion(group.quaternion);
    [aircraft.matrixWorld.toArray(), aircraft.shape.parked_m, aft.toArray()] }"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with closing(Browser(tmp_path_factory.mktemp("profile"))) as browser:
        yield browser


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with airpath.Flight(out=tmp_path_factory.mktemp("view") / "run", **OPTIONS) as flight:
        flight.wait(5)
        flight.loop.say(NAME)
        flight.wait(3)
    return flight.run_dir


def test_it_plays_and_scrubs_and_draws_the_true_pose(browser, run):
    url, truth = (run / "report.html").as_uri(), read_truth(run / "truth.csv")
    browser.open(url, 400, 400)
    browser.click(".scrub input", 0.3)
    paused_s = browser.js(TIME)
    assert paused_s == pytest.approx(0.3 * 8, abs=0.5)  # The thumb takes up some of the bar.
    browser.click(".play")
    browser.wait_for(f"{TIME} > {paused_s + 0.1}")
    browser.js("airpathView.player.playing && document.querySelector('.play').click()")
    assert np.ptp(truth["pitch_deg"]) > 5 < np.ptp(truth["north_m"])
    for across in (0.2, 0.72):
        browser.click(".scrub input", across)
        time_s, (matrix, parked_m, aft) = browser.js(TIME), browser.js(DRAWN)
        now = {n: np.interp(time_s, truth["time_s"], v) for n, v in truth.items() if n != "phase"}
        matrix = np.reshape(matrix, (4, 4)).T
        true_m = (now["north_m"], now["east_m"], -now["height_m"] - parked_m)
        assert matrix[:3, 3] == pytest.approx(true_m, abs=0.01)
        angles = [now[f"{axis}_deg"] for axis in ("yaw", "pitch", "roll")]
        apart = Rotation.from_matrix(matrix[:3, :3]).inv() * Rotation.from_euler(
            "ZYX", angles, True
        )
        assert np.degrees(apart.magnitude()) < 0.05
        up_deg = np.degrees(np.arcsin(-aft[2]))
        assert up_deg == pytest.approx(now["elevator.angle_deg"], abs=0.15, rel=0.02)
    assert browser.js("document.querySelector('.said').textContent") == NAME
    assert browser.js("document.querySelector('h1').textContent").startswith(NAME)
    assert browser.js("document.images.length") == 0
    assert (browser.complaints(), browser.fetched()) == ([], [url])


def test_without_webgl_the_plots_show_and_share_the_cursor(browser, run):
    source = """const get = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind) {
            return kind == "2d" ? get.call(this, kind) : null }"""
    script = browser.call("Page.addScriptToEvaluateOnNewDocument", source=source)
    browser.open((run / "report.html").as_uri() + "?#t=2", 500, 400)
    browser.call("Page.removeScriptToEvaluateOnNewDocument", **script)
    assert browser.js("document.querySelector('.apology').checkVisibility()")
    assert browser.js("document.querySelectorAll('.js-line').length") > 10
    assert browser.js(TIME) == 2
    tools = browser.js("[...document.querySelectorAll('.modebar-btn')].map(b => b.dataset.title)")
    assert "Zoom" in tools and not any("Share" in tool for tool in tools)
    centre = "(({x, width}) => x + width / 2)(document.querySelector('%s').getBoundingClientRect())"
    browser.click(".view-plots .nsewdrag")
    browser.wait_for(f"{TIME} != 2")
    assert browser.js(TIME) == pytest.approx(4, abs=0.5)  # The axis has margins.
    assert browser.js(centre % ".cursor") == pytest.approx(browser.js(centre % ".nsewdrag"), abs=2)
    assert not browser.complaints()


def test_a_live_view_follows_the_flight_to_its_end(browser, tmp_path):
    flight = airpath.Flight(out=tmp_path / "run", report=False, **OPTIONS)
    with closing(ViewServer()) as server, flight:
        server.follow(flight)
        browser.open(server.url, 300, 300)
        flight.wait(0.4)
        browser.wait_for(f"{TIME} > 0.2")
    browser.wait_for("!airpathView.player.playing")
    assert browser.js(TIME) == pytest.approx(flight.time_s, abs=0.05)
    drawn_m = browser.js(DRAWN)[0][12:14]
    assert drawn_m == pytest.approx([flight.truth.north_m, flight.truth.east_m], abs=0.01)
    assert "ended" in browser.js("document.querySelector('.ended').textContent")
    assert not browser.complaints()
