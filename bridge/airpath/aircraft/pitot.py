"""The airspeed sensor's position error: the static ports' Cp, and the lift rotors' term.

Left out: line lag, sideslip error and the transducer, whose noise SITL adds.
"""

from math import atan2, cos, hypot, pi, radians, sqrt
from typing import NamedTuple

from airpath.aircraft.model import Model, Pitot
from airpath.aircraft.spec import PitotSpec
from airpath.aircraft.tables import Table
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.frames import Vec3

KINDS = ("ideal", "side_ports", "tube_static", "blend")
# A tube reads true within this cone, and nothing from abeam or behind.
_CONE_RAD = radians(20)


class PitotReading(NamedTuple):
    cp: float
    rotor_term: float
    before_m_s: float
    """What an ideal tube would read, as equivalent airspeed."""
    after_m_s: float


def build_pitot(spec: PitotSpec) -> Pitot:
    side, tube = (
        Table.of((radians(alpha) for alpha, _ in points), (cp for _, cp in points))
        for points in (spec.side_ports_cp, spec.tube_static_cp)
    )
    knots = sorted({*side.x, *tube.x})
    blend = Table.of(knots, ((side.at(alpha) + tube.at(alpha)) / 2 for alpha in knots))
    tables = (Table.of([0], [0]), side, tube, blend)
    return Pitot(tables, KINDS.index(spec.kind), spec.rotor_term, spec.rotor_a, spec.rotor_b)


def read_pitot(
    model: Model, air_velocity_m_s: Vec3, density_ratio: float, disc_thrust_n: float = 0.0
) -> PitotReading:
    pitot = model.pitot
    u, v, w = air_velocity_m_s
    eas_m_s = sqrt((u * u + v * v + w * w) * density_ratio)
    past_cone = (atan2(hypot(v, w), u) - _CONE_RAD) / (pi / 2 - _CONE_RAD)
    before_m_s = eas_m_s
    if past_cone > 0:
        before_m_s *= cos(past_cone * pi / 2) if past_cone < 1 else 0.0
    cp = pitot.cp[pitot.kind].at(atan2(w, u))
    rotor_term = 0.0
    if pitot.rotor_term and model.lift and disc_thrust_n > 0:
        q_area_n = 0.5 * SEA_LEVEL_DENSITY_KG_M3 * eas_m_s**2 * model.lift.disc_area_m2
        rotor_term = pitot.rotor_a * disc_thrust_n / (q_area_n + pitot.rotor_b * disc_thrust_n)
    after_m_s = before_m_s * sqrt(max(0.0, 1 - cp - rotor_term))
    return PitotReading(cp, rotor_term, before_m_s, after_m_s)
