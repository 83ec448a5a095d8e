"""A propeller in any flow, from its curves in axial flow.

A blade feels only the flow through its disc. Momentum theory, in Glauert's form for edgewise flow,
gives that flow, and so the point of the axial curves at which the blade works. In the vortex-ring
state measurements take momentum theory's place. docs/validation.md has the evidence.
Left out: hub moments, flapping, the ring's buffeting, and the wake's lag.

Speeds are over n D, as an advance ratio is, unless they are said to be over the hover's induced
velocity.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from math import pi

import numpy as np
from numpy.typing import ArrayLike

from airpath.aircraft.propeller import Array, Propeller, coefficient
from airpath.aircraft.tables import Grid

_AXIAL_STEPS, _EDGEWISE_STEPS = 80, 16
# In vertical descent: climb speed and the flow through the disc, over the hover's induced velocity.
# From -0.2 to -1.5 it is Johnson's model (NASA TP-2005-213477), whose flow rises as it sinks.
# Beyond, it is fitted to half of Castles and Gray's runs (NACA TN 2474).
_RING = (
    (-3.5, -3.2),
    (-2.4, -1.4),
    (-2.0, -0.6),
    (-1.75, -0.1),
    (-1.5, 1.25),
    (-1.25, 1.19),
    (-0.7, 0.91),
    (-0.45, 0.85),
    (-0.2, 0.905),
    (0.0, 1.0),
)
_RING_CLEARED = 0.95
"""The edgewise speed, over the induced velocity, that blows the ring away."""
# In a descent this share of the sink rate counts as edgewise, so that there is only one solution.
_MIXING = 0.4
_INDUCED_POWER = 1.15
_STALLED_CT = 1.6
"""The most that less inflow can multiply the static Ct by."""
# Stalled blades are flat plates, whose Ct and Cp are these times J^2, the second for a unit pitch.
_PLATE_CT, _PLATE_CP = 0.04, 0.03


@dataclass(frozen=True, slots=True)
class FlowMap:
    """Ct and Cp over their static values, and over 1 + J^2 so that they stay finite.

    They stand against 1 + J / (1 + |J|), and E / (1 + E) for the edgewise advance ratio E.
    """

    thrust: Grid
    torque: Grid


def induced_velocity(climb: ArrayLike, edgewise: ArrayLike = 0.0) -> Array:
    """All three speeds are over the hover's induced velocity at the same thrust."""
    climb, edgewise = np.broadcast_arrays(np.asarray(climb, float), np.asarray(edgewise, float))
    return _smooth_induced(climb, edgewise) + _ring_induced(climb, edgewise)


def _momentum(induced: Array, axial: Array, edgewise: Array) -> Array:
    """The square of the hover's induced velocity, at the thrust that induces this one."""
    mixed = _MIXING * np.minimum(axial, 0)
    found: Array = induced * np.sqrt((axial + induced) ** 2 + edgewise**2 + mixed**2)
    return found


def _smooth_induced(climb: Array, edgewise: Array) -> Array:
    return _bisect(
        lambda induced: _momentum(induced, climb, edgewise) > 1, 0 * climb, 0 * climb + 3
    )


@cache
def _ring_table() -> tuple[Array, Array]:
    knots, flows = np.transpose(_RING)
    climbs = np.linspace(knots[0], 0, 71)
    extra = np.interp(climbs, knots, flows) - climbs - _smooth_induced(climbs, 0 * climbs)
    extra[[0, -1]] = 0
    return climbs, extra


def _ring_induced(climb: Array, edgewise: Array) -> Array:
    """What the ring adds to the induced velocity."""
    left = np.maximum(1 - (edgewise / _RING_CLEARED) ** 2, 0)
    return np.asarray(left * np.interp(climb, *_ring_table()))


def _bisect(is_past: Callable[[Array], ArrayLike], low: Array, high: Array) -> Array:
    for _ in range(28):
        middle = (low + high) / 2
        past = is_past(middle)
        low, high = np.where(past, low, middle), np.where(past, middle, high)
    return (low + high) / 2


