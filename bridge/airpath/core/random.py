"""Random numbers that are the same bits in every process and in the C++ plugin.

xoshiro256++ seeded through SplitMix64 (Blackman and Vigna, 2021), with normals by the polar
method (Marsaglia and Bray, 1964). Each noise source takes a named stream of its own, so adding
or removing one never moves another.
"""

from collections.abc import Mapping
from math import log, sqrt
from operator import index
from typing import Any, Self

from airpath.core.errors import InputError

MAX_SEED = _MASK = 2**64 - 1


def check_seed(seed: int) -> int:
    if not hasattr(seed, "__index__") or not 0 <= seed <= MAX_SEED:
        raise InputError(f"a seed is a whole number from 0 to {MAX_SEED}, not {seed!r:.40}")
    return index(seed)


def _splitmix64(seed: int, count: int) -> int:
    """The `count`-th output of SplitMix64, from 1."""
    z = (seed + count * 0x9E3779B97F4A7C15) & _MASK
    z = ((z ^ z >> 30) * 0xBF58476D1CE4E5B9) & _MASK
    z = ((z ^ z >> 27) * 0x94D049BB133111EB) & _MASK
    return z ^ z >> 31


def stream_seed(seed: int, name: str) -> int:
    """The seed of the stream called `name`: each byte of the name is mixed in by SplitMix64."""
    mixed = _splitmix64(check_seed(seed), 1)
    for byte in name.encode():
        mixed = _splitmix64(mixed ^ byte, 1)
    return mixed


def stream(seed: int, name: str) -> "Random":
    """One of a flight's independent streams, such as `stream(seed, "sensors.pitot")`."""
    return Random(stream_seed(seed, name))


class Random:
    """One xoshiro256++ stream."""

    def __init__(self, seed: int) -> None:
        seed = check_seed(seed)
        self.state = tuple(_splitmix64(seed, count) for count in (1, 2, 3, 4))
        self.spare: float | None = None
        """The polar method makes normals in pairs; this is the one not yet handed out."""

    def bits(self) -> int:
        """The next 64 bits."""
        a, b, c, d = self.state
        total = (a + d) & _MASK
        result = ((total << 23 | total >> 41) + a) & _MASK
        c ^= a
        d ^= b
        self.state = (a ^ d, b ^ c, c ^ (b << 17 & _MASK), (d << 45 | d >> 19) & _MASK)
        return result

    def uniform(self) -> float:
        """From 0 up to, but never, 1."""
        return (self.bits() >> 11) * 2.0**-53

    def normal(self) -> float:
        """Zero mean and unit variance."""
        if (spare := self.spare) is not None:
            self.spare = None
            return spare
        while True:
            x, y = 2 * self.uniform() - 1, 2 * self.uniform() - 1
            square = x * x + y * y
            if 0 < square < 1:
                factor = sqrt(-2 * log(square) / square)
                self.spare = y * factor
                return x * factor

    def checkpoint(self) -> dict[str, Any]:
        """JSON values from which `resume` continues. Words are hex, which no reader rounds."""
        return {"state": [f"{word:016x}" for word in self.state], "spare": self.spare}

    @classmethod
    def resume(cls, checkpoint: Mapping[str, Any]) -> Self:
        random = cls(0)
        try:
            random.state = tuple(int(word, 16) for word in checkpoint["state"])
            random.spare = None if checkpoint["spare"] is None else float(checkpoint["spare"])
        except (KeyError, TypeError, ValueError):
            raise InputError("not a checkpoint of a random stream") from None
        words = random.state
        if len(words) != 4 or not any(words) or not all(0 <= word <= _MASK for word in words):
            raise InputError("a random stream's state is four 64-bit words, not all zero")
        return random
