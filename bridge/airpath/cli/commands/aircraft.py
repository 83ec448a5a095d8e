"""`airpath aircraft list`, `new`, `show` and `upgrade`."""

from pathlib import Path
from typing import Annotated

import typer

from airpath.cli.output import JsonOption, say, show, warn
from airpath.core.tabular import Tabular, figure


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
    group.command("list")(list_bundled)
    group.command("new")(new)
    group.command("show")(show_one)
    group.command("upgrade")(upgrade)
    summary = "List, create and inspect aircraft files.\n\nExample: airpath aircraft show quadplane"
    app.add_typer(group, name="aircraft", help=summary)


def list_bundled(as_json: JsonOption = False) -> None:
    """List the bundled aircraft.

    Example: airpath aircraft list
    """
    from airpath.design import list_aircraft

    found = list_aircraft()
    rows = [
        (one["name"], f"{one['mass_kg']:.2f}", figure(one["span_m"]), one["description"])
        for one in found
    ]
    show({"aircraft": found}, as_json, Tabular(("Name", "kg", "Span m", "Description"), rows))


def new(
    file: Annotated[Path, typer.Argument(help="The .toml to write; a .parm goes beside it.")],
    mass: Annotated[float, typer.Option(help="Take-off mass, kg.")],
    span: Annotated[float | None, typer.Option(help="Wing span, m. A multirotor has none.")] = None,
    area: Annotated[float | None, typer.Option(help="Wing area, m2.")] = None,
    layout: Annotated[
        str | None,
        typer.Option(
            help="conventional, vtail or elevons. [default: conventional; elevons on a tailsitter]"
        ),
    ] = None,
    cruise: Annotated[float | None, typer.Option(help="Cruise speed, m/s.")] = None,
    rotors: Annotated[
        int | None, typer.Option(help="Lift rotors: 3, 4, 6, 8, or 0 for a plane. [default: 4]")
    ] = None,
    rotor_prop: Annotated[
        str | None, typer.Option(help="Lift propeller size in inches, such as 16x5.5.")
    ] = None,
    rotor_kv: Annotated[float | None, typer.Option(help="Lift motor KV.")] = None,
    rotor_thrust: Annotated[
        float | None, typer.Option(help="Full thrust of one lift motor, N; instead of --rotor-kv.")
    ] = None,
    motors: Annotated[
        int | None, typer.Option(help="Forward motors: 1, 2, or 0 for a glider. [default: 1]")
    ] = None,
    tractor: Annotated[
        bool, typer.Option("--tractor", help="The forward motors pull, not push.")
    ] = False,
    prop: Annotated[
        str | None, typer.Option(help="Forward propeller size in inches, such as 15x10.")
    ] = None,
    kv: Annotated[float | None, typer.Option(help="Forward motor KV.")] = None,
    cells: Annotated[int | None, typer.Option(help="Battery cells in series: 6 for 6S.")] = None,
    capacity: Annotated[float | None, typer.Option(help="Battery capacity, Ah.")] = None,
    frame: Annotated[
        str | None,
        typer.Option(
            help="The rotors' frame: x, h or plus. "
            "[default: x for 4; h for 6 or 8, or with one tilt servo]"
        ),
    ] = None,
    as_json: JsonOption = False,
    vtol: Annotated[
        str | None,
        typer.Option(
            help="quadplane, tilt-tri, tilt-quad, tailsitter, vectored-tailsitter, "
            "quad-tailsitter or multirotor. [default: quadplane]"
        ),
    ] = None,
    params: Annotated[
        list[Path] | None,
        typer.Option(
            help="Take the VTOL type, frame and outputs from this ArduPilot parameter file."
        ),
    ] = None,
    tilt: Annotated[
        str | None,
        typer.Option(
            help="A tilt-rotor's servos: vectored, continuous or binary. [default: vectored]"
        ),
    ] = None,
    flaps: Annotated[str | None, typer.Option(help="flaps or flaperons.")] = None,
) -> None:
    """Write an aircraft and its ArduPilot parameters from a few figures, estimating the rest.

    Example: airpath aircraft new surveyor.toml --mass 7 --span 2.1 --area 0.59 --cells 6
    """
    from airpath.design import new_aircraft, show_aircraft

    airframe = {"mass": mass, "span": span, "area": area, "layout": layout, "cruise": cruise}
    lift = {
        "rotors": rotors,
        "frame": frame,
        "rotor_prop": rotor_prop,
        "rotor_kv": rotor_kv,
        "rotor_thrust": rotor_thrust,
    }
    forward = {"motors": motors, "tractor": tractor, "prop": prop, "kv": kv}
    battery = {"cells": cells, "capacity": capacity}
    kind = {"vtol": vtol, "params": params, "tilt": tilt, "flaps": flaps}
    path, params_path = new_aircraft(file, airframe | kind | lift | forward | battery)
    warnings = show_aircraft(path).warnings
    warn(warnings)
    result = {"aircraft": path, "params": params_path, "warnings": warnings}
    next_steps = "Inspect it with `airpath aircraft show`, and fly it with `airpath check`."
    show(result, as_json, f"Wrote {path} and {params_path}.", next_steps)


def show_one(
    aircraft: Annotated[
        str, typer.Argument(help="A bundled name or a file.")
    ] = "terrahawk-c24b-w78",
    params: Annotated[
        list[Path] | None, typer.Option(help="An ArduPilot parameter file to apply. Repeatable.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The page of plots. [default: NAME.aircraft.html]")
    ] = None,
    write_params: Annotated[
        Path | None,
        typer.Option(help="Write suggested speeds and gains to this new parameter file."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show an aircraft's stability, performance and plots, and warn of likely mistakes.

    Example: airpath aircraft show quadplane --out quadplane.html
    """
    from airpath.design import show_aircraft
    from airpath.report.aircraft_tables import tables
    from airpath.report.ranges import range_blocks

    report = out or Path(f"{Path(aircraft).stem}.aircraft.html")
    found = show_aircraft(aircraft, params or (), report, write_params)
    title = ": ".join(filter(None, (found.name, found.description)))
    show(
        vars(found) | {"report": report},
        as_json,
        title,
        *tables(found),
        *range_blocks(found.ranges),
        "",
    )
    warn(found.warnings)
    say(f"Plots: {report}")


def upgrade(
    aircraft: Annotated[str, typer.Argument(help="A format-1 file, which is left as it is.")],
    out: Annotated[Path | None, typer.Option(help="The new file. [default: NAME-2.toml]")] = None,
    as_json: JsonOption = False,
) -> None:
    """Convert an older aircraft file to format 2, keeping its trim the same.

    Example: airpath aircraft upgrade surveyor.toml --out surveyor-2.toml
    """
    from airpath.design.upgrade import upgrade_aircraft

    path, notes = upgrade_aircraft(aircraft, out)
    lines = [f"{note}." for note in notes]
    show({"aircraft": path, "notes": notes}, as_json, f"Wrote {path}.", *lines)
