"""Steady hover, level flight, stall and endurance, solved from the model without JSBSim."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from math import cos, degrees, radians, sin, sqrt
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from airpath.aircraft.aero import aero_loads
from airpath.aircraft.battery import loaded_voltage
from airpath.aircraft.model import Model
from airpath.aircraft.pitot import read_pitot
from airpath.aircraft.pusher import thrust_and_current
from airpath.aircraft.rotors import moment_per_thrust_m, static_thrust_n
from airpath.aircraft.stall import stall as stall
from airpath.core.actuators import ThrustScale, Wiring
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.errors import NoTrim as NoTrim
from airpath.core.steady import Cruise, Hover


class Balance(NamedTuple):
    """Level flight's angles and the thrust that it needs."""

    alpha_rad: float
    elevator_rad: float
    thrust_n: float


def balance(model: Model, eas_m_s: float) -> Balance:
    """Level flight at an equivalent airspeed, which is the same at every altitude."""
    thrust_z_m = model.pusher.positions_m[0][2]

    @cache
    def at(alpha_rad: float) -> tuple[Balance, float]:
        velocity = (eas_m_s * cos(alpha_rad), 0.0, eas_m_s * sin(alpha_rad))

        def residuals(elevator_rad: float) -> tuple[float, float, float]:
            deflections = [surface.mix[1] * elevator_rad for surface in model.surfaces]
            force, moment = aero_loads(
                model, SEA_LEVEL_DENSITY_KG_M3, velocity, deflections_rad=deflections
            )
            thrust_n = model.weight_n * sin(alpha_rad) - force[0]
            sink_n = force[2] + model.weight_n * cos(alpha_rad)
            return moment[1] + thrust_z_m * thrust_n, thrust_n, sink_n

        # The moment is linear in the elevator, so two points find its zero.
        centred, deflected = residuals(0.0)[0], residuals(1.0)[0]
        elevator_rad = centred / (centred - deflected)
        _, thrust_n, sink_n = residuals(elevator_rad)
        return Balance(alpha_rad, elevator_rad, thrust_n), sink_n

    limit = stall(model)
    lowest_rad = next((a for a in map(radians, range(0, -12, -1)) if at(a)[1] > 0), None)
    if at(limit.alpha_rad)[1] > 0:
        raise NoTrim(f"{eas_m_s:g} m/s is below {model.name}'s stall at {limit.eas_m_s:.1f} m/s")
    if lowest_rad is None:
        raise NoTrim(f"{model.name} makes too much lift to fly level at {eas_m_s:g} m/s")
    found, _ = at(brentq(lambda alpha: at(alpha)[1], lowest_rad, limit.alpha_rad))
    if abs(found.elevator_rad) > model.servo.travel_rad:
        raise NoTrim(
            f"{model.name} needs {degrees(found.elevator_rad):.0f} deg of elevator at "
            f"{eas_m_s:g} m/s, more than its travel"
        )
    return found


def cruise(
    model: Model,
    eas_m_s: float,
    density_ratio: float = 1.0,
    charge: float = 1.0,
    wiring: Wiring | None = None,
) -> Cruise:
    """Level flight on the wing. `wiring` brings the autopilot's airspeed ratio and reversals."""
    alpha_rad, elevator_rad, thrust_n = balance(model, eas_m_s)
    tas_m_s = eas_m_s / sqrt(density_ratio)
    velocity = (tas_m_s * cos(alpha_rad), 0.0, tas_m_s * sin(alpha_rad))
    motors = len(model.pusher.names)

    def spare_n(volts: float) -> float:
        pushed_n, _ = thrust_and_current(model.pusher, volts, velocity[0], density_ratio)
        return motors * pushed_n - thrust_n

    too_fast = NoTrim(f"{model.name} has too little thrust for {eas_m_s:g} m/s at this charge")
    resting_v = model.battery.resting_v.at(charge)
    if spare_n(resting_v) < 0:
        raise too_fast
    volts = brentq(spare_n, 0.0, resting_v) if spare_n(0.0) < 0 else 0.0
    power_w = (
        motors * volts * thrust_and_current(model.pusher, volts, velocity[0], density_ratio)[1]
    )
    bus_v = loaded_voltage(model.battery, charge, power_w)
    if bus_v is None or bus_v < volts:
        raise too_fast
    gain = wiring.airspeed_gain if wiring else 1.0
    return Cruise(
        eas_m_s=eas_m_s,
        ias_m_s=gain * read_pitot(model, velocity, density_ratio).after_m_s,
        tas_m_s=tas_m_s,
        alpha_deg=degrees(alpha_rad),
        pitch_deg=degrees(alpha_rad),
        elevon_deg=degrees(elevator_rad),
        servo_trim_us=model.elevator_us(elevator_rad, wiring),
        throttle=volts / bus_v,
        current_a=power_w / bus_v,
        voltage_v=bus_v,
        charge=charge,
        density_kg_m3=density_ratio * SEA_LEVEL_DENSITY_KG_M3,
    )


