"""What the autopilot asked of each of a model's motors and servos, sample for sample."""

from collections.abc import Mapping

import numpy as np

from airpath.aircraft import Model
from airpath.core.actuators import Wiring
from airpath.logs import FlightLog
from airpath.logs.series import Trace
from airpath.params import wire


def logged_commands(model: Model, log: FlightLog, params: Mapping[str, float]) -> dict[str, Trace]:
    """By part, a motor's throttle or a servo's angle in radians.

    Raises `InputError` if the parameters do not say which channel drives which part.
    """
    if not log.full_rate.outputs:
        return _mixed(model, log.full_rate.commands)
    wiring = _wiring(model, params)
    by_number = {output.channel.number: output for output in log.full_rate.outputs}
    driven = {
        name: by_number[channel.number]
        for name, channel in wiring.channels.items()
        if channel.number in by_number
    }
    pulses = {name: output.pwm_us for name, output in driven.items()}
    found = {p.name: driven[p.name].command for p in model.propulsors if p.name in driven}
    for surface in (surface for surface in model.surfaces if surface.name in pulses):
        (time_s, pwm_us), travel_rad = pulses[surface.name], surface.servo.travel_rad
        neutral_us, rad_per_us = surface.linkage(wiring.channels[surface.name])
        angle_rad = np.clip((pwm_us - neutral_us) * rad_per_us, -travel_rad, travel_rad)
        found[surface.name] = Trace(time_s, angle_rad * (pwm_us > 0))
    for tilt in (tilt for tilt in model.tilts if tilt.name in pulses):
        (time_s, pwm_us), table = pulses[tilt.name], tilt.pulse_to_rad(wiring.channels[tilt.name])
        found[tilt.name] = Trace(time_s, np.interp(pwm_us, table.x, table.y))
    return found


def _wiring(model: Model, params: Mapping[str, float]) -> Wiring:
    if "FRAME_CLASS" in params:
        # Copter numbers its motors as a quadplane does.
        functions = {name: value for name, value in params.items() if name.endswith("_FUNCTION")}
        frame = {f"Q_{name}": params.get(name, 1) for name in ("FRAME_CLASS", "FRAME_TYPE")}
        params = {**functions, **frame, "Q_ENABLE": 1}
    return wire(params, model.actuators())


def _mixed(model: Model, columns: Mapping[str, Trace]) -> dict[str, Trace]:
    """A CSV has only the roll and pitch surfaces, and has them on one clock."""
    if not {"aileron_deg", "elevon_deg"} <= set(columns):
        return {}
    (time_s, roll_deg), (_, pitch_deg) = columns["aileron_deg"], columns["elevon_deg"]
    return {
        surface.name: Trace(time_s, np.radians(np.c_[roll_deg, pitch_deg] @ surface.mix[:2]))
        for surface in model.surfaces
    }
