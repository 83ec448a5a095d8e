"""Attitudes as unit quaternions (w, x, y, z along the last axis), from body axes to NED."""

from math import nan

import numpy as np
from numpy.typing import ArrayLike

from airpath.logs.series import Array, resample


def from_euler(roll_deg: ArrayLike, pitch_deg: ArrayLike, yaw_deg: ArrayLike) -> Array:
    halves = np.radians(np.broadcast_arrays(roll_deg, pitch_deg, yaw_deg), dtype=float) / 2
    (cr, cp, cy), (sr, sp, sy) = np.cos(halves), np.sin(halves)
    w, x = cr * cp * cy + sr * sp * sy, sr * cp * cy - cr * sp * sy
    y, z = cr * sp * cy + sr * cp * sy, cr * cp * sy - sr * sp * cy
    return np.stack([w, x, y, z], axis=-1)


def to_euler(attitude: Array) -> tuple[Array, Array, Array]:
    """Roll, pitch and yaw in degrees. Nose up, only yaw less roll means anything, and is right."""
    w, x, y, z = attitude.T
    plus, minus = np.arctan2(z + x, w - y), np.arctan2(z - x, w + y)
    pitch = 2 * np.arctan2(np.hypot(w + y, z - x), np.hypot(w - y, z + x)) - np.pi / 2
    roll_deg = (np.degrees(plus - minus) + 180) % 360 - 180
    return roll_deg, np.degrees(pitch), np.degrees(plus + minus) % 360


def product(first: Array, second: Array) -> Array:
    """The attitude `first`, turned by `second` about its own axes."""
    a, u, b, v = first[..., :1], first[..., 1:], second[..., :1], second[..., 1:]
    scalar = a * b - (u * v).sum(axis=-1, keepdims=True)
    return np.concatenate([scalar, a * v + b * u + np.cross(u, v)], axis=-1)


def inverse(attitude: Array) -> Array:
    return np.multiply(attitude, (1.0, -1.0, -1.0, -1.0))


def rotate(attitude: Array, vectors: ArrayLike) -> Array:
    """Vectors in body axes, as they are in the axes that the attitude is measured from."""
    axis, vectors = attitude[..., 1:], np.asarray(vectors, float)
    twice = 2 * np.cross(axis, vectors)
    return np.asarray(vectors + attitude[..., :1] * twice + np.cross(axis, twice))


def heading_deg(attitude: Array) -> Array:
    """Square to the right wing, so that it holds when a tailsitter's nose points up."""
    north, east, _ = np.moveaxis(rotate(attitude, (0.0, 1.0, 0.0)), -1, 0)
    return np.asarray(np.degrees(np.arctan2(-north, east)) % 360)


def resampled(time_s: Array, sample_time_s: Array, attitudes: Array) -> Array:
    """Like `series.resample`. An attitude has two signs, so each sample takes its neighbour's."""
    sound = np.abs(np.linalg.norm(attitudes, axis=1) - 1) < 0.01
    if not sound.any():
        return np.full((len(time_s), 4), nan)
    kept = attitudes[sound]
    flips = np.r_[False, (kept[1:] * kept[:-1]).sum(axis=1) < 0]
    kept[np.cumsum(flips) % 2 == 1] *= -1
    means = np.transpose([resample(time_s, sample_time_s[sound], part) for part in kept.T])
    return np.asarray(means / np.maximum(np.linalg.norm(means, axis=1, keepdims=True), 1e-9))
