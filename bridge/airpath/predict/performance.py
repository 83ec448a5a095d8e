"""What an aircraft can do at sea level: level flight by speed, climb, and its margins."""

from contextlib import suppress
from math import degrees, sqrt
from typing import NamedTuple

import numpy as np

from airpath.aircraft.model import Model
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.steady import Cruise
from airpath.physics.forces import Inputs, State, forces
from airpath.predict import trim
from airpath.predict.endurance import lasts_s
from airpath.predict.hover import hover_margin as hover_margin

RESERVE = 0.2
"""The charge at which an aircraft should still hover well enough to land."""
MID_FLIGHT_CHARGE = 0.5
_SPEEDS = 60


class LevelPoint(NamedTuple):
    """On a full pack, as `trim` has it. Full thrust and climb are what is left at half charge."""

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


def flies_s(model: Model, state: Cruise, charge: float, cutoff_v: float) -> float:
    """On its battery; or for a glider, down from the top of its tow."""
    if model.propulsors:
        return lasts_s(model, state, charge, cutoff_v)
    assert model.launch and state.eas_m_s and state.density_kg_m3
    ratio = state.density_kg_m3 / SEA_LEVEL_DENSITY_KG_M3
    return (model.launch.height_m or 0.0) / trim.glide_sink_m_s(model, state.eas_m_s, 0.0, ratio)


def level_point(model: Model, eas_m_s: float, cutoff_v: float = 0.0) -> LevelPoint:
    alpha_rad, elevator_rad, drag_n = trim.balance(model, eas_m_s)
    thrust_n = full_thrust_n(model, eas_m_s, MID_FLIGHT_CHARGE)
    if model.propulsors and thrust_n < drag_n:
        raise trim.NoTrim(f"{model.name} has too little thrust for {eas_m_s:g} m/s at half charge")
    state = trim.cruise(model, eas_m_s)
    assert state.throttle is not None and state.current_a is not None and state.voltage_v
    power_w = state.current_a * state.voltage_v
    seconds = flies_s(model, state, 1.0, cutoff_v)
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


def _sweep_m_s(model: Model) -> list[float]:
    slowest_m_s = 1.01 * trim.stall(model).eas_m_s
    return list(np.geomspace(slowest_m_s, 2.5 * model.cruise_eas_m_s, _SPEEDS).tolist())


def speed_range_m_s(model: Model) -> tuple[float, float]:
    """The ends of `level_sweep`, found without all that lies between."""

    def holds(eas_m_s: float) -> bool:
        with suppress(trim.NoTrim):
            return bool(level_point(model, eas_m_s))
        return False

    speeds_m_s, usual_m_s = sorted(_sweep_m_s(model)), model.cruise_eas_m_s
    slowest, fastest = (filter(holds, order) for order in (speeds_m_s, speeds_m_s[::-1]))
    return next(slowest, usual_m_s), next(fastest, usual_m_s)


def level_sweep(model: Model, cutoff_v: float = 0.0) -> list[LevelPoint]:
    """Every speed from the stall up that the elevator and the motor can hold."""
    points = []
    with suppress(trim.NoTrim):
        for eas_m_s in _sweep_m_s(model):
            with suppress(trim.NoTrim):
                points.append(level_point(model, eas_m_s, cutoff_v))
    return sorted(points)


def full_thrust_n(model: Model, eas_m_s: float, charge: float, density_ratio: float = 1.0) -> float:
    """The forward motors' thrust at full throttle, with the battery's sag."""
    state = State((eas_m_s / sqrt(density_ratio), 0.0, 0.0), density_ratio=density_ratio)
    duties, tilts_rad = trim.forward_duties(model, 1.0), trim.cruise_tilts(model)
    found = forces(model, state, Inputs(duties=duties, charge=charge, tilts_rad=tilts_rad))
    return float(found.thrusts_n[model.forward.indices].sum())
