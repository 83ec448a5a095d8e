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
    charges = np.r_[charge, steps.charge[np.logical_and.accumulate(steps.voltage_v >= cutoff_v)]]
    return float(np.interp(-reserve, -charges, np.arange(len(charges)))) * longest_s / _STEPS
