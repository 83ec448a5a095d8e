"""The file that the C++ plugin reads, and the parameters that go with it.

It is the core's own model, with SIM_Plane's and SIM_Frame's keys at its top to be edited.
"""

import json
from collections.abc import Mapping
from math import atan2, degrees, hypot
from typing import Any, Final

import numpy as np

from airpath.aircraft import Model
from airpath.aircraft.battery import build_battery
from airpath.aircraft.pusher import ThrustGrid
from airpath.aircraft.spec import BatterySpec
from airpath.aircraft.tables import Table
from airpath.ardupilot.export_fit import control_derivatives, wing_coefficients
from airpath.ardupilot.lockstep import PITOT_COVERED_S
from airpath.core.actuators import Wiring
from airpath.core.library import present
from airpath.physics.keys import model_keys, signal_keys
from airpath.wind import WindSpec

MODEL_FILE = "aircraft.json"
_NUMBERED_CURVES: Final = ("lipo", "p50b")


def format_model(keys: Mapping[str, Any]) -> str:
    """JSON with one key a line, so that the figures at the top are easy to edit."""
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in present(keys).items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def native_model(
    model: Model, wiring: Wiring, wind: WindSpec, seed: int = 0, charge: float = 1.0
) -> dict[str, Any]:
    keys = model_keys(model, wiring, charge) | signal_keys(model, seed)
    keys["pitot"]["covered_s"] = PITOT_COVERED_S
    coefficients = (
        wing_coefficients(model) | control_derivatives(model) if model.wing.area_m2 else {}
    )
    grids = (part.drive for part in model.propulsors if isinstance(part.drive, ThrustGrid))
    keys |= {
        **coefficients,
        "pusher_folded_cda": next((grid.folded_cda_m2 for grid in grids if grid.folding), None),
        **_battery(model),
        # The plugin takes the mean at 20 ft from `wind_params`.
        **wind.core_keys(seed) | {"wind_at_20ft": None},
        "as_exported": {key: value for key, value in coefficients.items() if key != "c"},
    }
    # The figures to edit come first, and the long tables last.
    return dict(sorted(present(keys).items(), key=lambda item: isinstance(item[1], dict | list)))


def _battery(model: Model) -> dict[str, Any]:
    if not model.batteries:
        return {}
    battery = model.battery
    curves, number = _battery_curves(battery.resting_v)
    return {
        "battCurve": number,
        "maxVoltage": max(battery.resting_v.y),
        "battCapacityAh": battery.capacity_ah,
        "refBatRes": battery.resistance_ohm,
        "battery_curves": curves,
    }


def wind_params(wind: WindSpec) -> dict[str, float]:
    """`SIM_WIND_*` for the wind at 20 ft, with no profile or slow build-up of SITL's own."""
    return {
        "SIM_WIND_SPD": hypot(wind.speed_m_s, wind.up_m_s),
        "SIM_WIND_DIR": wind.from_deg % 360,
        "SIM_WIND_DIR_Z": degrees(atan2(wind.up_m_s, wind.speed_m_s)),
        "SIM_WIND_T": 1,
        "SIM_WIND_TC": 0.1,
    }


def _battery_curves(resting_v: Table) -> tuple[list[Table], int]:
    """The curves that `battCurve` chooses from, as shares of a full pack, and this pack's."""

    def shape(table: Table) -> Table:
        return Table.of(table.x, (volts / max(table.y) for volts in table.y))

    own = shape(resting_v)
    curves = [
        shape(
            build_battery(
                BatterySpec(cells=1, capacity_ah=1, resistance_ohm=0.01, curve=name)
            ).resting_v
        )
        for name in _NUMBERED_CURVES
    ]
    for number, curve in enumerate(curves):
        if curve.x == own.x and np.allclose(curve.y, own.y, rtol=1e-12):
            return curves, number
    return [*curves, own], len(curves)
