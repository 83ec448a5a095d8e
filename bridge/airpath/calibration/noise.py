"""How errors scatter from window to window. Gusts outlast a window, so neighbours are alike."""

from math import inf, log, sqrt

import numpy as np
from scipy.special import stdtrit

from airpath.calibration.windows import WINDOW_S
from airpath.logs.series import Array, Mask

Z_95 = 1.96
_MAD_TO_SIGMA = 1.4826
_OUTLIER_SIGMAS = 3.5
_MAX_CORRELATION = 0.95
_UNRELATED_SHARE = 0.05


def covariance(
    time_s: Array,
    errors: Array,
    floor: float = 0.0,
    gust_rate_hz: Array | None = None,
    memory_s: float = inf,
) -> Array:
    """With `gust_rate_hz`, the scale lengths of air that pass each second, errors are taken to
    follow the vertical gust. Otherwise their memory is estimated from the errors themselves,
    and is at most `memory_s`.
    """
    centred = errors - np.median(errors)
    limit = _OUTLIER_SIGMAS * max(_MAD_TO_SIGMA * float(np.median(np.abs(centred))), floor)
    tame = np.clip(centred, -limit, limit)
    tame -= tame.mean()
    alike = (
        _gusty(time_s, gust_rate_hz)
        if gust_rate_hz is not None
        else _remembering(time_s, tame, memory_s)
    )
    alike += _UNRELATED_SHARE * np.eye(len(errors))
    # Errors that are alike lie close to their own mean, and amount to few independent ones.
    spread = alike - alike.mean(axis=0) - alike.mean(axis=1)[:, None] + alike.mean()
    expected = max(float(np.trace(spread)), 1e-9)
    freedom = expected**2 / max(float(np.sum(spread**2)), 1e-9)
    widening = float(stdtrit(max(freedom, 2.0), 0.975)) / Z_95
    variance = max(widening**2 * float(tame @ tame) / expected, floor**2)
    # An outlier gets its excess as variance, so that it has next to no pull.
    excess = np.maximum(np.abs(centred) - limit, 0)
    return np.asarray(variance * alike + np.diag(9 * excess**2))


def standard_error(
    time_s: Array, errors: Array, chosen: Mask, gust_rate_hz: Array | None = None
) -> float:
    """Of the mean over the chosen windows. Every finite error helps to size the scatter."""
    known = np.isfinite(errors)
    if known.sum() < 2 or not chosen[known].any():
        return inf
    rates = None if gust_rate_hz is None else gust_rate_hz[known]
    every = covariance(time_s[known], errors[known], gust_rate_hz=rates)
    return sqrt(every[np.ix_(chosen[known], chosen[known])].mean())


def _remembering(time_s: Array, errors: Array, memory_s: float) -> Array:
    """Correlation that fades exponentially, as fast as it does between neighbours."""
    gaps_s = np.diff(time_s)
    step_s = max(WINDOW_S, float(np.median(gaps_s))) if len(gaps_s) else WINDOW_S
    changes = np.diff(errors)[gaps_s < 1.5 * step_s]
    correlation = 0.0
    if len(changes) and errors.any():
        correlation = 1 - float(np.mean(changes**2) / (2 * np.var(errors, ddof=1)))
        # A short series understates it by about this.
        correlation += (1 + 3 * correlation) / len(errors)
    fading_hz = -log(min(max(correlation, 0.05), _MAX_CORRELATION)) / step_s
    return np.asarray(np.exp(-max(fading_hz, 1 / memory_s) * np.abs(time_s[:, None] - time_s)))


def _gusty(time_s: Array, rate_hz: Array) -> Array:
    """The correlation of Dryden's vertical gust, averaged over each window."""
    passed = np.r_[0.0, np.cumsum(np.diff(time_s) * (rate_hz[1:] + rate_hz[:-1]) / 2)]
    points = passed[:, None] + rate_hz[:, None] * WINDOW_S * np.array([-1 / 3, 0, 1 / 3])
    apart = np.abs(points[:, None, :, None] - points[None, :, None, :])
    return np.asarray(((1 - apart / 2) * np.exp(-apart)).mean(axis=(2, 3)))
