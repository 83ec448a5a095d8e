"""Fitting how each body rate answers the controls: its power, its damping and the actuators' lag.

Each stretch's rate is simulated from the logged commands. Errors are weighed by their change over
a tenth of a second, since gusts and trim act slowly, and an autopilot that answers them would
otherwise bias the fit.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import pi
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from airpath.calibration.stretches import GRID_HZ, LEAD_S, USED_S, Expected, Stretches
from airpath.logs.series import Array, Mask

_LEAST_STRETCHES, _MOST_STRETCHES = 4, 30
# A stretch counts for an axis if its controls move this much, against the liveliest few.
_LIVELY_SHARE = 0.5
_STRIDE = GRID_HZ // 10
# Off zero by a trifle, since an axis may have no damping at all.
_LAPLACE = 1e-9 + 2j * pi * np.fft.rfftfreq((LEAD_S + USED_S) * GRID_HZ, 1 / GRID_HZ)
_TRENDS = np.linalg.qr(np.vander(np.linspace(-1, 1, USED_S * GRID_HZ), 3))[0]
# One standard deviation of each, before the fit. Power, lag and the airflow's moment are fitted by
# their logarithms.
POWER_PRIOR, LAG_PRIOR = 0.6, 0.7
_DAMPING_PRIOR_PER_S, _DAMPING_PRIOR_SHARE = 1.0, 0.6
_AIRFLOW_PRIOR, _LEAD_PRIOR_S = 0.7, 0.5
# The delays of motors, servos and tilts are taken as known, and their doubt widens the intervals.
_DELAY_DOUBTS_S = np.array([0.002, 0.004, 0.004])
# Neighbouring errors are alike, and so say about half as much as if they were not.
_ALIKE = 1.5
_MOST_STEPS = 5.0


class Lags(NamedTuple):
    """The model's, in seconds. A motor's shaft and its ESC each have one."""

    shaft_s: float
    motor_s: float
    """Both together."""
    servo_s: float
    tilt_s: float
    motor_delay_s: float
    servo_delay_s: float


@dataclass(frozen=True)
class AxisFit:
    axis: int
    seconds: float
    log_power: float
    """The logarithm of the control power over the model's."""
    power_sigma: float
    model_damping_per_s: float
    damping_per_s: float
    damping_sigma: float
    explained_before: float
    explained: float
    """The share of the rate's variance, on stretches that a trial fit did not see."""
    chosen: Mask


class Fitted(NamedTuple):
    axes: list[AxisFit]
    log_lag: float
    lag_sigma: float


class Axis:
    """Its values are steps of each prior: power, damping, and the airflow's moment or a lead.

    On the wing the angle of attack and the sideslip are simulated too. Only the rates about the
    other two axes are taken as they were logged.
    """

    def __init__(
        self,
        index: int,
        stretches: Stretches,
        expected: Expected,
        lags: Lags,
        on_wing: bool,
        has_lead: bool,
    ) -> None:
        self.index, self._lags, self._on_wing, self._has_lead = index, lags, on_wing, has_lead
        self.chosen = chosen = _lively(_detrended(expected.controls(index)).std(axis=1))
        self.rates = _detrended(stretches.rates_rad_s[chosen, :, index])
        self._damping_per_s = expected.damping_per_s(index)[chosen, None]
        corner = _LAPLACE / (2 * pi) * (1 / stretches.filter_hz[chosen, None])
        delay = np.exp(-_LAPLACE * stretches.delay_s[chosen, None])
        self._sensing = delay / (1 + np.sqrt(2) * corner + corner**2)

        # From here on the middle axis is frequency.
        laplace, per_rate, per_airflow = _LAPLACE[:, None], *(x[chosen] for x in expected[3:])
        settling = np.diagonal(per_airflow[..., 3:], axis1=1, axis2=2)[:, None]
        through_air = on_wing * per_airflow[:, None, :, index] / (laplace - settling)
        others = np.fft.rfft(stretches.rates_rad_s[chosen] * (np.arange(3) != index), axis=1)
        by_others = others @ per_rate
        controls = np.fft.rfft([cause[chosen] for cause in expected[:3]], axis=2)
        self._controls, self._coupling = controls[..., index], by_others[..., index]
        self._controls_by_air = (controls[..., 3:] * through_air).sum(axis=-1)
        self._coupling_by_air = (by_others[..., 3:] * through_air).sum(axis=-1)
        self._own_by_air = (per_rate[:, None, index, 3:] * through_air).sum(axis=-1)

    @property
    def model_damping_per_s(self) -> float:
        return float(self._damping_per_s.mean())

    @property
    def damping_prior(self) -> float:
        return _DAMPING_PRIOR_PER_S + _DAMPING_PRIOR_SHARE * abs(self.model_damping_per_s)

    def errors(self, steps: Array, lag_steps: float, late_steps: float = 0.0) -> Array:
        """The logged rate less the simulated one, a row for each stretch."""
        power, damping, other = steps
        shaft_s, motor_s, servo_s, tilt_s, motor_delay_s, servo_delay_s = self._lags
        longer = np.exp(LAG_PRIOR * lag_steps)
        motor_s, servo_s = (
            (motor_s, servo_s * longer) if self._on_wing else (motor_s * longer, servo_s)
        )
        shaft_s, stiffer = min(shaft_s, motor_s), np.exp(_AIRFLOW_PRIOR * other)
        lead = 1 + self._has_lead * _LEAD_PRIOR_S * other * _LAPLACE
        motors = lead * _lagged(shaft_s) * _lagged(motor_s - shaft_s)
        delays_s = [motor_delay_s, servo_delay_s, servo_delay_s] + late_steps * _DELAY_DOUBTS_S
        delays = np.exp(-np.outer(delays_s, _LAPLACE))
        lagged = (delays * [motors, _lagged(servo_s), _lagged(tilt_s)])[:, None]
        controls = np.exp(POWER_PRIOR * power) * self._controls + stiffer * self._controls_by_air
        forcing = (lagged * controls).sum(axis=0) * self._sensing
        forcing += self._coupling + stiffer * self._coupling_by_air
        own_per_s = self._damping_per_s + self.damping_prior * damping
        response = 1 / (_LAPLACE + own_per_s - stiffer * self._own_by_air)
        response[:, 0] = 0
        errors = self.rates - _detrended(np.fft.irfft(forcing * response))
        if not (self._on_wing and self.index == 2):
            # What is left of the state that a stretch began in is a slow trend, or has died away.
            return errors
        # The Dutch roll rings on, with a size and a phase of its own.
        ringing = _detrended(np.fft.irfft([response, response * _lagged(1.0)])).transpose(1, 2, 0)
        free = np.linalg.qr(ringing)[0]
        return np.asarray(errors - (free @ (free.mT @ errors[..., None]))[..., 0])


