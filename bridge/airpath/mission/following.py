"""When ArduPilot Plane follows the terrain, and how far ahead of a hill it climbs."""

from math import ceil

import numpy as np

from airpath.mission.commands import LOITERS, WAYPOINTS, Frame
from airpath.mission.order import Step
from airpath.mission.returns import ALWAYS_QRTL
from airpath.mission.rules import Rules
from airpath.mission.site import Site

# Bits of TERRAIN_FOLLOW.
_EVERY_MODE, _RTL, _QRTL = 0, 4, 9
_MOST_LOOKAHEAD_M = 1000.0


def returns_over_terrain(rules: Rules) -> bool:
    mode = _QRTL if rules.vtol_return_mode == ALWAYS_QRTL else _RTL
    return rules.bit("TERRAIN_FOLLOW", _EVERY_MODE) or rules.bit("TERRAIN_FOLLOW", mode)


def follows_terrain(step: Step, rules: Rules, site: Site) -> bool:
    """In AUTO the item's own frame decides, whatever TERRAIN_FOLLOW says."""
    if not site.terrain:
        return False
    if step.way_back:
        return returns_over_terrain(rules)
    return step.item.command in WAYPOINTS | LOITERS and step.item.datum == Frame.TERRAIN


def followed_ground_m(
    site: Site, rules: Rules, spot_m: complex, to_m: complex, ground_speed_m_s: float
) -> float:
    """The ground here, raised to where half of `TECS_CLMB_MAX` would still clear what is ahead."""
    here_m, away_m = site.ground_m(spot_m), abs(to_m - spot_m)
    spacing_m = max(rules["TERRAIN_SPACING"], 1.0)
    count = ceil(min(away_m, rules["TERRAIN_LOOKAHD"]) / spacing_m)
    if not site.terrain or count < 1 or ground_speed_m_s < 1:
        return here_m
    ahead_m = spacing_m * np.arange(1, count + 1)
    spots_m = spot_m + (to_m - spot_m) / away_m * ahead_m
    climbed_m = ahead_m * rules["TECS_CLMB_MAX"] / (2 * ground_speed_m_s)
    needed_m = site.terrain.heights_m(spots_m.real, spots_m.imag) - climbed_m
    return min(float(np.fmax.reduce(needed_m, initial=here_m)), here_m + _MOST_LOOKAHEAD_M)
