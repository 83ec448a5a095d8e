"""Made-up flights, told to the judge in the words that ArduPilot uses."""

from airpath.core.geo import Home
from airpath.flight.judge import Judge
from airpath.flight.tick import Tick
from airpath.flight.vehicles import Quadplane
from airpath.mission import Command, Frame, Item, Mission
from airpath.mission.rules import Rules
from airpath.mission.site import Site

HOME = Home(47.0, 8.0, 400.0)
STEP_S = 0.25


def item(name, spot_m=None, height_m=0, *params):
    lat_deg, lon_deg = (0, 0) if spot_m is None else HOME.to_lat_lon(spot_m.real, spot_m.imag)
    return Item(Command[name], Frame.HOME, (*params, 0, 0, 0, 0)[:4], lat_deg, lon_deg, height_m)


def mission(*items, rally=()):
    return Mission(items, HOME, rally=rally)


class MadeUp:
    def __init__(self, mission, leeway_m=0.0, version=(4, 6), **params):
        rules = Rules({"WP_RADIUS": 40, **params}, version=version)
        self.judge = Judge(mission, rules, Site(HOME), Quadplane(), leeway_m)
        self.now = Tick(mode="FBWA")

    def tick(self, *texts, **changes):
        self.now = self.now._replace(time_s=self.now.time_s + STEP_S, texts=texts, **changes)
        self.judge.add(self.now)
        return self

    def begin(self, seq, *texts, **changes):
        return self.tick(f"Mission: {seq} WP", *texts, item=seq, **changes)

    def take_off(self, height_m=30):
        return self.begin(1, mode="AUTO").tick("Throttle armed", armed=True).climb(height_m)

    def climb(self, height_m):
        while (left_m := height_m - self.now.height_agl_m) or self.now.airborne != (height_m > 0):
            now_m = self.now.height_agl_m + max(-0.5, min(0.5, left_m))
            self.tick(height_agl_m=now_m, airborne=now_m > 0)
        return self

    def fly_to(self, spot_m):
        while left_m := spot_m - self.now.spot_m:
            step_m = left_m * min(1, 20 * STEP_S / abs(left_m))
            there_m = spot_m if step_m == left_m else self.now.spot_m + step_m
            self.tick(spot_m=there_m, ground_speed_m_s=20)
        return self.tick(ground_speed_m_s=0)

    def fly_legs(self, *legs):
        for seq, spot_m in legs:
            self.begin(seq).fly_to(spot_m)
        return self

    def land(self):
        return self.climb(0).tick("Land complete", "Throttle disarmed", armed=False)

    def wait(self, most_s):
        """Stay put until the judge gives an ending. Gives how long that took, or None."""
        began_s = self.now.time_s
        while not self.judge.ending():
            if self.tick().now.time_s > began_s + most_s:
                return None
        return self.now.time_s - began_s

    @property
    def verdict(self):
        ending = self.judge.ending()
        return ending and (ending.outcome, list(ending.skipped))

    def stop(self):
        ending = self.judge.stopped("script", "cruise")
        return ending.outcome, list(ending.skipped)
