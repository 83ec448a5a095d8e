"""Telling an oscillation, as from too high a gain, from manoeuvres and gusts."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

# A swing passes this rate one way, and then the other way within this time.
_RATE_DEG_S, _SWING_S = 20.0, 0.75
# Ten cycles in a row. A doublet or a gust's response has died away by then.
_SWINGS = 20


@dataclass
class _Axis:
    name: str
    swings: int = 0
    swung_s: float = -inf
    is_positive: bool = False
    peak_deg_s: float = 0.0

    def add(self, time_s: float, rate_deg_s: float) -> bool:
        """Whether this is one more swing of an oscillation."""
        if not abs(rate_deg_s) > _RATE_DEG_S:
            return False
        is_swing = (rate_deg_s > 0) != self.is_positive
        if is_swing:
            if time_s - self.swung_s > _SWING_S:
                self.swings, self.peak_deg_s = 0, 0.0
            self.swings, self.swung_s, self.is_positive = self.swings + 1, time_s, rate_deg_s > 0
        self.peak_deg_s = max(self.peak_deg_s, abs(rate_deg_s))
        return is_swing and self.swings >= _SWINGS


class OscillationWatch:
    def __init__(self) -> None:
        self._axes = [_Axis(name) for name in ("roll", "pitch", "yaw")]

    def add(self, time_s: float, rates_deg_s: Sequence[float]) -> list[str]:
        """The words for each axis that is oscillating."""
        return [
            f"Oscillating in {axis.name}, at up to {axis.peak_deg_s:.0f} deg/s"
            for axis, rate_deg_s in zip(self._axes, rates_deg_s, strict=True)
            if axis.add(time_s, rate_deg_s)
        ]
