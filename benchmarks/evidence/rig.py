"""One motor and propeller, known by KV and size, as `airpath propeller` runs them."""

import numpy as np

from airpath.aircraft.builders.propeller import sized_propeller
from airpath.design.propeller import LOADED_CELL_V, matched_winding, on_a_stand
from airpath.physics.stand import Stand


def at_thrust(stand: Stand, bus_v, thrust_n, axial_m_s=0.0, edgewise_m_s=0.0, density_ratio=1.0):
    """The electrical power that one thrust takes."""
    found = stand.run(np.linspace(0, 1.5, 301), bus_v, axial_m_s, edgewise_m_s, density_ratio)
    return np.interp(thrust_n, np.maximum.accumulate(found.thrust_n), bus_v * found.current_a)


def rig(size: str, kv_rpm_v: float, cells: int, lifts: bool = False) -> Stand:
    return on_a_stand(
        matched_winding(sized_propeller(size, lifts), kv_rpm_v, LOADED_CELL_V * cells)
    )
