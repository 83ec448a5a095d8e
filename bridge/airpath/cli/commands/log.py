"""`airpath log`."""

from pathlib import Path
from typing import Annotated

import typer

from airpath.cli.output import JsonOption, show, warn

LogArgument = Annotated[
    Path, typer.Argument(help="A .bin, .log, .tlog or .csv, a run folder, or `example`.")
]
BatteryOption = Annotated[
    list[int] | None,
    typer.Option(
        min=1,
        help="A battery monitor to read; repeat it to add their currents. "
        "[default: all that drive motors]",
    ),
]
TemperatureOption = Annotated[
    float | None,
    typer.Option(help="The outside air temperature, deg C. [default: standard for the pressure]"),
]
MassOption = Annotated[
    float | None, typer.Option(help="The mass as flown, kg. [default: the aircraft file's]")
]


def register(app: typer.Typer) -> None:
    app.command()(log)


def log(
    file: LogArgument,
    battery: BatteryOption = None,
    temperature: TemperatureOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a flight log's phases, energy, and steady hover and cruise figures.

    Example: airpath log example
    """
    from airpath.logs import describe, measure, read_log

    flight = read_log(file, battery=battery, temperature_c=temperature)
    measured = measure(flight)
    warn(measured.warnings)
    result = describe.summary(flight, measured)
    show(result, as_json, describe.heading(flight), *describe.tables(flight, measured))
