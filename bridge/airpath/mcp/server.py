"""The server, on standard input and output."""

import os
import signal
from contextlib import suppress
from inspect import getdoc
from pathlib import Path
from threading import Thread
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from airpath.ardupilot.firmware import find_binary, inspect_firmware
from airpath.core.assets import asset
from airpath.core.confine import confined_to
from airpath.core.errors import InputError, did_you_mean
from airpath.core.version import __version__
from airpath.mcp import predictions, presets
from airpath.mcp.calls import Calls, Tool
from airpath.mcp.flying import FlightTools

_INSTRUCTIONS = """\
Airpath simulates small VTOL aircraft and planes, flown by ArduPilot SITL. Nothing here moves a \
real aircraft. Call list_presets, then open_preset, act and wait, and end with finish, even after \
a crash. Simulated time passes only inside a call, so there is no hurry. Heights are above home. \
File names are relative to the server's folder, and must stay inside it."""


class _Server(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """The SDK drops an argument that it does not know, which would fly the wrong flight."""
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            for stray in arguments.keys() - known if tool.name == name else ():
                raise ToolError(f"{name} has no argument {stray}{did_you_mean(stray, known)}")
        return await super().call_tool(name, arguments, context)


def serve(sitl: Path | None = None, folder: Path = Path()) -> None:
    """Serve one client from `folder` until it goes. This takes the process over."""
    binary, folder = find_binary(sitl), folder.resolve()
    if folder == folder.parent:
        raise InputError(f"every file is under {folder}; name the folder to work in with --folder")
    if binary:
        inspect_firmware(binary)
    os.chdir(folder)
    calls = Calls()
    flights = FlightTools(binary, calls.stop_if_cancelled)
    Thread(target=_talk, args=(_server(calls, flights), calls), daemon=True).start()
    with suppress(KeyboardInterrupt), confined_to(folder, asset("sim")), flights.closing:
        try:
            calls.run()
        finally:
            # A client that has closed our input sends SIGTERM next: the record must still be saved.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
        # So that a flight left open is recorded as interrupted, and not as a success.
        raise KeyboardInterrupt


def _server(calls: Calls, flights: FlightTools) -> MCPServer:
    server = _Server(
        "airpath", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    looking: list[Tool] = [presets.list_presets, flights.snapshot]
    looking += [predictions.trim, predictions.mission]
    acting: list[Tool] = [flights.open_preset, flights.parameters, flights.set_mode, flights.arm]
    acting += [flights.take_off, flights.go_to, flights.set_sticks, flights.start_mission]
    acting += [flights.set_wind, flights.fail, flights.wait, flights.finish, predictions.compare]
    for tool in (*looking, *acting):
        hints = ToolAnnotations(
            read_only_hint=tool in looking, destructive_hint=False, open_world_hint=False
        )
        server.add_tool(calls.queued(tool), description=getdoc(tool), annotations=hints)
    return server


def _talk(server: MCPServer, calls: Calls) -> None:
    try:
        # While it runs, the SDK sends any other writer's standard output to standard error.
        server.run("stdio")
    finally:
        os.dup2(2, 1)
        calls.end()
