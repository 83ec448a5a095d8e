"""`airpath fly` and `airpath check`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from airpath.cli import flight_options as opt
from airpath.cli.output import JsonOption
from airpath.core.errors import InputError


def fly(
    scenario: opt.ScenarioArgument = None,
    aircraft: opt.Aircraft = None,
    mission: opt.Mission = None,
    params: opt.Params = None,
    settings: opt.Settings = None,
    wind: opt.Wind = None,
    turbulence: opt.Turbulence = None,
    seed: opt.Seed = None,
    home: opt.Home = None,
    terrain: opt.Terrain = None,
    charge: opt.Charge = None,
    temperature: opt.Temperature = None,
    autopilot: opt.Autopilot = None,
    sitl: opt.Sitl = None,
    physics: opt.Physics = None,
    from_log: Annotated[
        Path | None,
        typer.Option(
            metavar="LOG",
            help="Take the parameters, mission, home, wind and charge from a flight log, "
            "and show both flights in the report.",
        ),
    ] = None,
    lua: opt.Lua = None,
    out: opt.Out = None,
    as_json: JsonOption = False,
) -> None:
    """Fly a mission and write its report; exit 1 if the flight fails.

    Example: airpath fly --wind 4@270 --turbulence light --seed 7
    """
    from airpath.cli.flight_output import Progress, even_if_unsaved, exit_unless, show_result
    from airpath.flight.fly import fly
    from airpath.flight.result import Result

    flying: Callable[..., Result] = partial(fly, scenario)
    if from_log:
        from airpath.calibration.from_log import fly_from_log
        from airpath.logs import read_log

        if scenario:
            raise InputError("give a scenario or --from-log, not both")
        flying = partial(fly_from_log, read_log(from_log, temperature_c=temperature))
    progress = Progress()
    with even_if_unsaved(as_json, progress):
        result = flying(
            aircraft=aircraft,
            mission=mission,
            params=params,
            set=opt.parse_settings(settings),
            wind=wind,
            turbulence=turbulence,
            seed=seed,
            home=home,
            terrain=terrain,
            charge=charge,
            temperature_c=temperature,
            autopilot=autopilot,
            sitl=sitl,
            physics=physics,
            lua=lua,
            out=out,
            watch=progress,
        )
    show_result(result, as_json, progress)
    exit_unless(result.passed, result)


def check(
    aircraft: opt.AircraftArgument = None,
    params: opt.Params = None,
    settings: opt.Settings = None,
    home: opt.Home = None,
    charge: opt.Charge = None,
    temperature: opt.Temperature = None,
    autopilot: opt.Autopilot = None,
    sitl: opt.Sitl = None,
    physics: opt.Physics = None,
    out: opt.Out = None,
    as_json: JsonOption = False,
) -> None:
    """Test an aircraft on a short, calm flight; exit 1 if its trim is not as predicted.

    Example: airpath check terrahawk-keel
    """
    from airpath.cli.flight_output import Progress, even_if_unsaved, exit_unless, show_result
    from airpath.flight.check import check

    progress = Progress()
    with even_if_unsaved(as_json, progress):
        result = check(
            aircraft,
            params=params,
            set=opt.parse_settings(settings),
            home=home,
            charge=charge,
            temperature_c=temperature,
            autopilot=autopilot,
            sitl=sitl,
            physics=physics,
            out=out,
            watch=progress,
        )
    show_result(result, as_json, progress)
    exit_unless(result.passed, result)


def register(app: typer.Typer) -> None:
    app.command()(fly)
    app.command()(check)
