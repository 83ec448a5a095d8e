"""The model along a log's wing-borne flight.

Each sample's angle of attack is the one at which the model makes the logged normal force at the
logged pitot reading. The thrust and the elevon that it then needs follow from the force along the
body and from the pitching moment. Being in body axes, neither is misled by rising or sinking air,
as a balance of energy would be. Left out: sideslip, and pitch acceleration, which averages to zero.
"""

from math import nan
from typing import NamedTuple

import numpy as np

from airpath.aircraft import Model
from airpath.calibration.pairs import Pair
from airpath.calibration.roots import shift_to_match
from airpath.calibration.windows import Windows
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.logs.series import Array, Mask, first_known
from airpath.physics.forces import Forces, Inputs, State, forces
from airpath.predict.trim import (
    cruise_tilts,
    flow_m_s,
    forward_duties,
    has_elevator,
    pitch_deflections,
    stall,
)

_LOWEST_ALPHA_DEG = -8.0
_ALPHA_STEPS = 64
_PROBE = 0.1


class Polar(NamedTuple):
    """Forward force, downward force and pitching moment per pascal, each against `alpha_rad`."""

    alpha_rad: Array
    plain: Array
    per_elevator: Array
    per_pitch_rate: Array
    """Per unit of pitch rate over true airspeed."""
    reading: Array
    """What the pitot reads of the equivalent airspeed."""

    @classmethod
    def of(cls, model: Model) -> "Polar":
        highest_rad = stall(model).alpha_rad if model.has_wing else 0.0
        alphas = np.linspace(np.radians(_LOWEST_ALPHA_DEG), highest_rad, _ALPHA_STEPS)
        flows = flow_m_s(1.0, alphas)

        def loads(elevator_rad: float, rate: float) -> Array:
            state = State(flows, (0.0, rate, 0.0), 2 / SEA_LEVEL_DENSITY_KG_M3)
            found = forces(model, state, Inputs(pitch_deflections(model, elevator_rad)))
            return np.array([*found.wing_force_n.T[::2], found.wing_moment_n_m[:, 1]])

        plain = loads(0.0, 0.0)
        return cls(
            alphas,
            plain,
            (loads(_PROBE, 0.0) - loads(-_PROBE, 0.0)) / (2 * _PROBE),
            (loads(0.0, _PROBE) - plain) / _PROBE,
            forces(model, State(flows)).pitot_m_s,
        )

    def at(self, table: Array, alpha_rad: Array) -> Array:
        return np.array([np.interp(alpha_rad, self.alpha_rad, row) for row in table])


