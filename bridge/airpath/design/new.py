"""Writing a first aircraft file and its parameters."""

import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from airpath.aircraft import Model, load_aircraft, resolve
from airpath.core.errors import InputError
from airpath.core.files import write_new_text, write_text
from airpath.core.spec import validate
from airpath.design.figures import Figures
from airpath.design.kinds import layout_of
from airpath.design.text import aircraft_text
from airpath.params import default_wiring_params, format_params, wire
from airpath.predict.gains import suggest_params


def new_aircraft(path: Path, figures: Mapping[str, Any]) -> tuple[Path, Path]:
    """Write an aircraft file and its parameters, unless either exists or it could not fly."""
    if not path.name or not path.name.isprintable():
        raise InputError(f"{str(path)!r} is not a name for a file")
    path = path if path.suffix.lower() == ".toml" else path.with_name(f"{path.name}.toml")
    params_path = path.with_suffix(".parm")
    for taken in filter(Path.exists, (path, params_path)):
        raise InputError(f"{taken} already exists; name another file or remove it")
    checked = validate(Figures, figures, "aircraft new")
    layout = layout_of(checked)
    text = aircraft_text(checked, params_path.name, layout)
    with TemporaryDirectory(prefix="airpath-") as folder:
        write_text(Path(folder, path.name), text)
        write_text(Path(folder, params_path.name), "")
        try:
            params = params_text(resolve(load_aircraft(Path(folder, path.name))), layout.wiring)
        except InputError as error:
            cause = str(error).removeprefix(str(Path(folder, path.name)))
            cause = re.sub(r"^(, line \d+)?: ", "", cause)
            raise InputError(
                f"these figures would not fly, so nothing was written: {cause}"
            ) from None
    write_new_text(params_path, params)
    write_new_text(path, text)
    return path, params_path


def params_text(model: Model, wiring: Mapping[str, float] | None = None) -> str:
    """A parameter file that flies the model, on the usual channels unless `wiring` has others."""
    wiring = dict(wiring or default_wiring_params(model.actuators()))
    groups = {"Wiring": wiring} | suggest_params(model, wire(wiring, model.actuators()))
    header = (
        "# Derived from the aircraft's model by Airpath: for simulation, not for a real flight.\n"
    )
    return header + "".join(
        f"\n# {title}\n{format_params(group)}" for title, group in groups.items()
    )
