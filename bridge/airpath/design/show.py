"""Listing and looking over aircraft files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from airpath.aircraft import load_aircraft, resolve
from airpath.core.assets import bundled
from airpath.core.errors import InputError
from airpath.core.files import write_new_text
from airpath.design.new import params_text
from airpath.params import wire
from airpath.predict.assess import Assessment, assess
from airpath.predict.parameters import flight_params


def list_aircraft() -> list[dict[str, Any]]:
    return [
        {
            "name": spec.name,
            "mass_kg": spec.mass.mass_kg,
            "span_m": spec.wing.span_m if spec.wing else None,
            "layout": spec.controls.layout if spec.controls else None,
            "rotors": len(spec.rotors.at) if spec.rotors else 0,
            "description": spec.description,
        }
        for spec in map(load_aircraft, bundled("aircraft").values())
    ]


def show_aircraft(
    name: str | Path,
    params: Sequence[Path] = (),
    report: Path | None = None,
    write_params: Path | None = None,
) -> Assessment:
    """Assess an aircraft under its own parameters and then `params`, and write what is asked."""
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{report}: the report is a web page, so its name must end in .html")
    spec = load_aircraft(name)
    model = resolve(spec)
    chosen = flight_params(spec, model, params)
    found = assess(spec, model, chosen.values)
    warnings = [*found.warnings, *chosen.notices]
    try:
        wire(chosen.values, model.actuators())
    except InputError as error:
        warnings.append(str(error))
    found = replace(found, warnings=warnings)
    if write_params:
        write_new_text(write_params, params_text(model))
    if report:
        from airpath.report.aircraft import aircraft_page

        aircraft_page(found, model).write(report)
    return found
