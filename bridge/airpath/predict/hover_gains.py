"""ArduPilot's hover gains and transition settings, worked out from each axis's authority.

A rate loop's P gain sets a crossover well inside its actuators' lag, unless an ordinary error would
then saturate them. Its angle loop and its acceleration limit ask for no more than it can follow.
"""

from math import degrees

import numpy as np

from airpath.aircraft.model import Model
from airpath.core.actuators import Wiring
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.units import GRAVITY_M_S2
from airpath.predict.authority import CHARGE, Authority, hover_authority, throw_rad
from airpath.predict.hover import hover

Params = dict[str, float]

LOOP_DELAY_S = 0.02
"""The gyro's filters and the loop's own period."""
_LEAST_LAG_S = 0.03
# Crossover times the whole lag. A servo's speed is limited too, and torque costs thrust.
_ROTOR_CROSSOVER, _SERVO_CROSSOVER, _TORQUE_CROSSOVER = 0.9, 0.6, 0.27
# The rate error, in rad/s, that may take an axis's whole output.
_SATURATING_RAD_S, _SATURATING_TORQUE_RAD_S = 1.0, 1.7
_ACCELERATION_SHARE = 0.4
# For roll, pitch and yaw: the names' parts, and ArduPilot's own acceleration limit in deg/s2.
_AXES = (("RLL", "R", 400.0), ("PIT", "P", 400.0), ("YAW", "Y", 100.0))
_USUAL_ANGLE_GAIN, _USUAL_YAW_DEG_S = 4.5, 75.0
_NOSE_INTO_WIND, _SIDE_INTO_WIND = 1, 3
_BY_DISC_THEORY = 4


def hover_params(model: Model, wiring: Wiring | None = None) -> Params:
    scale, authority = model.thrust_scale, hover_authority(model, wiring)
    params: Params = {
        "Q_M_THST_EXPO": scale.expo,
        "Q_M_SPIN_ARM": 0.7 * scale.spin_min,
        "Q_M_SPIN_MIN": scale.spin_min,
        "Q_M_SPIN_MAX": scale.spin_max,
        "Q_M_THST_HOVER": hover(model, charge=CHARGE).throttle or 0.0,
    }
    for axis in range(3):
        params |= _axis_gains(model, authority, axis)
    params |= {"Q_WVANE_ENABLE": _NOSE_INTO_WIND if model.has_wing else 0, "Q_WVANE_GAIN": 1}
    if model.tailsitter:
        return params | _tailsitter(model, authority, wiring)
    return params | ({"Q_TRIM_PITCH": degrees(model.lean_rad)} if model.lean_rad else {})


def _axis_gains(model: Model, authority: Authority, axis: int) -> Params:
    name, letter, usual_deg_s2 = _AXES[axis]
    shares = np.array([kind[axis] for kind in authority]) + 1e-9
    tilt_lag_s = max((tilt.lag_s for tilt in model.tilts), default=0.0)
    lags_s = np.maximum([model.rotors[0].drive.lag_s, tilt_lag_s, model.servo.lag_s], _LEAST_LAG_S)
    crossovers = [_TORQUE_CROSSOVER if name == "YAW" else _ROTOR_CROSSOVER, *[_SERVO_CROSSOVER] * 2]
    lag_s, crossover = (float(np.average(x, weights=shares)) for x in (lags_s, crossovers))
    by_torque, power = name == "YAW" and shares.argmax() == 0, float(shares.sum())
    saturating_rad_s = _SATURATING_TORQUE_RAD_S if by_torque else _SATURATING_RAD_S
    gain = min(crossover / (lag_s + LOOP_DELAY_S) / power, 1 / saturating_rad_s)
    most_deg_s2 = float(np.clip(degrees(_ACCELERATION_SHARE * power), 5.0, usual_deg_s2))
    params = {
        f"Q_A_RAT_{name}_P": gain,
        f"Q_A_RAT_{name}_I": (0.1 if by_torque else 1.0) * gain,
        f"Q_A_RAT_{name}_D": 0.0 if by_torque else 0.4 * lag_s * gain,
        f"Q_A_ANG_{name}_P": float(np.clip(gain * power / 1.5, 1.0, _USUAL_ANGLE_GAIN)),
        f"Q_A_ACCEL_{letter}_MAX": 100 * most_deg_s2,
    }
    if name == "YAW":  # It must be able to stop a turn within a second and a half.
        params["Q_A_RATE_Y_MAX"] = min(1.5 * most_deg_s2, _USUAL_YAW_DEG_S)
    return params


def _tailsitter(model: Model, authority: Authority, wiring: Wiring | None) -> Params:
    """Broadside to the wind it has little pitch control to spare, so it turns a tip into it."""
    params: Params = {
        # ArduPilot's defaults for two motors suit a small aircraft with much damping.
        "Q_A_RAT_PIT_FF": 0,
        "Q_A_RAT_YAW_FF": 0,
        "Q_A_ANGLE_BOOST": 0,
        "Q_WVANE_ENABLE": _SIDE_INTO_WIND,
        "Q_WVANE_ANG_MIN": 3,
        # Slowly and far, so that it is near its flying speed when TECS takes the throttle.
        "Q_TAILSIT_ANGLE": 80,
        "Q_TAILSIT_ANG_VT": 55,
        "Q_TAILSIT_RAT_FW": 15,
        "Q_TAILSIT_RAT_VT": 40,
        "Q_ANGLE_MAX": 4500,
    }
    wing = model.wing
    pitch = sum(
        part.pitch * part.mix[1] * throw_rad(model, part, wiring) for part in model.surfaces
    )
    if not pitch:
        return params
    # Disc theory halves the surfaces' gain where the free stream's dynamic pressure equals the
    # disc loading. That is put where the free stream has doubled their power.
    per_pascal = wing.area_m2 * wing.chord_m * pitch / model.inertia_kg_m2[1]
    doubling_pa = max(authority.surfaces[1], authority.total[1] / 2) / per_pascal
    cruise_pa = 0.5 * SEA_LEVEL_DENSITY_KG_M3 * model.cruise_eas_m_s**2
    return params | {
        "Q_TAILSIT_GSCMSK": _BY_DISC_THEORY,
        "Q_TAILSIT_DSKLD": doubling_pa / GRAVITY_M_S2,
        "Q_TAILSIT_GSCMIN": min(doubling_pa / (doubling_pa + cruise_pa), 0.4),
    }
