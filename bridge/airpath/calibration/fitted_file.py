"""Writing a calibration as an aircraft file that extends the old one."""

import os
from pathlib import Path
from typing import Any

import tomlkit

from airpath.aircraft import load_aircraft
from airpath.aircraft.spec import FORMAT
from airpath.calibration.calibrate import Calibration
from airpath.calibration.narrowing import narrowed
from airpath.core.assets import bundled, locate
from airpath.core.errors import InputError
from airpath.core.files import write_new_text
from airpath.params import format_params


def new_file_for(aircraft: str | Path, out: Path | None, with_params: bool = False) -> Path:
    """Where the result will go, refused now if that would replace a file."""
    path = out or Path(f"{Path(aircraft).name.removesuffix('.toml')}-calibrated.toml")
    for taken in filter(os.path.lexists, [path, *[_params_beside(path)] * with_params]):
        raise InputError(f"{taken} already exists; name another file with --out")
    return path


def write_aircraft(calibration: Calibration, path: Path) -> Path:
    """Never replaces a file."""
    base = locate("aircraft", calibration.aircraft)
    is_bundled = base == bundled("aircraft").get(base.stem)
    extends = base.stem if is_bundled else os.path.relpath(base.resolve(), path.resolve().parent)
    kind = "simulated" if calibration.simulated else "flight"
    logs = ", ".join(log.resolve().name for log in calibration.logs)
    description = f"{base.stem}, calibrated from the {kind} log(s) {logs}"
    document = tomlkit.document()
    document.update(format=FORMAT, extends=extends, description=_printable(description[:2000]))
    intervals = {v.name: (v.low, v.high) for v in calibration.values.values() if v.low and v.high}
    if unsure := narrowed(load_aircraft(base, calibration.changes), intervals):
        document["uncertainty"] = unsure
    notes = {
        v.key: f"fitted: {v.name} {v.value:.4g}, 95 % from {v.low:.4g} to {v.high:.4g}"
        for v in calibration.values.values()
        if v.value is not None
    }
    others = "from the log's parameters" if calibration.params else "fitted"
    for key, value in calibration.changes.items():
        *path_in_file, name = key.split(".")
        table: Any = document
        for part in path_in_file:
            table = table.setdefault(part, {})
        table[name] = _rounded(value)
        table.item(name).comment(notes.get(key, "given" if key == "mass.mass_kg" else others))
    if calibration.params:
        write_new_text(_params_beside(path), format_params(calibration.params))
        document["autopilot"] = {"params": [_params_beside(path).name]}
    write_new_text(path, tomlkit.dumps(document))
    return path


def _params_beside(path: Path) -> Path:
    return path.with_name(f"{path.name.removesuffix('.toml')}.parm")


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return value if isinstance(value, str) else float(f"{value:.6g}")