class _Blade:
    """The axial curves and their through-flow, carried on to the lesser flows of a negative J."""

    def __init__(self, propeller: Propeller) -> None:
        self._propeller = propeller
        self.static_ct, self.static_cp = propeller.ct[0], propeller.cp[0]
        self._hover = float(np.sqrt(2 * self.static_ct / pi))
        early_ct, early_flow = map(float, self._axial(np.array(propeller.max_advance_ratio / 4)))
        # A blade that is stalled in a hover gains nothing from less inflow.
        self._slope = min((early_ct - self.static_ct) / max(early_flow - self._hover, 0.01), 0)
        self.induced_power = min(_INDUCED_POWER, self.static_cp / (self._hover * self.static_ct))
        self.profile_cp = self.static_cp - self.induced_power * self._hover * self.static_ct
        self.no_flow_ct = float(self.thrust_and_flow(np.array(-self._hover))[0])

    def _curve(self, terms: tuple[float, ...], advance: Array, plate: float) -> Array:
        """Far into windmilling it is a stalled plate's."""
        limit = self._propeller.max_advance_ratio
        found = coefficient(terms, np.minimum(advance, 3 * limit), limit)
        stalled = np.minimum(found, found * (advance / (3 * limit)) ** 2)
        return np.maximum(np.where(advance > 3 * limit, stalled, found), -plate * advance**2)

    def _axial(self, advance: Array) -> tuple[Array, Array]:
        ct = self._curve(self._propeller.ct, advance, _PLATE_CT)
        return ct, advance / 2 + np.sqrt(advance**2 / 4 + 2 * ct / pi)

    def thrust_and_flow(self, advance: Array) -> tuple[Array, Array]:
        ct, flow = self._axial(np.maximum(advance, 0))
        less = np.minimum(advance, 0)
        gain = np.minimum(self._slope * less, (_STALLED_CT - 1) * self.static_ct)
        return ct + gain, flow + less

    def cp(self, advance: Array) -> Array:
        ct, flow = self.thrust_and_flow(advance)
        plate = _PLATE_CP * self._propeller.max_advance_ratio
        axial = self._curve(self._propeller.cp, np.maximum(advance, 0), plate)
        # A windmill takes no more from the air than its drag puts in.
        least = advance * np.minimum(ct, 0)
        less = self.profile_cp + self.induced_power * ct * np.maximum(flow, 0)
        return np.where(advance > 0, np.maximum(axial, least), less)


@lru_cache(maxsize=16)
def flow_map(propeller: Propeller) -> FlowMap:
    blade = _Blade(propeller)
    across = np.linspace(-1, 1, _AXIAL_STEPS + 1).clip(-0.999, 0.999)[:, None]
    along = np.linspace(0, 1, _EDGEWISE_STEPS + 1).clip(0, 0.999)[None, :]
    axial, edgewise = np.broadcast_arrays(across / (1 - abs(across)), along / (1 - along))
    # The advancing blade gains more than the retreating one loses: 3/2 mu^2, held as it stalls.
    mu2 = edgewise**2 / (pi**2 + edgewise**2)
    edgewise_ct = 1.5 * mu2 * blade.no_flow_ct

    def too_much_flow(advance: Array) -> ArrayLike:
        ct, flow = blade.thrust_and_flow(advance)
        hover2 = 2 * (ct + edgewise_ct) / pi
        hover = np.sqrt(np.maximum(hover2, 1e-12))
        induced = flow - axial - hover * _ring_induced(axial / hover, edgewise / hover)
        return np.asarray(_momentum(induced, axial, edgewise) > hover2)

    advance = _bisect(too_much_flow, axial - 2, np.maximum(axial, 0) + 2)
    ct, flow = blade.thrust_and_flow(advance)
    ct = ct + edgewise_ct + _PLATE_CT * np.minimum(flow, 0) ** 2
    cp = blade.cp(advance) + mu2 * blade.profile_cp
    cp += blade.induced_power * edgewise_ct * np.clip(flow, 0, propeller.max_advance_ratio)

    def grid(shares: Array) -> Grid:
        rows = np.round(shares / (1 + axial**2), 6).tolist()
        return Grid(2 / _AXIAL_STEPS, 1 / _EDGEWISE_STEPS, tuple(map(tuple, rows)))

    return FlowMap(grid(ct / blade.static_ct), grid(cp / blade.static_cp))
