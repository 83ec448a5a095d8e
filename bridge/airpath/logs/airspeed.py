"""The wind and true airspeed from GPS, and what they say about the pitot.

Over a flight, ground velocity is the wind plus a fixed multiple of the indicated speed along the
heading. That is linear in complex numbers, where the multiple's angle takes up any compass error.
It needs headings that differ, and takes the wind as steady and the same at every height.
A multirotor shows the wind by its lean, since its drag goes as its speed through the air.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.logs import quaternions
from airpath.logs.phases import Period, is_wingless, rows_of, wing_borne
from airpath.logs.series import RATE_HZ, Array, Mask, mean, median, runs
from airpath.logs.table import ACCELERATIONS, ATTITUDE, FlightLog, Signals
from airpath.wind import WindSpec

_LEAST_S = 15.0
# Two equal legs 65 degrees apart spread this much.
_LEAST_HEADING_SPREAD = 0.29
_PLAUSIBLE_READING = (0.75, 1.3)
_STEPS_WITHOUT_HEADING = 5
_LEAST_SPEED_SPREAD_M_S = 1.5
_LEAST_DRAG_PER_S = 0.03
_PROFILE_HEIGHTS_M = (0.0, 0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 60.0, 120.0, 300.0)


@dataclass(frozen=True)
class MeanWind:
    speed_m_s: float
    from_deg: float
    height_m: float
    """The mean height at which it was met."""
    source: str


@dataclass(frozen=True)
class AirData:
    gps_tas_m_s: Array
    """Ground velocity less the flight's mean wind; NaN where the wind could not be found."""
    pitot_fault: str | None
    wind: MeanWind | None
    """Of the flight that was longest on the wing."""
    wind_m_s: NDArray[np.complex128]
    """North and east, for each sample. Off the wing it is weaker nearer the ground."""


def air_data(log: FlightLog, phases: Sequence[Period]) -> AirData:
    signals, has_pitot = log.signals, log.has_pitot is not False
    on_wing = rows_of(signals, filter(wing_borne, phases))
    is_noisy = log.kind in ("dataflash", "tlog")
    fault = _stuck(signals, on_wing, is_noisy) if has_pitot else None
    ground = signals.v_north_m_s + 1j * signals.v_east_m_s
    usable = on_wing & np.isfinite(ground) & ~(signals.in_gap > 0)
    if has_heading := bool(np.isfinite(signals.yaw_deg[usable]).any()):
        usable &= ~(np.abs(signals.roll_deg) > 20) & np.isfinite(signals.yaw_deg)
    trusted = not fault and (signals.ias_m_s[usable] > 5).sum() > 0.9 * usable.sum()
    speed = signals.ias_m_s if trusted else np.ones(len(ground))
    usable &= speed > (5 if trusted else 0)
    wind_m_s, winds = np.full(len(ground), nan, complex), []
    wingless = is_wingless(signals, phases)
    for flight in {phase.flight for phase in phases} - {None}:
        rows = rows_of(signals, (phase for phase in phases if phase.flight == flight))
        fit = rows & usable
        yaw_deg = signals.yaw_deg[fit] if has_heading else None
        if wingless and (wind := _wind_by_lean(signals, fit := rows)) is not None:
            wind_m_s[rows] = wind
            winds.append((fit.sum(), _mean_wind(wind, signals.height_m[fit], "fitted to the lean")))
        elif not wingless and (wind := _fitted_wind(ground[fit], speed[fit], yaw_deg)) is not None:
            winds.append((fit.sum(), _mean_wind(wind, signals.height_m[fit], "fitted to GPS")))
            lower = _profile(signals.height_m[rows], mean(signals.height_m[fit]))
            wind_m_s[rows] = wind * np.where(on_wing[rows], 1.0, lower)
    tas_m_s = np.hypot(np.abs(ground - wind_m_s), signals.climb_m_s)
    if has_pitot:
        fault = fault or _implausible(signals, on_wing, tas_m_s)
    longest = max(winds, key=lambda pair: pair[0], default=None)
    usual = longest[1] if longest else _logged_wind(signals, phases)
    logged_m_s = signals.wind_north_m_s + 1j * signals.wind_east_m_s
    return AirData(tas_m_s, fault, usual, np.where(np.isfinite(wind_m_s), wind_m_s, logged_m_s))


def _profile(height_m: Array, known_at_m: float) -> Array:
    """The wind at each height over that at a known one, by the usual logarithmic profile."""
    shares = [WindSpec().shear(height_m) for height_m in _PROFILE_HEIGHTS_M]
    known = np.interp(max(known_at_m, 2.0), _PROFILE_HEIGHTS_M, shares)
    return np.asarray(np.nan_to_num(np.interp(height_m, _PROFILE_HEIGHTS_M, shares) / known, nan=1))


