"""Steady flight on the wing, solved from the core's `forces` without JSBSim.

`hover`, `stall` and `endurance_s` are here too, for whoever wants every steady state.
"""

from contextlib import suppress
from math import asin, cos, degrees, radians, sin, sqrt, tan
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from airpath.aircraft.model import Model
from airpath.aircraft.stall import stall as stall
from airpath.core.actuators import Wiring
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.errors import NoTrim as NoTrim
from airpath.core.library import Array
from airpath.core.steady import Cruise
from airpath.core.units import GRAVITY_M_S2
from airpath.physics.forces import Forces, Inputs, State, forces
from airpath.predict.endurance import endurance_s as endurance_s
from airpath.predict.hover import cruise_on_rotors
from airpath.predict.hover import hover as hover
from airpath.predict.hover import hover_thrusts_n as hover_thrusts_n
from airpath.predict.solve import solve

_LOWEST_ALPHA_RAD = radians(-11)
_PROBE_RAD = 0.1


class Balance(NamedTuple):
    """Steady flight's angles, and the thrust that it needs along the body."""

    alpha_rad: float
    elevator_rad: float
    thrust_n: float


def flow_m_s(speed_m_s: ArrayLike, alpha_rad: ArrayLike) -> Array:
    """The air velocity in body axes, with no sideslip."""
    alpha = np.asarray(alpha_rad)
    direction = np.stack([np.cos(alpha), 0 * alpha, np.sin(alpha)], axis=-1)
    return np.asarray(np.expand_dims(speed_m_s, -1) * direction)


def pitch_deflections(model: Model, elevator_rad: ArrayLike) -> Array:
    return np.multiply.outer(elevator_rad, [surface.mix[1] for surface in model.surfaces])


def forward_duties(model: Model, throttle: ArrayLike) -> Array:
    """With the rotors that only lift stopped."""
    return np.multiply.outer(throttle, np.isin(range(len(model.propulsors)), model.forward.indices))


def cruise_tilts(model: Model) -> list[float]:
    return [tilt.cruise_rad for tilt in model.tilts]


def has_elevator(model: Model) -> bool:
    """A tailsitter may have none, and pitch by the difference in its motors' thrust."""
    return any(surface.mix[1] for surface in model.surfaces)


class _Path:
    """A straight or steadily turning path, and what the forces must add up to along it."""

    def __init__(
        self, model: Model, eas_m_s: float, density_ratio: float, climb_m_s: float, bank_rad: float
    ) -> None:
        self._model, self._ratio = model, density_ratio
        self.tas_m_s = eas_m_s / sqrt(density_ratio)
        if abs(climb_m_s) >= self.tas_m_s:
            raise NoTrim(f"{model.name} cannot climb or sink faster than it flies")
        self.slope_rad = asin(climb_m_s / self.tas_m_s)
        self._along_n = model.weight_n * sin(self.slope_rad)
        self._across_n = model.weight_n * cos(self.slope_rad) / cos(bank_rad)
        turn_rad_s = GRAVITY_M_S2 * tan(bank_rad) / self.tas_m_s
        self._rates_rad_s = (0.0, turn_rad_s * sin(bank_rad) * cos(self.slope_rad), 0.0)
        self._forward = forward_duties(model, 1.0)
        heights_m = [z_m for _, _, z_m in model.forward.positions_m]
        self._thrust_z_m = sum(heights_m) / max(len(heights_m), 1)
        # With no elevator, its place is taken by the split between the upper and lower motors.
        below = np.sign([part.position_m[2] - self._thrust_z_m for part in model.propulsors])
        self._split = 0 * below if has_elevator(model) else below * self._forward

    def forces(
        self, alpha_rad: ArrayLike, elevator_rad: ArrayLike, throttle: float = 0, charge: float = 1
    ) -> Forces:
        state = State(flow_m_s(self.tas_m_s, alpha_rad), self._rates_rad_s, self._ratio)
        deflections = pitch_deflections(self._model, elevator_rad)
        duties = throttle * (self._forward + np.multiply.outer(elevator_rad, self._split))
        inputs = Inputs(deflections, duties, charge, tilts_rad=cruise_tilts(self._model))
        return forces(self._model, state, inputs)

    def surplus(self, alpha_rad: ArrayLike, force_n: Array, moment_n_m: Array) -> Array:
        """The forward force, downward force and pitching moment that are left over."""
        sine, cosine = np.sin(alpha_rad), np.cos(alpha_rad)
        forward_n = force_n[..., 0] - self._along_n * cosine - self._across_n * sine
        down_n = force_n[..., 2] - self._along_n * sine + self._across_n * cosine
        return np.array([forward_n, down_n, moment_n_m[..., 1]])

    def with_ideal_thrust(self, alpha_rad: ArrayLike, elevator_rad: ArrayLike) -> Array:
        """The thrust that is needed, then the downward force and the moment that it leaves."""
        found = self.forces(alpha_rad, elevator_rad)
        forward_n, down_n, moment = self.surplus(
            alpha_rad, found.wing_force_n, found.wing_moment_n_m
        )
        if not has_elevator(self._model):
            return np.array([-forward_n, down_n, elevator_rad + 0 * moment])
        return np.array([-forward_n, down_n, moment - self._thrust_z_m * forward_n])


