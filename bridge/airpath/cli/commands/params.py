"""`airpath params`: parameter files as Airpath reads them."""

from pathlib import Path
from typing import Annotated

import typer

from airpath.cli.output import JsonOption, show, warn
from airpath.core.tabular import Tabular


def register(app: typer.Typer) -> None:
    app.command()(params)


def params(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Files or bundled names; a later value wins."),
    ],
    aircraft: Annotated[
        str | None, typer.Option(help="Also check that these files alone wire this aircraft.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show parameters as in the file, and which would be set aside as the hardware's.

    Example: airpath params my-plane.param --aircraft my-plane.toml
    """
    from airpath.core.assets import locate
    from airpath.params import old_names, read_params, set_aside, why_aside, wire

    values: dict[str, float] = {}
    for file in files:
        values |= read_params(locate("params", file))
    kept, aside = set_aside(values)
    reasons = {name: why_aside(name, value) or "" for name, value in aside.items()}
    rows = [(name, f"{value:.9g}", reasons.get(name, "")) for name, value in values.items()]
    warnings = old_names(values)
    result: dict[str, object] = {"params": values, "set_aside": reasons, "warnings": warnings}
    blocks: list[str | Tabular] = [Tabular(("Parameter", "Value", "Set aside as"), rows)]
    if aircraft:
        from airpath.aircraft import load_aircraft, resolve

        model = resolve(load_aircraft(aircraft))
        channels = result["wiring"] = wire(kept, model.actuators()).channels
        wires = [
            (str(c.number), name, f"{c.min_us:g} to {c.max_us:g}", "yes" if c.reversed else "")
            for name, c in sorted(channels.items(), key=lambda pair: pair[1].number)
        ]
        blocks.append(Tabular(("Channel", "Drives", "PWM us", "Reversed"), wires, model.name))
    summary = f"\n{len(values)} parameters: {len(kept)} flown with, {len(aside)} set aside."
    show(result, as_json, *blocks, summary)
    warn(warnings)
