"""ArduPilot speeds, limits and gains worked out from the model: a start for a simulated aircraft.

Each rate loop's feed-forward is the inverse of the airframe's steady response, and its P gain
sets a crossover well inside the servos' lag. `hover_gains` has the rest. Names are Plane 4.6's.
"""

from collections.abc import Iterator
from contextlib import suppress
from math import acos, asin, degrees, pi, radians, tan

import numpy as np

from airpath.aircraft.model import Model
from airpath.core.actuators import SITL_PITOT_RATIO, Wiring
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.units import GRAVITY_M_S2
from airpath.predict import trim
from airpath.predict.authority import mixing_gain, throw_rad
from airpath.predict.corridor import tilt_to_reach_deg
from airpath.predict.hover_gains import LOOP_DELAY_S, hover_params
from airpath.predict.modes import P, Q, W, state_matrix
from airpath.predict.performance import MID_FLIGHT_CHARGE, LevelPoint, level_point, speed_range_m_s
from airpath.predict.trim import indicated_m_s

Params = dict[str, float]

MIN_OVER_STALL = 1.2
"""ArduPilot's own advice for `AIRSPEED_MIN`."""
# A controller's output of 45 degrees is full travel.
_FULL_OUTPUT_RAD = pi / 4
_NO_APPROACH = 1 << 16
_TAILSITTER_IDLE = 0.7
"""Of the cruise throttle. At the cruise speed the propellers then give about no thrust."""
_USUAL_TILT_DEG, _SPARE_TILT_DEG = 45.0, 6.0


def suggest_params(model: Model, wiring: Wiring | None = None) -> dict[str, Params]:
    """Parameters in titled groups, without the wiring. By default servos run 1000 to 2000 us."""
    return {
        title: {name: _rounded(value) for name, value in params.items()}
        for title, params in _groups(model, wiring)
    }


def _rounded(value: float) -> float:
    """A whole number may be a bitmask."""
    return float(value if isinstance(value, int) else f"{value:.3g}")


def _groups(model: Model, wiring: Wiring | None) -> Iterator[tuple[str, Params]]:
    if not model.has_wing:
        yield "Speeds and limits", _multirotor(model)
        yield "Hover", hover_params(model, wiring)
        return
    cruise = level_point(model, model.cruise_eas_m_s)
    slowest_m_s, fastest_m_s = speed_range_m_s(model)
    speeds = _speeds(model, cruise, slowest_m_s, fastest_m_s)
    yield "Speeds and limits", speeds | _throttle(model)
    if model.surfaces:
        yield "Wing-borne gains", _wing_gains(model, wiring)
    if model.lift:
        yield "Hover", hover_params(model, wiring) | _transition(model, cruise, slowest_m_s)
        if any(tilt.cruise_rad for tilt in model.tilts):
            yield "Tilt", _tilt(model, speeds["AIRSPEED_MIN"], cruise.alpha_deg)
    else:
        yield "Hand launch and landing", _launch_and_landing(model)


def _throttle(model: Model) -> Params:
    if not model.propulsors:  # With no throttle to give, TECS holds the speed by pitch alone.
        return {"TRIM_THROTTLE": 0, "THR_MAX": 0}
    duty = trim.cruise(model, model.cruise_eas_m_s, charge=MID_FLIGHT_CHARGE).throttle or 0.0
    if model.surfaces:
        # A tailsitter ends its transition high and slow, where TECS would close the throttle.
        floor = {"THR_MIN": round(_TAILSITTER_IDLE * 100 * duty)} if model.tailsitter else {}
        return {"TRIM_THROTTLE": round(100 * duty), **floor, "THR_MAX": 100}
    # Its motors steer it, so they stay on the hover's scale and never stop.
    throttle = model.thrust_scale.throttle(duty, 1.0, 0.0)
    return {"TRIM_THROTTLE": round(100 * throttle), "THR_MIN": 5, "THR_MAX": 100}


