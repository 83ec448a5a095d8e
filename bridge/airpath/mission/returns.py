"""What a return to launch does: where it goes, and whether it lands or rejoins the mission."""

from dataclasses import dataclass
from math import dist, inf

from airpath.mission.commands import PLACES, TOUCHDOWNS, Command
from airpath.mission.model import Item, Mission
from airpath.mission.rules import Rules
from airpath.mission.site import Site

Place = tuple[complex, float]
"""A spot and a height."""

# RTL_AUTOLAND and Q_RTL_MODE.
_HOME_THEN_SEQUENCE, _STRAIGHT_TO_SEQUENCE, _RETURN_PATH = 1, 2, 4
LANDS_ON_ARRIVAL, CIRCLES_THEN_LANDS, ALWAYS_QRTL = 1, 2, 3


@dataclass(frozen=True)
class Return:
    spot_m: complex
    height_m: float
    """Home or a rally point at the height of the return; or where it begins, if `at_once`."""
    lands: bool = False
    """On the rotors, at the spot."""
    joins: int = 0
    """The item at which it goes back into the mission, if it does."""
    at_once: bool = False
    is_rally: bool = False


def plan_return(mission: Mission, rules: Rules, site: Site, here: Place, home: Place) -> Return:
    autoland, mode = rules["RTL_AUTOLAND"], rules.vtol_return_mode
    if mode not in (CIRCLES_THEN_LANDS, ALWAYS_QRTL):
        if autoland == _STRAIGHT_TO_SEQUENCE and (seq := _nearest_sequence(mission, site, here)):
            return Return(*here, joins=seq, at_once=True)
        if autoland == _RETURN_PATH and (seq := _nearest_return_leg(mission, site, here)):
            return Return(*here, joins=seq, at_once=True)
    above_m = rules["RTL_ALTITUDE"]
    rally = _rally_point(mission, rules, site, here[0], home[0])
    end = rally or (home[0], here[1] if above_m < 0 else home[1] + above_m)
    seq = _nearest_sequence(mission, site, end) if autoland == _HOME_THEN_SEQUENCE else 0
    return Return(*end, lands=bool(mode), joins=0 if mode else seq, is_rally=bool(rally))


def _place(site: Site, item: Item) -> Place:
    spot_m = site.spot_m(item)
    return spot_m, site.height_m(item, spot_m)


def _xyz(place: Place) -> tuple[float, float, float]:
    return place[0].real, place[0].imag, place[1]


def _rally_point(
    mission: Mission, rules: Rules, site: Site, here_m: complex, home_m: complex
) -> Place | None:
    limit_m = 1000 * rules["RALLY_LIMIT_KM"] or inf
    if rules["RALLY_INCL_HOME"]:
        limit_m = min(limit_m, abs(home_m - here_m))
    places = (_place(site, point) for point in mission.rally)
    within = (place for place in places if abs(place[0] - here_m) <= limit_m)
    return min(within, key=lambda place: abs(place[0] - here_m), default=None)


def _nearest_sequence(mission: Mission, site: Site, here: Place) -> int:
    """A DO_LAND_START with no position of its own counts from the place that follows it."""
    found, following = [], None
    for seq, item in reversed(list(enumerate(mission.items, 1))):
        if item.command in PLACES:
            following = item
        elif item.command == Command.DO_LAND_START and (
            start := item if item.has_position else following
        ):
            found.append((dist(_xyz(_place(site, start)), _xyz(here)), seq))
    return min(found, default=(0.0, 0))[1]


def _nearest_return_leg(mission: Mission, site: Site, here: Place) -> int:
    """The item at the end of the nearest leg between a DO_RETURN_PATH_START and its landing."""
    found, on_path, last = [], False, None
    for seq, item in enumerate(mission.items, 1):
        if item.command == Command.DO_RETURN_PATH_START:
            on_path, last = True, None
        marks = item.command in (Command.DO_RETURN_PATH_START, Command.DO_LAND_START)
        if on_path and item.has_position and (marks or item.command in PLACES):
            place = _place(site, item)
            found.append((_distance_to_leg_m(here, last or place, place), seq))
            last = place
        if item.command in TOUCHDOWNS or item.command == Command.DO_LAND_START:
            on_path = False
    return min(found, default=(0.0, 0))[1]


def _distance_to_leg_m(place: Place, start: Place, end: Place) -> float:
    columns = list(zip(_xyz(place), _xyz(start), _xyz(end), strict=True))
    along = sum((p - a) * (b - a) for p, a, b in columns) / (dist(_xyz(start), _xyz(end)) ** 2 or 1)
    share = min(max(along, 0.0), 1.0)
    return dist(_xyz(place), [a + share * (b - a) for _, a, b in columns])
