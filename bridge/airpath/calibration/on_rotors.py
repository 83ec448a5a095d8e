"""The model along a log's hover, vertical climb and descent.

The rotors get the logged commands and pack voltage. The wind is taken from the sideways force
that the aircraft felt, since a pitot shows nothing useful here. Vertical gusts cannot be seen.
"""

from math import nan

import numpy as np

from airpath.aircraft import Model
from airpath.aircraft.motor import MotorDrive
from airpath.calibration.pairs import Pair
from airpath.calibration.roots import shift_to_match
from airpath.calibration.windows import Windows, thrust_scale
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.logs import quaternions
from airpath.logs.series import Array, Mask
from airpath.logs.table import ACCELERATIONS, ATTITUDE
from airpath.physics.forces import Forces, Inputs, State, forces
from airpath.predict.hover import hover_axes
from airpath.predict.trim import forward_duties

_WIND_LIMITS_M_S = (-12.0, 12.0)
_GUST_LENGTHS_M = (3.0, 300.0)
_LEAST_DRIFT_M_S = 1.0
# Keeps the wind at zero along an axis where the model has next to no drag, in (N s/m)^2 per kg^2.
_WIND_DAMPING = 1e-4
_VERTICAL_DAMPING = 4e-3
_MOST_WING_LIFT_M_S2 = 3.0


def logged_duties(model: Model, windows: Windows) -> Array:
    """A column for each rotor. Where a log has only their mean throttle, it is shared evenly."""
    log, count = windows.log, len(model.rotors)
    if log.rotor_duties and len(log.rotor_duties) == count:
        return np.transpose(log.rotor_duties)
    signals, scale = log.signals, thrust_scale(log, windows.params)
    if model.tailsitter and log.full_rate.outputs:
        # Its motors are on the forward throttle's outputs.
        return np.tile(signals.throttle[:, None], count)
    duty = np.full(len(signals.time_s), nan)
    inputs = np.c_[signals.hover_throttle, _density_ratio(windows), _resting_v(model, windows)]
    rows = windows.rows[windows.on_rotors].ravel()
    rows = rows[np.isfinite(inputs[rows]).all(axis=1)]
    duty[rows] = [scale.duty(*at) for at in inputs[rows].tolist()]
    return np.tile(duty[:, None], max(count, 1))


def _density_ratio(windows: Windows) -> Array:
    return windows.log.signals.density_kg_m3 / SEA_LEVEL_DENSITY_KG_M3


def _resting_v(model: Model, windows: Windows) -> Array:
    signals = windows.log.signals
    return signals.voltage_v + np.nan_to_num(signals.current_a) * model.battery.resistance_ohm


