"""How long a battery lasts."""

import numpy as np

from airpath.aircraft.model import Model
from airpath.aircraft.spec import AircraftSpec
from airpath.core.steady import Cruise, Hover
from airpath.physics.discharge import drain

# Endurance ends here, a common failsafe setting.
_CUTOFF_V_PER_CELL = 3.3
_STEPS = 2000


def usual_cutoff_v(spec: AircraftSpec) -> float:
    """Of `[battery]`. `cutoff_of` gives a forward battery's from it."""
    return _CUTOFF_V_PER_CELL * spec.battery.cells


def cutoff_of(model: Model, battery: int, cutoff_v: float) -> float:
    """The same share of a full battery's voltage as `cutoff_v` is of the lift battery's."""
    full_v = [max(one.resting_v.y) for one in model.batteries]
    return cutoff_v * full_v[battery] / full_v[model.battery_for(hovering=True)]


def cruise_cutoff_v(model: Model, cutoff_v: float) -> float:
    return cutoff_of(model, model.battery_for(hovering=False), cutoff_v)


def lasts_s(model: Model, state: Hover | Cruise, charge: float, cutoff_v: float) -> float:
    """The endurance that every command shows: at this state's power, down to a loaded voltage."""
    powers_w = model.steady_loads_w()
    driving = model.battery_for(isinstance(state, Hover))
    powers_w[driving] = (state.current_a or 0.0) * (state.voltage_v or 0.0)
    return min(
        endurance_s(model, power_w, charge, cutoff_of(model, i, cutoff_v), battery_index=i)
        for i, power_w in enumerate(powers_w)
    )


def endurance_s(
    model: Model,
    power_w: float,
    charge: float = 1.0,
    cutoff_v: float = 0.0,
    reserve: float = 0.0,
    battery_index: int = 0,
) -> float:
    """How long it gives a steady power before it is down to `reserve` or sags to `cutoff_v`."""
    battery, power_w = model.batteries[battery_index], max(power_w, 1e-3)
    longest_s = 3600 * battery.capacity_ah * (charge - reserve) * max(battery.resting_v.y) / power_w
    if longest_s <= 0:
        return 0.0
    steps = drain(battery, charge, np.full(_STEPS, longest_s / _STEPS), power_w)
    times_s = np.linspace(0, longest_s, _STEPS + 1)
    alive = np.count_nonzero(np.isfinite(steps.charge))
    charges, volts = np.r_[charge, steps.charge[:alive]], np.minimum.accumulate(steps.voltage_v)
    spent_s = np.interp(-reserve, -charges, times_s[: alive + 1])
    middles_s = times_s[:alive] + times_s[1] / 2
    sagged_s = np.interp(-cutoff_v, -volts[:alive], middles_s, 0.0, np.inf) if alive else 0.0
    return float(min(spent_s, sagged_s))
