"""What a report's axes say."""

import numpy as np
import pytest

from airpath.campaign.groups import round_edges
from airpath.campaign.labels import label
from campaign.rules import landed

SHARES = (np.arange(200) + 0.5) / 200


@pytest.mark.parametrize(
    ("values", "is_angle", "edges"),
    [
        (10 * SHARES, False, [0, 2, 4, 6, 8, 10]),
        (0.5 + 0.5 * SHARES, False, [0.5, 0.6, 0.7, 0.8, 0.9, 1]),
        (0.06 * SHARES - 0.03, False, [-0.03, -0.02, -0.01, 0, 0.01, 0.02, 0.03]),
        (360 * SHARES, True, [0, 90, 180, 270, 360]),
        (0.1 * 100**SHARES, False, [0.1, 0.3, 1, 3, 10]),
        (10_000**SHARES, False, [1, 10, 100, 1000, 10_000]),
        (np.r_[-0.5, 4 * SHARES, 4.5], False, [-1, 1, 2, 3, 5]),
        (np.array([0.1, 0.4, 0.7]), False, [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]),
    ],
)
def test_bins_have_round_edges(values, is_angle, edges):
    assert round_edges(values, is_angle) == edges


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("wind.speed_m_s", "Wind speed, m/s"),
        ("changes.mass.mass_kg", "Mass, kg"),
        ("changes.mass.cg_station_m", "CG station, m"),
        ("failures.1.strength", "Failure 1 strength"),
        ("set.Q_ASSIST_SPEED", "Q_ASSIST_SPEED"),
        ("max_hover_tilt_deg", "Maximum hover tilt, deg"),
    ],
)
def test_a_key_has_a_readable_name(key, name):
    assert label(key) == name


def test_each_case_is_counted_in_the_bin_that_holds_it(fly, pool):
    pool.rule = lambda _, scenario: landed(scenario["wind"]["speed_m_s"] / 6)
    result = fly("seeds = 60\nvary.wind.speed_m_s.uniform = [0, 10]")
    speeds = [job.scenario["wind"]["speed_m_s"] for job in pool.jobs.values()]
    counts = np.histogram(speeds, range(0, 11, 2))[0]
    assert [(g.label, g.flown, g.failed) for g in result.variants[0].drivers[0].groups] == [
        (f"{2 * n} to {2 * n + 2}", count, count * (n >= 3)) for n, count in enumerate(counts)
    ]
