"""An aircraft for unpatched SITL: the one JSON that SIM_Plane and SIM_Frame both read (from 4.8).

Each figure is bent to make up for one of those models' habits, so that hover and cruise trim come
out right. What cannot be made up for is listed in `limits`.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from math import cos, hypot, pi, sin
from typing import Any

from airpath.aircraft import Model
from airpath.ardupilot.export_fit import (
    control_derivatives,
    cruise_alpha_rad,
    lateral_derivatives,
    tidy,
    wing_coefficients,
)
from airpath.core.actuators import SITL_PITOT_RATIO, Channel, Wiring
from airpath.core.atmosphere import density_ratio
from airpath.core.errors import InputError
from airpath.predict import performance, trim

FORMAT = 1
# Stock SITL's constants.
_CENTRE_US, _THROW_US = 1500, 500
_PLANE_MASS_KG, _QUADPLANE_MASS_FACTOR = 2.0, 1.5
_PUSHER_THRUST_N = 28.02
_YAW_TORQUE_PER_SIZE = 0.05
_THROTTLE_CHANNEL, _FIRST_ROTOR_CHANNEL = 3, 5
_THROTTLE_FUNCTION, _FIRST_MOTOR_FUNCTION = 70, 33
_FRAMES = {0: "plane", 4: "quadplane", 6: "quadplane-hexax", 8: "quadplane-octa"}
# Where its mixers look for each surface: the channel, and whether it is reversed.
_SURFACES = {
    "aileron": (1, False),
    "elevator": (2, False),
    "rudder": (4, False),
    "elevon_left": (1, True),
    "elevon_right": (2, True),
    "vtail_left": (4, False),
    "vtail_right": (2, True),
}
_MIXERS = {"elevon_left": "-elevon", "vtail_left": "-vtail"}
# Plane's functions for channels that the parameters leave alone.
_USUAL = {1: 4, 2: 19, 4: 21}
_INERTIA_AXES = {"c_l": 0, "c_m": 1, "c_n": 2}


@dataclass(frozen=True)
class StockModel:
    frame: str
    """SITL flies it as `--model FRAME:FILE`."""
    keys: dict[str, Any]
    params: dict[str, float]
    wiring: Wiring
    """On stock SITL's channels."""
    limits: list[str]


def stock_model(
    model: Model,
    params: Mapping[str, float],
    wiring: Wiring,
    altitude_m: float = 0.0,
    airspeed_is_true: bool = True,
) -> StockModel:
    """`altitude_m` is where it will fly: stock SITL counts the thinning of the air twice."""
    if kind := model.uncommon_kind:
        raise InputError(f"Airpath writes no stock SITL model of a {kind}: use native physics")
    if len(model.batteries) > 1:
        raise InputError("stock SITL has only one battery: use native physics")
    if model.has_flaps:
        raise InputError("stock SITL's plane has no flaps: use native physics")
    if len(model.rotors) not in _FRAMES:
        raise InputError(f"stock SITL has no frame for {len(model.rotors)} lift rotors")
    mixer = "".join(_MIXERS.get(surface.name, "") for surface in model.surfaces)
    sigma = density_ratio(altitude_m)
    # Its plane weighs 2 kg whatever the file says, so every force is scaled to suit.
    force_scale = 1.0 if model.lift else _PLANE_MASS_KG / model.mass_kg
    keys = {
        "_format": FORMAT,
        # To SITL's parser, a # starts a comment even within quotes.
        "_aircraft": model.name.replace("#", ""),
        **_plane_keys(model, force_scale, sigma, mixer),
        **_frame_keys(model, wiring, altitude_m),
    }

    cruise = _cruise_balance(model, params, wiring)
    full_thrust_n = _full_thrust_n(model, sigma)
    full_us = 1000 + round(1000 * min(1.0, force_scale * full_thrust_n / _PUSHER_THRUST_N))
    rewired, moved = _rewire(model, params, wiring, full_us)
    recovered = max(1 - model.pitot.cp[model.pitot.kind].at(cruise.alpha_rad), 0.1)
    suited = {
        "TRIM_THROTTLE": min(round(100 * cruise.thrust_n / full_thrust_n), 100),
        "SIM_ARSPD_RATIO": tidy(SITL_PITOT_RATIO / recovered * (sigma if airspeed_is_true else 1)),
        "SIM_SERVO_SPEED": model.servo.lag_s,
        "SIM_BATT_VOLTAGE": tidy(max(model.battery.resting_v.y)),
    }
    if not model.lift:
        suited |= {"TKOFF_THR_MINACC": 0, "TKOFF_THR_MINSPD": 0}
    return StockModel(
        _FRAMES[len(model.rotors)] + mixer,
        keys,
        rewired | suited,
        replace(wiring, channels=moved, airspeed_gain=1.0),
        _limits(model, altitude_m),
    )


