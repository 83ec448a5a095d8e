"""The wing's tables and the control surfaces, built from an aircraft file.

Linear lift blends into a flat plate past the stall (Beard and McLain's form, as in ArduPilot's
SIM_Plane), unless the file has tables. The plate's centre of pressure moves aft as the flow comes
round to the tail, so a stable aircraft turns nose first from any angle. Left out: stall hysteresis,
and ground effect. The propellers' wash is in `wash`.
"""

from math import atan2, cos, degrees, hypot, pi, radians, sin, sqrt

import numpy as np
from numpy.typing import NDArray

from airpath.aircraft.model import Lateral, Servo, Surface, Wing, WingHalf
from airpath.aircraft.spec import AircraftSpec, AlphaPoints, ControlsSpec, ServoSpec, WingSpec
from airpath.aircraft.tables import Table
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.units import GRAVITY_M_S2

Array = NDArray[np.float64]

# Past this the straight lines mean nothing: unheld, a tailwind climb has a CD of 4.5.
_LINEAR_LIMIT_RAD = radians(20)
_PLATE_DRAG = 1.2
_FADE_RAD = radians(15)
# Past the stall, the pitch line gives way to the plate's moment over this angle.
_DEEP_STALL_RAD = radians(40)
# Tail first, a wing has this share of its lift slope, and stalls softly this far from the flow.
_REVERSE_SLOPE, _REVERSE_STALL_RAD, _REVERSE_SHARPNESS = 0.8, radians(12), 20
_AILERON_ARM_SPANS = 0.35
_ALPHA_RAD = np.radians(
    np.concatenate([np.arange(-180, -30, 2.5), np.arange(-30, 30, 0.2), np.arange(30, 181, 2.5)])
)
_CONTROL_POWER = Table.of((-pi / 2, -_LINEAR_LIMIT_RAD, _LINEAR_LIMIT_RAD, pi / 2), (0, 1, 1, 0))


def about_cg(spec: AircraftSpec) -> tuple[WingSpec, ControlsSpec]:
    """The longitudinal derivatives, moved from their reference station to the CG."""
    wing, _, controls = spec.winged()
    aft = (spec.mass.cg_station_m - wing.reference_station_m) / wing.chord_m
    cl_q = wing.cl_q - 2 * aft * wing.cl_alpha
    moved = {
        "reference_station_m": spec.mass.cg_station_m,
        "cm0": wing.cm0 + aft * wing.cl0,
        "cm_alpha": wing.cm_alpha + aft * wing.cl_alpha,
        "cl_q": cl_q,
        "cm_q": wing.cm_q - 2 * aft * wing.cm_alpha + aft * cl_q,
    }
    cm_elevator = controls.cm_elevator + aft * controls.cl_elevator
    return wing.model_copy(update=moved), controls.model_copy(update={"cm_elevator": cm_elevator})


def build_wing(spec: AircraftSpec) -> Wing:
    wing, _ = about_cg(spec)
    (written, lateral, _), body = spec.winged(), spec.body
    aft = (spec.mass.cg_station_m - written.reference_station_m) / wing.chord_m
    # At this station two strips damp roll as the whole wing does, so a gust rolls it rightly too.
    y_m = wing.span_m * sqrt(-lateral.cl_p / (2 * wing.cl_alpha))
    sooner_rad = radians(wing.stall_asymmetry_deg) / 2
    left = WingHalf(-y_m, *_tables(wing, aft, sooner_rad))
    right = WingHalf(y_m, *_tables(wing, aft, -sooner_rad))
    own_roll_p, own_yaw_p = _strip_damping(spec, right) if wing.wing_drop else (0.0, 0.0)
    return Wing(
        area_m2=wing.area_m2,
        chord_m=wing.chord_m,
        span_m=wing.span_m,
        halves=(left, right),
        halves_feel_roll=wing.wing_drop,
        lift_q=wing.cl_q,
        pitch_q=wing.cm_q,
        side=Lateral(lateral.cy_beta, lateral.cy_p, lateral.cy_r),
        roll=Lateral(lateral.cl_beta, lateral.cl_p - own_roll_p, lateral.cl_r),
        yaw=Lateral(lateral.cn_beta, lateral.cn_p - own_yaw_p, lateral.cn_r),
        control_power=_CONTROL_POWER,
        pod_cda_m2=body.pod_cda_m2,
        keel_cda_m2=body.keel_cda_m2,
        keel_position_m=(spec.mass.cg_station_m - body.keel_station_m, 0.0, body.keel_z_m),
    )


