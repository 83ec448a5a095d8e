"""`airpath trim`."""

from typing import Annotated

import typer

from airpath.cli import flight_options as opt
from airpath.cli.output import JsonOption, show, warn


def trim(
    aircraft: opt.AircraftArgument = None,
    eas: Annotated[
        float | None, typer.Option(help="Equivalent airspeed, m/s. [default: its cruise speed]")
    ] = None,
    altitude: Annotated[float, typer.Option(help="Metres above sea level.")] = 0.0,
    charge: Annotated[float, typer.Option(help="Battery charge, 0 to 1.")] = 1.0,
    temperature: opt.Temperature = None,
    as_json: JsonOption = False,
) -> None:
    """Predict hover, cruise, stall and endurance without flying.

    Example: airpath trim --eas 24 --altitude 584 --charge 0.5
    """
    from airpath.aircraft import DEFAULT_AIRCRAFT
    from airpath.core.plain import plain
    from airpath.core.steady import TRIM_LINES
    from airpath.core.tabular import Tabular, figure
    from airpath.predict.steady import predict_trim
    from airpath.report.ranges import range_blocks

    predicted = predict_trim(aircraft or DEFAULT_AIRCRAFT, eas, altitude, charge, temperature)
    warn(predicted.warnings)
    data, endurance = plain(predicted), predicted.endurance
    rows = [(label, figure(data[part][key], spec)) for part, key, label, spec in TRIM_LINES]
    rows += [
        ("Stall, equivalent m/s", figure(predicted.stall_eas_m_s)),
        (f"Hover to {endurance.cutoff_v:.1f} V, min", figure(endurance.hover_min, ".1f")),
        (f"Cruise to {endurance.cruise_cutoff_v:.1f} V, min", figure(endurance.cruise_min, ".1f")),
        ("Range in still air, km", figure(endurance.range_km, ".1f")),
    ]
    if sink_m_s := predicted.glide_sink_m_s:
        rows[-3:-1] = [
            ("Sink, m/s", figure(sink_m_s)),
            ("Glide from the top of the tow, min", figure(endurance.cruise_min, ".1f")),
        ]
    title = f"{predicted.aircraft_name} at {altitude:g} m, charge {charge:g}"
    title += "" if temperature is None else f", {temperature:g} C"
    show(
        data, as_json, Tabular(("Trim", "Predicted"), rows, title), *range_blocks(predicted.ranges)
    )


def register(app: typer.Typer) -> None:
    app.command()(trim)