def balance(
    model: Model,
    eas_m_s: float,
    climb_m_s: float = 0.0,
    bank_rad: float = 0.0,
    density_ratio: float = 1.0,
) -> Balance:
    """Steady flight at an equivalent airspeed. Straight and level, it is the same in any air."""
    path, limit = _Path(model, eas_m_s, density_ratio, climb_m_s, bank_rad), stall(model)
    alphas = np.linspace(_LOWEST_ALPHA_RAD, limit.alpha_rad, 48)
    centred, probed = (path.with_ideal_thrust(alphas, angle_rad) for angle_rad in (0.0, _PROBE_RAD))
    shares = centred[2] / (centred[2] - probed[2])
    sinks_n = centred[1] + shares * (probed[1] - centred[1])
    if sinks_n[-1] > 0:
        stall_m_s = limit.eas_m_s / sqrt(cos(bank_rad))
        raise NoTrim(f"{eas_m_s:g} m/s is below {model.name}'s stall at {stall_m_s:.1f} m/s")
    if sinks_n.max() <= 0:
        raise NoTrim(f"{model.name} makes too much lift to fly level at {eas_m_s:g} m/s")
    last = np.flatnonzero(sinks_n > 0)[-1]
    guess = (alphas[last], _PROBE_RAD * shares[last])
    failure = f"{model.name} finds no trim at {eas_m_s:g} m/s"
    alpha_rad, elevator_rad = solve(lambda x: path.with_ideal_thrust(*x)[1:], guess, failure)
    if abs(elevator_rad) > model.servo.travel_rad:
        raise NoTrim(
            f"{model.name} needs {degrees(elevator_rad):.0f} deg of elevator at "
            f"{eas_m_s:g} m/s, more than its travel"
        )
    return Balance(
        alpha_rad, elevator_rad, float(path.with_ideal_thrust(alpha_rad, elevator_rad)[0])
    )


def glide_sink_m_s(
    model: Model, eas_m_s: float, bank_rad: float = 0.0, density_ratio: float = 1.0
) -> float:
    """The true rate of descent at which the airframe needs no thrust."""
    sink_m_s, tas_m_s = 0.0, eas_m_s / sqrt(density_ratio)
    for _ in range(4):  # Each pass gains about two digits.
        thrust_n = balance(model, eas_m_s, -sink_m_s, bank_rad, density_ratio).thrust_n
        sink_m_s += tas_m_s * thrust_n / model.weight_n
    return sink_m_s


