"""Short stretches of a log at its full rate, and the angular accelerations that a model expects.

The model is made linear about each stretch's mean, by differences of `forces`.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline

from airpath.aircraft import Model
from airpath.calibration.path import path_of
from airpath.calibration.windows import Windows
from airpath.logs.phases import rows_of, wing_borne
from airpath.logs.series import RATE_HZ, Array, Mask, Trace, runs, smooth
from airpath.logs.table import RATES
from airpath.physics.forces import Inputs, State, forces
from airpath.predict.trim import flow_m_s

GRID_HZ = 50
LEAD_S, USED_S = 1, 3
"""A stretch begins early, so that the lags have caught up by the part that is used."""
SLOWEST_LOG_HZ = 8.0
"""Ten a second, where they are unevenly spaced."""

_MOST_STRETCHES = 150
_HOVERING_M_S, _ALOFT_M = 6.0, 1.0
_LONGEST_STEP_S = 0.25
_USUAL_ALPHA_RAD = 0.07
_PROBE = 0.03
# Between an output and the gyro, besides the filter and half a loop. SITL has it too.
_DELAY_S = 0.002


class Stretches(NamedTuple):
    """Each array has a row for each stretch, then its samples, then axes or parts."""

    rates_rad_s: Array
    commands: Array
    """The model's propulsors, then its surfaces, then its tilts."""
    air_m_s: Array
    density_ratio: Array
    bus_v: Array
    mass_kg: Array
    filter_hz: Array
    """The gyro's low-pass filter: infinite if there is none."""
    delay_s: Array

    @classmethod
    def joined(cls, many: Sequence["Stretches"]) -> "Stretches":
        return cls._make(np.concatenate(parts) for parts in zip(*many, strict=True))


class Expected(NamedTuple):
    """Accelerations, by their cause. The last axis is roll, pitch, yaw, sideways and downward."""

    motors: Array
    surfaces: Array
    tilts: Array
    """Each stretch's samples."""
    per_rate: Array
    """Each stretch's three rows, for each rad/s. The turning of the body axes is in it."""
    per_airflow: Array
    """Each stretch's two rows, for each m/s of sideways and of downward motion through the air."""

    def controls(self, axis: int) -> Array:
        return (self.motors + self.surfaces + self.tilts)[..., axis]

    def damping_per_s(self, axis: int) -> Array:
        return -self.per_rate[:, axis, axis]


def parts_of(model: Model) -> list[str]:
    return [
        part.name for parts in (model.propulsors, model.surfaces, model.tilts) for part in parts
    ]


def cut_stretches(
    model: Model, windows: Windows, rates: Trace, commands: Mapping[str, Trace], on_wing: bool
) -> Stretches | None:
    """Those in which the aircraft moved most."""
    log, signals = windows.log, windows.log.signals
    phases = [p for p in windows.measured.phases if p.flight and p.name != "transition"]
    usable = rows_of(signals, (p for p in phases if (wing_borne(p) if on_wing else p.on_rotors)))
    usable &= (signals.height_m > _ALOFT_M) & np.isfinite(signals.density_kg_m3)
    if not on_wing:
        usable &= signals.ground_speed_m_s < _HOVERING_M_S
    traces = [rates, *commands.values()]
    for trace in traces:
        usable &= _recorded(signals.time_s, trace)
    rows = _liveliest(signals.vectors(RATES), usable)
    path = path_of(model, windows, rows)
    rows, path = rows[path.known], path.where(path.known)
    if not len(rows):
        return None

    edges_s = signals.time_s[rows[:, :1]] + np.arange((LEAD_S + USED_S) * GRID_HZ + 1) / GRID_HZ
    still = np.zeros((len(rows), edges_s.shape[1] - 1))
    speed_m_s = np.hypot(path.across_m_s, path.along_m_s) * on_wing
    is_autopilots = log.kind == "dataflash"
    each, loop_hz = np.ones(len(rows)), max(log.params.get("SCHED_LOOP_RATE", 400), 50)
    bus_v = np.nan_to_num(signals.voltage_v[rows].mean(axis=1), nan=model.battery.resting_v.at(0.6))
    return Stretches(
        rates_rad_s=np.radians(_between(rates, edges_s)),
        commands=np.stack(
            [_between(commands[x], edges_s) if x in commands else still for x in parts_of(model)],
            -1,
        ),
        air_m_s=flow_m_s(speed_m_s, _USUAL_ALPHA_RAD),
        density_ratio=path.density_ratio,
        bus_v=bus_v,
        mass_kg=each * windows.mass_kg(model),
        filter_hz=each * (is_autopilots * log.params.get("INS_GYRO_FILTER", 20) or np.inf),
        delay_s=each * is_autopilots * (_DELAY_S + 0.5 / loop_hz),
    )


