"""Lift rotors: thrust, yaw torque, edgewise drag and current.

Static thrust follows ArduPilot's throttle curve in effective voltage (duty times pack voltage),
power follows momentum theory, and thrust falls linearly with inflow along the axis. Left out:
vortex-ring state, translational lift, ground effect, flapping and gyroscopic moments.
"""

from bisect import bisect_right
from collections.abc import Sequence
from math import cos, hypot, pi, radians, sin, sqrt

import numpy as np

from airpath.aircraft.model import Lift, Rotor
from airpath.aircraft.spec import RotorsSpec
from airpath.aircraft.tables import Table
from airpath.core.actuators import ThrustScale
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.frames import ZERO, Vec3, cross

# In a fast descent the blades stall, so thrust stops growing.
_MAX_INFLOW_GAIN = 1.3


def ideal_power_w(thrust_n: float, diameter_m: float) -> float:
    """Momentum theory's power for a static rotor at sea level."""
    return thrust_n * sqrt(thrust_n / (2 * SEA_LEVEL_DENSITY_KG_M3 * pi * diameter_m**2 / 4))


def build_lift(spec: RotorsSpec, cg_station_m: float, top_voltage_v: float) -> Lift:
    disc_area_m2 = pi * spec.diameter_m**2 / 4
    start_v = spec.spin_min * spec.reference_voltage_v
    span_v = (spec.spin_max - spec.spin_min) * spec.reference_voltage_v
    volts = np.linspace(start_v, max(top_voltage_v, start_v + span_v), 129)
    x = (volts - start_v) / span_v
    thrust_n = spec.max_thrust_n * ((1 - spec.expo) * x + spec.expo * x * x)
    top_w = ideal_power_w(spec.max_thrust_n, spec.diameter_m) / spec.figure_of_merit
    power_w = spec.power_scale * top_w * (thrust_n / spec.max_thrust_n) ** spec.power_exponent
    return Lift(
        rotors=_place(spec, cg_station_m),
        thrust_n=Table.of(volts, spec.thrust_scale * thrust_n),
        motor_current_a=Table.of(volts, power_w / np.maximum(volts, 1e-9)),
        disc_area_m2=disc_area_m2,
        torque_arm_m=spec.torque_arm_m,
        zero_thrust_inflow=spec.zero_thrust_inflow,
        edgewise_drag=spec.edgewise_drag,
        lag_s=spec.lag_s,
        thrust_scale=ThrustScale(spec.expo, spec.spin_min, spec.spin_max),
    )


def _place(spec: RotorsSpec, cg_station_m: float) -> tuple[Rotor, ...]:
    centre_station_m = sum(place.station_m for place in spec.at) / len(spec.at)
    cant = radians(spec.cant_deg)
    rotors = []
    for number, place in enumerate(spec.at, start=1):
        clockwise = place.spin == "cw"
        ahead_m = centre_station_m - place.station_m
        lean = (-1 if clockwise else 1) * sin(cant) / max(hypot(ahead_m, place.y_m), 1e-9)
        axis = (-lean * place.y_m, lean * ahead_m, -cos(cant))
        position_m = (cg_station_m - place.station_m, place.y_m, place.z_m)
        rotors.append(Rotor(f"motor_{number}", position_m, axis, clockwise))
    return tuple(rotors)


def moment_per_thrust_m(rotor: Rotor, torque_arm_m: float) -> Vec3:
    """A hovering rotor's moment about the CG for each newton of thrust."""
    reaction_m = torque_arm_m if rotor.clockwise else -torque_arm_m
    lx, ly, lz = cross(rotor.position_m, rotor.axis)
    ax, ay, az = rotor.axis
    return (lx + reaction_m * ax, ly + reaction_m * ay, lz + reaction_m * az)


def static_thrust_n(lift: Lift, thrust_n: float, axial_m_s: float) -> float:
    """The static thrust of a rotor that makes `thrust_n` at sea level, moving along its axis."""
    loss = (
        axial_m_s * sqrt(2 * SEA_LEVEL_DENSITY_KG_M3 * lift.disc_area_m2) / lift.zero_thrust_inflow
    )
    return max(((loss + sqrt(loss**2 + 4 * thrust_n)) / 2) ** 2, thrust_n / _MAX_INFLOW_GAIN)


class RotorLoads:
    """Sums the rotors, with their constants laid out once for the frame loop."""

    def __init__(self, lift: Lift) -> None:
        # The two tables share their voltages, so one search serves both.
        self._volts = lift.thrust_n.x
        pairs = zip(lift.thrust_n.lines(), lift.motor_current_a.lines(), strict=True)
        self._lines = [(*thrust, *current) for thrust, current in pairs]
        inflow_per_root_thrust = 1 / sqrt(2 * SEA_LEVEL_DENSITY_KG_M3 * lift.disc_area_m2)
        self._inflow_slope = 1 / (lift.zero_thrust_inflow * inflow_per_root_thrust)
        self._edge_drag = lift.edgewise_drag / (2 * inflow_per_root_thrust)
        self._geometry = [
            (i, *rotor.position_m, *rotor.axis, lift.torque_arm_m * (1 if rotor.clockwise else -1))
            for i, rotor in enumerate(lift.rotors)
        ]
        self._still_air = [ZERO] * len(lift.rotors)
        self.health = [1.0] * len(lift.rotors)
        """The share of its thrust, torque and current that each rotor still has."""

    def __call__(
        self,
        duties: Sequence[float],
        bus_v: float,
        density_ratio: float,
        air_velocity_m_s: Vec3,
        rates_rad_s: Vec3,
        gusts_m_s: Sequence[Vec3] = (),
    ) -> tuple[float, float, float, float, float, float, float, float]:
        """Force and moment in body axes, then battery current and total thrust."""
        u, v, w = air_velocity_m_s
        p, q, r = rates_rad_s
        fx = fy = fz = mx = my = mz = current_a = total_n = 0.0
        gusts_m_s = gusts_m_s or self._still_air
        for index, x, y, z, ax, ay, az, arm_m in self._geometry:
            duty = duties[index]
            volts = duty * bus_v
            base_n, n_per_v, base_a, a_per_v = self._lines[bisect_right(self._volts, volts)]
            static_n = base_n + n_per_v * volts
            if static_n <= 0.0:
                continue
            scale, root = density_ratio * self.health[index], sqrt(static_n)
            gust_u, gust_v, gust_w = gusts_m_s[index]
            air_x = u - gust_u + q * z - r * y
            air_y = v - gust_v + r * x - p * z
            air_z = w - gust_w + p * y - q * x
            axial = air_x * ax + air_y * ay + air_z * az
            gain = 1.0 - self._inflow_slope * axial / root
            gain = 0.0 if gain < 0.0 else _MAX_INFLOW_GAIN if gain > _MAX_INFLOW_GAIN else gain
            thrust_n = scale * static_n * gain
            drag = scale * self._edge_drag * root
            along = thrust_n + drag * axial
            rx = along * ax - drag * air_x
            ry = along * ay - drag * air_y
            rz = along * az - drag * air_z
            torque = scale * static_n * arm_m
            fx += rx
            fy += ry
            fz += rz
            mx += y * rz - z * ry + torque * ax
            my += z * rx - x * rz + torque * ay
            mz += x * ry - y * rx + torque * az
            current_a += scale * duty * (base_a + a_per_v * volts)
            total_n += thrust_n
        return fx, fy, fz, mx, my, mz, current_a, total_n
