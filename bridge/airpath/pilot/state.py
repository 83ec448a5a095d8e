"""What the pilot knows of the aircraft, and what its outer loops ask of the inner ones."""

from math import atan2, hypot, radians, sqrt
from typing import NamedTuple

from airpath.aircraft import Model
from airpath.aircraft.stall import trimmed_lift
from airpath.aircraft.tables import Table
from airpath.core.atmosphere import Day
from airpath.core.sensors import SensorFrame
from airpath.mission.site import Site
from airpath.predict.trim import NoTrim, balance, indicated_m_s, stall

_TRIM_SPEEDS_OVER_STALL = (1.02, 1.06, 1.12, 1.2, 1.3, 1.4, 1.55, 1.7, 1.9, 2.2, 2.6, 3.2, 4.0)
_AIRSPEED_LAG_S = 0.25
_VOLTAGE_LAG_S = 0.15


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def limit(value: float, size: float) -> float:
    return -size if value < -size else size if value > size else value


def lag_share(step_s: float, lag_s: float) -> float:
    """How far a first-order filter moves towards its input in one step."""
    return step_s / (step_s + lag_s)


class Demand(NamedTuple):
    roll_rad: float = 0.0
    pitch_rad: float = 0.0
    turn_rad_s: float = 0.0
    """About the vertical."""
    alpha_rad: float = 0.0
    """The angle of attack to trim the elevator for."""
    pusher_n: float = 0.0
    lift_n: float = 0.0
    """The rotors' total thrust. They stop at zero."""
    surfaces: float = 0.0
    """The share of the surfaces' command to use: none in a hover, all of it on the wing."""


class Envelope:
    """Level flight from the stall upwards, solved once from the model."""

    def __init__(self, model: Model, airspeed_gain: float) -> None:
        stalled = stall(model)
        self.stall_eas_m_s, self.stall_alpha_rad = stalled.eas_m_s, stalled.alpha_rad
        rows: list[tuple[float, float, float, float]] = []
        for ratio in _TRIM_SPEEDS_OVER_STALL:
            eas_m_s = ratio * stalled.eas_m_s
            try:
                alpha_rad, _, drag_n = balance(model, eas_m_s)
            except NoTrim:
                continue
            ias_m_s = airspeed_gain * indicated_m_s(model, eas_m_s)
            rows.append((eas_m_s, ias_m_s, alpha_rad, drag_n))
        if not rows:
            raise NoTrim(f"{model.name} cannot fly level at any speed: its elevator runs out")
        eas, ias, alpha, drag = zip(*rows, strict=True)
        self.slowest_eas_m_s = max(1.2 * stalled.eas_m_s, 1.1 * eas[0])
        """The slowest speed that leaves room to turn."""
        self.alpha_rad, self.drag_n = Table.of(eas, alpha), Table.of(eas, drag)
        self.ias_m_s = Table.of((0, *eas), (0, *ias))
        self.eas_m_s = Table.of((0, *ias), (0, *eas))
        """Against indicated airspeed, with the sensor's error in level flight taken out."""
        alphas = (radians(-5), 0.0, stalled.alpha_rad / 2, stalled.alpha_rad)
        self.elevator_rad = Table.of(alphas, (trimmed_lift(model, a)[1] for a in alphas))
        """Against angle of attack."""


class State:
    """The sensors, smoothed and converted once for each step of the outer loops."""

    def __init__(
        self,
        envelope: Envelope,
        airspeed_gain: float,
        site: Site,
        step_s: float,
        day: Day,
    ) -> None:
        self.step_s, self._day = step_s, day
        self._envelope, self._gain, self.site = envelope, airspeed_gain, site
        self._ias_m_s = self.voltage_v = 0.0
        self.update(SensorFrame(*[0.0] * len(SensorFrame._fields)))

    def update(self, sensors: SensorFrame) -> None:
        self.sensors = sensors
        self.position_m = complex(sensors.north_m, sensors.east_m)
        """North is real and east imaginary, so a number's phase is its bearing."""
        self.velocity_m_s = complex(sensors.v_north_m_s, sensors.v_east_m_s)
        self.ground_speed_m_s = hypot(sensors.v_north_m_s, sensors.v_east_m_s)
        self.course_rad = atan2(sensors.v_east_m_s, sensors.v_north_m_s)
        self.height_m, self.climb_m_s = -sensors.down_m, -sensors.v_down_m_s
        self.height_agl_m = self.height_m - self.site.ground_m(self.position_m)
        self.density_ratio = self._day.density_ratio(self.site.home.alt_m + self.height_m)
        reading_m_s = self._gain * sensors.pitot_eas_m_s
        self._ias_m_s += (reading_m_s - self._ias_m_s) * lag_share(self.step_s, _AIRSPEED_LAG_S)
        self.eas_m_s = self._envelope.eas_m_s.at(self._ias_m_s)
        self.flying_eas_m_s = max(self.eas_m_s, self._envelope.stall_eas_m_s)
        """No lower than the stall, so that gains scaled by it stay finite."""
        self.flying_tas_m_s = self.flying_eas_m_s / sqrt(self.density_ratio)
        share = lag_share(self.step_s, _VOLTAGE_LAG_S) if self.voltage_v > 1.0 else 1.0
        self.voltage_v += (max(sensors.voltage_v, 1.0) - self.voltage_v) * share
