"""Dryden turbulence along a straight line, step by step or in long runs, with checkpoints."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from math import isfinite
from typing import Any, Self

import numpy as np

from airpath.core.errors import InputError
from airpath.core.frames import Vec3
from airpath.core.random import Random
from airpath.core.spec import check_format
from airpath.wind.dryden import OUTPUT_1, OUTPUT_2, Longitudinal, Transverse, exact_step
from airpath.wind.normals import Array, normals
from airpath.wind.scales import Scales, check_range

CHECKPOINT_FORMAT = 1
MAX_STEP_M = 1e6

_exact_step = lru_cache(maxsize=8)(exact_step)


class DrydenGenerator:
    """Exact for any step. One stream gives each step's normals in the order u, v, v, w, w."""

    def __init__(self, scales: Scales, seed: int) -> None:
        self.scales = scales
        """May be replaced between steps."""
        self._random = Random(seed)
        still = exact_step(0.0)
        self._u = Longitudinal(self._random, still)
        self._v = Transverse(self._random, still)
        self._w = Transverse(self._random, still)

    @property
    def gust_m_s(self) -> Vec3:
        """u, v and w where the generator stands."""
        u, v, w = self.scales.sigma_m_s
        return (u * self._u.value, v * self._v.value, w * self._w.value)

    def step(self, distance_m: float) -> Vec3:
        """Move on, and give the gust there."""
        self._set_step(distance_m)
        for component in (self._u, self._v, self._w):
            component.advance()
        return self.gust_m_s

    def steps(self, distance_m: float, count: int) -> Array:
        """What `count` calls of `step` would give, as rows, many times faster."""
        self._set_step(distance_m)
        noise = normals(self._random, 5 * count).reshape(count, 5).T
        u = _first_order(self._u.x1, self._u.step.decay, self._u.step.noise_11 * noise[0])
        self._u.x1 = float(u[-1])
        v, w = _second_order(self._v, *noise[1:3]), _second_order(self._w, *noise[3:5])
        return np.column_stack([u[1:], v, w]) * self.scales.sigma_m_s

    def _set_step(self, distance_m: float) -> None:
        check_range("a step", distance_m, 0, MAX_STEP_M, "m")
        self._u.step, self._v.step, self._w.step = (
            _exact_step(distance_m / length_m) for length_m in self.scales.length_m
        )

    def checkpoint(self) -> dict[str, Any]:
        """JSON values from which `resume` continues bit for bit."""
        return {
            "format": CHECKPOINT_FORMAT,
            "sigma_m_s": list(self.scales.sigma_m_s),
            "length_m": list(self.scales.length_m),
            "states": [self._u.x1, self._v.x1, self._v.x2, self._w.x1, self._w.x2],
            "random": self._random.checkpoint(),
        }

    @classmethod
    def resume(cls, checkpoint: Mapping[str, Any]) -> Self:
        check_format(checkpoint, CHECKPOINT_FORMAT, "the checkpoint")
        try:
            scales = Scales(tuple(checkpoint["sigma_m_s"]), tuple(checkpoint["length_m"]))
            generator = cls(scales, 0)
            u, v, w = generator._u, generator._v, generator._w
            u.x1, v.x1, v.x2, w.x1, w.x2 = filter(isfinite, checkpoint["states"])
            random = Random.resume(checkpoint["random"])
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"not a checkpoint of a Dryden generator: {error}") from None
        generator._random = u.random = v.random = w.random = random
        return generator


def _first_order(start: float, decay: float, kicks: Array) -> Array:
    """`start`, then each x <- decay x + kick."""
    states = accumulate(kicks.tolist(), lambda x, kick: decay * x + kick, initial=start)
    return np.fromiter(states, float, len(kicks) + 1)


def _second_order(component: Transverse, first: Array, second: Array) -> Array:
    decay, coupling, noise_11, noise_21, noise_22 = component.step
    x1 = _first_order(component.x1, decay, noise_11 * first)
    x2 = _first_order(
        component.x2, decay, coupling * x1[:-1] + noise_21 * first + noise_22 * second
    )
    component.x1, component.x2 = float(x1[-1]), float(x2[-1])
    return OUTPUT_1 * x1[1:] + OUTPUT_2 * x2[1:]
