"""`airpath params`: parameter files, and what becomes of each parameter in a flight."""

from collections.abc import Mapping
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
        str | None, typer.Option(help="Apply them to this aircraft, and show its servo outputs.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show which parameters of a file are used, converted, set aside or not simulated.

    Example: airpath params my-plane.param --aircraft my-plane.toml
    """
    from airpath.core.assets import locate
    from airpath.params import read_params, vehicle_kind, why_aside, wire
    from airpath.params.layers import Layers
    from airpath.params.renamed import with_later_names

    values: dict[str, float] = {}
    layers = Layers()
    for file in files:
        values |= (found := read_params(locate("params", file)))
        layers.add_file(found)
    flown, warnings = with_later_names(layers.kept()), layers.notices()
    result: dict[str, object] = {"params": values}
    blocks: list[str | Tabular] = []
    if aircraft:
        from airpath.aircraft.load import load_any_aircraft
        from airpath.physics.imported.resolve import resolve_any
        from airpath.predict.parameters import flight_params

        model = resolve_any(spec := load_any_aircraft(aircraft))
        chosen = flight_params(spec, model, files)
        layers, flown, warnings = chosen.layers, chosen.values, list(chosen.notices)
        channels = result["wiring"] = wire(flown, model.actuators()).channels
        wires = [
            (str(c.number), name, f"{c.min_us:g} to {c.max_us:g}", "yes" if c.reversed else "")
            for name, c in sorted(channels.items(), key=lambda pair: pair[1].number)
        ]
        blocks.append(Tabular(("Channel", "Drives", "PWM us", "Reversed"), wires, model.name))
    reasons = {name: why_aside(name, value) or "" for name, value in layers.aside().items()}
    rows = [
        (name, f"{value:.9g}", _fate(name, value, flown, reasons)) for name, value in values.items()
    ]
    rows += [
        (name, f"{value:.9g}", "from older parameters") for name, value in layers.converted.items()
    ]
    kind = vehicle_kind(layers.asked)
    result |= {
        "kind": kind.sort,
        "flown": flown,
        "converted": layers.converted,
        "set_aside": reasons,
        "not_simulated": layers.not_simulated(),
        "warnings": warnings,
    }
    aside = len(values.keys() & reasons.keys())
    summary = (
        f"\n{len(values)} parameters, for a {kind.sort} ({kind.because}): "
        f"{len(values) - aside} used, {aside} set aside."
    )
    show(result, as_json, Tabular(("Parameter", "Value", "In a flight"), rows), *blocks, summary)
    warn(warnings)


def _fate(name: str, value: float, flown: Mapping[str, float], reasons: Mapping[str, str]) -> str:
    if name in reasons:
        return f"set aside: {reasons[name]}"
    if name not in flown:
        return "converted"
    return "" if f"{flown[name]:.9g}" == f"{value:.9g}" else f"flown as {flown[name]:.9g}"
