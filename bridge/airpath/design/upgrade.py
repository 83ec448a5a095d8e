"""Rewriting a format-1 aircraft file as format 2, with its comments and its numbers kept."""

import os
from collections.abc import Iterator, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit

from airpath.aircraft import AircraftSpec, load_aircraft
from airpath.aircraft.spec import FORMAT
from airpath.core.assets import locate
from airpath.core.errors import InputError
from airpath.core.files import read_text, write_new_text

Document = MutableMapping[str, Any]


def upgrade_aircraft(name: str | Path, out: Path | None = None) -> tuple[Path, list[str]]:
    """Write the new file, by default as NAME-2.toml. Returns it, and what was pinned and why."""
    old, path = load_aircraft(name), locate("aircraft", name)
    document = tomlkit.parse(read_text(path))
    if document.get("format", 1) == FORMAT:
        raise InputError(f"{path} is format {FORMAT} already")
    out = out or Path(name).with_name(f"{path.stem}-{FORMAT}.toml")
    document["format"] = FORMAT
    notes = [note for pin in _PINS for note in pin(document, old)]
    _move_paths(document, path.parent, out.parent)
    write_new_text(out, tomlkit.dumps(document))
    return out, notes


def _pin_propeller(document: Document, old: AircraftSpec) -> Iterator[str]:
    table = document.get("pusher", {}).get("table", {})
    sources = [f"{key} = {table.pop(key).as_string()}" for key in _PROPELLER_KEYS if key in table]
    if not sources or not (old.pusher and old.pusher.table):
        return
    for key in ("diameter_m", "ct", "cp", "max_advance_ratio"):
        table[key] = getattr(old.pusher.table, key)
    yield (
        f"pusher.table has the curves that format 1 took from {', '.join(sources)}. To use the "
        "better ones, put that back in place of diameter_m, ct, cp and max_advance_ratio"
    )


def _pin_battery(document: Document, old: AircraftSpec) -> Iterator[str]:
    if old.battery.curve != "generic" and (old.battery.curve, old.format) != ("lipo", 1):
        return
    table = document.setdefault("battery", {})
    if table.get("curve") != "generic":
        table["curve"] = "generic"
        yield 'battery.curve is "generic", which format 1 called "lipo". A real LiPo\'s is "lipo"'


_PROPELLER_KEYS = ("propeller", "apc_file", "apc_rpm")
_PINS = (_pin_propeller, _pin_battery)
"""One for each estimate that format 2 improves. It writes the old numbers out, and says so."""


def _move_paths(table: Document, old: Path, new: Path) -> None:
    """Keep each relative path leading to the same file."""

    def moved(name: str) -> str:
        """An absolute path, or the name of something bundled, stays."""
        is_beside = not Path(name).is_absolute() and ("*" in name or (old / name).is_file())
        return Path(os.path.relpath(old / name, new)).as_posix() if is_beside else name

    if old.resolve() == new.resolve():
        return
    for key, value in list(table.items()):
        if isinstance(value, MutableMapping):
            _move_paths(value, old, new)
        elif key == "params":
            table[key] = [moved(name) for name in value]
        elif key == "extends" or key.endswith(("_file", "_files")):
            table[key] = moved(value)
