"""`airpath live`."""

from typing import Annotated

import typer

from airpath.cli import flight_options as opt
from airpath.cli.output import JsonOption


def register(app: typer.Typer) -> None:
    app.command()(live)


def live(
    scenario: opt.ScenarioArgument = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The TCP port for ground stations.")
    ] = 5760,
    address: Annotated[
        str, typer.Option(help="The address to listen on; 0.0.0.0 lets in other machines.")
    ] = "127.0.0.1",
    speedup: Annotated[float, typer.Option(help="Simulation speed; 1 is real time.")] = 1.0,
    duration: Annotated[
        float | None,
        typer.Option(help="End after this many simulated seconds. [default: at Ctrl-C]"),
    ] = None,
    start_mission: Annotated[
        bool, typer.Option("--start-mission", help="Arm and start the mission at once.")
    ] = False,
    view: Annotated[
        bool, typer.Option("--view", help="Also serve the 3D view, to this machine's browser.")
    ] = False,
    view_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The view's port. [default: any free one]")
    ] = None,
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
    sitl: opt.Sitl = None,
    physics: opt.Physics = None,
    lua: opt.Lua = None,
    out: opt.Out = None,
    as_json: JsonOption = False,
) -> None:
    """Fly in real time from Mission Planner, QGroundControl or MAVProxy.

    Example: airpath live --wind 4@270 --turbulence light
    """
    from airpath.cli.flight_output import even_if_unsaved, exit_unless, show_result
    from airpath.cli.live_output import LiveProgress
    from airpath.live.flight import live

    progress = LiveProgress()
    with even_if_unsaved(as_json, progress):
        result = live(
            scenario,
            address=address,
            port=port,
            speedup=speedup,
            duration_s=duration,
            start_mission=start_mission,
            view_port=(view_port or 0) if view else view_port,
            watch=progress.watch,
            should_stop=lambda: progress.stop_requested,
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
            sitl=sitl,
            physics=physics,
            lua=lua,
            out=out,
        )
    show_result(result, as_json, progress)
    exit_unless(result.passed, result)
