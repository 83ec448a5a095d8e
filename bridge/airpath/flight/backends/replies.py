"""Turning the physics' state into the JSON link's replies."""

from airpath.ardupilot import protocol
from airpath.core.atmosphere import eas_to_tas
from airpath.core.geo import Home
from airpath.core.sensors import SensorFrame
from airpath.physics import Physics
from airpath.physics.physics import SLOW_RATE_HZ


class Replies:
    def __init__(self, physics: Physics, home: Home, airspeed_is_true: bool) -> None:
        self._physics, self._home_alt_m = physics, home.alt_m
        self._airspeed_is_true = airspeed_is_true
        self._frames_per_slow_step = physics.rate_hz // SLOW_RATE_HZ
        self._ending = self._slow_fields(physics.sensors)

    def __call__(self, frame: SensorFrame) -> bytes:
        physics = self._physics
        if physics.frames % self._frames_per_slow_step == 1:
            self._ending = self._slow_fields(frame)
        return protocol.reply(physics.frames, physics.rate_hz, frame, self._ending)

    def _slow_fields(self, frame: SensorFrame) -> bytes:
        airspeed_m_s = frame.pitot_eas_m_s
        if self._airspeed_is_true:
            airspeed_m_s *= eas_to_tas(self._home_alt_m - frame.down_m)
        return protocol.slow_fields(frame, airspeed_m_s, self._physics.wind_ned_m_s)
