"""`airpath mission`: a mission file as Airpath reads it, and what flying it would take."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from airpath.cli.flight_options import Temperature, Terrain
from airpath.cli.output import JsonOption, show, warn
from airpath.core.plain import plain
from airpath.core.tabular import Tabular, figure

if TYPE_CHECKING:
    from airpath.mission import Item, Mission
    from airpath.predict.mission import MissionPlan

_DATUMS = {0: "sea level", 3: "home", 10: "terrain"}


def register(app: typer.Typer) -> None:
    app.command()(mission)


def mission(
    file: Annotated[
        Path, typer.Argument(help="A .waypoints or .plan file, or a bundled mission's name.")
    ],
    aircraft: Annotated[
        str | None, typer.Option(help="A bundled aircraft's name, or a file.")
    ] = None,
    params: Annotated[
        list[Path] | None, typer.Option(help="An ArduPilot parameter file to apply. Repeatable.")
    ] = None,
    wind: Annotated[
        str | None, typer.Option(metavar="SPEED@FROM_DEG", help="Mean wind at 6 m (20 ft), in m/s.")
    ] = None,
    home: Annotated[
        str | None, typer.Option(metavar="LAT,LON,ALT[,HDG]", help="Replaces the file's home.")
    ] = None,
    firmware: Annotated[
        str | None,
        typer.Option(metavar="VERSION", help="The ArduPlane version. [default: 4.6]"),
    ] = None,
    temperature: Temperature = None,
    terrain: Terrain = None,
    as_json: JsonOption = False,
) -> None:
    """Predict a mission's time and battery use without flying, and warn of problems.

    Example: airpath mission survey.plan --wind 5@270
    """
    from airpath.aircraft import DEFAULT_AIRCRAFT, load_aircraft
    from airpath.core.assets import locate
    from airpath.core.geo import Home
    from airpath.mission import read_mission
    from airpath.mission.rules import DEFAULT_VERSION, parse_version
    from airpath.predict.mission import plan_mission
    from airpath.report.ranges import range_blocks
    from airpath.wind import WindSpec, parse_wind

    read = read_mission(locate("missions", file))
    start = Home.parse(home) if home else read.home
    speed_m_s, from_deg = parse_wind(wind) if wind else (0.0, 0.0)
    air = WindSpec(speed_m_s=speed_m_s, from_deg=from_deg)
    spec = load_aircraft(aircraft or DEFAULT_AIRCRAFT)
    version = parse_version(firmware) if firmware else DEFAULT_VERSION
    plan = plan_mission(read, spec, air, start, params or (), version, temperature, terrain or ())
    if start and plan.home_alt_m is not None:
        start = replace(start, alt_m=plan.home_alt_m)
    warn(plan.warnings)
    items = [{"seq": n, "name": item.name, **plain(item)} for n, item in enumerate(read.items, 1)]
    contents = {"home": start, "items": items, "fence": read.fence, "rally": read.rally}
    place = f"{start.lat_deg:.7f}, {start.lon_deg:.7f}, {start.alt_m:.1f} m" if start else "not set"
    counts = f"{len(items)} items, {len(read.fence)} fence points, {len(read.rally)} rally points"
    blocks = [f"Home: {place}. {counts}.", *_item_tables(read), *_plan_blocks(plan)]
    show(contents | plain(plan), as_json, *blocks, *range_blocks(plan.ranges))


def _item_tables(read: "Mission") -> list[Tabular]:
    columns = ("Item", "Command", "Parameters", "Latitude", "Longitude", "Altitude m", "Above")
    parts = {"Items": read.items, "Fence": read.fence, "Rally points": read.rally}
    return [
        Tabular(columns, [_item_row(seq, item) for seq, item in enumerate(items, 1)], title)
        for title, items in parts.items()
        if items
    ]


def _item_row(seq: int, item: "Item") -> list[str]:
    params = " ".join(f"{value:g}" for value in item.params) if any(item.params) else ""
    place = [f"{item.lat_deg:.7f}", f"{item.lon_deg:.7f}"] if item.has_position else ["", ""]
    height = [f"{item.alt_m:g}", _DATUMS.get(item.datum, "")] if item.alt_m else ["", ""]
    return [str(seq), item.name, params, *place, *height]


def _plan_blocks(plan: "MissionPlan") -> list[str | Tabular]:
    if not plan.legs:
        return []
    columns = (
        "Item",
        "Leg",
        "Distance m",
        "Bearing",
        "Height m",
        "IAS m/s",
        "Time s",
        "Wh",
        "Battery",
    )
    rows = [
        [
            str(leg.seq or "RTL"),
            leg.kind,
            *(figure(value, ".0f") for value in (leg.distance_m, leg.bearing_deg, leg.height_m)),
            figure(leg.ias_m_s, ".1f"),
            figure(leg.time_s, ".0f"),
            figure(leg.energy_wh, ".1f"),
            figure(leg.charge, ".0%"),
        ]
        for leg in plan.legs
    ]
    total = f"\nTotal: {plan.distance_m / 1000:.2f} km"
    if plan.time_s is not None and plan.track_m is not None:
        total += f" as drawn and {plan.track_m / 1000:.2f} km as flown"
        total += f", {plan.time_s / 60:.1f} min, {plan.energy_wh:.1f} Wh, "
        total += f"leaving {plan.charge:.0%} of the battery"
    if plan.min_clearance_m is not None:
        total += f"\nMinimum terrain clearance: {plan.min_clearance_m:.0f} m"
    return [Tabular(columns, rows, f"Legs, predicted for {plan.aircraft}"), total]
