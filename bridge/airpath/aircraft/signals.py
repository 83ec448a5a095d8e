"""Vibration and command delay, as `plugin/airpath/vibration.h` and `delay.h` read them."""

from dataclasses import dataclass
from math import radians

from airpath.aircraft.spec import AircraftSpec


@dataclass(frozen=True, slots=True)
class Vibration:
    """RMS on each body axis, in a hover."""

    accel_m_s2: tuple[float, ...]
    gyro_rad_s: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Delay:
    rotors_s: float
    servos_s: float


def build_vibration(spec: AircraftSpec) -> Vibration:
    levels = spec.vibration
    accel = tuple(levels.scale * level for level in levels.accel_m_s2)
    gyro = tuple(levels.scale * radians(level) for level in levels.gyro_deg_s)
    # The file's axes are those of the hover, and a tailsitter hovers with its nose up.
    return Vibration(accel[::-1], gyro[::-1]) if spec.tailsitter else Vibration(accel, gyro)


def build_delay(spec: AircraftSpec) -> Delay:
    return Delay(spec.delay.rotors_s, spec.delay.servos_s)
