"""The wing's tables and the control surfaces, built from an aircraft file.

Linear lift blends into a flat plate past the stall (Beard and McLain's form, as in ArduPilot's
SIM_Plane). Left out: stall hysteresis, ground effect, and the rotors' and pusher's wash.
"""

from math import pi, radians, sqrt

import numpy as np

from airpath.aircraft.model import Lateral, Surface, Wing, WingHalf
from airpath.aircraft.spec import AircraftSpec, ControlsSpec, WingSpec
from airpath.aircraft.tables import Table

# Past this the straight lines mean nothing: unheld, a tailwind climb has a CD of 4.5.
_LINEAR_LIMIT_RAD = radians(20)
_PLATE_DRAG = 1.2
_ALPHA_RAD = np.radians(
    np.concatenate([np.arange(-180, -30, 2.5), np.arange(-30, 30, 0.2), np.arange(30, 181, 2.5)])
)
_CONTROL_POWER = Table.of((-pi / 2, -_LINEAR_LIMIT_RAD, _LINEAR_LIMIT_RAD, pi / 2), (0, 1, 1, 0))


def about_cg(spec: AircraftSpec) -> tuple[WingSpec, ControlsSpec]:
    """The longitudinal derivatives, moved from their reference station to the CG."""
    wing, controls = spec.wing, spec.controls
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
    lateral, body = spec.lateral, spec.body
    tables = _tables(wing)
    # At this station two strips damp roll as the whole wing does, so a gust rolls it rightly too.
    y_m = wing.span_m * sqrt(-lateral.cl_p / (2 * wing.cl_alpha))
    return Wing(
        area_m2=wing.area_m2,
        chord_m=wing.chord_m,
        span_m=wing.span_m,
        halves=(WingHalf(-y_m, *tables), WingHalf(y_m, *tables)),
        halves_feel_roll=False,
        lift_q=wing.cl_q,
        pitch_q=wing.cm_q,
        side=Lateral(lateral.cy_beta, lateral.cy_p, lateral.cy_r),
        roll=Lateral(lateral.cl_beta, lateral.cl_p, lateral.cl_r),
        yaw=Lateral(lateral.cn_beta, lateral.cn_p, lateral.cn_r),
        control_power=_CONTROL_POWER,
        pod_cda_m2=body.pod_cda_m2,
        keel_cda_m2=body.keel_cda_m2,
        keel_position_m=(spec.mass.cg_station_m - body.keel_station_m, 0.0, body.keel_z_m),
    )


def _tables(wing: WingSpec) -> tuple[Table, Table, Table]:
    alpha, sine = _ALPHA_RAD, np.sin(_ALPHA_RAD)
    stall, sharpness = radians(wing.stall_alpha_deg), wing.stall_sharpness
    attached = (
        (1 + np.tanh(sharpness * (stall - alpha) / 2))
        * (1 + np.tanh(sharpness * (stall + alpha) / 2))
        / 4
    )
    held = np.clip(np.arcsin(sine), -_LINEAR_LIMIT_RAD, _LINEAR_LIMIT_RAD)
    plate_lift = 2 * sine * np.abs(sine) * np.cos(alpha)
    lift = attached * (wing.cl0 + wing.cl_alpha * alpha) + (1 - attached) * plate_lift
    aspect_ratio = wing.span_m**2 / wing.area_m2
    induced = (wing.cl0 + wing.cl_alpha * held) ** 2 / (pi * wing.oswald * aspect_ratio)
    drag = wing.cd0 + induced + (1 - attached) * _PLATE_DRAG * np.abs(sine) ** 3
    pitch = wing.cm0 + wing.cm_alpha * held
    return Table.of(alpha, lift), Table.of(alpha, drag), Table.of(alpha, pitch)


# Each surface's deflection per unit of aileron, elevator and rudder, as ArduPilot mixes them.
_MIXES = {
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


def build_surfaces(spec: AircraftSpec) -> tuple[Surface, ...]:
    _, controls = about_cg(spec)
    mixes = _MIXES[controls.layout]
    sharing = np.maximum(1, np.abs(list(mixes.values())).sum(axis=0))
    surfaces = []
    for name, mix in mixes.items():
        aileron, elevator, rudder = (np.array(mix) / sharing).tolist()
        surfaces.append(
            Surface(
                name=name,
                lift=elevator * controls.cl_elevator,
                pitch=elevator * controls.cm_elevator,
                side=rudder * controls.side_rudder,
                roll=aileron * controls.roll_aileron + rudder * controls.roll_rudder,
                yaw=aileron * controls.yaw_aileron + rudder * controls.yaw_rudder,
                mix=mix,
            )
        )
    return tuple(surfaces)
