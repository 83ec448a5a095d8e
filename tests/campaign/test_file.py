"""From a campaign's file to its cases, with nothing flown."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy import stats

import airpath
from airpath.campaign.cases import Cases
from airpath.campaign.plan import Plan

MIXED = """
seeds = 2
[scenario]
params = ["base.parm"]
[vary]
charge = { grid = [0.5, 1] }
wind.speed_m_s = { uniform = [0, 8] }
"wind.turbulence.severity" = { grid = ["light", "moderate", "severe"] }
[variants.old]
[variants.new]
params = ["new.parm"]
changes.mass.mass_kg = 3.2
"""


@pytest.fixture
def write(tmp_path):
    for name in ("base.parm", "new.parm"):
        (tmp_path / name).write_text("WP_RADIUS 30\n")

    def write(text):
        (path := tmp_path / "trial.toml").write_text(text)
        return path

    return write


def every(cases):
    return [cases[number] for number in range(len(cases))]


def test_grids_are_crossed_and_variants_fly_in_pairs(write, tmp_path):
    cases = Cases(write(MIXED))
    old, new = every(cases)[::2], every(cases)[1::2]
    points = Counter((c.inputs["charge"], c.inputs["wind.turbulence.severity"]) for c in old)
    assert points == dict.fromkeys(product((0.5, 1), ("light", "moderate", "severe")), 2)
    assert len({case.seed for case in old}) == 12
    assert [(c.seed, c.inputs) for c in old] == [(c.seed, c.inputs) for c in new]

    before, after = cases.scenario(old[5]), cases.scenario(new[5])
    assert before.wind.speed_m_s == after.wind.speed_m_s == old[5].inputs["wind.speed_m_s"]
    assert (before.changes, after.changes) == ({}, {"mass": {"mass_kg": 3.2}})
    assert after.params == (str(tmp_path / "base.parm"), str(tmp_path / "new.parm"))


def test_only_the_files_seed_moves_a_draw(write):
    def speeds(text):
        return [case.inputs["wind.speed_m_s"] for case in every(Cases(write(text)))]

    another_input = MIXED.replace("[vary]", "[vary]\nwind.from_deg = { uniform = [0, 360] }")
    assert speeds(another_input) == speeds(MIXED)
    assert speeds(MIXED.replace("seeds = 2", "seeds = 5"))[:24] == speeds(MIXED)
    assert not set(speeds("seed = 1" + MIXED)) & set(speeds(MIXED))


def test_draws_follow_their_distributions_and_not_each_other(write):
    laws = {
        "uniform = [2, 9]": stats.uniform(2, 7),
        "log_uniform = [0.1, 10]": stats.loguniform(0.1, 10),
        "normal = [3, 0.5]": stats.norm(3, 0.5),
        "normal = [3, 2], min = 2, max = 7": stats.truncnorm(-0.5, 2, 3, 2),
        "weibull = [5, 2]": stats.weibull_min(2, scale=5),
        "weibull = [5, 2], max = 4": stats.truncweibull_min(2, 0, 0.8, scale=5),
    }
    spreads = [*laws, "choice = [0, 7, 1], weights = [3, 0, 1]"]
    lines = "".join(f"set.P{n} = {{ {spread} }}\n" for n, spread in enumerate(spreads))
    cases = every(Cases(write(f"seeds = 1000\n[vary]\n{lines}")))
    draws = np.array([list(case.inputs.values()) for case in cases]).T
    for values, (spread, law) in zip(draws, laws.items(), strict=False):
        assert stats.kstest(values, law.cdf).pvalue > 0.001, spread
    assert set(draws[-1]) == {0, 1}
    assert stats.binomtest(int(draws[-1].sum()), 1000, 0.25).pvalue > 0.001
    # Four standard errors of a correlation.
    assert abs(np.corrcoef(draws) - np.eye(len(draws))).max() < 4 / 1000**0.5


def test_a_failures_setting_varies_only_where_there_is_that_failure(write):
    text = """[vary]
    "failures.1.strength" = { uniform = [0.5, 0.9] }
    failures = { grid = { none = [], weak = [{ kind = "rotor", target = "motor_1" }] } }"""
    cases = Cases(write(text))
    sound, weak = every(cases)
    assert sound.inputs["failures.1.strength"] is None and not cases.scenario(sound).failures
    assert 0.5 < cases.scenario(weak).failures[0].strength == weak.inputs["failures.1.strength"]


def test_the_largest_campaign_is_planned_without_listing_its_cases(write, monkeypatch):
    path = write("seeds = 100_000\n[vary]\ncharge = { uniform = [0.5, 1] }")
    with monkeypatch.context() as patch:
        patch.delattr(Cases, "__getitem__")
        plan = Plan(path)
    assert plan.manifest().cases == 100_000
    assert 0.5 <= plan.job(99_999).scenario["charge"] <= 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "format 2"),
        ("seeds = 100_001", "the limit is 100,000"),
        ("seeds = 1e3", "seeds"),
        ("scenario.seed = 3", "gives each case its seed"),
        ("vary.seed.grid = [1, 2]", "seed cannot vary"),
        ("vary.charge = 0.5", "say how it varies"),
        ("vary.charge.unifrom = [0, 1]", "did you mean uniform"),
        ("vary.charge.uniform = [1, 0]", "low end"),
        ("vary.charge.uniform = [0, nan]", "uniform"),
        ("vary.charge.grid = []", "1 to 1000 values"),
        ("vary.charge = { grid = [1], choice = [1] }", "exactly one"),
        ("vary.charge = { choice = [0.5, 1], weights = [1] }", "one for each value"),
        ("vary.charge = { normal = [0.5, 0.01], min = 0.9 }", "leave nothing"),
        ("vary.Q_ASSIST_SPEED.grid = [14, 16]", "set.NAME"),
        ("vary.wind.sped_m_s.grid = [1, 2]", "did you mean speed_m_s"),
        ("vary.charge.normal = [0.9, 0.1]", "with charge = 1.3"),
        ("vary.mission.grid = ['check', 'absent.plan']", "absent.plan"),
        ("vary.failures.0.strength.grid = [0.5]", "numbered from 1"),
        ("vary.charge.grid = [1]\nvariants.a.charge = 0.5", "also sets"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_flown_or_written(write, tmp_path, text, message):
    with pytest.raises(airpath.InputError, match=message) as error:
        airpath.run_campaign(write(text), out=tmp_path / "out")
    assert "trial.toml" in str(error.value)
    assert not (tmp_path / "out").exists()
