"""A table with the column names of `truth.csv`, such as another autopilot's export."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from math import inf, nan
from pathlib import Path

import numpy as np

from airpath.core import unit_names
from airpath.core.columns import column_blocks
from airpath.core.errors import InputError
from airpath.core.header import SEARCH_LINES, read_header
from airpath.logs.air import SEA_LEVEL_PA, density_kg_m3
from airpath.logs.channels import NAMES, signals_of
from airpath.logs.series import MAX_DURATION_S, MAX_GAP_S, Array, Trace, first_known, gaps, median
from airpath.logs.support import guess_rotors
from airpath.logs.table import RATES, FlightLog, FullRate, Monitor, Signals

MAX_CSV_BYTES = 256 * 2**20

_CONTROLS = ("elevon_deg", "aileron_deg", "throttle", "hover_throttle")
_AIRSPEEDS = ("ias_m_s", "eas_m_s", "tas_m_s")
# What no small aircraft could log, by the end of a column's name. Loggers mark lost samples so.
_RANGES = {
    **dict.fromkeys(_AIRSPEEDS, (-10.0, 150.0)),
    **dict.fromkeys(("north_m", "east_m"), (-1e7, 1e7)),
    "_m_s": (-98.0, 150.0),
    "height_m": (-998.0, 30_000.0),
    "_deg_s": (-4000.0, 4000.0),
    "yaw_deg": (-1e6, 1e6),
    "_deg": (-360.0, 360.0),
    "density_kg_m3": (0.2, 1.8),
    "elevon_us": (500.0, 2500.0),
    "voltage_v": (1.0, 900.0),
    "current_a": (-98.0, 998.0),
    "": (-1.01, 1.01),
}
_UNITS = {
    "_m_s": unit_names.SPEED,
    "time_s": unit_names.TIME,
    "_m": unit_names.LENGTH,
    "_deg": unit_names.ANGLE,
    "_v": unit_names.VOLTS,
    "_a": unit_names.AMPS,
}
_MOST_OUT_OF_RANGE = 0.2


def is_csv(head: bytes) -> bool:
    return b"\0" not in head and b"times" in head.lower().replace(b"_", b"").replace(b" ", b"")


def read_csv(path: Path, head: bytes, temperature_c: float | None) -> FlightLog:
    """`head` is the file's start."""
    if path.stat().st_size > MAX_CSV_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_CSV_BYTES // 2**20} MB for a CSV")
    _check_units(path, head)
    rows = _Rows(path)
    signals = signals_of(rows.blocks())
    logged_s, warnings = rows.column("time_s"), rows.warnings()
    if len(logged_s) < 2:
        raise InputError(f"{path}: has fewer than two rows of numbers under its header")
    rows.check_spacing(logged_s)
    signals = _with_density(signals, temperature_c, warnings)
    signals = replace(signals, in_gap=gaps(signals.time_s, logged_s).astype(float))
    is_copter = False
    if not np.isfinite(signals.hover_throttle).any():
        rotors, wing = guess_rotors(signals)
        signals = replace(signals, rotors_on=rotors.astype(float))
        is_copter = bool(rotors.any()) and not (wing.any() or np.isfinite(signals.throttle).any())
        if rotors.any():
            warnings.append("with no hover_throttle, flight on rotors is told by speed and power")
    traces = {name: Trace(logged_s, rows.column(name)) for name in _CONTROLS if name in rows.kept}
    has_rates = set(RATES) <= set(rows.kept)
    rates = Trace(logged_s, np.transpose([*map(rows.column, RATES)])) if has_rates else None
    has_battery = np.isfinite(signals.voltage_v).any()
    return FlightLog(
        path=path,
        kind="csv",
        signals=signals,
        simulated=False,
        origin="a CSV, which does not say",
        has_pitot=bool(np.isfinite(signals.ias_m_s).any()),
        warnings=warnings,
        vehicle="copter" if is_copter else None,
        monitors=[Monitor(1, signals.voltage_v, signals.current_a)] if has_battery else [],
        full_rate=FullRate(rates, commands=traces),
    )