def eas_for_indicated(model: Model, ias_m_s: float, airspeed_gain: float = 1.0) -> float:
    """The equivalent airspeed of level flight while the autopilot reads `ias_m_s`."""

    def excess(eas_m_s: float) -> float:
        alpha_rad = balance(model, eas_m_s).alpha_rad
        velocity = (eas_m_s * cos(alpha_rad), 0.0, eas_m_s * sin(alpha_rad))
        return airspeed_gain * read_pitot(model, velocity, 1.0).after_m_s - ias_m_s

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


def hover_thrusts_n(model: Model) -> Sequence[float]:
    """The most even share of the weight among the rotors that leaves no moment."""
    if model.lift is None:
        raise NoTrim(f"{model.name} has no lift rotors")
    effects = [
        (-rotor.axis[2], *moment_per_thrust_m(rotor, model.lift.torque_arm_m))
        for rotor in model.rotors
    ]
    thrusts_n = np.linalg.pinv(np.transpose(effects)) @ [model.weight_n, 0, 0, 0]
    if thrusts_n.min() <= 0:
        raise NoTrim(f"{model.name} cannot hover: its CG lies outside its lift rotors")
    return [float(thrust_n) for thrust_n in thrusts_n]


def hover(
    model: Model,
    density_ratio: float = 1.0,
    charge: float = 1.0,
    scale: ThrustScale | None = None,
    climb_m_s: float = 0.0,
) -> Hover:
    """A hover, or steady vertical flight, in still air.

    `scale` is the autopilot's; by default it fits the rotors.
    """
    thrusts_n, lift = hover_thrusts_n(model), model.lift
    assert lift
    force, _ = aero_loads(model, density_ratio * SEA_LEVEL_DENSITY_KG_M3, (0.0, 0.0, -climb_m_s))
    load = (1 + force[2] / model.weight_n) / density_ratio
    if load <= 0:
        raise NoTrim(f"{model.name} cannot sink at {-climb_m_s:g} m/s even with its rotors stopped")
    static_n = [
        static_thrust_n(lift, load * thrust_n, -rotor.axis[2] * climb_m_s)
        for thrust_n, rotor in zip(thrusts_n, lift.rotors, strict=True)
    ]
    scale = scale or lift.thrust_scale
    volts = np.interp(static_n, lift.thrust_n.y, lift.thrust_n.x, right=np.inf).tolist()
    power_w = density_ratio * sum(v * lift.motor_current_a.at(v) for v in volts)
    bus_v = loaded_voltage(model.battery, charge, power_w)
    if bus_v is None or max(volts) > scale.spin_max * bus_v:
        raise NoTrim(f"{model.name} has too little thrust to hover at this altitude and charge")
    resting_v = model.battery.resting_v.at(charge)
    throttles = [scale.throttle(v / bus_v, density_ratio, resting_v) for v in volts]
    return Hover(
        throttle=sum(throttles) / len(throttles),
        current_a=power_w / bus_v,
        voltage_v=bus_v,
        charge=charge,
        density_kg_m3=density_ratio * SEA_LEVEL_DENSITY_KG_M3,
        climb_m_s=climb_m_s,
    )


def endurance_s(model: Model, power_w: float, charge: float = 1.0, cutoff_v: float = 0.0) -> float:
    """How long the pack gives a steady power before it is empty or sags to `cutoff_v`."""
    steps, seconds = 1000, 0.0
    step_c = 3600 * model.battery.capacity_ah * charge / steps
    for step in range(steps):
        bus_v = loaded_voltage(model.battery, charge * (1 - (step + 0.5) / steps), power_w)
        if bus_v is None or bus_v < cutoff_v:
            break
        seconds += step_c * bus_v / power_w
    return seconds
