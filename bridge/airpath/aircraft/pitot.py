"""The airspeed sensor's position error: the static ports' Cp, and the lift rotors' term.

Left out: line lag, sideslip error and the transducer, whose noise SITL adds.
"""

from math import radians

from airpath.aircraft.model import Pitot
from airpath.aircraft.spec import PitotSpec
from airpath.aircraft.tables import Table

KINDS = ("ideal", "side_ports", "tube_static", "blend")


def build_pitot(spec: PitotSpec) -> Pitot:
    side, tube = (
        Table.of((radians(alpha) for alpha, _ in points), (cp for _, cp in points))
        for points in (spec.side_ports_cp, spec.tube_static_cp)
    )
    knots = sorted({*side.x, *tube.x})
    blend = Table.of(knots, ((side.at(alpha) + tube.at(alpha)) / 2 for alpha in knots))
    tables = (Table.of([0], [0]), side, tube, blend)
    return Pitot(tables, KINDS.index(spec.kind), spec.rotor_term, spec.rotor_a, spec.rotor_b)
