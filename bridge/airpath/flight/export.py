"""An aircraft as files for ArduPilot SITL, with or without the plugin."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from airpath.ardupilot.export_native import MODEL_FILE, format_model
from airpath.core.errors import InputError
from airpath.core.files import write_text
from airpath.flight.backends.native import native_params, native_text
from airpath.flight.backends.stock import OWN_QUADPLANE, stock_for
from airpath.flight.scenario import load_scenario
from airpath.flight.setup import Setup
from airpath.params import format_params

PARAMS_FILE = "aircraft.parm"


@dataclass(frozen=True)
class SitlExport:
    model_file: Path
    params_file: Path
    sitl_arguments: list[str]
    """For `arduplane`, started in the folder that holds the two files."""
    limits: list[str]
    """What the model in SITL cannot represent."""


def export_sitl(out: Path, patched: bool = False, **options: Any) -> SitlExport:
    """Write the model and its parameters into `out`. `options` are a scenario's keys."""
    setup = Setup.of(load_scenario(**options | {"physics": "native" if patched else "stock"}))
    if patched:
        frame, text, params, limits = "airpath", native_text(setup), native_params(setup), []
        if any(gust.at_phase for gust in setup.scenario.wind.gusts):
            limits.append("gusts that wait for a phase: only `airpath fly` follows the phases")
    elif setup.model.name == OWN_QUADPLANE:
        raise InputError(f"{OWN_QUADPLANE} needs no export: start SITL with --model quadplane")
    else:
        stock = stock_for(setup)
        frame, params, limits = stock.frame, stock.params, stock.limits
        text = format_model(stock.keys)
    files = {out / MODEL_FILE: text, out / PARAMS_FILE: format_params(params)}
    if taken := [str(path) for path in files if path.exists()]:
        raise InputError(f"{' and '.join(taken)} would be overwritten; name another folder")
    for path, content in files.items():
        write_text(path, content)
    home = setup.home
    place = f"{home.lat_deg},{home.lon_deg},{home.alt_m:g},{home.heading_deg % 360:g}"
    arguments = ["-w", "--model", f"{frame}:{MODEL_FILE}", "--defaults", PARAMS_FILE]
    return SitlExport(out / MODEL_FILE, out / PARAMS_FILE, [*arguments, "--home", place], limits)