def _recorded(time_s: Array, trace: Trace) -> Mask:
    logged_s = np.sort(trace.time_s[_sound(trace)])
    edges_s = np.r_[-np.inf, logged_s, np.inf]
    return np.asarray(np.diff(edges_s)[np.searchsorted(logged_s, time_s)] < _LONGEST_STEP_S)


def _sound(trace: Trace) -> Mask:
    values = trace.values.reshape(len(trace.time_s), -1)
    return np.asarray(np.isfinite(trace.time_s) & (np.abs(values) < 1e4).all(axis=1))


def _liveliest(rates: Array, usable: Mask) -> NDArray[np.intp]:
    """The samples of each stretch."""
    length, hop = (LEAD_S + USED_S) * RATE_HZ, USED_S * RATE_HZ
    starts = [x for rows in runs(usable) for x in range(rows.start, rows.stop - length, hop)]
    rows = np.array(starts, np.intp)[:, None] + np.arange(length)
    quick = np.transpose([rate - smooth(rate, 2.0) for rate in rates.T])
    activity = np.nan_to_num(quick[rows] ** 2).sum(axis=1)
    # Each axis has its share, however gentle its motion.
    kept = np.argsort(-activity, axis=0)[: _MOST_STRETCHES // 3]
    return rows[np.unique(kept)]


def _between(trace: Trace, edges_s: Array) -> Array:
    """The mean between each two edges. A straight line through slow samples would lose height."""
    sound = _sound(trace)
    time_s, first = np.unique(trace.time_s[sound], return_index=True)
    area = CubicSpline(time_s, trace.values[sound][first]).antiderivative()
    return np.asarray(np.diff(area(edges_s), axis=1) * GRID_HZ)


def expected(model: Model, stretches: Stretches) -> Expected:
    counts = np.cumsum([len(model.propulsors), len(model.surfaces), len(model.tilts), 3])
    means = stretches.commands.mean(axis=1)
    middle = np.c_[means, 0 * stretches.air_m_s, stretches.air_m_s]
    steps = _PROBE * np.eye(middle.shape[1])
    trials = middle[:, None] + np.stack([steps, -steps])[:, None]
    duties, surfaces, tilts, rates, air = np.split(trials, counts, axis=-1)
    found = forces(
        model,
        State(air, rates, stretches.density_ratio[:, None]),
        Inputs(surfaces, duties.clip(0), bus_v=stretches.bus_v[:, None, None], tilts_rad=tilts),
    )
    # For each stretch, a row for each input.
    push, turn = (np.subtract(*both) / (2 * _PROBE) for both in (found.force_n, found.moment_n_m))
    slopes = np.dstack(
        [turn / model.inertia_kg_m2, push[..., 1:] / stretches.mass_kg[:, None, None]]
    )
    *by_part, per_rate, per_air = np.split(slopes, counts, axis=1)
    per_rate[..., 3:] -= np.cross(np.eye(3), stretches.air_m_s[:, None])[..., 1:]
    moved = np.split(stretches.commands - means[:, None], counts[:2], axis=-1)
    motors, surfaces, tilts = (x @ each for x, each in zip(moved, by_part, strict=True))
    return Expected(motors, surfaces, tilts, per_rate, per_air[:, 1:])
