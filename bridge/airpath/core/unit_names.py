"""Units as tables spell them, each with its size in SI. `""` is what a bare heading means."""

import re
from collections.abc import Mapping, Sequence
from math import radians

from airpath.core.units import FOOT_M, GRAVITY_M_S2, INCH_M, KNOT_M_S, POUND_FORCE_N

Units = Mapping[str, float]
MPH_M_S = 5280 * FOOT_M / 3600


def _spelled(*sizes: tuple[float, str]) -> dict[str, float]:
    return {name: size for size, names in sizes for name in names.split("|")}


SPEED = _spelled(
    (1.0, "|m/s|m_s|m s-1|m s^-1|mps|m/sec|meters/second|metres/second"),
    (KNOT_M_S, "kt|kts|kn|knot|knots"),
    (1 / 3.6, "km/h|km_h|km/hr|kph|kmh|kmph"),
    (MPH_M_S, "mph|mi/h"),
    (FOOT_M, "ft/s|ft_s|fps"),
    (0.01, "cm/s|cm_s"),
)
ANGLE = _spelled((radians(1), "|deg|degree|degrees|°|degT|°T|deg true"), (1.0, "rad|radians"))
TIME = _spelled(
    (1.0, "|s|sec|secs|seconds"),
    (1e-3, "ms|msec|millis|milliseconds"),
    (1e-6, "us|\N{MICRO SIGN}s|usec"),
    (1e-9, "ns"),
    (60.0, "min|minutes"),
    (3600.0, "h|hr|hours"),
    (86400.0, "d|days"),
)
LENGTH = _spelled((1.0, "|m"), (1000.0, "km"), (FOOT_M, "ft"))
FORCE = _spelled(
    (1.0, "N"),
    (GRAVITY_M_S2 / 1000, "g|gf"),
    (GRAVITY_M_S2, "kg|kgf"),
    (POUND_FORCE_N, "lbf|lb"),
    (POUND_FORCE_N / 16, "ozf"),
)
TORQUE = _spelled(
    (1.0, "N m|N\N{MIDDLE DOT}m|N\N{DOT OPERATOR}m|N.m|N*m"),
    (POUND_FORCE_N * FOOT_M, "lbf\N{MIDDLE DOT}ft"),
    (POUND_FORCE_N * INCH_M, "lbf\N{MIDDLE DOT}in"),
)
VOLTS = _spelled((1.0, "|V"), (1e-3, "mV"))
AMPS = _spelled((1.0, "|A"), (1e-3, "mA"))
AMP_HOURS = _spelled((1.0, "|Ah"), (1e-3, "mAh"))
PER_CENT = _spelled((1.0, "|%|pct|percent"))


def fold(text: str) -> str:
    """A name or unit without what makes no difference to it: case, spaces and underscores."""
    return re.sub(r"[\s_]", "", text).casefold()


_KINDS = (SPEED, ANGLE, TIME, LENGTH, FORCE, TORQUE, VOLTS, AMPS, AMP_HOURS, PER_CENT)
_KNOWN = {fold(name) for kind in _KINDS for name in kind} - {""}


def is_unit(text: str) -> bool:
    return fold(text) in _KNOWN


def headings(names: Sequence[str], units: Units) -> list[str]:
    """The names, and then each as it is with a unit at its end, such as `thrust_n`."""
    return [*names, *(f"{name}_{unit}" for name in names for unit in units if unit)]
