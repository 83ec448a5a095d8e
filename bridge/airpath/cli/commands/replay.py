"""`airpath replay`."""

from pathlib import Path
from typing import Annotated

import typer

from airpath.cli import flight_options as opt
from airpath.cli.output import JsonOption, say


def replay(
    run: Annotated[Path, typer.Argument(help="A run folder.")],
    sitl: opt.Sitl = None,
    lua: opt.Lua = None,
    out: opt.Out = None,
    as_json: JsonOption = False,
) -> None:
    """Fly a run again from its folder; exit 1 if it comes out differently.

    Example: airpath replay runs/20260101-120000-terrahawk-c24b-w78
    """
    from airpath.cli.flight_output import even_if_unsaved, exit_unless, show_result
    from airpath.flight.replay import replay

    with even_if_unsaved(as_json):
        replayed = replay(run, sitl=sitl, out=out, lua=lua)
    extra = {key: value for key, value in vars(replayed).items() if key != "result"}
    show_result(replayed.result, as_json, extra=extra)
    if replayed.matches:
        say("The replay matches the record.")
    else:
        say(f"The replay first differs in the second up to {replayed.diverged_at_s:g} s.")
        for difference in replayed.differences or ["firmware, versions and platform are the same"]:
            say(f"  {difference}")
        if replayed.most_apart_m is not None:
            parted_s = replayed.paths_part_at_s
            since = "" if parted_s is None else f", and first 1 m apart at {parted_s:g} s"
            say(f"The two flights are at most {replayed.most_apart_m:.2f} m apart{since}.")
    exit_unless(replayed.matches, replayed.result)


def register(app: typer.Typer) -> None:
    app.command()(replay)
