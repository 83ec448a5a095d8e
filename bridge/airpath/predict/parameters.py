"""The parameters that an aircraft is flown and predicted with. Every command gets them here."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import degrees, sqrt
from pathlib import Path

from airpath.aircraft import Model
from airpath.aircraft.load import AnySpec
from airpath.aircraft.pitot import KINDS
from airpath.core.actuators import SITL_PITOT_RATIO, Wiring
from airpath.core.assets import asset, locate
from airpath.core.errors import InputError
from airpath.params import default_wiring_params, read_params, wire
from airpath.params.layers import Layers
from airpath.params.renamed import with_later_names
from airpath.params.vtol import tilt_notices
from airpath.predict import trim
from airpath.wind import WindSpec
from airpath.wind.sitl import PREFIX, with_sitl_wind

# The pitot's two switches, which the native plugin has as parameters and the bridge honours too.
PITOT_KIND, PITOT_ROTOR_TERM = "SIM_ARSPD_CP", "SIM_ARSPD_CPR"
_RATIO = "ARSPD_RATIO"
# Smaller than this, an error in speed or a surface's offset is not worth a notice.
_SPEED_SHARE, _OFFSET_DEG = 0.01, 2.0


@dataclass(frozen=True)
class FlightParams:
    values: dict[str, float]
    """As SITL gets them: in Plane 4.6's names, and in later releases' too."""
    users: frozenset[str]
    """The names that came from the user or the aircraft, which the firmware ought to know."""
    layers: Layers
    wind: WindSpec
    """The scenario's, or the one that `SIM_WIND_*` asks for."""
    notices: tuple[str, ...]


def flight_params(
    aircraft: AnySpec,
    model: Model,
    files: Sequence[str | Path] = (),
    settings: Mapping[str, float] | None = None,
    wind: WindSpec | None = None,
    equipment: Sequence[str] = (),
) -> FlightParams:
    """What SITL needs and the trim suggests, then the aircraft's own, `files` and `settings`.

    They need not fit the aircraft: `wire` tells whether they do.
    """
    outputs = [surface.name for surface in model.surfaces]
    layers = Layers(has_flaps=model.has_flaps, outputs=outputs, equipment=equipment)
    for names, values in ((aircraft.autopilot.params, aircraft.autopilot.set), (files, settings)):
        for name in names:
            layers.add_file(read_params(locate("params", name)))
        layers.add_settings(values or {})
    chosen, notices = layers.kept(), layers.notices()
    wind, wind_notices = with_sitl_wind(wind or WindSpec(), chosen, layers.by_name)
    chosen = {name: value for name, value in chosen.items() if not name.startswith(PREFIX)}
    if _RATIO in chosen and not _has_pitot_error(model, chosen):
        chosen[_RATIO], notice = _ideal_ratio(chosen[_RATIO], _RATIO in layers.by_name)
        notices += notice
    if not any(name == "Q_ENABLE" or name.endswith("_FUNCTION") for name in chosen):
        with suppress(InputError):
            chosen = default_wiring_params(model.actuators()) | chosen
    params = read_params(asset("sim", "params", "sitl.parm")) | chosen
    with suppress(InputError):
        wiring = wire(params, model.actuators())
        notices += [*_trim_notices(model, wiring), *tilt_notices(params, model.actuators())]
        params = _suggestions(model, wiring, params) | params
    return FlightParams(
        with_later_names(params), frozenset(chosen), layers, wind, (*notices, *wind_notices)
    )


def with_pitot(model: Model, kind: float | None, rotor_term: float | None) -> Model:
    """The model with `SIM_ARSPD_CP` and `SIM_ARSPD_CPR` applied, where they are given."""
    pitot = model.pitot
    if kind is not None:
        if kind not in range(len(KINDS)):
            raise InputError(f"{PITOT_KIND} is 0 to 3 ({', '.join(KINDS)}), not {kind:g}")
        pitot = replace(pitot, kind=int(kind))
    if rotor_term is not None:
        pitot = replace(pitot, rotor_term=bool(rotor_term))
    return replace(model, pitot=pitot)


def _has_pitot_error(model: Model, params: Mapping[str, float]) -> bool:
    pitot = model.pitot
    switches = (params.get(PITOT_KIND), params.get(PITOT_ROTOR_TERM))
    return any((pitot.kind, pitot.rotor_term, *switches))


def _ideal_ratio(ratio: float, is_deliberate: bool) -> tuple[float, list[str]]:
    """A calibrated ratio makes its own sensor read true. For SITL's, one ratio does that."""
    if ratio <= 0:
        return ratio, []
    error = sqrt(SITL_PITOT_RATIO / ratio) - 1
    if is_deliberate:
        notice = (
            f"with {_RATIO} set to {ratio:g} the aircraft flies {abs(error):.0%} "
            f"{'faster' if error > 0 else 'slower'} than it shows; {SITL_PITOT_RATIO} reads true"
        )
    else:
        notice = (
            f"{_RATIO} {ratio:g} is taken as a true calibration of the real sensor, so "
            f"{SITL_PITOT_RATIO} is flown, which makes the simulated one read true"
        )
    flown = ratio if is_deliberate else SITL_PITOT_RATIO
    return flown, [notice] if abs(error) > _SPEED_SHARE else []


def _trim_notices(model: Model, wiring: Wiring) -> Iterator[str]:
    """On the aircraft such a trim centres the surface. The model's linkage has no such error."""
    for surface in (
        surface for surface in model.surfaces if any(surface.mix) and not surface.mix[1]
    ):
        channel = wiring.channels[surface.name]
        offset_deg = degrees((channel.trim_us - model.servo.neutral_us) / model.servo.us_per_rad)
        if abs(offset_deg) > _OFFSET_DEG:
            yield (
                f"SERVO{channel.number}_TRIM {channel.trim_us:g} holds the {surface.name} "
                f"{abs(offset_deg):.1f} deg off centre, which the aircraft file puts at "
                f"{model.servo.neutral_us:g} us"
            )


def _suggestions(model: Model, wiring: Wiring, params: Mapping[str, float]) -> dict[str, float]:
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
        # Left at 0 a quadplane circles home for ever, but ArduPilot will not arm with both set.
        if not params.get("RTL_AUTOLAND"):
            suggested["Q_RTL_MODE"] = 1
    return suggested
