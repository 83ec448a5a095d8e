"""What an aircraft can do, and the power that each segment of a route takes, all from trim.

Trim is solved at the corners of a grid as a route comes to need them, and interpolated.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import product
from math import atan, floor, prod, sin, sqrt, tan

from airpath.aircraft import Model
from airpath.core.steady import Cruise, Hover
from airpath.core.units import GRAVITY_M_S2
from airpath.mission.route import Segment
from airpath.mission.rules import Rules
from airpath.mission.site import Site
from airpath.predict import trim

_LAYER_M, _CEILING_M = 100.0, 11_000.0
# The grid's steps. Halving them all moves a mission's energy by under 1 %.
_SPEED_SHARE, _CLIMB_M_S, _TURN_LOAD, _HEADWIND_M_S = 0.08, 0.5, 0.5, 1.25
_HALVINGS = 6


class Pricing:
    def __init__(self, model: Model, airspeed_gain: float, rules: Rules, site: Site) -> None:
        self._model, self._gain, self._rules, self._site = model, airspeed_gain, rules, site
        self._loads_w = model.steady_loads_w()
        self._batteries = model.battery_for(hovering=True), model.battery_for(hovering=False)
        self._most_throttle = rules["THR_MAX"] / 100
        self.stall_eas_m_s = trim.stall(model).eas_m_s if model.has_wing else 0.0
        self.eas_m_s = cache(self._eas_m_s)
        self._density, self._best = cache(self._density_in), cache(self._best_climb)
        self._glide, self._wing = cache(self._glide_sink_m_s), cache(self._on_wing_w)
        self._rotors, self._alpha = cache(self._on_rotors_w), cache(self._alpha_rad)

    def true_per_equivalent(self, height_m: float) -> float:
        return 1 / sqrt(self._density(_layer(height_m)))

    def best_climb_m_s(self, eas_m_s: float, height_m: float) -> float:
        return self._best(2 * round(self._speeds(eas_m_s) / 2), _layer(height_m))[0]

    def glide_sink_m_s(self, eas_m_s: float) -> float:
        return _between(self._glide, self._speeds(eas_m_s))

    def alpha_rad(self, eas_m_s: float) -> float:
        return _between(self._alpha, self._speeds(eas_m_s))

    def powers_w(self, segment: Segment) -> list[float]:
        """From each battery, when it is full. Raises `NoTrim` if the aircraft cannot hover."""
        height_m = (segment.start_height_m + segment.end_height_m) / 2
        layer, climb_m_s = _layer(height_m), segment.climb_m_s
        # Each steady state's power holds its battery's steady load, which is paid only once.
        loads_w, (lift, forward) = self._loads_w, self._batteries
        powers_w = list(loads_w)
        if segment.rotor_effort:
            # Beside the forward motors or the wing, the effort allows for the airspeed.
            alone = segment.rotor_effort == 1 and segment.forward == "off"
            flow = (climb_m_s / _CLIMB_M_S, segment.eas_m_s / _HEADWIND_M_S) if alone else (0, 0)
            rotors_w = _between(self._rotors, *flow, layer) - loads_w[lift]
            powers_w[lift] += segment.rotor_effort * rotors_w
        if segment.forward == "full":
            powers_w[forward] += self._best(0, layer)[1] - loads_w[forward]
        elif segment.forward == "steady":
            # Gathering speed costs what the climb to the same energy would.
            tas_m_s = segment.eas_m_s * self.true_per_equivalent(height_m)
            climb_m_s += tas_m_s * segment.speeding_m_s2 / GRAVITY_M_S2
            turn = tan(segment.bank_rad) ** 2 / _TURN_LOAD
            speeds = self._speeds(segment.eas_m_s)
            wing_w = _between(self._wing, speeds, climb_m_s / _CLIMB_M_S, turn, layer)
            powers_w[forward] += wing_w - loads_w[forward]
        return powers_w

    def check(self, hovering: bool, height_m: float, charge: float) -> None:
        """Raises `NoTrim` if, on this charge, it could no longer hover or cruise."""
        density = self._density(_layer(height_m))
        if hovering:
            trim.hover(self._model, density, charge)
        else:
            trim.cruise(self._model, self._cruise_m_s, density, charge)

    @property
    def _cruise_m_s(self) -> float:
        return self.eas_m_s(self._rules.cruise_ias_m_s)

    def _speeds(self, eas_m_s: float) -> float:
        """Grid steps from cruise."""
        return (eas_m_s / self._cruise_m_s - 1) / _SPEED_SHARE

    def _speed_m_s(self, speeds: int) -> float:
        return max(self._cruise_m_s * (1 + speeds * _SPEED_SHARE), 1.05 * self.stall_eas_m_s)

    def _density_in(self, layer: int) -> float:
        altitude_m = self._site.home.alt_m + (layer + 0.5) * _LAYER_M
        return self._model.day.density_ratio(min(altitude_m, _CEILING_M))

    def _eas_m_s(self, ias_m_s: float) -> float:
        model, density = self._model, self._density(0)
        if not model.has_wing:
            return ias_m_s
        if self._rules.uses_airspeed or not model.propulsors:
            eas_m_s = trim.eas_for_indicated(model, ias_m_s, self._gain)
            trim.cruise(model, eas_m_s, density)
            return eas_m_s
        # With no sensor, level flight is at TRIM_THROTTLE whatever speed is asked for.
        throttle = self._rules["TRIM_THROTTLE"] / 100
        slow_m_s = 1.15 * self.stall_eas_m_s
        return _most(
            lambda eas_m_s: trim.cruise(model, eas_m_s, density), throttle, slow_m_s, 3 * slow_m_s
        )[0]

    def _best_climb(self, speeds: int, layer: int) -> tuple[float, float]:
        """The climb rate at `THR_MAX`, and its power."""
        eas_m_s, density = self._speed_m_s(speeds), self._density(layer)

        if not self._model.propulsors and (tow := self._model.launch):
            return tow.speed_m_s * sin(tow.pitch_rad), sum(self._loads_w)

        def climbing(climb_m_s: float) -> Cruise:
            return trim.cruise(self._model, eas_m_s, density, climb_m_s=climb_m_s)

        with suppress(trim.NoTrim):
            climb_m_s, steady = _most(climbing, self._most_throttle, 0.0, 0.9 * eas_m_s)
            return climb_m_s, _power_w(steady)
        return (0.0, self._best(0, layer)[1]) if speeds else (0.0, _power_w(climbing(0.0)))

    def _glide_sink_m_s(self, speeds: int) -> float:
        eas_m_s = self._speed_m_s(speeds)
        try:
            return eas_m_s * trim.balance(self._model, eas_m_s).thrust_n / self._model.weight_n
        except trim.NoTrim:
            if not speeds:
                raise
            return self._glide(speeds - (1 if speeds > 0 else -1))

    def _alpha_rad(self, speeds: int) -> float:
        try:
            return trim.balance(self._model, self._speed_m_s(speeds)).alpha_rad
        except trim.NoTrim:
            return self._alpha(speeds - (1 if speeds > 0 else -1)) if speeds else 0.0

    def _on_wing_w(self, speeds: int, climbs: int, turn: int, layer: int) -> float:
        """A corner that would stall takes its neighbour's; one short of thrust, full power."""
        bank_rad, climb_m_s = atan(sqrt(turn * _TURN_LOAD)), climbs * _CLIMB_M_S
        eas_m_s, density = self._speed_m_s(speeds), self._density(layer)
        with suppress(trim.NoTrim):
            return _power_w(
                trim.cruise(self._model, eas_m_s, density, climb_m_s=climb_m_s, bank_rad=bank_rad)
            )
        try:
            trim.balance(self._model, eas_m_s, climb_m_s=climb_m_s, bank_rad=bank_rad)
        except trim.NoTrim:
            if turn:
                return self._wing(speeds, climbs, turn - 1, layer)
            if speeds < 0:
                return self._wing(speeds + 1, climbs, turn, layer)
        return self._best(0, layer)[1]

    def _on_rotors_w(self, climbs: int, headwinds: int, layer: int) -> float:
        try:
            steady = trim.hover(
                self._model,
                self._density(layer),
                climb_m_s=climbs * _CLIMB_M_S,
                airspeed_m_s=headwinds * _HEADWIND_M_S,
            )
        except trim.NoTrim:
            if headwinds:
                return self._rotors(climbs, headwinds - 1, layer)
            if not climbs:
                raise
            return self._rotors(climbs - (1 if climbs > 0 else -1), 0, layer)
        return _power_w(steady)


def _layer(height_m: float) -> int:
    return max(floor(height_m / _LAYER_M), 0)


def _power_w(steady: Hover | Cruise) -> float:
    return (steady.voltage_v or 0.0) * (steady.current_a or 0.0)


def _between(corner: Callable[..., float], *place: float) -> float:
    """Linear between whole numbers, in each direction. A corner with next to no say is skipped."""
    sides = []
    for value in place:
        below = floor(value + 0.01)
        above = value - below
        sides.append([(below, 1.0)] if above < 0.01 else [(below, 1 - above), (below + 1, above)])
    return sum(
        prod(weight for _, weight in picks) * corner(*(index for index, _ in picks))
        for picks in product(*sides)
    )


def _most(
    steady: Callable[[float], Cruise], throttle: float, low: float, high: float
) -> tuple[float, Cruise]:
    """The largest value from `low` to `high` that can be flown on `throttle`, by halving."""
    best = steady(low)
    for _ in range(_HALVINGS):
        middle, flown = (low + high) / 2, None
        with suppress(trim.NoTrim):
            flown = steady(middle)
        if flown and (flown.throttle or 0.0) <= throttle:
            low, best = middle, flown
        else:
            high = middle
    return low, best
