"""`airpath log`."""

from pathlib import Path
from typing import Annotated

import typer

from airpath.cli.output import JsonOption, show, warn

BatteryOption = Annotated[
    int | None,
    typer.Option(min=1, help="The battery monitor to read. [default: the first with current]"),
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
    file: Annotated[
        Path, typer.Argument(help="A .bin, .log or .tlog, a run folder, or `example`.")
    ],
    battery: BatteryOption = None,
    temperature: TemperatureOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a flight log's phases, steady stretches, and hover and cruise figures.

    Example: airpath log example
    """
    from airpath.logs import describe, measure, read_log

    flight = read_log(file, battery=battery, temperature_c=temperature)
    measured = measure(flight)
    warn(measured.warnings)
    result = describe.summary(flight, measured)
    show(result, as_json, describe.heading(flight), *describe.tables(measured))
