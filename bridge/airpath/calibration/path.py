"""A logged path, second by second, as what the air and the motors had to do to the aircraft.

It is made from position, air data and which motors were running, and never from the battery.
Each second lies in the plane of the force that was needed and the motion through the air, which is
the plane of symmetry of an aircraft that flies without sideslip.
"""

from math import inf, nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from airpath.aircraft import Model
from airpath.aircraft.stall import stall, trimmed_lift
from airpath.calibration.windows import Windows
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.phases import OPEN_THROTTLE
from airpath.logs import quaternions
from airpath.logs.airborne import across_gaps
from airpath.logs.kinematics import specific_force_ned
from airpath.logs.series import RATE_HZ, Array, Mask, bridge_gaps, first_known, lasting, smooth
from airpath.logs.table import ATTITUDE, VELOCITY, Signals
from airpath.physics.forces import State, forces
from airpath.predict.hover import hover_axes
from airpath.predict.trim import flow_m_s

STEP = RATE_HZ
"""The samples in one step of a path."""

# A stall speed from an aircraft file is seldom better than this.
_WING_OVER_STALL = 0.85
_HELPING_OVER_STALL = 0.5
_UNDER_WAY_M_S = 2.0
# Slower than this, a pitot shows nothing useful.
_LEAST_PITOT_M_S = 8.0
_FAR_UP_M = 1000.0
_UP = np.array([0.0, 0.0, -1.0])


class Path(NamedTuple):
    """Angles are nose up, from where a hovering aircraft's thrust would be along the force."""

    force_m_s2: Array
    """All but gravity, for each kilogram."""
    across_m_s: Array
    along_m_s: Array
    """The motion through the air, square to that force and along it."""
    density_ratio: Array
    height_m: Array
    """Of the CG, over ground that is taken as level with home."""
    logged_rad: Array
    level_rad: Array
    on_wing: Mask
    pushing: Mask
    """Whether a forward motor, or a tilt, may be helping the rotors."""
    fast: Mask
    """Whether the wing may be."""

    def where(self, chosen: Mask | NDArray[np.intp]) -> "Path":
        return Path._make(values[chosen] for values in self)

    @property
    def known(self) -> Mask:
        return np.isfinite(self.force_m_s2 + self.across_m_s + self.density_ratio)


def path_of(model: Model, windows: Windows, rows: NDArray[np.intp]) -> Path:
    """`rows` has each step's samples."""
    signals = across_gaps(windows.log.signals)
    north, east, climb = (_unbroken(values) for values in signals.vectors(VELOCITY).T)
    force = specific_force_ned(north, east, climb)[rows].mean(axis=1)
    level_m_s = _through_the_air(model, windows, signals, north + 1j * east, climb)
    air = np.c_[level_m_s.real, level_m_s.imag, -climb]
    density_ratio = _unbroken(signals.density_kg_m3) / SEA_LEVEL_DENSITY_KG_M3
    over_stall = np.abs(level_m_s) * np.sqrt(density_ratio) / _stall_m_s(model, windows)
    on_wing = _on_wing(model, windows, signals, over_stall)

    size, air = np.linalg.norm(force, axis=1), air[rows].mean(axis=1)
    up = force / np.maximum(size, 1e-9)[:, None]
    along_m_s = (air * up).sum(axis=1)
    ahead = air - along_m_s[:, None] * up
    across_m_s = np.linalg.norm(ahead, axis=1)
    ahead /= np.maximum(across_m_s, 1e-9)[:, None]

    def pitch_rad(thrust_axis: Array) -> Array:
        return np.asarray(np.arctan2(-np.vecdot(thrust_axis, ahead), np.vecdot(thrust_axis, up)))

    logged = quaternions.rotate(signals.vectors(ATTITUDE)[rows], -hover_axes(model)[2])
    pushing = np.hypot(north, east) > _UNDER_WAY_M_S
    if model.pusher.rotors and np.isfinite(signals.throttle).any():
        pushing = signals.throttle > OPEN_THROTTLE
    height_m = np.nan_to_num(signals.height_m[rows].mean(axis=1), nan=_FAR_UP_M)
    return Path(
        force_m_s2=size,
        across_m_s=across_m_s,
        along_m_s=along_m_s,
        density_ratio=density_ratio[rows].mean(axis=1),
        height_m=height_m.clip(0) + model.parked_height_m,
        logged_rad=pitch_rad(logged.mean(axis=1)),
        level_rad=pitch_rad(_UP),
        on_wing=on_wing[rows].mean(axis=1) > 0.5,
        pushing=(pushing[rows].mean(axis=1) > 0.5) & bool(model.forward.rotors),
        fast=over_stall[rows].mean(axis=1) > _HELPING_OVER_STALL,
    )


