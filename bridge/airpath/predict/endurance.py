"""How long a battery lasts."""

import numpy as np

from airpath.aircraft.model import Model
from airpath.aircraft.spec import AircraftSpec
from airpath.core.steady import Cruise, Hover
from airpath.physics.forces import discharge

# Endurance ends here, a common failsafe setting.
_CUTOFF_V_PER_CELL = 3.3
_STEPS = 2000


def usual_cutoff_v(spec: AircraftSpec) -> float:
    return _CUTOFF_V_PER_CELL * spec.battery.cells


def lasts_s(model: Model, state: Hover | Cruise, charge: float, cutoff_v: float) -> float:
    """The endurance that every command shows: at this state's power, down to a loaded voltage."""
    return endurance_s(model, (state.current_a or 0.0) * (state.voltage_v or 0.0), charge, cutoff_v)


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
