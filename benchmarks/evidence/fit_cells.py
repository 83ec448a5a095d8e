"""Fits the cells in `airpath.aircraft.cells`, and prints their figures.

    python benchmarks/evidence/fit_cells.py DATA

The Panasonic cell is fitted to its pulse tests alone. Its drive cycles are the test.
"""

import csv
import sys
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.io import loadmat
from scipy.optimize import least_squares

from airpath.aircraft.electrical import Battery, Resistance, Warmth
from airpath.aircraft.tables import Table
from airpath.core.library import Array
from airpath.physics.discharge import drain

PANASONIC_AH, LIPO_AH = 2.9, 3.3
CHARGES = (0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 0.9, 1.0)
# Steps grow with the time since the current last changed.
EDGES_S = np.r_[0, np.geomspace(0.2, 1200, 24)]


class Pulses(NamedTuple):
    """A test cut into steps, with what was measured in the middle of each."""

    air_c: float
    seconds: Array
    current_a: Array
    voltage_v: Array
    temperature_c: Array
    before: Array
    """The step of rest before each step's pulse."""
    weight: Array


def read_pulses(path: Path) -> tuple[Pulses, Table]:
    """Also the voltage at rest before the first pulse at each level of charge."""
    test = loadmat(path, simplify_cells=True)["meas"]
    time_s, amps, volts, used_ah = test["Time"], -test["Current"], test["Voltage"], -test["Ah"]
    on = amps > 0.5
    starts, ends = np.flatnonzero(on[1:] & ~on[:-1]), np.flatnonzero(on[:-1] & ~on[1:])
    steps, rests, spent_ah = [], {}, 0.0
    for start, end in zip(starts, ends, strict=False):
        pulse_a = float(np.median(amps[start + 1 : end + 1]))
        if pulse_a < 2:
            rests[1 - used_ah[start] / PANASONIC_AH] = volts[start]
        # The discharge from one level to the next was not logged, nor the long rest after it.
        steps.append((600, (used_ah[start] - spent_ah) * 6, time_s[start], 0, 0))
        steps.append((60_000, 0, time_s[start], 0, 0))
        before, length_s = len(steps), time_s[end] - time_s[start]
        steps.append((1, 0, time_s[start], before, 0))
        loaded = np.r_[EDGES_S[length_s > EDGES_S], length_s]
        logged = time_s[end:][: np.argmax(np.diff(np.r_[time_s[end:], np.inf]) > 100) + 1]
        resting = EDGES_S[min(logged[-1] - time_s[end], 1150) > EDGES_S]
        weight = (length_s > 9 and used_ah[start] < 0.91 * PANASONIC_AH) / np.sqrt(pulse_a)
        for edges, step_a, last in ((loaded, pulse_a, start), (resting, 0, end)):
            for low_s, high_s in pairwise(edges):
                middle_s = time_s[last] + (low_s + high_s) / 2
                # The log may take a second to show a change of current.
                is_logged = middle_s > time_s[last + 1] + 0.1
                steps.append((high_s - low_s, step_a, middle_s, before, weight * is_logged))
        spent_ah = used_ah[start] + pulse_a * length_s / 3600
    seconds, current_a, at_s, rest, weights = np.transpose(steps)
    warmth_c = test["Battery_Temp_degC"]
    measured = (np.interp(at_s, time_s, values) for values in (volts, warmth_c))
    pulses = Pulses(float(warmth_c[0]), seconds, current_a, *measured, rest.astype(int), weights)
    return pulses, Table.of(*zip(*sorted(rests.items()), strict=True))


def panasonic(resting_v: Table, logs: Array, air_c: float) -> Battery:
    ohms, lags_s, activations_k, (capacity_j_k, cooling_s, knee_v), reacting, depleting = np.split(
        np.exp(logs), (5, 9, 12, 15, 22)
    )
    half_charge_ohm = ohms.sum() - ohms[2]
    shares = ohms / half_charge_ohm
    reaction = Table.of(CHARGES, shares[1] * np.insert(reacting, CHARGES.index(0.5), 1))
    depletion = Table.of(CHARGES[:4], shares[2] * np.r_[1, depleting, 0])
    resistances = (
        Resistance(Table.of((0,), shares[:1]), 0.0, activations_k[0]),
        Resistance(reaction, lags_s[0], activations_k[1], knee_v),
        Resistance(depletion, lags_s[1], activations_k[1]),
        *(
            Resistance(Table.of((0,), (share,)), lag_s, activations_k[2], 0.0, activations_k[2])
            for share, lag_s in zip(shares[3:], lags_s[2:], strict=True)
        ),
    )
    warmth = Warmth(air_c, air_c, 25.0, 60.0, capacity_j_k, cooling_s)
    return Battery(resting_v, PANASONIC_AH, half_charge_ohm, resistances, warmth)


