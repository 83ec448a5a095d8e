"""JSBSim's rigid body, atmosphere and wing. Feet and slugs go no further than this package.

The planet is a sphere that does not turn, with standard gravity at home. ArduPilot lays a flat
earth over home, so the flight is the same wherever on the globe home is.
"""

from collections.abc import Callable, Sequence
from math import atan2
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree.ElementTree import tostring

import jsbsim

from airpath.aircraft.model import Model
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3, Day
from airpath.core.frames import ZERO, Vec3
from airpath.core.geo import Home
from airpath.core.units import FOOT_M, GRAVITY_M_S2, INCH_M, POUND_FORCE_N, POUND_KG
from airpath.physics.aerodynamics import SIDES, P, Q, R, gust_input, surface_input
from airpath.physics.export import LOAD_INPUTS, POINT_MASSES, SLUG_KG, write_jsbsim_model
from airpath.physics.xml import tag

_PLANET_RADIUS_M = 6_371_000.0
_FAR_BELOW_FT = -10_000.0
_ADAMS_BASHFORTH_2 = 3
_NED = ("north", "east", "down")
# JSBSim's models that have nothing to do once the aircraft is placed.
_IDLE = ("Input", "Output", "FCS", "Propulsion", "BuoyantForces", "MassBalance")


class Body:
    """A JSBSim aircraft as an `OutsideBody`, for the core to step."""

    accelerometer: Sequence[tuple[str, float]] = tuple(
        (f"accelerations/a-pilot-{axis}-ft_sec2", FOOT_M) for axis in "xyz"
    )

    def __init__(self, fdm: Any, home: Home, parked_height_m: float, parts: Sequence[str]) -> None:
        """`parts` are the properties that follow the first of the core's surfaces and throttles."""
        self._fdm = fdm
        self._parked_m = home.alt_m + parked_height_m
        radius_m = _PLANET_RADIUS_M + home.alt_m

        # Each property, with the factor and the offset that take it to SI.
        readings = [
            *((name, 1.0, 0.0) for name in (P, Q, R)),
            *((name, to_si, 0.0) for name, to_si in self.accelerometer),
            *((f"position/{angle}-gc-rad", radius_m, 0.0) for angle in ("lat", "long")),
            ("position/h-sl-ft", -FOOT_M, self._parked_m),
            *((f"attitude/{angle}-rad", 1.0, 0.0) for angle in ("phi", "theta", "psi")),
            *((f"velocities/v-{axis}-fps", FOOT_M, 0.0) for axis in _NED),
            ("atmosphere/rho-slugs_ft3", SLUG_KG / FOOT_M**3 / SEA_LEVEL_DENSITY_KG_M3, 0.0),
        ]
        self.to_si: Sequence[float]
        self.offsets: Sequence[float]
        names, self.to_si, self.offsets = zip(*readings, strict=True)
        inputs = [
            *LOAD_INPUTS,
            *(f"atmosphere/wind-{axis}-fps" for axis in _NED),
            *(gust_input(side, axis) for side in SIDES for axis in "uw"),
            *parts,
        ]
        node = self._fdm.get_property_manager().get_node
        self.readers: Sequence[Callable[[], float]] = [
            node(name).get_double_value for name in names
        ]
        self.writers: Sequence[Callable[[float], object]] = [
            node(name).set_double_value for name in inputs
        ]
        self.run: Callable[[], object] = self._fdm.run

    def place(
        self,
        height_m: float = 0.0,
        attitude_rad: Vec3 = ZERO,
        velocity_body_m_s: Vec3 = ZERO,
        rates_rad_s: Vec3 = ZERO,
    ) -> None:
        """Put the aircraft over home, `height_m` above its parked position."""
        fdm = self._fdm
        fdm["ic/h-sl-ft"] = (height_m + self._parked_m) / FOOT_M
        roll, pitch, yaw = attitude_rad
        # JSBSim sets one angle at a time, and would lose the others while pointing straight up.
        for name, angle_rad in (("theta", 0.0), ("phi", roll), ("psi-true", yaw), ("theta", pitch)):
            fdm[f"ic/{name}-rad"] = angle_rad
        for axis, speed_m_s in zip("uvw", velocity_body_m_s, strict=True):
            fdm[f"ic/{axis}-fps"] = speed_m_s / FOOT_M
        for axis, rate_rad_s in zip("pqr", rates_rad_s, strict=True):
            fdm[f"ic/{axis}-rad_sec"] = rate_rad_s
        fdm.run_ic()

    def vertical_yaw_rad(self) -> float:
        to_body = self._fdm.get_propagate().get_Tl2b()
        return atan2(-to_body[1, 0], to_body[1, 1])

    def aero_loads(self) -> tuple[Vec3, Vec3]:
        """JSBSim's aerodynamic force and moment, in body axes."""
        x, y, z = (self._fdm[f"forces/fb{axis}-aero-lbs"] * POUND_FORCE_N for axis in "xyz")
        roll, pitch, yaw = (
            self._fdm[f"moments/{axis}-aero-lbsft"] * POUND_FORCE_N * FOOT_M for axis in "lmn"
        )
        return (x, y, z), (roll, pitch, yaw)