class OnWing:
    """Arrays have a row for each chosen window and a column for each of its samples."""

    def __init__(self, model: Model, windows: Windows, chosen: Mask) -> None:
        self._model, self._windows, self._chosen = model, windows, chosen
        self._rows = rows = windows.rows[chosen]
        signals = windows.log.signals
        self._density_ratio = signals.density_kg_m3[rows] / SEA_LEVEL_DENSITY_KG_M3
        self._elevator_rad = elevator_rad(model, windows)[rows]
        self._pitch_rate_rad_s = np.radians(np.nan_to_num(signals.q_deg_s[rows]))
        self._solve(Polar.of(model))

    def _solve(self, polar: Polar) -> None:
        windows, rows, model = self._windows, self._rows, self._model
        signals = windows.log.signals
        if windows.pitot_usable:
            raw_m_s, reading = windows.pitot_m_s[rows], polar.reading
        else:
            raw_m_s, reading = windows.gps_eas_m_s[rows], np.ones_like(polar.reading)
        raw_m_s, reading = np.maximum(raw_m_s, 1.0), np.maximum(reading, 0.1)
        rate = self._pitch_rate_rad_s * np.sqrt(self._density_ratio) / raw_m_s
        trimmed = _share(-polar.plain[2], polar.per_elevator[2])
        pressure_pa, mass_kg = 0.5 * SEA_LEVEL_DENSITY_KG_M3 * raw_m_s**2, windows.mass_kg(model)

        def alpha_for(normal_m2: Array, elevator_rad: Array, rate: Array) -> Array:
            # With no servo output in the log, the elevon is wherever the model trims.
            elevators = first_known(elevator_rad[..., None], trimmed)
            down = polar.plain[1] + polar.per_elevator[1] * elevators
            down += polar.per_pitch_rate[1] * rate[..., None] * reading
            return _crossing(polar.alpha_rad, -down / reading**2, normal_m2)

        normal_m2 = -mass_kg * signals.accel_z_m_s2[rows] / pressure_pa
        usual_rad = alpha_for(*(x.mean(axis=1) for x in (normal_m2, self._elevator_rad, rate)))
        powered = self._from_motors(
            usual_rad,
            raw_m_s.mean(axis=1) / np.interp(usual_rad, polar.alpha_rad, reading),
            first_known(
                self._elevator_rad.mean(axis=1), np.interp(usual_rad, polar.alpha_rad, trimmed)
            ),
        )
        alpha_rad = alpha_for(normal_m2 + powered[1] / pressure_pa, self._elevator_rad, rate)

        self.alpha_rad = alpha_rad
        self.stalled: Mask = (alpha_rad >= polar.alpha_rad[-1]).mean(axis=1) > 0.2
        share = np.interp(alpha_rad, polar.alpha_rad, reading)
        self.eas_m_s = raw_m_s / share
        self._tas_m_s = self.eas_m_s / np.sqrt(self._density_ratio)
        pressure_pa /= share**2
        elevator = first_known(self._elevator_rad, np.interp(alpha_rad, polar.alpha_rad, trimmed))
        control = pressure_pa * polar.at(polar.per_elevator, alpha_rad)
        loads = (
            polar.at(polar.plain, alpha_rad)
            + polar.at(polar.per_pitch_rate, alpha_rad) * rate * share
        )
        forward_n, self._down_n, moment_n_m = pressure_pa * loads + control * elevator + powered
        self._needed_n = mass_kg * signals.accel_x_m_s2[rows] - forward_n
        moment_n_m += _thrust_line_m(model) * self._needed_n
        untrimmed_rad = _share(moment_n_m.mean(axis=1), control[2].mean(axis=1))
        self._trim_rad = elevator.mean(axis=1) - untrimmed_rad

    def _from_motors(self, alpha_rad: Array, eas_m_s: Array, elevator_rad: Array) -> Array:
        """What they add in each window besides their thrust, such as a slipstream's lift."""
        signals, ratio = self._windows.log.signals, self._density_ratio.mean(axis=1)
        duty, bus_v = self._logged(signals.throttle), self._logged(signals.voltage_v)
        state = State(flow_m_s(eas_m_s / np.sqrt(ratio), alpha_rad), density_ratio=ratio)
        found = self._powered(state, duty, bus_v, elevator_rad)
        thrust_n = found.thrusts_n[:, self._model.forward.indices].sum(axis=1)
        forward_n, _, down_n = (found.force_n - found.wing_force_n).T
        moment_n_m = (found.moment_n_m - found.wing_moment_n_m)[:, 1]
        moment_n_m = moment_n_m - _thrust_line_m(self._model) * thrust_n
        loads = np.where(np.isfinite(duty + bus_v), [forward_n - thrust_n, down_n, moment_n_m], 0.0)
        return np.asarray(np.nan_to_num(loads)[..., None])

    def _powered(
        self, state: State, duty: Array, bus_v: Array, elevator_rad: Array | float = 0.0
    ) -> Forces:
        model = self._model
        inputs = Inputs(
            pitch_deflections(model, elevator_rad),
            forward_duties(model, np.nan_to_num(duty)),
            bus_v=np.nan_to_num(bus_v)[..., None],
            tilts_rad=cruise_tilts(model),
        )
        return forces(model, state, inputs)

    def _logged(self, signal: Array) -> Array:
        return self._windows.mean(signal)[self._chosen]

    def _pusher(self, shift: Array | float = 0.0) -> Array:
        """Mean thrust and battery current at the logged throttle plus `shift`."""
        signals, model = self._windows.log.signals, self._model
        duty = np.maximum(signals.throttle[self._rows].T + shift, 0.0).T
        bus_v = signals.voltage_v[self._rows]
        state = State(flow_m_s(self._tas_m_s, self.alpha_rad), density_ratio=self._density_ratio)
        found = self._powered(state, duty, bus_v)
        thrust_n = found.thrusts_n[..., model.forward.indices].sum(axis=-1)
        sums = [thrust_n, found.battery_currents_a.sum(axis=-1)]
        known = np.isfinite(duty + bus_v + self._tas_m_s + self._density_ratio)
        return np.asarray(np.where(known, sums, nan).mean(axis=2))

    def responses(self) -> dict[str, Pair]:
        """What the model does with the logged controls."""
        signals, rows = self._windows.log.signals, self._rows
        thrust_n, current_a = self._pusher()
        path_rad = np.arcsin(np.clip(signals.climb_m_s[rows] / self._tas_m_s, -1, 1))
        pitch_rad = path_rad + self.alpha_rad * np.cos(np.radians(signals.roll_deg[rows]))
        gps_eas_m_s = self._logged(self._windows.gps_eas_m_s)
        return {
            "elevon": Pair(np.degrees(self._elevator_rad.mean(axis=1)), np.degrees(self._trim_rad)),
            "pitch": Pair(self._logged(signals.pitch_deg), np.degrees(pitch_rad.mean(axis=1))),
            "airspeed": Pair(
                gps_eas_m_s, self.eas_m_s.mean(axis=1) * (1 if self._windows.pitot_usable else nan)
            ),
            "thrust": Pair(thrust_n, self._needed_n.mean(axis=1)),
            "cruise_current": Pair(self._logged(signals.current_a), current_a),
        }

    def demands(self, pitch_error_rad: float) -> dict[str, Pair]:
        """The throttle and power with which the model would follow the logged path.

        A nose that is higher than the model's tilts the lift forward along the body.
        """
        signals = self._windows.log.signals
        needed_n = (self._needed_n + self._down_n * pitch_error_rad).mean(axis=1)
        shift = shift_to_match(lambda shift: self._pusher(shift)[0], needed_n)
        throttle, voltage_v = self._logged(signals.throttle), self._logged(signals.voltage_v)
        power_w = self._logged(signals.voltage_v * signals.current_a)
        return {
            "throttle": Pair(throttle, np.maximum(throttle + shift, 0)),
            "power": Pair(power_w, voltage_v * self._pusher(shift)[1]),
        }


