"""A log cut into short windows, each within one phase."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from airpath.core.actuators import SITL_PITOT_RATIO, ThrustScale
from airpath.logs import FlightLog, Measured, measure
from airpath.logs.airspeed import air_data, equivalent
from airpath.logs.parameters import motor_param
from airpath.logs.phases import Period, rows_between, wing_borne
from airpath.logs.series import RATE_HZ, Array, Mask, first_known, median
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
    gps_tas_m_s: Array
    """True airspeed that does not rest on the pitot. It has a value for each sample."""
    pitot_usable: bool
    params: Mapping[str, float]
    """As flown."""
    airspeed_gain: float = 1.0
    """Indicated airspeed over what the pitot itself reads."""
    shows_battery: bool = True
    """Whether the voltage is one battery's, as it was measured."""
    sag_is_assumed: bool = False

    def having(self, **signals: Array) -> "Windows":
        return replace(self, log=replace(self.log, signals=replace(self.log.signals, **signals)))

    def mean(self, signal: Array) -> Array:
        return np.asarray(signal[self.rows].mean(axis=1))

    @property
    def time_s(self) -> Array:
        return self.mean(self.log.signals.time_s)

    @property
    def gps_eas_m_s(self) -> Array:
        return equivalent(self.log.signals, self.gps_tas_m_s)

    @property
    def airspeed_ratio(self) -> float:
        """The `ARSPD_RATIO` that most of the flight on the wing had."""
        logged = median(self.log.signals.airspeed_ratio[self.rows[self.on_wing]])
        return max(logged or self.params.get("ARSPD_RATIO", SITL_PITOT_RATIO), 0.1)

    @property
    def pitot_m_s(self) -> Array:
        """What the pitot itself read, whichever sensor and ratio were in use."""
        signals = self.log.signals
        changed = np.sqrt(np.nan_to_num(signals.airspeed_ratio / self.airspeed_ratio, nan=1.0))
        return np.asarray(signals.ias_m_s / np.maximum(changed, 0.1) / self.airspeed_gain)

    @property
    def thrust_scale(self) -> ThrustScale:
        params, usual = self.params, ThrustScale()
        scale = ThrustScale(
            min(max(motor_param(params, "THST_EXPO", usual.expo), -1.0), 1.0),
            motor_param(params, "SPIN_MIN", usual.spin_min),
            motor_param(params, "SPIN_MAX", usual.spin_max),
            motor_param(params, "BAT_VOLT_MIN"),
            motor_param(params, "BAT_VOLT_MAX"),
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
    pitot_usable = log.has_pitot is not False and not air.pitot_fault
    # A table's true airspeed may itself come from the pitot; with no pitot it has the gusts.
    airspeeds = air.gps_tas_m_s, signals.tas_m_s
    return Windows(
        log=log,
        measured=measured,
        rows=rows,
        phase=np.array([phase.name for phase in phases], str),
        flight=np.array([flight for *_, flight in found], np.intp),
        on_wing=np.array([wing_borne(phase) for phase in phases], bool),
        on_rotors=lifted & aloft & (signals.ground_speed_m_s[rows] < 3).all(axis=1),
        steady=steady[rows].all(axis=1),
        gps_tas_m_s=first_known(*airspeeds[:: 1 if pitot_usable else -1]),
        pitot_usable=pitot_usable,
        params=log.flown_params,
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
            whole = (s for s in starts if not (log.signals.in_gap[s : s + _SAMPLES] > 0).any())
            (on_wing if wing_borne(phase) else others).extend((s, phase, flight) for s in whole)
    kept = [
        window
        for group in (on_wing, others)
        for window in group[:: max(1, -(-2 * len(group) // MAX_WINDOWS))]
    ]
    return sorted(kept, key=lambda window: window[0])
