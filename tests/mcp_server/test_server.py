"""`airpath mcp` as a process, driven by the SDK's own client and by bare pipes."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

import airpath

mcp = pytest.importorskip("mcp")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="looks for processes in /proc")

PAGE = Path(__file__).parents[2] / "docs" / "scripts.md"
HOP = """QGC WPL 110
0 1 0 16 0 0 0 0 -35.363261 149.165230 584 1
1 0 3 84 0 0 0 0 0 0 3 1
2 0 3 85 0 0 0 0 -35.363261 149.165230 0 1
"""


class Tools:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, /, **arguments):
        reply = await self.client.call_tool(tool, arguments)
        assert not reply.is_error, reply.content[0].text
        return reply.structured_content

    async def refusal(self, tool, /, **arguments):
        reply = await self.client.call_tool(tool, arguments)
        assert reply.is_error
        return reply.content[0].text


@asynccontextmanager
async def serving(folder, *options):
    server = mcp.StdioServerParameters(
        command=sys.executable,
        args=["-m", "airpath", "mcp", *map(str, options)],
        cwd=folder,
        env={"AIRPATH_CACHE": os.environ["AIRPATH_CACHE"]},
    )
    async with mcp.Client(server) as client:
        yield Tools(client)


def assert_replays(result, tmp_path, sitl=None):
    again = airpath.replay(result["run_dir"], sitl=sitl, out=tmp_path / "again", report=False)
    assert again.matches and again.result.fingerprint == result["fingerprint"]


def test_the_built_in_pilot_hops_through_a_wind_change_and_it_replays(write, tmp_path):
    write("hop.waypoints", HOP)

    async def fly():
        async with serving(tmp_path) as call:
            listed = (await call.client.list_tools()).tools
            assert [t.name for t in listed if f"`{t.name}`" not in PAGE.read_text()] == []
            assert "call open_preset first" in await call.refusal("snapshot")
            assert "did you mean wind" in await call.refusal("open_preset", name="x", wnd="3@0")
            assert "outside" in await call.refusal("trim", aircraft="../other.toml")
            opened = await call("open_preset", name="terrahawk-c24b", mission="hop.waypoints")
            assert "built-in pilot is flying" in opened["warnings"][0]
            assert "needs ArduPilot" in await call.refusal("set_mode", mode="QLAND")
            up = await call("wait", until="height_m > 2")
            await call("set_wind", wind="3@270")
            await asyncio.sleep(0.2)
            assert (await call("snapshot"))["time_s"] == up["time_s"]
            await call("fail", kind="rotor", settings={"target": "motor_1", "strength": 0.9})
            await call("wait", seconds=2)
            assert (await call("snapshot"))["truth"]["wind_east_m_s"] > 1
            assert (await call("wait", mission_end=True))["outcome"] == "landed"
            result = await call("finish")

            await call("open_preset", name="gusty", mission="survey")
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(call("wait", seconds=5000), 0.3)
            assert (await call("snapshot"))["time_s"] < 5000
            return result

    result = asyncio.run(fly())
    assert result["passed"] and result["aircraft_name"] == "terrahawk-c24b"
    assert Path(result["report"]).is_relative_to(tmp_path) and Path(result["report"]).exists()
    assert_replays(result, tmp_path)


def test_ardupilot_hops_through_a_wind_change_and_it_replays(sitl, tmp_path):
    async def fly():
        async with serving(tmp_path, "--sitl", sitl) as call:
            opened = await call("open_preset", name="terrahawk-c24b", turbulence="light", seed=3)
            assert (opened["autopilot"], opened["armed"]) == ("ardupilot", False)
            found = await call("parameters", set={"WP_RADIUS": 55}, get=["AIRSPEED_CRUISE"])
            assert found["parameters"] == {"WP_RADIUS": 55, "AIRSPEED_CRUISE": 22}
            up = await call("take_off", height_m=8)
            assert (up["mode"], up["armed"]) == ("GUIDED", True) and up["height_m"] > 6.9
            # Longer than a pool's idle thread lives, and than SITL may stay silent.
            await asyncio.sleep(11)
            assert (await call("set_wind", wind="5@270"))["time_s"] == up["time_s"]
            await call("wait", seconds=5)
            assert (await call("snapshot"))["truth"]["wind_east_m_s"] > 4
            await call("set_mode", mode="QLAND")
            await call("wait", message="Land complete")
            return await call("finish")

    result = asyncio.run(fly())
    assert (result["outcome"], result["autopilot"]) == ("landed", "ardupilot")
    assert_replays(result, tmp_path, sitl)


def processes_in(folder):
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        if Path(os.path.realpath(link)).is_relative_to(folder):
            found.append(link.parent.name)
    return found


@on_linux
def test_a_flight_whose_sitl_died_does_not_pass(sitl, tmp_path):
    async def fly():
        async with serving(tmp_path, "--sitl", sitl) as call:
            opened = await call("open_preset", name="plane")
            (pid,) = processes_in(opened["run_dir"])
            os.kill(int(pid), signal.SIGKILL)
            assert "killed by SIGKILL" in await call.refusal("wait", seconds=1)
            return await call("finish")

    result = asyncio.run(fly())
    assert (result["outcome"], result["passed"]) == ("error", False)


@on_linux
@pytest.mark.parametrize(
    ("pilot", "leaving"),
    [("builtin", "input"), *(("ardupilot", how) for how in ("input", "SIGTERM", "SIGKILL"))],
)
def test_only_the_protocol_is_written_and_nothing_outlives_the_client(
    pilot, leaving, request, tmp_path
):
    sitl = ["--sitl", request.getfixturevalue("sitl")] if pilot == "ardupilot" else []
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "pipes", "version": "1"}
    opening = {"name": "plane" if sitl else "gusty", "autopilot": pilot}
    command = [sys.executable, "-m", "airpath", "mcp", "--folder", tmp_path, *sitl]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as server:

        def send(method, params, **number):
            message = {"jsonrpc": "2.0", "method": method, "params": params, **number}
            print(json.dumps(message), file=server.stdin, flush=True)

        send("initialize", hello, id=1)
        assert json.loads(server.stdout.readline())["id"] == 1
        send("notifications/initialized", {})
        send("tools/call", {"name": "open_preset", "arguments": opening}, id=2)
        run = Path(json.loads(server.stdout.readline())["result"]["structuredContent"]["run_dir"])
        assert len(processes_in(tmp_path)) == 1 + bool(sitl)
        size = (run / "truth.csv").stat().st_size
        send("tools/call", {"name": "wait", "arguments": {"seconds": 10_000}}, id=3)
        while (run / "truth.csv").stat().st_size < size + 20_000:
            time.sleep(0.02)
        if leaving == "input":
            server.stdin.close()
        else:
            server.send_signal(getattr(signal, leaving))
        assert all(json.loads(line)["jsonrpc"] == "2.0" for line in server.stdout)
        assert server.stderr.read() == ""
        assert server.wait() == (-9 if leaving == "SIGKILL" else 0)
    for _ in range(100):
        time.sleep(0.1 if processes_in(tmp_path) else 0)
    assert processes_in(tmp_path) == []
    outcome = json.loads((run / "run.json").read_text())["outcome"]
    assert outcome == ("unfinished" if leaving == "SIGKILL" else "interrupted")
