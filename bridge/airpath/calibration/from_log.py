"""Flying a logged flight again, on the model: its parameters, mission, home, wind and charge."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from airpath.aircraft import DEFAULT_AIRCRAFT, load_aircraft
from airpath.calibration.pack import first_charge, wrong_pack
from airpath.calibration.preparation import on_the_day, prepared
from airpath.calibration.windows import flown_windows
from airpath.core.actuators import SITL_PITOT_RATIO
from airpath.core.errors import InputError
from airpath.core.files import write_text
from airpath.flight.fly import Flight, Watch, fly
from airpath.flight.result import Result
from airpath.logs import FlightLog
from airpath.mission.write import format_wpl
from airpath.params import format_params
from airpath.params.outputs import names_outputs
from airpath.report.flight import write_flight_report
from airpath.wind import WindSpec
from airpath.wind.sitl import PREFIX

# A wind that was found lower than this is taken as found here.
_LOWEST_WIND_M = 3.0


def fly_from_log(
    log: FlightLog, *, watch: Watch | None = None, report: bool = True, **options: Any
) -> Result:
    """`options` are those of `fly`, and win over the log. The report shows both flights."""
    given = {key: value for key, value in options.items() if value is not None}

    def with_notes(flight: Flight) -> None:
        flight.loop.warnings += notes
        if watch:
            watch(flight)

    with TemporaryDirectory(prefix="airpath-") as folder:
        found, notes = scenario_of(log, Path(folder), given)
        result = fly(watch=with_notes, report=False, **found)
    if report:
        write_flight_report(result.run_dir, other=log)
    return result


def scenario_of(
    log: FlightLog, folder: Path, given: dict[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    """A scenario's keys, whose files are put in `folder`; and notes on what the log lacked."""
    if log.kind == "run":
        raise InputError(f"{log.path} is a run: use `airpath replay`, or name its flight.BIN")
    if log.vehicle == "copter":
        raise InputError(f"{log.path} is a multirotor's log, and Airpath does not fly ArduCopter")
    if not (log.mission or "mission" in given):
        raise InputError(f"{log.path}: holds no whole mission; name the one flown with --mission")
    spec = load_aircraft(given.get("aircraft", DEFAULT_AIRCRAFT), given.get("changes"))
    model = on_the_day(spec, log)
    windows, _ = prepared(flown_windows(log), spec, model)
    found: dict[str, Any] = {"home": log.home, "params": []}
    notes = [f"{log.path.name}: {text}" for text in log.warnings]

    if log.mission:
        found["mission"] = folder / "log.waypoints"
        write_text(found["mission"], format_wpl(log.mission))
    # SITL's own wind did nothing to a flight on other physics, and the log shows what did blow.
    params = {name: x for name, x in log.flown_params.items() if not name.startswith(PREFIX)}
    if names_outputs(params):
        if spec.pitot.kind != "ideal":
            params["ARSPD_RATIO"] = windows.airspeed_gain**2 * SITL_PITOT_RATIO
        found["params"] = [folder / "log.parm"]
        write_text(folder / "log.parm", format_params(params))
    else:
        notes.append(f"{log.path.name} lacks its parameters, so the aircraft's own are flown")
    if wind := windows.measured.wind:
        at_20_ft_m_s = wind.speed_m_s / WindSpec().shear(max(wind.height_m, _LOWEST_WIND_M))
        found["wind"] = f"{at_20_ft_m_s:.1f}@{wind.from_deg:.0f}"
    elif "wind" not in given:
        notes.append(f"{log.path.name} does not show the wind, so the air is calm")
    if warning := wrong_pack(model, windows):
        notes.append(warning)
    else:
        found["charge"] = round(first_charge(model, windows), 3)
    more = given.get("params", ())
    files = [*found["params"], *([more] if isinstance(more, str | Path) else more)]
    return found | given | {"params": files}, notes
