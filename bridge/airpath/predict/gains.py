"""ArduPilot speeds, limits and gains worked out from the model: a start for a simulated aircraft.

Each rate loop's feed-forward is the inverse of the airframe's steady response, and its P gain
sets a crossover well inside the servos' or rotors' lag. Only names that Plane 4.6 and later
releases share are used.
"""

from math import acos, asin, degrees, pi, radians, tan

import numpy as np

from airpath.aircraft.model import Model, Propulsors
from airpath.core.actuators import SITL_PITOT_RATIO
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.units import GRAVITY_M_S2
from airpath.predict import trim
from airpath.predict.hover import rotor_effects
from airpath.predict.modes import P, Q, W, state_matrix
from airpath.predict.performance import MID_FLIGHT_CHARGE, LevelPoint, level_point, level_sweep
from airpath.predict.trim import indicated_m_s

Params = dict[str, float]

MIN_OVER_STALL = 1.2
"""ArduPilot's own advice for `AIRSPEED_MIN`."""
# A controller's output of 45 degrees is full travel: 500 us.
_US_PER_OUTPUT_RAD = 500 / (pi / 4)
_MIXING_GAIN = 0.75
# The gyro's filters and the loop's own period.
_LOOP_DELAY_S = 0.02


def suggest_params(model: Model) -> dict[str, Params]:
    """Parameters in titled groups, without the wiring."""
    if not model.has_wing:
        return {}
    cruise = level_point(model, model.cruise_eas_m_s)
    groups = {
        "Speeds and limits": _speeds(model, cruise),
        "Wing-borne gains": _wing_gains(model),
    }
    if model.lift:
        groups["Hover"] = _hover(model, model.lift, cruise)
    else:
        groups["Hand launch and landing"] = _launch_and_landing(model)
    return {
        title: {name: float(f"{value:.3g}") for name, value in params.items()}
        for title, params in groups.items()
    }


def _speeds(model: Model, cruise: LevelPoint) -> Params:
    sweep, stall_m_s = level_sweep(model), trim.stall(model).eas_m_s
    slowest_m_s = min(max(1.25 * stall_m_s, sweep[0].eas_m_s), cruise.eas_m_s)
    fastest_m_s = max(min(0.95 * sweep[-1].eas_m_s, 1.4 * cruise.eas_m_s), cruise.eas_m_s)
    # A turn at cruise keeps a fifth in hand over the stall.
    bank_deg = degrees(acos(min(1.0, (MIN_OVER_STALL * stall_m_s / cruise.eas_m_s) ** 2)))
    bank_deg = min(max(bank_deg, 25.0), 45.0)
    turn_radius_m = cruise.eas_m_s**2 / (GRAVITY_M_S2 * tan(radians(bank_deg)))
    climb_m_s = min(max(0.9 * cruise.climb_m_s, 0.5), 0.3 * cruise.eas_m_s)
    climb_deg = degrees(asin(climb_m_s / cruise.eas_m_s))
    mid_flight = trim.cruise(model, cruise.eas_m_s, charge=MID_FLIGHT_CHARGE)
    glide_m_s = cruise.drag_n * cruise.eas_m_s / model.weight_n
    return {
        "ARSPD_USE": 1,
        "ARSPD_RATIO": SITL_PITOT_RATIO,
        "AIRSPEED_MIN": np.ceil(indicated_m_s(model, slowest_m_s) - 0.25),
        "AIRSPEED_CRUISE": indicated_m_s(model, cruise.eas_m_s),
        "AIRSPEED_MAX": np.ceil(indicated_m_s(model, fastest_m_s)),
        "TRIM_THROTTLE": round(100 * (mid_flight.throttle or 0.0)),
        "THR_MAX": 100,
        "PTCH_TRIM_DEG": cruise.alpha_deg,
        "PTCH_LIM_MAX_DEG": round(max(climb_deg + 5, 15)),
        "TECS_PITCH_MAX": round(max(climb_deg + 2, 10)),
        "TECS_CLMB_MAX": climb_m_s,
        "TECS_SINK_MIN": glide_m_s,
        "TECS_SINK_MAX": 1.3 * glide_m_s,
        "ROLL_LIMIT_DEG": round(bank_deg),
        "WP_RADIUS": round(1.2 * turn_radius_m),
        "WP_LOITER_RAD": round(2 * turn_radius_m),
        "BATT_CAPACITY": 1000 * model.battery.capacity_ah,
    }


