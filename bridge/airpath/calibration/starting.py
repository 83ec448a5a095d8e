"""What a log's own parameters say about the aircraft, as a start for a fit."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from airpath.aircraft import AircraftSpec, resolve
from airpath.aircraft.load import change_aircraft
from airpath.calibration.windows import thrust_scale
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.errors import InputError
from airpath.logs import FlightLog
from airpath.logs.batteries import counted, prefix
from airpath.logs.parameters import motor_param
from airpath.logs.series import median
from airpath.params.outputs import names_outputs
from airpath.params.upgrade import upgrade
from airpath.predict import trim

# ArduPilot's defaults, which say nothing about the aircraft.
_UNSET_CAPACITY_MAH, _UNSET_CRUISE_M_S, _UNSET_HOVER = 3300, 12, 0.35


def from_parameters(spec: AircraftSpec, log: FlightLog) -> dict[str, Any]:
    """By dotted key, as `load_aircraft` takes them."""
    if not names_outputs(log.params):
        raise InputError(f"{log.path}: holds no parameters to start from; leave out --log-params")
    params, changes = upgrade(log.flown_params)[0], dict[str, Any]()
    capacities_mah = [params.get(f"{prefix(m.number)}_CAPACITY", 0) for m in counted(log.monitors)]
    if capacities_mah and all(mah > 0 and mah != _UNSET_CAPACITY_MAH for mah in capacities_mah):
        changes["battery.capacity_ah"] = sum(capacities_mah) / 1000
    if spec.wing and 0 < params.get("AIRSPEED_CRUISE", 0) != _UNSET_CRUISE_M_S:
        with suppress(trim.NoTrim):
            eas_m_s = trim.eas_for_indicated(resolve(spec), params["AIRSPEED_CRUISE"])
            changes["cruise_eas_m_s"] = eas_m_s
    if spec.rotors:
        scale = thrust_scale(log, params)
        changes |= {
            "rotors.expo": max(scale.expo, 0.0),
            "rotors.spin_min": scale.spin_min,
            "rotors.spin_max": scale.spin_max,
        }
        changes |= _hovering_as_learned(change_aircraft(spec, changes), log, params)
    return changes


def _hovering_as_learned(
    spec: AircraftSpec, log: FlightLog, params: Mapping[str, float]
) -> dict[str, float]:
    """The throttle is proportional to thrust, so the one that was learned scales the rotors."""
    assert spec.rotors
    learned = motor_param(log.params, "THST_HOVER")
    if not 0 < learned != _UNSET_HOVER:
        return {}
    density_kg_m3 = median(log.signals.density_kg_m3) or SEA_LEVEL_DENSITY_KG_M3
    ratio, strength = density_kg_m3 / SEA_LEVEL_DENSITY_KG_M3, spec.rotors.thrust_scale
    with suppress(InputError):
        for _ in range(3):
            model = resolve(change_aircraft(spec, {"rotors.thrust_scale": strength}))
            strength *= (
                trim.hover(model, ratio, 0.8, thrust_scale(log, params)).throttle or 0
            ) / learned
        return {"rotors.thrust_scale": strength}
    return {}
