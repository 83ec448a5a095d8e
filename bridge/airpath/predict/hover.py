"""Steady flight on the lift rotors, solved from the core's `forces` without JSBSim."""

from collections.abc import Sequence
from math import degrees, sqrt

import numpy as np
from numpy.typing import ArrayLike

from airpath.aircraft.model import Model
from airpath.core.actuators import ThrustScale
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.errors import NoTrim
from airpath.core.library import Array
from airpath.core.steady import Cruise, Hover
from airpath.physics.forces import Forces, Inputs, State, forces
from airpath.predict.solve import solve


def on_rotors(
    model: Model,
    duties: ArrayLike,
    state: State,
    charge: float = 1.0,
    bus_v: ArrayLike | None = None,
) -> Forces:
    """`duties`, and the result's thrusts and currents, are the lift rotors' alone."""
    if not (lift := model.lift):
        raise NoTrim(f"{model.name} has no lift rotors")
    every = np.zeros((*np.shape(duties)[:-1], len(model.propulsors)))
    every[..., lift.indices] = duties
    found = forces(model, state, Inputs(None, every, charge, bus_v))
    return found._replace(
        thrusts_n=found.thrusts_n[..., lift.indices], currents_a=found.currents_a[..., lift.indices]
    )


def hover_axes(model: Model) -> Array:
    """Its rows are forward, right and down in a hover, in body axes."""
    return np.transpose([model.in_hover_axes((x, y, z)) for x, y, z in np.eye(3)])


def rotor_effects(model: Model) -> Array:
    """A row for each rotor: lift, roll, pitch and yaw in hover axes, per newton of its thrust."""
    full_v = [max(battery.resting_v.y) for battery in model.batteries]
    duties = model.thrust_scale.spin_max * np.eye(len(model.rotors))
    found = on_rotors(model, duties, State(), bus_v=full_v)
    if np.diag(found.thrusts_n).min() <= 0:
        raise NoTrim(
            f"{model.name}'s lift rotors give no thrust at full throttle: check the motors' "
            "resistance, in ohms, and idle current, in amperes"
        )
    axes = hover_axes(model)
    effects: Array = np.c_[-found.force_n @ axes[2], found.moment_n_m @ axes.T]
    return effects / np.diag(found.thrusts_n)[:, None]


def hover_thrusts_n(model: Model) -> Sequence[float]:
    """The most even share of the weight among the rotors that leaves no moment.

    Three rotors leave yaw to a servo, two pitch as well, and one roll too.
    """
    effects = rotor_effects(model).T[: len(model.rotors)]
    thrusts_n = model.weight_n * np.linalg.pinv(effects)[:, 0]
    if thrusts_n.min() <= 0:
        raise NoTrim(f"{model.name} cannot hover: its CG lies outside its lift rotors")
    return [float(thrust_n) for thrust_n in thrusts_n]


def _duties_near(model: Model, thrusts_n: Array, state: State, charge: float) -> list[float]:
    """Each rotor's duty for its thrust, were all the others at that duty too."""
    duties = np.linspace(0, 1, 41)
    curves = np.maximum.accumulate(on_rotors(model, duties[:, None], state, charge).thrusts_n)
    return [
        float(np.interp(n, curve, duties)) for n, curve in zip(thrusts_n, curves.T, strict=True)
    ]


def _leaning(
    model: Model,
    upright: State,
    charge: float,
    duties: Sequence[float],
    shares_n: Array,
    airspeed_m_s: float,
    climb_m_s: float,
) -> tuple[float, State, list[float]]:
    """Pitched so that the forces balance. The rotors keep their shares: moments are left out."""

    def pitched(pitch_rad: float) -> State:
        sine, cosine = np.sin(pitch_rad), np.cos(pitch_rad)
        forward_m_s = airspeed_m_s * cosine + climb_m_s * sine
        return upright._replace(air_m_s=(forward_m_s, 0, airspeed_m_s * sine - climb_m_s * cosine))

    def residuals(unknowns: Array) -> Array:
        pitch_rad, load = unknowns[:2]
        found = on_rotors(model, unknowns[2:], pitched(pitch_rad), charge)
        weight_n = model.weight_n * np.array([-np.sin(pitch_rad), np.cos(pitch_rad)])
        return np.asarray(np.r_[found.force_n[::2] + weight_n, found.thrusts_n - load * shares_n])

    failure = f"{model.name} cannot hover in {airspeed_m_s:g} m/s of wind"
    pitch_rad, _, *found_duties = solve(residuals, [model.hover_pitch_rad, 1.0, *duties], failure)
    return pitch_rad, pitched(pitch_rad), found_duties


