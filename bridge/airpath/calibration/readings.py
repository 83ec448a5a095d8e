"""A log's figures beside a model's, or beside another log's."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import hypot, inf, nan, radians

import numpy as np

from airpath.aircraft import Model
from airpath.calibration.evidence import Evidence
from airpath.calibration.figures import Reading
from airpath.calibration.noise import standard_error
from airpath.calibration.on_rotors import HoverInputs, hover_demands
from airpath.calibration.on_wing import OnWing
from airpath.calibration.pack import logged_resistance_ohm
from airpath.calibration.pairs import Pair, shift_to_match
from airpath.calibration.windows import Windows
from airpath.logs.events import assist_onsets, transition_sinks_m
from airpath.logs.measure import SAME_SPEED_M_S
from airpath.logs.series import Array, Mask, first_known, mean, runs
from airpath.predict.trim import NoTrim, eas_for_indicated

Series = Mapping[str, Pair]

# A phase's ends are known no better than this, so a sliver of one cannot fail a comparison.
_PHASE_EDGE_S = 0.5
_HOVER = ("hover_throttle", "hover_current")
_CRUISE = ("airspeed", "elevon", "servo", "pitch", "throttle", "power")


def logged_series(windows: Windows) -> dict[str, Pair]:
    """Each window's figures, with no model beside them."""
    signals = windows.log.signals
    columns = {
        "hover_throttle": signals.hover_throttle,
        "hover_current": signals.current_a,
        "airspeed": windows.gps_eas_m_s,
        "servo": signals.elevon_us,
        "pitch": signals.pitch_deg,
        "throttle": signals.throttle,
        "power": signals.voltage_v * signals.current_a,
    }
    blank = np.full(len(windows.rows), nan)
    return {name: Pair(windows.mean(signal), blank) for name, signal in columns.items()}


def modelled_series(model: Model, windows: Windows) -> tuple[dict[str, Pair], list[str]]:
    """Each window's figures beside the model's, and what the reader should know about them."""
    evidence = Evidence(model, [windows])
    notes = evidence.warnings
    by_pitot = evidence.first["airspeed"]
    # A wrong pitot or lift line would otherwise show up again as wrong drag and trim.
    if evidence.doubts("airspeed"):
        share = _pitot_share(model, windows, evidence.usable["airspeed"])
        windows = replace(windows, airspeed_gain=windows.airspeed_gain * share)
        evidence = Evidence(model, [windows])
        notes.append(f"the pitot reads {share - 1:+.1%} against the model's; speeds follow GPS")
    pitch_error_deg = mean(evidence.first["pitch"].error) if evidence.doubts("pitch") else 0.0

    wing, hover = OnWing(model, windows, windows.on_wing), HoverInputs(model, windows)
    found = {
        name: Pair(pair.logged, np.where(wing.stalled, nan, pair.modelled)).spread_over(
            windows.on_wing
        )
        for name, pair in (wing.responses() | wing.demands(radians(pitch_error_deg))).items()
    }
    found |= {name: p.spread_over(hover.chosen) for name, p in hover_demands(model, hover).items()}
    rotors_w = found["hover_current"].modelled * windows.mean(windows.log.signals.voltage_v)
    found["power"] = Pair(found["power"].logged, first_known(found["power"].modelled, rotors_w))
    series = {"elevon": found["elevon"]}
    for name, pair in logged_series(windows).items():
        if name != "servo":
            series[name] = Pair(
                pair.logged, (by_pitot if name == "airspeed" else found[name]).modelled
            )
    return series, notes


def _pitot_share(model: Model, windows: Windows, chosen: Mask) -> float:
    """The factor on the pitot's reading at which the model's airspeed agrees with GPS."""
    gps_m_s = mean(windows.mean(windows.gps_eas_m_s)[chosen])

    def speed_m_s(weaker: Array) -> Array:
        trial = replace(windows, airspeed_gain=windows.airspeed_gain * 2 ** -float(weaker[0]))
        return np.array([mean(OnWing(model, trial, chosen).eas_m_s)])

    return float(2 ** -shift_to_match(speed_m_s, np.array([gps_m_s]))[0])


def speed_groups(windows: Windows) -> list[tuple[float, Mask]]:
    """The steady cruise windows, grouped by the indicated speed that was being held."""
    ias_m_s = windows.mean(windows.log.signals.ias_m_s)
    groups: list[tuple[float, Mask]] = []
    for rows in sorted(runs(windows.on_wing & windows.steady), key=lambda r: mean(ias_m_s[r])):
        if not groups or mean(ias_m_s[rows]) - groups[-1][0] > 1.2 * SAME_SPEED_M_S:
            groups.append((mean(ias_m_s[rows]), np.zeros(len(ias_m_s), bool)))
        groups[-1][1][rows] = True
    return [(mean(ias_m_s[chosen]), chosen) for _, chosen in groups]


