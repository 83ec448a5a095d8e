"""JSBSim's rigid body behind SI units. Feet and slugs go no further than this package.

The planet is a sphere that does not turn, with standard gravity at home. ArduPilot lays a flat
earth over home, so the flight is the same wherever on the globe home is.
"""

from collections.abc import Sequence
from math import radians
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree.ElementTree import tostring

import jsbsim

from airpath.aircraft.model import Model
from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.frames import ZERO, Vec3
from airpath.core.geo import Home
from airpath.core.units import FOOT_M, GRAVITY_M_S2, INCH_M, POUND_FORCE_N, POUND_KG
from airpath.physics.aerodynamics import SIDES, P, Q, R, U, V, W, gust_input, surface_input
from airpath.physics.export import LOAD_INPUTS, POINT_MASSES, SLUG_KG, write_jsbsim_model
from airpath.physics.xml import tag

_PLANET_RADIUS_M = 6_371_000.0
_ADAMS_BASHFORTH_2 = 3
# JSBSim's models that have nothing to do once the aircraft is placed.
_IDLE = ("Input", "Output", "FCS", "Propulsion", "BuoyantForces", "MassBalance")
_MOTION = (
    *(P, Q, R),
    *(f"accelerations/a-pilot-{axis}-ft_sec2" for axis in "xyz"),
    *("position/lat-gc-rad", "position/long-gc-rad", "position/h-agl-ft"),
    *(f"attitude/{angle}-rad" for angle in ("phi", "theta", "psi")),
    *(f"velocities/v-{axis}-fps" for axis in ("north", "east", "down")),
    *(U, V, W),
)


class RigidBody:
    def __init__(self, model: Model, home: Home, rate_hz: int) -> None:
        self._model = model
        self._dropped_kg = self._cg_aft_m = 0.0
        self._radius_m = _PLANET_RADIUS_M + home.alt_m
        self._fdm = _load(model, self._radius_m)
        self._fdm.set_dt(1 / rate_hz)
        self._fdm["simulation/integrator/rate/rotational"] = _ADAMS_BASHFORTH_2
        self._fdm["ic/terrain-elevation-ft"] = home.alt_m / FOOT_M
        gear = model.gear
        sag_m = model.weight_n / (gear.stiffness_n_m * len(gear.feet_m))
        self.parked_height_m = max(z for _, _, z in gear.feet_m) - sag_m

        node = self._fdm.get_property_manager().get_node
        self._motion = [node(name).get_double_value for name in _MOTION]
        self._density = node("atmosphere/rho-slugs_ft3").get_double_value
        self._loads = [node(name).set_double_value for name in LOAD_INPUTS]
        self.surface_setters = [
            node(surface_input(surface.name)).set_double_value for surface in model.surfaces
        ]
        self._wind = [
            node(f"atmosphere/wind-{axis}-fps").set_double_value
            for axis in ("north", "east", "down")
        ]
        self._half_gusts = [
            node(gust_input(side, axis)).set_double_value for side in SIDES for axis in "uw"
        ]
        self._run = self._fdm.run
        self.place(attitude_rad=(0.0, 0.0, radians(home.heading_deg)))
        for name in _IDLE:
            self._fdm[_switch(name)] = 0
        self._use_gear = node(_switch("GroundReactions"), True).set_double_value

    def place(
        self,
        height_m: float = 0.0,
        attitude_rad: Vec3 = ZERO,
        velocity_body_m_s: Vec3 = ZERO,
        rates_rad_s: Vec3 = ZERO,
    ) -> None:
        """Put the aircraft over home, `height_m` above its parked position."""
        fdm = self._fdm
        fdm["ic/h-agl-ft"] = (height_m + self.parked_height_m) / FOOT_M
        for name, angle_rad in zip(("phi", "theta", "psi-true"), attitude_rad, strict=True):
            fdm[f"ic/{name}-rad"] = angle_rad
        for axis, speed_m_s in zip("uvw", velocity_body_m_s, strict=True):
            fdm[f"ic/{axis}-fps"] = speed_m_s / FOOT_M
        for axis, rate_rad_s in zip("pqr", rates_rad_s, strict=True):
            fdm[f"ic/{axis}-rad_sec"] = rate_rad_s
        fdm.run_ic()

    def use_gear(self, near_ground: bool) -> None:
        """Far from the ground JSBSim need not look for it."""
        self._use_gear(near_ground)

    def step(
        self, fx: float, fy: float, fz: float, mx: float, my: float, mz: float
    ) -> tuple[float, ...]:
        """Advance one frame under a force and moment in body axes, and return `motion()`."""
        set_fx, set_fy, set_fz, set_mx, set_my, set_mz = self._loads
        set_fx(fx)
        set_fy(fy)
        set_fz(fz)
        set_mx(mx)
        set_my(my)
        set_mz(mz)
        self._run()
        return self.motion()

    def motion(self) -> tuple[float, ...]:
        """`SensorFrame`'s fields from the rates to the velocity, then the body's air velocity."""
        p, q, r, ax, ay, az, lat, lon, agl, roll, pitch, yaw, vn, ve, vd, u, v, w = self._motion
        ft, radius_m = FOOT_M, self._radius_m
        # fmt: off
        return (
            p(), q(), r(),
            ax() * ft, ay() * ft, az() * ft,
            lat() * radius_m, lon() * radius_m, self.parked_height_m - agl() * ft,
            roll(), pitch(), yaw(),
            vn() * ft, ve() * ft, vd() * ft,
            u() * ft, v() * ft, w() * ft,
        )
        # fmt: on

    def density_ratio(self) -> float:
        return float(self._density() * (SLUG_KG / FOOT_M**3 / SEA_LEVEL_DENSITY_KG_M3))

    def set_wind(self, wind_ned_m_s: Vec3, half_gusts_m_s: Sequence[Vec3]) -> None:
        north, east, down = self._wind
        north(wind_ned_m_s[0] / FOOT_M)
        east(wind_ned_m_s[1] / FOOT_M)
        down(wind_ned_m_s[2] / FOOT_M)
        left_u, left_w, right_u, right_w = self._half_gusts
        left, right = half_gusts_m_s[:2] or (ZERO, ZERO)
        left_u(left[0] / FOOT_M)
        left_w(left[2] / FOOT_M)
        right_u(right[0] / FOOT_M)
        right_w(right[2] / FOOT_M)

    def aero_loads(self) -> tuple[Vec3, Vec3]:
        """JSBSim's aerodynamic force and moment, in body axes."""
        x, y, z = (self._fdm[f"forces/fb{axis}-aero-lbs"] * POUND_FORCE_N for axis in "xyz")
        roll, pitch, yaw = (
            self._fdm[f"moments/{axis}-aero-lbsft"] * POUND_FORCE_N * FOOT_M for axis in "lmn"
        )
        return (x, y, z), (roll, pitch, yaw)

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


def _load(model: Model, home_radius_m: float) -> Any:
    radius_ft = _PLANET_RADIUS_M / FOOT_M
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
    with TemporaryDirectory(prefix="airpath-") as folder:
        root = Path(folder)
        (root / "planet.xml").write_bytes(tostring(planet))
        fdm = jsbsim.FGFDMExec(folder)
        fdm.load_planet(str(root / "planet.xml"), False)
        fdm.load_model(write_jsbsim_model(model, root).stem)
    fdm["atmosphere/turb-type"] = 0
    return fdm
