# ruff: noqa: E501
"""The TerraHawk's published figures beside this model's. Run it to print the docs' tables.

A fit was used to set a parameter, so it only guards against regression. A prediction was not.
A conditional prediction holds under an assumption that was chosen after seeing the figure.
"""

from collections.abc import Callable
from functools import cache
from math import cos, sin, sqrt
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from airpath.aircraft import load_aircraft, resolve
from airpath.aircraft.pusher import balance_motor
from airpath.aircraft.stall import trimmed_lift
from airpath.params import read_params, wire
from airpath.predict import trim
from airpath.predict.hover import cruise_on_rotors
from probes import pitot_m_s, thrust_and_current

RATIO_GAIN = sqrt(2.3 / 1.99)


class Row(NamedTuple):
    quantity: str
    variant: str
    published: float
    ours: Callable[[], float]
    kind: str = ""
    tolerance: float = 0.0


@cache
def model(variant, mass_kg=None, folding=True):
    changes = {"pusher.folding": folding} | ({"mass.mass_kg": mass_kg} if mass_kg else {})
    return resolve(load_aircraft(f"terrahawk-{variant}", changes))


def charge_at(variant, resting_v):
    curve = model(variant).battery.resting_v
    return float(np.interp(resting_v, curve.y, curve.x))


def cruise(variant, field, eas_m_s=22.0, mass_kg=None, resting_v=25.2):
    def figure():
        state = trim.cruise(model(variant, mass_kg), eas_m_s, charge=charge_at(variant, resting_v))
        return getattr(state, field)

    return figure


def hover(variant, field, mass_kg=None):
    return lambda: getattr(trim.hover(model(variant, mass_kg)), field)


def stall(variant, mass_kg=None):
    return lambda: trim.stall(model(variant, mass_kg)).eas_m_s


def thrust(variant, volts, speed_m_s, folding=True):
    return lambda: thrust_and_current(model(variant, None, folding), volts, speed_m_s)[0]


def outflow(volts):
    return lambda: brentq(lambda v: thrust("keel", volts, v, folding=False)(), 1, 60)


def flat_out(speed_m_s):
    """The table pusher's thrust, current and rpm at full throttle on a full, sagging pack."""
    craft = model("c24b-w78")

    def sag(volts):
        current_a = thrust_and_current(craft, volts, speed_m_s)[1]
        return 25.2 - current_a * craft.battery.resistance_ohm - volts

    volts = brentq(sag, 10, 25.2)
    rev_s, _ = balance_motor(load_aircraft().pusher.table, np.array(volts), np.array(speed_m_s))
    return *thrust_and_current(craft, volts, speed_m_s), 60 * float(rev_s)


def drag_example():
    """Weight CL, the wing's own CL and induced drag at 2.25 kg and 20 m/s."""
    craft = model("original", 2.25)
    half, alpha_rad = craft.wing.halves[0], trim.balance(craft, 20).alpha_rad
    weight_cl = craft.weight_n / (0.5 * 1.225 * 20**2 * craft.wing.area_m2)
    return weight_cl, half.lift.at(alpha_rad), half.drag.at(alpha_rad) - 0.021


def loiter_min(variant, used_ah):
    craft = model(variant)
    state = trim.cruise(craft, 22)
    charge = 1 - used_ah / craft.battery.capacity_ah
    return trim.endurance_s(craft, state.current_a * state.voltage_v, charge, 21.0) / 60


def reading_error(eas_m_s, on_rotors=None):
    """The raw error in per cent: at alpha 0, or trimmed to carry what the rotors do not."""
    craft = model("c24b-w78")
    weight_cl = craft.weight_n / (0.5 * 1.225 * eas_m_s**2 * craft.wing.area_m2)
    if on_rotors is None:
        alpha, on_rotors = 0.0, 1 - craft.wing.halves[0].lift.at(0.0) / weight_cl
    else:
        alpha = brentq(lambda a: trimmed_lift(craft, a)[0] - (1 - on_rotors) * weight_cl, 0, 0.2)
    velocity = (eas_m_s * cos(alpha), 0.0, eas_m_s * sin(alpha))
    return 100 * (pitot_m_s(craft, velocity, on_rotors * craft.weight_n / 4) / eas_m_s - 1)


def ratio_gain():
    params = read_params(load_aircraft().autopilot.params[0])
    return 100 * (wire(params, model("c24b-w78").actuators()).airspeed_gain - 1)


def cell_v(charge):
    return lambda: model("c24b-w78").battery.resting_v.at(charge) / 6


def low_pack_throttle():
    return trim.cruise(model("keel-notips", 2.73), 27, charge=0.31).throttle


@cache
def slow_approach_m_s():
    """Its speed is not published. At this one the pitch with folded blades is the published."""
    return brentq(lambda v: cruise_on_rotors(model("keel"), v).pitch_deg + 2.7, 3, 12, xtol=1e-3)


