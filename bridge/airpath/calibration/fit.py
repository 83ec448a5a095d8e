"""Robust least squares with priors, by Gauss-Newton steps.

The errors are whitened by their covariance, which is estimated afresh at each step. The sensors'
steady errors are fitted too, and then dropped. Intervals come from the posterior's curvature, and
hold only if the values left out of the fit are right.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from airpath.aircraft import AircraftSpec, resolve
from airpath.aircraft.load import change_aircraft
from airpath.calibration.evidence import Evidence
from airpath.calibration.unknowns import INSEPARABLE, Unknown
from airpath.core.errors import InputError
from airpath.logs.series import Array, Mask

Errors = Mapping[str, Array]

_MAX_ITERATIONS = 12
_PROBE_STEPS = 0.02
_LONGEST_STEP = 1.5
_CONVERGED_SIGMAS = 0.2
# A value counts as measured when the logs at least halve its prior.
_MEASURED_SIGMA = 0.5
_TANGLED_CORRELATION = 0.9


@dataclass(frozen=True)
class Solution:
    """In steps of each unknown's prior."""

    steps: Array
    covariance: Array
    errors: Errors
    converged: bool


@dataclass(frozen=True)
class Problem:
    spec: AircraftSpec
    unknowns: Sequence[Unknown]
    evidence: Evidence
    ignored: Collection[str] = ()
    """Quantities that take no part."""

    def changes(self, steps: Array) -> dict[str, Any]:
        moved = zip(self.unknowns, steps.tolist(), strict=True)
        each = [unknown.changes(self.spec, by) for unknown, by in moved if by]
        return {key: value for changes in each for key, value in changes.items()}

    def errors(self, steps: Array) -> Errors:
        model = resolve(change_aircraft(self.spec, self.changes(steps)))
        return {name: pair.error for name, pair in self.evidence.pairs(model).items()}

    def solve(self, windows: Mask, start: Array | None = None) -> Solution:
        """Fit to these windows alone."""
        count = len(self.unknowns)
        steps = np.zeros(count) if start is None else start
        errors = self.errors(steps)
        unseen = np.array([unknown.sensor_error / unknown.prior for unknown in self.unknowns])
        for _ in range(_MAX_ITERATIONS):
            probes = [self.errors(steps + _PROBE_STEPS * axis) for axis in np.eye(count)]
            slopes = {
                name: np.transpose([probe[name] - errors[name] for probe in probes]) / _PROBE_STEPS
                for name in errors
            }
            change, covariance = self._linear_fit(steps, errors, slopes, windows)
            change /= max(1.0, np.abs(change).max() / _LONGEST_STEP)
            steps, errors = self._step(steps, change)
            covariance += np.diag(unseen**2)
            if (np.abs(change) < _CONVERGED_SIGMAS * np.sqrt(np.diag(covariance))).all():
                return Solution(steps, covariance, errors, True)
        return Solution(steps, covariance, errors, False)

    def _linear_fit(
        self, steps: Array, errors: Errors, slopes: Errors, windows: Mask
    ) -> tuple[Array, Array]:
        """The best change and its covariance. Misfit is not noise, so the two are iterated."""
        count, sensor_slopes = len(steps), self.evidence.sensor_slopes
        slopes = {name: np.c_[slopes[name], sensor_slopes[name]] for name in errors}
        change: Array = np.zeros(slopes["lift"].shape[1])
        for _ in range(3):
            curvature, gradient = np.eye(len(change)), np.r_[steps, 0 * change[count:]]
            for name, error in errors.items():
                rows = windows & self.evidence.usable[name]
                if rows.any() and name not in self.ignored:
                    left = error + slopes[name] @ change
                    root = cholesky(self.evidence.covariance(name, left, rows), lower=True)
                    white = solve_triangular(root, np.c_[error, slopes[name]][rows], lower=True)
                    curvature += white[:, 1:].T @ white[:, 1:]
                    gradient += white[:, 1:].T @ white[:, 0]
            change = -np.linalg.solve(curvature, gradient).astype(float)
        return change[:count], np.linalg.inv(curvature).astype(float)[:count, :count]

    def _step(self, steps: Array, change: Array) -> tuple[Array, Errors]:
        try:
            return steps + change, self.errors(steps + change)
        except InputError as error:
            raise InputError(
                f"the fit runs to an impossible aircraft ({error}); "
                f"is {self.spec.name} the aircraft that flew?"
            ) from None


def why_unfit(unknowns: Sequence[Unknown], covariance: Array) -> dict[str, str]:
    """The values that the logs do not settle, by name, each with the reason."""
    names = [unknown.name for unknown in unknowns]
    sigmas = np.sqrt(np.diag(covariance))
    correlation = np.abs(covariance / np.outer(sigmas, sigmas)) - np.eye(len(names))
    reasons, tangled = {}, {}
    for index in np.flatnonzero(sigmas > _MEASURED_SIGMA):
        reasons[names[index]] = "the logs say too little about it"
        if correlation[index].max() > _TANGLED_CORRELATION:
            partner = names[correlation[index].argmax()]
            tangled[names[index], partner] = "they have the same effect in these logs"
    for (first, second), why in (tangled | INSEPARABLE).items():
        if first in names and second in names:
            reasons[first] = f"cannot be told from {second}: {why}"
            reasons[second] = f"cannot be told from {first}: {why}"
    return reasons
