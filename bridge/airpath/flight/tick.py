"""All that a verdict rests on, for one tick."""

from collections.abc import Sequence
from typing import NamedTuple

ALOFT_M = 2.0
"""Below this, leaving the ground is only a skip or a bounce."""


class Tick(NamedTuple):
    """The truth, then what the autopilot reports."""

    time_s: float = 0.0
    spot_m: complex = 0j
    """From home: north is real and east imaginary."""
    height_agl_m: float = 0.0
    ground_speed_m_s: float = 0.0
    airborne: bool = False
    on_wing: bool = False
    stalled: bool = False
    armed: bool = False
    mode: str = "AUTO"
    item: int = 0
    texts: Sequence[str] = ()
    in_transition: bool = False
    """From the hover to the wing, by the truth."""
    rates_deg_s: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """The true rates of roll, pitch and yaw."""
