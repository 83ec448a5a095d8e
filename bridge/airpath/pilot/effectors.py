"""The inner loops: an attitude and two thrusts in, PWM out.

Each loop asks for an angular acceleration, at a bandwidth that its actuator's lag allows. The
model's inertia and control power turn that into deflection or thrust, so nothing is tuned by hand.
"""

from math import cos, sin

import numpy as np

from airpath.aircraft import Model
from airpath.aircraft.model import Propulsors
from airpath.aircraft.tables import Grid, Table
from airpath.core.actuators import Channel, Wiring
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.sensors import SensorFrame
from airpath.physics import forces as core
from airpath.pilot.state import Demand, Envelope, State, clamp, lag_share, limit
from airpath.predict.hover import on_rotors, rotor_effects
from airpath.predict.trim import forward_duties

INNER_HZ = 125
_MAX_RATE_RAD_S = 1.2
_YAW_DAMPING_PER_S = 3.0
_MAX_TRIM_RAD_S2 = 15.0
_QUICK_ROTOR_S = 0.04
_THROTTLE_BISECTIONS = 11
_TABLE_STEPS = 64


def rotor_bandwidth_rad_s(lift: Propulsors) -> float:
    """Of the rate loops on the rotors. The loops around them are fixed shares of it."""
    return min(12.0, 0.55 / (float(lift.lag_s) / _overdrive(lift) + 1 / INNER_HZ))


def _overdrive(lift: Propulsors) -> float:
    """A slow rotor is asked for this many times each change, which shortens its lag as much."""
    return clamp(lift.lag_s / _QUICK_ROTOR_S, 1.0, 4.0)


def _motor_pwm(channel: Channel, duty: float) -> int:
    return round(channel.min_us + duty * (channel.max_us - channel.min_us))


class Surfaces:
    def __init__(self, model: Model, wiring: Wiring, envelope: Envelope, step_s: float) -> None:
        wing, self._servo = model.wing, model.servo
        self._trim_rad = envelope.elevator_rad.at
        self._bandwidth_rad_s = min(6.0, 0.3 / (model.servo.lag_s + step_s))
        self._surfaces = [(wiring.channels[s.name], s.mix) for s in model.surfaces]
        roll = sum(s.roll * s.mix[0] for s in model.surfaces)
        pitch = sum(s.pitch * s.mix[1] for s in model.surfaces)
        yaw = sum(s.yaw * s.mix[2] for s in model.surfaces)
        force_n = 0.5 * SEA_LEVEL_DENSITY_KG_M3 * wing.area_m2
        # Deflection for a unit of angular acceleration at an equivalent airspeed of 1 m/s.
        self._per_acceleration = [
            inertia / (force_n * length_m * power) if power else 0.0
            for inertia, length_m, power in zip(
                model.inertia_kg_m2,
                (wing.span_m, wing.chord_m, wing.span_m),
                (roll, pitch, yaw),
                strict=True,
            )
        ]
        # A very stable aircraft resists pitching by more than its inertia.
        self._least_pitch_gain = 0.4 * (self._trim_rad(0.05) - self._trim_rad(0.0)) / 0.05
        self._per_roll_rate_m = -wing.roll.p * wing.span_m / (2 * roll) if roll else 0.0

    def drive(self, pwm: list[int], demand: Demand, now: SensorFrame, state: State) -> None:
        bandwidth, servo = self._bandwidth_rad_s, self._servo
        per_roll, per_pitch, per_yaw = self._per_acceleration
        scale = 1 / state.flying_eas_m_s**2
        p_rad_s = limit(0.5 * bandwidth * (demand.roll_rad - now.roll_rad), _MAX_RATE_RAD_S)
        pitch_error_rad = limit(demand.pitch_rad - now.pitch_rad, 0.3)
        q_rad_s = demand.turn_rad_s * sin(now.roll_rad)
        r_rad_s = demand.turn_rad_s * cos(now.roll_rad)
        aileron = self._per_roll_rate_m * p_rad_s / state.flying_tas_m_s
        aileron += per_roll * scale * bandwidth * (p_rad_s - now.p_rad_s)
        elevator = self._trim_rad(demand.alpha_rad)
        elevator += pitch_error_rad * max(per_pitch * scale * bandwidth**2, self._least_pitch_gain)
        elevator += per_pitch * scale * bandwidth * (q_rad_s - now.q_rad_s)
        rudder = per_yaw * scale * _YAW_DAMPING_PER_S * (r_rad_s - now.r_rad_s)
        for channel, (a, e, r) in self._surfaces:
            angle_rad = demand.surfaces * (a * aileron + e * elevator + r * rudder)
            offset_us = servo.us_per_rad * (-angle_rad if channel.reversed else angle_rad)
            pulse_us = clamp(servo.neutral_us + offset_us, channel.min_us, channel.max_us)
            pwm[channel.number - 1] = round(pulse_us)


