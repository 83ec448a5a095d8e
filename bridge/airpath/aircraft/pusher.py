"""The forward propeller, as grids of thrust and motor current by effective voltage and airspeed.

The grids come from momentum theory, or from a DC motor balanced against Ct(J) and Cp(J).
Left out: the propeller's torque on the airframe, its wash, inflow at an angle, and regeneration.
"""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray

from airpath.aircraft.model import Propulsor
from airpath.aircraft.spec import MomentumSpec, MotorPropellerSpec, PusherSpec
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


def build_pushers(spec: PusherSpec, top_voltage_v: float, top_speed_m_s: float) -> list[Propulsor]:
    volts = np.linspace(0, top_voltage_v, _STEPS + 1)[:, None]
    speeds = np.linspace(0, top_speed_m_s, _STEPS + 1)[None, :]
    if spec.model == "table" and spec.table:
        thrust_n, current_a = _motor_and_propeller(spec.table, volts, speeds)
        idle_a, exponent = spec.table.idle_current_a, 1.0
        idle_v = idle_a * spec.table.resistance_ohm
    else:
        assert spec.momentum
        thrust_n, current_a = _momentum(spec.momentum, volts, speeds)
        idle_v = idle_a = exponent = 0.0

    def grid(values: Array) -> Grid:
        rows = tuple(map(tuple, values.tolist()))
        return Grid(top_voltage_v / _STEPS, top_speed_m_s / _STEPS, rows)

    drive = ThrustGrid(
        thrust_n=grid(spec.thrust_scale * thrust_n),
        motor_current_a=grid(current_a),
        idle_voltage_v=idle_v,
        idle_current_a=idle_a,
        current_density_exponent=exponent,
        folding=spec.folding,
        folded_cda_m2=spec.folded_cda_m2,
        lag_s=spec.lag_s,
    )
    names = ("throttle",) if len(spec.y_m) == 1 else ("throttle_left", "throttle_right")
    return [
        Propulsor(name, (0.0, y_m, spec.z_m), (1.0, 0.0, 0.0), False, False, drive)
        for name, y_m in zip(names, sorted(spec.y_m), strict=True)
    ]


def _momentum(spec: MomentumSpec, volts: Array, speeds: Array) -> tuple[Array, Array]:
    share = (volts / spec.voltage_v) ** spec.exponent - (speeds / spec.outflow_m_s) ** 2
    power_w = spec.current_a * spec.voltage_v * np.maximum(share, 0)
    return spec.static_thrust_n * share, power_w / np.maximum(volts, 1e-9)


def _motor_and_propeller(
    spec: MotorPropellerSpec, volts: Array, speeds: Array
) -> tuple[Array, Array]:
    rev_s, current_a = balance_motor(spec, volts, speeds)
    ct = _coefficient(spec.ct, speeds / (rev_s * spec.diameter_m), spec.max_advance_ratio)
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
        cp = _coefficient(spec.cp, speeds / (rev_s * spec.diameter_m), spec.max_advance_ratio)
        speeding_up = supplied_a(rev_s) > spec.idle_current_a + amps_per_cp * cp * rev_s**2
        low, high = np.where(speeding_up, rev_s, low), np.where(speeding_up, high, rev_s)
    return rev_s, supplied_a(rev_s)


def _coefficient(terms: tuple[float, ...], advance: Array, limit: float) -> Array:
    """The polynomial within its range, and its tangent beyond, where the propeller windmills."""
    curve = Polynomial(terms)
    slope = min(float(curve.deriv()(limit)), 0.0)
    return np.asarray(curve(np.minimum(advance, limit)) + slope * np.maximum(advance - limit, 0))