def cruise(
    model: Model,
    eas_m_s: float,
    density_ratio: float = 1.0,
    charge: float = 1.0,
    wiring: Wiring | None = None,
    climb_m_s: float = 0.0,
    bank_rad: float = 0.0,
) -> Cruise:
    """Steady flight on the wing. `wiring` brings the autopilot's airspeed ratio and reversals.

    A descent steeper than the glide has the throttle closed, and would gather speed. A glider is
    in its glide whatever `climb_m_s` asks, and an aircraft with no wing leans on its rotors.
    """
    if not model.has_wing:
        scale = wiring.thrust_scale if wiring else None
        return cruise_on_rotors(model, eas_m_s, density_ratio, charge, scale, climb_m_s)
    if not model.propulsors:
        climb_m_s = -glide_sink_m_s(model, eas_m_s, bank_rad, density_ratio)
    alpha_rad, elevator_rad, _ = balance(model, eas_m_s, climb_m_s, bank_rad, density_ratio)
    path = _Path(model, eas_m_s, density_ratio, climb_m_s, bank_rad)

    def surplus(alpha_rad: float, elevator_rad: float, throttle: float) -> Array:
        found = path.forces(alpha_rad, elevator_rad, throttle, charge)
        return path.surplus(alpha_rad, found.force_n, found.moment_n_m)

    def spare_n(throttle: float) -> float:
        return float(surplus(alpha_rad, elevator_rad, throttle)[0])

    too_fast = f"{model.name} has too little thrust for {eas_m_s:g} m/s at this charge"
    if model.propulsors and spare_n(1.0) < 0:
        raise NoTrim(too_fast)
    throttle = 0.0
    if model.propulsors and spare_n(0.0) < 0:
        guess = (alpha_rad, elevator_rad, brentq(spare_n, 0.0, 1.0, xtol=1e-4))
        alpha_rad, elevator_rad, throttle = solve(lambda x: surplus(*x), guess, too_fast)
    found = path.forces(alpha_rad, elevator_rad, throttle, charge)
    battery = model.forward.rotors[0].battery if model.propulsors else 0
    rise = sin(path.slope_rad) * cos(alpha_rad) + cos(path.slope_rad) * sin(alpha_rad) * cos(
        bank_rad
    )
    return Cruise(
        eas_m_s=eas_m_s,
        ias_m_s=(wiring.airspeed_gain if wiring else 1.0) * float(found.pitot_m_s),
        tas_m_s=path.tas_m_s,
        alpha_deg=degrees(alpha_rad),
        pitch_deg=degrees(asin(rise)),
        elevon_deg=degrees(elevator_rad) if has_elevator(model) else None,
        servo_trim_us=model.elevator_us(elevator_rad, wiring) if has_elevator(model) else None,
        throttle=throttle,
        current_a=float(found.battery_currents_a[battery]) if model.batteries else None,
        voltage_v=float(found.bus_v[battery]) if model.batteries else None,
        charge=charge,
        density_kg_m3=density_ratio * SEA_LEVEL_DENSITY_KG_M3,
    )


def indicated_m_s(model: Model, eas_m_s: float) -> float:
    """What the pitot reads in level flight, before `ARSPD_RATIO`."""
    air_m_s = flow_m_s(eas_m_s, balance(model, eas_m_s).alpha_rad)
    return float(forces(model, State(air_m_s)).pitot_m_s)


def eas_for_indicated(model: Model, ias_m_s: float, airspeed_gain: float = 1.0) -> float:
    """The equivalent airspeed of level flight while the autopilot reads `ias_m_s`."""

    def excess(eas_m_s: float) -> float:
        return airspeed_gain * indicated_m_s(model, eas_m_s) - ias_m_s

    def trims(eas_m_s: float) -> bool:
        with suppress(NoTrim):
            return bool(balance(model, eas_m_s))
        return False

    slow_m_s, fast_m_s = 1.01 * stall(model).eas_m_s, 2 * ias_m_s
    # The elevator may run out at either end, before the wing does.
    while slow_m_s < fast_m_s and not trims(slow_m_s):
        slow_m_s *= 1.02
    while slow_m_s < fast_m_s and not trims(fast_m_s):
        fast_m_s /= 1.02
    if slow_m_s >= fast_m_s or excess(slow_m_s) > 0 or excess(fast_m_s) < 0:
        raise NoTrim(f"{model.name} cannot fly level at {ias_m_s:g} m/s indicated")
    return float(brentq(excess, slow_m_s, fast_m_s))
