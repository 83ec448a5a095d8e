"""Listing, starting and looking over aircraft files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from airpath.aircraft import Model, load_aircraft, resolve
from airpath.aircraft.assess import Assessment, assess
from airpath.aircraft.new import Figures, aircraft_text
from airpath.aircraft.trim import NoTrim
from airpath.aircraft.tuning import suggest_params
from airpath.core.assets import bundled, locate
from airpath.core.errors import InputError
from airpath.core.files import write_new_text, write_text
from airpath.core.spec import validate
from airpath.params import default_wiring_params, format_params, read_params


def list_aircraft() -> list[dict[str, Any]]:
    return [
        {
            "name": spec.name,
            "mass_kg": spec.mass.mass_kg,
            "span_m": spec.wing.span_m,
            "layout": spec.controls.layout,
            "rotors": len(spec.rotors.at) if spec.rotors else 0,
            "description": spec.description,
        }
        for spec in map(load_aircraft, bundled("aircraft").values())
    ]


def new_aircraft(path: Path, figures: Mapping[str, Any]) -> tuple[Path, Path]:
    """Write an aircraft file and its parameters, unless either exists or it could not fly."""
    if not path.name or not path.name.isprintable():
        raise InputError(f"{str(path)!r} is not a name for a file")
    path = path if path.suffix.lower() == ".toml" else path.with_name(f"{path.name}.toml")
    params_path = path.with_suffix(".parm")
    for taken in filter(Path.exists, (path, params_path)):
        raise InputError(f"{taken} already exists; name another file or remove it")
    text = aircraft_text(validate(Figures, figures, "aircraft new"), params_path.name)
    with TemporaryDirectory(prefix="airpath-") as folder:
        write_text(Path(folder, path.name), text)
        write_text(Path(folder, params_path.name), "")
        try:
            params = params_text(resolve(load_aircraft(Path(folder, path.name))))
        except InputError as error:
            cause = str(error) if isinstance(error, NoTrim) else str(error).split(": ", 1)[-1]
            raise InputError(
                f"these figures would not fly, so nothing was written: {cause}"
            ) from None
    write_new_text(params_path, params)
    write_new_text(path, text)
    return path, params_path


def params_text(model: Model) -> str:
    """A parameter file that flies the model."""
    groups = {"Wiring": default_wiring_params(model.actuators())} | suggest_params(model)
    header = (
        "# Derived from the aircraft's model by Airpath: for simulation, not for a real flight.\n"
    )
    return header + "".join(
        f"\n# {title}\n{format_params(group)}" for title, group in groups.items()
    )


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
    values: dict[str, float] = {}
    for own in spec.autopilot.params:
        values |= read_params(own)
    values |= spec.autopilot.set
    for extra in params:
        values |= read_params(locate("params", extra))
    found = assess(spec, model, values)
    if write_params:
        write_new_text(write_params, params_text(model))
    if report:
        from airpath.report.aircraft import aircraft_page

        aircraft_page(found, model).write(report)
    return found
