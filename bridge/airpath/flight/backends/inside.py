"""What the back ends whose physics runs inside SITL have in common."""

from collections.abc import Sequence
from math import asin, atan2, degrees, hypot, nan, radians, sqrt
from pathlib import Path
from typing import NamedTuple

from airpath.ardupilot.firmware import Firmware
from airpath.core.actuators import Wiring
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.errors import InputError
from airpath.core.frames import Vec3, body_to_ned
from airpath.core.sensors import SensorFrame
from airpath.flight.backends.sitl import SitlBackend
from airpath.flight.setup import Setup
from airpath.physics.ground import Ground
from airpath.physics.propulsion import Propulsion
from airpath.physics.servos import Servos
from airpath.run.truth import TICK_HZ, Truth

MODEL_FILE = "aircraft.json"


class SitlState(NamedTuple):
    """What SITL says of the aircraft. What it does not say is NaN."""

    time_s: float
    position_ned_m: Vec3
    velocity_ned_m_s: Vec3
    attitude_rad: Vec3
    rates_rad_s: Vec3
    air_velocity_m_s: Vec3
    mean_wind_ned_m_s: Vec3
    gust_ned_m_s: Vec3
    density_ratio: float
    pitot_m_s: float
    pusher_thrust_n: float
    disc_thrust_n: float
    voltage_v: float
    current_a: float
    charge: float
    resting_v: float
    on_ground: bool
    pitot_terms: Sequence[float] = (nan,) * 4


def refuse_failures(setup: Setup) -> None:
    kinds = sorted({f.kind for f in setup.scenario.failures if not f.needs_ardupilot})
    if kinds:
        raise InputError(
            f"{setup.scenario.physics} physics cannot fly a {' or '.join(kinds)} failure; "
            "use --physics jsbsim, or a param failure such as SIM_ENGINE_FAIL"
        )


class InsideBackend(SitlBackend):
    reads_sim_wind = True

    def __init__(
        self, name: str, setup: Setup, firmware: Firmware, run_dir: Path, wiring: Wiring
    ) -> None:
        super().__init__(name, setup, firmware, run_dir)
        model = self.model = setup.model
        self._wiring = wiring
        # The bridge's own servos and motors, here only to describe the outputs as it does.
        self.servos = Servos(model, wiring, 1 / TICK_HZ, [lambda _: None] * len(model.surfaces))
        self.propulsion = Propulsion(model, wiring, 1 / TICK_HZ, 1.0)
        self._ground = Ground(model, max(z_m for _, _, z_m in model.gear.feet_m))

    def describe(self, state: SitlState, pwm: Sequence[int]) -> Truth:
        """The truth for `state`, `servos` and `propulsion`. It also notes a crash."""
        self._watch_ground(state)
        wiring, servos, propulsion = self._wiring, self.servos, self.propulsion
        propulsion.resting_v = state.resting_v
        hover_throttle = propulsion.hover_throttle(state.density_ratio)
        saturated = (not hover_throttle and servos.at_limit(pwm)) or propulsion.at_limit(pwm)
        (north_m, east_m, down_m), (u, v, w) = state.position_ned_m, state.air_velocity_m_s
        tas_m_s, elevon_deg = hypot(u, v, w), servos.mean_deg(1)
        moving = tas_m_s > 0.01
        roll_deg, pitch_deg, yaw_deg = map(degrees, state.attitude_rad)
        return Truth._make(
            (
                *(state.time_s, north_m, east_m, 0.0 - down_m, *state.velocity_ned_m_s),
                *(roll_deg, pitch_deg, yaw_deg % 360, *map(degrees, state.rates_rad_s)),
                tas_m_s,
                tas_m_s * sqrt(state.density_ratio),
                state.pitot_m_s * wiring.airspeed_gain,
                degrees(atan2(w, u)) if moving else 0.0,
                degrees(asin(v / tas_m_s)) if moving else 0.0,
                state.density_ratio * SEA_LEVEL_DENSITY_KG_M3,
                elevon_deg,
                self.model.elevator_us(radians(elevon_deg), wiring),
                servos.mean_deg(0),
                sum(propulsion.pusher_duties) / len(propulsion.pusher_duties),
                hover_throttle,
                *(state.pusher_thrust_n, state.disc_thrust_n, state.voltage_v, state.current_a),
                max(state.charge, 0.0),
                *(*state.mean_wind_ned_m_s, *state.gust_ned_m_s, *state.pitot_terms),
                float(saturated and not state.on_ground),
                float(state.on_ground),
            )
        )

    def _watch_ground(self, state: SitlState) -> None:
        # SITL's ground stops an aircraft dead, and `Ground` judges a crash from the tick before.
        north_m, east_m, down_m = state.position_ned_m
        pressed_in_m = 0.1
        place_m = (north_m, east_m, pressed_in_m if state.on_ground else down_m)
        motion = (*place_m, *state.attitude_rad, *state.velocity_ned_m_s)
        frame = SensorFrame._make((state.time_s, *[nan] * 6, *motion, *[nan] * 3))
        self.crash = self.crash or self._ground.impact(frame, body_to_ned(*state.attitude_rad))