class RigidBody(Body):
    """The aircraft that Airpath generates from its own model."""

    def __init__(self, model: Model, home: Home, rate_hz: int) -> None:
        self._model = model
        self._dropped_kg = self._cg_aft_m = 0.0
        with TemporaryDirectory(prefix="airpath-") as folder:
            fdm = new_fdm(Path(folder), home, rate_hz)
            set_day(fdm, model.day)
            fdm.load_model(write_jsbsim_model(model, Path(folder)).stem)
        # The core has the ground, because JSBSim's is only ever a level plane.
        fdm[_switch("GroundReactions")] = 0
        fdm["ic/terrain-elevation-ft"] = _FAR_BELOW_FT
        surfaces = [surface_input(surface.name) for surface in model.surfaces]
        super().__init__(fdm, home, model.parked_height_m, surfaces)
        self.place()
        for name in _IDLE:
            fdm[_switch(name)] = 0

    def change_mass(self, dropped_kg: float, cg_aft_m: float) -> None:
        """Take mass from the CG and move the CG aft."""
        dropped_kg = self._dropped_kg = self._dropped_kg + dropped_kg
        cg_aft_m = self._cg_aft_m = self._cg_aft_m + cg_aft_m
        self._fdm[_switch("MassBalance")] = 1
        remaining_kg = self._model.mass_kg - dropped_kg
        weights_kg = (-dropped_kg, -remaining_kg, remaining_kg)
        for index, mass_kg in enumerate(weights_kg):
            self._fdm[f"inertia/pointmass-weight-lbs[{index}]"] = mass_kg / POUND_KG
        moved_to = POINT_MASSES.index("moved-to")
        self._fdm[f"inertia/pointmass-location-X-inches[{moved_to}]"] = cg_aft_m / INCH_M
        # The accelerometer stays at the CG, where the rest of the sensor frame is taken.
        self._fdm["metrics/eyepoint-x-in"] = cg_aft_m / INCH_M


def _switch(model_name: str) -> str:
    return f"simulation/models/FG{model_name}/enabled"


def set_day(fdm: Any, day: Day) -> None:
    """JSBSim warms its air from sea level up, so it is given the density that the day has there."""
    if day.temperature_c is not None:
        sea_level_r = fdm["atmosphere/T-sl-R"]
        warmer_r = 1.8 * day.warmer_k
        pressure_psf = (
            fdm["atmosphere/P-sl-psf"] * day.density_ratio(0) * (1 + warmer_r / sea_level_r)
        )
        fdm["atmosphere/delta-T"] = warmer_r
        fdm["atmosphere/P-sl-psf"] = pressure_psf


def new_fdm(root: Path, home: Home, rate_hz: int) -> Any:
    """JSBSim with its planet and air, and no aircraft yet. `root` is a folder to write in."""
    radius_ft, home_radius_m = _PLANET_RADIUS_M / FOOT_M, _PLANET_RADIUS_M + home.alt_m
    planet = tag(
        "planet",
        tag("semimajor_axis", radius_ft, unit="FT"),
        tag("semiminor_axis", radius_ft, unit="FT"),
        tag("rotation_rate", 0.0, unit="RAD/SEC"),
        tag("GM", GRAVITY_M_S2 * home_radius_m**2 / FOOT_M**3, unit="FT3/SEC2"),
        tag("J2", 0.0),
        name="Still",
    )
    jsbsim.FGJSBBase().debug_lvl = 0  # type: ignore[no-untyped-call]
    (root / "planet.xml").write_bytes(tostring(planet))
    fdm = jsbsim.FGFDMExec(str(root))
    fdm.load_planet(str(root / "planet.xml"), False)
    fdm.set_dt(1 / rate_hz)
    fdm["simulation/integrator/rate/rotational"] = _ADAMS_BASHFORTH_2
    fdm["atmosphere/turb-type"] = 0
    return fdm
