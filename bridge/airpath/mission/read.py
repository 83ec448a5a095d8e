"""Tells a mission file's format from its content."""

from pathlib import Path

from airpath.core.cells import located
from airpath.core.errors import InputError
from airpath.core.files import read_text
from airpath.mission.model import Mission
from airpath.mission.plan import parse_plan
from airpath.mission.wpl import parse_wpl


def read_mission(path: Path | str) -> Mission:
    """Read a QGC WPL 110 file or a QGroundControl plan, whatever its extension."""
    text = read_text(Path(path))
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    parse = parse_plan if text.lstrip().startswith(("{", "[")) else parse_wpl
    with located(path, ","):
        mission = parse(text)
    if not (mission.items or mission.fence or mission.rally):
        raise InputError(f"{path}: holds no mission items, fence or rally points")
    return mission
