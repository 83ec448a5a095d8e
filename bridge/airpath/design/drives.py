"""Motors and propellers: a usual size for the job, and a motor to match."""

from math import pi, sqrt

import numpy as np

from airpath.aircraft.builders.propeller import sized_propeller
from airpath.aircraft.builders.stand import RotorFit, Stand, fit_rotor
from airpath.aircraft.propeller import Propeller
from airpath.aircraft.pusher import balance_motor
from airpath.aircraft.spec.propulsion import MotorSpec
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.units import INCH_M
from airpath.design.propeller import LOADED_SPEED, matched_winding

DISC_LOADING_N_M2 = 140.0
INSTALLED_THRUST = 0.9
SPIN_MAX = 0.95
_FORWARD_PITCH, _ROTOR_PITCH, _DUAL_PITCH = 0.7, 0.34, 0.6
# At full throttle the forward propeller stops pulling at this multiple of the cruise speed.
_TOP_OVER_CRUISE = 2.1


def rotor_size(hover_n: float, cruises: bool = False) -> str:
    """One that also drives the aircraft on the wing needs a coarser pitch."""
    pitch_ratio = _DUAL_PITCH if cruises else _ROTOR_PITCH
    return _size(sqrt(4 * hover_n / (pi * DISC_LOADING_N_M2)), pitch_ratio)


def diameter_m(size: str) -> float:
    return sized_propeller(size).diameter_m


def disc_area_m2(size: str) -> float:
    return pi * diameter_m(size) ** 2 / 4


def forward_size(static_n: float, cruise_m_s: float) -> str:
    usual = sized_propeller(f"10x{10 * _FORWARD_PITCH:g}")
    n_d = _TOP_OVER_CRUISE * cruise_m_s / usual.max_advance_ratio
    thrust_per_area = INSTALLED_THRUST * usual.ct[0] * SEA_LEVEL_DENSITY_KG_M3 * n_d**2
    return _size(sqrt(static_n / thrust_per_area), _FORWARD_PITCH)


def kv_for(propeller: Propeller, pack_v: float, static_n: float, cruise_m_s: float = 0.0) -> float:
    """The KV that gives this static thrust, and still pulls well at the cruise speed."""
    diameter_m, ct, _, zero_thrust_j = propeller
    for_thrust = (
        sqrt(static_n / (INSTALLED_THRUST * ct[0] * SEA_LEVEL_DENSITY_KG_M3)) / diameter_m**2
    )
    for_speed = 0.9 * _TOP_OVER_CRUISE * cruise_m_s / (zero_thrust_j * diameter_m)
    return round(60 * max(for_thrust, for_speed) / (LOADED_SPEED * pack_v))


def matched_motor(propeller: Propeller, kv_rpm_v: float, pack_v: float) -> MotorSpec:
    """As it is mounted."""
    motor = matched_winding(propeller, kv_rpm_v, pack_v)
    return motor.model_copy(update={"ct_factor": INSTALLED_THRUST})


def rotor_curve(motor: MotorSpec, pack_v: float) -> RotorFit:
    """ArduPilot's thrust curve for it, as if it had been run on a stand."""
    volts = pack_v * np.linspace(0.3, SPIN_MAX, 14)
    rev_s, current_a = balance_motor(motor, volts, np.zeros(1))
    thrust_n = (
        motor.ct_factor * motor.ct[0] * SEA_LEVEL_DENSITY_KG_M3 * motor.diameter_m**4 * rev_s**2
    )
    stand = Stand(volts, thrust_n, volts * current_a, pack_v, None)
    return fit_rotor(stand, motor.diameter_m, SPIN_MAX)


def _size(diameter_m: float, pitch_ratio: float) -> str:
    diameter_in = min(max(round(diameter_m / INCH_M), 3), 100)
    return f"{diameter_in}x{round(2 * pitch_ratio * diameter_in) / 2:g}"
