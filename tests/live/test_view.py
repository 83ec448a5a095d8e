"""The live view's server, without a browser."""

import json
from contextlib import closing
from http.client import HTTPConnection

import numpy as np
import pytest

import airpath
from airpath.live import view
from airpath.report.view.packing import Packed
from airpath.run.truth import read_truth

OPTIONS = {"autopilot": "builtin", "aircraft": "plane", "report": False}


def ask(server, path, method="GET", **headers):
    with closing(HTTPConnection(*server.server_address)) as connection:
        connection.request(method, path, headers=headers)
        answer = connection.getresponse()
        return answer.status, answer.read()


def news(server, after_s):
    found = json.loads(ask(server, f"/news?after={after_s}")[1])
    return found | Packed(**found["track"]).unpacked()


def test_it_tells_each_tick_once_and_takes_no_commands(tmp_path, monkeypatch):
    monkeypatch.setattr(view, "MAX_ROWS", 40)
    monkeypatch.setattr(view, "_FAREWELL_S", 0)
    with closing(view.ViewServer()) as server, airpath.Flight(out=tmp_path, **OPTIONS) as flight:
        server.follow(flight)
        flight.wait(0.6)
        first = news(server, -1)
        flight.loop.say("Radio Failsafe? No: a remark")
        flight.wait(0.6)
        second = news(server, first["time_s"][-1])
        assert first["waypoints"] and second["waypoints"] is None
        assert [mark["text"] for mark in second["marks"]][:1] == ["Radio Failsafe? No: a remark"]
        assert not len(news(server, second["time_s"][-1])["time_s"])
        flight.wait(3)
        thinned_s = news(server, -1)["time_s"]
        assert len(thinned_s) <= 40 and thinned_s[-1] == pytest.approx(flight.time_s, abs=0.05)

        assert server.server_address[0] == "127.0.0.1"
        assert ask(server, "/", "POST")[0] == 501
        assert ask(server, "/run.json")[0] == 404
        assert ask(server, "/news?after=soon")[0] == 400
        assert ask(server, "/", Host="example.invalid")[0] == 403
        with pytest.raises(airpath.SetupError, match="--view-port"):
            view.ViewServer(server.server_address[1])
    truth = read_truth(flight.run_dir / "truth.csv")
    for name in ("time_s", "north_m", "height_m"):
        assert np.r_[first[name], second[name]] == pytest.approx(truth[name][:31], abs=0.011)


def test_it_goes_on_to_the_flight_after_a_reboot(tmp_path, monkeypatch):
    monkeypatch.setattr(view, "_FAREWELL_S", 0)
    with closing(view.ViewServer()) as server:
        for boot, seconds in enumerate((1.0, 0.4)):
            with airpath.Flight(out=tmp_path / str(boot), **OPTIONS) as flight:
                server.follow(flight)
                flight.wait(seconds)
                assert news(server, -1)["time_s"][-1] == pytest.approx(flight.time_s, abs=0.05)
