"""Booting, arming, lockstep and the verdict, against what real ArduPilot once sent.

A process of its own plays the recording over the real sockets. It holds back until Airpath has
asked for the parameters, uploaded the mission, set the mode and armed, and checks each reply.
"""

import json
from itertools import groupby

import numpy as np
import pytest

from airpath.ardupilot.station import Parser
from airpath.run.journal import read_journal
from airpath.run.truth import read_truth
from recorded import hop


@pytest.fixture(scope="module")
def header():
    return hop.recorded()[0]


def play(folder, header, **options):
    return hop.fly(folder, header["firmware"], "play", hop.RECORDING, time_limit_s=90, **options)


def test_it_boots_arms_flies_and_passes(tmp_path, header):
    result = play(tmp_path, header)
    assert (result.outcome, result.passed) == ("landed", True), result.detail
    assert (result.skipped_items, result.events, result.autopilot) == ([], [], "ardupilot")
    assert result.sim_time_s == pytest.approx(header["sim_time_s"], abs=2)
    # The stand-in holds the height, so energy shows whether the physics is still much the same.
    assert result.metrics["energy_wh"] == pytest.approx(header["metrics"]["energy_wh"], rel=0.2)
    truth = read_truth(result.run_dir / "truth.csv")
    assert [name for name, _ in groupby(truth["phase"])] == ["ground", "hover", "landing", "ground"]
    top_m = max(value[0] for _, kind, value in hop.recorded()[1] if kind == "height")
    assert truth["height_m"].max() == pytest.approx(top_m, abs=0.5) and top_m > 3
    said = [m["text"] for m in json.loads((result.run_dir / "run.json").read_text())["messages"]]
    assert said.index("Throttle armed") < said.index("Land complete")

    parse, sent = Parser(), {}
    for entry in read_journal(result.run_dir):
        for message in parse(bytes.fromhex(entry.value)):
            sent.setdefault(message.get_type(), []).append((entry.frame, message))
    beats = [frame for frame, _ in sent["HEARTBEAT"]]
    assert set(np.diff(beats)) == {625} and len(beats) > result.sim_time_s - 6
    assert [item.command for _, item in sent["MISSION_ITEM_INT"]] == [16, 84, 85]
    # Other commands ask for streams. The mode is AUTO, and comes before arming.
    commands = [(c.command, c.param1, c.param2) for _, c in sent["COMMAND_LONG"] if c.command < 500]
    assert commands[0] == (176, 1, 10) and commands[-1] == (400, 1, 0)


def test_the_truth_decides_whatever_ardupilot_says(tmp_path, header):
    # The mission lands a thousandth of a degree north, 111 m; the recording lands at home. The
    # aircraft is heavier too, as a stand-in for a change in the physics.
    result = play(tmp_path, header, landing_lat_deg=47.001, changes={"mass": {"mass_kg": 7.5}})
    assert (result.outcome, result.passed) == ("landed_elsewhere", False), result.detail
    assert result.metrics["landing_error_m"] == pytest.approx(111, abs=5)