def fit_responses(axes: Sequence[Axis]) -> Fitted:
    """The axes share one lag."""
    every = [np.ones(len(axis.rates), bool) for axis in axes]
    steps, covariance = _solve(axes, every, np.zeros(3 * len(axes) + 1))
    unseen = [np.zeros_like(axis.rates) for axis in axes]
    for half in (0, 1):
        seen = [np.arange(len(axis.rates)) % 2 == half for axis in axes]
        trial = _solve(axes, seen, steps)[0]
        for errors, rows, found in zip(unseen, seen, _errors(axes, trial), strict=True):
            errors[~rows] = found[~rows]
    sigmas, before = np.sqrt(np.diag(covariance)), _errors(axes, 0 * steps)
    fits = [
        AxisFit(
            axis=axis.index,
            seconds=float(USED_S * len(axis.rates)),
            log_power=POWER_PRIOR * steps[3 * i],
            power_sigma=POWER_PRIOR * sigmas[3 * i],
            model_damping_per_s=axis.model_damping_per_s,
            damping_per_s=axis.model_damping_per_s + axis.damping_prior * float(steps[3 * i + 1]),
            damping_sigma=axis.damping_prior * sigmas[3 * i + 1],
            explained_before=_explained(axis, before[i]),
            explained=_explained(axis, unseen[i]),
            chosen=axis.chosen,
        )
        for i, axis in enumerate(axes)
    ]
    return Fitted(fits, LAG_PRIOR * steps[-1], LAG_PRIOR * sigmas[-1])


def _solve(axes: Sequence[Axis], seen: Sequence[Mask], start: Array) -> tuple[Array, Array]:
    def changes(steps: Array, late_steps: float = 0.0) -> list[Array]:
        pairs = zip(_errors(axes, steps, late_steps), seen, strict=True)
        return [_quick(errors[rows]).ravel() for errors, rows in pairs]

    def weighed(steps: Array, scatters: Sequence[float], late_steps: float = 0.0) -> Array:
        return np.concatenate([steps, *map(np.divide, changes(steps, late_steps), scatters)])

    # A rate that would run away by itself is only the autopilot's loop, read backwards.
    steps, least = start, np.full(len(start), -_MOST_STEPS)
    least[1::3] = [min(-(a.model_damping_per_s + 1) / a.damping_prior, -0.1) for a in axes]
    # The scatter is that of the best fit so far, so a first fit is made twice.
    for _ in range(1 if start.any() else 2):
        scatters = [_ALIKE * max(float(errors.std()), 1e-5) for errors in changes(steps)]
        found = least_squares(
            weighed,
            steps,
            bounds=(least, _MOST_STEPS),
            xtol=1e-3,
            ftol=1e-3,
            max_nfev=20,
            args=(scatters,),
        )
        steps = found.x
    slopes = np.asarray(found.jac, float)
    covariance = np.linalg.inv(slopes.T @ slopes).astype(float)
    moved = covariance @ slopes.T @ (weighed(steps, scatters, 1.0) - found.fun)
    return steps, covariance + np.outer(moved, moved)


def _errors(axes: Sequence[Axis], steps: Array, late_steps: float = 0.0) -> list[Array]:
    each = zip(axes, steps[:-1].reshape(-1, 3), strict=True)
    return [axis.errors(own, steps[-1], late_steps) for axis, own in each]


def _explained(axis: Axis, errors: Array) -> float:
    return float(1 - np.sum(errors**2) / max(np.sum(axis.rates**2), 1e-12))


def _lively(activity: Array) -> Mask:
    """None, if there are too few."""
    ranked = np.sort(activity)[::-1]
    if len(ranked) < _LEAST_STRETCHES or ranked[_LEAST_STRETCHES - 1] < 1e-3:
        return np.zeros(len(activity), bool)
    least = max(_LIVELY_SHARE * ranked[_LEAST_STRETCHES - 1], ranked[:_MOST_STRETCHES][-1])
    return np.asarray(activity >= least)


def _quick(values: Array) -> Array:
    """The change over each tenth of a second."""
    tenths: Array = values.reshape(len(values), 10 * USED_S, _STRIDE).mean(axis=2)
    return np.diff(tenths)


def _lagged(lag_s: float) -> Array:
    return np.asarray(1 / (1 + lag_s * _LAPLACE))


def _detrended(values: Array) -> Array:
    """The part of each stretch that is used, less a parabola."""
    used = values[..., LEAD_S * GRID_HZ :]
    return np.asarray(used - used @ _TRENDS @ _TRENDS.T)