def _wind_by_lean(signals: Signals, rows: Mask) -> complex | None:
    """The force square to the thrust is a fixed multiple of the wind less the ground velocity."""
    felt = signals.vectors(ACCELERATIONS)[rows] * (1.0, 1.0, 0.0)
    drag = quaternions.rotate(signals.vectors(ATTITUDE)[rows], felt) @ (1, 1j, 0)
    ground = (signals.v_north_m_s + 1j * signals.v_east_m_s)[rows]
    known = np.isfinite(drag + ground)
    if known.sum() <= _LEAST_S * RATE_HZ or ground[known].std() < _LEAST_SPEED_SPREAD_M_S:
        return None
    drag, ground = drag[known], ground[known]
    per_m_s = -np.vdot(ground - ground.mean(), drag).real / (len(ground) * ground.var())
    return complex(ground.mean() + drag.mean() / per_m_s) if per_m_s > _LEAST_DRAG_PER_S else None


def _fitted_wind(ground: NDArray[Any], speed: Array, yaw_deg: Array | None) -> complex | None:
    heading = np.exp(1j * (np.angle(ground) if yaw_deg is None else np.radians(yaw_deg)))
    if len(heading) <= _LEAST_S * RATE_HZ or np.var(heading) <= _LEAST_HEADING_SPREAD:
        return None
    if yaw_deg is not None:
        return complex(np.linalg.lstsq(np.c_[speed * heading, np.ones(len(heading))], ground)[0][1])
    # With no heading only the speed through the air can be matched, by Gauss-Newton steps.
    for _ in range(_STEPS_WITHOUT_HEADING):
        terms = np.c_[heading.real, heading.imag, speed]
        north, east, _ = np.linalg.lstsq(terms, (ground * heading.conj()).real, rcond=1e-3)[0]
        heading = np.exp(1j * np.angle(ground - complex(north, east)))
    return complex(north, east)


def _logged_wind(signals: Signals, phases: Sequence[Period]) -> MeanWind | None:
    wind = signals.wind_north_m_s + 1j * signals.wind_east_m_s
    rows = rows_of(signals, (phase for phase in phases if phase.flight)) & np.isfinite(wind)
    return (
        _mean_wind(wind[rows].mean(), signals.height_m[rows], "as logged") if rows.any() else None
    )


def _mean_wind(velocity: complex, height_m: Array, source: str) -> MeanWind:
    return MeanWind(
        abs(velocity), float(np.angle(-velocity, deg=True) % 360), mean(height_m), source
    )


def equivalent(signals: Signals, tas_m_s: Array) -> Array:
    return tas_m_s * np.sqrt(signals.density_kg_m3 / SEA_LEVEL_DENSITY_KG_M3)


def _stuck(signals: Signals, on_wing: Mask, noisy: bool) -> str | None:
    unchanged = np.abs(np.diff(signals.ias_m_s, prepend=nan)) < 1e-6
    speed_m_s = signals.ground_speed_m_s
    for rows in runs(unchanged & on_wing, 10.0):
        if noisy or np.ptp(speed_m_s[rows]) > 2:
            return (
                f"the airspeed sensor is stuck at {signals.ias_m_s[rows.start]:.1f} m/s from "
                f"{signals.time_s[rows.start]:.0f} s to {signals.time_s[rows.stop - 1]:.0f} s"
            )
    return None


def _implausible(signals: Signals, on_wing: Mask, tas_m_s: Array) -> str | None:
    ias_m_s, speed_m_s = signals.ias_m_s, signals.ground_speed_m_s
    share = median(ias_m_s[on_wing] / np.maximum(equivalent(signals, tas_m_s)[on_wing], 1.0))
    if share is not None and not _PLAUSIBLE_READING[0] < share < _PLAUSIBLE_READING[1]:
        return f"the airspeed sensor is implausible: it reads {share:.0%} of what GPS and wind give"
    # No small aircraft flies in a wind that would explain these.
    for odd in (on_wing & (ias_m_s < 4) & (speed_m_s > 12), (ias_m_s > 18) & (speed_m_s < 1)):
        for rows in runs(odd, 10.0):
            return (
                f"the airspeed sensor is implausible: from {signals.time_s[rows.start]:.0f} s it "
                f"reads {median(ias_m_s[rows]):.1f} m/s at {median(speed_m_s[rows]):.1f} m/s "
                "over the ground"
            )
    return None