def held(alpha_rad: Array) -> Array:
    """The angle that the drag polar and the pitch line see."""
    return np.clip(np.arcsin(np.sin(alpha_rad)), -_LINEAR_LIMIT_RAD, _LINEAR_LIMIT_RAD)


def _lines(wing: WingSpec, alpha: Array) -> tuple[Array, Array, Array]:
    aspect_ratio = wing.span_m**2 / wing.area_m2
    induced = (wing.cl0 + wing.cl_alpha * held(alpha)) ** 2 / (pi * wing.oswald * aspect_ratio)
    pitch = wing.cm0 + wing.cm_alpha * held(alpha)
    return wing.cl0 + wing.cl_alpha * alpha, wing.cd0 + induced, pitch


def _plate(wing: WingSpec, alpha: Array) -> tuple[Array, Array, Array]:
    """Lift, drag and pitch with the flow separated, or coming from behind."""
    sine, cosine, from_tail = np.sin(alpha), np.cos(alpha), pi - np.abs(alpha)
    flowing = (1 + np.tanh(_REVERSE_SHARPNESS * (_REVERSE_STALL_RAD - from_tail) / 2)) / 2
    tail_first = flowing * _REVERSE_SLOPE * wing.cl_alpha * np.arcsin(sine)
    lift = (2 * sine * np.abs(sine) + tail_first) * cosine
    drag = (_PLATE_DRAG * sine * np.abs(sine) + tail_first) * sine
    # From the neutral point: a quarter chord aft when broadside, and half a chord tail first.
    chords_aft = np.abs(alpha) / (2 * pi) - wing.cm_alpha / wing.cl_alpha
    return lift, drag, -(lift * cosine + drag * sine) * chords_aft


def _tables(wing: WingSpec, aft: float, sooner_rad: float) -> tuple[Table, Table, Table]:
    """One half's lift, drag and pitch. `wing` is about the CG, `aft` chords from its tables."""
    alpha, none = _ALPHA_RAD, np.zeros_like(_ALPHA_RAD)
    stall, sharpness = radians(wing.stall_alpha_deg) - sooner_rad, wing.stall_sharpness
    stalled = 1 - (
        (1 + np.tanh(sharpness * (stall - alpha) / 2))
        * (1 + np.tanh(sharpness * (stall + alpha) / 2))
        / 4
    )
    lift, drag, pitch = _lines(wing, alpha)
    plate_lift, plate_drag, plate_pitch = _plate(wing, alpha)
    deep = np.clip((np.abs(alpha) - max(stall, _LINEAR_LIMIT_RAD)) / _DEEP_STALL_RAD, 0, 1)
    lift += _departure(wing.cl_departure, stalled * (plate_lift - lift), sooner_rad)
    drag += _departure(wing.cd_departure, stalled * plate_drag, sooner_rad)
    pitch += _departure(wing.cm_departure, deep * (plate_pitch - pitch), sooner_rad)
    pitch += aft * _departure(wing.cl_departure, none, sooner_rad)
    return Table.of(alpha, lift), Table.of(alpha, np.maximum(drag, 0)), Table.of(alpha, pitch)


def _departure(points: AlphaPoints | None, otherwise: Array, sooner_rad: float) -> Array:
    """The points over their range, fading beyond it into what the wing does without them."""
    if points is None:
        return otherwise
    knots_deg, values = np.transpose(points)
    knots = np.radians(knots_deg) - sooner_rad
    nearest = np.clip(_ALPHA_RAD, knots[0], knots[-1])
    step = np.interp(nearest, knots, values) - np.interp(nearest, _ALPHA_RAD, otherwise)
    weight = np.maximum(0, 1 - np.abs(_ALPHA_RAD - nearest) / _FADE_RAD)
    return np.asarray(otherwise + weight * step)


