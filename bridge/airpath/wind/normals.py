"""Long runs of a stream's normals, quickly, with the same bits as drawing them one by one.

xoshiro's state changes linearly over GF(2), so the state a fixed number of draws ahead is a
matrix product. That starts many lanes along the one stream, and NumPy steps them together.
"""

from functools import cache
from math import log

import numpy as np
from numpy.typing import NDArray

from airpath.core.random import Random

Array = NDArray[np.float64]
Words = NDArray[np.uint64]

_LANE_DRAWS = 256
_FEWEST_LANES = 8


def normals(random: Random, count: int) -> Array:
    """What `count` calls of `random.normal()` would return, leaving `random` as they would."""
    parts = [np.array([random.normal()] if count and random.spare is not None else [])]
    needed = count - len(parts[0])
    # Two words give at most two normals, so asking for no more than needed never overshoots.
    while (lanes := needed // _LANE_DRAWS) >= _FEWEST_LANES:
        pairs = 2 * ((_words(random, lanes) >> 11) * 2.0**-53).reshape(-1, 2) - 1
        squares = pairs[:, 0] * pairs[:, 0] + pairs[:, 1] * pairs[:, 1]
        inside = (squares > 0) & (squares < 1)
        pairs, squares = pairs[inside], squares[inside]
        # NumPy's own logarithm differs in the last bit from one processor to another.
        logs = np.fromiter(map(log, squares.tolist()), float, len(squares))
        parts.append((pairs * np.sqrt(-2 * logs / squares)[:, None]).ravel())
        needed -= len(parts[-1])
    return np.concatenate([*parts, [random.normal() for _ in range(needed)]])


def _words(random: Random, lanes: int) -> Words:
    states = np.empty((lanes + 1, 4), dtype="<u8")
    states[0] = np.array(random.state, dtype=np.uint64)
    jump = _jump()
    for lane in range(lanes):
        bits = np.unpackbits(states[lane].view(np.uint8), bitorder="little")
        states[lane + 1] = np.bitwise_xor.reduce(jump * bits, axis=1)
    random.state = tuple(states[-1].tolist())
    return _run(states[:-1].T.copy()).T.ravel()


@cache
def _jump() -> Words:
    """Column i is where the state with only bit i set is after one lane's draws."""
    states = np.packbits(np.eye(256, dtype=np.uint8), axis=1, bitorder="little").view("<u8")
    columns = states.T.copy()
    _run(columns)
    return columns


def _run(states: Words) -> Words:
    """Step each column of `states` in place through one lane's draws."""
    a, b, c, d = states
    results = np.empty((_LANE_DRAWS, len(a)), dtype=np.uint64)
    for draw in range(_LANE_DRAWS):
        total, shifted = a + d, b << 17
        results[draw] = (total << 23 | total >> 41) + a
        c ^= a
        d ^= b
        b ^= c
        a ^= d
        c ^= shifted
        d[:] = d << 45 | d >> 19
    return results
