"""Flying a model's transitions, in calm air, to set beside a log's."""

from collections.abc import Mapping, Sequence
from math import nan
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from airpath.aircraft import Model
from airpath.calibration.figures import Reading
from airpath.calibration.pack import first_charge
from airpath.calibration.windows import Windows
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3, density_ratio
from airpath.core.geo import Home
from airpath.logs import measure, read_log
from airpath.logs.events import transition_sinks_m
from airpath.logs.series import mean, median
from airpath.mission import Command, Frame, Item, Mission
from airpath.mission.write import format_wpl
from airpath.params import format_params

_HEIGHT_M = 50.0
_LEG_S = 50.0
_TIME_LIMIT_S = 400.0


def with_flown_transition(
    readings: Sequence[Reading],
    windows: Windows,
    model: Model,
    aircraft: str | Path,
    changes: Mapping[str, Any],
) -> tuple[list[Reading], str]:
    """The readings with the model's transition filled in, and a note on how it was flown."""
    from airpath.flight.fly import fly

    log = windows.log
    with TemporaryDirectory() as name:
        folder = Path(name)
        hop = _hop(_home(windows), _LEG_S * model.cruise_eas_m_s)
        (folder / "hop.waypoints").write_text(format_wpl(hop))
        (folder / "log.parm").write_text(format_params(log.flown_params))
        result = fly(
            aircraft=aircraft,
            changes=changes,
            mission=folder / "hop.waypoints",
            params=[folder / "log.parm"],
            charge=first_charge(model, windows),
            temperature_c=log.temperature_c,
            time_limit_s=_TIME_LIMIT_S,
            out=folder / "run",
            report=False,
        )
        flown = read_log(result.run_dir)
    pilot = result.firmware or "the built-in pilot"
    if result.outcome != "landed":
        return list(readings), f"the model's transition, flown by {pilot}, failed: {result.detail}"
    phases = measure(flown).phases
    there_and_back_wh = sum(p.energy_wh or 0.0 for p in phases if p.name == "transition")
    count = len(transition_sinks_m(log, windows.measured.phases))
    references = {
        ("transition_sink", ""): mean(np.array(transition_sinks_m(flown, phases))),
        ("energy", "transition"): count * there_and_back_wh or nan,
    }
    note = f"the model's transition was flown by {pilot}, level and in calm air"
    log_is_ardupilots = log.kind in ("dataflash", "tlog") or log.firmware is not None
    if log_is_ardupilots != (result.firmware is not None):
        # The two pilots keep the rotors running for very different times.
        del references["energy", "transition"]
        note += "; its energy is not compared, since another pilot flew the log"
    filled = [
        r._replace(reference=references.get((r.name, r.where), r.reference)) for r in readings
    ]
    return filled, note


def _home(windows: Windows) -> Home:
    """A field whose standard air is as dense as the log's."""
    ratio = (median(windows.log.signals.density_kg_m3) or nan) / SEA_LEVEL_DENSITY_KG_M3
    altitudes_m = np.arange(6000.0, -401.0, -100.0)
    altitude_m = np.interp(ratio, [density_ratio(a) for a in altitudes_m], altitudes_m)
    return Home(-35.363261, 149.16523, float(np.nan_to_num(altitude_m - _HEIGHT_M)))


def _hop(home: Home, length_m: float) -> Mission:
    """Up, straight ahead on the wing, and down."""
    steps = (
        (Command.NAV_VTOL_TAKEOFF, 0.0, _HEIGHT_M),
        (Command.NAV_WAYPOINT, 0.6 * length_m, _HEIGHT_M),
        (Command.NAV_VTOL_LAND, length_m, 0.0),
    )
    items = (
        Item(command, Frame.HOME, (0, 0, 0, 0), *home.to_lat_lon(north_m, 0.0), height_m)
        for command, north_m, height_m in steps
    )
    return Mission(tuple(items), home)
