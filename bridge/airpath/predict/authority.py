"""How hard each of ArduPilot's hover outputs turns the aircraft, through its mixers."""

from math import sin
from typing import NamedTuple

import numpy as np

from airpath.aircraft.model import Model, Surface
from airpath.core.actuators import Wiring
from airpath.core.library import Array
from airpath.params.kinds import VECTORED_GAIN
from airpath.physics.forces import Inputs, State, forces
from airpath.predict.hover import hover, hover_axes, rotor_effects

CHARGE = 0.8
"""That of the hover which the gains are for."""
_NUDGE = 0.01
_USUAL_THROW_US = 500.0


class Authority(NamedTuple):
    """Roll, pitch and yaw in hover axes: rad/s2 for an output of 1, from each kind of actuator."""

    rotors: Array
    tilts: Array
    surfaces: Array
    """In the propellers' wash."""

    @property
    def total(self) -> Array:
        return self.rotors + self.tilts + self.surfaces


def mixing_gain(model: Model) -> float:
    """A hovering tailsitter needs all of its elevons' travel for pitch alone."""
    return 1.0 if model.tailsitter else 0.75


def throw_rad(model: Model, surface: Surface, wiring: Wiring | None = None) -> float:
    """Its deflection for a full output of one axis."""
    channel = wiring.channels[surface.name] if wiring else None
    throw_us = (channel.max_us - channel.min_us) / 2 if channel else _USUAL_THROW_US
    mixed = np.count_nonzero(surface.mix) > 1
    return (mixing_gain(model) if mixed else 1.0) * throw_us / surface.servo.us_per_rad


def hover_authority(model: Model, wiring: Wiring | None = None) -> Authority:
    axes, throttle = hover_axes(model), hover(model, charge=CHARGE).throttle
    assert throttle and model.lift
    inertia = np.abs(axes) @ model.inertia_kg_m2
    arms_m = rotor_effects(model)[:, 1:]
    rotor_n = model.weight_n / len(model.rotors) / throttle
    by_rotors = rotor_n * (_rotor_mixer(model, arms_m) * arms_m).sum(axis=0)
    duties = np.zeros(len(model.propulsors))
    duties[model.lift.indices] = model.thrust_scale.duty(throttle, 1.0, 0.0)

    def moment_n_m(**moved: Array) -> Array:
        both_ways = {name: [_NUDGE * mixer, -_NUDGE * mixer] for name, mixer in moved.items()}
        inputs = Inputs(duties=duties, charge=CHARGE)._replace(**both_ways)
        more, less = forces(model, State(), inputs).moment_n_m @ axes.T
        return np.asarray(np.abs(np.diag(more - less)) / (2 * _NUDGE))

    by_tilts = moment_n_m(tilts_rad=_tilt_mixer(model))
    by_surfaces = moment_n_m(surfaces_rad=_surface_mixer(model, wiring))
    return Authority(by_rotors / inertia, by_tilts / inertia, by_surfaces / inertia)


def _rotor_mixer(model: Model, arms_m: Array) -> Array:
    """Throttle for each rotor and axis: the rotor with the longest arm gets half of an output."""
    count = len(model.rotors)
    mixer: Array = 0.5 * arms_m / np.maximum(np.abs(arms_m).max(axis=0), 1e-9)
    if count == 3:
        mixer[:, 1] = 0.5 * np.sign(arms_m[:, 1])
    mixer[:, count - 1 :] = 0.0
    if not model.tailsitter and any(tilt.name.endswith("left") for tilt in model.tilts):
        mixer[:, 2] = 0.0  # Vectored yaw turns yaw by torque off.
    return mixer


def _tilt_mixer(model: Model) -> Array:
    """Radians for each axis and servo."""
    mixer = np.zeros((3, len(model.tilts)))
    for index, tilt in enumerate(model.tilts):
        side = tilt.name.endswith("left") - tilt.name.endswith("right")
        back_rad, forward_rad = sorted(tilt.ends_rad)
        if tilt.name == "tilt_yaw":
            mixer[2, index] = sin(forward_rad)
        elif model.tailsitter:
            mixer[1:, index] = np.multiply(VECTORED_GAIN * forward_rad, (1, side))
        else:
            mixer[1:, index] = np.multiply(back_rad, (tilt.centred, side))
    return mixer


def _surface_mixer(model: Model, wiring: Wiring | None) -> Array:
    """Radians for each axis and surface. A tailsitter rolls by rudder and yaws by aileron."""
    mixer = np.zeros((3, len(model.surfaces)))
    for index, surface in enumerate(model.surfaces if model.tailsitter else ()):
        mixer[:, index] = np.multiply(throw_rad(model, surface, wiring), surface.mix[::-1])
    return mixer
