"""What an aircraft can do at sea level: level flight by speed, climb, and its margins."""

from contextlib import suppress
from math import degrees
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from airpath.aircraft.model import Model
from airpath.aircraft.pusher import thrust_and_current
from airpath.aircraft.rotors import RotorLoads
from airpath.core.frames import ZERO
from airpath.predict import trim

RESERVE = 0.2
"""The share of the pack's charge that endurance and range leave unspent."""
_SPEEDS = 60


class LevelPoint(NamedTuple):
    """Throttle, current and climb are for a half-empty pack."""

    eas_m_s: float
    alpha_deg: float
    elevon_deg: float
    drag_n: float
    full_thrust_n: float
    climb_m_s: float
    throttle: float
    current_a: float
    power_w: float
    endurance_s: float
    range_m: float


def level_point(model: Model, eas_m_s: float) -> LevelPoint:
    alpha_rad, elevator_rad, drag_n = trim.balance(model, eas_m_s)
    state = trim.cruise(model, eas_m_s, charge=0.5)
    assert state.throttle is not None and state.current_a is not None and state.voltage_v
    power_w = state.current_a * state.voltage_v
    seconds = usable_time_s(model, power_w)
    thrust_n = full_thrust_n(model, eas_m_s, 0.5)
    return LevelPoint(
        eas_m_s=eas_m_s,
        alpha_deg=degrees(alpha_rad),
        elevon_deg=degrees(elevator_rad),
        drag_n=drag_n,
        full_thrust_n=thrust_n,
        climb_m_s=(thrust_n - drag_n) * eas_m_s / model.weight_n,
        throttle=state.throttle,
        current_a=state.current_a,
        power_w=power_w,
        endurance_s=seconds,
        range_m=seconds * eas_m_s,
    )


def level_sweep(model: Model) -> list[LevelPoint]:
    """Every speed from the stall up that the elevator and the motor can hold."""
    points = []
    with suppress(trim.NoTrim):
        slowest_m_s = 1.01 * trim.stall(model).eas_m_s
        for eas_m_s in np.geomspace(slowest_m_s, 2.5 * model.cruise_eas_m_s, _SPEEDS).tolist():
            with suppress(trim.NoTrim):
                points.append(level_point(model, eas_m_s))
    return sorted(points)


def usable_time_s(model: Model, power_w: float) -> float:
    """From a full pack down to the reserve."""
    power_w = max(power_w, 1e-3)
    return trim.endurance_s(model, power_w) - trim.endurance_s(model, power_w, RESERVE)


def full_thrust_n(model: Model, eas_m_s: float, charge: float) -> float:
    """The forward motors' thrust at full throttle, with the pack's sag."""
    motors, battery = len(model.pusher.names), model.battery
    resting_v = battery.resting_v.at(charge)

    def spare_v(bus_v: float) -> float:
        _, current_a = thrust_and_current(model.pusher, bus_v, eas_m_s, 1.0)
        return resting_v - motors * current_a * battery.resistance_ohm - bus_v

    bus_v = brentq(spare_v, 0.0, resting_v)
    return motors * thrust_and_current(model.pusher, bus_v, eas_m_s, 1.0)[0]


def hover_margin(model: Model, charge: float) -> float:
    """Thrust over weight, level and with the hardest-working rotor flat out."""
    shares = np.array(trim.hover_thrusts_n(model))
    lift, battery = model.lift, model.battery
    assert lift
    loads, resting_v = RotorLoads(lift), battery.resting_v.at(charge)

    def at(bus_v: float) -> tuple[float, float]:
        top_n = lift.thrust_n.at(lift.thrust_scale.spin_max * bus_v)
        volts = np.interp(top_n * shares / shares.max(), lift.thrust_n.y, lift.thrust_n.x)
        current_a = loads((volts / bus_v).tolist(), bus_v, 1.0, ZERO, ZERO)[6]
        return top_n / shares.max(), resting_v - current_a * battery.resistance_ohm - bus_v

    return float(at(brentq(lambda bus_v: at(bus_v)[1], 1e-6, resting_v))[0])
