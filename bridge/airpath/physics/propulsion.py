"""Every motor and the pack that they share, from PWM to force, moment and current."""

from collections.abc import Sequence

from airpath.aircraft.model import Model
from airpath.aircraft.pusher import thrust_and_current
from airpath.aircraft.rotors import RotorLoads
from airpath.core.actuators import Wiring
from airpath.core.frames import Vec3
from airpath.physics.servos import lag_gain

# The ESCs' capacitors. The lag also breaks the loop from current to voltage and back.
_BUS_LAG_S = 0.02
_STOPPED = 1e-4
# A motor's index, its place in the servo packet, its PWM at rest, and its duty per microsecond.
_Link = tuple[int, int, float, float]


class Propulsion:
    def __init__(self, model: Model, wiring: Wiring, dt_s: float, charge: float) -> None:
        def link(index: int, name: str) -> _Link:
            channel = wiring.channels[name]
            start_us = channel.max_us if channel.reversed else channel.min_us
            span_us = (channel.max_us - channel.min_us) * (-1 if channel.reversed else 1)
            return index, channel.number - 1, float(start_us), 1 / span_us

        self._pusher, self._battery = model.pusher, model.battery
        self._scale = wiring.thrust_scale
        self._rotor_links = [link(i, rotor.name) for i, rotor in enumerate(model.rotors)]
        self._pusher_links = [link(i, name) for i, name in enumerate(model.pusher.names)]
        self._pusher_places = [(i, y, z) for i, (_, y, z) in enumerate(model.pusher.positions_m)]
        self._rotor_gain = lag_gain(model.lift.lag_s if model.lift else 0, dt_s)
        self._pusher_gain = lag_gain(model.pusher.lag_s, dt_s)
        self._bus_gain = lag_gain(_BUS_LAG_S, dt_s)
        self._dt_h = dt_s / 3600
        self._drawn_ah = 0.0

        self.rotors = RotorLoads(model.lift) if model.lift else None
        self.rotor_duties = [0.0] * len(self._rotor_links)
        self.pusher_duties = [0.0] * len(self._pusher_links)
        self.pusher_alive = [True] * len(self._pusher_links)
        self.capacity_ah = model.battery.capacity_ah
        self.resistance_ohm = model.battery.resistance_ohm
        self.charge = charge
        self.resting_v = self.bus_v = model.battery.resting_v.at(charge)
        self.current_a = self.disc_thrust_n = self.pusher_thrust_n = 0.0

    def step(
        self,
        pwm: Sequence[int],
        density_ratio: float,
        air_velocity_m_s: Vec3,
        rates_rad_s: Vec3,
        rotor_gusts_m_s: Sequence[Vec3],
    ) -> tuple[float, float, float, float, float, float]:
        """Force and moment in body axes."""
        bus_v, duties = self.bus_v, self.rotor_duties
        if self.rotors and _follow(duties, self._rotor_links, pwm, self._rotor_gain):
            fx, fy, fz, mx, my, mz, current_a, lift_n = self.rotors(
                duties, bus_v, density_ratio, air_velocity_m_s, rates_rad_s, rotor_gusts_m_s
            )
            self.disc_thrust_n = lift_n / len(duties)
        else:
            fx = fy = fz = mx = my = mz = current_a = self.disc_thrust_n = 0.0

        pusher, pushed_n = self._pusher, 0.0
        _follow(self.pusher_duties, self._pusher_links, pwm, self._pusher_gain)
        for index, y_m, z_m in self._pusher_places:
            duty = self.pusher_duties[index] if self.pusher_alive[index] else 0.0
            axial_m_s = air_velocity_m_s[0] - rates_rad_s[2] * y_m
            thrust_n, motor_a = thrust_and_current(pusher, duty * bus_v, axial_m_s, density_ratio)
            pushed_n += thrust_n
            my += z_m * thrust_n
            mz -= y_m * thrust_n
            current_a += duty * motor_a
        self.pusher_thrust_n, self.current_a = pushed_n, current_a

        self._drawn_ah += current_a * self._dt_h
        bus_v += (self.resting_v - current_a * self.resistance_ohm - bus_v) * self._bus_gain
        self.bus_v = bus_v if bus_v > 0.0 else 0.0
        return fx + pushed_n, fy, fz, mx, my, mz

    def drain(self) -> None:
        """Take what the motors have drawn since the last call from the pack."""
        self.charge -= self._drawn_ah / self.capacity_ah
        self._drawn_ah = 0.0
        self.resting_v = self._battery.resting_v.at(self.charge)

    def hover_throttle(self, density_ratio: float) -> float:
        duties = self.rotor_duties
        throttles = [self._scale.throttle(duty, density_ratio, self.resting_v) for duty in duties]
        return sum(throttles) / len(duties) if duties else 0.0

    def at_limit(self, pwm: Sequence[int]) -> bool:
        """Whether a lift rotor is commanded to its ceiling, or to its floor while others work."""
        duties = [
            (pwm[slot] - start_us) * per_us for _, slot, start_us, per_us in self._rotor_links
        ]
        if not duties:
            return False
        floor, margin = self._scale.spin_min, 0.002
        idling_one = min(duties) <= floor + margin and max(duties) > floor + 0.1
        return idling_one or max(duties) >= self._scale.spin_max - margin


def _follow(duties: list[float], links: Sequence[_Link], pwm: Sequence[int], gain: float) -> bool:
    """Move each duty towards its command, and say whether any motor is turning."""
    turning = False
    for index, slot, start_us, per_us in links:
        pulse_us, duty = pwm[slot], duties[index]
        command = (pulse_us - start_us) * per_us if pulse_us else 0.0
        if command > 0.0:
            duties[index] = duty + ((command if command < 1.0 else 1.0) - duty) * gain
            turning = True
        elif duty:
            duties[index] = duty - duty * gain if duty > _STOPPED else 0.0
            turning = True
    return turning
