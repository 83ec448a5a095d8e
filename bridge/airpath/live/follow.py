"""What a ground station changes behind Airpath's back: the wind and the mission."""

from dataclasses import replace
from math import isfinite

from airpath.ardupilot.station import Message, mavlink
from airpath.flight.route import landing_spots_m
from airpath.flight.script import Script
from airpath.mission import Item
from airpath.mission.located import LOCATED
from airpath.wind.scales import MAX_SPEED_M_S

SPEED, DIRECTION = "SIM_WIND_SPD", "SIM_WIND_DIR"


class WindFollower:
    """ArduPilot ignores its wind parameters on the JSON link, so the bridge acts on them."""

    def __init__(self, flight: Script) -> None:
        self._flight = flight
        wind, users_own = flight.loop.wind, flight.loop.setup.params.keys() & {SPEED, DIRECTION}
        blowing = {SPEED: wind.speed_m_s, DIRECTION: wind.from_deg % 360}
        for name, value in blowing.items():
            # So that the station shows this wind, and changing its speed keeps its direction.
            if wind.speed_m_s and name not in users_own:
                flight.set_param(name, value)
        # The user's own parameters have the last word, as they do with native physics.
        self._followed = (blowing[SPEED], blowing[DIRECTION]) if users_own else self._wanted()

    def _wanted(self) -> tuple[float, float]:
        params = self._flight.station.params
        return params[SPEED], params[DIRECTION]

    def follow(self) -> None:
        flight, wanted = self._flight, self._wanted()
        if wanted == self._followed:
            return
        speed_m_s, from_deg = wanted
        if 0 <= speed_m_s <= MAX_SPEED_M_S and isfinite(from_deg):
            self._followed = wanted
            flight.set_wind({"speed_m_s": speed_m_s, "from_deg": from_deg % 360, "changes": []})
            flight.loop.say(f"Airpath: wind {speed_m_s:.1f} m/s from {from_deg % 360:.0f}")
            return
        flight.loop.say(f"Airpath: {SPEED} is 0 to {MAX_SPEED_M_S:g} m/s; the wind is unchanged")
        for name, value in zip((SPEED, DIRECTION), self._followed, strict=True):
            flight.set_param(name, value)


class MissionFollower:
    """Overhears a station's upload, so that the report draws the route that ArduPilot holds."""

    def __init__(self, flight: Script) -> None:
        self._loop = flight.loop
        self._count = 0
        self._items: dict[int, Item] = {}

    def overhear(self, message: Message) -> None:
        """Any message, from either side."""
        if getattr(message, "mission_type", None) != mavlink.MAV_MISSION_TYPE_MISSION:
            return
        kind = message.get_type()
        if kind == "MISSION_COUNT":
            self._count, self._items = message.count, {}
        elif kind in ("MISSION_ITEM", "MISSION_ITEM_INT") and message.seq < self._count:
            scale = 1e7 if kind == "MISSION_ITEM_INT" and message.command in LOCATED else 1
            params = (message.param1, message.param2, message.param3, message.param4)
            place = (message.x / scale, message.y / scale, message.z)
            self._items[message.seq] = Item(message.command, message.frame, params, *place)
        elif kind == "MISSION_ACK" and message.type == mavlink.MAV_MISSION_ACCEPTED:
            if self._count and len(self._items) == self._count:
                self._adopt(tuple(self._items[seq] for seq in range(1, self._count)))
            self._count = 0

    def _adopt(self, items: tuple[Item, ...]) -> None:
        loop = self._loop
        loop.setup = replace(loop.setup, mission=replace(loop.setup.mission, items=items))
        loop.recorder.landing_spots_m = landing_spots_m(loop.setup.mission, loop.setup.home)
