"""The pack: a resting-voltage curve behind one resistance.

Left out: temperature, ageing, recovery at rest, and the avionics' own load.
"""

from airpath.aircraft.model import Battery
from airpath.aircraft.spec import BatterySpec
from airpath.aircraft.tables import Table

# Charge and resting volts per cell.
CELL_CURVES = {
    # Molicel P50B. The points at 0, 0.2, 0.5 and 1 are published; the rest are assumed.
    "p50b": Table.of(
        (0.00, 0.05, 0.10, 0.20, 0.31, 0.40, 0.50, 0.60, 0.70, 0.80, 0.90, 0.95, 1.00),
        (2.52, 2.88, 3.05, 3.25, 3.46, 3.57, 3.67, 3.77, 3.87, 3.98, 4.07, 4.10, 4.20),
    ),
    # A generic lithium-polymer cell, assumed; close to the one that stock SITL flies.
    "lipo": Table.of(
        (0.00, 0.05, 0.10, 0.20, 0.30, 0.40, 0.50, 0.60, 0.70, 0.80, 0.90, 1.00),
        (2.80, 3.10, 3.20, 3.40, 3.54, 3.65, 3.74, 3.80, 3.89, 3.98, 4.08, 4.20),
    ),
}
# Drawn this far past empty a pack has no voltage left, so it cannot give energy for ever.
_COLLAPSE = 0.01


def build_battery(spec: BatterySpec) -> Battery:
    own = spec.curve == "own" and spec.cell_v
    cell = Table.of(*zip(*own, strict=True)) if own else CELL_CURVES[spec.curve]
    points = {-_COLLAPSE: 0.0, 0.0: cell.at(0.0)} | dict(zip(cell.x, cell.y, strict=True))
    resting_v = Table.of(points, (spec.cells * volts for volts in points.values()))
    return Battery(resting_v, spec.capacity_ah, spec.resistance_ohm)
