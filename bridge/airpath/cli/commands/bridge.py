"""`airpath bridge`."""

from pathlib import Path
from typing import Annotated

import typer

from airpath.cli import flight_options as opt
from airpath.cli.output import say, warn


def bridge(
    aircraft: opt.AircraftArgument = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The UDP port for SITL.")] = 9002,
    address: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    params: opt.Params = None,
    settings: opt.Settings = None,
    wind: opt.Wind = None,
    turbulence: opt.Turbulence = None,
    seed: opt.Seed = None,
    home: Annotated[
        str | None,
        typer.Option(metavar="LAT,LON,ALT[,HDG]", help="The same as SITL's. [default: CMAC]"),
    ] = "-35.363261,149.165230,584,353",
    terrain: opt.Terrain = None,
    charge: opt.Charge = None,
    temperature: opt.Temperature = None,
    sitl: Annotated[
        Path | None,
        typer.Option(help="The binary that will connect, to learn how it reads airspeed."),
    ] = None,
    write_params: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write SITL's parameter file, and any terrain folder beside it."
        ),
    ] = None,
) -> None:
    """Run only the physics, for a SITL that you start yourself with --model JSON.

    Example: airpath bridge --wind 4@270 --write-params terrahawk.parm
    """
    from airpath.flight.bridge import serve, write_sitl_params
    from airpath.flight.scenario import load_scenario
    from airpath.flight.setup import Setup

    scenario = load_scenario(
        aircraft=aircraft,
        params=params,
        set=opt.parse_settings(settings),
        wind=wind,
        turbulence=turbulence,
        seed=seed,
        home=home,
        terrain=terrain,
        charge=charge,
        temperature_c=temperature,
    )
    setup = Setup.of(scenario)
    warn(warning for warning in setup.warnings if warning not in setup.mission.notices)
    if write_params:
        write_sitl_params(setup, write_params)
        say(f"Wrote {write_params}")
        if setup.terrain and (database := write_params.parent / "terrain").exists():
            warn([f"{database} is left as it is; remove it to have it written from --terrain"])
        else:
            setup.write_terrain_database(write_params.parent)
    if setup.terrain:
        at = setup.home
        say(f"Start SITL with --home {at.lat_deg},{at.lon_deg},{at.alt_m},{at.heading_deg:g}")
    serve(setup, say, address, port, sitl)


def register(app: typer.Typer) -> None:
    app.command()(bridge)
