import json
from math import nan

import numpy as np
import pytest

from airpath.report.flight import write_flight_report
from airpath.report.outline import read_outline
from airpath.report.timeline import thin
from airpath.run.truth import CHANNELS, TICK_HZ, PilotStatus, Truth, TruthWriter

MARKUP = "</script><img src=x onerror=alert(1)>"


def write_run(folder, rows, blank=0.0, **record):
    writer = TruthWriter(folder / "truth.csv")
    for row in range(rows):
        time_s = row / TICK_HZ
        known = {"time_s": time_s, "north_m": 20 * time_s, "east_m": 0, "height_m": 50}
        known |= {"v_north_m_s": 20, "v_east_m_s": 0, "v_down_m_s": 0, "on_ground": 0}
        writer.write(Truth(**dict.fromkeys(CHANNELS, blank) | known), PilotStatus(), "cruise")
    writer.close()
    (folder / "run.json").write_text(json.dumps({"format": 1, "aircraft_name": "wing"} | record))
    return write_flight_report(folder).read_text(encoding="utf-8")


@pytest.mark.parametrize("rows", [0, 1, 3])
def test_a_flight_that_barely_began_has_a_report(tmp_path, rows):
    assert "<h1>wing: crashed</h1>" in write_run(tmp_path, rows, outcome="crashed")


def test_unknown_columns_are_left_out(tmp_path):
    html = write_run(tmp_path, 60 * TICK_HZ + 1, blank=nan)
    assert "<dd>1.20 km</dd>" in html and "<dd>1 min 0 s</dd>" in html
    assert "Height, m" in html
    assert "Battery voltage" not in html and "Energy used" not in html


def test_text_stays_text(tmp_path):
    messages = [{"time_s": 0.1, "text": MARKUP}]
    html = write_run(tmp_path, 9, aircraft_name=MARKUP, messages=messages, warnings=[MARKUP])
    assert "<img src=x" not in html and "\\u003cimg" not in html
    assert "&lt;img src=x" in html


def test_thinning_keeps_one_sample_peaks():
    values = np.random.default_rng(0).uniform(-1, 1, 135_001)
    values[[77_777, 100_003, 5]] = 9, -9, nan
    rows = thin(values)
    assert len(rows) <= 3002 and {0, 77_777, 100_003, 135_000} <= set(rows)


def test_a_long_flight_is_outlined_without_losing_its_ends(tmp_path):
    rows = 400 * TICK_HZ + 1
    assert "<dd>8.00 km</dd>" in write_run(tmp_path, rows)
    outline = read_outline(tmp_path / "truth.csv", rows)
    assert len(outline["time_s"]) < 0.6 * rows and outline["time_s"][[0, -1]].tolist() == [0, 400]
    assert outline["north_m"] == pytest.approx(20 * outline["time_s"])
