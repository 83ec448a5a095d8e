"""A log's figures beside a model's, or beside another log's."""

from collections.abc import Iterable, Iterator
from math import hypot, inf, nan

import numpy as np

from airpath.aircraft import Model
from airpath.calibration.energy import FlightEnergy
from airpath.calibration.figures import Reading
from airpath.calibration.noise import standard_error
from airpath.calibration.on_wing import OnWing
from airpath.calibration.pack import logged_resistance_ohm
from airpath.calibration.series import PATH_SHARE, Series
from airpath.calibration.windows import WINDOW_S, Windows
from airpath.logs.events import assist_onsets, transition_sinks_m
from airpath.logs.measure import SAME_SPEED_M_S
from airpath.logs.parameters import motor_param
from airpath.logs.series import RATE_HZ, Mask, first_known, mean, runs
from airpath.predict.trim import NoTrim, eas_for_indicated

# A phase's ends are known no better than this, so a sliver of one cannot fail a comparison.
_PHASE_EDGE_S = 0.5
# ArduPilot learns the hover throttle with a time constant of 10 s, and only within these limits.
_LEARNING_S = 30.0
_LEARNED_LIMITS = (0.126, 0.687)
_HOVER = ("hover_throttle", "hover_current", "hover_rpm")
_CRUISE = ("airspeed", "elevon", "servo", "pitch", "throttle", "power")


def speed_groups(windows: Windows) -> list[tuple[float, Mask]]:
    """The steady cruise windows, grouped by the indicated speed that was being held."""
    signals = windows.log.signals
    ias_m_s = windows.mean(first_known(signals.ias_m_s, windows.gps_eas_m_s))
    groups: list[tuple[float, Mask]] = []
    for rows in sorted(runs(windows.on_wing & windows.steady), key=lambda r: mean(ias_m_s[r])):
        if not groups or mean(ias_m_s[rows]) - groups[-1][0] > 1.2 * SAME_SPEED_M_S:
            groups.append((mean(ias_m_s[rows]), np.zeros(len(ias_m_s), bool)))
        groups[-1][1][rows] = True
    return [(mean(ias_m_s[chosen]), chosen) for _, chosen in groups]


def log_readings(windows: Windows, series: Series) -> list[Reading]:
    """Without a model in `series`, `doubt` is that of the log's own mean."""

    def read(names: Iterable[str], chosen: Mask) -> list[Reading]:
        return [_reading(name, series, windows, chosen) for name in names if name in series.pairs]

    readings = []
    hovering = windows.on_rotors & windows.steady
    if any(phase.on_rotors for phase in windows.measured.phases):
        readings += read(_HOVER, hovering)
        throttle, settled = _learned_throttle(windows)
        learned = readings[0]._replace(logged=throttle, spread=nan, settled=settled)
        readings.insert(1, learned._replace(name="learned_hover_throttle"))
    no_cruise = [] if windows.log.vehicle == "copter" else [(nan, np.zeros_like(hovering))]
    for ias_m_s, chosen in speed_groups(windows) or no_cruise:
        where = f"{ias_m_s:.1f} m/s indicated" if np.isfinite(ias_m_s) else "cruise"
        readings += [item._replace(where=where, ias_m_s=ias_m_s) for item in read(_CRUISE, chosen)]
    return [*readings, *_events(windows), *_energies(windows, series)]


def _reading(name: str, series: Series, windows: Windows, chosen: Mask) -> Reading:
    pair = series.pairs[name]
    both = chosen & np.isfinite(pair.error)
    rows = both if both.any() else chosen & np.isfinite(pair.logged)
    if not rows.any():
        return Reading(name, nan, nan, mean(pair.modelled[chosen]), inf)
    logged = pair.logged[rows]
    if not both.any():
        doubt = standard_error(windows.time_s, np.where(rows, pair.logged, nan), rows)
    elif series.gust_rate_hz is not None and np.isfinite(series.gust_rate_hz[rows]).all():
        errors = np.where(np.isfinite(series.gust_rate_hz), pair.error, nan)
        doubt = standard_error(windows.time_s, errors, rows, series.gust_rate_hz)
    else:
        errors = np.where(rows | (windows.on_wing & windows.steady), pair.error, nan)
        doubt = standard_error(windows.time_s, errors, rows)
    shifts = (np.nan_to_num(mean(shift[rows])) for shift in series.sensor_shifts.get(name, ()))
    doubt = hypot(doubt, *shifts)
    return Reading(name, mean(logged), float(logged.std()), mean(pair.modelled[rows]), doubt)


