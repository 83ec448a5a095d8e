"""The power with which a model would follow a path, on its wing, on its rotors or on both.

At each step the pitch, the elevator and every motor's thrust are found so that `forces` gives the
force that the path needs. Left out: sideslip, the work of holding an attitude, and rising air.
"""

from math import inf, nan, pi, radians
from typing import NamedTuple

import numpy as np

from airpath.aircraft import Model
from airpath.calibration.path import Path
from airpath.calibration.roots import Rows, settle
from airpath.logs.series import Array, Mask, first_known
from airpath.physics.forces import Forces, Inputs, State, forces
from airpath.predict.hover import hover_thrusts_n
from airpath.predict.trim import cruise_tilts, has_elevator, pitch_deflections, stall

# Each leaves a fifth or less of the error: the wing and the motors hardly feel each other.
_ROUNDS = 3
_LOWEST_ALPHA_RAD, _STEEPEST_RAD = radians(-11), radians(70)
_PROBE = 0.02
_SHORT_SHARE = 0.1


class Followed(NamedTuple):
    power_w: Array
    """At the battery's terminals. NaN where the path is not known."""
    pitch_rad: Array
    """On the path's scale."""
    falls_short: Mask
    """Where the model lacks the lift or the thrust, and does what it can."""


def follow(model: Model, path: Path, mass_kg: float | Array) -> Followed:
    power_w, pitch_rad = np.full((2, len(path.on_wing)), nan)
    falls_short = np.zeros(len(power_w), bool)
    needed_n = mass_kg * path.force_m_s2
    for on_wing in (True, False):
        if (chosen := path.known & (path.on_wing == on_wing)).any():
            solver = _Solver(model, path.where(chosen), needed_n[chosen], on_wing)
            power_w[chosen], pitch_rad[chosen], falls_short[chosen] = solver.solve()
    return Followed(power_w, pitch_rad, falls_short)


