"""The options that every command which flies shares."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

ScenarioArgument = Annotated[
    str | None, Argument(help="A scenario file or a bundled name. Options override it.")
]
AircraftArgument = Annotated[
    str | None, Argument(help="A bundled aircraft or a file. [default: terrahawk-c24b-w78]")
]
Aircraft = Annotated[
    str | None, Option(help="A bundled aircraft or a file. [default: terrahawk-c24b-w78]")
]
Mission = Annotated[
    str | None, Option(help="A .waypoints or .plan file, or a bundled name. [default: check]")
]
Params = Annotated[
    list[str] | None,
    Option(metavar="FILE", help="An ArduPilot parameter file. Repeat it to layer several."),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Set an ArduPilot parameter. Repeatable."),
]
Wind = Annotated[
    str | None,
    Option(metavar="SPEED@FROM_DEG", help="Mean wind at 6 m (20 ft), in m/s. [default: calm]"),
]
Turbulence = Annotated[
    str | None, Option(metavar="light|moderate|severe", help="Random gusts (Dryden model).")
]
Seed = Annotated[int | None, Option(help="Random seed for gusts and noise. [default: 0]")]
Home = Annotated[
    str | None,
    Option(metavar="LAT,LON,ALT[,HDG]", help="Home position. [default: the mission's]"),
]
Terrain = Annotated[
    list[str] | None,
    Option(
        metavar="FILE",
        help="Elevation data: SRTM .hgt, GeoTIFF, ArduPilot .DAT, a zip or folder of them, or "
        '"installed". Repeatable. [default: level ground]',
    ),
]
Charge = Annotated[float | None, Option(help="Starting battery charge, 0 to 1. [default: 1]")]
Temperature = Annotated[
    float | None,
    Option(metavar="C", help="Air temperature at home, deg C. [default: standard day]"),
]
Autopilot = Annotated[
    str | None,
    Option(
        metavar="auto|ardupilot|builtin",
        help="Who flies. auto is ArduPilot if SITL is installed, or else the built-in pilot.",
    ),
]
Sitl = Annotated[
    Path | None,
    Option(help="The arduplane SITL binary. [default: AIRPATH_SITL, or the one installed]"),
]
Physics = Annotated[
    str | None,
    Option(
        metavar="jsbsim|native|stock",
        help="JSBSim, Airpath's plugin inside SITL, or SITL's own model. [default: jsbsim]",
    ),
]
Lua = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="A Lua script for ArduPilot to run, or a folder. Repeatable."),
]
Out = Annotated[Path | None, Option(metavar="DIR", help="The run folder. [default: under runs/]")]


def parse_settings(settings: Sequence[str] | None) -> dict[str, float]:
    from airpath.params import parse_setting

    return dict(map(parse_setting, settings or ()))
