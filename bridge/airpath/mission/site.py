"""Where a mission is flown: its items as metres from home, and the ground under them.

A spot is a complex number, north real and east imaginary, so its phase is its bearing.
Every height is above home.
"""

from dataclasses import dataclass

from airpath.core.geo import Home
from airpath.mission.carry import carried_to
from airpath.mission.commands import Frame
from airpath.mission.model import Item, Mission
from airpath.terrain import Ground


@dataclass(frozen=True)
class Site:
    home: Home
    terrain: Ground | None = None
    """Without one the ground is level."""

    def ground_m(self, spot_m: complex) -> float:
        return self.terrain.height_m(spot_m) if self.terrain else 0.0

    def adapt(self, mission: Mission) -> Mission:
        """The mission as it is flown here."""
        mission = carried_to(mission, self.home)
        return mission if self.terrain else mission.over_flat_ground()

    def spot_m(self, item: Item, otherwise_m: complex = 0j) -> complex:
        return self.stored_spot_m(item) if item.has_position else otherwise_m

    def stored_spot_m(self, item: Item) -> complex:
        """As ArduPilot reads an item that it is not yet flying: 0, 0 is a place like any other."""
        return complex(*self.home.to_north_east(item.lat_deg, item.lon_deg))

    def height_m(self, item: Item, spot_m: complex, home_height_m: float = 0.0) -> float:
        """An item's altitude over `spot_m`. DO_SET_HOME may have moved home to `home_height_m`."""
        if item.datum == Frame.TERRAIN:
            return self.ground_m(spot_m) + item.alt_m
        if item.datum == Frame.HOME:
            return home_height_m + item.alt_m
        return item.alt_m - self.home.alt_m
