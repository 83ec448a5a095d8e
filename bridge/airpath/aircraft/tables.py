"""Linear interpolation with the end values held."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from math import floor


@dataclass(frozen=True, slots=True)
class Table:
    x: tuple[float, ...]
    y: tuple[float, ...]

    @classmethod
    def of(cls, x: Iterable[float], y: Iterable[float]) -> "Table":
        return cls(tuple(map(float, x)), tuple(map(float, y)))

    def at(self, x: float) -> float:
        xs, ys = self.x, self.y
        i = bisect_right(xs, x)
        if i == 0:
            return ys[0]
        if i == len(xs):
            return ys[-1]
        x0, y0 = xs[i - 1], ys[i - 1]
        return y0 + (ys[i] - y0) * (x - x0) / (xs[i] - x0)


@dataclass(frozen=True, slots=True)
class Grid:
    """`values[i][j]` stands at (i `x_step`, j `y_step`)."""

    x_step: float
    y_step: float
    values: tuple[tuple[float, ...], ...]

    def at(self, x: float, y: float) -> float:
        rows = self.values
        x, last_x = x / self.x_step, len(rows) - 1.000001
        y, last_y = y / self.y_step, len(rows[0]) - 1.000001
        # Conditionals are several times quicker than min(), and floor() than int().
        x = last_x if x > last_x else x if x > 0.0 else 0.0
        y = last_y if y > last_y else y if y > 0.0 else 0.0
        i, j = floor(x), floor(y)
        y -= j
        low, high = rows[i], rows[i + 1]
        below = low[j] + (low[j + 1] - low[j]) * y
        return below + (high[j] + (high[j + 1] - high[j]) * y - below) * (x - i)
