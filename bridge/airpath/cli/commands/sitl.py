"""`airpath sitl`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from airpath.cli.output import JsonOption, show


def register(app: typer.Typer) -> None:
    group = typer.Typer(
        help="Get ArduPilot's SITL binary, or see what one supports.\n\n"
        "Example: airpath sitl install",
        no_args_is_help=True,
        rich_markup_mode=None,
    )
    group.command()(install)
    group.command()(info)
    app.add_typer(group, name="sitl")


def install(
    version: Annotated[str, typer.Argument(help="A stable release of ArduPlane.")] = "4.6.3",
    sha256: Annotated[str | None, typer.Option(help="Refuse a binary with another hash.")] = None,
    server: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A mirror to use instead of firmware.ardupilot.org."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Download ArduPilot's official SITL binary for this machine into the cache.

    Example: airpath sitl install 4.6.3
    """
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress

    from airpath.ardupilot.install import install

    columns = (f"ArduPlane {version}", BarColumn(), DownloadColumn())
    bar = Progress(*columns, console=Console(stderr=True))
    task = bar.add_task("")

    def progress(done: int, total: int) -> None:
        bar.start()
        bar.update(task, completed=done, total=total or None)

    try:
        installed = install(version, sha256, server, progress)
    finally:
        if bar.live.is_started:
            bar.stop()
    show(
        {**asdict(installed), "path": installed.path},
        as_json,
        f"ArduPlane {installed.version} (commit {installed.commit[:8]}) is at {installed.path}",
        f"SHA-256 {installed.sha256}",
    )


def info(
    binary: Annotated[
        Path | None,
        typer.Argument(help="An arduplane binary. [default: AIRPATH_SITL, or the one installed]"),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Say what a SITL binary is and what it supports. This runs it for a moment.

    Example: airpath sitl info
    """
    from airpath.ardupilot.firmware import HOW_TO_GET_ARDUPILOT, find_binary, inspect_firmware
    from airpath.core.errors import SetupError

    path = find_binary(binary)
    if path is None:
        raise SetupError(f"no SITL binary was found: {HOW_TO_GET_ARDUPILOT}")
    firmware = inspect_firmware(path)
    facts = {
        "Path": str(firmware.path),
        "Version": firmware.version or "unknown",
        "SHA-256": firmware.sha256,
        "Battery": "follows the simulation" if firmware.takes_battery else "ignores the simulation",
        "Airspeed": f"read as {'true' if firmware.airspeed_is_true else 'equivalent'} speed",
        "Native plugin": "yes" if firmware.has_native_plugin else "no",
    }
    show(asdict(firmware), as_json, *(f"{name:<14} {fact}" for name, fact in facts.items()))
