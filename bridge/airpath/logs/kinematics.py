"""Completing a flight's motion: each part that a log lacks is worked out from the others."""

from collections.abc import Iterable, Mapping
from math import nan

import numpy as np

from airpath.core.units import GRAVITY_M_S2
from airpath.logs import quaternions
from airpath.logs.series import RATE_HZ, Array, first_known, slope, smooth
from airpath.logs.table import ACCELERATIONS, ANGLES, ATTITUDE, RATES, VELOCITY

_PLACES = dict(zip(("north_m", "east_m", "height_m"), VELOCITY, strict=True))


def named(names: Iterable[str], vectors: Array) -> dict[str, Array]:
    return dict(zip(names, vectors.T, strict=True))


def completed(time_s: Array, columns: Mapping[str, Array]) -> dict[str, Array]:
    """`columns`, with position, velocity, angles, rates and specific force where they follow."""
    missing, whole = np.broadcast_to(nan, time_s.shape), dict(columns)

    def fill(found: Mapping[str, Array]) -> None:
        for name, values in found.items():
            whole[name] = first_known(whole.get(name, missing), values)

    for place, speed in _PLACES.items():
        if np.isfinite(whole.setdefault(place, missing)).any():
            fill({speed: slope(smooth(whole[place], 1.0))})
        elif np.isfinite(speeds := whole.setdefault(speed, missing)).any():
            whole[place] = np.where(np.isfinite(speeds), np.nancumsum(speeds) / RATE_HZ, nan)
    attitude = np.transpose([whole.get(name, missing) for name in ATTITUDE])
    roll_deg, pitch_deg, yaw_deg = quaternions.to_euler(attitude)
    fill(dict(zip(ANGLES, (roll_deg, pitch_deg, yaw_deg), strict=True)))
    known = np.isfinite(yaw_deg := whole["yaw_deg"])
    yaw_deg[known] = np.unwrap(yaw_deg[known], period=360)
    turning = np.transpose([slope(part) for part in attitude.T])
    rates_rad_s = 2 * quaternions.product(quaternions.inverse(attitude), turning)[:, 1:]
    fill(named(RATES, np.degrees(rates_rad_s)))
    felt = specific_force_ned(*(whole[speed] for speed in VELOCITY))
    fill(named(ACCELERATIONS, quaternions.rotate(quaternions.inverse(attitude), felt)))
    return whole


def specific_force_ned(v_north_m_s: Array, v_east_m_s: Array, climb_m_s: Array) -> Array:
    """What an accelerometer would read, in earth axes."""
    down = -slope(climb_m_s) - GRAVITY_M_S2
    return np.transpose([slope(v_north_m_s), slope(v_east_m_s), down])
