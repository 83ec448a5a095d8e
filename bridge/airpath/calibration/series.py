"""Each window's figures: the log's, and beside them the model's."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import hypot, nan, radians

import numpy as np

from airpath.aircraft import Model
from airpath.calibration import sensors
from airpath.calibration.evidence import Evidence
from airpath.calibration.on_rotors import HoverInputs, hover_demands
from airpath.calibration.on_wing import OnWing
from airpath.calibration.pairs import Pair
from airpath.calibration.roots import shift_to_match
from airpath.calibration.windows import Windows
from airpath.logs.series import Array, Mask, first_known, mean

# One standard deviation of the power along a path, with the current sensor's error in it.
PATH_SHARE, _TRANSITION_SHARE = 0.03, 0.08


@dataclass(frozen=True)
class Series:
    pairs: Mapping[str, Pair]
    sensor_shifts: Mapping[str, Array] = field(default_factory=dict)
    """How far each of the sensors' errors would move each difference: a row for each error."""
    gust_rate_hz: Array | None = None


def logged_series(windows: Windows) -> Series:
    """With no model beside them."""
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
    if windows.log.rotor_rpm:
        columns["hover_rpm"] = np.mean(windows.log.rotor_rpm, axis=0)
    blank = np.full(len(windows.rows), nan)
    return Series({name: Pair(windows.mean(signal), blank) for name, signal in columns.items()})


def modelled_series(model: Model, windows: Windows, path_w: Array) -> tuple[Series, list[str]]:
    """With notes on them. `path_w`, the power along the path, serves where the commands do not."""
    evidence = checked = Evidence(model, [windows])
    notes = evidence.warnings
    # A wrong pitot or lift line would otherwise show up again as wrong drag and trim.
    if checked.is_off("airspeed", checked.first["airspeed"].error):
        share = _pitot_share(model, windows, evidence.usable["airspeed"])
        windows = replace(windows, airspeed_gain=windows.airspeed_gain * share)
        evidence = Evidence(model, [windows])
        notes.append(f"the pitot reads {share - 1:+.1%} against the model's; speeds follow GPS")
    error_deg, doubt_deg = _pitch_error_deg(evidence)
    pairs = _along(model, windows, error_deg)
    others = [_along(model, windows, error_deg + doubt_deg)]
    variants = list(sensors.off_otherwise(windows))
    variants += sensors.off_in_sag(windows, model) if windows.sag_is_assumed else ()
    others += [_along(model, variant, error_deg) for variant in variants]
    shifts = {
        name: np.array([other[name].error - pair.error for other in others])
        for name, pair in pairs.items()
    }
    shifts["pitch"][0] = sensors.LEVEL_DEG
    pairs["airspeed"] = Pair(pairs["airspeed"].logged, checked.first["airspeed"].modelled)
    signals, power_w = windows.log.signals, windows.mean(path_w)
    for name, modelled in (
        ("power", power_w),
        ("hover_current", power_w / windows.mean(signals.voltage_v)),
    ):
        by_path = np.isnan(pairs[name].modelled)
        pairs[name] = Pair(pairs[name].logged, first_known(pairs[name].modelled, modelled))
        doubt = np.where(windows.phase == "transition", _TRANSITION_SHARE, PATH_SHARE)
        shifts[name] = np.vstack([np.where(by_path, 0, shifts[name]), by_path * doubt * modelled])
    return Series(pairs, shifts, evidence.gust_rate_hz), notes


def _pitch_error_deg(evidence: Evidence) -> tuple[float, float]:
    """How much higher the nose is than the model's, and the doubt in that.

    A small difference is shared between an autopilot that is off level and air that rises.
    """
    errors = evidence.first["pitch"].error
    if not evidence.usable["pitch"].any():
        return 0.0, sensors.LEVEL_DEG
    scatter_deg = evidence.scatter("pitch", errors)
    if evidence.is_off("pitch", errors):
        return mean(errors), scatter_deg
    weight = sensors.LEVEL_DEG / hypot(sensors.LEVEL_DEG, scatter_deg)
    return weight**2 * mean(errors), weight * scatter_deg


def _along(model: Model, windows: Windows, pitch_error_deg: float) -> dict[str, Pair]:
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
    logged = logged_series(windows).pairs
    return {"elevon": found["elevon"]} | {
        name: Pair(pair.logged, found[name].modelled) if name in found else pair
        for name, pair in logged.items()
        if name != "servo"
    }


def _pitot_share(model: Model, windows: Windows, chosen: Mask) -> float:
    """The factor on the pitot's reading at which the model's airspeed agrees with GPS."""
    gps_m_s = mean(windows.mean(windows.gps_eas_m_s)[chosen])

    def speed_m_s(weaker: Array) -> Array:
        trial = replace(windows, airspeed_gain=windows.airspeed_gain * 2 ** -float(weaker[0]))
        return np.array([mean(OnWing(model, trial, chosen).eas_m_s)])

    return float(2 ** -shift_to_match(speed_m_s, np.array([gps_m_s]))[0])
