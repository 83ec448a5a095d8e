"""The lines of a new aircraft's file, each number beside its basis."""

from collections.abc import Iterator, Sequence
from math import sqrt

from airpath.core.units import GRAVITY_M_S2

Lines = Iterator[str]

HEADER = """\
# Written by `airpath aircraft new`. A number marked "given" is yours. Every other is an estimate:
# "assumed" is a rule of thumb, and "derived" follows from other lines as they stood when this
# was written. Replace them as you measure, and look again with `airpath aircraft show`.
# Stations are metres aft of the nose; y is to the right; z is down from the CG."""
_GEAR_SAG_M, _GEAR_DAMPING = 0.008, 0.6


def line(key: str, value: float, basis: str, given: object = None) -> str:
    return f"{key} = {value:g}  # given" if given else f"{key} = {value:.4g}  # {basis}"


def gear(feet: Sequence[tuple[float, float, float]], mass_kg: float) -> Lines:
    stiffness_n_m = mass_kg * GRAVITY_M_S2 / (len(feet) * _GEAR_SAG_M)
    yield "[gear]"
    yield "feet = ["
    for station_m, y, z in feet:
        yield f"    [{station_m:.3f}, {y:.3f}, {z:.3f}],  # assumed"
    yield "]"
    yield line("stiffness_n_m", round(stiffness_n_m), f"assumed: {1000 * _GEAR_SAG_M:g} mm of sag")
    damping = 2 * _GEAR_DAMPING * sqrt(stiffness_n_m * mass_kg / len(feet))
    yield line("damping_n_s_m", damping, f"assumed: a damping ratio of {_GEAR_DAMPING}")