def log_readings(windows: Windows, series: Series, rate_hz: Array | None = None) -> list[Reading]:
    """Without a model in `series`, `doubt` is that of the log's own mean."""

    def read(name: str, chosen: Mask) -> Reading:
        return _reading(name, series[name], windows, chosen, rate_hz)

    readings = []
    hovering = windows.on_rotors & windows.steady
    if any(phase.on_rotors for phase in windows.measured.phases):
        readings += [read(name, hovering) for name in _HOVER]
        learned = readings[0]._replace(logged=_learned_throttle(windows), spread=nan)
        readings.insert(1, learned._replace(name="learned_hover_throttle"))
    for ias_m_s, chosen in speed_groups(windows) or [(nan, np.zeros_like(hovering))]:
        where = f"{ias_m_s:.1f} m/s indicated" if np.isfinite(ias_m_s) else "cruise"
        found = (read(name, chosen) for name in _CRUISE if name in series)
        readings += [reading._replace(where=where, ias_m_s=ias_m_s) for reading in found]
    return [*readings, *_events(windows), *_energies(windows, series["power"], rate_hz)]


def _reading(
    name: str, pair: Pair, windows: Windows, chosen: Mask, rate_hz: Array | None
) -> Reading:
    both = chosen & np.isfinite(pair.error)
    rows = both if both.any() else chosen & np.isfinite(pair.logged)
    if not rows.any():
        return Reading(name, nan, nan, mean(pair.modelled[chosen]), inf)
    logged = pair.logged[rows]
    if not both.any():
        doubt = standard_error(windows.time_s, np.where(rows, pair.logged, nan), rows)
    elif windows.on_rotors[rows].all():
        errors = np.where(windows.on_rotors, pair.error, nan)
        doubt = standard_error(windows.time_s, errors, rows, rate_hz)
    else:
        errors = np.where(rows | (windows.on_wing & windows.steady), pair.error, nan)
        doubt = standard_error(windows.time_s, errors, rows)
    return Reading(name, mean(logged), float(logged.std()), mean(pair.modelled[rows]), doubt)


def _learned_throttle(windows: Windows) -> float:
    log = windows.log
    if log.kind == "run" or not log.params.get("Q_M_HOVER_LEARN", 1):
        return nan
    learned = log.signals.learned_hover_throttle
    known = learned[np.isfinite(learned)]
    return float(known[-1]) if len(known) else log.params.get("Q_M_THST_HOVER", nan)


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


def _energies(windows: Windows, power: Pair, rate_hz: Array | None) -> Iterator[Reading]:
    phases = [phase for phase in windows.measured.phases if phase.flight]
    edge_wh = np.nan_to_num(mean(power.logged)) * _PHASE_EDGE_S / 3600
    for name, on_rotors in dict.fromkeys((phase.name, phase.on_rotors) for phase in phases):
        alike = [phase for phase in phases if (phase.name, phase.on_rotors) == (name, on_rotors)]
        hours = sum(phase.end_s - phase.start_s for phase in alike) / 3600
        energy_wh = sum(nan if phase.energy_wh is None else phase.energy_wh for phase in alike)
        chosen = (windows.phase == name) & (windows.on_rotors if on_rotors else windows.on_wing)
        watts = _reading("power", power, windows, chosen, rate_hz)
        modelled_wh = energy_wh - (watts.logged - watts.reference) * hours
        where = name if name == "transition" else f"{name} on {'rotors' if on_rotors else 'wing'}"
        doubt = hypot(watts.doubt * hours if chosen.any() else 0.0, edge_wh)
        yield Reading("energy", energy_wh, nan, modelled_wh, doubt, where)


def against_model(model: Model, windows: Windows, series: Series) -> list[Reading]:
    threshold_m_s = windows.log.params.get("Q_ASSIST_SPEED", 0.0)
    references = {}
    if threshold_m_s > 0:
        references["assist_ias"] = threshold_m_s
        try:
            references["assist_eas"] = eas_for_indicated(
                model, threshold_m_s, windows.airspeed_gain
            )
        except NoTrim:
            references["assist_eas"] = nan
    readings = [
        reading._replace(reference=references.get(reading.name, reading.reference))
        for reading in log_readings(windows, series, HoverInputs(model, windows).gust_rate_hz)
    ]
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
            reading._replace(reference=other.logged, doubt=hypot(reading.doubt, other.doubt))
        )
    return paired + [
        b._replace(logged=nan, spread=nan, reference=b.logged)
        for b in second
        if np.isfinite(b.logged) and not any(alike(a, b) for a in first)
    ]
