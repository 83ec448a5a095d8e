"""`airpath export`."""

from pathlib import Path
from typing import Annotated

import typer

from airpath.cli import flight_options as opt
from airpath.cli.commands.log import LogArgument
from airpath.cli.commands.view import output_for
from airpath.cli.output import JsonOption, show

Folder = Annotated[Path, typer.Option(metavar="DIR", help="Where to write. Nothing is replaced.")]


def sitl(
    aircraft: opt.AircraftArgument = None,
    patched: Annotated[
        bool, typer.Option("--patched", help="For a SITL built after `airpath patch`.")
    ] = False,
    params: opt.Params = None,
    settings: opt.Settings = None,
    wind: opt.Wind = None,
    turbulence: opt.Turbulence = None,
    seed: opt.Seed = None,
    home: opt.Home = None,
    charge: opt.Charge = None,
    out: Folder = Path(),
    as_json: JsonOption = False,
) -> None:
    """Write a model and parameters for SITL without Airpath: stock 4.8, or with the plugin.

    Example: airpath export sitl terrahawk-keel --patched --out keel
    """
    from airpath.core.plain import plain
    from airpath.flight.export import export_sitl

    export = export_sitl(
        out,
        patched,
        aircraft=aircraft,
        params=params,
        set=opt.parse_settings(settings),
        wind=wind,
        turbulence=turbulence,
        seed=seed,
        home=home,
        charge=charge,
    )
    needs = "built after `airpath patch`" if patched else "of 4.8 or later"
    lines = [
        f"Wrote {export.model_file} and {export.params_file}.",
        f"In that folder, with a SITL {needs}:",
        f"  arduplane {' '.join(export.sitl_arguments)}",
    ]
    if export.limits:
        lines += ["Stock SITL cannot represent:", *(f"  - {limit}" for limit in export.limits)]
    show(plain(export), as_json, *lines)


def jsbsim(
    aircraft: opt.AircraftArgument = None, out: Folder = Path(), as_json: JsonOption = False
) -> None:
    """Write the JSBSim model that Airpath flies: mass, gear and wing, without propulsion.

    Example: airpath export jsbsim terrahawk-keel --out jsbsim-root
    """
    from airpath.aircraft import DEFAULT_AIRCRAFT, load_aircraft, resolve
    from airpath.physics import write_jsbsim_model

    path = write_jsbsim_model(resolve(load_aircraft(aircraft or DEFAULT_AIRCRAFT)), out)
    show({"model_file": path}, as_json, f"Wrote {path}.")


def kml(
    flight: LogArgument,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The file. [default: RUN/track.kml or LOG-track.kml]"),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write a run's or a log's track, events, mission and fence, for Google Earth.

    Example: airpath export kml example
    """
    from airpath.report.kml import write_kml

    path = write_kml(output_for(flight, out, "track.kml"), flight)
    show({"kml": path.absolute()}, as_json, f"Wrote {path}.")


def register(app: typer.Typer) -> None:
    group = typer.Typer(
        no_args_is_help=True,
        rich_markup_mode=None,
        help="Write an aircraft or a flight for other tools.\n\n"
        "Example: airpath export sitl --out model",
    )
    group.command()(sitl)
    group.command()(jsbsim)
    group.command()(kml)
    app.add_typer(group, name="export")