def hover(
    model: Model,
    density_ratio: float = 1.0,
    charge: float = 1.0,
    scale: ThrustScale | None = None,
    climb_m_s: float = 0.0,
    airspeed_m_s: float = 0.0,
) -> Hover:
    """Steady flight on the rotors alone, with the nose into a level `airspeed_m_s`.

    `scale` is the autopilot's; by default it fits the rotors.
    """
    return _steady(model, density_ratio, charge, scale, climb_m_s, airspeed_m_s)[0]


def cruise_on_rotors(
    model: Model,
    eas_m_s: float,
    density_ratio: float = 1.0,
    charge: float = 1.0,
    scale: ThrustScale | None = None,
    climb_m_s: float = 0.0,
) -> Cruise:
    """A multirotor's cruise. Its throttle is on the hover's scale."""
    tas_m_s = eas_m_s / sqrt(density_ratio)
    found, pitch_rad = _steady(model, density_ratio, charge, scale, climb_m_s, tas_m_s)
    same = {key: value for key, value in vars(found).items() if key != "climb_m_s"}
    return Cruise(eas_m_s=eas_m_s, tas_m_s=tas_m_s, pitch_deg=degrees(pitch_rad), **same)


def _steady(
    model: Model,
    density_ratio: float,
    charge: float,
    scale: ThrustScale | None,
    climb_m_s: float,
    airspeed_m_s: float,
) -> tuple[Hover, float]:
    """With the body's pitch."""
    shares_n, scale = np.array(hover_thrusts_n(model)), scale or model.thrust_scale
    down, pitch_rad = hover_axes(model)[2], model.hover_pitch_rad
    state = State(-climb_m_s * down, density_ratio=density_ratio)
    load = 1 + forces(model, state).wing_force_n @ down / model.weight_n
    if load <= 0:
        raise NoTrim(f"{model.name} cannot sink at {-climb_m_s:g} m/s even with its rotors stopped")
    too_weak = f"{model.name} has too little thrust to hover at this altitude and charge"
    duties = solve(
        lambda duties: on_rotors(model, duties, state, charge).thrusts_n - load * shares_n,
        _duties_near(model, load * shares_n, state, charge),
        too_weak,
    )
    if airspeed_m_s:
        pitch_rad, state, duties = _leaning(
            model, state, charge, duties, shares_n, airspeed_m_s, climb_m_s
        )
    if max(duties) > scale.spin_max:
        raise NoTrim(too_weak)
    found, battery = on_rotors(model, duties, state, charge), model.rotors[0].battery
    resting_v = model.batteries[battery].resting_v.at(charge)
    steady = Hover(
        throttle=float(
            np.mean([scale.throttle(duty, density_ratio, resting_v) for duty in duties])
        ),
        current_a=float(found.battery_currents_a[battery]),
        voltage_v=float(found.bus_v[battery]),
        charge=charge,
        density_kg_m3=density_ratio * SEA_LEVEL_DENSITY_KG_M3,
        climb_m_s=climb_m_s,
    )
    return steady, pitch_rad


def hover_margin(model: Model, charge: float) -> float:
    """Thrust over weight, level and with the hardest-working rotor flat out."""
    shares_n, top = np.array(hover_thrusts_n(model)), model.thrust_scale.spin_max
    hardest = shares_n.argmax()

    def thrusts_n(duties: ArrayLike) -> Array:
        return on_rotors(model, duties, State(), charge).thrusts_n

    def residuals(duties: Array) -> Array:
        found_n = thrusts_n(duties)
        errors: Array = found_n - shares_n * found_n[hardest] / shares_n[hardest]
        errors[hardest] = duties[hardest] - top
        return errors

    wanted_n = shares_n * thrusts_n([top])[hardest] / shares_n[hardest]
    guess = _duties_near(model, wanted_n, State(), charge)
    duties = solve(residuals, guess, f"{model.name} cannot hover level at full throttle")
    return float(thrusts_n(duties)[hardest] / shares_n[hardest])