class _Solver:
    """For steps that are all on the wing, or all with the rotors running."""

    def __init__(self, model: Model, path: Path, needed_n: Array, on_wing: bool) -> None:
        self._model, self._path, self._needed_n, self._on_wing = model, path, needed_n, on_wing
        count, parts = len(needed_n), len(model.propulsors)
        self._every = np.arange(count)
        # A full battery, so that the answer owes nothing to the logged one.
        self._bus_v = [max(battery.resting_v.y) for battery in model.batteries]
        self._slope_rad = np.arctan2(path.along_m_s, path.across_m_s)
        self._stall_rad = stall(model).alpha_rad if model.has_wing else nan

        # Each motor's share of the thrust along the body, and of that square to it.
        self._forward, self._upward = np.zeros((count, parts)), np.zeros(parts)
        self._forward[:, model.forward.indices] = 1 / max(len(model.forward.indices), 1)
        self._least_duty = np.zeros(parts)
        if not on_wing and model.lift:
            shares = np.array(hover_thrusts_n(model)) / model.weight_n
            self._least_duty[model.lift.indices] = model.thrust_scale.spin_min
            if model.tailsitter:
                self._forward[:, model.lift.indices] = shares
            else:
                self._upward[model.lift.indices] = shares / shares.sum()
                self._forward *= path.pushing[:, None]
        self._running = (self._forward + self._upward) > 0

        self._pitch_rad = (
            self._slope_rad + 0.07 if on_wing else np.full(count, model.hover_pitch_rad)
        )
        self._elevator_rad, self._duties = np.zeros(count), np.where(self._running, 0.55, 0.0)
        self._tilts_rad = np.tile(np.multiply(cruise_tilts(model), on_wing), (count, 1))
        self._lean_rad = np.where(self._upward > 0, 0.0, pi / 2) + 0 * self._forward
        """Of each motor's thrust, forward from the body's upward axis."""

    def solve(self) -> Followed:
        for _ in range(_ROUNDS if self._model.has_wing else _ROUNDS - 1):
            self._find_pitch()
            if has_elevator(self._model) and (self._on_wing or self._model.tailsitter):
                self._trim()
            self._find_duties()
        found = self._forces(self._every, self._pitch_rad)
        short_n = self._needed_n[:, None] * _axes(self._pitch_rad) - found.force_n[:, ::2] * (1, -1)
        # A glide that is too steep to hold its speed is no shortfall.
        falls_short = short_n.max(axis=1) > _SHORT_SHARE * self._needed_n
        return Followed(found.power_w, self._pitch_rad - self._model.hover_pitch_rad, falls_short)

    def _forces(
        self, rows: Rows, pitch_rad: Array, duties: Array | None = None, more_rad: float = 0.0
    ) -> Forces:
        path, (sine, cosine) = self._path, _axes(pitch_rad).T
        across, along = path.across_m_s[rows], path.along_m_s[rows]
        air_m_s = np.c_[across * cosine + along * sine, 0 * sine, across * sine - along * cosine]
        inputs = Inputs(
            pitch_deflections(self._model, self._elevator_rad[rows] + more_rad),
            self._duties[rows] if duties is None else duties,
            bus_v=self._bus_v,
            tilts_rad=self._tilts_rad[rows],
        )
        state = State(
            air_m_s, density_ratio=path.density_ratio[rows], height_agl_m=path.height_m[rows]
        )
        return forces(self._model, state, inputs)

    def _wanted_n(self, rows: Rows, pitch_rad: Array) -> Array:
        """The thrust that the running motors must make: along the body, and up from it."""
        found = self._forces(rows, pitch_rad)
        thrusts_n = found.thrusts_n * self._running[rows]
        made_n = (thrusts_n[..., None] * _axes(self._lean_rad[rows])).sum(axis=1)
        rest_n = found.force_n[:, ::2] * (1, -1) - made_n
        return np.asarray(self._needed_n[rows, None] * _axes(pitch_rad) - rest_n).T

    def _find_pitch(self) -> None:
        def thrust_n(rows: Rows, pitch_rad: Array) -> Array:
            return np.asarray(self._wanted_n(rows, pitch_rad)[0])

        def spare_lift_n(rows: Rows, pitch_rad: Array) -> Array:
            return np.asarray(-self._wanted_n(rows, pitch_rad)[1])

        every, pitch_rad, path = self._every, self._pitch_rad, self._path
        low_rad, high_rad = (self._slope_rad + x for x in (_LOWEST_ALPHA_RAD, self._stall_rad))
        if self._on_wing:
            settle(spare_lift_n, pitch_rad, every, low_rad, high_rad)
        elif self._model.tailsitter:
            # Of a flying wing and a stalled one that would both do, the first is taken.
            high_rad = np.minimum(high_rad, pi / 2)
            flies = (spare_lift_n(every, high_rad) > 0) & (low_rad < high_rad)
            bounds = np.where(flies, [low_rad, high_rad], [[0.0], [pi / 2 + _STEEPEST_RAD]])
            settle(spare_lift_n, pitch_rad, every, *bounds)
        else:
            # With a wing or a forward motor to share the work, any pitch might do. The nose stays
            # as it was logged; or else level, unless it must rise to brake.
            held = path.pushing | path.fast
            least_rad = np.where(held, first_known(path.logged_rad, path.level_rad), -inf)
            most_rad = np.where(path.fast, np.nan_to_num(path.logged_rad, nan=inf), inf)
            bounds = np.clip([least_rad, most_rad], -_STEEPEST_RAD, _STEEPEST_RAD)
            settle(thrust_n, pitch_rad, every, *bounds)
            if self._model.has_wing:
                # Nor can the rotors pull down.
                most_rad = np.minimum(pitch_rad, high_rad)
                floats = (spare_lift_n(every, most_rad) > 0) & (low_rad < most_rad)
                settle(spare_lift_n, pitch_rad, every[floats], low_rad, most_rad)

    def _trim(self) -> None:
        here, probed = (
            self._forces(self._every, self._pitch_rad, more_rad=more_rad).moment_n_m[:, 1]
            for more_rad in (0.0, _PROBE)
        )
        power = (probed - here) / _PROBE
        change_rad = np.divide(-here, power, out=0 * here, where=power > 1e-6)
        travel_rad = self._model.servo.travel_rad
        self._elevator_rad = np.clip(self._elevator_rad + change_rad, -travel_rad, travel_rad)
        self._find_pitch()

    def _find_duties(self) -> None:
        forward_n, up_n = self._wanted_n(self._every, self._pitch_rad)[..., None]
        forward_n, up_n = forward_n * self._forward, np.maximum(up_n, 0) * self._upward
        lifts = self._upward > 0
        thrusts_n = np.where(lifts, np.hypot(np.maximum(forward_n, 0), up_n), forward_n)
        for index, tilt in enumerate(() if self._on_wing else self._model.tilts):
            if tilt.cruise_rad:
                rotor = tilt.rotors[0]
                lean_rad = np.arctan2(forward_n[:, rotor], up_n[:, rotor]).clip(0, tilt.cruise_rad)
                self._tilts_rad[:, index] = lean_rad
                self._lean_rad[:, tilt.rotors] = lean_rad[:, None]

        def spare_n(rows: Rows, duties: Array) -> Array:
            found = self._forces(rows, self._pitch_rad[rows], duties)
            return np.asarray(found.thrusts_n - thrusts_n[rows])

        running = self._running.astype(float)
        settle(spare_n, self._duties, self._every, running * self._least_duty, running)


def _axes(angle_rad: Array) -> Array:
    return np.stack([np.sin(angle_rad), np.cos(angle_rad)], axis=-1)