class HoverInputs:
    """What drove the rotors in each usable window. It is found once, and serves every trial."""

    def __init__(self, model: Model, windows: Windows) -> None:
        signals, duties = windows.log.signals, logged_duties(model, windows)
        self.windows = windows
        self._axes = hover_axes(model)
        felt, attitude = signals.vectors(ACCELERATIONS), signals.vectors(ATTITUDE)
        needed = np.c_[duties, felt, attitude, signals.voltage_v, signals.density_kg_m3]
        needed = np.c_[needed, signals.climb_m_s]
        self.chosen: Mask = windows.on_rotors & np.isfinite(needed[windows.rows]).all(axis=(1, 2))
        self.chosen &= bool(model.lift)
        self.felt_m_s2 = self.mean(felt) @ self._axes.T
        """Forward, right and down as it hovers."""
        # Thrust is convex in duty, so each motor's root mean square stands for the window.
        self.duties = np.sqrt((duties[windows.rows[self.chosen]] ** 2).mean(axis=1))
        self.voltage_v = self.mean(signals.voltage_v)
        self.density_ratio = self.mean(_density_ratio(windows))
        self.throttle = np.nan_to_num(self.mean(signals.throttle))
        self.height_m = self.mean(signals.height_m) + model.parked_height_m
        self.air_m_s = self._find_air(model)
        self.wing_lift_m_s2 = np.full(len(self.chosen), nan)
        """For every window: the part of the lift that rests on that wind being right."""
        wing_force_n = self.forces(model, self.air_m_s).wing_force_n
        self.wing_lift_m_s2[self.chosen] = self.lift_n(wing_force_n) / windows.mass_kg(model)
        # Such lift rests on a strong wind, which may only be the model's way to a sideways force.
        self._keep(~(np.abs(self.wing_lift_m_s2[self.chosen]) > _MOST_WING_LIFT_M_S2))
        self.gust_rate_hz = np.full(len(self.chosen), nan)
        """For every window. Near the ground a vertical gust is as long as the aircraft is high."""
        passing_m_s = np.linalg.norm(self.air_m_s, axis=1)
        length_m = np.clip(self.mean(signals.height_m), *_GUST_LENGTHS_M)
        self.gust_rate_hz[self.chosen] = np.maximum(passing_m_s, _LEAST_DRIFT_M_S) / length_m

    def _keep(self, kept: Mask) -> None:
        self.chosen[np.flatnonzero(self.chosen)[~kept]] = False
        self.duties, self.voltage_v = self.duties[kept], self.voltage_v[kept]
        self.density_ratio, self.throttle = self.density_ratio[kept], self.throttle[kept]
        self.air_m_s, self.felt_m_s2 = self.air_m_s[kept], self.felt_m_s2[kept]
        self.height_m = self.height_m[kept]

    def lift_n(self, force_n: Array) -> Array:
        return np.asarray(-force_n @ self._axes[2])

    def mean(self, signal: Array) -> Array:
        return np.asarray(signal[self.windows.rows[self.chosen]].mean(axis=1))

    def forces(self, model: Model, air_m_s: Array, shift: Array | float = 0.0) -> Forces:
        """In every window, with the rotors' duties raised by `shift`."""
        duties = forward_duties(model, self.throttle)
        if model.lift:
            duties[:, model.lift.indices] = (self.duties.T + shift).T
        inputs = Inputs(duties=duties, bus_v=self.voltage_v[:, None])
        state = State(air_m_s, density_ratio=self.density_ratio, height_agl_m=self.height_m)
        return forces(model, state, inputs)

    def _find_air(self, model: Model) -> Array:
        signals = self.windows.log.signals
        attitudes = signals.vectors(ATTITUDE)[self.windows.rows[self.chosen]]
        # The wind is found along and across the heading.
        facing_north = quaternions.from_euler(0.0, 0.0, -quaternions.heading_deg(attitudes))
        tilts = quaternions.product(facing_north, attitudes)
        tilts = (tilts * np.sign(tilts[..., :1])).sum(axis=1)
        to_body = quaternions.inverse(tilts / np.linalg.norm(tilts, axis=1, keepdims=True))
        felt, per_kg = self.felt_m_s2[:, :2], self._axes[:2].T / self.windows.mass_kg(model)
        sink_m_s = -self.mean(signals.climb_m_s)

        def air(level: Array, down_m_s: Array) -> Array:
            return quaternions.rotate(to_body, np.c_[level, down_m_s])

        def solve(guess: Array, down_m_s: Array, damping: float) -> Array:
            def pushed(level: Array) -> Array:
                return np.asarray(self.forces(model, air(level, down_m_s)).force_n @ per_kg)

            level = guess
            for _ in range(3):
                here = pushed(level)
                slopes = np.stack([pushed(level + step) - here for step in np.eye(2)], axis=1)
                normal = slopes @ slopes.mT + damping * np.eye(2)
                pull = slopes @ (felt - here)[..., None] + damping * (guess - level)[..., None]
                level = np.clip(level + np.linalg.solve(normal, pull)[..., 0], *_WIND_LIMITS_M_S)
            return level

        # A wing that rises or sinks leans its lift forward, so that several winds give one force.
        # The one nearest to a level hover's answer is taken.
        in_level_hover = solve(0 * felt, 0 * sink_m_s, _WIND_DAMPING)
        return air(solve(in_level_hover, sink_m_s, _VERTICAL_DAMPING), sink_m_s)


def _current_and_rpm(model: Model, inputs: HoverInputs, found: Forces) -> dict[str, Pair]:
    log = inputs.windows.log
    logged_rpm = np.mean(log.rotor_rpm or [nan * log.signals.time_s], axis=0)
    # A thrust curve knows nothing of its own speed.
    has_motors = model.lift and isinstance(model.rotors[0].drive, MotorDrive)
    rpm = 60 * found.revs_s[:, model.lift.indices].mean(axis=1) if model.lift else found.power_w
    return {
        "hover_current": Pair(
            inputs.mean(log.signals.current_a), found.battery_currents_a.sum(axis=-1)
        ),
        "hover_rpm": Pair(inputs.mean(logged_rpm), rpm * (1 if has_motors else nan)),
    }


def hover_responses(model: Model, inputs: HoverInputs) -> dict[str, Pair]:
    """What the model does with the logged commands."""
    found = inputs.forces(model, inputs.air_m_s)
    lift_m_s2 = inputs.lift_n(found.force_n) / inputs.windows.mass_kg(model)
    return {"lift": Pair(-inputs.felt_m_s2[:, 2], lift_m_s2)} | _current_and_rpm(
        model, inputs, found
    )


def hover_demands(model: Model, inputs: HoverInputs) -> dict[str, Pair]:
    """The throttle, current and rpm with which the model would follow the logged path."""
    log = inputs.windows.log
    signals, scale = log.signals, thrust_scale(log, inputs.windows.params)
    needed_n = -inputs.windows.mass_kg(model) * inputs.felt_m_s2[:, 2]

    def forces_at(shift: Array) -> Forces:
        return inputs.forces(model, inputs.air_m_s, shift)

    shift = shift_to_match(lambda shift: inputs.lift_n(forces_at(shift).force_n), needed_n)
    resting_v = inputs.mean(_resting_v(model, inputs.windows))
    extra = [
        np.mean([scale.throttle(d + by, ratio, v) - scale.throttle(d, ratio, v) for d in duties])
        for duties, by, ratio, v in zip(
            inputs.duties, shift, inputs.density_ratio, resting_v, strict=True
        )
    ]
    throttle = inputs.mean(signals.hover_throttle)
    pairs = _current_and_rpm(model, inputs, forces_at(np.nan_to_num(shift)))
    pairs["hover_throttle"] = Pair(throttle, throttle + extra)
    return {name: Pair(logged, modelled + 0 * shift) for name, (logged, modelled) in pairs.items()}
