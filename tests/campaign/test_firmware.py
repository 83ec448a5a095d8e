"""One SITL binary against another, with a rule in place of the flights."""

import json
import shlex

import pytest
from typer.testing import CliRunner

from airpath import InputError
from airpath.campaign.plan import Plan
from airpath.campaign.worker import fly_job
from airpath.cli.main import build_app
from campaign.rules import landed, rows_of

WINDY = "seeds = 8\nvary.wind.speed_m_s.grid = [1, 3]\n"


def test_a_file_with_no_variants_flies_each_binary_on_the_same_cases(fly, pool, binaries):
    def rule(number, scenario):
        worse = pool.jobs[number].firmware.path == binaries["new"]
        return landed(1.5 if worse and scenario["wind"]["speed_m_s"] > 2 else 0.5)

    pool.rule = rule
    result = fly(WINDY, sitl=binaries)
    assert all(pool.jobs[n].scenario == pool.jobs[n + 1].scenario for n in range(0, 32, 2))
    assert [(v.name, v.passed, v.firmware[:14]) for v in result.variants] == [
        ("old", 16, "ArduPlane V1.0"),
        ("new", 8, "ArduPlane V2.0"),
    ]
    (pairs,) = result.comparisons
    assert (pairs.pairs, pairs.identical, pairs.only_baseline_passed) == (16, 8, 8)
    assert pairs.metrics["landing_error_m"].value == 0.5 and "new is worse" in pairs.describe()
    assert shlex.split(result.worst[0].replay)[-2:] == ["--sitl", str(binaries["new"])]
    assert rows_of(result)[1]["firmware"] == result.variants[1].firmware

    swapped = {"old": binaries["old"], "new": binaries["old"]}
    with pytest.raises(InputError, match="the firmware of new has changed"):
        fly(WINDY, sitl=swapped)


def test_identical_flights_are_called_so(fly, binaries):
    (pairs,) = fly(WINDY, sitl=dict.fromkeys("ab", binaries["old"])).comparisons
    assert pairs.describe().startswith("No difference between b and a")
    assert not pairs.metric_table(clear_only=True).rows


def test_variants_choose_by_name_on_the_command_line(pool, binaries, write, tmp_path):
    plain = tmp_path / "board=sitl"
    plain.symlink_to(binaries["old"])
    path = write(
        "trial.toml",
        """[variants]
        old = {}
        tuned = { sitl = "next", set.WP_RADIUS = 30 }
        other = {}
        test_pilot = { autopilot = "builtin" }""",
    )
    words = ["campaign", str(path), "--out", str(tmp_path / "out"), "--json", "--sitl", str(plain)]
    words += ["--sitl", f"old={binaries['old']}", "--sitl", f"next={binaries['new']}"]
    assert json.loads(CliRunner().invoke(build_app(), words).stdout)["flown"] == 4
    flown = [pool.jobs[number].firmware for number in range(4)]
    assert [f and f.path for f in flown] == [binaries["old"], binaries["new"], plain, None]
    twice = CliRunner().invoke(build_app(), [*words, "--sitl", f"old={plain}"])
    assert "two binaries old" in str(twice.exception)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("variants.a.sitl = '/usr/bin/true'", "is not a name"),
        ("variants.a.sitl = './second'", "is not a name"),
        ("variants.a.sitl = ['old']", "is not a name"),
        ("variants.a.sitl = 'second'", "needs --sitl second=PATH"),
        ("variants.a.sitl = 'nev'", "did you mean new"),
        ("scenario.sitl = 'old'", "a variant chooses a binary"),
        ("vary.sitl.grid = ['old', 'new']", "a variant chooses a binary"),
        ("variants = { old = {}, new = {}, third = {} }", "third chooses no binary"),
        ("variants.old = {}", "no variant flies the binary new"),
        ("scenario.autopilot = 'builtin'", "has a binary, but its autopilot"),
        ("seeds = 60_000", "120,000 cases"),
    ],
)
def test_a_file_names_no_path_and_no_binary_is_guessed(fly, binaries, text, message):
    with pytest.raises(InputError, match=message):
        fly(text, sitl=binaries)


def test_a_mission_that_ardupilot_cannot_begin_is_refused(fly, binaries):
    with pytest.raises(InputError, match="has no lift rotors"):
        fly("scenario = { aircraft = 'plane', mission = 'check' }", sitl=binaries["old"])


def test_a_binary_rebuilt_during_a_campaign_is_not_flown(binaries, write, tmp_path):
    job = Plan(write("two.toml", ""), binaries).job(1)
    binaries["new"].write_text("#!/bin/sh\necho ArduPlane V2.1\n")
    with pytest.raises(OSError, match="second has changed since the campaign started"):
        fly_job(job, tmp_path / "case")
