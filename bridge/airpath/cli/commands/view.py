"""`airpath view`."""

from pathlib import Path
from typing import Annotated

import typer

from airpath.cli.commands.log import LogArgument
from airpath.cli.output import JsonOption, show
from airpath.core.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(view)


def view(
    flight: LogArgument,
    other: Annotated[
        Path | None, typer.Argument(help="A second run or log, to show with the first.")
    ] = None,
    shift: Annotated[
        float, typer.Option(help="Seconds by which the second takes off after the first.")
    ] = 0.0,
    aircraft: Annotated[
        str | None, typer.Option(help="The aircraft to draw for a log. [default: a typical one]")
    ] = None,
    terrain: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Elevation data to draw under a log; repeatable."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The page. [default: RUN/view.html or LOG-view.html]"),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write a 3D replay of a run or a log, as one page that needs no network.

    Example: airpath view example
    """
    from airpath.aircraft.load import load_any_aircraft
    from airpath.report.view.page import write_view

    out = output_for(flight, out, "view.html")
    drawn = load_any_aircraft(aircraft) if aircraft else None
    write_view(out, flight, other, shift, drawn, terrain or ())
    show({"page": out.absolute()}, as_json, f"Wrote {out}; open it in a browser.")


def output_for(flight: Path, out: Path | None, name: str) -> Path:
    """`name` in a run's folder, or after a log's name. Only that kind of file is replaced."""
    if out is None:
        return flight / name if flight.is_dir() else Path(f"{flight.stem}-{name}")
    if out.exists() and out.suffix.lower() != (suffix := Path(name).suffix):
        raise InputError(f"{out} already exists and is not a {suffix} file; name another")
    return out
