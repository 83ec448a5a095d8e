"""What an accelerometer would have read, for logs that hold only velocity and attitude."""

from collections.abc import Mapping

import numpy as np

from airpath.core.units import GRAVITY_M_S2
from airpath.logs.series import Array

_NAMES = ("accel_x_m_s2", "accel_y_m_s2", "accel_z_m_s2")


def specific_force(columns: Mapping[str, Array], step_s: float) -> dict[str, Array]:
    """In body axes, from evenly spaced samples."""
    if len(columns["climb_m_s"]) < 2:
        return {}
    x, y = (np.gradient(columns[name], step_s) for name in ("v_north_m_s", "v_east_m_s"))
    z = -np.gradient(columns["climb_m_s"], step_s) - GRAVITY_M_S2
    x, y = _turn(x, y, columns["yaw_deg"])
    z, x = _turn(z, x, columns["pitch_deg"])
    y, z = _turn(y, z, columns["roll_deg"])
    return dict(zip(_NAMES, (x, y, z), strict=True))


def _turn(first: Array, second: Array, angle_deg: Array) -> tuple[Array, Array]:
    """Components along two axes, after the axes turn from the first towards the second."""
    cos, sin = np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg))
    return cos * first + sin * second, cos * second - sin * first
