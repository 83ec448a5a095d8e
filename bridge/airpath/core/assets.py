"""The data that ships with Airpath, in a checkout or in the wheel."""

from pathlib import Path

from airpath.core.confine import permitted
from airpath.core.errors import InputError, did_you_mean
from airpath.core.files import user_path

_PACKAGE = Path(__file__).resolve().parents[1]


def asset(*parts: str) -> Path:
    """A path under `sim`, `plugin` or `patches`."""
    packaged = _PACKAGE / "_assets"
    return (packaged if packaged.is_dir() else _PACKAGE.parents[1]).joinpath(*parts)


def bundled(folder: str) -> dict[str, Path]:
    """The files in `sim/<folder>` by name. A leading underscore hides one from listings."""
    return {path.stem: path for path in sorted(asset("sim", folder).glob("[!_]*.*"))}


def locate(folder: str, name: str | Path, base: Path = Path()) -> Path:
    """The file at `name`, taken from `base`, or else the bundled file of that name."""
    path = permitted(base / user_path(name))
    if path.is_file():
        return path.absolute()
    known = bundled(folder)
    if str(name) in known:
        return known[str(name)]
    hint = did_you_mean(str(name), known) or f" ({', '.join(known)})"
    raise InputError(f"{name}: no such file, and not one of the bundled {folder}{hint}")
