"""Lift and pitch lines and a drag polar fitted to points, and the points themselves as tables."""

from math import pi
from pathlib import Path

import numpy as np
from numpy.polynomial import polynomial

from airpath.aircraft.builders.draft import Draft
from airpath.aircraft.builders.quantities import (
    Array,
    mean_at_each,
    read_table,
    refuse,
    values,
)
from airpath.aircraft.spec import AlphaPoints, Coefficient, Size
from airpath.aircraft.wing import held
from airpath.core.errors import InputError
from airpath.core.spec import Positive
from airpath.core.unit_names import ANGLE, headings

Curve = tuple[Array, Array]
"""Angles of attack in degrees, rising, and a coefficient at each."""

_DEGREES = {unit: size_rad / ANGLE["deg"] for unit, size_rad in ANGLE.items()}
_HEADINGS = {
    "alpha": headings(("alpha", "AoA", "angle of attack"), _DEGREES),
    "beta": headings(("beta", "sideslip"), _DEGREES),
    "cl": ("CLtot", "CL"),
    "cd": ("CDtot", "CD"),
    "cm": ("CMytot", "CMy", "Cm"),
}
_FIT_DEG = (-4.0, 8.0)
_COEFFICIENTS = ("cl", "cd", "cm")


def fit_wing(draft: Draft) -> None:
    path = draft.take_file("wing.points_file")
    fly_points = draft.take("wing.fly_points", bool, False)
    fit_deg = draft.take("wing.fit_deg", tuple[float, float], _FIT_DEG)
    curves = read_points(path) if path else {}
    # Lift comes first, because the drag polar is in terms of the lift line.
    for name in _COEFFICIENTS:
        if name in curves:
            _fit(draft, name, curves[name], fit_deg, fly_points, "wing.points_file")
        if table := draft.take(f"wing.{name}_table", AlphaPoints):
            alpha_deg, coefficient = np.transpose(table)
            _fit(draft, name, (alpha_deg, coefficient), fit_deg, True, f"wing.{name}_table")


def read_points(path: Path) -> dict[str, Curve]:
    """Whichever of cl, cd and cm the file has, from its rows without sideslip."""
    columns = read_table(path, _HEADINGS, "alpha")
    alpha_deg = values(columns["alpha"], _DEGREES)
    refuse(columns["alpha"], np.abs(alpha_deg) > 90, "is beyond 90 deg")
    beta_deg = values(columns["beta"], _DEGREES) if "beta" in columns else 0 * alpha_deg
    straight = np.abs(beta_deg) < 0.01
    if not straight.any():
        raise InputError(f"{path}: every row has sideslip")
    if np.abs(alpha_deg).max() < 1:
        raise InputError(
            f"{path}: no angle reaches 1 deg; for radians, head the column alpha (rad)"
        )
    curves = {}
    for name in _COEFFICIENTS:
        if column := columns.get(name):
            coefficient = column.numbers()
            refuse(column, np.abs(coefficient) > 10, "is too large for a coefficient")
            curves[name] = mean_at_each(alpha_deg[straight], coefficient[straight])
    if not curves:
        raise InputError(f"{path}: no column called CL, CD or Cm")
    return curves


def _fit(
    draft: Draft, name: str, curve: Curve, fit_deg: tuple[float, float], flown: bool, key: str
) -> None:
    alpha_deg, coefficient = curve
    x = np.radians(alpha_deg) if name == "cl" else held(np.radians(alpha_deg))
    if name == "cd":
        x = (draft.read("wing.cl0", Coefficient) + draft.read("wing.cl_alpha", Positive) * x) ** 2
    fitted = (fit_deg[0] <= alpha_deg) & (alpha_deg <= fit_deg[1])
    if not fitted.any() or np.ptp(x[fitted]) < 1e-4:
        raise InputError(
            f"{draft.place(key)}: a line needs two angles from {fit_deg[0]:g} to "
            f"{fit_deg[1]:g} deg; add points, or set wing.fit_deg to where the flow is attached"
        )
    constant, slope = polynomial.polyfit(x[fitted], coefficient[fitted], 1).tolist()
    if name != "cm" and slope < 1e-6:
        grows = "lift does not grow with angle" if name == "cl" else "drag does not grow with lift"
        raise InputError(f"{draft.place(key)}: {grows} from {fit_deg[0]:g} to {fit_deg[1]:g} deg")

    found: dict[str, object] = {f"{name}0": constant, f"{name}_alpha": slope}
    if name == "cd":
        # Inviscid points put the constant at zero, give or take rounding.
        constant = max(constant, 0.0)
        aspect_ratio = draft.read("wing.span_m", Size) ** 2 / draft.read("wing.area_m2", Positive)
        found = {"cd0": constant, "oswald": 1 / (pi * aspect_ratio * slope)}
    departure = np.transpose([alpha_deg, coefficient - constant - slope * x]).tolist()
    found[f"{name}_departure"] = departure if flown else None
    peaks_deg = alpha_deg[:-1][(np.diff(coefficient) < 0) & (alpha_deg[:-1] >= 4)]
    if name == "cl" and flown and peaks_deg.size:
        found["stall_alpha_deg"] = min(float(peaks_deg[0]), 30.0)
    settings = (
        ["wing.fit_deg", "wing.fly_points"] if key == "wing.points_file" else ["wing.fit_deg"]
    )
    draft.give("wing", found, key, *settings)
