"""The core's battery outside a flight. Endurance, missions and calibration all come here."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from airpath.aircraft.electrical import Battery
from airpath.core.library import Array, present, small_call


class Discharge(NamedTuple):
    """Each step's, at its middle. All are NaN from the step whose power the battery cannot give."""

    voltage_v: Array
    current_a: Array
    resting_v: Array
    memory: Array
    """At its end. The last row starts a discharge that carries on from this one."""

    @property
    def charge(self) -> Array:
        """What is left at each step's end."""
        return self.memory[:, 0]

    @property
    def temperature_c(self) -> Array:
        return self.memory[:, 1]


def drain(
    battery: Battery,
    start: float | Array,
    seconds: Array,
    power_w: ArrayLike | None = None,
    current_a: ArrayLike | None = None,
) -> Discharge:
    """Through steps of `seconds`, each at a power or else a current.

    `start` is the charge of a rested battery, or a row of an earlier discharge's `memory`.
    """
    step = small_call("discharge", present(battery), "step")
    width = step.inputs["start"]
    assert isinstance(width, slice)
    starts = np.zeros((len(seconds), width.stop - width.start))
    starts[1:, 0] = np.nan
    if np.ndim(start):
        starts[:1] = start
    else:
        starts[:1, :2] = start, battery.warmth.start_c
    return Discharge(**step(start=starts, seconds=seconds, power_w=power_w, current_a=current_a))
