"""Flight on the rotors, at any speed from a hover to the end of a transition.

The accelerometers show every force that the rotors did not make: wind, wing, pusher and ground.
The loops subtract it, and so need no integrator and no model of the airframe in a hover.
"""

from cmath import rect
from math import atan, cos, radians, sqrt, tan

from airpath.aircraft import Model
from airpath.core.units import GRAVITY_M_S2
from airpath.pilot.effectors import rotor_bandwidth_rad_s
from airpath.pilot.state import Demand, Envelope, State, clamp, lag_share, limit

BRAKING_M_S2 = 1.8
CLIMB_M_S = 2.5
SINK_M_S = 1.5
TRAVEL_M_S = 5.0
_MAX_TILT_RAD = radians(22)
_TILT_RATE_RAD_S = radians(40)
_NOSE_DOWN_RAD = radians(3)
_HEIGHT_GAIN_PER_S = 1.0
_CLIMB_GAIN_PER_S = 3.0
_FORCE_LAG_S = 0.3
_WEATHERVANE_RAD_S_PER_M_S2 = 0.8
_LEAST_LIFT = 0.08
"""Of the weight: the rotors cannot steer with less."""


class Rotorborne:
    def __init__(self, model: Model, envelope: Envelope, state: State) -> None:
        self._mass_kg, self._weight_n = model.mass_kg, model.weight_n
        self._envelope, self._state = envelope, state
        bandwidth_rad_s = rotor_bandwidth_rad_s(model.lift) if model.lift else 0.0
        self._velocity_gain_per_s = 0.14 * bandwidth_rad_s
        self._position_gain_per_s = 0.37 * self._velocity_gain_per_s
        self.reset()

    def reset(self) -> None:
        """Start from stopped rotors, with the ground or the wing bearing the weight."""
        now = self._state.sensors
        self._other_m_s2 = complex(now.accel_x_m_s2, now.accel_y_m_s2)
        self._other_lift_n = self._weight_n
        self._roll_rad, self._pitch_rad = now.roll_rad, now.pitch_rad
        self._lift_n = self._pusher_n = 0.0
        self._fastest_m_s = self._state.ground_speed_m_s

    @property
    def unloaded(self) -> bool:
        return self._lift_n < 2 * _LEAST_LIFT * self._weight_n

    def climb_towards(self, height_m: float) -> float:
        return clamp(_HEIGHT_GAIN_PER_S * (height_m - self._state.height_m), -SINK_M_S, CLIMB_M_S)

    def hover(self, spot_m: complex, climb_m_s: float) -> Demand:
        """Go to a spot, braking from any speed, and stay there with the nose to the wind."""
        state = self._state
        self._observe()
        to_body = rect(1, -state.sensors.yaw_rad)
        tilt_m_s2 = self._acceleration_towards(spot_m) * to_body - self._other_m_s2
        pitch_rad = -atan(tilt_m_s2.real / GRAVITY_M_S2)
        if (state.velocity_m_s * to_body).real > TRAVEL_M_S + 1.0:
            pitch_rad = max(pitch_rad, 0.0)  # Let drag do the braking, even if that is early.
        # Nose down, the wing pulls down too, so the pusher takes over from the tilt.
        push_n = self._weight_n * limit(-pitch_rad - _NOSE_DOWN_RAD, 0.2)
        self._pusher_n = clamp(self._pusher_n + push_n * state.step_s, 0.0, 0.3 * self._weight_n)
        roll_rad = atan(tilt_m_s2.imag / GRAVITY_M_S2)
        return self._demand(roll_rad, pitch_rad, climb_m_s, self._pusher_n)

    def accelerate(self, climb_m_s: float) -> Demand:
        """Gather speed straight ahead, at the pitch that the wing will need."""
        self._observe()
        pitch_rad = self._envelope.alpha_rad.at(1.15 * self._envelope.slowest_eas_m_s)
        return self._demand(0.0, pitch_rad * self._wing_share(), climb_m_s, self._weight_n)

    def _observe(self) -> None:
        now, share = self._state.sensors, lag_share(self._state.step_s, _FORCE_LAG_S)
        self._other_m_s2 += share * (complex(now.accel_x_m_s2, now.accel_y_m_s2) - self._other_m_s2)
        other_lift_n = -self._mass_kg * now.accel_z_m_s2 - self._lift_n
        self._other_lift_n += share * (other_lift_n - self._other_lift_n)

    def _acceleration_towards(self, spot_m: complex) -> complex:
        state = self._state
        offset_m = spot_m - state.position_m
        distance_m = max(abs(offset_m), 1e-6)
        # Speed that has been shed is not taken up again.
        self._fastest_m_s = max(TRAVEL_M_S, min(self._fastest_m_s, state.ground_speed_m_s + 1.0))
        linear_m = BRAKING_M_S2 / self._position_gain_per_s**2
        if distance_m < linear_m:
            speed_m_s = self._position_gain_per_s * distance_m
        else:
            speed_m_s = min(self._fastest_m_s, sqrt(2 * BRAKING_M_S2 * (distance_m - linear_m / 2)))
        return self._velocity_gain_per_s * (offset_m / distance_m * speed_m_s - state.velocity_m_s)

    def _wing_share(self) -> float:
        """From 0 in a hover to 1 where the surfaces have a firm grip."""
        return clamp(self._state.eas_m_s / self._envelope.stall_eas_m_s / 0.4 - 1.0, 0.0, 1.0)

    def _demand(self, roll_rad: float, pitch_rad: float, climb_m_s: float, push_n: float) -> Demand:
        state, envelope, wing = self._state, self._envelope, self._wing_share()
        now, tas_m_s = state.sensors, state.flying_tas_m_s
        # At speed, pitch is lift: keep the wing from bearing all the weight, or from diving.
        ceiling_rad = envelope.alpha_rad.at(1.15 * state.eas_m_s)
        ceiling_rad += (2 * climb_m_s - state.climb_m_s) / tas_m_s
        highest_rad = wing * ceiling_rad + (1 - wing) * _MAX_TILT_RAD
        lowest_rad = -wing * 1.5 * _NOSE_DOWN_RAD - (1 - wing) * _MAX_TILT_RAD
        pitch_rad = max(lowest_rad, min(pitch_rad, highest_rad))
        step_rad = _TILT_RATE_RAD_S * state.step_s
        self._roll_rad += limit(limit(roll_rad, _MAX_TILT_RAD) - self._roll_rad, step_rad)
        self._pitch_rad += limit(pitch_rad - self._pitch_rad, step_rad)

        up_m_s2 = GRAVITY_M_S2 + limit(_CLIMB_GAIN_PER_S * (climb_m_s - state.climb_m_s), 3.0)
        upright = max(0.7, cos(now.roll_rad) * cos(now.pitch_rad))
        lift_n = self._mass_kg * up_m_s2 / upright - self._other_lift_n
        self._lift_n = clamp(lift_n, _LEAST_LIFT * self._weight_n, 1.8 * self._weight_n)

        turn_rad_s = limit(-_WEATHERVANE_RAD_S_PER_M_S2 * self._other_m_s2.imag, 0.5)
        turn_rad_s += wing * GRAVITY_M_S2 * tan(self._roll_rad) / tas_m_s
        alpha_rad = self._pitch_rad - state.climb_m_s / tas_m_s
        return Demand(
            self._roll_rad, self._pitch_rad, turn_rad_s, alpha_rad, push_n, self._lift_n, wing
        )
