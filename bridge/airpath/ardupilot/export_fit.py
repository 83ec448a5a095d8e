"""A model's aerodynamics as the coefficients of ArduPilot's SIM_Plane: true ones, per radian.

They are read back from the resolved tables, so every way of describing a wing has them. A wing
that was given as such coefficients gets its own back; any other gets the best fit, exact at cruise.
"""

from contextlib import suppress
from math import cos, pi, radians, sin

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from airpath.aircraft import Model
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.physics.forces import State, forces
from airpath.predict import trim

_STEP = 1e-7
_PLATE_DRAG = 1.2


def tidy(value: float) -> float:
    """Six digits are more than any aircraft is known to, and easy to read and edit."""
    return float(f"{round(value, 9):.6g}") + 0.0


def cruise_alpha_rad(model: Model) -> float:
    with suppress(trim.NoTrim):
        return trim.balance(model, model.cruise_eas_m_s).alpha_rad
    return trim.stall(model).alpha_rad / 2


def wing_coefficients(model: Model) -> dict[str, float]:
    """The size, and lift, drag and pitching moment against angle of attack."""
    wing, stall_rad = model.wing, trim.stall(model).alpha_rad
    knots = np.array(wing.halves[0].lift.x)
    alpha = knots[(knots > -radians(3)) & (knots < stall_rad + radians(5))]
    lift, drag, pitch = (
        np.mean([np.interp(alpha, table.x, table.y) for table in tables], axis=0)
        for tables in zip(*((h.lift, h.drag, h.pitch) for h in wing.halves), strict=True)
    )

    def attached(blend_rad: float, sharpness: float) -> NDArray[np.float64]:
        above, below = (np.tanh(sharpness * (blend_rad + side * alpha) / 2) for side in (-1, 1))
        return np.asarray((1 + above) * (1 + below) / 4)

    def lift_error(terms: NDArray[np.float64]) -> NDArray[np.float64]:
        cl0, cl_alpha, share = terms[0], terms[1], attached(*terms[2:])
        plate = 2 * np.sin(alpha) * np.abs(np.sin(alpha)) * np.cos(alpha)
        return np.asarray(share * (cl0 + cl_alpha * alpha) + (1 - share) * plate - lift)

    start = (0.1, 4.0, stall_rad + radians(2), 50.0)
    bounds = ((-3, 0, 0, 5), (3, 20, pi / 2, 100))
    terms = least_squares(lift_error, start, bounds=bounds, x_scale=start, gtol=1e-14).x
    cl0, cl_alpha, blend_rad, sharpness = terms

    linear = (alpha < 0.8 * stall_rad) & (alpha < radians(15))
    drag -= (1 - attached(blend_rad, sharpness)) * _PLATE_DRAG * np.abs(np.sin(alpha)) ** 3
    wing_lift2 = (cl0 + cl_alpha * alpha) ** 2
    induced = max(np.polyfit(wing_lift2[linear], drag[linear], 1)[0], 1e-3)
    cm_alpha = np.polyfit(alpha[linear], pitch[linear], 1)[0]

    def at_cruise(values: NDArray[np.float64]) -> float:
        return float(np.interp(cruise_alpha_rad(model), alpha, values))

    fitted = {
        "c_lift_0": cl0 - at_cruise(lift_error(terms)),
        "c_lift_a": cl_alpha,
        "alpha_stall": blend_rad,
        "mcoeff": sharpness,
        "c_drag_p": at_cruise(drag - induced * wing_lift2),
        "oswald": wing.area_m2 / (pi * induced * wing.span_m**2),
        "c_m_0": at_cruise(pitch - cm_alpha * alpha),
        "c_m_a": cm_alpha,
    }
    size = {"s": wing.area_m2, "b": wing.span_m, "c": wing.chord_m}
    return size | {key: tidy(value) for key, value in fitted.items()}


def control_derivatives(model: Model) -> dict[str, float]:
    """Per radian of aileron, of elevator (trailing edge up) and of rudder."""

    def total(effect: str, axis: int) -> float:
        return tidy(sum(getattr(surface, effect) * surface.mix[axis] for surface in model.surfaces))

    found = {"c_lift_deltae": total("lift", 1), "c_m_deltae": total("pitch", 1)}
    for key, effect in (("c_y", "side"), ("c_l", "roll"), ("c_n", "yaw")):
        found |= {f"{key}_deltaa": total(effect, 0), f"{key}_deltar": total(effect, 2)}
    return found


def lateral_derivatives(model: Model) -> dict[str, float]:
    """The whole airframe's at cruise, with whatever the two wing halves add."""
    wing, alpha_rad = model.wing, cruise_alpha_rad(model)

    def loads(beta: float = 0.0, p: float = 0.0, r: float = 0.0) -> NDArray[np.float64]:
        # Unit speed and dynamic pressure.
        rates = (2 * p / wing.span_m, 0.0, 2 * r / wing.span_m)
        air_m_s = (cos(alpha_rad), beta, sin(alpha_rad))
        found = forces(model, State(air_m_s, rates, 2 / SEA_LEVEL_DENSITY_KG_M3))
        return np.array([found.wing_force_n[1] * wing.span_m, *found.wing_moment_n_m[::2]])

    found = {}
    for suffix, name in (("b", "beta"), ("p", "p"), ("r", "r")):
        slopes = (loads(**{name: _STEP}) - loads(**{name: -_STEP})) / (2 * _STEP)
        slopes /= wing.area_m2 * wing.span_m
        for key, slope in zip(("c_y", "c_l", "c_n"), slopes, strict=True):
            found[f"{key}_{suffix}"] = tidy(round(slope, 7))
    return found
