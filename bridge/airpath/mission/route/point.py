"""The aircraft as a point that moves through the mean wind, and the segments that it leaves."""

from cmath import rect
from collections.abc import Callable, Iterator
from functools import cache
from math import radians
from typing import Literal, NamedTuple, Protocol

from airpath.core.errors import InputError
from airpath.mission.cautions import Cautions
from airpath.mission.route.legs import Kind
from airpath.mission.rules import Rules
from airpath.mission.site import Site

STEP_S = 0.5

Forward = Literal["off", "steady", "full"]
Stage = Literal["ground", "rotors", "speeding up", "handing over", "wing"]


class Segment(NamedTuple):
    """A short spell of steady flight."""

    visit: int
    """Its step's place among the steps."""
    kind: Kind
    seconds: float
    start_m: complex
    end_m: complex
    start_height_m: float
    end_height_m: float
    eas_m_s: float
    """Level airspeed, on the rotors too."""
    rotor_effort: float = 0.0
    """1 where the lift rotors bear the aircraft, less as the wing takes over, and 0 when off."""
    forward: Forward = "off"
    """The forward motors: "steady" is what this speed, bank, climb and acceleration need."""
    bank_rad: float = 0.0
    speeding_m_s2: float = 0.0

    @property
    def climb_m_s(self) -> float:
        return (self.end_height_m - self.start_height_m) / self.seconds


Segments = Iterator[Segment]


class Abilities(Protocol):
    """What the route needs to know of the aircraft and the air."""

    def true_per_equivalent(self, height_m: float) -> float: ...

    def eas_m_s(self, ias_m_s: float) -> float:
        """Flown while this airspeed is asked for. Raises `InputError` if it cannot be."""

    def best_climb_m_s(self, eas_m_s: float, height_m: float) -> float: ...

    def glide_sink_m_s(self, eas_m_s: float) -> float: ...

    def alpha_rad(self, eas_m_s: float) -> float:
        """The angle of attack in level flight."""


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(value, high))


def ramp(value: float, start: float, end: float) -> float:
    """0 up to `start`, and 1 from `end` on."""
    return clamp((value - start) / (end - start), 0.0, 1.0) if end > start else float(value > start)


def unit(vector: complex, otherwise: complex = 1) -> complex:
    return vector / abs(vector) if vector else otherwise


class Point:
    def __init__(
        self,
        rules: Rules,
        site: Site,
        abilities: Abilities,
        wind_m_s: Callable[[float], complex],
    ) -> None:
        self.rules, self.site, self.abilities = rules, site, abilities
        self._wind_m_s = cache(wind_m_s)
        self.spot_m, self.height_m = 0j, site.ground_m(0j)
        self.velocity_m_s = 0j
        self.heading = rect(1, radians(site.home.heading_deg))
        self.eas_m_s = self.bank_rad = self.time_s = 0.0
        self.stage: Stage = "ground"
        self.visit, self.label = 0, ""
        self.kind: Kind = "take-off"
        self.cautions = Cautions()

    @property
    def clearance_m(self) -> float:
        return self.height_m - self.site.ground_m(self.spot_m)

    @property
    def wind_m_s(self) -> complex:
        return self._wind_m_s(round(max(self.clearance_m, 0.0)))

    @property
    def tas_ratio(self) -> float:
        return self.abilities.true_per_equivalent(self.height_m)

    def eas_near_cruise(self, ias_m_s: float) -> float:
        """A speed that is only passed through, taking the pitot's error as that of cruise."""
        cruise_m_s = self.rules.cruise_ias_m_s
        return ias_m_s * self.abilities.eas_m_s(cruise_m_s) / cruise_m_s

    def caution(self, topic: str, text: str) -> None:
        """A warning about the item in hand."""
        self.cautions.add(topic, self.label, text)

    def move(
        self,
        climb_m_s: float,
        rotor_effort: float = 0.0,
        forward: Forward = "off",
        speeding_m_s2: float = 0.0,
        seconds: float = STEP_S,
    ) -> Segment:
        start_m, start_height_m = self.spot_m, self.height_m
        self.spot_m += self.velocity_m_s * seconds
        self.height_m += climb_m_s * seconds
        self.time_s += seconds
        if self.clearance_m < -1e-6 and self.kind != "landing":
            raise InputError("it flies into the ground")
        return Segment(
            *(self.visit, self.kind, seconds, start_m, self.spot_m, start_height_m, self.height_m),
            *(abs(self.eas_m_s), rotor_effort, forward, self.bank_rad, speeding_m_s2),
        )
