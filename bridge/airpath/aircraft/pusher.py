"""The forward motors: the one propulsor model, or grids by effective voltage and airspeed.

The grids come from momentum theory, or from a DC motor balanced against Ct(J) and Cp(J). They leave
out the propeller's torque on the airframe, its inertia, and inflow at an angle.
"""

from dataclasses import dataclass, replace
from math import pi

import numpy as np
from numpy.typing import NDArray

from airpath.aircraft.model import Drive, Propulsor
from airpath.aircraft.motor import build_motor
from airpath.aircraft.propeller import coefficient
from airpath.aircraft.spec import MomentumSpec, MotorPropellerSpec, PusherSpec
from airpath.aircraft.spec.propulsion import EDGEWISE_DRAG
from airpath.aircraft.tables import Grid
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3

Array = NDArray[np.float64]
_STEPS = 72


@dataclass(frozen=True, slots=True)
class ThrustGrid:
    """Grids are at sea level, by effective voltage and true airspeed."""

    thrust_n: Grid
    """Negative where the propeller would windmill."""
    motor_current_a: Grid
    idle_voltage_v: float
    idle_current_a: float
    current_density_exponent: float
    """These three carry the grids to other densities."""
    folding: bool
    folded_cda_m2: float
    lag_s: float
    disc_area_m2: float
    rev_s_per_v: float
    resistance_ohm: float
    windmill_rev_m: float
    """These three give the shaft's speed. The momentum model has none."""


def build_pushers(spec: PusherSpec, top_voltage_v: float, top_speed_m_s: float) -> list[Propulsor]:
    drive: Drive
    if spec.model == "motor" and spec.motor:
        motor = build_motor(
            spec.motor,
            brake=False,
            esc_lag_s=spec.lag_s,
            edgewise_drag=EDGEWISE_DRAG,
            thrust_scale=spec.thrust_scale,
        )
        drive = replace(motor, folding=spec.folding, folded_cda_m2=spec.folded_cda_m2)
    else:
        drive = _thrust_grid(spec, top_voltage_v, top_speed_m_s)
    names = ("throttle",) if len(spec.y_m) == 1 else ("throttle_left", "throttle_right")
    # A propulsor's spin is seen from ahead, and the file's from behind.
    clockwise = (spec.spin == "ccw", spec.spin == "cw")
    return [
        Propulsor(name, (0.0, y_m, spec.z_m), (1.0, 0.0, 0.0), turns, False, drive)
        for name, y_m, turns in zip(names, sorted(spec.y_m), clockwise, strict=False)
    ]


def _thrust_grid(spec: PusherSpec, top_voltage_v: float, top_speed_m_s: float) -> ThrustGrid:
    volts = np.linspace(0, top_voltage_v, _STEPS + 1)[:, None]
    speeds = np.linspace(0, top_speed_m_s, _STEPS + 1)[None, :]
    if spec.model == "table" and (table := spec.table):
        thrust_n, current_a = _motor_and_propeller(table, volts, speeds)
        idle_a, exponent = table.idle_current_a, 1.0
        idle_v, area_m2 = idle_a * table.resistance_ohm, pi * table.diameter_m**2 / 4
        windmill_rev_m = 1 / (table.max_advance_ratio * table.diameter_m)
        shaft = (table.kv_rpm_v / 60, table.resistance_ohm, windmill_rev_m)
    else:
        assert spec.momentum
        thrust_n, current_a = _momentum(spec.momentum, volts, speeds)
        idle_v = idle_a = exponent = 0.0
        outflow_pa = SEA_LEVEL_DENSITY_KG_M3 * spec.momentum.outflow_m_s**2 / 2
        area_m2, shaft = max(spec.momentum.static_thrust_n / outflow_pa, 1e-5), (0.0, 0.0, 0.0)

    def grid(values: Array) -> Grid:
        rows = tuple(map(tuple, values.tolist()))
        return Grid(top_voltage_v / _STEPS, top_speed_m_s / _STEPS, rows)

    return ThrustGrid(
        grid(spec.thrust_scale * thrust_n),
        grid(current_a),
        idle_v,
        idle_a,
        exponent,
        spec.folding,
        spec.folded_cda_m2,
        spec.lag_s,
        area_m2,
        *shaft,
    )


def _momentum(spec: MomentumSpec, volts: Array, speeds: Array) -> tuple[Array, Array]:
    share = (volts / spec.voltage_v) ** spec.exponent - (speeds / spec.outflow_m_s) ** 2
    power_w = spec.current_a * spec.voltage_v * np.maximum(share, 0)
    return spec.static_thrust_n * share, power_w / np.maximum(volts, 1e-9)


def _motor_and_propeller(
    spec: MotorPropellerSpec, volts: Array, speeds: Array
) -> tuple[Array, Array]:
    rev_s, current_a = balance_motor(spec, volts, speeds)
    ct = coefficient(spec.ct, speeds / (rev_s * spec.diameter_m), spec.max_advance_ratio)
    return spec.ct_factor * ct * SEA_LEVEL_DENSITY_KG_M3 * rev_s**2 * spec.diameter_m**4, current_a


def balance_motor(spec: MotorPropellerSpec, volts: Array, speeds: Array) -> tuple[Array, Array]:
    """Shaft speed in rev/s, and motor current, where motor and propeller torque agree."""
    rev_s_per_v = spec.kv_rpm_v / 60
    amps_per_cp = spec.cp_factor * SEA_LEVEL_DENSITY_KG_M3 * spec.diameter_m**5 * rev_s_per_v

    def supplied_a(rev_s: Array) -> Array:
        return np.maximum((volts - rev_s / rev_s_per_v) / spec.resistance_ohm, 0)

    low = np.zeros(np.broadcast_shapes(volts.shape, speeds.shape))
    high = 1 + volts * rev_s_per_v + 4 * speeds / (spec.max_advance_ratio * spec.diameter_m)
    for _ in range(40):
        rev_s = (low + high) / 2
        cp = coefficient(spec.cp, speeds / (rev_s * spec.diameter_m), spec.max_advance_ratio)
        speeding_up = supplied_a(rev_s) > spec.idle_current_a + amps_per_cp * cp * rev_s**2
        low, high = np.where(speeding_up, rev_s, low), np.where(speeding_up, high, rev_s)
    return rev_s, supplied_a(rev_s)