def slow_approach(field, folding):
    return lambda: getattr(
        cruise_on_rotors(model("keel", None, folding), slow_approach_m_s()), field
    )


FIT, PREDICTED, CONDITIONAL, INPUT = "fit", "prediction", "conditional", "input"
ALPHA, ELEVON, SERVO = "Angle of attack, deg", "Up elevon, deg", "Servo trim, us"
HOVER_THROTTLE, HOVER_A, STALL = "Hover throttle", "Hover current, A", "Stall, m/s"
CRUISE_A, CRUISE_THROTTLE = "Cruise current at 24.6 V, A", "Cruise throttle at 24.6 V"
W78, MOMENTUM, TABLE = "c24b-w78", "momentum pusher", "table pusher"

# The tolerances are assumed: they allow for the published figures' rounding, and for conditions
# (site, pack state, mass) that the source leaves unstated.
# fmt: off
GATED = [
    Row(ALPHA, "original", 4.3, cruise("original", "alpha_deg"), PREDICTED, 0.2),
    Row(ALPHA, "keel", 4.8, cruise("keel", "alpha_deg"), PREDICTED, 0.2),
    Row(ALPHA, "keel-notips", 5.0, cruise("keel-notips", "alpha_deg"), PREDICTED, 0.2),
    Row(ELEVON, "original", 6.3, cruise("original", "elevon_deg"), PREDICTED, 0.15),
    Row(ELEVON, "keel", 6.8, cruise("keel", "elevon_deg"), FIT, 0.15),
    Row(ELEVON, "keel-notips", 7.0, cruise("keel-notips", "elevon_deg"), PREDICTED, 0.15),
    Row(ELEVON, "c24b", 5.65, cruise("c24b", "elevon_deg"), FIT, 0.1),
    Row(ELEVON, W78, 6.04, cruise(W78, "elevon_deg"), PREDICTED, 0.1),
    Row("Up elevon at 20 m/s, deg", "keel at 2.73 kg", 8.6, cruise("keel", "elevon_deg", 20, 2.73), CONDITIONAL, 0.5),
    Row("Up elevon at 20 m/s, deg", "vspaero", 4.5, cruise("vspaero", "elevon_deg", 20), FIT, 0.1),
    Row(SERVO, "original", 1398, cruise("original", "servo_trim_us"), PREDICTED, 3),
    Row(SERVO, "keel", 1390, cruise("keel", "servo_trim_us"), FIT, 3),
    Row(SERVO, "c24b", 1410, cruise("c24b", "servo_trim_us"), FIT, 3),
    Row(SERVO, W78, 1403, cruise(W78, "servo_trim_us"), PREDICTED, 3),
    Row("Weight CL at 20 m/s", "original at 2.25 kg", 0.33, lambda: drag_example()[0], PREDICTED, 0.01),
    Row("Wing CL at 20 m/s", "original at 2.25 kg", 0.40, lambda: drag_example()[1], PREDICTED, 0.01),
    Row("Induced CD at 20 m/s", "original at 2.25 kg", 0.011, lambda: drag_example()[2], PREDICTED, 0.0015),
    Row(STALL, "keel", 17.6, stall("keel"), PREDICTED, 0.25),
    Row(STALL, "c24b", 16.3, stall("c24b"), FIT, 0.15),
    Row(HOVER_THROTTLE, "original", 0.40, hover("original", "throttle"), FIT, 0.025),
    Row(HOVER_THROTTLE, "keel", 0.40, hover("keel", "throttle"), FIT, 0.025),
    Row(HOVER_THROTTLE, "keel-notips", 0.268, hover("keel-notips", "throttle"), FIT, 0.01),
    Row("Hover throttle, two blades", "keel-notips at 2.86 kg", 0.286, hover("keel-notips", "throttle", 2.86), FIT, 0.015),
    Row("Hover throttle, three blades", "c24b at 2.86 kg", 0.309, hover("c24b", "throttle", 2.86), FIT, 0.015),
    Row(HOVER_A, "original", 21, hover("original", "current_a"), PREDICTED, 0.06 * 21),
    Row(HOVER_A, "keel", 24, hover("keel", "current_a"), FIT, 0.05 * 24),
    Row(HOVER_A, "keel-notips", 26.6, hover("keel-notips", "current_a"), PREDICTED, 0.06 * 26.6),
    Row(CRUISE_A, "original", 6.4, cruise("original", "current_a", resting_v=24.8), PREDICTED, 0.08 * 6.4),
    Row(CRUISE_A, "keel", 7.0, cruise("keel", "current_a", resting_v=24.8), PREDICTED, 0.08 * 7.0),
    Row(CRUISE_THROTTLE, "original", 0.715, cruise("original", "throttle", resting_v=24.8), PREDICTED, 0.04),
    Row(CRUISE_THROTTLE, "keel", 0.715, cruise("keel", "throttle", resting_v=24.8), PREDICTED, 0.04),
    Row("Static thrust, N", MOMENTUM, 20.7, thrust("keel", 25.2, 0), INPUT, 0.207),
    Row("Outflow, m/s", MOMENTUM, 43, outflow(25.2), INPUT, 0.43),
    Row("Thrust at 20 m/s, N", MOMENTUM, 16.2, thrust("keel", 25.2, 20), INPUT, 0.1),
    Row("Static current, A", TABLE, 32.5, lambda: flat_out(0.0)[1], FIT, 0.65),
    Row("Static speed, rpm", TABLE, 13400, lambda: flat_out(0.0)[2], FIT, 268),
    Row("Static thrust, N", TABLE, 20.7, lambda: flat_out(0.0)[0], PREDICTED, 2.07),
    Row("Thrust at 20 m/s, N", TABLE, 16.2, lambda: flat_out(20.0)[0], FIT, 0.324),
    Row("Thrust at 20.1 V and 27 m/s, N", TABLE, 9.4, thrust(W78, 20.1, 27), PREDICTED, 0.752),
    Row("Throttle at 27 m/s on a 31 % pack", "keel-notips at 2.73 kg", 0.91, low_pack_throttle, PREDICTED, 0.05),
    Row("Resting cell when full, V", "P50B", 4.20, cell_v(1.0), INPUT, 0.005),
    Row("Resting cell at 50 %, V", "P50B", 3.67, cell_v(0.5), INPUT, 0.005),
    Row("Resting cell at 20 %, V", "P50B", 3.25, cell_v(0.2), INPUT, 0.005),
    Row("Resting cell when empty, V", "P50B", 2.52, cell_v(0.0), INPUT, 0.005),
    Row("Loiter to 21.0 V, min", "keel, 4.5 Ah pack", 23, lambda: loiter_min("keel", 0.3), CONDITIONAL, 3),
    Row("Raw pitot error at 15 m/s, %", W78, -25, lambda: reading_error(15), FIT, 1),
    Row("Raw pitot error at 21 m/s, %", W78, -18, lambda: reading_error(21), FIT, 1),
    Row("Raw pitot error at 25 m/s, a tenth on the rotors, %", W78, -15, lambda: reading_error(25, 0.1), PREDICTED, 2),
    Row("Gain of `ARSPD_RATIO` 2.3, %", W78, 7.5, ratio_gain, INPUT, 0.3),
    Row("Speed at 22 m/s indicated, m/s", W78, 24, lambda: trim.eas_for_indicated(model(W78), 22, RATIO_GAIN), PREDICTED, 0.5),
]

