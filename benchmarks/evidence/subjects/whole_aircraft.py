"""Three real aircraft, each as `aircraft new` estimates it from its parts list."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import radians
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from airpath.aircraft import AircraftSpec, load_aircraft, resolve
from airpath.aircraft.day import on_day
from airpath.core.atmosphere import Day
from airpath.design import new_aircraft
from airpath.physics.discharge import drain
from airpath.predict.ranges import Flying, Range, steady_ranges

from ..table import Row, percent

TITLE, ORDER = "Whole aircraft", 60
NOTE = """Each is `aircraft new` on its published figures, with nothing fitted; brackets hold the
80 % range. The 8 kg quadplane is `flights/quadplane_8kg.csv` (Islam, Tasneem, Hossain and Dony,
CC BY 4.0), on a day of 30 C; its propellers and its current sensor's calibration are unknown. The
Striver Mini's endurance is MakeFlyEasy's claim, and its hover current an owner's, at an unknown
mass. The Babyshark 260's drag was identified from flight in bernhardpg/babyshark_vtol_model, and
may be high. An earlier model's misses on these three were known when the spread of drag was
assumed."""

QUADPLANE = {"mass": 8, "span": 2, "area": 0.584, "cells": 6, "capacity": 10, "cruise": 15.1}
STRIVER = {"mass": 6.8, "span": 2.1, "area": 0.59, "cells": 6, "capacity": 22, "cruise": 19}
STRIVER |= {"rotor_prop": "15x5", "rotor_kv": 460, "prop": "16x12", "kv": 430}
BABYSHARK = {"mass": 12.14, "span": 2.5, "area": 0.662, "cruise": 21}
BABYSHARK |= {"layout": "vtail", "rotor_prop": "16x5.5"}
_WIDEST = 0.35
# Seconds in the quadplane's log, and the bank that its track implies.
_CLIMB_S, _CIRCUITS_S, _BANK_RAD = (1107, 1153), (1205, 1402), radians(19)


def estimated(figures: Mapping[str, Any]) -> AircraftSpec:
    with TemporaryDirectory() as folder:
        return load_aircraft(new_aircraft(Path(folder, "aircraft.toml"), figures)[0])


def _row(quantity: str, measured: float, found: Range, unit: str, spec: str = ".0f") -> Row:
    reach = found.high / found.value - 1
    return Row(
        quantity,
        f"{measured:{spec}} {unit}",
        f"{found.value:{spec}} ({found.text(spec)}) {unit}",
        percent(found.value / measured - 1),
        f"In a range within {100 * _WIDEST:.0f} %",
        bool(found.low <= measured <= found.high and reach <= _WIDEST),
    )


def _quadplane(data: Path) -> Iterator[Row]:
    with (data / "flights" / "quadplane_8kg.csv").open() as file:
        log = np.genfromtxt(file, delimiter=",", names=True)
    climb, circuits = (
        log[(log["time_s"] >= start_s) & (log["time_s"] <= end_s)]
        for start_s, end_s in (_CLIMB_S, _CIRCUITS_S)
    )
    climb_w, circuits_w = (np.mean(at["voltage_v"] * at["current_a"]) for at in (climb, circuits))
    spec, day = estimated(QUADPLANE | {"tractor": True}), Day(0, 30)
    climb_m_s = float(-climb["v_down_m_s"].mean())
    found = steady_ranges(spec, Flying(day=day, bank_rad=_BANK_RAD, hover_climb_m_s=climb_m_s))
    yield _row(f"8 kg quadplane, climb at {climb_m_s:.1f} m/s", climb_w, found["hover_w"], "W")
    yield _row("8 kg quadplane, circuits at 15.1 m/s", circuits_w, found["cruise_w"], "W")

    before = log[log["time_s"] <= _CLIMB_S[1]]
    seconds = np.diff(before["time_s"], prepend=before["time_s"][0])
    battery = on_day(resolve(spec), spec, day).battery
    model_v = drain(battery, 1.0, seconds, current_a=before["current_a"]).voltage_v[-1]
    logged_v = before["voltage_v"][-1]
    error = f"{model_v - logged_v:+.2f} V"
    yield Row("Its battery at the top of the climb", f"{logged_v:.2f} V", f"{model_v:.2f} V", error)


def rows(data: Path) -> Iterator[Row]:
    yield from _quadplane(data)
    found = steady_ranges(estimated(STRIVER | {"tractor": True}), Flying())
    yield _row("Striver Mini, endurance at 19 m/s", 107, found["cruise_min"], "min")
    watts = found["hover_w"]
    amps = replace(watts, value=watts.value / 24, low=watts.low / 24, high=watts.high / 24)
    yield Row(*_row("Striver Mini, hover current at 24 V", 46, amps, "A")[:4])
    found = steady_ranges(estimated(BABYSHARK), Flying())
    yield _row("Babyshark 260, drag at 21 m/s", 18.4, found["drag_n"], "N", ".1f")
