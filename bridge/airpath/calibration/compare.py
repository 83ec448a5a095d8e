"""Setting a flight log beside an aircraft's model, or beside another log."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from math import isfinite
from pathlib import Path
from typing import Any

from airpath.aircraft import DEFAULT_AIRCRAFT, load_aircraft
from airpath.calibration import readings
from airpath.calibration.compare_transition import with_flown_transition
from airpath.calibration.energy import FlightEnergy, flight_energy
from airpath.calibration.figures import KINDS, Figure, Reading, Tolerance, judge
from airpath.calibration.preparation import on_the_day, prepared
from airpath.calibration.series import Series, logged_series, modelled_series
from airpath.calibration.windows import Windows, flown_windows
from airpath.core.errors import InputError
from airpath.core.tabular import MISSING, Tabular, figure
from airpath.logs import FlightLog, describe
from airpath.report.compare import Cloud, write_comparison_report

_BY_AIRSPEED = ("elevon", "servo", "pitch", "throttle", "power")


@dataclass(frozen=True)
class Comparison:
    flights: Sequence[Windows]
    against: str
    """The aircraft's name, or the second log's."""
    figures: Sequence[Figure]
    clouds: Sequence[Cloud]
    warnings: Sequence[str]
    energy: FlightEnergy | None = None

    @property
    def passed(self) -> bool:
        verdicts = {item.verdict for item in self.figures}
        return "miss" not in verdicts and verdicts != {"missing"}

    @property
    def verdict(self) -> str:
        verdicts = [item.verdict for item in self.figures]
        return (
            f"{verdicts.count('ok')} within tolerance, {verdicts.count('miss')} past it, "
            f"{verdicts.count('unclear')} unclear, {verdicts.count('missing')} not compared"
        )

    def summary(self) -> dict[str, Any]:
        return {
            "passed": self.passed,
            "against": self.against,
            "figures": self.figures,
            "energy": self.energy.summary() if self.energy else self._energies_as_flown(),
            "logs": [describe.summary(flight.log, flight.measured) for flight in self.flights],
            "warnings": self.warnings,
        }

    def _energies_as_flown(self) -> dict[str, float | None]:
        first, second = (describe.flight_energy_wh(w.log, w.measured) for w in self.flights)
        return {"log_wh": first, "model_wh": second}

    @property
    def misses(self) -> list[str]:
        """A sentence for each kind of figure that misses, the furthest past its tolerance first."""
        kinds: dict[str, list[Figure]] = {}
        missed = [item for item in self.figures if item.verdict == "miss"]
        for item in sorted(missed, key=_past_tolerance, reverse=True):
            kinds.setdefault(item.name, []).append(item)
        sides = ("the log", "the model") if len(self.flights) == 1 else ("the first", "the second")
        return [_miss(worst, len(others), *sides) for worst, *others in kinds.values()]

    def tables(self) -> list[Tabular]:
        groups: dict[str, list[Figure]] = {}
        for item in self.figures:
            title = KINDS[item.name].group
            if item.ias_m_s is not None and item.where != "cruise":
                title = f"{title} at {item.where}"
            groups.setdefault(title, []).append(item)
        first, second = ("Log", "Model") if len(self.flights) == 1 else ("First", "Second")
        columns = ("Figure", first, "Spread", second, "Difference", "Verdict", "Look at")
        return [
            Tabular(
                columns,
                [_row(item) for item in items],
                title,
                {row for row, item in enumerate(items) if item.verdict == "miss"},
            )
            for title, items in groups.items()
            if any(item.log is not None or item.model is not None for item in items)
        ]

    def write_report(self, path: Path) -> Path:
        flights = [(flight.log, flight.measured) for flight in self.flights]
        return write_comparison_report(
            path,
            flights,
            self.against,
            self.verdict,
            self.misses,
            self.tables(),
            self.clouds,
            self.warnings,
            self.energy.model_w if self.energy else None,
        )


def compare(
    log: FlightLog,
    aircraft: str | Path = DEFAULT_AIRCRAFT,
    *,
    mass_kg: float | None = None,
    tolerances: Mapping[str, Tolerance] | None = None,
    fly: bool = False,
) -> Comparison:
    """The model follows the logged path, at the log's airspeed, air density and pack voltage.

    The height lost in a transition depends on the autopilot, so the model has it only with `fly`.
    """
    changes = {} if mass_kg is None else {"mass.mass_kg": mass_kg}
    spec = load_aircraft(aircraft, changes)
    model, as_logged = on_the_day(spec, log), flown_windows(log)
    windows, notes = prepared(as_logged, spec, model)
    energy = flight_energy(model, windows)
    series, more = modelled_series(model, windows, energy.model_w)
    found = readings.against_model(model, windows, series, energy)
    notes += more + energy.warnings + _unsettled(found)
    if any(reading.name == "transition_sink" for reading in found):
        if fly:
            found, note = with_flown_transition(found, windows, model, aircraft, changes)
            notes.append(note)
        else:
            notes.append("the height lost in transition is not compared: add --fly to fly it")
    return _checked(
        Comparison(
            flights=[as_logged],
            against=model.name,
            figures=[judge(reading, tolerances or {}) for reading in found],
            clouds=_clouds(windows, series, "log", 0) + _clouds(windows, series, "model", 1),
            warnings=[*windows.measured.warnings, *notes],
            energy=energy,
        )
    )


def compare_logs(
    first: FlightLog, second: FlightLog, *, tolerances: Mapping[str, Tolerance] | None = None
) -> Comparison:
    """Each flight's figures as flown, with no correction for its air or its pack."""
    flights = [flown_windows(first), flown_windows(second)]
    found, clouds, warnings = [], [], []
    for label, windows in zip(("first", "second"), flights, strict=True):
        series = logged_series(windows)
        found.append(readings.log_readings(windows, series))
        clouds += _clouds(windows, series, label, 0)
        warnings += [
            f"{label} log: {warning}"
            for warning in (*windows.measured.warnings, *_unsettled(found[-1]))
        ]
    figures = [judge(reading, tolerances or {}) for reading in readings.against_log(*found)]
    return _checked(Comparison(flights, second.path.name, figures, clouds, warnings))


