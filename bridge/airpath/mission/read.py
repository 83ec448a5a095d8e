"""Tells a mission file's format from its content."""

from pathlib import Path

from airpath.core.errors import InputError
from airpath.core.files import read_text
from airpath.mission.model import Mission
from airpath.mission.plan import parse_plan
from airpath.mission.wpl import parse_wpl


def read_mission(path: Path | str) -> Mission:
    """Read a QGC WPL 110 file or a QGroundControl plan, whatever its extension."""
    text = read_text(Path(path))
    parse = parse_plan if text.lstrip().startswith(("{", "[")) else parse_wpl
    try:
        mission = parse(text)
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    if not (mission.items or mission.fence or mission.rally):
        raise InputError(f"{path}: holds no mission items, fence or rally points")
    return mission