def elevator_rad(model: Model, windows: Windows) -> Array:
    """The pitch surfaces' deflection, from the servo output and the aircraft's linkage."""
    log, servo = windows.log, model.servo
    if not has_elevator(model):
        return nan * log.signals.time_s
    offset_us = (log.signals.elevon_us - servo.neutral_us) * (-1 if log.elevon_reversed else 1)
    from_servo = np.clip(offset_us / servo.us_per_rad, -servo.travel_rad, servo.travel_rad)
    return first_known(np.radians(log.signals.elevon_deg), from_servo)


def _thrust_line_m(model: Model) -> float:
    """How far below the CG the forward thrust acts."""
    return sum(z_m for _, _, z_m in model.forward.positions_m) / max(len(model.forward.rotors), 1)


def _share(part: Array, whole: Array) -> Array:
    """Zero where there is no whole, as with no elevator."""
    return np.divide(part, whole, out=0 * part, where=whole != 0)


def _crossing(x: Array, curves: Array, levels: Array) -> Array:
    """Where each curve over `x` first rises through its level, held at the ends."""
    rising = np.maximum.accumulate(curves, axis=-1)
    above = np.clip((rising < levels[..., None]).sum(axis=-1, keepdims=True), 1, len(x) - 1)
    low, high = (np.take_along_axis(rising, i, -1)[..., 0] for i in (above - 1, above))
    part = np.clip((levels - low) / np.maximum(high - low, 1e-12), 0, 1)
    return np.asarray(x[above[..., 0] - 1] * (1 - part) + x[above[..., 0]] * part)