MISSES = [
    Row("Simulated angle of attack, deg", "original", 4.8, cruise("original", "alpha_deg")),
    Row("Simulated angle of attack, deg", "keel", 5.3, cruise("keel", "alpha_deg")),
    Row("Simulated angle of attack, deg", "keel-notips", 5.6, cruise("keel-notips", "alpha_deg")),
    Row("Simulated up elevon, deg", "original", 6.5, cruise("original", "elevon_deg")),
    Row("Simulated up elevon, deg", "keel", 7.1, cruise("keel", "elevon_deg")),
    Row("Simulated up elevon, deg", "keel-notips", 7.4, cruise("keel-notips", "elevon_deg")),
    Row("Simulated stall, m/s", "keel", 18.2, stall("keel")),
    Row("Loiter to 21.0 V, min", "keel-notips, P50B pack", 23, lambda: loiter_min("keel-notips", 0.3)),
    Row(STALL, "keel-notips at 2.876 kg", 14.6, stall("keel-notips", 2.876)),
    Row(ELEVON, "keel-notips at 2.876 kg", 7.63, cruise("keel-notips", "elevon_deg", mass_kg=2.876)),
    Row("Windmilling thrust at 22 m/s, N", MOMENTUM, -10, thrust("keel", 0, 22, folding=False)),
    Row("Outflow at half throttle, m/s", MOMENTUM, 19, outflow(12.6)),
    Row("Thrust at 20.1 V and 27 m/s, N", MOMENTUM, 3.9, thrust("keel", 20.1, 27)),
]

SLOW_APPROACH = [
    Row("Pitch, deg", "keel, folded", -2.7, slow_approach("pitch_deg", True)),
    Row("Current, A", "keel, folded", 22.1, slow_approach("current_a", True)),
    Row("Pitch, deg", "keel, windmilling", -4.5, slow_approach("pitch_deg", False)),
    Row("Current, A", "keel, windmilling", 23.7, slow_approach("current_a", False)),
]
# fmt: on


def table_row(row):
    ours = row.ours()
    cells = [row.quantity, row.variant, f"{row.published:g}", f"{ours:#.3g}"]
    if abs(ours) >= 100:
        cells[-1] = f"{ours:.0f}"
    if row.kind:
        cells += [f"{row.tolerance:.3g}", row.kind]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    for table in (GATED, MISSES, SLOW_APPROACH):
        print(*map(table_row, table), "", sep="\n")
    print(f"The slow approach is at {slow_approach_m_s():.1f} m/s")
