"""A log cut into short windows, each within one phase."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from airpath.aircraft import Model
from airpath.core.actuators import SITL_PITOT_RATIO, ThrustScale
from airpath.core.errors import InputError
from airpath.logs import FlightLog, Measured, measure
from airpath.logs.air import share_of_standard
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
_HOVERING_M_S = 3.0


@dataclass(frozen=True)
class Windows:
    log: FlightLog
    measured: Measured
    rows: NDArray[np.intp]
    """The log's samples in each window."""
    phase: NDArray[np.str_]
    flight: NDArray[np.intp]
    on_wing: Mask
    lifted: Mask
    """In the air with the rotors running, whatever else it is doing."""
    aloft: Mask
    """Clear of the ground."""
    on_rotors: Mask
    """Hovering, climbing or descending, clear of the ground. A transition is on neither."""
    steady: Mask
    gps_tas_m_s: Array
    """True airspeed that does not rest on the pitot. It has a value for each sample."""
    wind_m_s: NDArray[np.complex128]
    """North and east, likewise."""
    pitot_usable: bool
    params: Mapping[str, float]
    """As flown."""
    airspeed_gain: float = 1.0
    """Indicated airspeed over what the pitot itself reads."""
    shows_battery: bool = True
    """Whether the voltage is one battery's, as it was measured."""
    sag_is_assumed: bool = False
    payload_kg: float = 0.0
    """What this flight weighed over the model."""

    def mass_kg(self, model: Model) -> float:
        return model.mass_kg + self.payload_kg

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


def thrust_scale(log: FlightLog, params: Mapping[str, float]) -> ThrustScale:
    density_kg_m3, usual = median(log.signals.density_kg_m3), ThrustScale()
    if density_kg_m3 and log.temperature_c is not None:
        usual = ThrustScale(air_share=share_of_standard(density_kg_m3, log.temperature_c))
    scale = ThrustScale(
        min(max(motor_param(params, "THST_EXPO", usual.expo), -1.0), 1.0),
        motor_param(params, "SPIN_MIN", usual.spin_min),
        motor_param(params, "SPIN_MAX", usual.spin_max),
        motor_param(params, "BAT_VOLT_MIN"),
        motor_param(params, "BAT_VOLT_MAX"),
        usual.air_share,
    )
    return scale if 0 <= scale.spin_min < scale.spin_max <= 1 else usual


def flown_windows(log: FlightLog) -> Windows:
    windows = cut_windows(log)
    if not len(windows.rows):
        raise InputError(f"{log.path}: the log shows no flight, so there is nothing to compare")
    return windows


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
    lifted = np.array([phase.on_rotors for phase in phases], bool)
    names = np.array([phase.name for phase in phases], str)
    slow = (signals.ground_speed_m_s[rows] < _HOVERING_M_S).all(axis=1)
    aloft = (signals.height_m[rows] > _GROUND_EFFECT_M).all(axis=1)
    pitot_usable = log.has_pitot is not False and not air.pitot_fault
    # A table's true airspeed may itself come from the pitot; with no pitot it has the gusts. On a
    # multirotor it is an anemometer's, in the rotors' wash.
    airspeeds = air.gps_tas_m_s, signals.tas_m_s
    return Windows(
        log=log,
        measured=measured,
        rows=rows,
        phase=names,
        flight=np.array([flight for *_, flight in found], np.intp),
        on_wing=np.array([wing_borne(phase) for phase in phases], bool),
        lifted=lifted,
        aloft=aloft,
        on_rotors=lifted & aloft & slow & (names != "transition"),
        steady=steady[rows].all(axis=1),
        gps_tas_m_s=first_known(
            *airspeeds[:: 1 if pitot_usable or log.vehicle == "copter" else -1]
        ),
        wind_m_s=air.wind_m_s,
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
