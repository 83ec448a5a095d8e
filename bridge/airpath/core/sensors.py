"""What the physics tells an autopilot each frame."""

from typing import NamedTuple


class SensorFrame(NamedTuple):
    """Flat, because it is built, hashed and sent hundreds of times a simulated second."""

    time_s: float
    p_rad_s: float
    q_rad_s: float
    r_rad_s: float
    accel_x_m_s2: float
    """Specific force at the CG: (0, 0, -g) at rest."""
    accel_y_m_s2: float
    accel_z_m_s2: float
    north_m: float
    east_m: float
    down_m: float
    """Zero when parked."""
    roll_rad: float
    pitch_rad: float
    yaw_rad: float
    v_north_m_s: float
    v_east_m_s: float
    v_down_m_s: float
    pitot_eas_m_s: float
    """With the sensor's errors, before the autopilot applies `ARSPD_RATIO`."""
    voltage_v: float
    current_a: float
