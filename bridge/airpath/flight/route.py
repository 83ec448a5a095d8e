"""What a flight needs to know of its mission's route."""

from airpath.core.geo import Home
from airpath.mission import Command, Mission
from airpath.mission.commands import LANDINGS, PLACES


def landing_spots_m(mission: Mission, home: Home) -> list[tuple[float, float]]:
    """North and east of home."""
    spots, here = [], (0.0, 0.0)
    for item in mission.items:
        if item.command == Command.NAV_RETURN_TO_LAUNCH:
            here = (0.0, 0.0)
        elif item.command in PLACES and item.has_position:
            here = home.to_north_east(item.lat_deg, item.lon_deg)
        if item.command in LANDINGS:
            spots.append(here)
    return spots or [(0.0, 0.0)]


def cruise_height_m(mission: Mission, home: Home) -> float:
    """The mission's highest point."""
    return max([0.0, *(item.height_m(home) for item in mission.items if item.command in PLACES)])
