"""Presets: the aircraft and scenarios that are bundled, or in the server's folder."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from airpath.core.assets import bundled
from airpath.core.confine import permitted
from airpath.core.errors import InputError, did_you_mean
from airpath.core.files import read_text
from airpath.core.spec import read_toml
from airpath.flight.scenario import Scenario, load_scenario

MAX_LISTED = 200
_MAX_DEPTH = 3
_AIRCRAFT_KEYS = {"extends", "mass", "wing", "battery", "jsbsim"}

Kind = Literal["aircraft", "scenario"]
_FOLDERS: dict[Kind, str] = {"aircraft": "aircraft", "scenario": "scenarios"}


def list_presets() -> dict[str, Any]:
    """List the aircraft and scenarios that open_preset takes, and the bundled missions."""
    presets = [
        _entry(name, kind, path, "bundled")
        for kind, folder in _FOLDERS.items()
        for name, path in bundled(folder).items()
    ]
    files, warnings = list(islice(_own_files(), MAX_LISTED + 1)), []
    for path in files[:MAX_LISTED]:
        try:
            if kind := _kind(path):
                presets.append(_entry(str(path), kind, path, "folder"))
        except InputError as error:
            warnings.append(str(error))
    if len(files) > MAX_LISTED:
        warnings.append(f"only the first {MAX_LISTED} files were read; others open by their path")
    return {"presets": presets, "missions": list(bundled("missions")), "warnings": warnings}


def load_preset(name: str, **options: Any) -> Scenario:
    """A preset as a scenario, with `options` laid over it. The user's file comes first."""
    known = {name: kind for kind, folder in _FOLDERS.items() for name in bundled(folder)}
    if (path := permitted(Path(name))).is_file():
        # Any other file is read as a scenario, which then says what is wrong with it.
        kind = _kind(path) or "scenario"
    elif name in known:
        kind = known[name]
    else:
        hint = did_you_mean(name, [*known, *map(str, islice(_own_files(), MAX_LISTED))])
        raise InputError(f"{name}: no such preset{hint or '; list_presets shows them'}")
    if kind == "scenario":
        return load_scenario(name, **options)
    if options.pop("aircraft", None):
        raise InputError(f"{name} is an aircraft already; `aircraft` goes with a scenario")
    return load_scenario(aircraft=name, **options)


def _own_files() -> Iterator[Path]:
    for folder, folders, names in os.walk("."):
        deeper = len(Path(folder).parts) < _MAX_DEPTH
        folders[:] = sorted(n for n in folders if deeper and n[0] != "." and n != "runs")
        yield from (Path(folder, n) for n in sorted(names) if n.endswith(".toml") and n[0] != ".")


def _kind(path: Path) -> Kind | None:
    """None for other TOML, such as a campaign."""
    keys = read_toml(path).keys() - {"format"}
    if keys & _AIRCRAFT_KEYS:
        return "aircraft"
    return "scenario" if keys and keys <= Scenario.model_fields.keys() else None


def _entry(name: str, kind: Kind, path: Path, source: str) -> dict[str, str]:
    """A scenario has no description, so a comment on its first line stands in."""
    first = read_text(path).partition("\n")[0]
    about = read_toml(path).get("description") or (first[1:] if first.startswith("#") else "")
    return {"name": name, "kind": kind, "source": source, "description": str(about).strip()[:200]}