class Rotors:
    def __init__(self, model: Model, lift: Propulsors, wiring: Wiring, step_s: float) -> None:
        self._step_s = step_s
        self._bandwidth_rad_s = rotor_bandwidth_rad_s(lift)
        self._channels = [wiring.channels[rotor.name] for rotor in lift.rotors]
        top_v = max(model.batteries[lift.rotors[0].battery].resting_v.y)
        duties = np.linspace(0, 1, _TABLE_STEPS + 1)
        static_n = on_rotors(model, duties[:, None], core.State(), bus_v=top_v).thrusts_n[:, 0]
        self._thrust_n = Table.of(top_v * duties, static_n).at
        self._volts = Table.of(static_n, top_v * duties).at
        self._scale = wiring.thrust_scale
        mixer = np.linalg.pinv(rotor_effects(model).T) * (1.0, *model.inertia_kg_m2)
        self._mixer: list[list[float]] = mixer.tolist()
        self._overdrive, self._spool_share = _overdrive(lift), lag_share(step_s, lift.lag_s)
        self._reached = [0.0] * len(lift.rotors)
        """The duty that each rotor's speed has caught up with."""
        self._roll_trim = self._pitch_trim = 0.0

    def drive(self, pwm: list[int], demand: Demand, now: SensorFrame, state: State) -> None:
        if demand.lift_n <= 0.0:
            self._roll_trim = self._pitch_trim = 0.0
            self._reached = [0.0] * len(self._channels)
            for channel in self._channels:
                pwm[channel.number - 1] = round(channel.min_us)
            return
        scale, density, bus_v = self._scale, state.density_ratio, state.voltage_v
        most_n = density * self._thrust_n(scale.spin_max * bus_v)
        thrusts_n = self._share(demand.lift_n, *self._accelerations(demand, now), most_n)
        for index, channel in enumerate(self._channels):
            reached = self._reached[index]
            change = self._volts(thrusts_n[index] / density) / bus_v - reached
            duty = clamp(reached + self._overdrive * change, scale.spin_min, scale.spin_max)
            self._reached[index] += self._spool_share * (duty - reached)
            pwm[channel.number - 1] = _motor_pwm(channel, duty)

    def _accelerations(self, demand: Demand, now: SensorFrame) -> tuple[float, float, float]:
        bandwidth, turn_rad_s = self._bandwidth_rad_s, demand.turn_rad_s
        p_rad_s = limit(0.35 * bandwidth * (demand.roll_rad - now.roll_rad), _MAX_RATE_RAD_S)
        q_rad_s = limit(0.35 * bandwidth * (demand.pitch_rad - now.pitch_rad), _MAX_RATE_RAD_S)
        roll = bandwidth * (p_rad_s - now.p_rad_s - now.r_rad_s * sin(now.pitch_rad))
        pitch = bandwidth * (q_rad_s - now.q_rad_s + now.r_rad_s * sin(now.roll_rad))
        if now.down_m < -0.05:  # On its feet it cannot tilt, and the trims would wind up.
            share = 0.15 * bandwidth * self._step_s
            self._roll_trim = limit(self._roll_trim + share * roll, _MAX_TRIM_RAD_S2)
            self._pitch_trim = limit(self._pitch_trim + share * pitch, _MAX_TRIM_RAD_S2)
        yaw = _YAW_DAMPING_PER_S * (turn_rad_s * cos(now.roll_rad) - now.r_rad_s)
        return roll + self._roll_trim, pitch + self._pitch_trim, yaw

    def _share(
        self, lift_n: float, roll: float, pitch: float, yaw: float, most_n: float
    ) -> list[float]:
        """Each rotor's thrust. Tilt comes first, then lift, and yaw takes what is left."""
        thrusts_n = [t * lift_n + r * roll + p * pitch for t, r, p, _ in self._mixer]
        excess_n = max(0.0, max(thrusts_n) - most_n)
        thrusts_n = [thrust_n - excess_n for thrust_n in thrusts_n]
        for thrust_n, row in zip(thrusts_n, self._mixer, strict=True):
            wanted_n = row[3] * yaw
            room_n = max(0.0, 0.8 * (most_n - thrust_n) if wanted_n > 0 else 0.6 * thrust_n)
            if abs(wanted_n) > room_n:
                yaw *= room_n / abs(wanted_n)
        return [n + row[3] * yaw for n, row in zip(thrusts_n, self._mixer, strict=True)]


class Pushers:
    def __init__(self, model: Model, wiring: Wiring, density_ratio: float) -> None:
        """Their thrust is tabulated once, in the air at home. The loops make up the rest."""
        self._channels = [wiring.channels[name] for name in model.pusher.names]
        top_v = max(model.batteries[model.pusher.rotors[0].battery].resting_v.y)
        top_m_s, shares = 3 * model.cruise_eas_m_s, np.linspace(0, 1, _TABLE_STEPS + 1)
        state = core.State(np.outer(top_m_s * shares, (1, 0, 0)), density_ratio=density_ratio)
        inputs = core.Inputs(duties=forward_duties(model, shares[:, None]), bus_v=top_v)
        thrusts_n = core.forces(model, state, inputs).thrusts_n[..., model.pusher.indices].sum(-1)
        steps = (top_v / _TABLE_STEPS, top_m_s / _TABLE_STEPS)
        self._thrust_n = Grid(*steps, tuple(map(tuple, thrusts_n.tolist()))).at

    def thrust_n(self, duty: float, state: State) -> float:
        tas_m_s = state.flying_tas_m_s * state.eas_m_s / state.flying_eas_m_s
        return self._thrust_n(duty * state.voltage_v, tas_m_s)

    def drive(self, pwm: list[int], demand: Demand, state: State) -> None:
        duty = 0.0
        if demand.pusher_n > 0.0:
            for halving in range(1, _THROTTLE_BISECTIONS + 1):
                if self.thrust_n(duty + 0.5**halving, state) < demand.pusher_n:
                    duty += 0.5**halving
        for channel in self._channels:
            pwm[channel.number - 1] = _motor_pwm(channel, duty)
