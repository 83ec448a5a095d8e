"""The batteries and their steady loads, built from an aircraft file.

Left out: imbalance between cells, self-discharge, and the heat of the reaction itself.
"""

from collections.abc import Iterable
from dataclasses import replace

from airpath.aircraft.cells import CELLS, Cell, scaled, unmeasured
from airpath.aircraft.electrical import STANDARD_C, Battery, ElectricalLoad, Resistance, Warmth
from airpath.aircraft.model import Propulsor
from airpath.aircraft.spec import AircraftSpec, BatterySpec
from airpath.aircraft.tables import Table
from airpath.core.errors import InputError

# Drawn this far past empty a battery has no voltage left, so it cannot give energy for ever.
_COLLAPSE = 0.01
# At the end of its cycle life. Makers end that life at 80 % of the capacity; the rise is assumed.
_WORN_CAPACITY, _WORN_RESISTANCE = -0.2, 0.6
# No test was warmer than 28 C, so the trend is not followed far past that.
_WARMEST_C = 45.0


def cell_of(spec: BatterySpec, file_format: int) -> Cell:
    if spec.curve == "own":
        return unmeasured(Table.of(*zip(*spec.cell_v or (), strict=True)))
    return CELLS["generic" if (spec.curve, file_format) == ("lipo", 1) else spec.curve]


def build_battery(spec: BatterySpec, file_format: int = 1) -> Battery:
    cell = cell_of(spec, file_format)
    curve, worn = cell.resting_v, spec.cycles / cell.cycle_life
    points = {-_COLLAPSE: 0.0, 0.0: curve.at(0.0)} | dict(zip(curve.x, curve.y, strict=True))
    cells_share = (1 - spec.leads_share) * (1 + _WORN_RESISTANCE * worn)
    whole = cells_share + spec.leads_share
    resistances = [scaled(part, cells_share / whole) for part in cell.resistances]
    if spec.leads_share:
        resistances.append(scaled(Resistance(), spec.leads_share / whole))
    stated = spec.resistance_at_c is not None
    return Battery(
        resting_v=Table.of(points, (spec.cells * volts for volts in points.values())),
        capacity_ah=spec.capacity_ah * (1 + _WORN_CAPACITY * worn),
        resistance_ohm=spec.resistance_ohm * whole,
        resistances=tuple(
            replace(part, knee_v=spec.cells * part.knee_v)
            if spec.sag_builds or part.knee_v
            else replace(part, lag_s=0.0)
            for part in resistances
        ),
        warmth=Warmth(
            start_c=STANDARD_C if spec.temperature_c is None else spec.temperature_c,
            reference_c=STANDARD_C if spec.resistance_at_c is None else spec.resistance_at_c,
            warmest_c=max(_WARMEST_C, spec.resistance_at_c or 0.0) if stated else STANDARD_C,
            capacity_j_k=cell.heat_j_k_ah * spec.cells * spec.capacity_ah,
            cooling_s=spec.cooling_s,
        ),
    )


def battery_specs(spec: AircraftSpec) -> tuple[BatterySpec, ...]:
    """In the order of the autopilot's monitors, as `Model.batteries` is."""
    if not (forward := spec.forward_battery):
        return (spec.battery,)
    return (forward, spec.battery) if forward.monitor == 1 else (spec.battery, forward)


def build_batteries(spec: AircraftSpec) -> tuple[Battery, ...]:
    return tuple(build_battery(one, spec.format) for one in battery_specs(spec))


def build_loads(spec: AircraftSpec) -> tuple[ElectricalLoad, ...]:
    powers_w = (one.avionics_w + one.payload_w for one in battery_specs(spec))
    return tuple(ElectricalLoad(watts, index) for index, watts in enumerate(powers_w) if watts)


def plugged_in(spec: AircraftSpec, propulsors: Iterable[Propulsor]) -> tuple[Propulsor, ...]:
    if spec.forward_battery and (spec.tilts or spec.tailsitter):
        raise InputError(f"{spec.name}: [forward_battery] needs lift rotors that only lift")
    forward = spec.forward_battery.monitor - 1 if spec.forward_battery else 0
    lift = 1 - forward if spec.forward_battery else 0
    return tuple(replace(part, battery=lift if part.lifts else forward) for part in propulsors)
