"""The file that the C++ plugin reads, and the parameters that go with it.

SIM_Plane's and SIM_Frame's key names are used where they exist, with true values: moments are not
divided by inertia, controls are per radian, and the mass is the mass.
"""

import json
from collections.abc import Mapping
from math import atan2, degrees, hypot, inf
from typing import Any, Final

import numpy as np

from airpath.aircraft import Model
from airpath.aircraft.battery import build_battery
from airpath.aircraft.spec import BatterySpec
from airpath.aircraft.tables import Table
from airpath.ardupilot.export_fit import control_derivatives, wing_coefficients
from airpath.ardupilot.lockstep import PITOT_COVERED_S
from airpath.core.actuators import Wiring
from airpath.core.errors import InputError
from airpath.core.frames import Vec3
from airpath.core.plain import plain
from airpath.wind import TurbulenceSpec, WindSpec
from airpath.wind.scales import WIND_20FT_M_S

FORMAT = 1
_NUMBERED_CURVES: Final = ("lipo", "p50b")
_CURVES = ("thrust_n", "motor_current_a")


def format_model(keys: Mapping[str, Any]) -> str:
    """JSON with one key a line, so that the figures at the top are easy to edit."""
    lines = (f"  {json.dumps(key)}: {json.dumps(plain(value))}" for key, value in keys.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def native_model(
    model: Model, wiring: Wiring, wind: WindSpec, seed: int = 0, charge: float = 1.0
) -> dict[str, Any]:
    if beyond := wind.beyond_single_point_dryden():
        raise InputError(
            f"native physics cannot fly {' or '.join(beyond)}: it has a mean wind and "
            "single-point Dryden turbulence. Use --physics jsbsim"
        )
    wing, pusher, battery = model.wing, model.pusher, model.battery
    coefficients = wing_coefficients(model) | control_derivatives(model)
    curves, curve_number = _battery_curves(battery.resting_v)
    keys = {
        "format": FORMAT,
        "_aircraft": model.name,
        "mass": model.mass_kg,
        "moment_inertia": model.inertia_kg_m2,
        "ixz_kg_m2": model.ixz_kg_m2,
        **coefficients,
        "c_lift_q": wing.lift_q,
        "c_m_q": wing.pitch_q,
        **{
            f"{key}_{suffix}": value
            for key, terms in (("c_y", wing.side), ("c_l", wing.roll), ("c_n", wing.yaw))
            for suffix, value in zip("bpr", (terms.beta, terms.p, terms.r), strict=True)
        },
        "planar_lift": 1,
        "pusher_folded_cda": pusher.folded_cda_m2 if pusher.folding else None,
        "battCurve": curve_number,
        "maxVoltage": max(battery.resting_v.y),
        "battCapacityAh": battery.capacity_ah,
        "refBatRes": battery.resistance_ohm,
        "charge": charge,
        "wind_roughness_m": wind.roughness_m if wind.profile == "log" else None,
        "turbulence": wind.turbulence and _turbulence(wind.turbulence, seed),
        **_fields(wing, "pod_cda_m2", "keel_cda_m2", "keel_position_m", "halves_feel_roll"),
        "parked_height_m": max(z_m for _, _, z_m in model.gear.feet_m),
        "launch": model.launch,
        "servo": _fields(model.servo, "travel_rad", "neutral_us", "rate_rad_s", "lag_s"),
        "surfaces": _surfaces(model, wiring),
        "pitot": {"covered_s": PITOT_COVERED_S, **plain(model.pitot)},
        "as_exported": {key: value for key, value in coefficients.items() if key != "c"},
        "battery_curves": curves,
        "control_power": wing.control_power,
        "wing_halves": wing.halves,
        "lift": _lift(model, wiring),
        "pusher": _pusher(model, wiring),
    }
    return {key: value for key, value in keys.items() if value is not None}


def wind_params(wind: WindSpec) -> dict[str, float]:
    """`SIM_WIND_*` for the wind at 20 ft, with no profile or slow build-up of SITL's own."""
    return {
        "SIM_WIND_SPD": hypot(wind.speed_m_s, wind.up_m_s),
        "SIM_WIND_DIR": wind.from_deg % 360,
        "SIM_WIND_DIR_Z": degrees(atan2(wind.up_m_s, wind.speed_m_s)),
        "SIM_WIND_T": 1,
        "SIM_WIND_TC": 0.1,
    }


def _fields(source: object, *names: str) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}


def _surfaces(model: Model, wiring: Wiring) -> list[dict[str, Any]]:
    return [
        {
            "_name": surface.name,
            "channel": (channel := wiring.channels[surface.name]).number,
            "rad_per_us": (-1 if channel.reversed else 1) / model.servo.us_per_rad,
            **_fields(surface, "lift", "pitch", "side", "roll", "yaw", "mix"),
        }
        for surface in model.surfaces
    ]


def _motor(wiring: Wiring, name: str, position_m: Vec3) -> dict[str, Any]:
    channel = wiring.channels[name]
    stopped_us, full_us = (channel.min_us, channel.max_us)[:: -1 if channel.reversed else 1]
    return {
        "_name": name,
        "channel": channel.number,
        "stopped_us": stopped_us,
        "full_us": full_us,
        "position_m": position_m,
    }


def _lift(model: Model, wiring: Wiring) -> dict[str, Any] | None:
    if not (lift := model.lift):
        return None
    rotors = [
        _motor(wiring, rotor.name, rotor.position_m) | _fields(rotor, "axis", "clockwise")
        for rotor in lift.rotors
    ]
    figures = ("disc_area_m2", "torque_arm_m", "zero_thrust_inflow", "edgewise_drag", "lag_s")
    return _fields(lift, *figures) | {"rotors": rotors} | _fields(lift, *_CURVES)


def _pusher(model: Model, wiring: Wiring) -> dict[str, Any]:
    pusher = model.pusher
    motors = [_motor(wiring, *pair) for pair in zip(pusher.names, pusher.positions_m, strict=True)]
    figures = ("idle_voltage_v", "idle_current_a", "current_density_exponent", "lag_s")
    return _fields(pusher, *figures) | {"motors": motors} | _fields(pusher, *_CURVES)


def _battery_curves(resting_v: Table) -> tuple[list[Table], int]:
    """The curves that `battCurve` chooses from, as shares of a full pack, and this pack's."""

    def shape(table: Table) -> Table:
        return Table.of(table.x, (volts / max(table.y) for volts in table.y))

    own = shape(resting_v)
    curves = [
        shape(
            build_battery(
                BatterySpec(cells=1, capacity_ah=1, resistance_ohm=0.01, curve=name)
            ).resting_v
        )
        for name in _NUMBERED_CURVES
    ]
    for number, curve in enumerate(curves):
        if curve.x == own.x and np.allclose(curve.y, own.y, rtol=1e-12):
            return curves, number
    return [*curves, own], len(curves)


def _turbulence(spec: TurbulenceSpec, seed: int) -> dict[str, Any]:
    wind_m_s = WIND_20FT_M_S[spec.severity] if spec.severity else spec.wind_20ft_m_s
    sigma_m_s, length_m = spec.model_copy(update={"scale": 1.0}).at_height(inf)
    keys = {
        "seed": str(seed),
        "scale": spec.scale,
        "wind_20ft_m_s": wind_m_s or 0.0,
        "sigma_aloft_m_s": sigma_m_s[2],
        "min_speed_m_s": spec.min_speed_m_s,
    }
    if wind_m_s is None:
        keys["sigma_m_s"] = sigma_m_s
    if spec.preset or spec.length_m:
        keys["length_m"] = length_m
    return keys
