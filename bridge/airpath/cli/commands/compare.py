"""`airpath compare`."""

from pathlib import Path
from typing import Annotated

import typer

from airpath.cli.commands.log import BatteryOption, LogArgument, MassOption, TemperatureOption
from airpath.cli.output import JsonOption, show, warn
from airpath.core.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(compare)


def compare(
    log: LogArgument,
    other: Annotated[
        Path | None, typer.Argument(help="A second log, to compare with instead of a model.")
    ] = None,
    aircraft: Annotated[str | None, typer.Option(help="A bundled name or a file.")] = None,
    mass: MassOption = None,
    tolerance: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=AMOUNT", help="Such as elevon=0.5 or power=10%. Repeatable."),
    ] = None,
    fly: Annotated[
        bool,
        typer.Option("--fly", help="Also fly the model's transition, on the log's parameters."),
    ] = False,
    out: Annotated[
        Path | None, typer.Option(help="The HTML report. [default: a new LOG-compare.html]")
    ] = None,
    battery: BatteryOption = None,
    temperature: TemperatureOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare a flight log with an aircraft model or another log; exit 1 if they disagree.

    Example: airpath compare example --aircraft terrahawk-c24b-w78
    """
    from airpath.aircraft import DEFAULT_AIRCRAFT
    from airpath.calibration import compare as comparing
    from airpath.calibration.figures import parse_tolerances
    from airpath.logs import describe, read_log

    if other and (aircraft or mass is not None or fly):
        raise InputError("two logs are compared with no model: drop --aircraft, --mass and --fly")
    tolerances, report = parse_tolerances(tolerance or ()), comparing.report_path(log, out)
    logs = [read_log(p, battery=battery, temperature_c=temperature) for p in (log, other) if p]
    if other:
        result = comparing.compare_logs(*logs, tolerances=tolerances)
    else:
        aircraft = aircraft or DEFAULT_AIRCRAFT
        result = comparing.compare(logs[0], aircraft, mass_kg=mass, tolerances=tolerances, fly=fly)
    warn(result.warnings)
    result.write_report(report)
    misses = "".join(f"\nMISS  {miss}" for miss in result.misses)
    last = (
        f"{misses}\n" * bool(misses)
        + f"\nAgainst {result.against}: {result.verdict}.\nReport: {report}"
    )
    first = "\n".join(map(describe.heading, logs))
    show(result.summary() | {"report": report}, as_json, first, *result.tables(), last)
    raise typer.Exit(0 if result.passed else 1)
