"""From an aircraft file that names a JSBSim model to the `Model` that the core flies."""

from dataclasses import fields, replace
from typing import Any

from airpath.aircraft import AircraftSpec, Model, resolve
from airpath.aircraft.imported import MOTORS, ImportedModel, Output, OutsideDrive
from airpath.aircraft.load import AnySpec
from airpath.aircraft.model import Propulsor
from airpath.aircraft.spec import BatterySpec, GearSpec, MassSpec
from airpath.aircraft.spec.imported import ImportedSpec, JsbsimSpec, Link
from airpath.aircraft.wing import MIXES, build_servo
from airpath.core.cells import located
from airpath.core.errors import InputError, did_you_mean
from airpath.core.frames import ZERO
from airpath.core.units import FOOT_M, INCH_M
from airpath.params.outputs import FUNCTIONS, THROTTLES
from airpath.physics.export import SLUG_KG
from airpath.physics.imported import survey
from airpath.physics.imported.load import jsbsim_errors, load
from airpath.physics.imported.trial import in_child

# For an aircraft with no [battery]: the autopilot needs a voltage, and nothing draws on it.
_IDLE_BATTERY = {"cells": 3, "capacity_ah": 10.0, "resistance_ohm": 0.0}
# JSBSim's wheels carry the aircraft. The core's copies of them only feel for the ground.
_NO_SPRING_N_M = 1e-6
# Where two strips damp roll as a typical wing does, in spans from the middle.
_HALF_WING = 0.21
_MOST_CONTACTS = 64
_OUTPUTS = [*(name for name in FUNCTIONS if not name.startswith("tilt")), *MOTORS]
_MIXES = {name: mix for layout in MIXES.values() for name, mix in layout.items()}


def resolve_any(spec: AnySpec) -> Model:
    """Like `resolve`, for whoever can also use a JSBSim model."""
    if isinstance(spec, AircraftSpec):
        return resolve(spec)
    with located(spec.name), jsbsim_errors(spec.jsbsim):
        return in_child(lambda: _resolve_imported(spec))


def _resolve_imported(spec: ImportedSpec) -> Model:
    fdm = load(spec.jsbsim, survey.SEA_LEVEL, survey.RATE_HZ)
    own = spec.jsbsim.model_copy(update={"outputs": _outputs(spec, fdm)})
    survey.check_properties(fdm, own)
    model = _surveyed(spec, own, fdm)
    joined = load(own, survey.SEA_LEVEL, survey.RATE_HZ, model)
    notices = [*survey.backwards_controls(joined, model)]
    if own.ignored:
        notices.append(f"left out of the JSBSim model: {'; '.join(own.ignored)}")
    return replace(model, notices=tuple(notices))


def _outputs(spec: ImportedSpec, fdm: Any) -> dict[str, tuple[Link, ...]]:
    outputs = spec.jsbsim.outputs
    if outputs is None:
        # JSBSim's elevator and rudder are positive nose down and nose left.
        outputs = {
            "aileron": (Link(property="fcs/aileron-cmd-norm"),),
            "elevator": (Link(property="fcs/elevator-cmd-norm", scale=-1),),
            "rudder": (
                Link(property="fcs/rudder-cmd-norm", scale=-1),
                Link(property="fcs/steer-cmd-norm"),
            ),
        }
        engines = range(0 if spec.pusher else fdm.get_propulsion().get_num_engines())
        if throttles := tuple(Link(property=f"fcs/throttle-cmd-norm[{n}]") for n in engines):
            outputs["throttle"] = throttles
    for name in outputs:
        if name not in _OUTPUTS:
            hint = did_you_mean(name, _OUTPUTS) or f"; choose from {', '.join(_OUTPUTS)}"
            raise InputError(f"jsbsim.outputs.{name}: not an output that Airpath knows{hint}")
        table = "rotors" if name in MOTORS else "pusher"
        if _is_throttle(name) and getattr(spec, table):
            raise InputError(f"jsbsim.outputs.{name}: that output already drives [{table}]")
    return outputs


def _is_throttle(output: str) -> bool:
    return output in MOTORS or FUNCTIONS[output][0] in THROTTLES


def _surveyed(spec: ImportedSpec, own: JsbsimSpec, fdm: Any) -> ImportedModel:
    stall_alpha_rad = survey.stall_alpha_rad(fdm, spec.cruise_eas_m_s)
    contacts = survey.contacts(fdm, own)
    fdm, least_rate_hz = survey.parked(own, contacts)
    x_in, y_in, z_in = (fdm[f"inertia/cg-{axis}-in"] for axis in "xyz")
    feet = [
        (x * INCH_M, (y - y_in) * INCH_M, (z_in - z) * INCH_M)
        for _, _, (x, y, z) in contacts[:_MOST_CONTACTS]
    ]
    model = resolve(_with_airframe(spec, fdm, feet))
    span_m, servo = fdm["metrics/bw-ft"] * FOOT_M or 1.0, build_servo(spec.servos)
    left, right = (replace(model.wing.halves[0], y_m=y * _HALF_WING * span_m) for y in (-1, 1))
    has_wheels, outputs = any(contact.is_wheel for contact in contacts), own.outputs or {}
    model = replace(
        model,
        wing=replace(model.wing, span_m=span_m, halves=(left, right)),
        surfaces=tuple(
            Output(name, 0.0, 0.0, 0.0, 0.0, 0.0, _MIXES.get(name, ZERO), servo)
            for name in outputs
            if not _is_throttle(name)
        ),
        propulsors=(
            *model.propulsors,
            *(
                Propulsor(name, ZERO, (1.0, 0.0, 0.0), False, name in MOTORS, OutsideDrive())
                for name in filter(_is_throttle, outputs)
            ),
        ),
    )
    return ImportedModel(
        **{field.name: getattr(model, field.name) for field in fields(model)},
        jsbsim=own,
        cg_in=(x_in, y_in, z_in),
        resting_height_m=fdm["position/h-agl-ft"] * FOOT_M,
        resting_roll_rad=fdm["attitude/phi-rad"],
        resting_pitch_rad=fdm["attitude/theta-rad"],
        least_rate_hz=least_rate_hz,
        stall_alpha_rad=stall_alpha_rad,
        strike_points=tuple(
            (contact.name, f"{contact.prefix}/WOW")
            for contact in contacts
            if has_wheels and not (contact.is_wheel or fdm[f"{contact.prefix}/WOW"])
        ),
    )


def _with_airframe(spec: ImportedSpec, fdm: Any, feet: list[Any]) -> AircraftSpec:
    """The file as Airpath's own kind, with no wing. Its limits on size do not apply."""
    mass = MassSpec.model_construct(
        mass_kg=fdm["inertia/mass-slugs"] * SLUG_KG,
        cg_station_m=fdm["inertia/cg-x-in"] * INCH_M,
        **{
            f"{axis}_kg_m2": fdm[f"inertia/{axis}-slugs_ft2"] * SLUG_KG * FOOT_M**2
            for axis in ("ixx", "iyy", "izz")
        },
    )
    gear = GearSpec.model_construct(
        feet=tuple(feet),
        stiffness_n_m=_NO_SPRING_N_M,
        damping_n_s_m=0.0,
        friction=0.0,
        crash_sink_m_s=spec.jsbsim.crash_sink_m_s,
        crash_slide_m_s=2 * spec.cruise_eas_m_s,
    )
    shared = {name: value for name, value in spec if name != "jsbsim"}
    shared["battery"] = spec.battery or BatterySpec.model_validate(_IDLE_BATTERY)
    return AircraftSpec.model_construct(mass=mass, gear=gear, **shared)