def _learned_throttle(windows: Windows) -> tuple[float, bool]:
    """The last `Q_M_THST_HOVER`, and whether this flight gave it the time to settle."""
    log = windows.log
    if log.kind == "run" or not motor_param(windows.params, "HOVER_LEARN", 1):
        return nan, True
    learned = log.signals.learned_hover_throttle
    if len(known := learned[np.isfinite(learned)]):
        throttle, learning_s = float(known[-1]), int(np.count_nonzero(np.diff(known))) / RATE_HZ
    else:
        # Telemetry shows it only when it is saved, at disarming.
        throttle = motor_param(log.params, "THST_HOVER", nan)
        was_saved = throttle != motor_param(windows.params, "THST_HOVER", nan)
        learning_s = (
            was_saved * int((windows.on_rotors & (windows.phase == "hover")).sum()) * WINDOW_S
        )
    return throttle, learning_s >= _LEARNING_S and _LEARNED_LIMITS[0] < throttle < _LEARNED_LIMITS[
        1
    ]


def _events(windows: Windows) -> Iterator[Reading]:
    log, phases = windows.log, windows.measured.phases
    if not any(phase.name == "transition" for phase in phases):
        return
    onsets, cruising = assist_onsets(log, phases), windows.rows[windows.on_wing & windows.steady]
    # One moment's speed by GPS is off by whatever gust was blowing.
    gusts_m_s = (windows.gps_eas_m_s - log.signals.ias_m_s)[cruising]
    gust_m_s = float(gusts_m_s.std()) if np.isfinite(gusts_m_s).any() else inf
    for name, values, doubt in (
        ("assist_ias", log.signals.ias_m_s[onsets], 0.0),
        ("assist_eas", windows.gps_eas_m_s[onsets], gust_m_s / np.sqrt(max(len(onsets), 1))),
        ("transition_sink", np.array(transition_sinks_m(log, phases)), 0.0),
    ):
        yield Reading(
            name, mean(values), float(values.std()) if len(values) > 1 else nan, nan, doubt
        )


def _energies(windows: Windows, series: Series) -> Iterator[Reading]:
    phases = [phase for phase in windows.measured.phases if phase.flight]
    edge_wh = np.nan_to_num(mean(series.pairs["power"].logged)) * _PHASE_EDGE_S / 3600
    for name, on_rotors in dict.fromkeys((phase.name, phase.on_rotors) for phase in phases):
        alike = [phase for phase in phases if (phase.name, phase.on_rotors) == (name, on_rotors)]
        hours = sum(phase.end_s - phase.start_s for phase in alike) / 3600
        energy_wh = sum(nan if phase.energy_wh is None else phase.energy_wh for phase in alike)
        chosen = (windows.phase == name) & (windows.lifted == on_rotors)
        watts = _reading("power", series, windows, chosen)
        modelled_wh = energy_wh - (watts.logged - watts.reference) * hours
        where = name if name == "transition" else f"{name} on {'rotors' if on_rotors else 'wing'}"
        doubt = hypot(watts.doubt * hours if chosen.any() else 0.0, edge_wh)
        yield Reading("energy", energy_wh, nan, modelled_wh, doubt, where)


def against_model(
    model: Model, windows: Windows, series: Series, energy: FlightEnergy
) -> list[Reading]:
    threshold_m_s = windows.params.get("Q_ASSIST_SPEED", 0.0)
    references = {}
    if threshold_m_s > 0 and model.has_wing:
        references["assist_ias"] = threshold_m_s
        try:
            references["assist_eas"] = eas_for_indicated(
                model, threshold_m_s, windows.airspeed_gain
            )
        except NoTrim:
            references["assist_eas"] = nan
    readings = [
        reading._replace(reference=references.get(reading.name, reading.reference))
        for reading in log_readings(windows, series)
    ]
    log_wh, model_wh = (nan if wh is None else wh for wh in (energy.log_wh, energy.model_wh))
    readings.append(Reading("flight_energy", log_wh, nan, model_wh, PATH_SHARE * model_wh))
    stalled = OnWing(model, windows, windows.on_wing & windows.steady).stalled
    if stalled.any():
        readings.append(Reading("stalled", 0.0, nan, 100 * float(stalled.mean()), 0.0))
    logged_ohm, doubt = logged_resistance_ohm(model, windows) or (nan, inf)
    return [*readings, Reading("resistance", logged_ohm, nan, model.battery.resistance_ohm, doubt)]


def against_log(first: list[Reading], second: list[Reading]) -> list[Reading]:
    """Cruise figures are paired where the two flights held the same speed."""

    def alike(a: Reading, b: Reading) -> bool:
        if a.ias_m_s is None or b.ias_m_s is None:
            return (a.name, a.where) == (b.name, b.where)
        return a.name == b.name and abs(a.ias_m_s - b.ias_m_s) < SAME_SPEED_M_S / 2

    paired = []
    for reading in first:
        other = next((b for b in second if alike(reading, b)), reading._replace(logged=nan))
        paired.append(
            reading._replace(
                reference=other.logged,
                doubt=hypot(reading.doubt, other.doubt),
                settled=reading.settled and other.settled,
            )
        )
    return paired + [
        b._replace(logged=nan, spread=nan, reference=b.logged)
        for b in second
        if np.isfinite(b.logged) and not any(alike(a, b) for a in first)
    ]