def _plane_keys(model: Model, force_scale: float, sigma: float, mixer: str) -> dict[str, Any]:
    wing = model.wing
    true = wing_coefficients(model) | {"c_lift_q": wing.lift_q, "c_m_q": wing.pitch_q}
    true |= lateral_derivatives(model) | control_derivatives(model)
    full_throw_rad = _THROW_US / model.servo.us_per_rad
    keys = dict(true)
    for key in true:
        if key[:3] in _INERTIA_AXES and key[3] == "_":
            # It takes a moment as an angular acceleration.
            keys[key] /= force_scale * model.inertia_kg_m2[_INERTIA_AXES[key[:3]]]
        if "_delta" in key:
            # Controls run from -1 to 1, and its mixer takes two reversed elevons as opposite roll.
            opposed = mixer == "-elevon" and key.endswith("deltaa")
            keys[key] *= -full_throw_rad if opposed else full_throw_rad
    keys |= _with_pods(model, true)
    # A change of area must leave the induced drag as it is.
    keys["s"] *= force_scale / sigma
    keys["oswald"] *= force_scale / sigma
    keys |= dict.fromkeys(("c_drag_q", "c_drag_deltae", "c_y_0", "c_l_0", "c_n_0"), 0.0)
    return {key: tidy(value) for key, value in keys.items()} | {
        "CGOffset": [0, 0, 0],
        "_physical_derivatives_per_rad": true,
    }


def _with_pods(model: Model, true: Mapping[str, float]) -> dict[str, float]:
    """It has no pods, so the wing takes the lift and drag that they make at cruise."""
    alpha_rad, pods = cruise_alpha_rad(model), model.wing.pod_cda_m2 / model.wing.area_m2
    sine, cosine = sin(alpha_rad), cos(alpha_rad)
    lift = pods * sine * cosine * (abs(sine) - cosine)
    wing_lift = true["c_lift_0"] + true["c_lift_a"] * alpha_rad
    induced = ((wing_lift + lift) ** 2 - wing_lift**2) * true["s"] / true["b"] ** 2
    drag = pods * (cosine**3 + abs(sine) ** 3) - induced / (pi * true["oswald"])
    return {"c_lift_0": true["c_lift_0"] + lift, "c_drag_p": true["c_drag_p"] + drag}


def _frame_keys(model: Model, wiring: Wiring, altitude_m: float) -> dict[str, Any]:
    if not (lift := model.lift):
        return {}
    scale, sigma, battery = wiring.thrust_scale, density_ratio(altitude_m), model.battery
    hover, full_v = trim.hover(model, sigma, scale=scale), max(battery.resting_v.y)
    assert hover.throttle and hover.voltage_v and hover.current_a
    duty = scale.duty(hover.throttle, sigma, full_v)
    command = (duty - scale.spin_min) / (scale.spin_max - scale.spin_min)
    # Its thrust is the throttle curve times voltage squared, scaled to hover the file's mass.
    thrust_share = (1 - scale.expo + scale.expo * command) * command
    thrust_share *= (hover.voltage_v / full_v) ** 2
    size_m = 2 * max(hypot(*rotor.position_m[:2]) for rotor in lift.rotors)
    channel = wiring.channels[lift.rotors[0].name]
    figures = {
        "mass": model.mass_kg / _QUADPLANE_MASS_FACTOR,
        "hoverThrOut": thrust_share / _QUADPLANE_MASS_FACTOR,
        "refCurrent": hover.current_a / _QUADPLANE_MASS_FACTOR,
        "refVoltage": hover.voltage_v,
        "refAlt": altitude_m,
        # Zero turns off a damping that it would otherwise add, on the wing too.
        "refRotRate": 0,
        "maxVoltage": full_v,
        "battCapacityAh": battery.capacity_ah,
        "refBatRes": battery.resistance_ohm,
        "propExpo": scale.expo,
        "spin_min": scale.spin_min,
        "spin_max": scale.spin_max,
        "pwmMin": channel.min_us,
        "pwmMax": channel.max_us,
        "diagonal_size": size_m,
        "disc_area": lift.disc_area_m2 * len(lift.rotors),
        "num_motors": len(lift.rotors),
    }
    keys: dict[str, Any] = {key: tidy(value) for key, value in figures.items()}
    keys["moment_inertia"] = model.inertia_kg_m2
    yaw = lift.torque_arm_m / (_YAW_TORQUE_PER_SIZE * size_m * command)
    for number, rotor in enumerate(lift.rotors, start=1):
        keys[f"motor{number}_position"] = [tidy(part) for part in rotor.position_m]
        keys[f"motor{number}_vector"] = [tidy(part) for part in rotor.axis]
        keys[f"motor{number}_yaw"] = tidy(-yaw if rotor.clockwise else yaw)
    return keys


