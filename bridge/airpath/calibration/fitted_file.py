"""Writing a calibration as an aircraft file that extends the old one."""

import json
import os
from pathlib import Path
from typing import Any

from airpath.aircraft.spec import FORMAT
from airpath.calibration.calibrate import Calibration
from airpath.core.assets import bundled, locate
from airpath.core.errors import InputError
from airpath.core.files import write_new_text


def new_file_for(aircraft: str | Path, out: Path | None) -> Path:
    """Where the result will go, refused now if that would replace a file."""
    path = out or Path(f"{Path(aircraft).name.removesuffix('.toml')}-calibrated.toml")
    if os.path.lexists(path):
        raise InputError(f"{path} already exists; name another file with --out")
    return path


def write_aircraft(calibration: Calibration, path: Path) -> Path:
    """Never replaces a file."""
    base = locate("aircraft", calibration.aircraft)
    is_bundled = base == bundled("aircraft").get(base.stem)
    extends = base.stem if is_bundled else os.path.relpath(base.resolve(), path.resolve().parent)
    kind = "simulated" if calibration.simulated else "flight"
    logs = ", ".join(log.resolve().name for log in calibration.logs)
    description = f"{base.stem}, calibrated from the {kind} log(s) {logs}"
    lines = [
        f"format = {FORMAT}",
        f"extends = {_toml(extends)}",
        f"description = {_toml(description[:2000])}",
    ]
    notes = {
        v.key: f"fitted: {v.name} {v.value:.4g}, 95 % from {v.low:.4g} to {v.high:.4g}"
        for v in calibration.values.values()
        if v.value is not None
    }
    tables: dict[str, list[str]] = {}
    for key, value in calibration.changes.items():
        table, _, name = key.rpartition(".")
        note = notes.get(key, "given" if key == "mass.mass_kg" else "fitted")
        tables.setdefault(table, []).append(f"{name} = {_toml(value)}  # {note}")
    for table, entries in tables.items():
        lines += ["", f"[{table}]", *entries]
    write_new_text(path, "\n".join(lines) + "\n")
    return path


def _toml(value: Any) -> str:
    if isinstance(value, str):
        return json.dumps("".join(c if c.isprintable() else "?" for c in value), ensure_ascii=False)
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return repr(float(f"{value:.6g}"))
