"""How long a battery lasts."""

import numpy as np

from airpath.aircraft.model import Model
from airpath.physics.forces import discharge

_STEPS = 2000


def endurance_s(
    model: Model, power_w: float, charge: float = 1.0, cutoff_v: float = 0.0, reserve: float = 0.0
) -> float:
    """How long it gives a steady power before it is down to `reserve` or sags to `cutoff_v`."""
    battery, power_w = model.battery, max(power_w, 1e-3)
    longest_s = 3600 * battery.capacity_ah * (charge - reserve) * max(battery.resting_v.y) / power_w
    if longest_s <= 0:
        return 0.0
    steps = discharge(model, charge, np.full(_STEPS, longest_s / _STEPS), power_w)
    times_s = np.linspace(0, longest_s, _STEPS + 1)
    alive = np.count_nonzero(np.isfinite(steps.charge))
    charges, volts = np.r_[charge, steps.charge[:alive]], np.minimum.accumulate(steps.voltage_v)
    spent_s = np.interp(-reserve, -charges, times_s[: alive + 1])
    middles_s = times_s[:alive] + times_s[1] / 2
    sagged_s = np.interp(-cutoff_v, -volts[:alive], middles_s, 0.0, np.inf) if alive else 0.0
    return float(min(spent_s, sagged_s))
