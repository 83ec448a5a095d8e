"""One of the core's drives by itself, settled, as in a wind tunnel."""

from typing import NamedTuple

from numpy.typing import ArrayLike

from airpath.aircraft.model import Drive
from airpath.core.library import Array, CoreObject, present


class Reading(NamedTuple):
    thrust_n: Array
    drag_n: Array
    """In the plane of the disc."""
    rev_s: Array
    torque_n_m: Array
    current_a: Array
    """The battery's."""


class Stand:
    def __init__(self, drive: Drive) -> None:
        keys = {"kind": type(drive).__name__, **present(drive)}
        self._call = CoreObject("stand", keys).call("run")

    def run(
        self,
        duty: ArrayLike,
        bus_v: ArrayLike,
        axial_m_s: ArrayLike = 0.0,
        edgewise_m_s: ArrayLike = 0.0,
        density_ratio: ArrayLike = 1.0,
        height_m: ArrayLike | None = None,
    ) -> Reading:
        """The values broadcast against each other. With no height, the ground is far away."""
        flow = {"axial_m_s": axial_m_s, "edgewise_m_s": edgewise_m_s, "height_m": height_m}
        return Reading(**self._call(duty=duty, bus_v=bus_v, density_ratio=density_ratio, **flow))
