"""What a flight needs to know of its mission's route."""

from dataclasses import replace
from math import hypot

from airpath.core.geo import Home
from airpath.mission import Command, Frame, Item, Mission
from airpath.mission.commands import LANDINGS, PLACES, TAKEOFFS
from airpath.mission.located import LOCATED


def last_landings(mission: Mission) -> list[int]:
    """The landings that end the flight, because no take-off is next."""

    def takes_off_again(seq: int) -> bool:
        places = (item for item in mission.items[seq:] if item.command in PLACES)
        following = next(places, None)
        return following is not None and following.command in TAKEOFFS

    return [seq for seq in mission.landings() if not takes_off_again(seq)]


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


def carried_to(mission: Mission, home: Home) -> Mission:
    """A mission drawn far from `home` is carried there, so that any mission flies anywhere."""
    drawn = mission.home
    if drawn is None or hypot(*drawn.to_north_east(home.lat_deg, home.lon_deg)) < 20_000:
        return mission

    def carry(items: tuple[Item, ...]) -> tuple[Item, ...]:
        moved = []
        for item in items:
            if item.command in LOCATED and item.has_position:
                lat_deg, lon_deg = home.to_lat_lon(*drawn.to_north_east(item.lat_deg, item.lon_deg))
                lift_m = home.alt_m - drawn.alt_m if item.datum == Frame.SEA_LEVEL else 0.0
                item = replace(item, lat_deg=lat_deg, lon_deg=lon_deg, alt_m=item.alt_m + lift_m)
            moved.append(item)
        return tuple(moved)

    notice = "home is over 20 km from the mission's own, so the mission is carried along with it"
    return Mission(
        carry(mission.items),
        home,
        carry(mission.fence),
        carry(mission.rally),
        (*mission.notices, notice),
    )