def _check_units(path: Path, head: bytes) -> None:
    """A column's name gives its unit, so another one beside it is a contradiction."""
    lines = head.decode("utf-8-sig", "replace").splitlines()
    header = read_header(path, lines[: min(len(lines) - 1, SEARCH_LINES) or 1], NAMES, ["time_s"])
    for name, place in header.places.items():
        _, unit = header.name_and_unit(place)
        units = next((units for end, units in _UNITS.items() if name.endswith(end)), {})
        sizes = {unit_names.fold(known): size for known, size in units.items()}
        if sizes.get(unit_names.fold(unit), sizes.get("")) != sizes.get(""):
            raise InputError(f"{path}: {name} is marked {unit!r}; convert it to its name's unit")


class _Rows:
    """Checks the table as it is read, and keeps the columns that are wanted at their own rate."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.kept: dict[str, list[Array]] = defaultdict(list)
        self._given, self._wild = Counter[str](), Counter[str]()

    def blocks(self) -> Iterator[dict[str, Array]]:
        start_s, last_s = nan, -inf
        for block in column_blocks(self._path, NAMES, ["time_s"]):
            timed = np.isfinite(block["time_s"])
            time_s = block.pop("time_s")[timed]
            if not len(time_s):
                continue
            every_s = np.r_[last_s, time_s]
            for row in np.flatnonzero(every_s[1:] < every_s[:-1]):
                raise InputError(
                    f"{self._path}: time_s goes back from {every_s[row]:.12g} to "
                    f"{time_s[row]:.12g}; sort the rows, or give each flight a file"
                )
            if np.isnan(start_s):
                self.check_spacing(time_s)
                start_s = float(time_s[0])
            if (last_s := float(time_s[-1])) > start_s + MAX_DURATION_S:
                raise InputError(
                    f"{self._path}: longer than the limit of {MAX_DURATION_S // 3600} h"
                )
            block = {name: self._sound(name, values[timed]) for name, values in block.items()}
            # A time since boot is kept, as log viewers show it; a date is not.
            block["time_s"] = time_s - (start_s if abs(start_s) > MAX_DURATION_S else 0.0)
            for name in set(block) & {"time_s", *RATES, *_CONTROLS}:
                self.kept[name].append(block[name])
            yield block

    def check_spacing(self, time_s: Array) -> None:
        if (step_s := median(np.diff(time_s)) or 0.0) > MAX_GAP_S:
            raise InputError(
                f"{self._path}: time_s steps by {step_s:g}, over the limit of {MAX_GAP_S:g} s; "
                "is it in seconds?"
            )

    def _sound(self, name: str, values: Array) -> Array:
        low, high = _range(name)
        wild = (values < low) | (values > high)
        self._given[name] += int(np.isfinite(values).sum())
        # A sensor that is off reads zero.
        self._wild[name] += int((wild & (values != 0)).sum())
        return np.where(wild, nan, values)

    def column(self, name: str) -> Array:
        return np.concatenate([np.zeros(0), *self.kept[name]])

    def warnings(self) -> list[str]:
        notes = []
        for name, count in (+self._wild).items():
            low, high = _range(name)
            fault = f"{count} value(s) of {name} are outside {low:g} to {high:g}"
            if count > _MOST_OUT_OF_RANGE * self._given[name]:
                raise InputError(f"{self._path}: {fault}; is it in another unit?")
            notes.append(f"{fault}, and were skipped")
        return notes


def _range(name: str) -> tuple[float, float]:
    return next(limits for end, limits in _RANGES.items() if name.endswith(end))


def _with_density(signals: Signals, temperature_c: float | None, warnings: list[str]) -> Signals:
    if (usual := median(signals.density_kg_m3)) is not None:
        if temperature_c is not None:
            warnings.append("the CSV gives the air's density, so the temperature is not used")
        density = first_known(signals.density_kg_m3, np.full(len(signals.time_s), usual))
    elif temperature_c is not None:
        warnings.append("the CSV has no density_kg_m3: the pressure is taken as sea level's")
        density = density_kg_m3(np.full(len(signals.time_s), SEA_LEVEL_PA), temperature_c)
    else:
        return signals
    return replace(signals, density_kg_m3=density)