def _unbroken(values: Array) -> Array:
    """A straight line across each drop-out."""
    known, every = np.isfinite(values), np.arange(len(values))
    return np.interp(every, every[known], values[known]) if known.any() else values


def _through_the_air(
    model: Model, windows: Windows, signals: Signals, ground: NDArray[np.complex128], climb: Array
) -> NDArray[np.complex128]:
    """North and east, as a complex number."""
    air = ground - np.nan_to_num(windows.wind_m_s)
    speed_m_s = first_known(windows.gps_tas_m_s, _by_pitot_m_s(model, windows, signals))
    level_m_s = np.sqrt(np.maximum(speed_m_s**2 - climb**2, 0))
    # With no wind to take off, a wing's nose is nearer the truth than its track.
    nose_rad = np.radians(signals.yaw_deg) if model.has_wing and not model.tailsitter else nan
    towards_rad = first_known(
        np.where(np.isfinite(windows.wind_m_s), nan, nose_rad), np.angle(air), 0 * climb
    )
    found = np.where(np.isfinite(level_m_s), level_m_s * np.exp(1j * towards_rad), air)
    return np.asarray(found, complex)


def _by_pitot_m_s(model: Model, windows: Windows, signals: Signals) -> Array:
    """True airspeed, less the error that the model's pitot has in level flight at that speed."""
    if not (windows.pitot_usable and model.has_wing):
        return nan * signals.time_s
    limit = stall(model)
    alphas = np.linspace(limit.alpha_rad, -limit.alpha_rad / 2, 24)
    lifts = np.array([trimmed_lift(model, alpha)[0] for alpha in alphas]) / limit.cl_max
    alphas, speeds_m_s = alphas[lifts > 0], _stall_m_s(model, windows) / np.sqrt(lifts[lifts > 0])
    shares = np.maximum(forces(model, State(flow_m_s(1.0, alphas))).pitot_m_s, 0.1)
    read_m_s = np.where(windows.pitot_m_s > _LEAST_PITOT_M_S, windows.pitot_m_s, nan)
    eas_m_s = read_m_s / np.interp(read_m_s, speeds_m_s * shares, shares)
    return np.asarray(eas_m_s / np.sqrt(signals.density_kg_m3 / SEA_LEVEL_DENSITY_KG_M3))


def _stall_m_s(model: Model, windows: Windows) -> float:
    if not model.has_wing:
        return inf
    return stall(model).eas_m_s * sqrt(windows.mass_kg(model) / model.mass_kg)


def _on_wing(model: Model, windows: Windows, signals: Signals, over_stall: Array) -> Mask:
    if not (model.has_wing and model.lift):
        return np.full(len(over_stall), model.has_wing)
    if windows.log.rotor_duties or np.isfinite(signals.hover_throttle).any():
        return ~lasting(bridge_gaps(signals.rotors_on > 0.5, 2.0), 0.5)
    return lasting(bridge_gaps(smooth(over_stall, 2.0) > _WING_OVER_STALL, 3.0), 5.0)
