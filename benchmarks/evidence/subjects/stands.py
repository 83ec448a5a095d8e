"""Motors and propellers on a thrust stand, from KV, size and cells alone."""

import re

import numpy as np

from airpath.aircraft.builders.stand import read_stand
from airpath.core.units import GRAVITY_M_S2

from ..rig import at_thrust, rig
from ..table import Row, percent

TITLE, ORDER = "Stand runs", 20
NOTE = """
`stands/mn35*.csv` are RCbenchmark step tests from the repository tmldeponti/rot_wing_drone, and
`stands/striver_*.csv` MakeFlyEasy's motor tables. Nothing is fitted to them. The motor is the
one that `airpath propeller` assumes. Each run's error is its median over the steps above a fifth
of its highest thrust, in sea-level air."""
_STRIVER = (("lift_15x5.5", "15x5.5", 460, True), ("forward_16x12", "16x12", 430, False))


def rows(data):
    runs, thrusts = [], []
    for path in sorted((data / "stands").glob("mn35*.csv")):
        kv, size, cells = re.search(r"(\d+)kv_apc([\d.x]+)_(\d+)s", path.name).groups()
        run, stand = read_stand(path), rig(size, float(kv), int(cells))
        runs.append(_power(stand, run.pack_v, run.thrust_n, run.power_w))
        top = stand.run(run.effective_v[0] / run.pack_v, run.pack_v)
        thrusts.append((run.thrust_n[0], top.thrust_n, top.thrust_n / run.thrust_n[0] - 1))
    if not runs:
        raise FileNotFoundError(f"no stand runs in {data / 'stands'}")
    yield _summary(f"Power at a given thrust, {len(runs)} runs", runs, "W", 0.12)
    yield _summary("Thrust at the top step's throttle", thrusts, "N")
    for name, size, kv, lifts in _STRIVER:
        path = data / "stands" / f"striver_{name}_24v.csv"
        current_a, thrust_g = np.loadtxt(path, delimiter=",", skiprows=1).T
        thrust_n = thrust_g * GRAVITY_M_S2 / 1000
        measured_w, model_w, error = _power(rig(size, kv, 6, lifts), 24, thrust_n, 24 * current_a)
        quantity = f"Power at a given thrust, the Striver's {size}"
        yield Row(quantity, f"{measured_w:.0f} W", f"{model_w:.0f} W", percent(error))


def _power(stand, bus_v, thrust_n, power_w):
    loaded = thrust_n > thrust_n.max() / 5
    model_w, power_w = at_thrust(stand, bus_v, thrust_n[loaded]), power_w[loaded]
    return np.median([power_w, model_w, model_w / power_w - 1], axis=1)


def _summary(quantity, runs, unit, most=None):
    measured, model, errors = np.transpose(runs)
    typical = np.median(abs(errors))
    return Row(
        quantity,
        *(f"{np.median(values):.3g} {unit}" for values in (measured, model)),
        f"{100 * typical:.1f} %, from {100 * errors.min():+.0f} to {100 * errors.max():+.0f} %",
        *((f"{100 * most:g} %", bool(typical <= most)) if most else ()),
    )
