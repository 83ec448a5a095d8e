"""`airpath campaign`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from airpath.cli import flight_options as opt
from airpath.cli.output import JsonOption, warn
from airpath.core.errors import InputError


def campaign(
    file: Annotated[str, Argument(help="A campaign file or a bundled name.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The results folder. [default: runs/campaign-NAME]")
    ] = None,
    workers: Annotated[
        int | None, Option(help="Flights at a time. [default: every core, or every Dask thread]")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Fly on this Dask scheduler's workers.")
    ] = None,
    limit: Annotated[int | None, Option(metavar="N", help="Fly only the first N cases.")] = None,
    min_pass_rate: Annotated[
        float, Option(min=0, max=1, help="Exit 1 if any variant's pass rate is lower.")
    ] = 1.0,
    report_only: Annotated[
        bool, Option("--report-only", help="Fly nothing; report on what is saved so far.")
    ] = False,
    sitl: Annotated[
        list[str] | None,
        Option(
            metavar="[NAME=]PATH",
            help="The arduplane SITL binary; or repeat it with names, to compare binaries. "
            "[default: AIRPATH_SITL, or the one installed]",
        ),
    ] = None,
    junit: Annotated[
        Path | None, Option(metavar="FILE", help="Also write JUnit XML, a test for each case.")
    ] = None,
    lua: opt.Lua = None,
    as_json: JsonOption = False,
) -> None:
    """Fly a Monte Carlo set of cases, and report the pass rate. Run it again to resume.

    Example: airpath campaign gusty-landing --limit 20
    """
    from airpath.campaign import report_campaign, run_campaign
    from airpath.cli.campaign_output import CampaignStatus, show_campaign

    with CampaignStatus() as progress:
        if report_only:
            result = report_campaign(file, out=out, junit=junit)
        else:
            result = run_campaign(
                file,
                out=out,
                sitl=_binaries(sitl or []),
                workers=workers,
                scheduler=scheduler,
                limit=limit,
                watch=progress,
                junit=junit,
                lua=lua,
            )
    show_campaign(result, as_json, progress)
    if not all(variant.pass_rate.value >= min_pass_rate for variant in result.variants):
        raise typer.Exit(1)


def _binaries(options: list[str]) -> dict[str, str]:
    from airpath.campaign.binaries import NAME, UNNAMED

    binaries: dict[str, str] = {}
    for option in options:
        name, equals, path = option.partition("=")
        # A path may hold an equals sign too.
        if not (equals and NAME.fullmatch(name)) or Path(option).is_file():
            name, path = UNNAMED, option
        if name in binaries and name != UNNAMED:
            raise InputError(f"--sitl names two binaries {name}")
        if name in binaries:
            warn([f"{binaries[name]} is not flown; to compare binaries, give --sitl NAME=PATH"])
        binaries[name] = path
    return {name: path for name, path in binaries.items() if name or path}


def register(app: typer.Typer) -> None:
    app.command()(campaign)
