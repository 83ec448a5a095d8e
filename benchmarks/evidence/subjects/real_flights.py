"""Calibrating on some real flights, and predicting the energy of others from their paths alone."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from airpath.aircraft import load_aircraft, resolve
from airpath.calibration.calibrate import calibrate
from airpath.calibration.energy import flight_energy
from airpath.calibration.preparation import prepared
from airpath.calibration.windows import cut_windows
from airpath.design.new import new_aircraft
from airpath.logs import describe, measure, read_log

from ..table import Row, percent

TITLE, ORDER = "Real flights", 0
NOTE = """
Each aircraft starts from `aircraft new`, and `calibrate` runs with its defaults on the flights
named first. The others are predicted with their voltage and current removed.
[Calibration](calibration.md#real-flights) has the commands, the sources and what was assumed."""

_SMALL = {"vtol": "multirotor", "rotor_prop": "10x4.5", "cells": 4, "capacity": 5}
_SMALL_KG, _OTHER_KG = 1.7, (1.4, 2.0)
_QUIVER = {"vtol": "multirotor", "mass": 18, "rotor_prop": "24x8", "cells": 14, "capacity": 30}
_QUADPLANE = {"mass": 8, "span": 2, "area": 0.584, "tractor": True, "cells": 6, "capacity": 10}
_PLANE = {"mass": 1.5, "span": 1.4, "rotors": 0, "cruise": 12}
# Two minutes after the quadplane's rotors stop, by its own clock.
_SPLIT_S = 1283.0


def rows(data):
    with TemporaryDirectory() as name:
        for part in (_payloads, _speeds, _hovers, _quadplane, _rates):
            yield from part(data, Path(name))


def _payloads(data, folder):
    bare, loaded = _flights(data, "r_0g"), _flights(data, "r_[24]00g")
    payloads_kg = [int(path.name.split("_")[2][:-1]) / 1000 for path in loaded]
    pairs = [_with_and_without_battery(path, folder) for path in loaded]
    for mass_kg in (_SMALL_KG, *_OTHER_KG):
        spec = _calibrated(folder, _SMALL | {"mass": mass_kg}, map(read_log, bare))
        found = [_energies(spec, *pair, kg) for pair, kg in zip(pairs, payloads_kg, strict=True)]
        if mass_kg == _SMALL_KG:
            what = "Quadcopter: 4 bare flights, then 8 with 200 or 400 g"
            yield _spread(f"{what}, median", found, 50, 0.04)
            yield _spread("The same, 90th percentile", found, 90, 0.09)
        else:
            yield _spread(f"The same, median, were it {mass_kg:.1f} kg bare", found, 50)


def _speeds(data, folder):
    slow, fast = _flights(data, "y_*_[24]ms"), _flights(data, "y_*_[68]ms")
    spec = _calibrated(folder, _SMALL | {"mass": _SMALL_KG}, map(read_log, slow))
    found = [_energies(spec, *_with_and_without_battery(path, folder)) for path in fast]
    yield _spread("Its sister: 4 flights at 2 and 4 m/s, then 4 at 6 and 8, median", found, 50)
    yield _spread("The same, largest", found, 100)


def _hovers(data, folder):
    logs, found = _quiver_logs(data), []
    for log in logs:
        spec = _calibrated(folder, _QUIVER, (other for other in logs if other is not log))
        blank = np.full(len(log.signals.time_s), np.nan)
        signals = replace(log.signals, voltage_v=blank, current_a=blank)
        found.append(_energies(spec, log, replace(log, signals=signals, monitors=())))
    yield _spread("18 kg quadcopter: each of 3 hovers from the other two, median", found, 50)
    yield _spread("The same, largest", found, 100)


def _quadplane(data, folder):
    head, *lines = (data / "flights" / "quadplane_8kg.csv").read_text().splitlines()
    first, rest = folder / "first.csv", folder / "rest.csv"
    for path, is_first in ((first, True), (rest, False)):
        kept = (line for line in lines if (float(line.split(",")[0]) <= _SPLIT_S) == is_first)
        path.write_text("\n".join([head, *kept, ""]))
    spec = _calibrated(folder, _QUADPLANE, [read_log(first, temperature_c=30)])
    log_wh, model_wh = _energies(spec, *_with_and_without_battery(rest, folder, temperature_c=30))
    error = model_wh / log_wh - 1
    what = "8 kg quadplane: its climb and 2 min of circuits, then the rest and the landing"
    yield Row(
        what, f"{log_wh:.1f} Wh", f"{model_wh:.1f} Wh", percent(error), "6 %", abs(error) <= 0.06
    )


def _rates(data, folder):
    plane = read_log(data / "logs" / "plane_3.9.7.log.xz")
    # It was flown by hand, with both surfaces moving against what its parameters say.
    plane = replace(plane, params={**plane.params, "SERVO1_REVERSED": 1, "SERVO2_REVERSED": 1})
    for name, figures, logs in (
        ("18 kg quadcopter", _QUIVER, _quiver_logs(data)),
        ("A small plane", _PLANE, [plane]),
    ):
        found = calibrate(logs, _new(folder, figures), fit=["dynamics"]).dynamics
        shares = ", ".join(f"{x.axis} {100 * max(x.explained, 0):.0f} %" for x in found)
        seconds = ", ".join(f"{x.seconds:.0f}" for x in found)
        yield Row(f"{name}: rate explained, on stretches left out", f"{seconds} s", shares, "")


def _flights(data, pattern):
    if not (paths := sorted((data / "flights").glob(f"multirotor_{pattern}*.csv"))):
        raise FileNotFoundError(f"no multirotor_{pattern} flights in {data / 'flights'}")
    return paths


def _quiver_logs(data):
    paths = (data / "logs" / f"copter_4.5.7_quiver_{number}.bin" for number in (77, 87, 88))
    return [read_log(path, temperature_c=18) for path in paths]


def _new(folder, figures):
    return new_aircraft(folder / f"aircraft-{len(list(folder.iterdir()))}", figures)[0]


def _calibrated(folder, figures, logs):
    path = _new(folder, figures)
    return load_aircraft(path, calibrate(list(logs), path).changes)


def _with_and_without_battery(path, folder, **options):
    text = path.read_text().replace("voltage_v", "hidden_1").replace("current_a", "hidden_2")
    (folder / "path.csv").write_text(text)
    return read_log(path, **options), read_log(folder / "path.csv", **options)


def _energies(spec, log, path_alone, payload_kg=0.0):
    model = resolve(spec)
    windows, _ = prepared(replace(cut_windows(path_alone), payload_kg=payload_kg), spec, model)
    return describe.flight_energy_wh(log, measure(log)), flight_energy(model, windows).model_wh


def _spread(what, found, percentile, target=None):
    log_wh, model_wh = np.transpose(found)
    error = np.percentile(np.abs(model_wh / log_wh - 1), percentile)
    verdict = (f"{100 * target:g} %", bool(error <= target)) if target else ()
    means = (f"{wh.mean():.1f} Wh, mean" for wh in (log_wh, model_wh))
    return Row(what, *means, f"{100 * error:.1f} %", *verdict)
