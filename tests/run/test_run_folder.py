"""A run folder that was damaged or edited opens, or is refused with a message."""

import json
import shutil
from contextlib import suppress
from functools import reduce
from operator import getitem

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import airpath
from airpath.run.journal import Entry, read_journal
from airpath.run.record import Verdict
from airpath.run.truth import read_truth

ODD = st.sampled_from([None, True, -1, 0, 1e300, 1e-300, "", "x", [], [[]], {}, {"x": 1}, 10**30])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    options = {"autopilot": "builtin", "wind": "3@90", "turbulence": "light", "report": False}
    with airpath.Flight(out=tmp_path_factory.mktemp("run"), **options) as flight:
        flight.wait(0.2)
        flight.set_wind("5@180")
        flight.fail("rotor", target="motor_1", strength=0.5)
        flight.set_param("SIM_ARSPD_CP", 0)
        flight.wait(1)
    return flight.run_dir


def paths(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            yield from paths(value[key], (*path, key))


def spoil(document, data):
    *parents, key = data.draw(st.sampled_from(list(paths(document))[1:]))
    reduce(getitem, parents, document)[key] = data.draw(ODD)
    return document


@settings(max_examples=40)
@given(data=st.data(), in_journal=st.booleans())
def test_one_wrong_value_never_gives_a_traceback(run, tmp_path_factory, data, in_journal):
    copy = shutil.copytree(run, tmp_path_factory.mktemp("spoilt") / "run")
    if in_journal:
        entries = spoil([entry._asdict() for entry in read_journal(run)][::-1], data)[::-1]
        (copy / "journal.jsonl").write_text("".join(json.dumps(e) + "\n" for e in entries))
    else:
        record = spoil(json.loads((run / "run.json").read_text()), data)
        (copy / "run.json").write_text(json.dumps(record))
    with suppress(airpath.AirpathError):
        replayed = airpath.replay(copy, out=copy.parent / "again", report=False)
        assert replayed.matches == (replayed.diverged_at_s is None)


def test_a_line_cut_short_by_a_kill_is_dropped(run, tmp_path):
    whole = list(read_journal(run))
    assert [entry.kind for entry in whole] == ["wind", "failure", "pitot"]
    assert whole[2] == Entry(150, "pitot", [0, None])
    for name in ("journal.jsonl", "truth.csv"):
        (tmp_path / name).write_text((run / name).read_text()[:-20])
    assert list(read_journal(tmp_path)) == whole[:2]
    assert read_truth(tmp_path / "truth.csv")["time_s"][-1] == pytest.approx(1.2)


def test_a_miss_is_not_rounded_to_its_limit():
    assert Verdict("coverage", "at least 1", 0.99951, False).shown() == "0.99951"
    assert Verdict("coverage", "at least 1", 0.95123, False).shown() == "0.951"
    assert Verdict("roll_deg", "within 20", -20.0012, False).shown(".4g") == "-20.0012"
