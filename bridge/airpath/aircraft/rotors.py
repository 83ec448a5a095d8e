"""Lift rotors: a motor and propeller, or a thrust curve.

A thrust curve is ArduPilot's, in effective voltage (duty times battery voltage), with power from
momentum theory. The flow changes both as it would a typical propeller's at a fixed speed.
"""

from dataclasses import dataclass
from math import cos, hypot, pi, radians, sin, sqrt

import numpy as np

from airpath.aircraft.inflow import FlowMap, flow_map
from airpath.aircraft.model import Drive, Propulsor
from airpath.aircraft.motor import build_motor
from airpath.aircraft.propeller import estimate
from airpath.aircraft.spec import RotorsSpec
from airpath.aircraft.tables import Table
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3

_TYPICAL = estimate(12, 4.8, letters="MR")


@dataclass(frozen=True, slots=True)
class ThrustCurve:
    """Tables are static, at sea level, by effective voltage."""

    thrust_n: Table
    motor_current_a: Table
    disc_area_m2: float
    torque_arm_m: float
    edgewise_drag: float
    lag_s: float
    static_ct: float
    """The typical propeller's, which gives the rpm."""
    flow_map: FlowMap


def ideal_power_w(thrust_n: float, diameter_m: float) -> float:
    """Momentum theory's power for a static rotor at sea level."""
    return thrust_n * sqrt(thrust_n / (2 * SEA_LEVEL_DENSITY_KG_M3 * pi * diameter_m**2 / 4))


def build_rotors(spec: RotorsSpec, cg_station_m: float, top_voltage_v: float) -> list[Propulsor]:
    if not spec.motor:
        return _place(spec, cg_station_m, _thrust_curve(spec, top_voltage_v))
    drive = build_motor(
        spec.motor,
        brake=True,
        esc_lag_s=spec.lag_s,
        edgewise_drag=spec.edgewise_drag,
        thrust_scale=spec.thrust_scale,
        power_scale=spec.power_scale,
    )
    return _place(spec, cg_station_m, drive)


def _thrust_curve(spec: RotorsSpec, top_voltage_v: float) -> ThrustCurve:
    assert spec.max_thrust_n and spec.reference_voltage_v and spec.figure_of_merit
    assert spec.power_exponent and spec.zero_thrust_inflow and spec.torque_arm_m is not None
    start_v = spec.spin_min * spec.reference_voltage_v
    span_v = (spec.spin_max - spec.spin_min) * spec.reference_voltage_v
    volts = np.linspace(start_v, max(top_voltage_v, start_v + span_v), 129)
    x = (volts - start_v) / span_v
    thrust_n = spec.max_thrust_n * ((1 - spec.expo) * x + spec.expo * x * x)
    top_w = ideal_power_w(spec.max_thrust_n, spec.diameter_m) / spec.figure_of_merit
    power_w = spec.power_scale * top_w * (thrust_n / spec.max_thrust_n) ** spec.power_exponent
    zero_thrust_j = spec.zero_thrust_inflow * sqrt(2 * _TYPICAL.ct[0] / pi)
    return ThrustCurve(
        thrust_n=Table.of(volts, spec.thrust_scale * thrust_n),
        motor_current_a=Table.of(volts, power_w / np.maximum(volts, 1e-9)),
        disc_area_m2=pi * spec.diameter_m**2 / 4,
        torque_arm_m=spec.torque_arm_m,
        edgewise_drag=spec.edgewise_drag,
        lag_s=spec.lag_s,
        static_ct=_TYPICAL.ct[0],
        flow_map=flow_map(_TYPICAL.scaled(advance=zero_thrust_j / _TYPICAL.max_advance_ratio)),
    )


def _place(spec: RotorsSpec, cg_station_m: float, drive: Drive) -> list[Propulsor]:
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
