"""How the gust differs from the CG's at other points of the airframe.

Each body component at each point is the part that the CG's gust explains plus a remainder, mixed
so that every pair of points has the model's correlation: exp(-d/L) along their separation and
exp(-d/L)(1 - d/2L) across it (MIL-F-8785C), or a plain exp(-d/Lc). Only eddies about as small as
the airframe differ across it, so the remainder renews over the airframe's own size.
Left out: correlation between different components, and the delay from nose to tail.
"""

from collections.abc import Sequence
from math import cos, exp, log, sin, sqrt

import numpy as np
from numpy.typing import NDArray

from airpath.core.frames import Matrix3, Vec3, unrotate
from airpath.core.random import stream_seed

Array = NDArray[np.float64]

_NODES_PER_SIZE = 8
_BLOCK_NODES = 256
_MIN_SIZE_M = 0.1
# Mixing matrices are kept for lengths 2 % apart, which is 1 % in the size of a difference.
_BINS_PER_E_FOLD = 50


class _Remainders:
    """Independent first-order processes of unit variance, drawn in blocks on a distance grid."""

    def __init__(self, seed: int, count: int, size_m: float) -> None:
        # NumPy guarantees that RandomState's normals never change between releases.
        self._random = np.random.RandomState(
            np.random.PCG64(stream_seed(seed, "turbulence.points"))
        )
        self._nodes_per_m = _NODES_PER_SIZE / size_m
        decay = exp(-1 / _NODES_PER_SIZE)
        self._powers = np.array([decay**node for node in range(_BLOCK_NODES + 1)])[:, None, None]
        self._noise = sqrt(1 - decay * decay)
        # Interpolation keeps (2 + decay) / 3 of the variance on average.
        self._gain = sqrt(3 / (2 + decay))
        self._position = 0.0
        self._draw(self._gain * self._random.standard_normal((3, count)))

    def _draw(self, first: Array) -> None:
        kicks = self._random.standard_normal((_BLOCK_NODES + 1, *first.shape))
        kicks *= self._gain * self._noise
        kicks[0] = first
        nodes = self._powers * np.cumsum(kicks / self._powers, axis=0)
        self._last: Array = nodes[-1]
        self._nodes: Array = nodes.reshape(len(nodes), -1)
        self._slopes: Array = np.diff(self._nodes, axis=0)

    def move(self, distance_m: float) -> Array:
        position = self._position + distance_m * self._nodes_per_m
        while position >= _BLOCK_NODES:
            position -= _BLOCK_NODES
            self._draw(self._last)
        self._position = position
        node = int(position)
        values: Array = self._slopes[node] * (position - node)
        values += self._nodes[node]
        return values


class PointGusts:
    def __init__(
        self, seed: int, points_body_m: Sequence[Vec3], exponential_length_m: float | None
    ) -> None:
        places = np.array([(0.0, 0.0, 0.0), *points_body_m])
        self._offsets_m = places[:, None] - places[None]
        self._distances_m = np.linalg.norm(self._offsets_m, axis=2)
        self._exponential_length_m = exponential_length_m
        size_m = max(float(self._distances_m.max()), _MIN_SIZE_M)
        self._remainders = _Remainders(seed, len(places), size_m)
        self._known: dict[tuple[int, int], Array] = {}
        self._bins: list[int | None] = [None, None, None]
        # One block for each axis, so that a single product mixes all three.
        self._places = len(places)
        self._mixing = np.zeros((3 * len(places), 3 * len(points_body_m)))

    def step(
        self,
        distance_m: float,
        gust_ned_m_s: Vec3,
        body_to_ned: Matrix3,
        heading_rad: float,
        sigma_m_s: Vec3,
        length_m: Vec3,
    ) -> list[Vec3]:
        """Each point's gust minus the CG's, in body axes. `heading_rad` is that of the u axis."""
        cos_heading, sin_heading = cos(heading_rad), sin(heading_rad)
        (sigma_u, sigma_v, sigma_w), (length_u, length_v, length_w) = sigma_m_s, length_m
        norths, easts, downs = body_to_ned
        gust_body_m_s = unrotate(body_to_ned, gust_ned_m_s)
        inputs = self._remainders.move(distance_m)
        sigmas = []
        for axis in (0, 1, 2):
            u = norths[axis] * cos_heading + easts[axis] * sin_heading
            v = easts[axis] * cos_heading - norths[axis] * sin_heading
            u, v, w = u * u, v * v, downs[axis] * downs[axis]
            sigma = sqrt(u * sigma_u * sigma_u + v * sigma_v * sigma_v + w * sigma_w * sigma_w)
            length = self._exponential_length_m or u * length_u + v * length_v + w * length_w
            length_bin = round(_BINS_PER_E_FOLD * log(length))
            if length_bin != self._bins[axis]:
                self._select(axis, length_bin)
            inputs[axis * self._places] = gust_body_m_s[axis] / sigma if sigma else 0.0
            sigmas.append(sigma)
        mixed = iter(inputs.dot(self._mixing).tolist())
        sigma_x, sigma_y, sigma_z = sigmas
        return [
            (sigma_x * x, sigma_y * y, sigma_z * z)
            for x, y, z in zip(mixed, mixed, mixed, strict=True)
        ]

    def _select(self, axis: int, length_bin: int) -> None:
        if (axis, length_bin) not in self._known:
            self._known[axis, length_bin] = self._mix(axis, exp(length_bin / _BINS_PER_E_FOLD))
        rows = slice(axis * self._places, (axis + 1) * self._places)
        self._mixing[rows, axis::3], self._bins[axis] = self._known[axis, length_bin], length_bin

    def _mix(self, axis: int, length_m: float) -> Array:
        """Takes the CG's gust and the remainders, as a row, to the points' differences."""
        apart_m = self._distances_m
        correlation = np.exp(-apart_m / length_m)
        if self._exponential_length_m is None:
            across_m = apart_m - self._offsets_m[..., axis] ** 2 / np.maximum(apart_m, 1e-12)
            correlation *= 1 - across_m / (2 * length_m)
        with_cg = correlation[0, 1:]
        # A symmetric root, unlike Cholesky's, allows points that coincide.
        values, vectors = np.linalg.eigh(correlation[1:, 1:] - np.outer(with_cg, with_cg))
        return np.vstack([with_cg - 1, vectors * np.sqrt(values.clip(0)) @ vectors.T])
