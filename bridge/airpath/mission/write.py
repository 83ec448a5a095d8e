"""A mission as QGC WPL 110 text."""

from airpath.mission.commands import Command, Frame
from airpath.mission.model import Item, Mission


def format_wpl(mission: Mission) -> str:
    """Home, the items, and then any fence and rally points, as `read_mission` takes them."""
    home = mission.home
    place = (home.lat_deg, home.lon_deg, home.alt_m) if home else (0.0, 0.0, 0.0)
    first = Item(Command.NAV_WAYPOINT, Frame.SEA_LEVEL, (0.0, 0.0, 0.0, 0.0), *place)
    lines = ["QGC WPL 110"]
    for number, item in enumerate((first, *mission.items, *mission.fence, *mission.rally)):
        values = (f"{x:.10g}" for x in (*item.params, item.lat_deg, item.lon_deg, item.alt_m))
        cells = (number, 0, int(item.frame), int(item.command), *values, int(item.autocontinue))
        lines.append("\t".join(map(str, cells)))
    return "\n".join(lines) + "\n"
