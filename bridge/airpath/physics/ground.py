"""Leaving and meeting the ground: the hand launch, and what counts as a crash."""

from math import cos, hypot, radians, sin

from airpath.aircraft.model import Model
from airpath.core.frames import Matrix3, Vec3, unrotate
from airpath.core.sensors import SensorFrame
from airpath.core.units import GRAVITY_M_S2

_UPSET_COSINE = cos(radians(60))
_THROW_M_S2 = 2.5 * GRAVITY_M_S2
_GRIP_RAD_S = 20.0


class Ground:
    def __init__(self, model: Model, parked_height_m: float) -> None:
        self._gear = model.gear
        self._parked_height_m = parked_height_m
        self._half_span_m = model.wing.span_m / 2
        self.reach_m = max(self._half_span_m, *(hypot(*foot) for foot in model.gear.feet_m))
        self._approach: SensorFrame | None = None
        self.touching = True

    def impact(self, frame: SensorFrame, attitude: Matrix3) -> str | None:
        """Follow the contact with the ground, and describe it if it is a crash."""
        cg_height_m = self._parked_height_m - frame.down_m
        approach, self._approach = self._approach or frame, frame
        was_touching, self.touching = self.touching, False
        if cg_height_m > self.reach_m:
            return None
        down_x, down_y, down_z = attitude[2]
        lowest_m = max(down_x * x + down_y * y + down_z * z for x, y, z in self._gear.feet_m)
        self.touching = lowest_m >= cg_height_m
        tip_down = abs(down_y) * self._half_span_m >= cg_height_m
        if not (self.touching or tip_down):
            return None
        sink_m_s = approach.v_down_m_s
        slide_m_s = hypot(approach.v_north_m_s, approach.v_east_m_s)
        too_fast = sink_m_s > self._gear.crash_sink_m_s or slide_m_s > self._gear.crash_slide_m_s
        if too_fast and not was_touching:
            return f"hit the ground sinking at {sink_m_s:.1f} m/s and moving at {slide_m_s:.1f} m/s"
        return "turned over on the ground" if down_z < _UPSET_COSINE else None


class Throw:
    """A hand that carries the aircraft up to its launch speed, once the throttle opens."""

    def __init__(self, model: Model, heading_rad: float) -> None:
        assert model.launch
        self._model, self._launch = model, model.launch
        climb = model.launch.pitch_rad
        self._path = (cos(climb) * cos(heading_rad), cos(climb) * sin(heading_rad), -sin(climb))
        self._started = self.released = False

    def loads(
        self, frame: SensorFrame, attitude: Matrix3, throttle: float
    ) -> tuple[float, ...] | None:
        """The hand's force and moment in body axes, while it holds on."""
        self._started |= throttle > 0.25
        speed_m_s = hypot(frame.v_north_m_s, frame.v_east_m_s, frame.v_down_m_s)
        self.released |= self._started and speed_m_s >= self._launch.speed_m_s
        if self.released or not self._started:
            return None
        north, east, down = (self._model.mass_kg * _THROW_M_S2 * part for part in self._path)
        force: Vec3 = unrotate(attitude, (north, east, down - self._model.weight_n))
        errors = (-frame.roll_rad, self._launch.pitch_rad - frame.pitch_rad, 0.0)
        rates = (frame.p_rad_s, frame.q_rad_s, frame.r_rad_s)
        moment = (
            inertia * _GRIP_RAD_S * (_GRIP_RAD_S * error - 2 * rate)
            for inertia, error, rate in zip(self._model.inertia_kg_m2, errors, rates, strict=True)
        )
        return (*force, *moment)
