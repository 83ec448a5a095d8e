"""The `airpath` program. Commands import the library when they run, so that `--help` is quick."""

import signal
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated

import typer

from airpath.cli import commands
from airpath.core.errors import AirpathError
from airpath.core.version import __version__


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"airpath {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Simulate VTOL aircraft and planes with ArduPilot SITL, in flights that repeat exactly.

    Example: airpath fly --wind 4@270 --turbulence light
    """


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def main() -> None:
    # Being told to stop must clean up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        build_app()(prog_name="airpath")
    except (AirpathError, OSError) as error:
        from airpath.cli.output import say

        if isinstance(error, OSError) and error.filename:
            say(f"error: {error.filename}: {error.strerror}")
        else:
            say(f"error: {error}")
        sys.exit(error.exit_status if isinstance(error, AirpathError) else 2)