def _wing_gains(model: Model) -> Params:
    wing, speed_m_s = model.wing, model.cruise_eas_m_s
    qs_n = 0.5 * SEA_LEVEL_DENSITY_KG_M3 * speed_m_s**2 * wing.area_m2
    roll = pitch = lift = 0.0
    for surface in model.surfaces:
        mixed = np.count_nonzero(surface.mix) > 1
        travel = (_MIXING_GAIN if mixed else 1.0) * _US_PER_OUTPUT_RAD / model.servo.us_per_rad
        roll += qs_n * travel * surface.mix[0] * surface.roll * wing.span_m / model.inertia_kg_m2[0]
        pitch += (
            qs_n * travel * surface.mix[1] * surface.pitch * wing.chord_m / model.inertia_kg_m2[1]
        )
        lift += qs_n * travel * surface.mix[1] * surface.lift / model.mass_kg
    matrix = state_matrix(model, speed_m_s)
    roll_rate = -roll / matrix[P, P]
    _, pitch_rate = np.linalg.solve(matrix[np.ix_((W, Q), (W, Q))], (lift, -pitch))
    crossover_rad_s = 0.4 / (model.servo.lag_s + _LOOP_DELAY_S)
    gains: Params = {"SCALING_SPEED": indicated_m_s(model, speed_m_s), "MIXING_GAIN": _MIXING_GAIN}
    for axis, power, steady in (("RLL", roll, roll_rate), ("PTCH", pitch, pitch_rate)):
        feed_forward = max(0.0, 1 / steady)
        proportional = max(crossover_rad_s / power, 0.3 * feed_forward)
        gains |= {
            f"{axis}_RATE_FF": feed_forward,
            f"{axis}_RATE_P": proportional,
            f"{axis}_RATE_I": max(feed_forward, proportional),
            f"{axis}_RATE_D": 0,
        }
    return gains


def _hover(model: Model, lift: Propulsors, cruise: LevelPoint) -> Params:
    hover, scale = trim.hover(model, charge=0.8), lift.thrust_scale
    assert hover.throttle
    rotor_n = model.weight_n / len(lift.rotors) / hover.throttle
    arms_m = rotor_effects(model)[:, 1:]
    # ArduPilot's mixer gives the rotor with the longest arm half of a full command.
    mixer = 0.5 * arms_m / np.maximum(np.abs(arms_m).max(axis=0), 1e-9)
    powers = rotor_n * (mixer * arms_m).sum(axis=0) / model.inertia_kg_m2
    crossover_rad_s = 0.9 / (lift.lag_s + _LOOP_DELAY_S)
    params: Params = {
        "Q_M_THST_EXPO": scale.expo,
        "Q_M_SPIN_ARM": 0.7 * scale.spin_min,
        "Q_M_SPIN_MIN": scale.spin_min,
        "Q_M_SPIN_MAX": scale.spin_max,
        "Q_M_THST_HOVER": hover.throttle,
    }
    for axis, power in zip(("RLL", "PIT"), powers[:2], strict=True):
        gain = crossover_rad_s / power
        terms = {"P": gain, "I": gain, "D": 0.4 * lift.lag_s * gain}
        params |= {f"Q_A_RAT_{axis}_{term}": value for term, value in terms.items()}
    yaw_gain = min(0.3 * crossover_rad_s / max(powers[2], 1e-9), 1.5)
    slowest_m_s = min(1.15 * trim.stall(model).eas_m_s, cruise.eas_m_s)
    return params | {
        "Q_A_RAT_YAW_P": yaw_gain,
        "Q_A_RAT_YAW_I": 0.1 * yaw_gain,
        "Q_WVANE_ENABLE": 1,
        "Q_WVANE_GAIN": 1,
        "Q_ASSIST_SPEED": indicated_m_s(model, max(slowest_m_s, level_sweep(model)[0].eas_m_s)),
        "Q_TRANS_DECEL": min(max(1.3 * cruise.drag_n / model.mass_kg, 1.0), 2.0),
    }


def _launch_and_landing(model: Model) -> Params:
    approach_m_s = min(1.3 * trim.stall(model).eas_m_s, model.cruise_eas_m_s)
    return {
        "TKOFF_THR_MAX": 100,
        "TKOFF_THR_SLEW": -1,
        "TECS_LAND_ARSPD": indicated_m_s(model, approach_m_s),
        "LAND_DISARMDELAY": 3,
    }
