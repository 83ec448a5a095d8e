"""The tools that fly nothing. Each docstring is what the assistant reads."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from airpath.aircraft import DEFAULT_AIRCRAFT, load_aircraft
from airpath.calibration import compare as comparing
from airpath.core.assets import locate
from airpath.core.confine import permitted
from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.core.plain import plain
from airpath.flight.scenario import wind_changes
from airpath.logs import FlightLog, read_log
from airpath.mission import read_mission
from airpath.predict.mission import plan_mission
from airpath.predict.steady import predict_trim
from airpath.wind import WindSpec

MAX_LEGS = 200

Aircraft = Annotated[str, Field(description="A bundled aircraft's name, or a file")]
Wind = Annotated[
    str | None, Field(description='SPEED@FROM_DEG, in m/s at 20 ft: "5@270" is from the west')
]
HomeText = Annotated[str | None, Field(description="LAT,LON,ALT[,HDG]; by default the mission's")]
Temperature = Annotated[float | None, Field(description="The air at home, deg C; else standard")]
TerrainFiles = Annotated[list[str] | None, Field(description="SRTM .hgt, GeoTIFF or .DAT files")]
ParamFiles = Annotated[list[str] | None, Field(description="ArduPilot parameter files, in layers")]


def trim(
    aircraft: Aircraft = DEFAULT_AIRCRAFT,
    eas_m_s: float | None = None,
    altitude_m: float = 0.0,
    charge: float = 1.0,
    temperature_c: Temperature = None,
) -> dict[str, Any]:
    """Predict hover, cruise, stall speed and endurance without flying.

    eas_m_s is equivalent airspeed, by default the aircraft's cruise speed. altitude_m is above sea
    level. charge is the battery's, 0 to 1.
    """
    return dict(plain(predict_trim(aircraft, eas_m_s, altitude_m, charge, temperature_c)))


def mission(
    file: str,
    aircraft: Aircraft = DEFAULT_AIRCRAFT,
    wind: Wind = None,
    home: HomeText = None,
    params: ParamFiles = None,
    temperature_c: Temperature = None,
    terrain: TerrainFiles = None,
) -> dict[str, Any]:
    """Predict a mission's legs, time and energy without flying it.

    file is a QGC WPL 110 or .plan file, or a bundled mission's name.
    """
    read = read_mission(locate("missions", file))
    air, start = WindSpec(**wind_changes(wind, None)), Home.parse(home) if home else None
    plan = plan_mission(
        read,
        load_aircraft(aircraft),
        air,
        start,
        params or (),
        temperature_c=temperature_c,
        terrain=terrain or (),
    )
    warnings = list(plan.warnings)
    if len(plan.legs) > MAX_LEGS:
        warnings.append(f"the totals are of {len(plan.legs)} legs; {MAX_LEGS} are listed")
    return dict(plain(plan)) | {"legs": plan.legs[:MAX_LEGS], "warnings": warnings}


def compare(
    log: str,
    aircraft: Aircraft | None = None,
    other_log: str | None = None,
    mass_kg: float | None = None,
) -> dict[str, Any]:
    """Set a flight log beside an aircraft's model, or beside other_log, and write a report.

    A log is a .bin, .log or .tlog file, a run folder, or "example". mass_kg is the mass as flown.
    """
    if other_log and (aircraft or mass_kg is not None):
        raise InputError("two logs are compared with no model: drop aircraft and mass_kg")
    if other_log:
        result = comparing.compare_logs(_read(log), _read(other_log))
    else:
        result = comparing.compare(_read(log), aircraft or DEFAULT_AIRCRAFT, mass_kg=mass_kg)
    report = result.write_report(permitted(comparing.report_path(Path(log), None)))
    return result.summary() | {"verdict": result.verdict, "report": report.absolute()}


def _read(name: str) -> FlightLog:
    """Logs are opened directly, and a run is read from any of its folder's files."""
    path = permitted(Path(name))
    folder = path.parent if path.name in ("truth.csv", "run.json") else path
    for file in folder.iterdir() if folder.is_dir() else ():
        permitted(file)
    return read_log(path)
