"""`airpath calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from airpath.cli.commands.log import BatteryOption, TemperatureOption
from airpath.cli.output import JsonOption, show, warn

_FIT_HELP = (
    "Values to fit, separated by commas: cg, cm0, lift, drag, oswald, mass, rotor_thrust, "
    "rotor_power, rotor_kv, rotor_drag, body_drag, pusher_thrust, "
    "pusher_power, resistance, capacity, pitot; dynamics, or one of them such as "
    "roll_inertia or motor_lag. "
    "[default: cg, drag, the rotors, the battery, and whatever else the logs show to be wrong]"
)


def register(app: typer.Typer) -> None:
    app.command()(calibrate)


def calibrate(
    logs: Annotated[list[Path], typer.Argument(help="Logs of one aircraft, with one CG.")],
    aircraft: Annotated[
        str | None, typer.Option(help="The aircraft to start from: a bundled name or a file.")
    ] = None,
    fit: Annotated[list[str] | None, typer.Option(help=_FIT_HELP)] = None,
    mass: Annotated[
        list[float] | None,
        typer.Option(
            help="The mass as flown, kg. Repeat it to give each log's. "
            "[default: the aircraft file's]"
        ),
    ] = None,
    log_params: Annotated[
        bool,
        typer.Option(
            "--log-params",
            help="Start from the first log's parameters, and give them to the new aircraft.",
        ),
    ] = False,
    out: Annotated[
        Path | None, typer.Option(help="The new aircraft file. [default: NAME-calibrated.toml]")
    ] = None,
    battery: BatteryOption = None,
    temperature: TemperatureOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit an aircraft's values to flight logs, and write a new file that extends the old one.

    Example: airpath calibrate example --out mine.toml
    """
    from airpath.aircraft import DEFAULT_AIRCRAFT
    from airpath.calibration.calibrate import calibrate as fit_to_logs
    from airpath.calibration.fitted_file import new_file_for, write_aircraft
    from airpath.core.plain import plain
    from airpath.logs import read_log

    aircraft = aircraft or DEFAULT_AIRCRAFT
    path = new_file_for(aircraft, out, log_params)
    flights = [read_log(log, battery=battery, temperature_c=temperature) for log in logs]
    names = [name for words in fit or () for name in words.split(",")]
    result = fit_to_logs(flights, aircraft, fit=names, mass_kg=mass, log_params=log_params)
    warn(result.warnings)
    written = write_aircraft(result, path) if result.fitted else None
    last = (
        f"\nWrote {written}"
        if written
        else "\nThe logs do not determine any value; nothing was written."
    )
    show(
        {key: value for key, value in plain(result).items() if key != "params"} | {"out": written},
        as_json,
        *(table for table in result.tables() if table.rows),
        last,
    )
    raise typer.Exit(0 if written else 1)
