"""Robust least squares with priors, by Gauss-Newton steps.

The errors are whitened by their covariance, which is estimated afresh at each step. In cruise,
where pitch and GPS check them, the sensors' steady errors are fitted too. Intervals come from the
posterior's curvature, and hold only if the values left out of the fit are right.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from airpath.aircraft import AircraftSpec, Model
from airpath.aircraft.load import change_aircraft
from airpath.calibration.along_path import POWERS
from airpath.calibration.evidence import Evidence
from airpath.calibration.noise import Z_95
from airpath.calibration.preparation import on_the_day
from airpath.calibration.unknowns import INSEPARABLE, Unknown
from airpath.core.errors import InputError
from airpath.logs.series import Array, Mask

Errors = Mapping[str, Array]
TOO_LITTLE = "the logs say too little about it"

# No model of a rotor or a battery is good enough to calibrate a sensor. These are matched as they
# were logged, and the sensors' errors only widen the intervals.
_TAKEN_AS_READ = ("lift", "hover_current", "hover_rpm", "voltage", *POWERS)
_MAX_ITERATIONS = 12
_PROBE_STEPS = 0.02
_LONGEST_STEP = 1.5
# Within this of where they were found, the slopes still hold.
_STRAIGHT_STEPS = 0.25
_CONVERGED_SIGMAS = 0.2
# A value counts as measured when the logs at least halve its prior; or, more roughly, when they
# show that the file's is wrong.
_MEASURED_SIGMA, _ROUGH_SIGMA = 0.5, 0.75
_TANGLED_CORRELATION = 0.9


@dataclass(frozen=True)
class Solution:
    """In steps of each unknown's prior."""

    steps: Array
    covariance: Array
    own_covariance: Array
    """Without the errors of the sensors that are taken as read: how the values trade in the fit."""
    errors: Errors
    slopes: Errors
    """Of the errors, with a column for each unknown and then for each of the sensors' errors."""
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
        return self._errors(self._model(steps))

    def _model(self, steps: Array) -> Model:
        try:
            spec = change_aircraft(self.spec, self.changes(steps))
            return on_the_day(spec, self.evidence.logs[0].log)
        except InputError as error:
            raise InputError(
                f"the fit runs to an impossible aircraft ({error}); "
                f"is {self.spec.name} the aircraft that flew?"
            ) from None

    def _errors(self, model: Model) -> Errors:
        return {name: pair.error for name, pair in self.evidence.pairs(model).items()}

    def solve(self, start: Array | None = None) -> Solution:
        count, windows = len(self.unknowns), np.ones(len(self.evidence.time_s), bool)
        steps = np.zeros(count) if start is None else start
        errors = self._errors(model := self._model(steps))
        slopes: Errors = {}
        probed_at, last, boldness = np.full(count, np.inf), np.zeros(count), np.ones(count)
        for _ in range(_MAX_ITERATIONS):
            if np.abs(steps - probed_at).max(initial=0) > _STRAIGHT_STEPS or not slopes:
                probes = [self.errors(steps + _PROBE_STEPS * axis) for axis in np.eye(count)]
                slopes, probed_at = self._columns(model, errors, probes), steps
            change, covariance, own = self._linear_fit(steps, errors, slopes, windows)
            change /= max(1.0, np.abs(change).max() / _LONGEST_STEP)
            # Misfit changes the weights, so a value that the logs hardly settle may swing.
            boldness /= np.where(change * last < -(last**2) / 2, 2, 1)
            last = change = boldness * change
            steps = steps + change
            errors = self._errors(model := self._model(steps))
            if (np.abs(change) < _CONVERGED_SIGMAS * np.sqrt(np.diag(covariance))).all():
                return Solution(steps, covariance, own, errors, slopes, True)
        return Solution(steps, covariance, own, errors, slopes, False)

    def _columns(self, model: Model, errors: Errors, probes: Sequence[Errors]) -> Errors:
        """The unknowns' slopes, then the sensors' that are fitted, then those that are not."""
        columns = {}
        for name, sensor in self.evidence.sensor_slopes(model).items():
            own = np.transpose([probe[name] - errors[name] for probe in probes]) / _PROBE_STEPS
            as_read = name in _TAKEN_AS_READ
            columns[name] = np.c_[own, sensor * (not as_read), sensor * as_read]
        return columns

    def steps_from(self, windows: Mask, near: Solution) -> Array:
        """What these windows alone would give: near enough to the whole fit to be linear."""
        return near.steps + self._linear_fit(near.steps, near.errors, near.slopes, windows)[0]

    def _linear_fit(
        self, steps: Array, errors: Errors, slopes: Errors, windows: Mask
    ) -> tuple[Array, Array, Array]:
        """The best change and its covariances. Misfit is not noise, so the two are iterated."""
        count, width = len(steps), slopes["lift"].shape[1]
        size = (count + width) // 2
        change: Array = np.zeros(size)
        for _ in range(3):
            curvature, gradient = np.eye(size, width), np.r_[steps, 0 * change[count:]]
            for name, error in errors.items():
                rows = windows & self.evidence.usable[name]
                if rows.any() and name not in self.ignored:
                    left = error + slopes[name][:, :size] @ change
                    root = cholesky(self.evidence.covariance(name, left, rows), lower=True)
                    white = solve_triangular(root, np.c_[error, slopes[name]][rows], lower=True)
                    curvature += white[:, 1 : size + 1].T @ white[:, 1:]
                    gradient += white[:, 1 : size + 1].T @ white[:, 0]
            covariance = np.linalg.inv(curvature[:, :size]).astype(float)
            change = -covariance @ gradient
        unseen = covariance @ curvature[:, size:]
        own = covariance[:count, :count]
        return change[:count], own + (unseen @ unseen.T)[:count, :count], own


def holding(solution: Solution, steps: Array, held: Mask) -> Array:
    """With some values put back to the file's, and the others making up for that."""
    covariance = solution.own_covariance
    moved = steps - covariance[:, held] @ np.linalg.solve(
        covariance[np.ix_(held, held)], steps[held]
    )
    return np.where(held, 0.0, moved)


def why_unfit(unknowns: Sequence[Unknown], steps: Array, covariance: Array) -> dict[str, str]:
    """The values that the logs do not settle, by name, each with the reason."""
    names = [unknown.name for unknown in unknowns]
    sigmas = np.sqrt(np.diag(covariance))
    correlation = np.abs(covariance / np.outer(sigmas, sigmas)) - np.eye(len(names))
    reasons, tangled = {}, {}
    for index in np.flatnonzero(sigmas > _MEASURED_SIGMA):
        if sigmas[index] > _ROUGH_SIGMA or abs(steps[index]) < Z_95 * sigmas[index]:
            reasons[names[index]] = TOO_LITTLE
        if correlation[index].max() > _TANGLED_CORRELATION:
            partner = names[correlation[index].argmax()]
            tangled[names[index], partner] = "they have the same effect in these logs"
    for (first, second), why in (tangled | INSEPARABLE).items():
        if first in names and second in names:
            reasons[first] = f"cannot be told from {second}: {why}"
            reasons[second] = f"cannot be told from {first}: {why}"
    return reasons
