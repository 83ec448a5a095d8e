"""Lua scripts as a flight controller's `scripts` folder holds them, and the time that they need."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from airpath.core.confine import permitted
from airpath.core.errors import InputError
from airpath.core.files import user_path

FOLDER, _MODULES = "scripts", "modules"
MAX_FILES, MAX_BYTES = 200, 2**20

Named = Path | str | Iterable[Path | str] | None
"""Script files, or folders laid out as `scripts` or `scripts/modules` is."""
Scripts = Mapping[str, bytes]
"""By their paths within `scripts`."""

# The usual periods of 25, 50 and 100 ms each lie just under a multiple of this.
_PAUSE_EVERY_S = 0.0064
# A waiting script looks at the clock every real millisecond, and from 4.8 every 10 microseconds.
_LONG_PAUSE_US, _SHORT_PAUSE_US, _LOOKS_OFTEN = 1100, 200, (4, 8)


class Pause(NamedTuple):
    """Simulated time does not wait for the scripts' thread, so it is held now and then."""

    every_frames: int = 0
    microseconds: int = 0

    @classmethod
    def for_scripts(cls, rate_hz: int, version: tuple[int, int]) -> Self:
        pause_us = _SHORT_PAUSE_US if version >= _LOOKS_OFTEN else _LONG_PAUSE_US
        return cls(round(_PAUSE_EVERY_S * rate_hz), pause_us)


def read_scripts(named: Named) -> dict[str, bytes]:
    scripts: dict[str, bytes] = {}
    for given in [named] if isinstance(named, Path | str) else named or ():
        path = permitted(user_path(given))
        found = dict(islice(_files_in(path), MAX_FILES + 1))
        if not found:
            raise InputError(f"{path}: holds no .lua file")
        for name, file in found.items():
            if permitted(file).stat().st_size > MAX_BYTES:
                raise InputError(f"{file}: larger than the limit of {MAX_BYTES >> 20} MB")
            content = file.read_bytes()
            if scripts.setdefault(name, content) != content:
                raise InputError(f"{file}: another script is named {name} too")
        if len(scripts) > MAX_FILES:
            raise InputError(f"{path}: more than {MAX_FILES} Lua files")
    if scripts and all("/" in name for name in scripts):
        raise InputError("only Lua modules are named, and no script to use them")
    return dict(sorted(scripts.items()))


def write_scripts(scripts: Scripts, parent: Path) -> Path:
    for name, content in scripts.items():
        (path := parent / FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return parent / FOLDER


def _files_in(path: Path) -> Iterator[tuple[str, Path]]:
    if path.is_dir():
        modules = path if path.name == _MODULES else path / _MODULES
        if path != modules:
            yield from ((file.name, file) for file in filter(_is_loaded, path.iterdir()))
        for file in filter(_is_loaded, modules.rglob("*")):
            yield f"{_MODULES}/{file.relative_to(modules).as_posix()}", file
    elif not path.is_file():
        raise InputError(f"{path}: no such Lua script")
    elif not _is_loaded(path):
        raise InputError(f"{path}: ArduPilot loads only names that end in .lua and are not hidden")
    else:
        yield path.name, path


def _is_loaded(path: Path) -> bool:
    return path.suffix == ".lua" and not path.name.startswith(".") and path.is_file()
