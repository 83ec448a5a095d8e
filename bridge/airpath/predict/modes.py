"""The linear modes about level flight, from the model's own forces, with thrust held constant."""

from math import cos, log, sin, tan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from airpath.aircraft.model import Model
from airpath.core.units import GRAVITY_M_S2
from airpath.physics.forces import Inputs, State, forces
from airpath.predict.trim import balance, pitch_deflections

Array = NDArray[np.float64]
U, V, W, P, Q, R, ROLL, PITCH = range(8)
# Wide enough to span several knots of the wing's tables.
_STEP = 0.05


class Mode(NamedTuple):
    """An oscillation has a frequency and a damping ratio; a real root has neither."""

    name: str
    frequency_rad_s: float | None
    damping: float | None
    time_constant_s: float | None
    """The time to decay by a factor of e, if it is stable."""
    doubling_s: float | None


def linear_modes(model: Model, eas_m_s: float) -> list[Mode]:
    """At sea level. A pair that has split into two real roots appears twice."""
    matrix = state_matrix(model, eas_m_s)

    def roots(*states: int) -> list[complex]:
        return sorted(np.linalg.eigvals(matrix[np.ix_(states, states)]).astype(complex), key=abs)

    names = ("phugoid", "phugoid", "short period", "short period")
    named = list(zip(names, roots(U, W, Q, PITCH), strict=True))
    lateral = roots(V, P, R, ROLL)
    real = [root for root in lateral if not root.imag]
    ends = {real[0]: "spiral", real[-1]: "roll"} if real else {}
    coupled = "Dutch roll" if real else "roll-spiral"
    named += [(ends.get(root, coupled), root) for root in lateral[:2]]
    named += [(ends.get(root, "Dutch roll"), root) for root in lateral[2:]]
    return [_mode(name, complex(root)) for name, root in named if root.imag >= 0]


def state_matrix(model: Model, eas_m_s: float) -> Array:
    """The A of dx/dt = A x, for u, v, w, p, q, r, roll and pitch in body axes."""
    alpha_rad, elevator_rad, _ = balance(model, eas_m_s)
    deflections = pitch_deflections(model, elevator_rad)
    inertia = np.diag(model.inertia_kg_m2)
    inertia[0, 2] = inertia[2, 0] = -model.ixz_kg_m2

    def rates_of_change(state: Array) -> Array:
        u, v, w, p, q, r, roll, pitch = state.tolist()
        found = forces(model, State((u, v, w), (p, q, r)), Inputs(deflections))
        force, moment = found.wing_force_n, found.wing_moment_n_m
        down = np.array([-sin(pitch), sin(roll) * cos(pitch), cos(roll) * cos(pitch)])
        linear = np.divide(force, model.mass_kg) + GRAVITY_M_S2 * down
        linear -= np.cross((p, q, r), (u, v, w))
        return np.array([*linear, *np.linalg.solve(inertia, moment), p + r * tan(pitch), q])

    level = np.zeros(8)
    level[[U, W, PITCH]] = eas_m_s * cos(alpha_rad), eas_m_s * sin(alpha_rad), alpha_rad
    changes = [rates_of_change(level + d) - rates_of_change(level - d) for d in _STEP * np.eye(8)]
    return np.transpose(changes) / (2 * _STEP)


def _mode(name: str, root: complex) -> Mode:
    return Mode(
        name,
        abs(root) if root.imag else None,
        -root.real / abs(root) if root.imag else None,
        -1 / root.real if root.real < 0 else None,
        log(2) / root.real if root.real > 0 else None,
    )