def report_path(log: Path, out: Path | None) -> Path:
    """`out`, or else a name in the working folder that no file has yet."""
    if out is None:
        names = (f"{log.resolve().stem}-compare{f'-{n}' if n > 1 else ''}.html" for n in count(1))
        return next(path for path in map(Path, names) if not path.exists())
    if out.exists() and (out.is_dir() or out.suffix.lower() not in (".html", ".htm")):
        raise InputError(f"{out} exists and is not a report; name an .html file with --out")
    return out


def _unsettled(found: Sequence[Reading]) -> list[str]:
    if any(not reading.settled and isfinite(reading.logged) for reading in found):
        return ["the learned hover throttle has not settled: it needs 30 s of level hover"]
    return []


def _checked(comparison: Comparison) -> Comparison:
    """A comparison of nothing must not pass, though its prediction is still worth having."""
    if any(item.verdict != "missing" for item in comparison.figures):
        return comparison
    cause = f"{comparison.flights[0].log.path} and {comparison.against} have no figure in common"
    if comparison.energy and comparison.energy.model_wh is not None:
        return replace(comparison, warnings=[*comparison.warnings, cause])
    raise InputError("; ".join([cause, *comparison.warnings]))


def _clouds(windows: Windows, series: Series, label: str, side: int) -> list[Cloud]:
    cruising = windows.on_wing & windows.steady
    ias_m_s = windows.mean(windows.log.signals.ias_m_s)[cruising]
    titles = {
        name: f"{KINDS[name].label}, {KINDS[name].unit}".rstrip(", ") for name in _BY_AIRSPEED
    }
    return [
        Cloud(title, label, ias_m_s, series.pairs[name][side][cruising])
        for name, title in titles.items()
        if name in series.pairs
    ]


def _past_tolerance(item: Figure) -> float:
    return abs(item.difference or 0.0) / (item.tolerance or 1e-9)


def _miss(item: Figure, others: int, first: str, second: str) -> str:
    kind = KINDS[item.name]
    logged, modelled, allowed = (
        figure(value, f".{kind.decimals}f", kind.unit)
        for value in (item.log, item.model, item.tolerance)
    )
    where = f" {'in the' if item.name == 'energy' else 'at'} {item.where}" if item.where else ""
    more = f" It misses in {others} more place{'s' * (others > 1)}." if others else ""
    advice = f" Look at {item.suspects[0]}." if item.suspects else ""
    return (
        f"{kind.label}{where}: {first} has {logged}, {second} {modelled} ± {allowed}.{more}{advice}"
    )


def _row(item: Figure) -> tuple[str, ...]:
    kind = KINDS[item.name]
    label, spec = (
        item.where.capitalize() if item.name == "energy" else kind.label,
        f".{kind.decimals}f",
    )
    return (
        f"{label}, {kind.unit}" if kind.unit else label,
        *(figure(value, spec) for value in (item.log, item.spread, item.model)),
        figure(item.difference, f"+z{spec}"),
        {"miss": "MISS", "missing": MISSING}.get(item.verdict, item.verdict),
        ", ".join(item.suspects),
    )
