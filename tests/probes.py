"""One part of the core's `forces` at a time, in the terms that the reference figures use."""

import numpy as np

from airpath.physics.forces import Inputs, State, forces
from airpath.predict.hover import on_rotors
from airpath.predict.trim import forward_duties

ZERO = (0, 0, 0)


def aero_loads(model, density, velocity, rates=ZERO, deflections_rad=(), half_gusts=(ZERO, ZERO)):
    gusts = np.ravel([*half_gusts, *[ZERO] * len(model.propulsors)])
    inputs = Inputs(deflections_rad if len(deflections_rad) else 0)
    found = forces(model, State(velocity, rates, density / 1.225, gusts), inputs)
    return found.wing_force_n, found.wing_moment_n_m


def thrust_and_current(model, volts, speed_m_s):
    """Of one forward motor at sea level, flat out on that voltage."""
    found = forces(
        model, State((speed_m_s, 0, 0)), Inputs(None, forward_duties(model, 1), bus_v=volts)
    )
    return float(found.thrusts_n[-1]), float(found.currents_a[-1])


def pitot_m_s(model, velocity, disc_thrust_n=0.0):
    """At sea level, with the lift rotors at that mean thrust."""
    duties = np.linspace(0, 1, 2001)[:, None]
    found = on_rotors(model, duties, State(velocity), bus_v=max(model.battery.resting_v.y))
    thrusts_n = found.thrusts_n.mean(axis=1)
    first = np.flatnonzero(thrusts_n <= 0)[-1]
    pulling_n = np.maximum(thrusts_n[first:], 0)
    return float(np.interp(disc_thrust_n, pulling_n, found.pitot_m_s[first:]))
