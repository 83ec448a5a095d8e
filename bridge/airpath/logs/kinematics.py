"""What an accelerometer would have read, for logs that hold only velocity and attitude."""

from collections.abc import Mapping

import numpy as np
from scipy.spatial.transform import Rotation

from airpath.core.units import GRAVITY_M_S2
from airpath.logs.series import Array

_NAMES = ("accel_x_m_s2", "accel_y_m_s2", "accel_z_m_s2")


def specific_force(columns: Mapping[str, Array], step_s: float) -> dict[str, Array]:
    """In body axes, from evenly spaced samples."""
    velocity = np.c_[columns["v_north_m_s"], columns["v_east_m_s"], -columns["climb_m_s"]]
    if len(velocity) < 2:
        return {}
    angles_deg = np.c_[columns["yaw_deg"], columns["pitch_deg"], columns["roll_deg"]]
    attitude = Rotation.from_euler("ZYX", np.nan_to_num(angles_deg), degrees=True)
    ned = np.gradient(velocity, step_s, axis=0) - np.array([0, 0, GRAVITY_M_S2])
    body = attitude.apply(ned, inverse=True)
    body[np.isnan(angles_deg).any(axis=1)] = np.nan
    return dict(zip(_NAMES, body.T, strict=True))
