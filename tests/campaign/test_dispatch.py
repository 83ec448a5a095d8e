"""The driver, its folder and its report, with a rule in place of the flights."""

import shlex
from xml.etree import ElementTree

import pytest

import airpath
from airpath import InputError, SetupError
from airpath.campaign import report_campaign
from airpath.campaign.job import JobResult
from campaign.rules import PLAIN, landed, rows_of


def test_the_report_finds_a_planted_cause_and_a_planted_gain(fly, pool):
    def miss_m(_, scenario):
        helped = 0.5 if scenario.get("charge") else 0.0
        return landed(scenario["wind"]["speed_m_s"] / 4 - helped + 0.5)

    pool.rule = miss_m
    new = "=1+1 <img src=x onerror=alert(1)>"
    result = fly(f"""seeds = 12
        scenario.requirements.landing_error_m.max = 1
        vary.wind.from_deg.uniform = [0, 360]
        vary.wind.speed_m_s.grid = [1, 3, 5]
        variants = {{ old = {{}}, "{new}" = {{ charge = 0.9 }} }}""")
    assert [(v.flown, v.passed) for v in result.variants] == [(36, 12), (36, 24)]
    speed, direction = result.variants[0].drivers
    assert (speed.input, speed.is_clear, direction.is_clear) == ("wind.speed_m_s", True, False)
    assert [(g.label, g.failed) for g in speed.groups] == [("1", 0), ("3", 12), ("5", 12)]
    (pairs,) = result.comparisons
    assert (pairs.pairs, pairs.only_variant_passed, pairs.only_baseline_passed) == (36, 12, 0)
    assert pairs.pass_rate.low > 0 and pairs.metrics["landing_error_m"].value == -0.5
    worst = result.worst[0]
    assert (worst.variant, worst.why) == ("old", "failed: landing_error_m 1.75 (at most 1)")
    assert shlex.split(worst.replay)[:3] == ["airpath", "replay", str(worst.run_dir)]

    rows = rows_of(result)
    assert [int(row["case"]) for row in rows] == list(range(72))
    assert rows[1]["variant"] == f"'{new}"
    assert "<img src=x" not in result.report.read_text()


def test_a_stopped_campaign_with_a_torn_line_resumes_where_it_was(fly, pool, tmp_path):
    def stop(progress):
        if progress.done == 4:
            assert report_campaign("trial", out=progress.folder).flown == 4
            with pytest.raises(InputError, match="another campaign is running"):
                fly()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fly(watch=stop)
    results = tmp_path / "it's out" / "results.jsonl"
    results.write_bytes(results.read_bytes()[:-20])
    pool.started.clear()
    result = fly("# A new comment.\n" + PLAIN)
    # 2, 3 and 4 were saved, 5 was torn, and 0 and 1 were in the air.
    assert pool.started == [0, 1, 5, 6, 7]
    assert [int(row["case"]) for row in rows_of(result)] == list(range(8))

    results.write_text(results.read_text() * 2)
    with pytest.raises(InputError, match="line 9: damaged or repeated"):
        fly()


def test_results_of_different_inputs_are_never_mixed(fly, tmp_path):
    assert "only 2 of 8" in fly(limit=2).warnings[0]
    with pytest.raises(InputError, match="has changed"):
        fly(PLAIN + "scenario.charge = 0.9")
    (tmp_path / "own.parm").write_text("WP_RADIUS 31\n")
    with pytest.raises(InputError, match="has changed"):
        fly()
    with pytest.raises(InputError, match="holds other files"):
        airpath.run_campaign(tmp_path / "trial.toml", out=tmp_path)


def test_an_error_has_a_second_try_and_a_crash_has_none(fly, pool):
    def rule(number, _):
        if number == 1 or (number == 2 and pool.started.count(2) == 1):
            return JobResult("error", "SITL died")
        if number == 3:
            return JobResult("crashed", "hit the ground", {"fingerprint": "c" * 64})
        return landed(5 if number == 4 else 0.1)

    pool.rule = rule
    result = fly()
    assert sorted(pool.started) == [0, 1, 1, 2, 2, 3, 4, 5, 6, 7]
    assert (result.flown, result.passed, result.errors) == (8, 5, 1)
    assert [worst.case for worst in result.worst[:2]] == [3, 4]
    assert "case 1: SITL died" in result.warnings[0]


def test_a_campaign_of_nothing_but_errors_stops_early(fly, pool):
    pool.rule = lambda *_: JobResult("error", "would not arm")
    with pytest.raises(SetupError, match="first 5 cases all ended in an error: would not arm"):
        fly()


def test_one_broken_variant_stops_a_campaign_too(fly, pool):
    pool.rule = lambda number, _: JobResult("error", "no boot") if number % 2 else landed(0.1)
    with pytest.raises(SetupError, match="first 5 cases of b all ended in an error"):
        fly("seeds = 8\nvariants = { a = {}, b = {} }")


def test_junit_xml_has_every_verdict_and_what_is_still_to_fly(fly, pool, tmp_path):
    text = '<b a="&">\x1b[31m]]>'
    pool.rule = lambda n, _: JobResult("error", text) if n == 3 else landed(2 if n == 2 else 0.1)
    campaign = """seeds = 3
        scenario.requirements.landing_error_m.max = 1
        variants = { 'a "<&' = {}, b = {} }"""
    result = fly(campaign, limit=5, junit=tmp_path / "ci" / "junit.xml")
    first, second = ElementTree.parse(tmp_path / "ci" / "junit.xml").getroot()
    counts = ("name", "tests", "failures", "errors", "skipped")
    assert [first.get(key) for key in counts] == ['trial.a "<&', "3", "1", "0", "0"]
    assert [second.get(key) for key in counts] == ["trial.b", "3", "0", "1", "1"]
    assert [[mark.tag for mark in case] for case in first] == [[], ["failure"], []]
    assert [[mark.tag for mark in case] for case in second] == [[], ["error"], ["skipped"]]
    assert first[1].get("name") == "case 2"
    assert first[1][0].get("message") == "failed: landing_error_m 2 (at most 1)"
    assert first[1][0].text.endswith(result.worst[0].replay)
    assert second[1][0].get("message") == 'error: <b a="&">?[31m]]>'

    pool.started.clear()
    with pytest.raises(InputError, match=r"not an \.xml file"):
        fly(campaign, junit=tmp_path / "own.parm")
    assert not pool.started
