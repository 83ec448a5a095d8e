"""The transition corridor: the speeds at which each tilt or pitch angle can be trimmed.

A tilt-rotor flies level, with its wing unstalled and its nose no more than 15 degrees down. A
tailsitter's pitch leaves it one level speed, so it may climb or sink a little, and may be stalled.
"""

from collections.abc import Callable
from math import degrees, radians
from typing import NamedTuple

import numpy as np

from airpath.aircraft.model import Model
from airpath.core.library import Array
from airpath.physics.forces import Inputs, State, forces
from airpath.predict import trim
from airpath.predict.performance import MID_FLIGHT_CHARGE
from airpath.predict.solve import solve

CLIMB_M_S = 2.5
_LOWEST_PITCH_RAD = radians(-15)
_LOADED_SHARE = 0.95
_FASTEST_OVER_CRUISE, _SPEEDS = 2.0, 41
# What may be left over, as a share of the weight, and of the weight times the chord.
_BALANCED = 0.003
_STARTS, _STEPS, _LONGEST_STEP, _NUDGE = (0.15, 0.5, 0.85), 20, 0.2, 0.004


class CorridorRow(NamedTuple):
    """Equivalent airspeeds; None where it trims at no speed. A tailsitter's are horizontal."""

    angle_deg: float
    slowest_m_s: float | None
    fastest_m_s: float | None


def corridor(model: Model) -> list[CorridorRow]:
    """From the hover to the wing, at sea level on a half-empty battery. Others have none."""
    if not (model.has_wing and any(rotor.also_cruises for rotor in model.rotors)):
        return []
    forward_deg = degrees(max((tilt.cruise_rad for tilt in model.tilts), default=0.0))
    angles_deg = np.linspace(90, 0, 10) if model.tailsitter else np.linspace(0, forward_deg, 7)
    speeds = np.linspace(0, _FASTEST_OVER_CRUISE * model.cruise_eas_m_s, _SPEEDS)
    grid = np.stack(np.meshgrid(np.radians(angles_deg), speeds, indexing="ij"), axis=-1)
    points = grid.reshape(-1, 2)
    trimmed = np.zeros(len(points), bool)
    for start in _STARTS:
        trimmed[~trimmed] = _solvable(_residuals(model), points[~trimmed], start)
    rows = []
    for angle_deg, found in zip(angles_deg, trimmed.reshape(-1, _SPEEDS), strict=True):
        ends = speeds[found][[0, -1]].tolist() if found.any() else (None, None)
        rows.append(CorridorRow(round(float(angle_deg), 1), *ends))
    return rows


def tilt_to_reach_deg(model: Model, eas_m_s: float, pitch_deg: float) -> float:
    """The least `Q_TILT_MAX` with which a transition gets up to this speed.

    ArduPilot holds the pitch, and the height by throttle. So as the wing takes the weight the
    tilted rotors push less, and the aircraft may stop gathering speed short of `AIRSPEED_MIN`.
    """
    if model.pusher.rotors:
        return 0.0
    residuals, forward_rad = _residuals(model), max(tilt.cruise_rad for tilt in model.tilts)
    pitch = np.interp(radians(pitch_deg), _pitches_rad(model), (0, 1))

    def left_over(unknowns: Array) -> Array:
        tilt_rad, front, rear = unknowns
        return residuals(np.array([tilt_rad, eas_m_s]), np.array([pitch, front, rear, 0.0, 0.5]))

    failure = f"{model.name} cannot hold {eas_m_s:g} m/s on its tilted rotors"
    return 90 * solve(left_over, (forward_rad / 2, 0.6, 0.4), failure)[0] / forward_rad


def _pitches_rad(model: Model) -> tuple[float, float]:
    return _LOWEST_PITCH_RAD, trim.stall(model).alpha_rad


def _residuals(model: Model) -> Callable[[Array, Array], Array]:
    """Of points (angle, speed) and five freedoms from 0 to 1.

    They are pitch or climb, the front rotors, the rear rotors, the pusher and the pitch control.
    """
    ahead = np.sign([round(model.in_hover_axes(p.position_m)[0], 3) for p in model.propulsors])
    lifts = np.array([part.lifts for part in model.propulsors])
    sharing = np.array([lifts * (1 + ahead) / 2, lifts * (1 - ahead) / 2, ~lifts])
    tilting = np.array([bool(tilt.cruise_rad) for tilt in model.tilts])
    vectoring = [model.tailsitter * (t.name != "tilt_yaw") * max(t.ends_rad) for t in model.tilts]
    bus_v = [_LOADED_SHARE * part.resting_v.at(MID_FLIGHT_CHARGE) for part in model.batteries]
    pitches_rad = _pitches_rad(model)

    def residuals(points: Array, free: Array) -> Array:
        angle_rad, speed_m_s, control = points[..., 0], points[..., 1], 2 * free[..., 4] - 1
        if model.tailsitter:
            pitch_rad, climb_m_s = angle_rad, CLIMB_M_S * (2 * free[..., 0] - 1)
        else:
            pitch_rad, climb_m_s = np.interp(free[..., 0], (0, 1), pitches_rad), 0 * control
        air_m_s = trim.flow_m_s(
            np.hypot(speed_m_s, climb_m_s), pitch_rad - np.arctan2(climb_m_s, speed_m_s)
        )
        inputs = Inputs(
            surfaces_rad=trim.pitch_deflections(model, control * model.servo.travel_rad),
            duties=model.thrust_scale.spin_max * free[..., 1:4] @ sharing,
            bus_v=bus_v,
            tilts_rad=np.multiply.outer(angle_rad, tilting) + np.multiply.outer(control, vectoring),
        )
        found = forces(model, State(air_m_s), inputs)
        forward = found.force_n[..., 0] / model.weight_n - np.sin(pitch_rad)
        down = found.force_n[..., 2] / model.weight_n + np.cos(pitch_rad)
        turning = found.moment_n_m[..., 1] / (model.weight_n * model.wing.chord_m)
        return np.stack([forward, down, turning], axis=-1)

    return residuals


def _solvable(residuals: Callable[[Array, Array], Array], points: Array, start: float) -> Array:
    """Gauss-Newton inside the freedoms' bounds, on all the points at once."""
    free = np.tile([start, 0.6, 0.6, 0.5, 0.5], (len(points), 1))
    solved, nudges = np.zeros(len(points), bool), _NUDGE * np.eye(6, 5, -1)[:, None]
    for _ in range(_STEPS):
        rows = np.flatnonzero(~solved)
        found = residuals(points[rows], free[rows] + nudges)
        errors, slopes = found[0], np.moveaxis(found[1:] - found[0], 0, -1) / _NUDGE
        solved[rows] = np.abs(errors).max(axis=-1) < _BALANCED
        step = _step(slopes, errors)
        blocked = ((free[rows] <= 0) & (step < 0)) | ((free[rows] >= 1) & (step > 0))
        step = _step(slopes * ~blocked[:, None], errors)
        step /= np.maximum(np.abs(step).max(axis=-1, keepdims=True) / _LONGEST_STEP, 1)
        free[rows] = np.clip(free[rows] + step, 0, 1)
    return solved


def _step(slopes: Array, errors: Array) -> Array:
    """The shortest that would cancel the errors, a little damped."""
    across = slopes.transpose(0, 2, 1)
    weights = np.linalg.solve(slopes @ across + 1e-5 * np.eye(3), errors[..., None])
    return np.asarray(-(across @ weights)[..., 0])
