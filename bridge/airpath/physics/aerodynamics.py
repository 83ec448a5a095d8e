"""The model's wing as JSBSim functions. `plugin/airpath/wing.h` sums the same terms."""

from xml.etree.ElementTree import Element

from airpath.aircraft.model import Lateral, Model, Surface, Wing, WingHalf
from airpath.core.units import FOOT_M
from airpath.physics.xml import Term, function, lookup, op, product, tag, total

SIDES = ("left", "right")
U, V, W = (f"velocities/{axis}-aero-fps" for axis in "uvw")
P, Q, R = (f"velocities/{axis}-aero-rad_sec" for axis in "pqr")
_RHO = "atmosphere/rho-slugs_ft3"
_QS, _RATE_QS, _CONTROL_QS = "aero/qs-lbs", "aero/rate-qs", "aero/control-qs-lbs"
_LIFT, _KEEL, _ALPHA, _BETA = (
    "aero/extra-lift-lbs",
    "aero/keel-lbs",
    "aero/aoa-rad",
    "aero/slip-rad",
)


def surface_input(name: str) -> str:
    return f"airpath/{name}-rad"


def gust_input(side: str, axis: str) -> str:
    """A wing half's gust less the CG's, in body axes."""
    return f"airpath/gust-{side}-{axis}-fps"


def inputs(model: Model) -> list[str]:
    gusts = [gust_input(side, axis) for side in SIDES for axis in "uw"]
    return [surface_input(surface.name) for surface in model.surfaces] + gusts


def aerodynamics(model: Model) -> Element:
    wing = model.wing
    chord_ft, span_ft = wing.chord_m / FOOT_M, wing.span_m / FOOT_M
    keel_x_ft, _, keel_z_ft = (metres / FOOT_M for metres in wing.keel_position_m)
    halves = list(zip(SIDES, wing.halves, strict=True))

    def controls(axis: str) -> Term:
        gains = [
            (getattr(surface, axis), surface_input(surface.name)) for surface in model.surfaces
        ]
        return product(_CONTROL_QS, total(*(product(gain, name) for gain, name in gains if gain)))

    def lateral(axis: str, terms: Lateral) -> Term:
        damping = total(product(terms.p * span_ft, P), product(terms.r * span_ft, R))
        return total(product(terms.beta, _QS, _BETA), product(_RATE_QS, damping), controls(axis))

    def pod(speed: str) -> Term:
        return product(-0.5 * wing.pod_cda_m2 / FOOT_M**2, _RHO, speed, op("abs", speed))

    def from_halves(name: str, arm_sign: float = 0) -> list[Term]:
        if not arm_sign:
            return [f"aero/{side}/{name}" for side in SIDES]
        return [product(arm_sign * half.y_m / FOOT_M, f"aero/{s}/{name}") for s, half in halves]

    extra_lift = total(controls("lift"), product(wing.lift_q * chord_ft, _RATE_QS, Q))
    damped_pitch = total(controls("pitch"), product(wing.pitch_q * chord_ft, _RATE_QS, Q))
    control_drag = product(_CONTROL_QS, total(*map(_deflection_push, model.surfaces)))
    axes = {
        "X": [*from_halves("x-lbs"), product(_LIFT, op("sin", _ALPHA)), pod(U), control_drag],
        "Y": [lateral("side", wing.side), _KEEL, pod(V)],
        "Z": [*from_halves("z-lbs"), product(-1, _LIFT, op("cos", _ALPHA)), pod(W)],
        "ROLL": [
            *from_halves("z-lbs", 1),
            product(span_ft, lateral("roll", wing.roll)),
            product(-keel_z_ft, _KEEL),
        ],
        "PITCH": [*from_halves("pitch-lbsft"), product(chord_ft, damped_pitch)],
        "YAW": [
            *from_halves("x-lbs", -1),
            product(span_ft, lateral("yaw", wing.yaw)),
            product(keel_x_ft, _KEEL),
        ],
    }
    return tag(
        "aerodynamics",
        *_flow(wing),
        *(element for side, half in halves for element in _half(wing, side, half)),
        function(_LIFT, extra_lift),
        *(
            tag("axis", function(f"aero/total/{name.lower()}", total(*terms)), name=name)
            for name, terms in axes.items()
        ),
    )


def _deflection_push(surface: Surface) -> Term:
    angle, held = surface_input(surface.name), surface.drag * surface.trim_range_rad**2
    push = product(-surface.drag, angle, angle)
    return op("min", total(push, held), 0.0) if held else push


def _flow(wing: Wing) -> list[Element]:
    half_area_ft2 = 0.5 * wing.area_m2 / FOOT_M**2
    planar2, speed = "aero/planar-speed-squared", "aero/speed-fps"
    crossflow = op("difference", 1.0, op("quotient", planar2, product(speed, speed)))
    keel_ft2 = wing.keel_cda_m2 / FOOT_M**2
    return [
        function(planar2, total(product(op("max", U, 0.0), U), product(W, W))),
        function(speed, total("velocities/vt-fps", 1e-9)),
        function(_ALPHA, _angle_of_attack(U, W)),
        function(_BETA, op("asin", op("quotient", V, speed))),
        function(_QS, product(half_area_ft2, _RHO, planar2)),
        function(_RATE_QS, product(half_area_ft2 / 2, _RHO, op("sqrt", planar2))),
        function(_CONTROL_QS, product(_QS, lookup(wing.control_power, _ALPHA))),
        function(_KEEL, product(-0.5 * keel_ft2, _RHO, crossflow, V, op("abs", V))),
    ]


def _angle_of_attack(u: str, w: str) -> Term:
    # JSBSim's atan2 is infinite at (0, 0).
    return op("atan2", w, total(u, 1e-30))


def _half(wing: Wing, side: str, half: WingHalf) -> list[Element]:
    u, w, alpha, qs, lift, drag, sine, cosine = (
        f"aero/{side}/{name}"
        for name in ("u-fps", "w-fps", "aoa-rad", "qs-lbs", "cl", "cd", "sin-aoa", "cos-aoa")
    )
    speed2 = total(product(u, u), product(w, w))
    rolling = [product(half.y_m / FOOT_M, P)] if wing.halves_feel_roll else []
    return [
        function(u, op("difference", U, gust_input(side, "u"))),
        function(w, total(op("difference", W, gust_input(side, "w")), *rolling)),
        function(alpha, _angle_of_attack(u, w)),
        function(sine, op("sin", alpha)),
        function(cosine, op("cos", alpha)),
        function(qs, product(0.25 * wing.area_m2 / FOOT_M**2, _RHO, speed2)),
        function(lift, lookup(half.lift, alpha)),
        function(drag, lookup(half.drag, alpha)),
        function(
            f"aero/{side}/x-lbs",
            product(qs, op("difference", product(lift, sine), product(drag, cosine))),
        ),
        function(
            f"aero/{side}/z-lbs", product(-1, qs, total(product(lift, cosine), product(drag, sine)))
        ),
        function(
            f"aero/{side}/pitch-lbsft",
            product(wing.chord_m / FOOT_M, qs, lookup(half.pitch, alpha)),
        ),
    ]
