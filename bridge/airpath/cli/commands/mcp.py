"""`airpath mcp`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from airpath.cli import flight_options as opt
from airpath.core.errors import SetupError


def mcp(
    folder: Annotated[
        Path,
        typer.Option(
            metavar="DIR",
            exists=True,
            file_okay=False,
            show_default=False,
            help="The only folder that it reads and writes. [default: the current one]",
        ),
    ] = Path(),
    sitl: opt.Sitl = None,
) -> None:
    """Let an AI assistant fly the simulator: an MCP server on standard input and output.

    Example: airpath mcp --folder ~/terrahawk
    """
    if not find_spec("mcp"):
        raise SetupError("this needs the MCP SDK: install Airpath with its `mcp` extra")
    from airpath.mcp.server import serve

    serve(sitl, folder)


def register(app: typer.Typer) -> None:
    app.command()(mcp)
