"""Moving a mission to another home."""

from dataclasses import replace
from math import hypot

from airpath.core.geo import Home
from airpath.mission.commands import Frame
from airpath.mission.located import LOCATED
from airpath.mission.model import Item, Mission


def carried_to(mission: Mission, home: Home) -> Mission:
    """A mission drawn far from `home` is carried there, so that any mission flies anywhere."""
    drawn = mission.home
    if drawn is None or hypot(*drawn.to_north_east(home.lat_deg, home.lon_deg)) < 20_000:
        return mission

    def place(lat_deg: float, lon_deg: float) -> tuple[float, float]:
        return home.to_lat_lon(*drawn.to_north_east(lat_deg, lon_deg))

    def carry(items: tuple[Item, ...]) -> tuple[Item, ...]:
        moved = []
        for item in items:
            if item.command in LOCATED and item.has_position:
                lat_deg, lon_deg = place(item.lat_deg, item.lon_deg)
                lift_m = home.alt_m - drawn.alt_m if item.datum == Frame.SEA_LEVEL else 0.0
                item = replace(item, lat_deg=lat_deg, lon_deg=lon_deg, alt_m=item.alt_m + lift_m)
            moved.append(item)
        return tuple(moved)

    notice = "home is over 20 km from the mission's own, so the mission is carried along with it"
    return replace(
        mission,
        items=carry(mission.items),
        home=home,
        fence=carry(mission.fence),
        rally=carry(mission.rally),
        notices=(*mission.notices, notice),
        survey_areas=tuple(tuple(place(*at) for at in area) for area in mission.survey_areas),
    )
