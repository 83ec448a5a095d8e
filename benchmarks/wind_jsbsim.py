"""Airpath's Dryden turbulence beside JSBSim's own: `python benchmarks/wind_jsbsim.py`.

Both are carried north at 22 m/s, 50 m above a field, in light turbulence. JSBSim's is flown by a
bare mass, held on that path by switching its integrators off.
"""

import tempfile
from pathlib import Path

import jsbsim
import numpy as np

from airpath.core.frames import body_to_ned
from airpath.core.units import FOOT_M
from airpath.wind import Air, Scales, WindSpec
from airpath.wind.fit import fit_spectrum, measure_spectrum
from airpath.wind.scales import WIND_20FT_M_S

HEIGHT_AGL_M, SPEED_M_S, RATE_HZ, DURATION_S = 50.0, 22.0, 50, 7200
STEPS = RATE_HZ * DURATION_S
MILSPEC, TUSTIN = 3, 4
LIGHT = 3  # JSBSim's index for a probability of exceedance of 1e-2
MASS_XML = """<fdm_config name="mass" version="2.0" release="PRODUCTION">
<metrics><wingarea unit="M2">0.4</wingarea><wingspan unit="M">1.4</wingspan></metrics>
<mass_balance><ixx>1</ixx><iyy>1</iyy><izz>1</izz><emptywt unit="KG">3</emptywt>
<location name="CG" unit="M"><x>0</x><y>0</y><z>0</z></location></mass_balance>
<ground_reactions/><aerodynamics><axis name="DRAG"/><axis name="ROLL"/></aerodynamics>
</fdm_config>"""


def from_jsbsim(field_m: float, turbulence_type: int, folder: str) -> np.ndarray:
    jsbsim.FGJSBBase().debug_lvl = 0
    fdm = jsbsim.FGFDMExec(folder)
    Path(folder, "mass.xml").write_text(MASS_XML)
    fdm.load_model_with_paths("mass", folder, folder, folder, False)
    fdm.set_dt(1 / RATE_HZ)
    fdm["ic/terrain-elevation-ft"] = field_m / FOOT_M
    fdm["ic/h-agl-ft"] = HEIGHT_AGL_M / FOOT_M
    fdm["ic/u-fps"] = SPEED_M_S / FOOT_M
    fdm.run_ic()
    for quantity in ("rate", "position"):
        for motion in ("rotational", "translational"):
            fdm[f"simulation/integrator/{quantity}/{motion}"] = 0
    fdm["atmosphere/turb-type"] = turbulence_type
    fdm["atmosphere/turbulence/milspec/severity"] = LIGHT
    fdm["atmosphere/turbulence/milspec/windspeed_at_20ft_AGL-fps"] = WIND_20FT_M_S["light"] / FOOT_M
    names = [f"atmosphere/turb-{axis}-fps" for axis in ("north", "east", "down")]
    gusts = np.empty((STEPS, 3))
    for row in gusts:
        fdm.run()
        row[:] = [fdm[name] * FOOT_M for name in names]
    assert abs(fdm["position/h-agl-ft"] * FOOT_M - HEIGHT_AGL_M) < 0.1, "the mass left its path"
    assert abs(fdm["velocities/vg-fps"] * FOOT_M - SPEED_M_S) < 0.1, "the mass left its path"
    return gusts


def from_airpath() -> np.ndarray:
    air, level = Air(WindSpec(turbulence={"severity": "light"}), 1), body_to_ned(0, 0, 0)
    state = (HEIGHT_AGL_M, (SPEED_M_S, 0.0, 0.0), level, "cruise")
    return np.array([air.step(n / RATE_HZ, 1 / RATE_HZ, *state).gust_ned_m_s for n in range(STEPS)])


def report(name: str, sigma_m_s, length_m) -> None:
    sigmas, lengths = (f"{s:.2f}" for s in sigma_m_s), (f"{m:.0f}" for m in length_m)
    print(f"| {name} | {', '.join(sigmas)} | {', '.join(lengths)} |", flush=True)


def measure(name: str, gusts: np.ndarray) -> None:
    fits = [
        fit_spectrum(measure_spectrum(component, column[::RATE_HZ], SPEED_M_S), "dryden")
        for component, column in zip("uvw", gusts.T, strict=True)
    ]
    report(name, [fit.sigma_m_s for fit in fits], [fit.length_m for fit in fits])


if __name__ == "__main__":
    standard = Scales.low_altitude(HEIGHT_AGL_M, "light")
    report("MIL-F-8785C", standard.sigma_m_s, standard.length_m)
    measure("Airpath, any field", from_airpath())
    with tempfile.TemporaryDirectory() as scratch:
        for field_m in (0.0, 584.0):
            for label, kind in (("Milspec", MILSPEC), ("Tustin", TUSTIN)):
                name = f"JSBSim {jsbsim.__version__} {label}, field at {field_m:.0f} m"
                measure(name, from_jsbsim(field_m, kind, scratch))
