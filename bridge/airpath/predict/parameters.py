"""The parameters that a flight starts with: the layers, and what is worked out for the aircraft."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from airpath.aircraft import AircraftSpec, Model
from airpath.core.actuators import Wiring
from airpath.core.assets import asset
from airpath.params import default_wiring_params, read_params, set_aside, wire
from airpath.predict import trim

# The pitot's two switches, which the native plugin has as parameters and the bridge honours too.
PITOT_KIND, PITOT_ROTOR_TERM = "SIM_ARSPD_CP", "SIM_ARSPD_CPR"


def layer_params(
    aircraft: AircraftSpec, model: Model, files: Sequence[str], settings: Mapping[str, float]
) -> tuple[dict[str, float], dict[str, float]]:
    """The user's parameters in order of precedence, and those set aside as the hardware's."""
    chosen: dict[str, float] = {}
    aside: dict[str, float] = {}
    for names, values in ((aircraft.autopilot.params, aircraft.autopilot.set), (files, settings)):
        for name in names:
            kept, hardware = set_aside(read_params(Path(name)))
            chosen |= kept
            aside |= hardware
        chosen |= values
    if not any(name == "Q_ENABLE" or name.endswith("_FUNCTION") for name in chosen):
        chosen = default_wiring_params(model.actuators()) | chosen
    return chosen, {name: value for name, value in aside.items() if name not in chosen}


def complete_params(model: Model, chosen: Mapping[str, float]) -> dict[str, float]:
    """`chosen`, over what SITL needs and what the aircraft's predicted trim suggests."""
    params = read_params(asset("sim", "params", "sitl.parm")) | dict(chosen)
    suggested = _suggestions(model, wire(params, model.actuators()))
    # Left at 0 a quadplane circles home for ever, but ArduPilot will not arm with both set.
    if model.lift and not params.get("RTL_AUTOLAND"):
        suggested["Q_RTL_MODE"] = 1
    return suggested | params


def _suggestions(model: Model, wiring: Wiring) -> dict[str, float]:
    suggested = {"BATT_CAPACITY": float(round(1000 * model.battery.capacity_ah))}
    # An aircraft that cannot trim may still be flown, to see what happens.
    with suppress(trim.NoTrim):
        elevator_rad = trim.balance(model, model.cruise_eas_m_s).elevator_rad
        for surface in (surface for surface in model.surfaces if surface.mix[1]):
            channel = wiring.channels[surface.name]
            offset_us = model.servo.us_per_rad * elevator_rad * (-1 if channel.reversed else 1)
            suggested[f"SERVO{channel.number}_TRIM"] = round(model.servo.neutral_us + offset_us)
    if model.lift:
        with suppress(trim.NoTrim):
            throttle = trim.hover(model, scale=wiring.thrust_scale).throttle
            suggested["Q_M_THST_HOVER"] = round(throttle or 0.0, 3)
    return suggested
