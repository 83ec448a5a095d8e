"""A log cut into short windows, each within one phase."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from airpath.core.actuators import SITL_PITOT_RATIO, ThrustScale
from airpath.logs import FlightLog, Measured, measure
from airpath.logs.airspeed import air_data, equivalent
from airpath.logs.phases import Period, rows_between, wing_borne
from airpath.logs.series import RATE_HZ, Array, Mask
from airpath.logs.steady import ROUGH, slow_descent_rows, steady_rows

WINDOW_S = 2.0
MAX_WINDOWS = 600
"""A longer log is sampled evenly, which keeps a fit to seconds."""

_SAMPLES = round(WINDOW_S * RATE_HZ)
_BEFORE_TAKEOFF_S = 10.0
_GROUND_EFFECT_M = 1.5


@dataclass(frozen=True)
class Windows:
    log: FlightLog
    measured: Measured
    rows: NDArray[np.intp]
    """The log's samples in each window."""
    phase: NDArray[np.str_]
    flight: NDArray[np.intp]
    on_wing: Mask
    on_rotors: Mask
    """Hovering, climbing or descending, clear of the ground. A transition is on neither."""
    steady: Mask
    gps_eas_m_s: Array
    """Like the log's signals, this has a value for each sample."""
    pitot_usable: bool
    airspeed_gain: float

    def mean(self, signal: Array) -> Array:
        return np.asarray(signal[self.rows].mean(axis=1))

    @property
    def time_s(self) -> Array:
        return self.mean(self.log.signals.time_s)

    @property
    def thrust_scale(self) -> ThrustScale:
        params, usual = self.log.params, ThrustScale()
        scale = ThrustScale(
            min(max(params.get("Q_M_THST_EXPO", usual.expo), 0.0), 1.0),
            params.get("Q_M_SPIN_MIN", usual.spin_min),
            params.get("Q_M_SPIN_MAX", usual.spin_max),
            params.get("Q_M_BAT_VOLT_MIN", 0.0),
            params.get("Q_M_BAT_VOLT_MAX", 0.0),
        )
        return scale if scale.spin_min < scale.spin_max else usual


def cut_windows(log: FlightLog) -> Windows:
    signals, measured = log.signals, measure(log)
    air = air_data(log, measured.phases)
    found = _starts(log, measured)
    starts = np.array([start for start, *_ in found], np.intp)
    rows = starts[:, None] + np.arange(_SAMPLES)
    steady = np.zeros(len(signals.time_s), bool)
    hovers, _ = steady_rows(signals, measured.phases, "hover", ROUGH)
    cruises, _ = steady_rows(signals, measured.phases, "cruise", ROUGH)
    for stretch in (hovers or slow_descent_rows(signals, measured.phases)) + cruises:
        steady[stretch] = True
    phases = [phase for _, phase, _ in found]
    lifted = np.array([phase.on_rotors and phase.name != "transition" for phase in phases], bool)
    aloft = (signals.height_m[rows] > _GROUND_EFFECT_M).all(axis=1)
    return Windows(
        log=log,
        measured=measured,
        rows=rows,
        phase=np.array([phase.name for phase in phases], str),
        flight=np.array([flight for *_, flight in found], np.intp),
        on_wing=np.array([wing_borne(phase) for phase in phases], bool),
        on_rotors=lifted & aloft & (signals.ground_speed_m_s[rows] < 3).all(axis=1),
        steady=steady[rows].all(axis=1),
        gps_eas_m_s=equivalent(signals, air.gps_tas_m_s),
        pitot_usable=log.has_pitot is not False and not air.pitot_fault,
        airspeed_gain=sqrt(max(log.params.get("ARSPD_RATIO", 2.0), 0.1) / SITL_PITOT_RATIO),
    )


def _starts(log: FlightLog, measured: Measured) -> list[tuple[int, Period, int]]:
    """Each window's first sample, phase and flight. The wait before take-off shows the pack."""
    phases = measured.phases
    on_wing: list[tuple[int, Period, int]] = []
    others = on_wing.copy()
    for phase, following in zip(phases, [*phases[1:], *phases[-1:]], strict=True):
        start_s = phase.start_s if phase.flight else phase.end_s - _BEFORE_TAKEOFF_S
        rows = rows_between(log.signals, max(start_s, phase.start_s), phase.end_s)
        if flight := phase.flight or following.flight:
            starts = range(rows.start, rows.stop - _SAMPLES + 1, _SAMPLES)
            (on_wing if wing_borne(phase) else others).extend((s, phase, flight) for s in starts)
    kept = [
        window
        for group in (on_wing, others)
        for window in group[:: max(1, -(-2 * len(group) // MAX_WINDOWS))]
    ]
    return sorted(kept, key=lambda window: window[0])
