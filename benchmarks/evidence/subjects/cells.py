"""A cell's voltage through drive cycles, from a model fitted to its pulse tests."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.io import loadmat

from airpath.aircraft.battery import build_battery
from airpath.aircraft.spec import BatterySpec
from airpath.physics.discharge import drain

from ..table import Row

TITLE, ORDER = "Cell", 50
NOTE = """Panasonic 18650PF, measured by P. Kollmeyer at the University of Wisconsin-Madison. The
model is fitted to the pulse tests alone. It is given the US06 drive cycle's current and the
chamber's temperature, and works out its own charge and heating. Errors are RMS, from full to 20 %
charge. Six forms of the model were fitted and tried on these cycles, so the test is not blind;
they gave 23 to 42 mV at 25 C and 65 to 135 mV at 0 C. Two that fit the pulses more closely than
this one did worst at 0 C, so 10 s pulses do not settle a cold cell's sag under a long load. Below
40 % it sags more than the model does."""

# As `fit_cells.py` found them.
CELL = BatterySpec(
    cells=1,
    capacity_ah=2.9,
    curve="18650pf",
    resistance_ohm=0.1677 / 2.9,
    resistance_at_c=25,
    cooling_s=430,
)
_TARGET_MV, _LOWEST_CHARGE = 40, 0.2


def rows(data: Path) -> Iterator[Row]:
    for air_c in (25, 0):
        path = data / "cells" / f"panasonic_us06_{air_c}c.mat"
        with path.open("rb") as file:
            test = loadmat(file, simplify_cells=True)["meas"]
        battery = build_battery(CELL)
        battery = replace(battery, warmth=replace(battery.warmth, start_c=air_c, air_c=air_c))
        seconds = np.diff(test["Time"], prepend=test["Time"][0])
        run = drain(battery, 1.0, seconds, current_a=-test["Current"])
        kept = run.charge >= _LOWEST_CHARGE
        measured_v, model_v = test["Voltage"][kept], run.voltage_v[kept]
        rms_mv = 1000 * np.sqrt(np.mean((model_v - measured_v) ** 2))
        yield Row(
            f"Voltage through a drive cycle at {air_c} C",
            f"{measured_v.mean():.3f} V mean",
            f"{model_v.mean():.3f} V mean",
            f"{rms_mv:.0f} mV RMS",
            f"{_TARGET_MV} mV",
            bool(rms_mv <= _TARGET_MV),
        )
        if rms_mv > _TARGET_MV:
            upper_v = (run.voltage_v - test["Voltage"])[run.charge >= 0.4]
            error = f"{1000 * np.sqrt(np.mean(upper_v**2)):.0f} mV RMS"
            yield Row("The same, down to 40 % only", "", "", error)
        measured_k, model_k = (
            values[kept].max() - air_c for values in (test["Battery_Temp_degC"], run.temperature_c)
        )
        yield Row(
            f"Its warming at {air_c} C",
            f"{measured_k:.1f} K",
            f"{model_k:.1f} K",
            f"{model_k - measured_k:+.1f} K",
        )
