"""The core's forces outside a flight. Trim, modes and calibration all come here.

Every value may have leading axes, which make a batch and broadcast against each other. A value
that is left out is zero, apart from those noted.
"""

import weakref
from typing import NamedTuple

from numpy.typing import ArrayLike

from airpath.aircraft.model import Model
from airpath.core.library import Array, Call, CoreObject
from airpath.physics.keys import model_keys


class State(NamedTuple):
    """The air as the airframe meets it, in body axes."""

    air_m_s: ArrayLike | None = None
    rates_rad_s: ArrayLike | None = None
    density_ratio: ArrayLike = 1.0
    gusts_m_s: ArrayLike | None = None
    """x, y and z at each of `Model.gust_points_m` in turn, minus the CG's."""
    height_agl_m: ArrayLike | None = None
    """The CG's, above ground that lies along the body's z axis. Left out, it is far away."""


class Inputs(NamedTuple):
    """The last axis follows the model's list of surfaces, propulsors or batteries."""

    surfaces_rad: ArrayLike | None = None
    duties: ArrayLike | None = None
    charge: ArrayLike = 1.0
    bus_v: ArrayLike | None = None
    """Left out or NaN, each battery sags from its charge under what it drives, as far as it ever
    would at its starting temperature."""
    tilts_rad: ArrayLike | None = None
    """Follows `Model.tilts`. Zero is the hover."""


class Forces(NamedTuple):
    """In body axes, about the CG, without gravity or the ground."""

    force_n: Array
    moment_n_m: Array
    wing_force_n: Array
    """The part of the sum that the airframe makes without its propulsors."""
    wing_moment_n_m: Array
    thrusts_n: Array
    currents_a: Array
    """What each propulsor draws from its battery."""
    bus_v: Array
    battery_currents_a: Array
    pitot_m_s: Array
    """The sensor's equivalent airspeed, before `ARSPD_RATIO`."""
    revs_s: Array
    """Each propulsor's shaft speed."""

    @property
    def power_w(self) -> Array:
        power_w: Array = (self.bus_v * self.battery_currents_a).sum(axis=-1)
        return power_w


def forces(model: Model, state: State, inputs: Inputs | None = None) -> Forces:
    """With every servo and motor settled."""
    given = state._asdict() | (inputs._asdict() if inputs else {})
    return Forces(**_call(model)(**given))


# By identity: hashing a model's tables would take longer than its forces.
_LOADED: dict[int, Call] = {}


def _call(model: Model) -> Call:
    if id(model) not in _LOADED:
        _LOADED[id(model)] = CoreObject("steady", model_keys(model)).call("forces")
        weakref.finalize(model, _LOADED.pop, id(model))
    return _LOADED[id(model)]
