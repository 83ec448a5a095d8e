"""The stall, read off the wing's tables."""

from math import radians, sqrt
from typing import NamedTuple

from airpath.aircraft.model import Model
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.errors import NoTrim


class Stall(NamedTuple):
    eas_m_s: float
    cl_max: float
    alpha_rad: float
    elevator_rad: float


def trimmed_lift(model: Model, alpha_rad: float) -> tuple[float, float]:
    """The lift coefficient with the pitching moment trimmed out, and the elevator that does it."""
    halves = model.wing.halves
    power = sum(surface.pitch * surface.mix[1] for surface in model.surfaces)
    elevator_rad = -sum(half.pitch.at(alpha_rad) for half in halves) / 2 / power if power else 0.0
    control_lift = sum(surface.lift * surface.mix[1] for surface in model.surfaces) * elevator_rad
    return sum(half.lift.at(alpha_rad) for half in halves) / 2 + control_lift, elevator_rad


def stall(model: Model) -> Stall:
    """The first peak of trimmed lift, power off, whether or not the elevator can reach it."""
    if not model.has_wing:
        raise NoTrim(f"{model.name} has no wing")
    knots = [alpha for alpha in model.wing.halves[0].lift.x if 0 <= alpha <= radians(35)]
    alpha_rad, (cl_max, elevator_rad) = knots[0], trimmed_lift(model, knots[0])
    for alpha in knots[1:]:
        cl, elevator = trimmed_lift(model, alpha)
        if cl > cl_max:
            alpha_rad, cl_max, elevator_rad = alpha, cl, elevator
        elif cl < 0.97 * cl_max:
            break
    if cl_max <= 0:
        raise NoTrim(f"{model.name} makes no lift once its pitching moment is trimmed")
    loading = model.weight_n / (0.5 * SEA_LEVEL_DENSITY_KG_M3 * model.wing.area_m2)
    return Stall(sqrt(loading / cl_max), cl_max, alpha_rad, elevator_rad)