def _strip_damping(spec: AircraftSpec, half: WingHalf) -> tuple[float, float]:
    """The cl_p and cn_p that the two halves make by themselves in attached flow at cruise."""
    wing, controls = about_cg(spec)
    cruise_qs_n = 0.5 * SEA_LEVEL_DENSITY_KG_M3 * spec.cruise_eas_m_s**2 * wing.area_m2
    trim_lift = controls.cl_elevator / max(controls.cm_elevator, 1e-9)
    extra_cl = spec.mass.mass_kg * GRAVITY_M_S2 / cruise_qs_n - wing.cl0 + trim_lift * wing.cm0
    cruise_rad = extra_cl / max(wing.cl_alpha - trim_lift * wing.cm_alpha, 1e-9)
    cruise_rad = min(max(cruise_rad, 0.0), 0.6 * radians(wing.stall_alpha_deg))

    def force(w: float) -> Array:
        u = cos(cruise_rad)
        lift, drag = half.lift.at(atan2(w, u)), half.drag.at(atan2(w, u))
        return np.multiply(hypot(u, w), [-lift * u - drag * w, drag * u - lift * w])

    step = 0.005
    change = force(sin(cruise_rad) + step) - force(sin(cruise_rad) - step)
    roll_p, yaw_p = (change * (half.y_m / wing.span_m) ** 2 / step).tolist()
    return roll_p, yaw_p


# Each surface's deflection per unit of aileron, elevator and rudder, as ArduPilot mixes them.
MIXES = {
    "elevons": {"elevon_left": (-1.0, 1.0, 0.0), "elevon_right": (1.0, 1.0, 0.0)},
    "conventional": {
        "aileron": (1.0, 0.0, 0.0),
        "elevator": (0.0, 1.0, 0.0),
        "rudder": (0.0, 0.0, 1.0),
    },
    "vtail": {
        "aileron": (1.0, 0.0, 0.0),
        "vtail_left": (0.0, 1.0, 1.0),
        "vtail_right": (0.0, 1.0, -1.0),
    },
}


def _trim_range_rad(wing: WingSpec, controls: ControlsSpec) -> float:
    """The most elevator that level flight takes. A polar is measured, or fitted, with it."""
    alphas = (-wing.cl0 / wing.cl_alpha, 0.8 * radians(wing.stall_alpha_deg))
    most = max(abs(wing.cm0 + wing.cm_alpha * alpha) for alpha in alphas)
    return most / max(controls.cm_elevator, 1e-3)


def build_servo(servos: ServoSpec) -> Servo:
    return Servo(
        travel_rad=radians(servos.travel_deg),
        us_per_rad=degrees(servos.us_per_deg),
        neutral_us=servos.neutral_us,
        reversed=servos.reversed,
        rate_rad_s=radians(servos.rate_deg_s),
        lag_s=servos.lag_s,
    )


def build_surfaces(spec: AircraftSpec) -> tuple[Surface, ...]:
    wing, controls = about_cg(spec)
    mixes, servo = MIXES[controls.layout], build_servo(spec.servos)
    sharing = np.maximum(1, np.abs(list(mixes.values())).sum(axis=0))
    surfaces = []
    for name, mix in mixes.items():
        aileron, elevator, rudder = (np.array(mix) / sharing).tolist()
        own_lift = max(
            hypot(elevator * controls.cl_elevator, rudder * controls.side_rudder),
            abs(aileron) * controls.roll_aileron / _AILERON_ARM_SPANS,
        )
        surfaces.append(
            Surface(
                name=name,
                lift=elevator * controls.cl_elevator,
                pitch=elevator * controls.cm_elevator,
                side=rudder * controls.side_rudder,
                roll=aileron * controls.roll_aileron + rudder * controls.roll_rudder,
                yaw=aileron * controls.yaw_aileron + rudder * controls.yaw_rudder,
                mix=mix,
                servo=servo,
                drag=controls.deflection_drag * own_lift,
                trim_range_rad=abs(mix[1]) * _trim_range_rad(wing, controls),
            )
        )
    return tuple(surfaces)
