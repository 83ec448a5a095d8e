"""A real quadcopter's power in level flight and climbing, over its power in a hover."""

import numpy as np

from airpath.core.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from airpath.core.units import GRAVITY_M_S2

from ..rig import at_thrust, rig
from ..table import points_row

TITLE, ORDER = "Multirotor power", 30
NOTE = """
`flights/multirotor_y_*.csv`, from the AMOVFLY dataset (Northwestern Polytechnical University):
medians of the unaccelerated samples of eight flights, by the onboard anemometer's airspeed. Hover
is under 1.5 m/s. Mass and rotors are not published. The model takes 1.7 kg, which the payloads of
a sister aircraft (`multirotor_r_*.csv`) suggest, and the diameter that best fits that aircraft's
flights. That matters: on 10 inch rotors the level rows are 3 to 5 points lower. It flies at the
measured speed and tilt, and its body has the drag that the tilt at 8 m/s leaves over."""
_MASS_KG, _CELLS, _BUS_V = 1.7, 4, 15.0


def rows(data):
    sisters = {grams: _read(data, f"r_{grams}g") for grams in (0, 200, 400)}

    def misfit(inches):
        found = [_changes(log, _MASS_KG + grams / 1000, inches) for grams, log in sisters.items()]
        return sum((model - measured) ** 2 for one in found for measured, model in one.values())

    inches = min(np.arange(7, 12.5, 0.5), key=misfit)
    for name, changes in _changes(_read(data, "y"), _MASS_KG, inches).items():
        fitted = f", over hover, on {inches:g} inch rotors" if "4 m/s" in name else ""
        yield points_row(name + fitted, *changes, None if "Sinking" in name else 5)


def _changes(samples, mass_kg, inches):
    """The measured and the model's change of power from a hover, in each kind of flight."""
    speed, over_ground, climb, tilt, density, power = samples
    stand = rig(f"{inches}x{0.45 * inches:.2f}", 9500 / inches, _CELLS, lifts=True)
    weight_n, ratio = mass_kg * GRAVITY_M_S2 / 4, np.median(density) / SEA_LEVEL_DENSITY_KG_M3
    level, found = abs(climb) < 0.2, {}

    for nominal_m_s in (4, 6, 8):
        chosen = level & (abs(speed - nominal_m_s) < 0.5)
        speed_m_s, lean = np.median(speed[chosen]), np.median(tilt[chosen])
        flow = (speed_m_s * np.sin(lean), speed_m_s * np.cos(lean), ratio)
        sweep = stand.run(np.linspace(0.3, 1.5, 241), _BUS_V, *flow)
        lift_n = sweep.thrust_n * np.cos(lean) + sweep.drag_n * np.sin(lean)
        push_n = sweep.thrust_n * np.sin(lean) - sweep.drag_n * np.cos(lean)
        body_n_s2_m2 = np.interp(weight_n, lift_n, push_n) / speed_m_s**2
        power_w = _BUS_V * np.interp(weight_n, lift_n, sweep.current_a)
        found[f"Level at {nominal_m_s} m/s"] = chosen, power_w
    for name, vertical in (("Climbing", climb > 2.5), ("Sinking", climb < -0.8)):
        if (chosen := vertical & (over_ground < 1)).any():
            climb_m_s = np.median(climb[chosen])
            thrust_n = weight_n + body_n_s2_m2 * climb_m_s * abs(climb_m_s)
            power_w = at_thrust(stand, _BUS_V, thrust_n, climb_m_s, density_ratio=ratio)
            found[f"{name} at {abs(climb_m_s):.1f} m/s"] = chosen, power_w

    measured_w = np.median(power[level & (speed < 1.5)])
    model_w = at_thrust(stand, _BUS_V, weight_n, density_ratio=ratio)
    return {
        name: (np.median(power[chosen]) / measured_w - 1, power_w / model_w - 1)
        for name, (chosen, power_w) in found.items()
    }


def _read(data, flights):
    paths = sorted((data / "flights").glob(f"multirotor_{flights}_*.csv"))
    if not paths:
        raise FileNotFoundError(f"no multirotor_{flights}_*.csv in {data / 'flights'}")
    return np.concatenate([_steady_samples(path) for path in paths], axis=1)


def _steady_samples(path):
    log = np.genfromtxt(path, delimiter=",", names=True)
    velocity = np.array([log[f"v_{axis}_m_s"] for axis in ("north", "east", "down")])
    power_w = log["voltage_v"] * log["current_a"]
    steady = np.linalg.norm(np.gradient(velocity, log["time_s"], axis=1), axis=0) < 0.4
    tilt = np.radians(np.hypot(log["roll_deg"], log["pitch_deg"]))
    speeds = (log["tas_m_s"], np.hypot(*velocity[:2]), -velocity[2])
    columns = np.array([*speeds, tilt, log["density_kg_m3"], power_w])
    return columns[:, steady & (log["height_m"] > 3) & (power_w > 50) & (log["tas_m_s"] > 0)]
