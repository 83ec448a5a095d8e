"""A rotor in vertical descent, and near the ground."""

import numpy as np

from airpath.aircraft.builders.propeller import sized_propeller
from airpath.aircraft.inflow import induced_velocity
from airpath.core.units import INCH_M
from airpath.design.propeller import matched_winding, on_a_stand

from ..rig import rig
from ..table import Row, percent, points_row

TITLE, ORDER = "Rotor flow", 40
NOTE = """
Descent is `rotors/descent_naca_tn2474.csv` (Castles and Gray, NACA TN 2474), with speeds over
the hover's induced velocity and medians within 0.1 of each. Down to 1.5 the model is Johnson's
(NASA TP-2005-213477), whose sources include these tests; beyond, it is fitted to six runs, and
only the other five count here. Ground effect is quoted from Garofano-Soldado and others, for a
pair of 13 inch rotors at a fixed speed; the model is Cheeseman and Bennett's.
The edgewise gains are quoted from a digitised plot of Davoudi's (2019), for an APC 8x4.5MR at
6800 rpm. Its static thrust is itself a model, so they are rough; Airpath's are well under them."""
_FITTED_RUNS, _FITTED_BEYOND = (3, 5, 9, 32, 35, 38), 1.6
_GROUND_GAINS = {0.6: 0.19, 1: 0.087, 2: 0.034, 3: 0.008}
_EDGEWISE_GAINS = {5: 0.17, 15: 0.72}


def rows(data):
    path = data / "rotors" / "descent_naca_tn2474.csv"
    run, sink, induced = np.loadtxt(path, delimiter=",", skiprows=1).T
    unseen = (sink < _FITTED_BEYOND) | ~np.isin(run, _FITTED_RUNS)
    for at in (0.5, 1, 1.5, 2):
        measured = np.median(induced[unseen & (abs(sink - at) <= 0.1001)])
        model = float(induced_velocity(-at))
        error = model / measured - 1
        values = (f"{measured:.2f}", f"{model:.2f}", percent(error))
        yield Row(f"Induced velocity, sinking at {at:g}", *values, "15 %", bool(abs(error) <= 0.15))

    stand = rig("13x4.4", 400, 6, lifts=True)
    free_n = stand.run(0.6, 24).thrust_n
    for radii, gain in _GROUND_GAINS.items():
        near_n = stand.run(0.6, 24, height_m=radii * 6.5 * INCH_M).thrust_n
        yield points_row(
            f"Thrust gain {radii:g} radii above the ground", gain, near_n / free_n - 1, 3
        )

    # A motor of no resistance holds its speed.
    motor = matched_winding(sized_propeller("8x4.5MR"), 680, 10)
    stiff = on_a_stand(motor.model_copy(update={"resistance_ohm": 1e-5}))
    for speed_m_s, gain in _EDGEWISE_GAINS.items():
        found = stiff.run(1, 10, 0, speed_m_s).thrust_n / stiff.run(1, 10).thrust_n - 1
        yield points_row(f"Thrust gain in {speed_m_s} m/s of edgewise air", gain, found)
