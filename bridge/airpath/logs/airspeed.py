"""True airspeed from GPS, and what that says about the pitot.

Over a flight, ground velocity is the wind plus a fixed multiple of the indicated speed along the
heading. That is linear in complex numbers, where the multiple's angle takes up any compass error.
It needs headings that differ, and takes the wind as steady and the same at every height.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan

import numpy as np

from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.logs.phases import Period, rows_of, wing_borne
from airpath.logs.series import RATE_HZ, Array, Mask, median, runs
from airpath.logs.table import FlightLog, Signals

_LEAST_S = 15.0
# Two equal legs 65 degrees apart spread this much.
_LEAST_HEADING_SPREAD = 0.29
_PLAUSIBLE_READING = (0.75, 1.3)


@dataclass(frozen=True)
class AirData:
    gps_tas_m_s: Array
    """Ground velocity less the flight's mean wind; NaN where the wind could not be found."""
    pitot_fault: str | None


def air_data(log: FlightLog, phases: Sequence[Period]) -> AirData:
    signals = log.signals
    on_wing = rows_of(signals, filter(wing_borne, phases))
    fault = (
        _stuck(signals, on_wing, noisy=log.kind != "run") if log.has_pitot is not False else None
    )
    ground = signals.v_north_m_s + 1j * signals.v_east_m_s
    usable = on_wing & (np.abs(signals.roll_deg) < 20) & np.isfinite(ground + signals.yaw_deg)
    tas_m_s = np.full(len(ground), nan)
    trusted = not fault and (signals.ias_m_s[usable] > 5).all()
    speed = signals.ias_m_s if trusted else np.ones(len(ground))
    for flight in {phase.flight for phase in phases} - {None}:
        rows = rows_of(signals, (phase for phase in phases if phase.flight == flight))
        fit = rows & usable
        heading = np.exp(1j * np.radians(signals.yaw_deg[fit]))
        if fit.sum() > _LEAST_S * RATE_HZ and np.var(heading) > _LEAST_HEADING_SPREAD:
            terms = np.c_[speed[fit] * heading, np.ones(len(heading))]
            wind = np.linalg.lstsq(terms, ground[fit])[0][1]
            tas_m_s[rows] = np.hypot(np.abs(ground[rows] - wind), signals.climb_m_s[rows])
    if log.has_pitot is not False:
        fault = fault or _implausible(signals, on_wing, tas_m_s)
    return AirData(tas_m_s, fault)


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