def fit_panasonic(folder: Path) -> None:
    names = ("25c", "10c", "0c", "minus10c")
    tests, curves = zip(
        *(read_pulses(folder / f"panasonic_pulses_{n}.mat") for n in names), strict=True
    )

    def errors(logs: Array) -> Array:
        found = []
        for test in tests:
            battery = panasonic(curves[0], logs, test.air_c)
            run = drain(battery, 1.0, test.seconds, current_a=test.current_a)
            # A kelvin counts as 50 mV, once the heat has reached the can.
            soaked = (test.current_a == 0) & (test.seconds > 10)
            warmer = (run.temperature_c - test.temperature_c) / 20
            # Each pulse is taken from the rest before it.
            for error, kept in ((run.voltage_v - test.voltage_v, True), (warmer, soaked)):
                found.append((error - error[test.before]) * test.weight * kept)
        return np.concatenate(found)

    guess = (
        *(0.025, 0.003, 0.04, 0.005, 0.025, 0.4, 6, 3, 50, 1500, 7000, 3000, 50, 300, 0.1),
        *(5, 3, 2, 1.2, 1, 1.3, 4, 0.3, 0.05),
    )
    start = np.log(guess)
    bounds = (start - 4, start + np.where(np.array(guess) > 1000, 0.9, 4))
    fit = least_squares(errors, start, bounds=bounds, loss="soft_l1", f_scale=0.005, ftol=1e-6)
    cell = panasonic(curves[0], fit.x, 25.0)
    print(f"18650pf: {cell.resistance_ohm * PANASONIC_AH:.4f} ohm Ah, {cell.warmth}")
    for table in (cell.resting_v, *(part.share for part in cell.resistances)):
        print("  ", np.round(table.x, 3).tolist(), np.round(table.y, 3).tolist())
    for one in cell.resistances:
        print(f"   lag {one.lag_s:.3g} s, {one.activation_k:.0f} K, knee {one.knee_v:.3g} V")
    print(f"   weighted error {1000 * fit.fun.std():.2f} mV RMS")


def fit_lipo(folder: Path) -> None:
    test = loadmat(folder / "lipo_6s_pulses.mat", simplify_cells=True)["PulseData"]
    order = np.argsort(test["time"], kind="stable")
    time_s, amps, volts = (test[name][order] for name in ("time", "current", "voltage"))
    # A step takes the current at its end, which is how the edges were sampled.
    seconds = np.diff(time_s, prepend=0)
    charges = 1 - np.cumsum(amps * seconds) / 3600 / LIPO_AH
    rested = np.r_[np.flatnonzero((amps[:-1] == 0) & (amps[1:] > 0)), len(amps) - 1][::-1]
    resting_v = Table.of(charges[rested], volts[rested])

    def errors(logs: Array) -> Array:
        instant_ohm, building_ohm, lag_s = np.exp(logs)
        parts = (
            Resistance(Table.of((0,), (instant_ohm,))),
            Resistance(Table.of((0,), (building_ohm,)), lag_s),
        )
        # A step of no length after each reads the voltage at its end.
        steps = np.c_[seconds, 0 * seconds].ravel()
        run = drain(Battery(resting_v, LIPO_AH, 1.0, parts), 1.0, steps, current_a=amps.repeat(2))
        return run.voltage_v[1::2] - volts

    fit = least_squares(errors, np.log((0.004, 0.004, 10)))
    print("lipo:", np.round(resting_v.x, 3).tolist(), np.round(resting_v.y, 3).tolist())
    print("   ohm Ah at once and building, and its lag:", np.exp(fit.x) * (LIPO_AH, LIPO_AH, 1))
    print(f"   {1000 * fit.fun.std():.0f} mV RMS")


def fit_p42a(folder: Path) -> None:
    """At rest it lies midway between a discharge and the charge that follows at the same rate."""
    with (folder / "p42a_cycle.txt").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    mode, given_ah, taken_ah, amps, volts = (
        np.array([float(row[name]) for row in rows])
        for name in ("Mode", "AhrOUT", "AhrIN", "AvgAmps", "Cell1Volts")
    )
    down = (mode == 8) & (amps < -4)
    up = (mode == 6) & (amps > 4) & (given_ah == given_ah[-1])
    charges = np.array([0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95])
    low_v = np.interp(1 - charges, given_ah[down] / given_ah[-1], volts[down])
    high_v = np.interp(charges, taken_ah[up] / taken_ah[-1], volts[up])
    print("p42a:", charges.tolist(), np.round((low_v + high_v) / 2, 3).tolist())
    ohm = np.interp(0.5, charges, high_v - low_v) / (amps[up].mean() - amps[down].mean())
    print(f"   {ohm * given_ah[-1]:.4f} ohm Ah, {given_ah[-1]:.2f} Ah")


if __name__ == "__main__":
    for fit_cell in (fit_lipo, fit_p42a, fit_panasonic):
        fit_cell(Path(sys.argv[1]) / "cells")
