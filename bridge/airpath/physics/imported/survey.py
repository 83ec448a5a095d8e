"""What the rest of Airpath must know of a user's model, measured by running it."""

import re
from collections.abc import Iterator
from math import cos, hypot, nan, radians, sin
from typing import Any, NamedTuple

import jsbsim

from airpath.aircraft.model import Model
from airpath.aircraft.spec.imported import JsbsimSpec
from airpath.core.errors import InputError, did_you_mean
from airpath.core.geo import Home
from airpath.core.units import FOOT_M
from airpath.physics.imported.load import BRAKES, input_of, load

SEA_LEVEL = Home(0.0, 0.0, 0.0)
RATE_HZ = 625
_ALOFT_FT = 1000.0
_SETTLING_S, _STILL, _CHATTER_G = 30, 0.002, 0.1
_AXES = ("roll", "pitch", "yaw")


class Contact(NamedTuple):
    name: str
    prefix: str
    """Of its properties."""
    place_in: tuple[float, ...]

    @property
    def is_wheel(self) -> bool:
        return self.prefix.startswith("gear")


def contacts(fdm: Any, spec: JsbsimSpec) -> list[Contact]:
    count, has = int(fdm["gear/num-units"]), fdm.get_property_manager().hasNode
    if not count:
        raise InputError(f"{spec.model} has no <contact> to stand on")
    names = re.findall(r'<contact [^>]*?\bname="([^"]{1,60})"', "".join(spec.files.values()))
    found = []
    for index in range(count):
        kind = "gear" if has(f"gear/unit[{index}]/WOW") else "contact"
        prefix = f"{kind}/unit[{index}]"
        place_in = tuple(fdm[f"{prefix}/{axis}-position"] for axis in "xyz")
        found.append(Contact(names[index] if len(names) == count else prefix, prefix, place_in))
    return found


def check_properties(fdm: Any, spec: JsbsimSpec) -> None:
    """JSBSim would create a misspelt property, and the output would then move nothing."""
    wanted = [(f"jsbsim.set: {name}", name) for name in spec.set]
    for part, links in (spec.outputs or {}).items():
        wanted += [(f"jsbsim.outputs.{part}: {link.property}", link.property) for link in links]
    # The catalogue is from before anything was set. A model may also read what it never declares.
    listed = [line.split()[0] for line in fdm.get_property_catalog()]
    read = re.findall(r">\s*-?([A-Za-z_/][^<\s]*)\s*<", "".join(spec.files.values()))
    known = {name.replace("[0]", "").lstrip("/") for name in (*listed, *read)}
    for where, name in wanted:
        if name.replace("[0]", "").lstrip("/") not in known:
            hint = did_you_mean(name, listed)
            raise InputError(f"{where} is not a property of {spec.model}{hint}")
        node = fdm.get_property_manager().get_node(name, True)
        if not node.get_attribute(jsbsim.Attribute.WRITE):
            raise InputError(f"{where} is read-only")


def fly_level(fdm: Any, speed_m_s: float, alpha_rad: float) -> None:
    fdm["ic/h-sl-ft"] = _ALOFT_FT
    fdm["ic/u-fps"] = speed_m_s * cos(alpha_rad) / FOOT_M
    fdm["ic/w-fps"] = speed_m_s * sin(alpha_rad) / FOOT_M
    fdm.run_ic()


def stall_alpha_rad(fdm: Any, speed_m_s: float) -> float:
    """The first peak of lift, with the controls centred, or NaN if it has none."""
    best_rad, most_lbs = nan, 0.0
    for alpha_rad in (radians(quarters / 4) for quarters in range(4 * 45)):
        fly_level(fdm, speed_m_s, alpha_rad)
        if (lift_lbs := fdm["forces/fwz-aero-lbs"]) > most_lbs:
            best_rad, most_lbs = alpha_rad, lift_lbs
        elif most_lbs and lift_lbs < 0.97 * most_lbs:
            break
    return best_rad if best_rad < radians(40) else nan


def parked(spec: JsbsimSpec, feet: list[Contact]) -> tuple[Any, int]:
    """The model at rest, and the slowest rate at which its gear does not chatter."""
    for rate_hz in (RATE_HZ * 2**doublings for doublings in range(4)):
        fdm = load(spec, SEA_LEVEL, rate_hz)
        fdm["ic/h-sl-ft"] = _ALOFT_FT
        fdm.run_ic()
        if _settles(fdm, (fdm["inertia/cg-z-in"] - min(f.place_in[2] for f in feet)) / 12, rate_hz):
            if cos(fdm["attitude/phi-rad"]) * cos(fdm["attitude/theta-rad"]) > 0.5:
                return fdm, rate_hz
            break
    raise InputError(
        f"{spec.model} does not come to rest upright on its contacts: check its CG and its "
        "<ground_reactions>"
    )


def _settles(fdm: Any, height_ft: float, rate_hz: int) -> bool:
    """Set it down level. A gear that is too stiff for the rate gives a new load in every step."""
    fdm["ic/h-sl-ft"] = height_ft
    fdm.run_ic()
    for name in BRAKES:
        fdm[name] = 1.0
    motion = [f"velocities/{name}" for name in ("v-down-fps", "p-rad_sec", "q-rad_sec")]
    still = rough = 0
    for _ in range(_SETTLING_S * 25):
        for _ in range(rate_hz // 25):
            fdm.run()
        load_g = fdm["accelerations/Nz"]
        fdm.run()
        rough += not abs(fdm["accelerations/Nz"] - load_g) < _CHATTER_G
        still = still + 1 if hypot(*(fdm[name] for name in motion)) < _STILL else 0
        if still > 15 or rough > 10:
            break
    return rough <= 10 and abs(fdm["velocities/v-down-fps"]) < 1


def backwards_controls(fdm: Any, model: Model) -> Iterator[str]:
    """A notice for each surface that turns the aircraft against ArduPilot's intent."""

    def moments(part: str, angle_rad: float) -> list[float]:
        fdm[input_of(part)] = angle_rad
        # The model's own actuators take a step in each of these.
        for _ in range(40):
            fly_level(fdm, model.cruise_eas_m_s, radians(2))
        return [fdm[f"moments/{axis}-aero-lbsft"] for axis in "lmn"]

    for surface in model.surfaces:
        before, after = (
            moments(surface.name, share * surface.servo.travel_rad) for share in (0, 1)
        )
        fdm[input_of(surface.name)] = 0.0
        for axis, mix, was, now in zip(_AXES, surface.mix, before, after, strict=True):
            if mix * (now - was) < -1e-3 * abs(was) - 1e-9:
                yield (
                    f"jsbsim.outputs.{surface.name} seems to {axis} the aircraft the wrong way: "
                    "change the sign of its property"
                )