def _speeds(model: Model, cruise: LevelPoint, slowest_m_s: float, fastest_m_s: float) -> Params:
    stall_m_s = trim.stall(model).eas_m_s
    slowest_m_s = min(max(1.25 * stall_m_s, slowest_m_s), cruise.eas_m_s)
    fastest_m_s = max(min(0.95 * fastest_m_s, 1.4 * cruise.eas_m_s), cruise.eas_m_s)
    # A turn at cruise keeps a fifth in hand over the stall.
    bank_deg = degrees(acos(min(1.0, (MIN_OVER_STALL * stall_m_s / cruise.eas_m_s) ** 2)))
    bank_deg = min(max(bank_deg, 25.0), 45.0)
    turn_radius_m = cruise.eas_m_s**2 / (GRAVITY_M_S2 * tan(radians(bank_deg)))
    climb_m_s = min(max(0.9 * cruise.climb_m_s, 0.5), 0.3 * cruise.eas_m_s)
    climb_deg = degrees(asin(climb_m_s / cruise.eas_m_s))
    glide_m_s = cruise.drag_n * cruise.eas_m_s / model.weight_n
    return {
        "ARSPD_USE": 1,
        "ARSPD_RATIO": SITL_PITOT_RATIO,
        "AIRSPEED_MIN": np.ceil(indicated_m_s(model, slowest_m_s) - 0.25),
        "AIRSPEED_CRUISE": indicated_m_s(model, cruise.eas_m_s),
        "AIRSPEED_MAX": np.ceil(indicated_m_s(model, fastest_m_s)),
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


def _wing_gains(model: Model, wiring: Wiring | None) -> Params:
    wing, speed_m_s = model.wing, model.cruise_eas_m_s
    qs_n = 0.5 * SEA_LEVEL_DENSITY_KG_M3 * speed_m_s**2 * wing.area_m2
    roll = pitch = lift = 0.0
    for surface in model.surfaces:
        travel = throw_rad(model, surface, wiring) / _FULL_OUTPUT_RAD
        roll += qs_n * travel * surface.mix[0] * surface.roll * wing.span_m / model.inertia_kg_m2[0]
        pitch += (
            qs_n * travel * surface.mix[1] * surface.pitch * wing.chord_m / model.inertia_kg_m2[1]
        )
        lift += qs_n * travel * surface.mix[1] * surface.lift / model.mass_kg
    matrix = state_matrix(model, speed_m_s)
    roll_rate = -roll / matrix[P, P]
    _, pitch_rate = np.linalg.solve(matrix[np.ix_((W, Q), (W, Q))], (lift, -pitch))
    crossover_rad_s = 0.4 / (model.servo.lag_s + LOOP_DELAY_S)
    gains: Params = {
        "SCALING_SPEED": indicated_m_s(model, speed_m_s),
        "MIXING_GAIN": mixing_gain(model),
    }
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


def _transition(model: Model, cruise: LevelPoint, slowest_m_s: float) -> Params:
    if model.tailsitter:  # It stops on its whole wing, and nothing assists it.
        return {"Q_ASSIST_SPEED": -1, "Q_TRANS_DECEL": 2.5}
    assist_m_s = min(1.15 * trim.stall(model).eas_m_s, cruise.eas_m_s)
    return {
        "Q_ASSIST_SPEED": indicated_m_s(model, max(assist_m_s, slowest_m_s)),
        "Q_TRANS_DECEL": min(max(1.3 * cruise.drag_n / model.mass_kg, 1.0), 2.0),
    }


def _tilt(model: Model, least_m_s: float, pitch_deg: float) -> Params:
    tilts = [tilt for tilt in model.tilts if tilt.cruise_rad]
    most_deg_s = degrees(min(tilt.rate_rad_s for tilt in tilts))
    if tilts[0].binary:  # The firmware only waits for such a servo, so it must know its speed.
        return {"Q_TILT_RATE_DN": most_deg_s, "Q_TILT_RATE_UP": most_deg_s}
    needed_deg = _USUAL_TILT_DEG
    with suppress(trim.NoTrim):
        needed_deg = tilt_to_reach_deg(model, least_m_s, pitch_deg) + _SPARE_TILT_DEG
    return {
        "Q_TILT_MAX": round(min(max(needed_deg, _USUAL_TILT_DEG), 75)),
        "Q_TILT_RATE_DN": min(20, most_deg_s),
        "Q_TILT_RATE_UP": min(60, most_deg_s),
        # The lift throttle must fade as the rotors turn, or it all becomes forward thrust.
        "Q_TRANSITION_MS": 2000,
    }


def _multirotor(model: Model) -> Params:
    return {
        "Q_ASSIST_SPEED": -1,
        "Q_WP_SPEED": 100 * model.cruise_eas_m_s,
        "Q_WP_ACCEL": 250,
        "Q_OPTIONS": _NO_APPROACH,
        "BATT_CAPACITY": 1000 * model.battery.capacity_ah,
    }


def _launch_and_landing(model: Model) -> Params:
    approach_m_s = min(1.3 * trim.stall(model).eas_m_s, model.cruise_eas_m_s)
    return ({"LAND_FLAP_PERCNT": 60} if model.has_flaps else {}) | {
        "TKOFF_THR_MAX": 100,
        "TKOFF_THR_SLEW": -1,
        "TECS_LAND_ARSPD": indicated_m_s(model, approach_m_s),
        "LAND_DISARMDELAY": 3,
    }
