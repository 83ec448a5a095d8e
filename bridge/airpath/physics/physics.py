"""One frame: PWM in, sensors out. There is no socket, file or clock in it."""

from collections.abc import Sequence
from math import asin, atan2, degrees, hypot, isfinite, radians, sqrt

from airpath.aircraft.model import Model
from airpath.aircraft.pitot import PitotReading, read_pitot
from airpath.core.actuators import Wiring
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.errors import FlightError, InputError
from airpath.core.frames import ZERO, Matrix3, Vec3, body_to_ned, unrotate
from airpath.core.geo import Home
from airpath.core.sensors import SensorFrame
from airpath.physics.body import RigidBody
from airpath.physics.ground import Ground, Throw
from airpath.physics.propulsion import Propulsion
from airpath.physics.servos import Servos
from airpath.run.truth import Phase, Truth
from airpath.wind import Air, WindSpec

DEFAULT_RATE_HZ = 625
# Wind, density, the pitot and the pack's charge change slowly, so they step at this rate.
SLOW_RATE_HZ = 125
# More than any aircraft falls in one slow step.
_GEAR_MARGIN_M = 2.0
_NO_PULSES = (0,) * 32


class Physics:
    def __init__(
        self,
        model: Model,
        wiring: Wiring,
        home: Home,
        wind: WindSpec | None = None,
        seed: int = 0,
        rate_hz: int = DEFAULT_RATE_HZ,
        charge: float = 1.0,
    ) -> None:
        if rate_hz < SLOW_RATE_HZ or rate_hz % SLOW_RATE_HZ:
            raise InputError(f"the frame rate must be a multiple of {SLOW_RATE_HZ} Hz")
        self.model, self.rate_hz = model, rate_hz
        self.body = RigidBody(model, home, rate_hz)
        self.servos = Servos(model, wiring, 1 / rate_hz, self.body.surface_setters)
        self.propulsion = Propulsion(model, wiring, 1 / rate_hz, charge)
        self.air = Air(wind or WindSpec(), seed, model.gust_points_m())
        self.frames = 0
        self.phase: Phase = "ground"
        """Set by whoever follows the flight, for gusts that wait for a phase."""
        self.pitot_covered_until_s = 0.0
        self.pitot_stuck_m_s: float | None = None
        self.floating_surfaces: set[int] = set()
        self.crash: str | None = None

        self._wiring = wiring
        self._ground = Ground(model, self.body.parked_height_m)
        self._throw = Throw(model, radians(home.heading_deg)) if model.launch else None
        self._frames_per_slow_step = rate_hz // SLOW_RATE_HZ
        self._pwm: Sequence[int] = _NO_PULSES
        self._pitot_m_s = 0.0
        self._motion: tuple[float, ...]
        self._rotor_gusts: Sequence[Vec3]
        self._sense()

    def place(
        self,
        height_m: float,
        attitude_rad: Vec3 = ZERO,
        velocity_body_m_s: Vec3 = ZERO,
        rates_rad_s: Vec3 = ZERO,
    ) -> None:
        """Start from somewhere other than parked."""
        self.body.place(height_m, attitude_rad, velocity_body_m_s, rates_rad_s)
        self._sense()

    def step(self, pwm: Sequence[int]) -> SensorFrame:
        """Advance one frame. `pwm[0]` is channel 1, and 0 is no pulse."""
        self._pwm = pwm
        self.servos.step(pwm)
        motion, propulsion = self._motion, self.propulsion
        loads: Sequence[float] = propulsion.step(
            pwm,
            self._density_ratio,
            (motion[15], motion[16], motion[17]),
            (motion[0], motion[1], motion[2]),
            self._rotor_gusts,
        )
        if self._outside_loads:
            loads = [own + outside for own, outside in zip(loads, self._outside_loads, strict=True)]
        motion = self._motion = self.body.step(*loads)
        self.frames += 1
        time_s = self.frames / self.rate_hz
        if not isfinite(sum(motion)):
            raise FlightError(
                f"the physics diverged at {time_s:.2f} s; check the aircraft's inertia and gear"
            )
        frame = self.sensors = tuple.__new__(
            SensorFrame,
            (time_s, *motion[:15], self._pitot_m_s, propulsion.bus_v, propulsion.current_a),
        )
        if not self.frames % self._frames_per_slow_step:
            self._step_slowly(frame)
        return frame

    def _sense(self) -> None:
        self._motion = self.body.motion()
        electrics = (self.propulsion.bus_v, self.propulsion.current_a)
        time_s = self.frames / self.rate_hz
        self.sensors = SensorFrame._make((time_s, *self._motion[:15], self._pitot_m_s, *electrics))
        self._step_slowly(self.sensors)

    def _step_slowly(self, frame: SensorFrame) -> None:
        attitude = self._attitude = body_to_ned(frame.roll_rad, frame.pitch_rad, frame.yaw_rad)
        velocity = (frame.v_north_m_s, frame.v_east_m_s, frame.v_down_m_s)
        height_m = self.body.parked_height_m - frame.down_m
        air = self.air_sample = self.air.step(
            frame.time_s, 1 / SLOW_RATE_HZ, height_m, velocity, attitude, self.phase
        )
        mean, gust = air.mean_ned_m_s, air.gust_ned_m_s
        wind = self.wind_ned_m_s = (mean[0] + gust[0], mean[1] + gust[1], mean[2] + gust[2])
        self.body.set_wind(wind, air.point_gusts_body_m_s)
        self._rotor_gusts = air.point_gusts_body_m_s[2:]
        self._density_ratio = self.body.density_ratio()
        self._air_ned_m_s = (velocity[0] - wind[0], velocity[1] - wind[1], velocity[2] - wind[2])
        self.body.use_gear(height_m < self._ground.reach_m + _GEAR_MARGIN_M)
        self.propulsion.drain()
        self._read_pitot(frame.time_s)
        self.crash = self.crash or self._ground.impact(frame, attitude)
        self._outside_loads = self._loads_from_outside(frame, attitude)
        for index in self.floating_surfaces:
            # A free pitch surface trails in the flow; any other finds its centre.
            trailing = self.model.surfaces[index].mix[1]
            self.servos.forced_rad[index] = trailing * atan2(self._motion[17], self._motion[15])

    def _air_velocity(self, sensed_gust_ned_m_s: Vec3 = ZERO) -> Vec3:
        """In body axes, with a gust that only a sensor feels."""
        (north, east, down), gust = self._air_ned_m_s, sensed_gust_ned_m_s
        return unrotate(self._attitude, (north - gust[0], east - gust[1], down - gust[2]))

    def _read_pitot(self, time_s: float) -> None:
        self._pitot: PitotReading = read_pitot(
            self.model,
            self._air_velocity(self.air_sample.pitot_gust_ned_m_s),
            self._density_ratio,
            self.propulsion.disc_thrust_n,
        )
        if time_s < self.pitot_covered_until_s:
            self._pitot_m_s = 0.0
        elif self.pitot_stuck_m_s is None:
            self._pitot_m_s = self._pitot.after_m_s
        else:
            self._pitot_m_s = self.pitot_stuck_m_s

    def _loads_from_outside(self, frame: SensorFrame, attitude: Matrix3) -> Sequence[float]:
        if self._throw and not self._throw.released:
            throttle = max(self.propulsion.pusher_duties)
            if held := self._throw.loads(frame, attitude, throttle):
                return held
        force, moment = self.air_sample.force_body_n, self.air_sample.moment_body_n_m
        return () if force == moment == ZERO else (*force, *moment)

    def truth(self) -> Truth:
        frame, air, propulsion = self.sensors, self.air_sample, self.propulsion
        u, v, w = self._air_velocity()
        tas_m_s = hypot(u, v, w)
        if air.alpha_gust_ned_m_s != ZERO:
            u, _, w = self._air_velocity(air.alpha_gust_ned_m_s)
        moving = tas_m_s > 0.01
        elevon_deg = self.servos.mean_deg(1)
        hover_throttle = propulsion.hover_throttle(self._density_ratio)
        surfaces_matter = not hover_throttle and self.servos.at_limit(self._pwm)
        saturated = surfaces_matter or propulsion.at_limit(self._pwm)
        return Truth(
            frame.time_s,
            frame.north_m,
            frame.east_m,
            -frame.down_m,
            frame.v_north_m_s,
            frame.v_east_m_s,
            frame.v_down_m_s,
            degrees(frame.roll_rad),
            degrees(frame.pitch_rad),
            degrees(frame.yaw_rad),
            degrees(frame.p_rad_s),
            degrees(frame.q_rad_s),
            degrees(frame.r_rad_s),
            tas_m_s,
            tas_m_s * sqrt(self._density_ratio),
            self._pitot_m_s * self._wiring.airspeed_gain,
            degrees(atan2(w, u)) if moving else 0.0,
            degrees(asin(v / tas_m_s)) if moving else 0.0,
            self._density_ratio * SEA_LEVEL_DENSITY_KG_M3,
            elevon_deg,
            self.model.elevator_us(radians(elevon_deg), self._wiring),
            self.servos.mean_deg(0),
            sum(propulsion.pusher_duties) / len(propulsion.pusher_duties),
            hover_throttle,
            propulsion.pusher_thrust_n,
            propulsion.disc_thrust_n,
            frame.voltage_v,
            frame.current_a,
            max(propulsion.charge, 0.0),
            *air.mean_ned_m_s,
            *air.gust_ned_m_s,
            *self._pitot,
            float(saturated and not self._ground.touching),
            float(self._ground.touching),
        )
