"""The airframe's aerodynamic force and moment, summed from the model without JSBSim.

Every wing term scales with the flow in the plane of symmetry, k V^2 = max(u, 0)^2 + w^2, so a
hover in a crosswind or tailwind makes no false moment. The keel takes the rest.
"""

from collections.abc import Sequence
from math import asin, atan2, cos, sin, sqrt

from airpath.aircraft.model import Model
from airpath.core.frames import ZERO, Vec3


def aero_loads(
    model: Model,
    density_kg_m3: float,
    air_velocity_m_s: Vec3,
    rates_rad_s: Vec3 = ZERO,
    deflections_rad: Sequence[float] = (),
    half_gusts_m_s: Sequence[Vec3] = (ZERO, ZERO),
) -> tuple[Vec3, Vec3]:
    """Force and moment about the CG, in body axes. Deflections follow `model.surfaces`."""
    wing = model.wing
    u, v, w = air_velocity_m_s
    p, q, r = rates_rad_s
    scale = 0.5 * density_kg_m3 * wing.area_m2
    x = z = roll = pitch = yaw = 0.0

    for half, (gust_u, _, gust_w) in zip(wing.halves, half_gusts_m_s, strict=True):
        half_u = u - gust_u
        half_w = w - gust_w + (p * half.y_m if wing.halves_feel_roll else 0.0)
        alpha = atan2(half_w, half_u)
        half_qs = 0.5 * scale * (max(half_u, 0.0) ** 2 + half_w**2)
        lift, drag = half_qs * half.lift.at(alpha), half_qs * half.drag.at(alpha)
        half_x = lift * sin(alpha) - drag * cos(alpha)
        half_z = -lift * cos(alpha) - drag * sin(alpha)
        x += half_x
        z += half_z
        roll += half.y_m * half_z
        yaw -= half.y_m * half_x
        pitch += half_qs * wing.chord_m * half.pitch.at(alpha)

    alpha = atan2(w, u)
    planar2 = max(u, 0.0) ** 2 + w * w
    speed2 = max(u * u + v * v + w * w, 1e-12)
    k = planar2 / speed2
    beta = asin(max(-1.0, min(1.0, v / sqrt(speed2))))
    qs, rate_qs = scale * planar2, 0.5 * scale * sqrt(planar2)
    control_qs = qs * wing.control_power.at(alpha)

    def controls(axis: str) -> float:
        pairs = zip(model.surfaces, deflections_rad, strict=False)
        return control_qs * sum(float(getattr(surface, axis)) * angle for surface, angle in pairs)

    def lateral(axis: str) -> float:
        terms = getattr(wing, axis)
        damping = rate_qs * wing.span_m * (terms.p * p + terms.r * r)
        return float(qs * terms.beta * beta + damping + controls(axis))

    lift = controls("lift") + rate_qs * wing.chord_m * wing.lift_q * q
    pitch += wing.chord_m * (controls("pitch") + rate_qs * wing.chord_m * wing.pitch_q * q)
    pod = 0.5 * density_kg_m3 * wing.pod_cda_m2
    keel = -0.5 * density_kg_m3 * wing.keel_cda_m2 * (1 - k) * v * abs(v)
    keel_x_m, _, keel_z_m = wing.keel_position_m
    force = (
        x + lift * sin(alpha) - pod * u * abs(u),
        lateral("side") + keel - pod * v * abs(v),
        z - lift * cos(alpha) - pod * w * abs(w),
    )
    moment = (
        roll + wing.span_m * lateral("roll") - keel_z_m * keel,
        pitch,
        yaw + wing.span_m * lateral("yaw") + keel_x_m * keel,
    )
    return force, moment
