"""Finding terrain files, and reading the part of them that a flight needs as one grid."""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile

from airpath.core.cells import located
from airpath.core.confine import permitted
from airpath.core.errors import InputError
from airpath.core.files import cache_dir, user_path
from airpath.terrain.dat import read_dat
from airpath.terrain.grid import Box, HeightGrid, merged
from airpath.terrain.hgt import named_tile, read_hgt
from airpath.terrain.stored import SUFFIX, read_stored

INSTALLED = "installed"
"""In place of a file, the tiles that `terrain install` has fetched."""
MAX_BYTES = 256 * 2**20
_TILES = {".hgt": read_hgt, ".dat": read_dat}
_TIFFS = (".tif", ".tiff")
_KINDS = (*_TILES, *_TIFFS)
_MAX_MEMBERS = 1000


def installed_folder() -> Path:
    return cache_dir() / "terrain"


def locate_terrain(name: str | Path, base: Path = Path()) -> Path:
    """The file or folder at `name`, taken from `base`."""
    path = permitted(base / user_path(name))
    if str(name) == INSTALLED and not path.exists():
        path = permitted(installed_folder())
        if not path.is_dir():
            raise InputError("no terrain is installed: run `airpath terrain install MISSION`")
    if not (path.is_file() or path.is_dir()):
        raise InputError(f"{name}: no such terrain file or folder")
    return path.absolute()


def read_terrain(paths: Sequence[Path], box: Box) -> HeightGrid | None:
    """What these files and folders hold within `box`, if anything.

    A run folder's own terrain, named alone, is taken whole, so that a replay has the same bits.
    """
    files = [permitted(file) for path in paths for file in _files(permitted(path))]
    try:
        return _read(tuple((file, file.stat().st_mtime_ns) for file in files), box)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [
        file for file in sorted(path.iterdir()) if _is_terrain(file.name, ".zip") and file.is_file()
    ]
    if not found:
        raise InputError(f"{path}: the folder holds no .hgt, GeoTIFF or .DAT file")
    return found


def _kind(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def _is_terrain(name: str, *others: str) -> bool:
    """A leading dot marks macOS's companions and half-written files."""
    return _kind(name) in (*_KINDS, *others) and not name.startswith(".")


@lru_cache(maxsize=1)
def _read(stamped: tuple[tuple[Path, int], ...], box: Box) -> HeightGrid | None:
    grids: list[HeightGrid] = []
    for path, _ in stamped:
        with located(path):
            try:
                grids += filter(None, _grids(path, box))
            # zipfile raises the last two for a password, and for a method that it lacks.
            except (BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
                raise InputError(f"cannot be unpacked: {error}") from None
    return merged(grids) if grids else None


def _grids(path: Path, box: Box) -> Iterator[HeightGrid | None]:
    if path.suffix == SUFFIX:
        yield read_stored(path)
    elif path.suffix.lower() == ".zip":
        with ZipFile(path) as archive:
            members = {name: PurePosixPath(name).name for name in archive.namelist()}
            members = {member: name for member, name in members.items() if _is_terrain(name)}
            if not 0 < len(members) <= _MAX_MEMBERS:
                raise InputError(f"it must hold 1 to {_MAX_MEMBERS} .hgt, GeoTIFF or .DAT files")
            for member, name in members.items():
                with located(name), archive.open(member) as file:
                    yield _grid(file, name, box, packed=True)
    elif _kind(path.name) in _KINDS:
        with path.open("rb") as file:
            yield _grid(file, path.name, box, packed=False)
    else:
        raise InputError("not a terrain file: give .hgt, .tif or .DAT, or a .zip or .gz of one")


def _grid(file: IO[bytes], name: str, box: Box, packed: bool) -> HeightGrid | None:
    kind, gzipped = _kind(name), name.lower().endswith(".gz")
    if kind in _TIFFS:
        # Imported here, because Pillow is slow to load.
        from airpath.terrain.geotiff import read_geotiff

        return read_geotiff(BytesIO(_content(file, gzipped)) if packed or gzipped else file, box)
    if (tile := named_tile(name)) and not box.overlap(tile):
        return None
    return _TILES[kind](_content(file, gzipped), name, box)


def _content(file: IO[bytes], gzipped: bool) -> bytes:
    source, content = gzip.GzipFile(fileobj=file) if gzipped else file, BytesIO()
    while content.write(source.read(2**20)):
        if content.tell() > MAX_BYTES:
            raise InputError(f"larger than the limit of {MAX_BYTES // 2**20} MB")
    return content.getvalue()
