"""`airpath propeller`."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer

from airpath.cli.output import JsonOption, show
from airpath.core.tabular import Tabular

_CURVES = {
    "advance_ratio": ("J", ".3f"),
    "ct": ("Ct", "z.4f"),
    "cp": ("Cp", "z.4f"),
    "efficiency": ("Efficiency", ".2f"),
}
_ON_A_MOTOR = {
    "tas_m_s": ("True airspeed, m/s", ".1f"),
    "thrust_n": ("Thrust, N", "z.1f"),
    "current_a": ("Current, A", ".1f"),
    "power_w": ("Power, W", ".0f"),
    "rpm": ("Rpm", ".0f"),
}


def propeller(
    size: Annotated[
        list[str],
        typer.Argument(help="Inches, as 10x7, 5x4.3x3 or 10x4.5MR; or APC's .dat, or UIUC's .txt."),
    ],
    kv: Annotated[float | None, typer.Option(help="The motor's KV.")] = None,
    cells: Annotated[
        int | None, typer.Option(help="Battery cells in series, at 3.9 V each.")
    ] = None,
    voltage: Annotated[
        float | None, typer.Option(help="Volts under load, instead of --cells.")
    ] = None,
    resistance: Annotated[
        float | None, typer.Option(help="Motor plus ESC resistance, ohms. [default: estimated]")
    ] = None,
    idle_current: Annotated[
        float | None, typer.Option(help="No-load current, A. [default: estimated]")
    ] = None,
    throttle: Annotated[float, typer.Option(help="Throttle, 0 to 1.")] = 1.0,
    altitude: Annotated[float, typer.Option(help="Metres above sea level.")] = 0.0,
    lift: Annotated[bool, typer.Option("--lift", help="A lift rotor, with wider blades.")] = False,
    diameter: Annotated[
        float | None, typer.Option(help="Inches, for UIUC files whose names do not give it.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show a propeller's curves and, on a motor, its thrust, current and rpm against speed.

    Example: airpath propeller 10x7 --kv 900 --cells 4
    """
    options = {key: value for key, value in locals().items() if key not in ("size", "as_json")}
    from airpath.design.propeller import show_propeller

    found = show_propeller(size, options)
    title = f"A propeller of {1000 * found['diameter_m']:.0f} mm, {found['source']}"
    blocks: list[str | Tabular] = [_table(found, _CURVES, title)]
    if motor := found["motor"]:
        title = f"On {kv:g} KV and {motor['voltage_v']:.1f} V, at {throttle:.0%} throttle"
        blocks.append(_table(motor, _ON_A_MOTOR, title))
        blocks += [f"Assumed: {key} = {motor[key]:.3g}" for key in motor["assumed"]]
    show(found, as_json, *blocks)


def _table(found: Mapping[str, Any], columns: Mapping[str, tuple[str, str]], title: str) -> Tabular:
    cells = [
        [format(value, spec) for value in found[key][::2]] for key, (_, spec) in columns.items()
    ]
    return Tabular([label for label, _ in columns.values()], list(zip(*cells, strict=True)), title)


def register(app: typer.Typer) -> None:
    app.command()(propeller)
