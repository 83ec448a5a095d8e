"""Lift rotors: thrust, yaw torque, edgewise drag and current.

Static thrust follows ArduPilot's throttle curve in effective voltage (duty times pack voltage),
power follows momentum theory, and thrust falls linearly with inflow along the axis. Left out:
vortex-ring state, translational lift, ground effect, flapping and gyroscopic moments.
"""

from dataclasses import dataclass
from math import cos, hypot, pi, radians, sin, sqrt

import numpy as np

from airpath.aircraft.model import Propulsor
from airpath.aircraft.spec import RotorsSpec
from airpath.aircraft.tables import Table
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3


@dataclass(frozen=True, slots=True)
class ThrustCurve:
    """Tables are static, at sea level, by effective voltage."""

    thrust_n: Table
    motor_current_a: Table
    disc_area_m2: float
    torque_arm_m: float
    zero_thrust_inflow: float
    edgewise_drag: float
    lag_s: float


def ideal_power_w(thrust_n: float, diameter_m: float) -> float:
    """Momentum theory's power for a static rotor at sea level."""
    return thrust_n * sqrt(thrust_n / (2 * SEA_LEVEL_DENSITY_KG_M3 * pi * diameter_m**2 / 4))


def build_rotors(spec: RotorsSpec, cg_station_m: float, top_voltage_v: float) -> list[Propulsor]:
    disc_area_m2 = pi * spec.diameter_m**2 / 4
    start_v = spec.spin_min * spec.reference_voltage_v
    span_v = (spec.spin_max - spec.spin_min) * spec.reference_voltage_v
    volts = np.linspace(start_v, max(top_voltage_v, start_v + span_v), 129)
    x = (volts - start_v) / span_v
    thrust_n = spec.max_thrust_n * ((1 - spec.expo) * x + spec.expo * x * x)
    top_w = ideal_power_w(spec.max_thrust_n, spec.diameter_m) / spec.figure_of_merit
    power_w = spec.power_scale * top_w * (thrust_n / spec.max_thrust_n) ** spec.power_exponent
    drive = ThrustCurve(
        thrust_n=Table.of(volts, spec.thrust_scale * thrust_n),
        motor_current_a=Table.of(volts, power_w / np.maximum(volts, 1e-9)),
        disc_area_m2=disc_area_m2,
        torque_arm_m=spec.torque_arm_m,
        zero_thrust_inflow=spec.zero_thrust_inflow,
        edgewise_drag=spec.edgewise_drag,
        lag_s=spec.lag_s,
    )
    return _place(spec, cg_station_m, drive)


def _place(spec: RotorsSpec, cg_station_m: float, drive: ThrustCurve) -> list[Propulsor]:
    centre_station_m = sum(place.station_m for place in spec.at) / len(spec.at)
    cant = radians(spec.cant_deg)
    rotors = []
    for number, place in enumerate(spec.at, start=1):
        clockwise = place.spin == "cw"
        ahead_m = centre_station_m - place.station_m
        lean = (-1 if clockwise else 1) * sin(cant) / max(hypot(ahead_m, place.y_m), 1e-9)
        axis = (-lean * place.y_m, lean * ahead_m, -cos(cant))
        position_m = (cg_station_m - place.station_m, place.y_m, place.z_m)
        rotors.append(Propulsor(f"motor_{number}", position_m, axis, clockwise, True, drive))
    return rotors