def _cruise_balance(model: Model, params: Mapping[str, float], wiring: Wiring) -> trim.Balance:
    """At the speed that the autopilot will hold, through the real sensor's error."""
    with suppress(trim.NoTrim, KeyError):
        eas_m_s = trim.eas_for_indicated(model, params["AIRSPEED_CRUISE"], wiring.airspeed_gain)
        return trim.balance(model, eas_m_s)
    return trim.balance(model, model.cruise_eas_m_s)


def _full_thrust_n(model: Model, sigma: float) -> float:
    thrust_n = performance.full_thrust_n(model, model.cruise_eas_m_s, 1.0, sigma)
    if thrust_n <= 0:
        raise InputError(f"{model.name} has no thrust at its cruise speed")
    return thrust_n


def _rewire(
    model: Model, params: Mapping[str, float], wiring: Wiring, full_throttle_us: int
) -> tuple[dict[str, float], dict[str, Channel]]:
    """The parameters with each actuator moved to the channel that stock SITL reads."""
    moved = dict.fromkeys(
        model.pusher.names, Channel(_THROTTLE_CHANNEL, 1000, full_throttle_us, 1000)
    )
    functions: dict[int, float] = {_THROTTLE_CHANNEL: _THROTTLE_FUNCTION}
    for surface in model.surfaces:
        old, (number, reverse) = wiring.channels[surface.name], _SURFACES[surface.name]
        sign = 1 if old.reversed == reverse else -1
        trim_us, *ends_us = (
            _CENTRE_US + sign * (pulse_us - model.servo.neutral_us)
            for pulse_us in (old.trim_us, old.min_us, old.max_us)
        )
        moved[surface.name] = Channel(number, min(ends_us), max(ends_us), trim_us, reverse)
        functions[number] = params.get(f"SERVO{old.number}_FUNCTION", _USUAL.get(old.number, 0))
    for number, rotor in enumerate(model.rotors, start=_FIRST_ROTOR_CHANNEL):
        old = wiring.channels[rotor.name]
        moved[rotor.name] = replace(old, number=number)
        usual = _FIRST_MOTOR_FUNCTION + old.number - _FIRST_ROTOR_CHANNEL
        functions[number] = params.get(f"SERVO{old.number}_FUNCTION", usual)

    # Every other output is switched off, lest it hold a function twice or sit on a channel in use.
    used = {f"SERVO{channel.number}" for channel in (*wiring.channels.values(), *moved.values())}
    rewired = {name: value for name, value in params.items() if name.split("_")[0] not in used}
    rewired |= {f"{servo}_FUNCTION": 0 for servo in sorted(used | {"SERVO4"})}
    for channel in moved.values():
        settings = {
            "FUNCTION": functions[channel.number],
            "MIN": channel.min_us,
            "MAX": channel.max_us,
            "TRIM": channel.trim_us,
            "REVERSED": float(channel.reversed),
        }
        rewired |= {f"SERVO{channel.number}_{key}": value for key, value in settings.items()}
    return rewired, moved


def _limits(model: Model, altitude_m: float) -> list[str]:
    limits = {
        "the propeller: thrust is proportional to throttle at any speed and voltage, and never "
        "folds or windmills, so cruise throttle and top speed are wrong": True,
        "the pusher's current: it follows the throttle alone, and never drains the battery": True,
        "the battery's curve: it is stock SITL's LiPo": model.lift,
        "the battery: it has a fixed voltage and never runs down": not model.lift,
        "planar flow: the wing takes the whole airspeed, so a hover in wind pitches falsely": (
            model.lift
        ),
        "the rotors' lag and edgewise drag; their power is proportional to thrust": model.lift,
        f"air other than that at {altitude_m:.0f} m: it counts altitude twice, which the wing "
        "area and SIM_ARSPD_RATIO make up for at that height alone": True,
        "the airspeed sensor's error away from cruise, and its rotor term": (
            model.pitot.kind or model.pitot.rotor_term
        ),
        "the pod's and keel's drag in crossflow": model.wing.pod_cda_m2 or model.wing.keel_cda_m2,
        "one wing stalling alone": model.wing.halves_feel_roll,
        "the product of inertia Ixz": model.ixz_kg_m2,
        "differential thrust: both motors are one": len(model.pusher.names) > 1,
        "a thrust line off the CG": model.pusher.positions_m[0][2],
        "the hand launch: it takes off from a ground roll": model.launch,
        "the servos' rate limit and travel stops": True,
        "Dryden turbulence and logarithmic shear": True,
    }
    return [limit for limit, applies in limits.items() if applies]
