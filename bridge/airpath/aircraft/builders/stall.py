"""The stall angle that gives a measured stall speed or a trimmed CLmax."""

from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, model_validator

from airpath.aircraft.builders.draft import Draft
from airpath.aircraft.resolve import resolve
from airpath.aircraft.spec import AircraftSpec
from airpath.aircraft.stall import stall
from airpath.aircraft.wing import build_wing
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.cells import located
from airpath.core.errors import InputError
from airpath.core.spec import Positive, Spec
from airpath.core.units import GRAVITY_M_S2

_ANGLES_DEG = (4.0, 30.0)


class StallPin(Spec):
    cl_max: Positive | None = None
    eas_m_s: Annotated[float, Field(ge=1, le=100)] | None = None
    mass_kg: Positive | None = None

    @model_validator(mode="after")
    def _says_when(self) -> Self:
        if self.eas_m_s and not self.mass_kg:
            raise ValueError("eas_m_s needs mass_kg, the mass at which that speed was measured")
        return self


def finish_with_stall(draft: Draft) -> AircraftSpec:
    """The last step, because pinning the stall trims the whole aircraft."""
    pin: StallPin | None = draft.take("wing.stall", StallPin)
    if pin is None or draft.rank("wing.stall_alpha_deg") > draft.rank("wing.stall"):
        return draft.finish(AircraftSpec)
    by_lift, by_speed = draft.rank("wing.stall.cl_max"), draft.rank("wing.stall.eas_m_s")
    if by_lift == by_speed:
        raise InputError(f"{draft.place('wing.stall')}: give either cl_max or eas_m_s")
    draft.give("wing", {"stall_alpha_deg": _ANGLES_DEG[0]}, "wing.stall")
    spec = draft.finish(AircraftSpec)
    cl_max = pin.cl_max or 0.0
    if by_speed > by_lift and pin.eas_m_s and pin.mass_kg:
        qs_n = 0.5 * SEA_LEVEL_DENSITY_KG_M3 * pin.eas_m_s**2 * spec.winged().wing.area_m2
        cl_max = pin.mass_kg * GRAVITY_M_S2 / qs_n
    with located(draft.place("wing.stall")):
        return _stalling_at(spec, _stall_angle_deg(spec, cl_max))


def _stalling_at(spec: AircraftSpec, angle_deg: float) -> AircraftSpec:
    wing = spec.winged().wing.model_copy(update={"stall_alpha_deg": angle_deg})
    return spec.model_copy(update={"wing": wing})


def _stall_angle_deg(spec: AircraftSpec, cl_max: float) -> float:
    # Few files pin their stall, and the rest need not wait for scipy.
    from scipy.optimize import brentq

    model = resolve(spec)

    def reached(angle_deg: float) -> float:
        return stall(replace(model, wing=build_wing(_stalling_at(spec, angle_deg)))).cl_max

    least, most = map(reached, _ANGLES_DEG)
    if not least < cl_max < most:
        raise InputError(
            f"needs a trimmed CLmax of {cl_max:.2f}, but stalling anywhere from {_ANGLES_DEG[0]:g} "
            f"to {_ANGLES_DEG[1]:g} deg gives this wing {least:.2f} to {most:.2f}"
        )
    return round(brentq(lambda angle_deg: reached(angle_deg) - cl_max, *_ANGLES_DEG, xtol=1e-4), 3)
