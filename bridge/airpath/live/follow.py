"""Following the wind that a ground station sets."""

from math import isfinite

from airpath.flight.fly import Flight
from airpath.wind.scales import MAX_SPEED_M_S

SPEED, DIRECTION = "SIM_WIND_SPD", "SIM_WIND_DIR"


class WindFollower:
    """ArduPilot ignores its wind parameters on the JSON link, so the bridge acts on them."""

    def __init__(self, flight: Flight) -> None:
        self._flight = flight
        wind = flight.loop.changes.wind
        if wind.speed_m_s:
            # So that the station shows this wind, and changing its speed keeps its direction.
            flight.set_param(SPEED, wind.speed_m_s)
            flight.set_param(DIRECTION, wind.from_deg % 360)
        self._followed = self._wanted()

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
