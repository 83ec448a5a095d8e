"""Downloading the SRTM tiles that ArduPilot's ground stations use, at one arc-second."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from airpath.core.download import NotOnServer, download
from airpath.core.errors import InputError, SetupError
from airpath.terrain.grid import Box, tile_name
from airpath.terrain.read import installed_folder, read_terrain

OFFICIAL_SERVER = "https://terrain.ardupilot.org/SRTM1"
MAX_TILES = 25
MAX_DOWNLOAD_BYTES = 64 * 2**20
_IF_OFFLINE = "fetch the tiles on another and name them with --terrain"


@dataclass(frozen=True)
class Tile:
    name: str
    status: str
    path: Path | None = None
    """None if the server has no such tile, as it has none for the open sea."""


def install_tiles(
    box: Box, server: str | None = None, announce: Callable[[str], None] | None = None
) -> list[Tile]:
    """Put each tile that `box` touches in the cache, whole or not at all, unless it is there."""
    if len(corners := box.tiles()) > MAX_TILES:
        raise InputError(
            f"the mission spans {len(corners)} tiles, and the limit is {MAX_TILES}; "
            "is one of its positions wrong?"
        )
    base = (server or OFFICIAL_SERVER).rstrip("/")
    tiles = [_install(corner, base, announce) for corner in corners]
    if not any(tile.path for tile in tiles):
        raise SetupError(f"{base} has none of {', '.join(tile.name for tile in tiles)}")
    return tiles


def _install(corner: tuple[int, int], base: str, announce: Callable[[str], None] | None) -> Tile:
    name = tile_name(*corner)
    path = installed_folder() / f"{name}.hgt.zip"
    if path.is_file():
        return Tile(name, "already installed", path)
    if announce:
        announce(name)
    url = f"{base}/{path.name}"
    try:
        content = download(url, MAX_DOWNLOAD_BYTES, _IF_OFFLINE)
    except NotOnServer:
        return Tile(name, "not on the server")
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".download-") as scratch:
        (staged := Path(scratch, path.name)).write_bytes(content)
        south, west = corner
        try:
            found = read_terrain([staged], Box(south + 0.4, west + 0.4, south + 0.6, west + 0.6))
        except InputError:
            found = None
        if not found:
            raise SetupError(f"{url} is not a zipped SRTM tile of {name}; nothing was installed")
        staged.rename(path)
    return Tile(name, "downloaded", path)
