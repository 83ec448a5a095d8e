"""`airpath terrain`."""

from pathlib import Path
from typing import Annotated

import typer

from airpath.cli import flight_options as opt
from airpath.cli.output import JsonOption, say, show, warn
from airpath.core.plain import plain


def register(app: typer.Typer) -> None:
    group = typer.Typer(
        help="Get elevation data for --terrain.\n\nExample: airpath terrain install survey.plan",
        no_args_is_help=True,
        rich_markup_mode=None,
    )
    group.command()(install)
    app.add_typer(group, name="terrain")


def install(
    mission: Annotated[
        Path, typer.Argument(help="A .waypoints or .plan file, or a bundled mission's name.")
    ],
    home: opt.Home = None,
    server: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A mirror to use instead of terrain.ardupilot.org/SRTM1."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Download the SRTM tiles within 10 km of a mission into the cache.

    Example: airpath terrain install survey.plan
    """
    from airpath.core.assets import locate
    from airpath.core.geo import Home
    from airpath.mission import read_mission
    from airpath.mission.order import home_at_first_place
    from airpath.mission.terrain import mission_box
    from airpath.terrain.install import install_tiles
    from airpath.terrain.read import INSTALLED, installed_folder

    read = read_mission(locate("missions", mission))
    start = Home.parse(home) if home else read.home or home_at_first_place(read)
    tiles = install_tiles(mission_box(read, start), server, lambda name: say(f"Fetching {name}"))
    if missing := [tile.name for tile in tiles if not tile.path]:
        warn([f"the server has no {', '.join(missing)}, so a flight that goes there is an error"])
    show(
        {"folder": plain(installed_folder()), "tiles": plain(tiles)},
        as_json,
        *(f"{tile.name}: {tile.status}" for tile in tiles),
        f"They are in {installed_folder()}. Fly over them with --terrain {INSTALLED}",
    )
